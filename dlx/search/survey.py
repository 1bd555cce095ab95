"""Estimates of a search from seeded random tours of its tree. The kernels' part is in engines/path.py."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from dlx.engines.cursor import Cursor
from dlx.search.methods import Job, Method
from dlx.search.pool import SLICE

_NEVER = 1 << 60
_FIRST_POPULATION = 3.0
_PATIENCE = 20  # budgets that the first two tours may take


class _Tour(NamedTuple):
    population: float
    work: float
    found: float
    nodes: float


class Survey:
    """What a method would make of some jobs. Each call of `extend` sharpens the estimates."""

    def __init__(self, method: Method, jobs: Sequence[Job], seed: int, listing: bool = False) -> None:
        self.method, self.jobs = method, jobs
        self.spent = 0  # the work of the survey itself
        self._listing = listing
        self._random = np.random.default_rng(abs(seed))
        self._tours: list[_Tour] = []
        self._population = _FIRST_POPULATION
        self._level_sizes = np.zeros(0)
        self._whole_from = _NEVER

    def _mean(self, field: str) -> float:
        """Infinite where no tour could be finished, or the numbers pass the range of a float."""
        if not self._tours:
            return math.inf if self.jobs else 0.0
        total = sum(tour.population for tour in self._tours)
        mean: float = sum(tour.population / total * getattr(tour, field) for tour in self._tours)
        return math.inf if math.isnan(mean) else mean

    @property
    def work(self) -> float:
        return self._mean("work")

    @property
    def found(self) -> float:
        return self._mean("found")

    @property
    def nodes(self) -> float:
        return self._mean("nodes")

    @property
    def found_error(self) -> float:
        """The standard error of `found`, as a share of it."""
        mean, total = self.found, sum(tour.population for tour in self._tours)
        if len(self._tours) < 2 or not 0 < mean < math.inf:
            return math.inf
        scatter = sum(tour.population * (tour.found / mean - 1) ** 2 for tour in self._tours)
        return math.sqrt(scatter / (len(self._tours) - 1) / total)

    def extend(
        self, budget: int, check: Callable[[], None], enough: float = math.inf, tours: int = 4
    ) -> None:
        """Make tours for about so much work, growing until so many fill it. Give up on work past `enough`.

        A tour is never dropped for being long, since the long ones are those that find the tree large.
        """
        cursor, end = self.method.borrow(), self.spent + budget
        try:
            while self.jobs and (self.spent < end or len(self._tours) < 2):
                before = self.spent
                if not self._tour(cursor, end + _PATIENCE * budget, enough, check):
                    self._tours.clear()
                    return
                self._population *= max(min(3.0, budget / tours / (self.spent - before)), 1)
        finally:
            self.method.give_back(cursor)

    def deepen(self, subtree_work: float) -> None:
        """Start over, searching subtrees of about this much work whole, which shows what a cache saves."""
        if self._tours and (small := np.flatnonzero(self._level_sizes >= self.work / subtree_work)).size:
            self._whole_from, self._tours, self._population = int(small[0]), [], _FIRST_POPULATION

    def _tour(self, cursor: Cursor, deadline: int, enough: float, check: Callable[[], None]) -> bool:
        """Returns whether it came to an end."""
        path, meter, population = cursor.path, cursor.meter, self._population
        if self._whole_from != _NEVER:
            cursor.forget()  # or the cache would remember the very subtrees that are to be measured
        # The sizes known so far count as three tours against this one, which can still overrule them.
        prior = 3 if self._level_sizes.size else 0
        path.reached[:] = before = prior * self._level_sizes if prior else 0.0
        path.credit[:] = self._random.random(path.levels)
        visits = min(len(self.jobs), math.ceil(3 * population))
        stride, offset = len(self.jobs) / visits, self._random.random()
        work = found = 0.0
        for visit in range(visits):
            job = self.jobs[min(int((visit + offset) * stride), len(self.jobs) - 1)]
            cursor.start(job.task, self._listing)
            path.weight[0] = stride
            meter["surveying"], meter["whole_from"] = 1, self._whole_from
            meter["population"] = population * (prior + 1)
            meter["weighted_work"] = meter["weighted_found"] = 0
            while not cursor.advance(SLICE):
                check()
                if self.spent + cursor.work > deadline or not meter["weighted_work"] < enough:
                    self.spent += cursor.work
                    return False
            self.spent += cursor.start_work + cursor.work
            work += stride * cursor.start_work + float(meter["weighted_work"])
            found += job.weight * float(meter["weighted_found"])
        check()
        with np.errstate(over="ignore", invalid="ignore"):
            self._level_sizes = path.reached / (prior + 1)
            self._tours.append(
                _Tour(population, work, found, len(self.jobs) + float((path.reached - before).sum()))
            )
        return True
