"""An attempt that simplifies the matrix and splits it into parts, each of which gets a portfolio."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from dlx.arithmetic import product
from dlx.engines.cached.engine import CachedAttempt
from dlx.model.matrix import Array, stacked
from dlx.portfolio.first_try import first_try
from dlx.portfolio.lineup import engine_attempts
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import EngineAttempt, Question, Verb
from dlx.runtime import TUNING, Refusal, Steps, prices
from dlx.scheduling import Kind, Stage
from dlx.subproblem import PreparedMatrix, Subproblem

if TYPE_CHECKING:
    from dlx.transform.parts import Part, Parts
    from dlx.transform.simplify import Simplified

LIGHT, THOROUGH = (1_000_000, 15), (10_000_000, 2_000)  # budgets for probing: fixed, and for each entry


class Splitting(EngineAttempt):
    """It gives up if no part is much smaller than the whole.

    It probes with each of the budgets in turn until the matrix falls apart.
    """

    def __init__(self, question: Question, budgets: list[tuple[int, int]]) -> None:
        super().__init__("parts", question, prices.NUMBER * len(question.matrix.items))
        self.engine, self._budgets = "cached", budgets
        self.stage = Stage.SIMPLIFYING
        self.warm_up = TUNING.warm_up
        self._is_split = self._is_last = self._deduced_much = self._may_probe_more = False

    def __str__(self) -> str:
        return f"{self.engine} on the simplified parts"

    @property
    def kernels(self) -> str:
        return "dlx.transform.simplify"

    @property
    def work_left(self) -> float | None:
        if self._child and self._is_last:
            return self._child.work_left
        return math.inf if self._is_split else None

    @property
    def at_least(self) -> bool:
        return not (self._child and self._is_last) or self._child.at_least

    def _split(self) -> Steps[tuple[Simplified, Parts] | None]:
        """None if there is no solution."""
        from dlx.transform.parts import Parts
        from dlx.transform.simplify import simplify

        matrix, self.next_cost = self.question.matrix, 0
        task = self.question.subproblem.task.narrowed(excluded=self.question.dead)
        while True:
            fixed, per_entry = self._budgets.pop(0)
            trials = not self.question.lists  # a search meets a solution sooner than they end
            budget = fixed + per_entry * len(matrix.items)
            simpler = yield from self.metered(simplify(matrix, task, budget, trials))
            if simpler is None:
                return None
            parts = Parts(simpler.matrix, TUNING.tiny_part)
            left = parts.largest / max(simpler.before + len(self.question.dead), 1)
            self.stage = Stage.REDUCED if left <= TUNING.decisive_part else Stage.WORKING
            self._may_probe_more = bool(self._budgets) and not simpler.complete
            if self.stage is Stage.REDUCED or not self._may_probe_more:
                break
        if self.stage is not Stage.REDUCED:
            raise Refusal("simplifying", "it gains too little")
        self._is_split = True
        self._deduced_much = simpler.matrix.option_count <= TUNING.decisive_part * simpler.before
        return simpler, parts

    def _each(self, simpler: Simplified, parts: Parts) -> Iterator[tuple[Part, Array]]:
        """With the numbers that its options have in the whole matrix, and then -1."""
        remaining = simpler.matrix.option_count
        for part in parts:
            remaining -= part.matrix.option_count
            self._is_last = not remaining and self.question.verb is not Verb.LIST
            yield part, np.append(simpler.numbers[part.numbers], -1)


class InParts(Splitting):
    """Unless it is `thorough`, it probes lightly at first, and leaves the rest to parts that prove hard."""

    def __init__(self, question: Question, thorough: bool = False) -> None:
        super().__init__(question, [THOROUGH] if thorough else [LIGHT, THOROUGH])

    def steps(self) -> Steps[None]:
        question = self.question
        if (split := (yield from self._split())) is None:
            return
        chance, forced, counts, pieces = question.chance(), split[0].forced, [], []
        for part, numbers in self._each(*split):
            verb = Verb.FIRST if question.lists else question.verb
            subproblem = Subproblem(PreparedMatrix(part.matrix))
            own = Question(verb, question.run, question.draws, chance.getrandbits(63), subproblem=subproblem)
            found, rows = yield from self._answer(own, part)
            if not found:
                return
            counts.append(found)
            pieces.append((subproblem.prepared, numbers, rows, self.engine))
        if question.verb is Verb.COUNT:
            self.found = product(counts)
        elif question.verb is Verb.LIST:
            from dlx.portfolio.products import PartListing, combinations

            listings = [PartListing(prepared, numbers, engine) for prepared, numbers, _, engine in pieces]
            for work, rows in combinations(listings, forced):
                self.work += work
                self.found += len(rows)
                if len(rows):
                    self.batches.append(rows)
                yield
        else:
            self.found = question.draws if question.verb is Verb.SAMPLE else 1
            columns = [numbers[rows] for _, numbers, rows, _ in pieces]
            rows = np.hstack([*columns, np.tile(forced, (self.found, 1))])
            self.batches.append(np.sort(rows.astype(np.int32), axis=1))

    def _attempts(self, question: Question, part: Part) -> Iterator[EngineAttempt]:
        if part.is_merged:
            yield CachedAttempt(question)
            return
        attempts = list(engine_attempts(question))
        if self._deduced_much:  # `cached` makes the same deductions at every node, so it goes first
            attempts.sort(key=lambda attempt: attempt.kind is not Kind.CACHING)
            attempts[0].warm_up = 0
        if self._may_probe_more:
            yield InParts(question, thorough=True)
        yield from attempts

    def _answer(self, question: Question, part: Part) -> Steps[tuple[int, Array]]:
        """The count, or else whether there is a solution; and the rows that were asked for."""
        verb, draws = question.verb, np.random.default_rng(question.seed)
        self.work += TUNING.first_try + prices.NUMBER * len(part.matrix.items)
        yield
        tried = Verb.LIST if verb is Verb.SAMPLE else verb
        if not part.is_merged and (finish := first_try(question.subproblem, question.run, tried)):
            self.engine = question.run.working
            if finish.rows is None:
                return finish.found, stacked([])
            picks = draws.integers(finish.found, size=question.draws) if verb is Verb.SAMPLE else [0]
            return 1, finish.rows[picks]
        portfolio = Portfolio(question, self._attempts(question, part))
        yield from self.delegate(portfolio)
        assert portfolio.winner is not None
        rows = stacked(portfolio.winner.batches)
        if not len(rows):
            return portfolio.found if verb is Verb.COUNT else 0, rows
        # Draws of different parts must be paired at random, in whatever order an engine gives them.
        return 1, draws.permutation(rows) if verb is Verb.SAMPLE else rows[:1]


class LiveParts(InParts):
    """The same again, once another attempt has found options that are in no solution."""

    def __init__(self, question: Question) -> None:
        super().__init__(question, thorough=True)
        self.name, self.stage = "live parts", Stage.REDUCED

    @property
    def ready(self) -> bool:
        return bool(self.question.dead)

    def steps(self) -> Steps[None]:
        if not self.question.dead:
            raise Refusal("simplifying", "no option is known to be dead")
        yield from super().steps()
