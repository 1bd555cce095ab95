"""Dancing links under a ceiling on the surplus, which rises until enough solutions lie below it.

The search cuts a branch where the surplus so far, and the least that the uncovered items must add, passes
the ceiling. Its bound is weaker than a linear program's, and its nodes are a thousand times cheaper.
"""

import math
from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np

from dlx.costs.attempt import CostAttempt
from dlx.costs.improving import greedy_cover, suits_greedy
from dlx.costs.incumbents import Incumbents
from dlx.costs.program import ROUNDING, TIE, Pricing, rough_prices
from dlx.engines.links.arrays import Prices
from dlx.engines.links.cursor import Links
from dlx.model.matrix import Array, Matrix, Task
from dlx.protocol import Question
from dlx.runtime import TUNING, Metered, WeightedTask, prices
from dlx.scheduling import Kind, Stage
from dlx.search.method import Method
from dlx.search.pool import Pool

_GROWTH = 1.5
_NODE_COST = 500


class UnderCeiling(CostAttempt):
    kind = Kind.SEARCH

    def __init__(self, question: Question, shared: Incumbents) -> None:
        super().__init__("ceiling", question, shared, prices.NUMBER * len(shared.matrix.items))
        self.engine = "links"

    def search(self) -> Metered[None]:
        shared = self.shared
        if shared.pricing is None:
            with closing(self._widen(Pricing(shared.program, rough_prices(shared.program)))) as steps:
                while shared.pricing is None:
                    yield next(steps)
        yield from self._widen(shared.pricing)

    def _widen(self, pricing: Pricing) -> Metered[None]:
        shared, surplus, gap = self.shared, pricing.surplus, TIE
        while True:
            if shared.costs.scale == 1:  # then every cost is whole
                gap = max(gap, pricing.gap(math.ceil(pricing.floor + gap)))
            gap = min(gap, pricing.gap(shared.cutoff))
            options = np.flatnonzero(surplus <= gap)
            options = options[np.argsort(surplus[options], kind="stable")]
            matrix = shared.matrix_of(options)
            yield prices.ROUND + len(surplus) + prices.NUMBER * len(matrix.items)
            yield from self._search(matrix, options, pricing, gap)
            if gap > 2 * surplus[options].max(initial=0) * matrix.depth:  # it saw all their solutions
                reached = gap = float(surplus[surplus > gap].min(initial=math.inf))
            else:
                reached, gap = gap, gap * _GROWTH
            self.raise_bound(pricing.cost_at(reached))
            if reached >= pricing.gap(shared.cutoff):
                shared.raise_bound(math.inf)
            yield 0

    def _search(self, matrix: Matrix, options: Array, pricing: Pricing, gap: float) -> Metered[None]:
        """The options are sorted by surplus, so that each item's list begins with its least."""
        shared, numbers, searched = self.shared, np.append(options, -1), 0
        cursor = partial(
            _PricedLinks, matrix, pricing.surplus[options], lambda: min(gap, pricing.gap(shared.cutoff))
        )
        with closing(
            Pool(Method("links", matrix.depth, cursor), [WeightedTask(Task())], listing=True)
        ) as pool:
            while not pool.done:
                left_for_highs = 1 if self.question.run.engine == "auto" else 0
                threads = max(self.threads - left_for_highs, 1)
                gain = pool.round(threads if searched > TUNING.worth_threads else 1, 5 * TUNING.slice / 1e9)
                self.nodes += gain.nodes
                searched += gain.work
                offering = sum(shared.offer_rows(numbers[rows]) for rows in gain.batches)
                yield (gain.work + matrix.item_count * gain.nodes) // pool.workers + offering


class Greedy(CostAttempt):
    """A greedy cover, or one dive through the options that look cheapest: a fair solution, soon."""

    kind = Kind.HEURISTIC

    def __init__(self, question: Question, shared: Incumbents) -> None:
        super().__init__("greedy", question, shared, prices.ENTRY * len(shared.matrix.items))
        if suits_greedy(shared.matrix):
            self.stage = Stage.PREPARING

    def search(self) -> Metered[None]:
        shared, entries = self.shared, len(self.shared.matrix.items)
        if self.stage is Stage.PREPARING:
            yield from greedy_cover(shared)
            self.stage = Stage.WORKING
        if len(shared):
            return
        cursor = Links(shared.matrix)
        values = shared.pricing.surplus if shared.pricing else shared.costs.floats
        cursor.ranking = np.argsort(values, kind="stable")
        yield prices.ENTRY * entries
        cursor.start(Task(), listing=True)
        while not cursor.found and cursor.work < TUNING.slice + prices.SORTED_ENTRY * entries:
            before = cursor.work
            if cursor.advance(TUNING.slice) and not cursor.found:
                shared.raise_bound(math.inf)
            yield cursor.work - before + shared.offer_rows(cursor.solutions())


class _PricedLinks(Links):
    def __init__(self, matrix: Matrix, surplus: Array, ceiling: Callable[[], float]) -> None:
        super().__init__(matrix)
        widest = int(np.bincount(matrix.owners, (matrix.low > 0)[matrix.items]).max(initial=1))
        self.prices = Prices(surplus, np.zeros(self.path.levels + 1), np.zeros(1), max(widest, 1))
        self._surplus, self._ceiling = surplus, ceiling
        self._margin = 1 + ROUNDING * (self.path.levels + matrix.item_count + 4)  # for the kernel's sums

    def start(self, task: Task, listing: bool = False) -> None:
        super().start(task, listing)
        self.prices.spent[0] = self._surplus[list(task.chosen)].sum()

    def advance(self, budget: int) -> bool:
        self.prices.ceiling[0] = self._margin * self._ceiling()
        # The kernel does not count the work of its bound, which looks at every item.
        return super().advance(budget * _NODE_COST // (_NODE_COST + self.matrix.item_count) + 1)
