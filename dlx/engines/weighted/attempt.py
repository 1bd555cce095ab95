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

_HEAVY_ITEMS, _MOST_HOLDS, _MOST_PARTS = 8, 3, 4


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
        parts = _held(self.question.matrix, whole, self.question.group, items, _MOST_HOLDS)
        if parts != [whole]:
            self.tasks = parts

    @property
    def work_left(self) -> float | None:
        return math.inf if self.question.verb is Verb.FIRST else super().work_left

    def _round(self, pool: TaskPool) -> bool:
        finished = super()._round(pool)
        self._has_met_some |= self.found > 0
        return finished


def _held(
    matrix: Matrix, whole: WeightedTask, group: Group, items: list[int], holds: int
) -> list[WeightedTask]:
    """Hold the first of the items whose options fall into few orbits, half as many or less; and so on."""
    if not holds or len(group) == 1 or (left := residue(matrix, whole.task)) is None:
        return [whole]
    for item in items:
        parts = held(matrix, whole, group, item, None, again=False) if left.room[item] == 1 else []
        if (
            0 < len(parts) <= _MOST_PARTS
            and sum(part.weight for part in parts) >= 2 * len(parts) * whole.weight
        ):
            return [
                smaller
                for part in parts
                for smaller in _held(matrix, part, group.keeping(part.task), items, holds - 1)
            ]
    return [whole]
