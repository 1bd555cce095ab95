"""The options that are still alive, as sparse sets with a trail: the state on which deductions are made."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from dlx.native.arrays import Array

if TYPE_CHECKING:
    from dlx.model.matrix import Matrix
    from dlx.transform.restrict import Residue

CONTRADICTION, SETTLED, PAUSED = range(3)  # how a round of deductions ends

TALLY = np.dtype(
    [
        ("work", np.int64),  # in nominal nanoseconds
        ("trail", np.int64),  # its length
        ("touched", np.int64),  # likewise
        ("probe_from", np.int64),  # the ends of the ring `probes`
        ("probe_to", np.int64),
        ("stamp", np.int64),  # the last one used
        ("widest", np.int64),  # an item with more options is not probed
        ("reach", np.int64),  # nor one whose probe would begin with more suspects
    ]
)


class Candidates(NamedTuple):
    """Invariant: the live entries of item i are `cells[first[i]:first[i] + size[i]]`, and each fits its room.

    An item needs `room - slack` more. One with colors needs nothing; once it is painted, its room is 0
    and all its live entries agree.
    """

    tally: Any  # one TALLY record
    option_count: int
    item_count: int
    starts: Array
    owner: Array
    item: Array
    color: Array
    amount: Array
    place: Array  # of each entry in `cells`
    cells: Array
    first: Array
    size: Array
    supply: Array  # the amounts of an item's live entries together
    room: Array
    slack: Array
    largest: Array
    colored: Array  # whether an item has any entry with a color
    painter: Array  # the option that gave an item its color
    alive: Array
    trail: Array  # k for an option that was dropped, ~k for one that was then taken
    touched: Array  # a stack of required items that have lost an option
    is_touched: Array
    probes: Array  # a ring of such items that are still to be probed
    is_probed: Array
    item_stamp: Array
    item_entry: Array  # the entry that stamped an item
    option_stamp: Array
    scratch: Array  # room for all options, or for all items

    @classmethod
    def of(cls, matrix: Matrix, left: Residue, widest: int, reach: int) -> Candidates:
        """With empty sets, which the kernel `fill` then fills."""
        options, items, entries = matrix.option_count, matrix.item_count, len(matrix.items)
        tally = np.zeros(1, TALLY)[0]
        tally["widest"], tally["reach"] = widest, reach
        return cls(
            tally=tally,
            option_count=options,
            item_count=items,
            starts=matrix.starts,
            owner=np.empty(entries, np.int32),
            item=matrix.items.view(np.int32),
            color=matrix.colors.view(np.int32),
            amount=matrix.amounts.view(np.int32),
            place=np.empty(entries, np.int32),
            cells=np.empty(entries, np.int32),
            first=np.append(0, np.cumsum(matrix.degrees)),
            size=np.zeros(items, np.int64),
            supply=np.zeros(items, np.int64),
            room=left.room.copy(),
            slack=matrix.high - matrix.low,
            largest=matrix.largest_amounts,
            colored=np.zeros(items, np.uint8),
            painter=np.full(items, -1, np.int32),
            alive=left.alive.astype(np.uint8),
            trail=np.empty(2 * options, np.int32),
            touched=np.empty(items, np.int32),
            is_touched=np.zeros(items, np.uint8),
            probes=np.empty(items + 1, np.int32),
            is_probed=np.zeros(items, np.uint8),
            item_stamp=np.zeros(items, np.int64),
            item_entry=np.empty(items, np.int32),
            option_stamp=np.zeros(options, np.int64),
            scratch=np.empty(max(options, items), np.int32),
        )
