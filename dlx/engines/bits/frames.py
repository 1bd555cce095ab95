"""How the bits engine stores its columns.

As options die, the columns are repacked into a new *frame* of fewer words, without those that no longer
matter. Word w of the column in slot s of a frame is store[(first_row + w) * stride + s], so that the same
word of neighbouring columns can be loaded together. Items that need an option have the first slots. The
score of a slot plus the population of its column is its number of branches, above the slot's own number.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from dlx.native.arrays import Array
from dlx.native.widths import KEY_BITS, LANES

if TYPE_CHECKING:
    from dlx.engines.bits.columns import Columns
    from dlx.model.matrix import Matrix

SLOT = (1 << KEY_BITS) - 1
CLOSED = 1 << 45  # added to the score of a column that is not to be branched on
BLOCK = 2 * LANES  # columns scored at a time


class Givens(NamedTuple):
    """Many tasks that differ only in the options that they choose, and their answers."""

    starts: Array
    options: Array
    first_alive: Array  # before any is chosen
    first_room: Array
    entries: tuple[Array, ...]  # this and the next four are for `choose_all`
    colored: bool
    alive: Array
    settled: Array
    chosen: Array
    budget: int  # for each
    enough: int  # solutions
    found: Array
    rows: Array  # the first solution of each, if `width` is not 0
    width: int


class Frames(NamedTuple):
    columns: Columns
    item: Array  # of each entry of the matrix
    amount: Array
    items: int
    room: Array
    slack: Array
    largest: Array
    has_optional: bool  # whether any column matters without needing an option
    store: Array
    stride: int  # the last slot stays empty, and stands in for columns that a frame has left out
    option_at: Array  # 64 for each row of the store
    # For each frame:
    first_row: Array
    words: Array
    needy: Array  # how many slots come first
    used: Array
    slot_of: Array  # `stride` for each frame, as are the next two
    column_in: Array
    score: Array
    # For each level:
    frame: Array
    slot: Array
    branches: Array
    nodes_before: Array
    branch_size: Array  # a running mean of the nodes below a branch, in sixteenths
    taken: Array  # in a frame of one word, the options on the path
    alive: Array  # `widest` for each level
    widest: int
    scratch: Array
    clash: Array  # in a frame of one word, what each option kills; 0 until it is asked for
    word_root: Array  # one number: the level at which the search of one word took over, or 0

    @classmethod
    def empty(cls, matrix: Matrix, columns: Columns, levels: int, room: Array) -> Frames:
        widths = [matrix.option_count // 64 + 1]
        while widths[-1] > 1:
            widths.append(widths[-1] * 3 // 4)
        rows, frames, stride = sum(widths) + 1, len(widths), (columns.total // BLOCK + 2) * BLOCK

        def zeros(size: int) -> Array:
            return np.zeros(size, np.int64)

        return cls(
            columns=columns,
            item=matrix.items,
            amount=matrix.amounts,
            items=matrix.item_count,
            room=room,
            slack=matrix.high - matrix.low,
            largest=matrix.largest_amounts,
            has_optional=not (matrix.exact | (matrix.degrees == 0)).all(),
            store=zeros(rows * stride),
            stride=stride,
            option_at=np.zeros(rows * 64, np.int32),
            first_row=zeros(frames),
            words=zeros(frames),
            needy=zeros(frames),
            used=zeros(frames),
            slot_of=np.zeros(frames * stride, np.int32),
            column_in=np.zeros(frames * stride, np.int32),
            score=zeros(frames * stride),
            frame=zeros(levels),
            slot=zeros(levels),
            branches=zeros(levels),
            nodes_before=zeros(levels),
            branch_size=zeros(levels),
            taken=zeros(levels),
            alive=zeros(levels * widths[0]),
            widest=widths[0],
            scratch=zeros(stride),
            clash=zeros(64),
            word_root=zeros(1),
        )
