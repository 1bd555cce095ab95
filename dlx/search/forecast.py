"""The work that a search has left, from estimates of its open tasks."""

from collections.abc import Callable, Sequence

from dlx.runtime import TUNING, Metered, WeightedTask
from dlx.search.tree_estimate import TreeEstimate

_LEFT_BY_CACHE = 0.6  # of the work, as a rule, until that is measured


def expected_work(plan: TreeEstimate) -> float:
    return plan.work * (_LEFT_BY_CACHE if plan.method.caches else 1)


class Forecast:
    """Between two looks, what is left falls by what is done."""

    def __init__(self, plan: TreeEstimate, listing: bool) -> None:
        self.at_least, self.complete = not plan.sound, plan.complete
        self._cutting = 5 * plan.method.depth**2  # about the work of spelling out the open tasks
        self._method, self._listing = plan.method, listing
        self._done, self._left, self._probed = 0, expected_work(plan), float(plan.spent)

    def left(self, done: int) -> float:
        return abs(self._left - (done - self._done))  # an overrun is likely to go on for as long again

    def budget(self, done: int, threads: int) -> int:
        """What to spend on another look; 0 if it is too early."""
        budget = TUNING.forecast_share * (done - self._done) / threads
        return int(budget) if budget >= 2 * TUNING.first_estimate + self._cutting else 0

    def look(self, done: int, budget: int, open_tasks: Callable[[], Sequence[WeightedTask]]) -> Metered[None]:
        estimate = TreeEstimate(self._method, open_tasks(), done, self._listing)
        yield from estimate.extend(budget // 3, probes=2)
        if self._method.caches:
            estimate.deepen(budget / 20)
        yield from estimate.extend(budget // 2, probes=2)
        # Older looks speak of work that is now partly done, so they count for less and less.
        expected = max(self._left - (done - self._done), 0)
        kept = 0.0
        if 0 < self._left < TUNING.endless and self.complete:
            kept = min(self._probed * (expected / self._left) ** 4, 500 * budget)
        if kept and not estimate.complete:  # a small look that was broken off adds nothing
            self._done, self._left = done, expected
            return
        self._done, self._probed, self.complete = done, kept + budget, estimate.complete
        self.at_least = not estimate.sound and (self.at_least or not kept)
        if kept:
            self._left = (kept * expected + budget * estimate.work) / (kept + budget)
        else:
            self._left = estimate.work if estimate.complete else max(estimate.work, expected)
