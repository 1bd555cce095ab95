"""Attempts that prove nothing, and see to it that a run which is stopped has a good solution."""

import heapq
import random
from collections.abc import Callable, Iterator
from contextlib import closing

import numpy as np

from dlx.costs.attempt import CostAttempt
from dlx.costs.incumbents import Incumbents
from dlx.model.matrix import Array, Matrix, Task
from dlx.protocol import Question
from dlx.runtime import TUNING, Metered, Refusal, prices
from dlx.scheduling import Attempt, Kind
from dlx.transform.restrict import restricted

_FIRST_WINDOW, _WINDOW_WORK = 6, 20_000_000
_GROWTH = 1.1  # of a window that was solved in time; one that was not goes back by two such steps
_HUB = 10  # an item with so many times the usual number of options leads everywhere


def suits_greedy(matrix: Matrix) -> bool:
    """Where the items in need have no room to spare, it would soon be stuck."""
    return not matrix.colors.any() and bool(matrix.exact.sum() <= (matrix.low > 0).sum() / 2)


def greedy_cover(shared: Incumbents) -> Metered[None]:
    """Again and again, the option that costs least for what it covers of the items in need (Chvátal)."""
    matrix, costs = shared.matrix, shared.costs.floats
    need, room, chosen = matrix.low.copy(), matrix.high.copy(), []
    useful = np.bincount(matrix.owners, need[matrix.items] > 0, matrix.option_count)
    queue = [
        (cost / max(gain, 1), k) for k, (cost, gain) in enumerate(zip(costs.tolist(), useful, strict=True))
    ]
    heapq.heapify(queue)
    needy, work = int((need > 0).sum()), 0
    while queue and (needy or queue[0][0] < 0):
        ratio, option = heapq.heappop(queue)
        entries = slice(matrix.starts[option], matrix.starts[option + 1])
        items, amounts = matrix.items[entries], matrix.amounts[entries]
        gain = np.count_nonzero(need[items] > 0)
        if (room[items] >= amounts).all() and (gain or costs[option] < 0):
            if costs[option] / max(gain, 1) > ratio:
                heapq.heappush(queue, (costs[option] / gain, option))
            else:
                need[items], room[items] = need[items] - amounts, room[items] - amounts
                needy -= int(gain - np.count_nonzero(need[items] > 0))
                chosen.append(option)
        work += prices.ROUTINE
        if work >= TUNING.slice:
            yield work
            work = 0
    shared.offer_unchecked(without_redundant(shared, np.array(chosen, np.int64)))


def without_redundant(shared: Incumbents, options: Array) -> Array:
    """Less the options that cost something and are not needed, the dearest first."""
    matrix, costs = shared.matrix, shared.costs.floats
    entries, _ = matrix.entries_of(options)
    surplus = np.bincount(matrix.items[entries], matrix.amounts[entries], matrix.item_count) - matrix.low
    needed = matrix.holding(surplus <= 0)[options] | (costs[options] <= 0)
    kept = options[needed].tolist()
    for option in sorted(options[~needed].tolist(), key=lambda option: -costs[option]):
        own = slice(matrix.starts[option], matrix.starts[option + 1])
        if (surplus[matrix.items[own]] >= matrix.amounts[own]).all():
            surplus[matrix.items[own]] -= matrix.amounts[own]
        else:
            kept.append(option)
    return np.array(kept, np.int64)


class Windows(CostAttempt):
    """It frees a few neighbouring options of the best solution, and solves that window exactly.

    Windows grow while they are solved in time, and shrink when they are not.
    """

    kind = Kind.HEURISTIC

    def __init__(
        self, question: Question, shared: Incumbents, exact: Callable[[Incumbents], Attempt]
    ) -> None:
        super().__init__("windows", question, shared, TUNING.slice + prices.ENTRY * len(shared.matrix.items))
        self._exact = exact
        self.warm_up = _WINDOW_WORK  # most problems are proved before a better incumbent could help

    @property
    def ready(self) -> bool:
        return len(self.shared) > 0

    def search(self) -> Metered[None]:
        shared, chance, size = self.shared, self.question.chance(), float(_FIRST_WINDOW)
        while shared.k == 1 and len(shared):
            shared.offer(without_redundant(shared, np.array(shared.best[0][1], np.int64)).tolist())
            cost, best = shared.best[0]
            free = _neighbours(shared.matrix, best, int(size), chance)
            is_solved = yield from self._solve(tuple(set(best).difference(free)))
            size = min(size * _GROWTH, len(best) + 1) if is_solved else max(size / _GROWTH**2, 2)
            if shared.best[0][0] < cost:
                self.gains += 1
            yield self.set_up

    def _solve(self, kept: tuple[int, ...]) -> Metered[bool]:
        shared = self.shared
        smaller = restricted(shared.matrix, Task(kept))
        assert smaller is not None
        matrix, numbers = smaller
        useful = np.flatnonzero(matrix.holding(matrix.low > 0) | (shared.costs.floats[numbers] < 0))
        if not len(useful):
            return True
        window = Incumbents(_compact(matrix, useful), shared.costs[numbers[useful]], 1)
        end = self.work + _WINDOW_WORK
        try:
            with closing(self.delegate(self._exact(window))) as steps:
                for _ in steps:
                    yield 0
                    if self.work > end:
                        break
        except Refusal:
            pass
        for _, options in window.best:
            shared.offer_unchecked(np.append(numbers[useful[list(options)]], kept).astype(np.int64))
        return window.proved


def _neighbours(matrix: Matrix, solution: tuple[int, ...], size: int, chance: random.Random) -> list[int]:
    """So many options of the solution, the nearest to a random item."""
    chosen = np.zeros(matrix.option_count, bool)
    chosen[list(solution)] = True
    free: dict[int, None] = {}
    for options in _rings(matrix, chance.randrange(matrix.item_count)):
        ring = options[chosen[options]].tolist()
        free |= dict.fromkeys(chance.sample(ring, len(ring)))
        if len(free) >= size:
            break
    return list(free)[:size]


def _rings(matrix: Matrix, item: int) -> Iterator[Array]:
    """The options at each distance from an item. No path leads through a hub."""
    is_local = matrix.degrees <= _HUB * (np.median(matrix.degrees) + 1)
    near, reached = np.arange(matrix.item_count) == item, np.zeros(matrix.option_count, bool)
    while len(options := np.flatnonzero(matrix.holding(near) & ~reached)):
        yield options
        reached[options] = near[matrix.items[matrix.entries_of(options)[0]]] = True
        near &= is_local


def _compact(matrix: Matrix, options: Array) -> Matrix:
    """These options alone, on the items that they hold."""
    entries, starts = matrix.entries_of(options)
    used, items = np.unique(matrix.items[entries], return_inverse=True)
    arrays = items.astype(np.uint32), matrix.colors[entries], matrix.amounts[entries]
    return Matrix(starts, *arrays, matrix.low[used], matrix.high[used])
