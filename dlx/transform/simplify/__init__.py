"""Simplifying: a smaller matrix whose solutions, with the forced options added, are those of a task."""

from typing import NamedTuple

import numpy as np

from dlx.model.matrix import Array, Matrix, Task, starts_of
from dlx.native import Kernel
from dlx.runtime import TUNING, Metered, finished, prices
from dlx.transform.restrict import residue
from dlx.transform.simplify.candidates import CONTRADICTION, PAUSED, Candidates

fill = Kernel("dlx.transform.simplify.kernels", "fill")
_simplify = Kernel("dlx.transform.simplify.kernels", "simplify")
_strike_items = Kernel("dlx.transform.simplify.kernels", "strike_items")

_UNLIMITED = 1 << 62
_NO_OPTION = -1
_LONGEST_TRIAL = 1_000_000  # one that succeeds adds as much to the budget
_FIRST_TRIALS, _TRIALS_PER_SUCCESS = 60, 20
_SCATTER = 2654435761  # so that the first trials are spread over the matrix


class Simplified(NamedTuple):
    matrix: Matrix
    numbers: Array  # the old number of each option
    forced: Array  # the options that every solution holds, those of the task included
    before: int  # how many options the task left to begin with
    complete: bool  # whether probing ended within its budget


def simplify(matrix: Matrix, task: Task, budget: int, trials: bool = True) -> Metered[Simplified | None]:
    """None if there is plainly no solution. It yields the work of each slice.

    Probing ends when the budget is spent. The rest is linear in the size of the matrix.
    """
    live = yield from _deduced(matrix, task, budget, trials)
    if live is None:
        return None
    tally, reported = live.tally, int(live.tally["work"])
    kept, item = np.ones(matrix.item_count, np.uint8), 0
    while (item := _strike_items(live, kept, item, int(tally["work"]) + TUNING.slice)) < matrix.item_count:
        yield int(tally["work"]) - reported
        reported = int(tally["work"])
    numbers, trail = np.flatnonzero(live.alive), live.trail[: tally["trail"]]
    smaller = _remainder(matrix, live, numbers, kept.view(bool))
    yield int(tally["work"]) - reported + prices.NUMBER * len(smaller.items)
    forced = np.append(~trail[trail < 0], np.array(task.chosen, np.int64))
    return Simplified(smaller, numbers, forced, len(numbers) + int((trail >= 0).sum()), bool(tally["widest"]))


def hopeless(matrix: Matrix, task: Task, budget: int) -> Array | None:
    """Marks the options that probing finds to be in no solution. None if there is plainly no solution."""
    live = finished(_deduced(matrix, task, budget))
    if live is None:
        return None
    marks, trail = np.zeros(matrix.option_count, bool), live.trail[: live.tally["trail"]]
    marks[trail[trail >= 0]] = True
    marks[~trail[trail < 0]] = False
    return marks


def _deduced(matrix: Matrix, task: Task, budget: int, may_try: bool = True) -> Metered[Candidates | None]:
    left = residue(matrix, task)
    if left is None:
        return None
    live = Candidates.of(matrix, left, _UNLIMITED, TUNING.slice)
    fill(live)
    tally, reported, deduce = live.tally, 0, _simplify.bind(live)
    trials, outcome = _Trials(live), PAUSED
    while outcome != CONTRADICTION:
        work = int(tally["work"])
        if work >= budget + trials.earned:
            tally["widest"] = 0
        if outcome == PAUSED:
            outcome = deduce(_NO_OPTION, work + TUNING.slice)
        elif may_try and tally["widest"] and (option := trials.next()) != _NO_OPTION:
            tally["work"] += prices.OBJECT
            if deduce(option, work + _LONGEST_TRIAL) == CONTRADICTION:
                outcome = trials.succeed()
        else:
            break
        if work > reported + TUNING.slice // 2:
            yield work - reported
            reported = work
    yield int(tally["work"]) - reported
    return None if outcome == CONTRADICTION else live


class _Trials:
    """Which option to try next. They go on, round after round, for as long as enough of them succeed."""

    def __init__(self, live: Candidates) -> None:
        self._live, self._waiting = live, list[int]()
        self._successes = self._failures = self._round = 0  # the failures since the last success

    @property
    def earned(self) -> int:
        return _LONGEST_TRIAL * self._successes

    def succeed(self) -> int:
        self._successes, self._failures = self._successes + 1, 0
        return PAUSED

    def next(self) -> int:
        alive = self._live.alive
        while True:
            if not self._waiting:
                options = np.flatnonzero(alive)
                self._waiting = options[np.argsort(options * _SCATTER % (1 << 32))].tolist()
                self._round = len(options)
            if self._failures >= min(self._round, _FIRST_TRIALS + _TRIALS_PER_SUCCESS * self._successes):
                return _NO_OPTION
            if alive[option := self._waiting.pop()]:
                self._failures += 1
                return option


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
