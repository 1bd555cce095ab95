"""The weighted search as an attempt. It searches before it plans: its tree depends on what it learns."""

import math

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.model.matrix import Matrix
from dlx.protocol import Verb
from dlx.runtime import TUNING, Steps, WeightedTask
from dlx.search.attempt import Search
from dlx.search.holding import held
from dlx.search.method import Method
from dlx.search.pool import TaskPool
from dlx.transform.restrict import residue

_HEAVY_ITEMS = 8  # that it tries to hold
_MOST_PARTS = 16  # into which that may split the search


class LearningSearch(Search):
    _has_met_some = False

    def steps(self) -> Steps[None]:
        methods, verb = self._methods(), self.question.verb
        method = next(methods)
        self.work, self.next_cost = self.work + self.next_cost, 0
        tasks = self._taken()
        learning = math.inf if verb is Verb.FIRST else TUNING.warm_up
        if (yield from self._search(method, tasks, learning)):
            return
        yield from self._make_plan(method, methods)
        assert self.plan is not None
        if (
            verb is Verb.COUNT
            and not self._has_met_some
            and not self.resumes
            and len(self.question.group) > 1
        ):
            self._hold_heavy_items(method, tasks[0])
        yield from self._carry_out(self.plan)

    def _hold_heavy_items(self, method: Method, whole: WeightedTask) -> None:
        """Holding an item shortens a refutation only if the refutation would branch on that item early."""
        from dlx.engines.weighted.cursor import Weighted

        with method.lent() as cursor:
            assert isinstance(cursor, Weighted)
            heaviest = np.argsort(-cursor.weights, kind="stable")
        items = heaviest[self.question.matrix.exact[heaviest]][:_HEAVY_ITEMS].tolist()
        parts = _held(self.question.matrix, whole, self.question.group, items)
        if parts != [whole]:
            self.tasks = parts

    @property
    def work_left(self) -> float | None:
        return math.inf if self.question.verb is Verb.FIRST else super().work_left

    def _round(self, pool: TaskPool) -> bool:
        finished = super()._round(pool)
        self._has_met_some |= self.found > 0
        return finished


def _held(matrix: Matrix, whole: WeightedTask, group: Group, items: list[int]) -> list[WeightedTask]:
    """Hold one item after another, as long as the parts stay few."""
    parts = [whole]
    for item in items:
        finer = [each for part in parts for each in _split(matrix, part, group.keeping(part.task), item)]
        if len(finer) <= _MOST_PARTS:
            parts = finer
    return parts


def _split(matrix: Matrix, whole: WeightedTask, group: Group, item: int) -> list[WeightedTask]:
    """Hold the item if it has at most half as many orbits as options."""
    if len(group) == 1 or (left := residue(matrix, whole.task)) is None or left.room[item] != 1:
        return [whole]
    parts = held(matrix, whole, group, item, None, again=False)
    options = sum(part.weight for part in parts) // whole.weight
    return parts if 0 < 2 * len(parts) <= options else [whole]
