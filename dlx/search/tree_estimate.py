"""Estimates of a search from seeded random probes of its tree. The kernels' part is in path.py."""

import math
import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.runtime import TUNING, Metered, WeightedTask
from dlx.search.cursor import Cursor
from dlx.search.method import Method

_NEVER = 1 << 60
_FIRST_NODES = 400  # of the first probe, on all levels together
_LEAST_POPULATION = 4.0  # the nodes that a probe visits on each level
_LARGEST_POPULATION = 1e15  # in a small tree a probe never fills its budget, and would grow without end


class _Probe(NamedTuple):
    population: float
    work: float
    found: float


class TreeEstimate:
    """What a method would make of some tasks. Each call of `extend` sharpens the estimates."""

    def __init__(
        self, method: Method, tasks: Sequence[WeightedTask], seed: int, listing: bool = False
    ) -> None:
        self.method, self.tasks = method, tasks
        self.group: Group | None = None  # the symmetries behind the weights of the tasks
        self.spent = 0  # the work of the probes themselves
        self._listing = listing
        self._random = random.Random(seed)  # numpy's takes as long to import as a small count takes
        self.found_at_least = 0.0  # roughly, from a probe that was broken off or overflowed
        self._strata: dict[int, list[WeightedTask]] = {}
        for each in tasks:
            self._strata.setdefault(len(each.task.chosen), []).append(each)
        self._probes: list[_Probe] = []
        self._summary: tuple[float, float] | None = None
        self._population = max(_FIRST_NODES / (method.depth + 1), _LEAST_POPULATION)
        self._guess, self._last_work = 0.0, 1
        self._level_sizes = np.zeros(0)
        self._whole_from = _NEVER

    def _mean(self, field: str) -> float:
        """Infinite where the numbers pass the range of a float."""
        total = sum(probe.population for probe in self._probes)
        mean: float = sum(probe.population / total * getattr(probe, field) for probe in self._probes)
        return math.inf if math.isnan(mean) else mean

    def _work_and_error(self) -> tuple[float, float]:
        """They are kept until the next probe, since the scheduler asks at every turn."""
        self._summary = self._summary or (self._mean("work"), self.error("work"))
        return self._summary

    @property
    def complete(self) -> bool:
        """If not, a probe was broken off, and `work` is only what it had seen by then."""
        return bool(self._probes) or not self.tasks

    @property
    def work(self) -> float:
        return self._work_and_error()[0] if self._probes else self._guess

    @property
    def found(self) -> float:
        return self._mean("found")

    @property
    def sound(self) -> bool:
        """Whether the probes agree. They do not where a few rare subtrees hold most of the work."""
        return not self.tasks or (self.complete and self._work_and_error()[1] < 0.5)

    def error(self, field: str) -> float:
        """The standard error of `found` or `work`, as a share of it."""
        mean, total = self._mean(field), sum(probe.population for probe in self._probes)
        if len(self._probes) < 2 or not 0 < mean < math.inf:
            return math.inf
        scatter = sum(probe.population * (getattr(probe, field) / mean - 1) ** 2 for probe in self._probes)
        return math.sqrt(scatter / (len(self._probes) - 1) / total)

    def extend(
        self, budget: int, enough: float = TUNING.endless, probes: int = 4, overrun: int = 20
    ) -> Metered[None]:
        """Make probes for about so much work, growing until so many fill it. Give up on work past `enough`.

        It yields the work that it has just done. A probe may overrun by `overrun` budgets. Then only a guess
        is left, since the long probes are those that find the tree large.
        """
        end, last = self.spent + budget, 0
        with self.method.lent() as cursor:
            while self.tasks and (self.spent + last < end or not self._probes):
                if self._probes:  # size the next probe to the budget
                    growth = min(3.0, budget / probes / self._last_work)
                    population = max(self._population * growth, _LEAST_POPULATION)
                    self._population = min(population, _LARGEST_POPULATION)
                before = self.spent
                if not (yield from self._probe(cursor, end + overrun * budget, enough)):
                    self._probes.clear()
                    return
                last = self._last_work = self.spent - before

    def deepen(self, subtree_work: float) -> None:
        """Start over, searching subtrees of about this much work whole, which shows what a cache saves."""
        if self._probes and (small := np.flatnonzero(self._level_sizes >= self.work / subtree_work)).size:
            self._whole_from, self._probes, self._population = int(small[0]), [], _LEAST_POPULATION

    def _sampled_tasks(self) -> Iterator[tuple[WeightedTask, float]]:
        """Tasks, and how many each stands for. Those of one depth are sampled apart, being of one size."""
        for tasks in self._strata.values():
            visits = min(len(tasks), math.ceil(self._population / 2))
            stride, offset = len(tasks) / visits, self._random.random()
            yield from (
                (tasks[min(int((k + offset) * stride), len(tasks) - 1)], stride) for k in range(visits)
            )

    def _probe(self, cursor: Cursor, deadline: int, enough: float) -> Metered[bool]:
        """Returns whether it came to an end."""
        path, meter, population = cursor.path, cursor.meter, self._population
        if self._whole_from != _NEVER:
            cursor.forget()  # or the cache would remember the very subtrees that are to be measured
        # The sizes known so far count as three probes against this one, which can still overrule them.
        prior = 3 if self._level_sizes.size else 0
        path.reached[:] = prior * self._level_sizes if prior else 0.0
        path.credit[:] = np.frombuffer(self._random.randbytes(4 * path.levels), "<u4") / 2**32
        work, found, told = 0.0, 0.0, self.spent
        for (task, weight), stride in self._sampled_tasks():
            cursor.start(task, self._listing)
            path.weight[0] = stride
            meter["probing"], meter["whole_from"] = 1, self._whole_from
            meter["population"] = population * (prior + 1)
            while not cursor.advance(TUNING.slice):
                self._guess = max(self._guess, work + float(meter["weighted_work"]))
                yield self.spent + cursor.work - told
                told = self.spent + cursor.work
                self.found_at_least = max(
                    self.found_at_least, found + weight * float(meter["weighted_found"])
                )
                if self.spent + cursor.work > deadline or not meter["weighted_work"] < enough:
                    self.spent += cursor.work
                    seen = work + float(meter["weighted_work"])
                    self._guess = math.inf if math.isnan(seen) else max(self.work, seen)
                    return False
            self.spent += cursor.start_work + cursor.work
            deadline += cursor.start_work
            work += stride * cursor.start_work + float(meter["weighted_work"])
            found += weight * float(meter["weighted_found"])
            if self.spent > told + TUNING.slice:
                yield self.spent - told
                told = self.spent
        yield self.spent - told
        with np.errstate(over="ignore", invalid="ignore"):
            self._level_sizes = path.reached / (prior + 1)
        self._probes.append(_Probe(population, work, found))
        self._summary = None
        return True
