"""A dive in the linear relaxation, for a first solution. It tells nothing about whether there is none.

The corners of many relaxations are nearly whole, as in timetables and assignments. The dive makes the largest
fraction of a corner whole, and then looks for a corner of what is left.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from dlx.model.matrix import Array, Matrix
from dlx.protocol import EngineAttempt, Question
from dlx.runtime import TUNING, Metered, Refusal, Steps, prices
from dlx.scheduling import Kind

if TYPE_CHECKING:
    from dlx.costs.simplex import Simplex

_LONGEST_OPTIONS = 4  # on average; the corners of longer ones are mostly fractions
_WHOLE = 1e-6


def has_a_chance(matrix: Matrix) -> bool:
    return 0 < len(matrix.items) <= _LONGEST_OPTIONS * matrix.option_count and not matrix.colored_entries


class Dive(EngineAttempt):
    kind = Kind.EXTERNAL

    def __init__(self, question: Question) -> None:
        super().__init__("dive", question, prices.LIBRARY + prices.SORTED_ENTRY * len(question.matrix.items))

    @property
    def kernels(self) -> None:
        return None

    def steps(self) -> Steps[None]:
        from dlx.costs.highs import bytes_for
        from dlx.costs.program import LinearProgram
        from dlx.costs.simplex import Simplex

        self.work, self.next_cost = self.next_cost, 0
        if (smaller := self.question.subproblem.restricted()) is None or not smaller[0].option_count:
            raise Refusal(self.name, "no option is left")
        matrix, numbers = smaller
        costs = np.random.default_rng(self.question.chance().getrandbits(63)).random(matrix.option_count)
        program = LinearProgram.of(matrix, costs)  # they lead each seed to another corner
        self.reserve(bytes_for(program))
        options = yield from self.metered(self._dive(Simplex(program, np.ones(len(costs)))))
        if options is None or not matrix.is_solution(options):
            raise Refusal(self.name, "it has come to a dead end")
        self.found = 1
        self.deliver([options.tolist()], numbers)

    def _dive(self, simplex: Simplex) -> Metered[Array | None]:
        """An option that leaves no corner is forbidden instead. If that leaves none either, it gives up."""
        guess, is_first = None, True
        patience = self.work + TUNING.patience_for(len(self.question.matrix.items))  # for a first corner
        while True:
            for work in simplex.solve():
                yield work
                if is_first and self.work > patience:
                    raise Refusal(self.name, "the relaxation is too slow to solve again and again")
            self.nodes += 1
            if (corner := simplex.solution()) is None:
                if guess is None:
                    return None
                simplex.bound(guess, np.zeros(1), np.zeros(1))
                guess = None
                continue
            values = corner[0]
            whole, fractions = np.flatnonzero(values > 1 - _WHOLE), values * (values <= 1 - _WHOLE)
            if fractions.max() < _WHOLE:
                return whole
            guess, is_first = np.array([fractions.argmax()]), False
            simplex.bound(guess, np.ones(1), np.ones(1))
