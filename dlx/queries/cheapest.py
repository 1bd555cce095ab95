"""The cheapest solutions: by listing them all if that is quick, and else by attempts that cooperate."""

import math
from collections.abc import Sequence
from contextlib import closing
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from dlx.costs.incumbents import Incumbents
from dlx.costs.units import WholeCosts, exact_sum
from dlx.driver import Driver, Result
from dlx.errors import Stopped
from dlx.model.arguments import whole
from dlx.portfolio.first_try import first_try
from dlx.protocol import Verb
from dlx.runtime import Run, Steps
from dlx.scheduling import Attempt
from dlx.spaces import StatedSpace

_TINY = 5_000  # entries
_GRACE_SECONDS = 0.5  # after the time limit, to hand back the best so far

Priced = tuple[float, Any]  # a cost, and a solution as the space presents it


def cheapest(space: StatedSpace, costs: Sequence[float], k: int, run: Driver) -> Result[list[Priced]]:
    """The k cheapest, cheapest first, from a cost for each stated option."""
    run.check()
    if not whole(k, "k"):
        return Result([])
    search, stop = Cheapest(space, costs, k, run), None
    search.threads, search.memory_limit = run.threads, run.memory_limit
    try:
        _follow(search, run)
    except Stopped as cause:
        stop = cause
    best = search.best()
    run.found = len(best)
    if stop is not None:
        stop.found = len(best)
    return Result(best, stop, search.bound)


def _follow(search: "Cheapest", run: Run) -> None:
    """Take all its steps, and keep the run's statistics. Progress is how far the first gap has closed."""
    first_gap = None
    with closing(search.steps()) as steps:
        for _ in steps:
            if (shared := search.shared) is None or shared.proved:
                run.check()
                continue
            run.found, run.nodes = len(shared), search.nodes
            run.working = shared.leader if run.engine == "auto" else run.engine
            if run.report_due and shared.cutoff < math.inf:
                first_gap = first_gap or shared.gap
                run.fraction = max(1 - shared.gap / first_gap, 0) * 0.99 if first_gap else 0
            run.require_room(shared.bytes, f"keeping {len(shared)} solutions")
            run.check(early=max(shared.seconds_to_hand_back - _GRACE_SECONDS, 0))


class Cheapest(Attempt):
    """Whenever it yields, `best` and `bound` tell what it knows."""

    def __init__(self, space: StatedSpace, costs: Sequence[float], k: int, run: Run) -> None:
        """What is worked out from the costs is kept with the matrix, which must never be given others."""
        super().__init__("cheapest")
        self._space, self._k, self._run = space, k, run
        subproblem, costs = space.subproblem, space.statement.summed(costs)
        options = subproblem.matrix.option_count
        fillers = options - len(costs)  # they are free
        self._costs = [*costs, *[0] * fillers] if fillers else costs
        self._whole, self._unit = subproblem.prepared.kept("costs", partial(WholeCosts.of, self._costs))
        # The old number of each option of the incumbents' matrix, and the options that all solutions hold.
        self._numbers, self._forced = np.arange(options), np.zeros(0, np.int64)
        self.shared: Incumbents | None = None

    def steps(self) -> Steps[None]:
        from dlx.transform.simplify import simplify

        subproblem, run = self._space.subproblem, self._run
        matrix, task = subproblem.matrix, subproblem.task
        if (len(matrix.items) <= _TINY or task.chosen) and (finish := first_try(subproblem, run, Verb.LIST)):
            self.shared = Incumbents(matrix, self._whole, self._k)
            if finish.rows is not None:
                self.shared.offer_rows(finish.rows)
            return self.shared.raise_bound(math.inf)
        if any(task) or matrix.has_misfits or (matrix.degrees <= matrix.low).any():
            simpler = yield from self.metered(simplify(matrix, task, budget=0))
            if simpler is None:
                return None
            matrix, self._numbers, self._forced = simpler.matrix, simpler.numbers, simpler.forced
        self.shared = Incumbents(matrix, self._whole[self._numbers], self._k)
        if not matrix.option_count:
            self.shared.offer_unchecked(self._numbers)
            return self.shared.raise_bound(math.inf)
        from dlx.portfolio.pricing import proving

        portfolio = proving(self.shared, run)
        try:
            yield from self.delegate(portfolio)
        finally:
            portfolio.log_accounts()
        return None

    def best(self) -> list[Priced]:
        if self.shared is None:
            return []
        found = (self._numbers[list(own)].tolist() for _, own in self.shared.best)
        solutions = (sorted(own + self._forced.tolist()) for own in found)
        return [
            (exact_sum([self._costs[option] for option in options]), self._space.solution(options))
            for options in solutions
        ]

    @property
    def bound(self) -> float | None:
        """No solution costs less."""
        if self.shared is None or self.shared.least == math.inf:
            return None
        return _plain((int(self.shared.least) + self._whole.total(self._forced)) * self._unit, self._costs)


def _plain(value: Fraction, costs: Sequence[float]) -> float:
    return int(value) if set(map(type, costs)) <= {int} else float(value)
