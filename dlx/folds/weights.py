"""Counts by the total of whole-number weights. Weights in a mixed radix tell any few numbers at once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np

from dlx.analysis.symmetry import Group, Orbits
from dlx.engines.frontier.engine import SweepAttempt
from dlx.engines.frontier.totals import TotalsSweep
from dlx.folds.fold import Accumulator, Fold
from dlx.folds.totals import Totals, by_total, digits_of
from dlx.model.digest import digest
from dlx.model.matrix import Array, Matrix
from dlx.protocol import EngineAttempt, Question
from dlx.runtime import Tally


class ByWeight(Fold):
    """The key of a solution is the sum of its options' weights."""

    is_additive = True

    def __init__(self, digits: Array) -> None:
        self._digits = digits

    @classmethod
    def of(cls, weights: Sequence[int], matrix: Matrix) -> ByWeight:
        """Options past the last weight have none."""
        return cls(digits_of(weights, matrix.option_count))

    @property
    def name(self) -> str:
        return f"count by weight {digest(self._digits)[:16]}"

    def accumulator(self) -> Accumulator:
        return Totals(self._digits)

    def keeping(self, group: Group) -> Group:
        of_options = self._digits[:-1]
        return group.where(np.array([np.array_equal(of_options[row], of_options) for row in group.options]))

    def on_cycles(self, orbits: Orbits) -> Fold:
        sums = np.zeros((orbits.matrix.option_count + 1, self._digits.shape[1]), np.int64)
        has_cycle = orbits.places >= 0
        np.add.at(sums, orbits.places[has_cycle], self._digits[:-1][has_cycle])
        return ByWeight(sums)

    def engines(self, question: Question) -> Mapping[str, Callable[[], EngineAttempt]]:
        return {"frontier": partial(_WeighingSweep, question, self._digits)}


class _WeighingSweep(SweepAttempt):
    is_plain = False

    def __init__(self, question: Question, digits: Array) -> None:
        super().__init__(question)
        self._digits = digits

    def _begun(self, matrix: Matrix) -> TotalsSweep:
        return TotalsSweep(
            matrix, self._digits[self.numbers], threads=self.threads, memory_limit=self.memory_limit
        )

    def tally(self) -> Tally:
        if not isinstance(self._layered, TotalsSweep):  # the task contradicts itself
            return Tally()
        given = self._digits[list(self.question.subproblem.task.chosen)].sum(axis=0)
        totals = self._layered.totals
        sums = given + np.array(list(totals), np.int64).reshape(-1, len(given))
        return Tally(self.found, by_total(sums, totals.values()))
