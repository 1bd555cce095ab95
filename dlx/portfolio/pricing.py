"""The portfolio for the cheapest solutions."""

import math
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from dlx.costs.attempt import CostAttempt
from dlx.costs.beam import Beam
from dlx.costs.branching import Relaxing
from dlx.costs.ceiling import Greedy, UnderCeiling
from dlx.costs.combining import OverDiagram, Ranking, cheapest_sums, offer_all
from dlx.costs.cutting import BranchAndCut
from dlx.costs.improving import Windows
from dlx.costs.incumbents import Incumbents
from dlx.portfolio.entry import portfolio_for
from dlx.portfolio.parts import LIGHT, Splitting
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import EngineAttempt, Question, Verb
from dlx.runtime import TUNING, Metered, Run, Steps, prices
from dlx.subproblem import PreparedMatrix, Subproblem


def proving(shared: Incumbents, run: Run) -> Portfolio:
    """It works until the incumbents are proved the cheapest."""
    question = _question(shared, run)
    in_parts = [CheapestInParts(question, shared)] if run.engine == "auto" else []
    return Portfolio(question, [*in_parts, *_attempts(question, shared)])


def _window(run: Run, shared: Incumbents) -> Portfolio:
    """Only the attempts that start at once."""
    question = _question(shared, run)
    return Portfolio(question, [Relaxing(question, shared, branches=True), UnderCeiling(question, shared)])


def _question(shared: Incumbents, run: Run) -> Question:
    return Question(Verb.CHEAPEST, run, subproblem=Subproblem(PreparedMatrix(shared.matrix)))


def _attempts(question: Question, shared: Incumbents) -> Iterator[EngineAttempt]:
    auto = question.run.engine == "auto"
    yield from (Relaxing(question, shared, branches=auto), Greedy(question, shared))
    if auto:
        yield from (Beam(question, shared), Windows(question, shared, partial(_window, question.run)))
        yield from (BranchAndCut(question, shared), OverDiagram(question, shared))
    yield from (UnderCeiling(question, shared), _AnySolution(question, shared))


class _AnySolution(CostAttempt):
    """`solve`: to have something to hand back, and for where solutions are rare or none."""

    def __init__(self, question: Question, shared: Incumbents) -> None:
        super().__init__("solve", question, shared, TUNING.warm_up + prices.ENTRY * len(shared.matrix.items))

    def search(self) -> Metered[None]:
        shared = self.shared
        if len(shared):
            return
        portfolio = portfolio_for(
            Question(Verb.FIRST, self.question.run, subproblem=self.question.subproblem)
        )
        with closing(self.delegate(portfolio)) as steps:
            for _ in steps:
                yield 0
                if len(shared):
                    return
        if portfolio.winner and portfolio.winner.batches:
            shared.offer_rows(portfolio.winner.batches[0])
        else:
            shared.raise_bound(math.inf)


class CheapestInParts(Splitting):
    """Each independent part by itself, where one search of them all would multiply their trees."""

    def __init__(self, question: Question, shared: Incumbents) -> None:
        super().__init__(question, [LIGHT])
        self._shared = shared

    def steps(self) -> Steps[None]:
        shared = self._shared
        if (split := (yield from self._split())) is None:
            return shared.raise_bound(math.inf)
        forced = split[0].forced
        ranking: Ranking = [(shared.costs.total(forced), forced.tolist())]
        for part, numbers in self._each(*split):
            own = Incumbents(part.matrix, shared.costs[numbers[:-1]], shared.k)
            question = _question(own, self.question.run)
            if part.matrix.option_count:
                attempts = [OverDiagram(question, own)] if part.is_merged else _attempts(question, own)
                yield from self.delegate(Portfolio(question, attempts))
            else:
                own.offer_unchecked(numbers[:-1])
            found: Ranking = [(cost, numbers[list(options)].tolist()) for cost, options in own.best]
            if not (ranking := cheapest_sums(ranking, found, shared.k)):
                break
        yield from self.metered(offer_all(shared, ranking))
