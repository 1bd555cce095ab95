"""The linear relaxation as an attempt. Where not even fractions of the options make a cover, none does.

The proof weighs the items so that the options cannot add up, as a coloring of a board does. The weights are
what the items still lack when the fractions come as near to a cover as they can.
"""

import numpy as np

from dlx.protocol import EngineAttempt, Question
from dlx.runtime import Refusal, Steps, prices
from dlx.scheduling import Kind

_BYTES_PER_ENTRY = 80
_STEPS_PER_CHECK, _MOST_STEPS = 20, 20_000
_COVERED = 1e-3  # no item lacks more; a proof would take too long to find


class Relaxation(EngineAttempt):
    """Nesterov's gradient method finds the weights. They are checked with every rounding against them."""

    kind = Kind.RELAXING

    def __init__(self, question: Question) -> None:
        super().__init__("relaxation", question, prices.ENTRY * len(question.matrix.items))

    @property
    def kernels(self) -> None:
        return None

    @property
    def ready(self) -> bool:
        return not self.question.has_solution

    def steps(self) -> Steps[None]:
        from dlx.costs.program import LinearProgram

        self.work, self.next_cost = self.next_cost, 0
        self.reserve(_BYTES_PER_ENTRY * len(self.question.matrix.items))
        if (smaller := self.question.subproblem.restricted()) is None:
            return
        program = LinearProgram.of(smaller[0], np.zeros(smaller[0].option_count))
        rows, values, sizes = program.rows, program.values, np.diff(program.starts)
        degrees = np.bincount(rows, np.abs(values), program.row_count).clip(1)
        step, none = 1 / program.by_column(np.abs(values)), np.zeros(program.column_count)
        fractions, ahead, momentum = none, none, 0
        for count in range(_MOST_STEPS):
            totals = np.bincount(rows, np.repeat(ahead, sizes) * values, program.row_count)
            lacking = totals.clip(program.low, program.high) - totals
            if count % _STEPS_PER_CHECK == 0 and program.refuted(lacking / degrees, none, none + 1):
                return
            if np.abs(lacking).max(initial=0) < _COVERED or self.question.has_solution:
                break
            slope = program.by_column((lacking / degrees)[rows] * values)
            change = (ahead + step * slope).clip(0, 1) - fractions
            momentum = momentum + 1 if slope @ change >= 0 else 0
            fractions = fractions + change
            ahead = fractions + change * momentum / (momentum + 3)
            self.work += prices.ROUTINE + prices.NUMBER * len(rows)
            yield
        raise Refusal(self.engine, "it finds no proof")
