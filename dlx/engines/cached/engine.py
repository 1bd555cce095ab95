"""The cached engine: for searches that fall into parts, or meet the same subproblems again."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from dlx.protocol import Engine, EngineAttempt, Question, Verb
from dlx.runtime import TUNING, Steps, prices
from dlx.scheduling import Kind, Stage

if TYPE_CHECKING:
    from dlx.engines.cached.search import CachedSearch

_MOST_RANKED = 1 << 14  # items; their graph takes a bit for each pair


def allowance(attempt: EngineAttempt) -> int:
    """The bytes for its cache, which would fill any memory: under `auto` it leaves most to the others."""
    run = attempt.question.run
    return min(attempt.memory_limit, run.memory_limit // (4 if run.engine == "auto" else 1))


class CachedAttempt(EngineAttempt):
    """It branches on the item with the fewest options or, if `ranked`, on one that separates the others.

    Probes cannot see what a cache saves, so it forecasts from the share of its tree that it has finished.
    """

    kind = Kind.CACHING
    serial = True

    def __init__(self, question: Question, ranked: bool = False) -> None:
        matrix = question.matrix
        set_up = prices.NUMBER * len(matrix.items)
        if ranked:
            set_up = 2 * set_up + matrix.item_count**2
        super().__init__("cached by separators" if ranked else "cached", question, set_up)
        self.engine, self._ranked, self._bytes = "cached", ranked, 0
        self.warm_up = TUNING.warm_up
        self.with_options = question.verb is not Verb.COUNT
        self._finished: float | None = None

    @property
    def work_left(self) -> float | None:
        if self._finished is None:
            return None
        return self.work * (1 / self._finished - 1) if self._finished else math.inf

    @property
    def bytes(self) -> int:
        return self._bytes

    def steps(self) -> Steps[None]:
        from dlx.engines.cached.search import CachedSearch
        from dlx.transform.restrict import residue

        question, task = self.question, self.question.subproblem.task
        self.next_cost = 0
        if (left := residue(question.matrix, task)) is None:
            return
        search = CachedSearch(question.matrix, left, self.with_options)
        if self._ranked:
            for _ in search.rank_by_elimination():
                self.work = search.work
                yield
        while not search.advance(TUNING.slice, allowance(self)):
            self.work, self.nodes, self._bytes = search.work, search.nodes, search.bytes
            self._finished = search.finished_share
            yield
        self.work, self.nodes = search.work, search.nodes
        yield from self._answer(search)

    def _answer(self, search: CachedSearch) -> Steps[None]:
        question, task = self.question, self.question.subproblem.task
        if question.verb is Verb.COUNT:
            self.found = search.count
        elif search.count:
            self.stage = Stage.FINISHING
            chance, solutions, paused = question.chance(), [], self.work
            for _ in range(question.draws if question.verb is Verb.SAMPLE else 1):
                solutions.append([*task.chosen, *search.diagram.draw(search.root, chance)])
                self.work += prices.OBJECT * (len(solutions[-1]) + 1)
                if self.work > paused + TUNING.slice:
                    self.deliver(solutions)
                    solutions, paused = [], self.work
                    yield
            self.deliver(solutions)
            self.found = sum(map(len, self.batches))


class Cached(Engine):
    name = "cached"
    verbs = frozenset({Verb.COUNT, Verb.FIRST, Verb.SAMPLE})

    def attempts(self, question: Question) -> list[EngineAttempt]:
        if question.verb is Verb.FIRST and question.run.engine == "auto":
            return []  # it would count all the solutions to find one
        ranks = [False, True] if question.matrix.item_count <= _MOST_RANKED else [False]
        return [CachedAttempt(question, ranked) for ranked in ranks]


ENGINE = Cached()
