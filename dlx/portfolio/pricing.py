"""The race for the cheapest solutions."""

from __future__ import annotations

import math
from collections.abc import Generator
from contextlib import closing

from dlx.costs.attempt import CostAttempt
from dlx.costs.branching import Relaxing
from dlx.costs.ceiling import Greedy, UnderCeiling
from dlx.costs.combining import OverDiagram, Ranking, cheapest_sums, offer_all
from dlx.costs.cutting import BranchAndCut
from dlx.costs.incumbents import Incumbents
from dlx.portfolio.entry import race_for
from dlx.portfolio.race import Race
from dlx.protocol import Attempt, Question, Verb
from dlx.runtime.run import Run
from dlx.runtime.tuning import TUNING
from dlx.subproblem import PreparedMatrix, Subproblem
from dlx.transform.parts import Parts

_SET_UP, _SET_UP_PER_ENTRY = 10_000_000, 100
_SPLIT_PER_ENTRY = 50
_LONGEST_WAIT = 150_000_000


def prove(shared: Incumbents, run: Run) -> None:
    """Work until the incumbents are proved the cheapest. Progress is how far the first gap has closed."""
    first_gap = None

    def pause() -> None:
        nonlocal first_gap
        run.found, run.working = len(shared), shared.leader if run.engine == "auto" else run.engine
        if run.report_due and shared.cutoff < math.inf:
            gap = shared.best[-1][0] - shared.least
            first_gap = first_gap or gap
            run.fraction = max(1 - gap / first_gap, 0) * 0.99 if first_gap else 0
        run.check()

    question = _question(shared, run)
    by_parts = [ByParts(question, shared)] if run.engine == "auto" else []
    Race(question, [*_attempts(question, shared), *by_parts]).finish(pause)


def _question(shared: Incumbents, run: Run) -> Question:
    return Question(Verb.CHEAPEST, Subproblem(PreparedMatrix(shared.matrix)), run)


def _attempts(question: Question, shared: Incumbents) -> list[Attempt]:
    auto = question.run.engine == "auto"
    attempts: list[Attempt] = [Relaxing(question, shared, branches=auto), UnderCeiling(question, shared)]
    if auto:
        attempts += [BranchAndCut(question, shared), OverDiagram(question, shared)]
    return [*attempts, Greedy(question, shared), _AnySolution(question, shared)]


class _Nesting(CostAttempt):
    def _follow(self, race: Race) -> Generator[int, None, None]:
        nodes, work = self.nodes, 0
        race.threads, race.memory_limit = self.threads, self.memory_limit
        with closing(race.steps()) as steps:
            for _ in steps:
                self.nodes, self._bytes = nodes + race.nodes, race.bytes
                yield race.work - work
                work = race.work


class _AnySolution(_Nesting):
    """The race of `solve`: to have something to hand back, and for where solutions are rare or none."""

    patience = 4

    def __init__(self, question: Question, shared: Incumbents) -> None:
        super().__init__(question.run.engine, question, shared)

    def search(self) -> Generator[int, None, None]:
        shared = self.shared
        yield from self.await_prices(_LONGEST_WAIT)
        yield _SET_UP + _SET_UP_PER_ENTRY * len(shared.matrix.items)  # the searches under the prices go first
        if len(shared):
            return
        race = race_for(Question(Verb.FIRST, self.question.subproblem, self.question.run))
        with closing(self._follow(race)) as steps:
            for work in steps:
                self.engine = race.engine
                yield work
                if len(shared):
                    return
        if race.batches:
            shared.offer_rows(race.batches[0])
        else:
            shared.raise_bound(math.inf)


class ByParts(_Nesting):
    """A race for each independent part, where one search of them all would multiply their trees."""

    patience = 1

    def __init__(self, question: Question, shared: Incumbents) -> None:
        super().__init__("parts", question, shared)

    def search(self) -> Generator[int, None, None]:
        shared = self.shared
        yield _SPLIT_PER_ENTRY * len(shared.matrix.items)
        parts = Parts(shared.matrix, TUNING.tiny_part)
        if parts.largest == shared.matrix.option_count:
            return
        ranking: Ranking = [(0, [])]
        for matrix, numbers, crumbs in parts:
            own = Incumbents(matrix, shared.costs[numbers], shared.k)
            question = _question(own, self.question.run)
            if matrix.option_count:
                yield from self._follow(
                    Race(question, [OverDiagram(question, own)] if crumbs else _attempts(question, own))
                )
            else:
                own.offer_unchecked(numbers)
            found: Ranking = [(cost, numbers[list(options)].tolist()) for cost, options in own.best]
            if not (ranking := cheapest_sums(ranking, found, shared.k)):
                break
        yield from offer_all(shared, ranking)
