"""Estimates of a search from seeded random tours of its tree. The kernels' part is in engines/path.py."""

import math
import random
from collections.abc import Callable, Sequence

import numpy as np

from dlx.engines.cursor import Cursor
from dlx.search.methods import Job, Method
from dlx.search.pool import SLICE

_JOBS_IN_A_TOUR = 8
_NEVER = 1 << 60


class Survey:
    """What a method would make of some jobs. Each call of `extend` sharpens the estimates."""

    def __init__(self, method: Method, jobs: Sequence[Job], seed: int, listing: bool = False) -> None:
        self.method, self.jobs = method, jobs
        self.spent = 0  # the work of the survey itself
        self._listing = listing
        self._random = random.Random(seed)
        self._tours: list[tuple[float, float, float, float]] = []  # population, work, found, nodes
        self._reached = np.zeros(0)  # over all tours, times their populations
        self._whole_from = _NEVER

    def _mean(self, column: int) -> float:
        """Infinite where no tour could be finished, or the numbers pass the range of a float."""
        if not self._tours:
            return math.inf if self.jobs else 0.0
        mean = sum(tour[0] * tour[column] for tour in self._tours) / sum(tour[0] for tour in self._tours)
        return math.inf if math.isnan(mean) else mean

    @property
    def work(self) -> float:
        return self._mean(1)

    @property
    def found(self) -> float:
        return self._mean(2)

    @property
    def nodes(self) -> float:
        return self._mean(3)

    @property
    def found_error(self) -> float:
        """The standard error of `found`, as a share of it."""
        mean, total = self.found, sum(tour[0] for tour in self._tours)
        if len(self._tours) < 2 or not 0 < mean < math.inf:
            return math.inf
        scatter = sum(population * (found / mean - 1) ** 2 for population, _, found, _ in self._tours)
        return math.sqrt(scatter / (len(self._tours) - 1) / total)

    def extend(self, budget: int, check: Callable[[], None]) -> None:
        """Make tours for about so much work, each larger than the last."""
        cursor = self.method.borrow()
        try:
            population, end = 1.0, self.spent + budget
            while self.spent < end and self.jobs:
                before = self.spent
                if not self._tour(cursor, population, end + budget, check):
                    break
                cost = self.spent - before
                population *= max(min(2.0, budget / 8 / cost), 1 / population)
        finally:
            self.method.give_back(cursor)

    def deepen(self, subtree_work: float) -> None:
        """Start over, searching subtrees of about this much work whole, which shows what a cache saves."""
        if self._tours and self.work < math.inf:
            per_tour = self._reached / len(self._tours)
            small = np.flatnonzero(per_tour * subtree_work >= self.work)
            if small.size:
                self._whole_from, self._tours = int(small[0]), []
                self._reached = per_tour * 0

    def _tour(self, cursor: Cursor, population: float, deadline: int, check: Callable[[], None]) -> bool:
        """Returns whether it ended in time."""
        path, meter = cursor.path, cursor.meter
        earlier = self._reached if self._reached.size else np.zeros(path.levels)
        path.reached[:] = earlier
        stride = max(len(self.jobs) / _JOBS_IN_A_TOUR, 1.0)
        offset = self._random.random()
        work = found = 0.0
        for k in range(min(len(self.jobs), _JOBS_IN_A_TOUR)):
            job = self.jobs[int((k + offset) * stride)]
            cursor.start(job.task, self._listing)
            path.weight[0] = stride
            meter["surveying"], meter["whole_from"] = 1, self._whole_from
            meter["population"], meter["random"] = (
                population * (len(self._tours) + 1),
                self._random.getrandbits(63),
            )
            meter["weighted_work"] = meter["weighted_found"] = 0
            while not cursor.advance(SLICE):
                check()
                if self.spent + cursor.work > deadline:
                    self.spent += cursor.work
                    return False
            self.spent += cursor.start_work + cursor.work
            work += stride * cursor.start_work + float(meter["weighted_work"])
            found += job.weight * float(meter["weighted_found"])
        check()
        self._reached = path.reached.copy()
        with np.errstate(over="ignore", invalid="ignore"):
            self._tours.append(
                (population, work, found, len(self.jobs) + float((self._reached - earlier).sum()))
            )
        return True
