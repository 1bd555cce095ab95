"""The cheapest solutions of independent parts together, and so those of a diagram of parts."""

import heapq
from typing import Any

import numpy as np

from dlx.costs.attempt import CostAttempt
from dlx.costs.incumbents import Incumbents
from dlx.engines.cached.engine import allowance
from dlx.engines.cached.search import CachedSearch
from dlx.engines.cached.state import NONE
from dlx.model.matrix import Task
from dlx.protocol import Question
from dlx.runtime import TUNING, Metered, prices
from dlx.scheduling import Kind, Stage
from dlx.transform.restrict import residue

# Costs in ascending order, each with its options: a list of them, or a pair of two such.
Ranking = list[tuple[int, Any]]

_SUM_BYTES = 150


def cheapest_sums(first: Ranking, second: Ranking, k: int) -> Ranking:
    """The k cheapest ways to take one of each."""
    if not (first and second):
        return []
    sums: Ranking = []
    frontier = [(first[0][0] + second[0][0], 0, 0)]
    while frontier and len(sums) < k:
        cost, i, j = heapq.heappop(frontier)
        sums.append((cost, (first[i][1], second[j][1])))
        if j == 0 and i + 1 < len(first):
            heapq.heappush(frontier, (first[i + 1][0] + second[0][0], i + 1, 0))
        if j + 1 < len(second):
            heapq.heappush(frontier, (first[i][0] + second[j + 1][0], i, j + 1))
    return sums


def offer_all(shared: Incumbents, ranking: Ranking) -> Metered[None]:
    """These are the cheapest that there are."""
    for _, nested in ranking:
        options, pending = [], [nested]
        while pending:
            if isinstance(top := pending.pop(), list):
                options += top
            else:
                pending += top
        shared.offer(options)
        yield prices.OBJECT * len(options)
    shared.raise_bound(np.inf)


class OverDiagram(CostAttempt):
    """The cached search, then dynamic programming over its diagram. Ties do not slow it."""

    kind = Kind.CACHING

    def __init__(self, question: Question, shared: Incumbents) -> None:
        super().__init__("diagram", question, shared, prices.ENTRY * len(shared.matrix.items))
        self.engine = "cached"

    def search(self) -> Metered[None]:
        shared, matrix = self.shared, self.shared.matrix
        left = residue(matrix, Task())
        assert left is not None
        search, work = CachedSearch(matrix, left, with_options=True), 0
        while not search.advance(TUNING.slice, allowance(self)):
            self.nodes = search.nodes
            self.reserve(search.bytes)
            yield search.work - work
            work = search.work
        units, sums, reported = shared.costs.units.tolist(), 0, 0
        rankings: dict[int, Ranking] = {NONE: []}
        self.stage = Stage.FINISHING
        for node, (before, parts, options) in search.diagram.branches():
            ranking: Ranking = [(sum(units[option] for option in options), options)]
            for part in parts:
                ranking = cheapest_sums(ranking, rankings[part], shared.k)
                sums += len(ranking)
                if prices.OBJECT * (sums - reported) > TUNING.slice:
                    self.reserve(search.bytes + _SUM_BYTES * sums)
                    yield prices.OBJECT * (sums - reported)
                    reported = sums
            rankings[node] = sorted(rankings[before] + ranking, key=lambda priced: priced[0])[: shared.k]
        yield from offer_all(shared, rankings[search.root])
