"""Counts by the total of whole-number weights."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.engines.frontier.engine import SweepAttempt
from dlx.engines.frontier.totals import TOTAL_BYTES, TotalsSweep
from dlx.errors import InputError
from dlx.model.encoding import by_option
from dlx.model.matrix import Array, Matrix
from dlx.protocol import Question, Verb
from dlx.runtime.run import Run
from dlx.search.engine import SearchEngine
from dlx.subproblem import Subproblem
from dlx.tallies.lineup import winner
from dlx.tallies.search import TallyingSearch
from dlx.verbs.count import count

_DIGIT_BITS = 24  # so that a digit's sum over all the options fits in a word, and exactly in a float

Totals = Counter[tuple[int, ...]]  # by the sums of the digits


def checked_weights(labels: Sequence[Any], weights: object) -> list[int]:
    """One for each option, from a sequence or from a mapping by label, where silence means 0."""
    values = by_option(labels, weights, "weights")
    for number, weight in enumerate(values):
        if not isinstance(weight, Integral | np.bool_):
            raise InputError(f"weight of option {labels[number]!r}: expected a whole number, got {weight!r}")
    return list(map(int, values))


def count_by(subproblem: Subproblem, weights: Sequence[int], run: Run) -> dict[int, int]:
    """Options past the last weight have none."""
    if not (unit := math.gcd(*weights)):
        run.found = count(subproblem, run)
        return {0: run.found} if run.found else {}
    digits = _digits([weight // unit for weight in weights], subproblem.matrix.option_count)
    question = Question(Verb.COUNT, subproblem, run, seed=run.seed)
    first = winner(
        question,
        "count by weight",
        lambda engine: _WeighingSearch(engine, question, digits),
        {"frontier": lambda: _WeighingSweep(question, digits)},
    )
    counts: Counter[int] = Counter()
    for sums, ways in first.tally().items():
        counts[unit * sum(own << _DIGIT_BITS * place for place, own in enumerate(sums))] += ways
    return dict(sorted(counts.items()))


def _digits(weights: list[int], options: int) -> Array:
    """A row of signed digits for each option, the lowest first, and one of zeros for the padding."""
    shifts = range(0, max(map(abs, weights)).bit_length(), _DIGIT_BITS)
    digits = np.zeros((options + 1, len(shifts)), np.int64)
    values: Array = np.array(weights, object)
    for place, shift in enumerate(shifts):
        digits[: len(weights), place] = np.sign(values) * (np.abs(values) >> shift & ~(-1 << _DIGIT_BITS))
    return digits


class _WeighingSearch(TallyingSearch):
    def __init__(self, engine: SearchEngine, question: Question, digits: Array) -> None:
        super().__init__(engine, question)
        self._totals: Totals = Counter()
        self._digits = digits

    def _symmetries(self) -> Group:
        group, digits = self.question.group, self._digits[:-1]
        kept = [np.array_equal(digits[images], digits) for images in group.options]
        return Group(group.items[kept], group.options[kept])

    def _add(self, batch: Array, weight: int) -> None:
        sums = [column[batch].sum(axis=1).tolist() for column in self._digits.T]
        for own, ways in Counter(zip(*sums, strict=True)).items():
            self._totals[own] += weight * ways
        self.reserve(TOTAL_BYTES * len(self._totals))

    def tally(self) -> Totals:
        return self._totals


class _WeighingSweep(SweepAttempt):
    def __init__(self, question: Question, digits: Array) -> None:
        super().__init__(question)
        self._digits = digits

    def _begun(self, matrix: Matrix) -> TotalsSweep:
        return TotalsSweep(
            matrix, self._digits[self.numbers], threads=self.threads, memory_limit=self.memory_limit
        )

    def tally(self) -> Totals:
        if not isinstance(self._layered, TotalsSweep):  # the task contradicts itself
            return Counter()
        given = self._digits[list(self.question.subproblem.task.chosen)].sum(axis=0)
        return Counter({tuple((given + sums).tolist()): ways for sums, ways in self._layered.totals.items()})
