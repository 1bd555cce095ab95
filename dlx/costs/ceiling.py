"""Dancing links under a ceiling on the surplus, which rises until enough solutions lie below it.

The search cuts a branch where the surplus so far, and the least that the uncovered items must add, passes
the ceiling. Its bound is weaker than a linear program's, and its nodes are a thousand times cheaper.
"""

import math
from collections.abc import Generator
from contextlib import closing
from functools import partial

import numpy as np

from dlx.costs.attempt import CostAttempt
from dlx.costs.incumbents import Incumbents
from dlx.costs.program import ROUNDING, TIE, Pricing, rough_prices
from dlx.engines.links.arrays import Prices
from dlx.engines.links.cursor import Links
from dlx.model.matrix import Array, Task
from dlx.protocol import Question
from dlx.runtime.threads import ThreadGroup
from dlx.runtime.tuning import TUNING

_GROWTH = 1.5
_WAIT_PER_ENTRY, _LEAST_WAIT = 10_000, 100_000_000  # for the relaxation, before rough prices have to do
_PASS_COST, _ENTRY_COST, _NODE_COST, _ITEM_COST = 300_000, 30, 500, 1
_SLICES_PER_ROUND = 5


class UnderCeiling(CostAttempt):
    patience = 4

    def __init__(self, question: Question, shared: Incumbents) -> None:
        super().__init__("links", question, shared)

    def search(self) -> Generator[int, None, None]:
        shared = self.shared
        yield from self.await_prices(_LEAST_WAIT + _WAIT_PER_ENTRY * len(shared.matrix.items))
        if shared.pricing is None:
            with closing(self._widen(Pricing(shared.program, rough_prices(shared.program)))) as steps:
                while shared.pricing is None:
                    yield next(steps)
        yield from self._widen(shared.pricing)

    def _widen(self, pricing: Pricing) -> Generator[int, None, None]:
        shared, surplus, gap = self.shared, pricing.surplus, TIE
        while True:
            if shared.costs.scale == 1:  # then every cost is whole
                gap = max(gap, pricing.gap(math.ceil(pricing.floor + gap)))
            gap = min(gap, pricing.gap(shared.cutoff))
            options = np.flatnonzero(surplus <= gap)
            options = options[np.argsort(surplus[options], kind="stable")]
            search = _Pass(shared, pricing, options, gap)
            yield _PASS_COST + len(surplus) + _ENTRY_COST * len(search.matrix.items)
            nodes = self.nodes
            # One thread is left for HiGHS.
            for work in search.steps(self.threads - (self.question.run.engine == "auto")):
                self.nodes = nodes + search.nodes
                yield work
            if (
                gap > 2 * surplus[options].max(initial=0) * search.matrix.depth
            ):  # it saw all these options' solutions
                reached = gap = float(surplus[surplus > gap].min(initial=math.inf))
            else:
                reached, gap = gap, gap * _GROWTH
            self.raise_bound(pricing.cost_at(reached))
            if reached >= pricing.gap(shared.cutoff):
                shared.raise_bound(math.inf)
            yield 0


class Greedy(CostAttempt):
    """One dive through the options that look cheapest, so that a large problem soon has a fair solution."""

    patience = 2

    def __init__(self, question: Question, shared: Incumbents) -> None:
        super().__init__("links", question, shared)

    def search(self) -> Generator[int, None, None]:
        shared, entries = self.shared, len(self.shared.matrix.items)
        yield from self.await_prices(_LEAST_WAIT + 10 * _ENTRY_COST * entries)
        yield 10 * TUNING.slice + 2 * _ENTRY_COST * entries  # the others may end before it would
        if len(shared):
            return
        cursor, values = (
            Links(shared.matrix),
            shared.pricing.surplus if shared.pricing else shared.costs.floats,
        )
        cursor.ranking = np.argsort(values, kind="stable")
        yield 0
        cursor.start(Task(), listing=True)
        while not cursor.found and cursor.work < TUNING.slice + 10 * _ENTRY_COST * entries:
            before = cursor.work
            if cursor.advance(TUNING.slice) and not cursor.found:
                shared.raise_bound(math.inf)
            yield cursor.work - before + shared.offer_rows(cursor.solutions())


class _Pass:
    """One search of some options. They are sorted by surplus, so that each list begins with its least."""

    def __init__(self, shared: Incumbents, pricing: Pricing, options: Array, gap: float) -> None:
        self.matrix = shared.matrix_of(options)
        self._shared, self._pricing, self._gap = shared, pricing, gap
        self._numbers, self._surplus = np.append(options, -1), pricing.surplus[options]
        self.nodes = 0

    def steps(self, threads: int) -> Generator[int, None, None]:
        busy, idle, spent = [self._started(self._cursor(), Task())], list[Links](), 0
        with closing(ThreadGroup()) as threads_:
            while busy:
                while len(busy) < threads and spent > TUNING.worth_threads:
                    if (task := next(filter(None, map(Links.split, busy)), None)) is None:
                        break
                    busy.append(self._started(idle.pop() if idle else self._cursor(), task))
                nodes, works = sum(cursor.nodes for cursor in busy), [0] * len(busy)
                if len(busy) == 1:
                    self._advance(busy[0], 1, works, 0)
                else:
                    threads_.round(
                        [partial(self._advance, c, _SLICES_PER_ROUND, works, k) for k, c in enumerate(busy)]
                    )
                self.nodes += sum(cursor.nodes for cursor in busy) - nodes
                idle += [cursor for cursor in busy if cursor.meter["level"] < 0]
                busy = [cursor for cursor in busy if cursor not in idle]
                spent += max(works)
                yield max(works)

    def _cursor(self) -> Links:
        matrix, cursor = self.matrix, Links(self.matrix)
        widest = int(np.bincount(matrix.owners, (matrix.low > 0)[matrix.items]).max(initial=1))
        cursor.prices = Prices(self._surplus, np.zeros(cursor.path.levels + 1), np.zeros(1), max(widest, 1))
        return cursor

    def _started(self, cursor: Links, task: Task) -> Links:
        cursor.start(task, listing=True)
        cursor.prices.spent[0] = self._surplus[list(task.chosen)].sum()
        return cursor

    def _advance(self, cursor: Links, slices: int, works: list[int], slot: int) -> None:
        margin = 1 + ROUNDING * (cursor.path.levels + self.matrix.item_count + 4)  # for the kernel's sums
        bounding = _ITEM_COST * self.matrix.item_count  # for each node; the kernel does not count it
        for _ in range(slices):
            before = cursor.work + bounding * cursor.nodes
            cursor.prices.ceiling[0] = margin * min(self._gap, self._pricing.gap(self._shared.cutoff))
            finished = cursor.advance(TUNING.slice * _NODE_COST // (_NODE_COST + bounding) + 1)
            works[slot] += cursor.work + bounding * cursor.nodes - before
            works[slot] += self._shared.offer_rows(self._numbers[cursor.solutions()])
            if finished:
                return
