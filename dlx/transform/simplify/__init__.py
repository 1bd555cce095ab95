"""Simplifying: a smaller matrix whose solutions, with the forced options added, are those of a task."""

from typing import NamedTuple

import numpy as np

from dlx import limits
from dlx.model.matrix import Array, Matrix, Task, starts_of
from dlx.native import Kernel
from dlx.runtime.threads import Metered
from dlx.runtime.tuning import TUNING
from dlx.transform.restrict import residue
from dlx.transform.simplify.candidates import CONTRADICTION, PAUSED, Candidates

fill = Kernel("dlx.transform.simplify.kernels", "fill")
_simplify = Kernel("dlx.transform.simplify.kernels", "simplify")
_strike_items = Kernel("dlx.transform.simplify.kernels", "strike_items")

_UNLIMITED = 1 << 62
_COPY_COST = 25  # for each entry that is left


class Simplified(NamedTuple):
    matrix: Matrix
    numbers: Array  # the old number of each option
    forced: Array  # the options that every solution holds, those of the task included
    before: int  # how many options the task left to begin with
    complete: bool  # whether probing ended within its budget


def simplify(matrix: Matrix, task: Task, budget: int) -> Metered[Simplified | None]:
    """None if there is plainly no solution. It yields the work of each slice.

    Probing ends when the budget is spent. The rest is linear in the size of the matrix.
    """
    live = yield from _deduced(matrix, task, budget)
    if live is None:
        return None
    tally, reported = live.tally, int(live.tally["work"])
    kept, item = np.ones(matrix.item_count, np.uint8), 0
    while (item := _strike_items(live, kept, item, int(tally["work"]) + TUNING.slice)) < matrix.item_count:
        yield int(tally["work"]) - reported
        reported = int(tally["work"])
    numbers, trail = np.flatnonzero(live.alive), live.trail[: tally["trail"]]
    smaller = _remainder(matrix, live, numbers, kept.view(bool))
    yield int(tally["work"]) - reported + _COPY_COST * len(smaller.items)
    forced = np.append(~trail[trail < 0], np.array(task.chosen, np.int64))
    return Simplified(smaller, numbers, forced, len(numbers) + int((trail >= 0).sum()), bool(tally["widest"]))


def hopeless(matrix: Matrix, task: Task, budget: int) -> Array | None:
    """Marks the options that probing finds to be in no solution. None if there is plainly no solution."""
    steps = _deduced(matrix, task, budget)
    try:
        while True:
            next(steps)
            limits.check()
    except StopIteration as end:
        live: Candidates | None = end.value
    if live is None:
        return None
    marks, trail = np.zeros(matrix.option_count, bool), live.trail[: live.tally["trail"]]
    marks[trail[trail >= 0]] = True
    marks[~trail[trail < 0]] = False
    return marks


def _deduced(matrix: Matrix, task: Task, budget: int) -> Metered[Candidates | None]:
    left = residue(matrix, task)
    if left is None:
        return None
    live = Candidates.of(matrix, left, _UNLIMITED, TUNING.slice)
    fill(live)
    tally, reported, outcome = live.tally, 0, PAUSED
    while outcome == PAUSED:
        if tally["work"] >= budget:
            tally["widest"] = 0
        outcome = _simplify(live, int(tally["work"]) + TUNING.slice)
        yield int(tally["work"]) - reported
        reported = int(tally["work"])
    return None if outcome == CONTRADICTION else live


def _remainder(matrix: Matrix, live: Candidates, numbers: Array, kept: Array) -> Matrix:
    """An option that is left without an uncolored item gets one of its own, by which engines reach it."""
    entries, _ = matrix.entries_of(numbers)
    entries = entries[kept[matrix.items[entries]]]
    old_items, owners = (
        matrix.items[entries],
        (np.cumsum(live.alive, dtype=np.int64) - 1)[live.owner[entries]],
    )
    renumbered, count = np.cumsum(kept) - 1, int(kept.sum())
    sizes = np.bincount(owners, minlength=len(numbers))
    lacking = np.bincount(owners[live.colored[old_items] == 0], minlength=len(numbers)) == 0
    ends = np.cumsum(sizes)[lacking]
    own = count + np.arange(len(ends))
    hint = matrix.order
    return Matrix(
        starts_of(sizes + lacking),
        np.insert(renumbered[old_items], ends, own).astype(np.uint32),
        np.insert(matrix.colors[entries], ends, 0),
        np.insert(matrix.amounts[entries], ends, 1),
        np.append(np.maximum(live.room - live.slack, 0)[kept], np.zeros_like(own)),
        np.append(np.minimum(live.room, live.supply)[kept], np.ones_like(own)),
        None if hint is None else np.append(renumbered[hint[kept[hint]]], own),
    )
