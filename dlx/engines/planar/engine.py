"""The planar engine's attempt."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from dlx.engines.planar.primes import large_primes
from dlx.model.matrix import Array
from dlx.protocol import Engine, EngineAttempt, Question, Verb
from dlx.runtime import Steps, prices
from dlx.scheduling import Kind

if TYPE_CHECKING:
    from dlx.engines.planar.inverse import Matchings
    from dlx.engines.planar.work import PlanarWork

_LONGEST = 3  # entries of an option: two cells and a piece


class PlanarAttempt(EngineAttempt):
    kind = Kind.SWEEP

    def __init__(self, question: Question, primes: Iterator[int] | None = None) -> None:
        super().__init__(
            PlanarEngine.name, question, prices.START + prices.ENTRY * len(question.matrix.items)
        )
        self._primes = primes or large_primes()
        self._planar: PlanarWork | None = None
        self.walks = {Verb.FIRST: 1, Verb.SAMPLE: question.draws}.get(question.verb, 0)

    @property
    def work_left(self) -> float | None:
        if self._planar is None or self._planar.total_work == math.inf:
            return None
        return abs(self._planar.total_work - self.work)  # an overrun is likely to go on for as long again

    @property
    def at_least(self) -> bool:
        return self._planar is None or self._planar.graph is None

    def steps(self) -> Steps[None]:
        from dlx.engines.planar.work import PlanarWork

        self._planar = PlanarWork(self, self._primes, self.walks)
        if matchings := (yield from self._planar.matchings()):
            yield from self._answer(matchings, self._planar.numbers)

    def _answer(self, matchings: Matchings, numbers: Array) -> Steps[None]:
        if self.question.verb is Verb.COUNT:
            self.found = matchings.total
            return
        solutions, chance = [], self.question.chance()
        for _ in range(self.walks):
            walk = matchings.any(chance) if self.question.verb is Verb.FIRST else matchings.drawn(chance)
            solutions.append((yield from walk))
        self.deliver(solutions, numbers)
        self.found = len(solutions)


class PlanarEngine(Engine):
    name = "planar"
    verbs = frozenset({Verb.COUNT, Verb.FIRST, Verb.SAMPLE})

    def attempts(self, question: Question) -> list[EngineAttempt]:
        return [PlanarAttempt(question)] if question.run.engine == self.name or may_be_graph(question) else []


def may_be_graph(question: Question) -> bool:
    """Longer options do no harm if the task rules them out."""
    matrix = question.matrix
    if not any(question.subproblem.task):
        return len(matrix.items) <= _LONGEST * matrix.option_count
    return bool((np.diff(matrix.starts) <= _LONGEST).any())


ENGINE = PlanarEngine()
