"""Tallies from a search, which meets every solution, or one of each few that a symmetry makes alike."""

from abc import abstractmethod
from collections import defaultdict
from contextlib import closing
from dataclasses import replace

from dlx.analysis.symmetry import Group
from dlx.model.matrix import Array
from dlx.protocol import EngineAttempt, Question, Verb
from dlx.runtime import Snapshot, Steps, WeightedTask
from dlx.search.engine import SearchEngine
from dlx.search.holding import held, items_to_hold

_PER_ENTRY = 5  # nominal nanoseconds, to tally an option of a solution


class TallyingSearch(EngineAttempt):
    """One engine's listing. It keeps no solution longer than a step."""

    def __init__(self, engine: SearchEngine, question: Question) -> None:
        like = engine.search(question)
        super().__init__(engine.name, question, like.next_cost)
        self.kind, self.warm_up = like.kind, like.warm_up
        self._engine = engine
        self._ahead = 0.0  # the tasks after those of this search, over them

    @abstractmethod
    def _add(self, batch: Array, weight: int) -> None:
        """Take in a batch, each row of which stands for so many solutions."""

    def _symmetries(self) -> Group:
        """Those under which solutions are alike."""
        return self.question.group

    def steps(self) -> Steps[None]:
        parts = self._parts()
        for index, (weight, tasks) in enumerate(parts):
            question = replace(self.question, verb=Verb.LIST, resumed=Snapshot(tasks=tuple(tasks)))
            search = self._engine.search(question)
            self._ahead = sum(len(later) for _, later in parts[index + 1 :]) / len(tasks)
            with closing(self.delegate(search)) as steps:
                for _ in steps:
                    for batch in search.batches:
                        self._add(batch, weight)
                        self.found += weight * len(batch)
                        self.work += _PER_ENTRY * batch.size
                    search.batches.clear()
                    yield

    def _parts(self) -> list[tuple[int, list[WeightedTask]]]:
        """The tasks by their weights, the heaviest first."""
        matrix, whole, group = (
            self.question.matrix,
            WeightedTask(self.question.subproblem.task),
            self._symmetries(),
        )
        items = items_to_hold(matrix, whole.task, group)
        parts = defaultdict(list)
        for part in held(matrix, whole, group, items[0], matrix.order, again=False) if items else [whole]:
            parts[part.weight].append(WeightedTask(part.task))
        return sorted(parts.items(), reverse=True)

    @property
    def work_left(self) -> float | None:
        search = self._child
        if search is None or (left := search.work_left) is None:
            return None
        return left + self._ahead * (search.work + left)

    @property
    def at_least(self) -> bool:
        return self._child is None or self._child.at_least

    @property
    def errs_either_way(self) -> bool:
        return self._child is not None and self._child.errs_either_way
