"""The arrays of a search with a cache of subproblems."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from dlx.native.arrays import Array

if TYPE_CHECKING:
    from dlx.model.matrix import Matrix

NONE = 0  # the node of a part without a solution
MISSING = -1  # that of a part that is not in the cache
FINISHED = -1  # the level of a finished search
HASH, NODE, LENGTH, HEADER = range(4)  # a key in `keys` follows a header of these words

CURSOR = np.dtype(
    [
        ("level", np.int64),
        ("deducing", np.int64),  # whether the branch on that level has not yet been split into parts
        ("nodes", np.int64),  # subproblems that were not in the cache
        ("branches", np.int64),  # records so far; the number of a record is that of its node
        ("written", np.int64),  # words in `records`
        ("stored", np.int64),  # words in `keys`
        ("entries", np.int64),  # keys there
    ]
)


class PartStack(NamedTuple):
    """Each level of the search splits one part by a branch, which leaves smaller parts for the next level.

    A part is a range of `options`, and the parts within it only rearrange that range.
    """

    cursor: Any  # one CURSOR record
    options: Array
    rank: Array  # for each item; the highest is branched on, and among equals that with the fewest branches
    counted: Array  # whether the room of an item cannot be told from the options that are alive
    with_options: int  # whether records name the options that a branch takes
    # For each part:
    begin: Array
    end: Array
    pivot: Array  # the item to branch on, or -1
    has_counted: Array
    node: Array
    # For each level:
    first_part: Array  # the parts that its branch leaves are first_part[level]..first_part[level + 1]
    part: Array  # the one of them that is next
    trail_from: Array
    item: Array  # each of its options is a branch; or -1, and the branches take and drop one option
    option: Array
    tried: Array
    width: Array
    last_record: Array
    key: Array  # where the key of the part that it splits begins, or 0

    @classmethod
    def of(cls, matrix: Matrix, rank: Array, with_options: bool) -> PartStack:
        options = matrix.option_count
        # Each level takes or drops an option, which then belongs to no part further down.
        begin, end, pivot, has_counted, node = np.zeros((5, 2 * options + 2), np.int64)
        levels = np.zeros((9, options + 3), np.int64)
        counted = (matrix.high > 1).astype(np.uint8)
        cursor = np.zeros(1, CURSOR)[0]
        cursor["deducing"] = cursor["stored"] = 1
        stack = cls(
            cursor,
            np.arange(options, dtype=np.int32),
            rank,
            counted,
            int(with_options),
            *(begin, end, pivot, has_counted, node),
            *levels,
        )
        stack.item[0] = -1
        stack.tried[0] = stack.width[0] = 1
        return stack


class KeyTable(NamedTuple):
    """A key is a set of words, each a position and 32 bits: of the live options, or the room of one item.

    The key in hand is spread over `spread` by position, so a stored one is compared with it in any order.
    """

    slots: Array  # open addressing: where a key begins in `keys`, or 0
    mask: int
    keys: Array
    capacity: int  # the search pauses beyond so many words; there is space for one more key
    spread: Array
    records: Array  # for each branch with solutions: the record before it, its parts and its options
    record_capacity: int
