"""The attempts at a fold. Any search can take part, by listing the solutions and adding them up."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from dlx import limits
from dlx.analysis.symmetry import Group
from dlx.engines import registry
from dlx.engines.join.engine import JoinAttempt
from dlx.folds.fold import Batch, Fold
from dlx.model.matrix import Array
from dlx.protocol import EngineAttempt, Question, Verb
from dlx.runtime import Refusal, Snapshot, Steps, Tally, WeightedTask
from dlx.search.attempt import Search
from dlx.search.engine import SearchEngine
from dlx.search.holding import held, items_to_hold

_PER_ENTRY = 5  # nominal nanoseconds, to tally an option of a solution


def fold_attempts(question: Question, fold: Fold) -> Iterator[EngineAttempt]:
    """Those of the engine that the user named, or else of every engine that has a way."""
    name, own_ways = question.run.engine, dict(fold.engines(question))
    own_ways.setdefault("join", partial(FoldingJoin, question, fold))
    for engine in registry.engines() if name == "auto" else [registry.engine(name)]:
        if isinstance(engine, SearchEngine) or engine.name in own_ways:
            reason = engine.refusal(question.matrix)
        else:
            reason = "it has no way to these counts"
        if reason and name != "auto":
            raise Refusal(name, reason)
        if reason or not engine.attempts(question):
            continue
        if isinstance(engine, SearchEngine):
            yield FoldingSearch(engine, question, fold)
        else:
            yield own_ways[engine.name]()


class FoldingSearch(EngineAttempt):
    """One engine's listing, of every solution or of one in each few that a symmetry makes alike.

    Invariant: between steps, the tally and the solutions of the open tasks make up the answer.
    """

    saves = splits = True

    def __init__(self, engine: SearchEngine, question: Question, fold: Fold) -> None:
        like = engine.search(question)
        super().__init__(engine.name, question, like.next_cost)
        self.kind, self.warm_up, self.resumes = like.kind, like.warm_up, like.resumes
        self._engine, self._fold, self._accumulator = engine, fold, fold.accumulator()
        self._start = question.resumed if question.resumed and self.resumes else Snapshot()
        self.found = self._start.found
        # A listing cannot weigh its tasks, so those of one weight make a search of their own.
        self._later = _by_weight(self._start.tasks)
        self._search: Search | None = None
        self._weight = 1
        self._ahead = 0.0  # the tasks after those of this search, over them

    def steps(self) -> Steps[None]:
        if not self.resumes:
            self._later = _by_weight(self._held_tasks())
        while self._later:
            weight, tasks = self._later[0]
            listing = replace(self.question, verb=Verb.LIST, resumed=Snapshot(tasks=tasks))
            self._weight, self._search = weight, self._engine.search(listing)
            self._later.popleft()
            self._ahead = sum(len(later) for _, later in self._later) / len(tasks)
            with closing(self.delegate(self._search)) as steps:
                for _ in steps:
                    self._take_in(self._search)
                    yield

    def _held_tasks(self) -> list[WeightedTask]:
        matrix, whole = self.question.matrix, WeightedTask(self.question.subproblem.task)
        group = self._fold.keeping(self.question.group)
        items = items_to_hold(matrix, whole.task, group)
        return held(matrix, whole, group, items[0], matrix.order, again=False) if items else [whole]

    def _take_in(self, search: Search) -> None:
        for rows in search.batches:
            self._accumulator.add(Batch.of(rows, self._weight))
            self.work += _PER_ENTRY * rows.size
        search.batches.clear()
        self.found = self._start.found + self._accumulator.found
        self.reserve(self._accumulator.bytes(self.memory_limit))

    def tally(self) -> Tally:
        return self._start.tally.merged(self._accumulator.tally())

    def snapshot(self) -> Snapshot | None:
        tasks = [WeightedTask(task, weight) for weight, later in self._later for task, _ in later]
        if self._search is not None:
            if self._search.batches or (at := self._search.snapshot()) is None:
                return None
            tasks[:0] = [WeightedTask(task, self._weight) for task, _ in at.tasks]
        return Snapshot(self.engine, tasks=tuple(tasks), fraction=self.fraction).with_tally(self.tally())

    @property
    def work_left(self) -> float | None:
        search = self._search
        if search is None or (left := search.work_left) is None:
            return None
        return left + self._ahead * (search.work + left)

    @property
    def at_least(self) -> bool:
        return self._search is None or self._search.at_least

    @property
    def errs_either_way(self) -> bool:
        return self._search is not None and self._search.errs_either_way

    @property
    def fraction(self) -> float:
        before = self._start.fraction
        return before + (1 - before) * super().fraction


class FoldingJoin(JoinAttempt):
    """The join's listing, of one solution in each few that a symmetry makes alike."""

    is_plain = False

    def __init__(self, question: Question, fold: Fold) -> None:
        super().__init__(replace(question, verb=Verb.LIST))
        self._fold, self._accumulator = fold, fold.accumulator()

    def _group(self) -> Group:
        return self._fold.keeping(self.question.subproblem.group())

    def _take(self, rows: Array, ways: Array) -> None:
        self._accumulator.add(Batch(self.restored(rows, self.numbers), ways))
        self.work += _PER_ENTRY * rows.size
        self.found = self._accumulator.found
        limits.require_memory(self._accumulator.bytes(self.memory_limit), "keeping the counts")

    def tally(self) -> Tally:
        return self._accumulator.tally()


def _by_weight(tasks: Sequence[WeightedTask]) -> deque[tuple[int, tuple[WeightedTask, ...]]]:
    """The tasks without their weights, in a group for each weight, the heaviest first."""
    groups = defaultdict(list)
    for task, weight in tasks:
        groups[weight].append(WeightedTask(task))
    return deque((weight, tuple(groups[weight])) for weight in sorted(groups, reverse=True))
