"""Counts by the total of whole-number weights. Weights in a mixed radix tell any few numbers at once."""

import math
from collections import Counter
from collections.abc import Sequence
from numbers import Integral
from typing import Any

import numpy as np

from dlx.analysis.symmetry import Group, orbit_matrix
from dlx.engines.frontier.engine import SweepAttempt
from dlx.engines.frontier.totals import TotalsSweep
from dlx.errors import InputError, Stopped
from dlx.model.encoding import by_option
from dlx.model.matrix import Array, Matrix
from dlx.protocol import EngineAttempt, Question, Verb
from dlx.runtime import Run
from dlx.search.engine import SearchEngine
from dlx.subproblem import PreparedMatrix, Subproblem
from dlx.tallies.lineup import lineup, winner
from dlx.tallies.search import TallyingSearch
from dlx.tallies.totals import Totals, by_total, digits_of, keeping_weights
from dlx.verbs.count import count


def checked_weights(labels: Sequence[Any], weights: object) -> list[int]:
    """One for each option, from a sequence or from a mapping by label, where silence means 0."""
    values = by_option(labels, weights, "weights")
    for number, weight in enumerate(values):
        if not isinstance(weight, Integral | np.bool_):
            raise InputError(f"weight of option {labels[number]!r}: expected a whole number, got {weight!r}")
    return list(map(int, values))


def count_by(
    subproblem: Subproblem, weights: Sequence[int], run: Run, classes: bool = False
) -> dict[int, int]:
    """Options past the last weight have none. Classes are under the symmetries that keep the weights."""
    if not (unit := math.gcd(*weights)):
        run.found = count(subproblem, run, classes)
        return {0: run.found} if run.found else {}
    digits = digits_of([weight // unit for weight in weights], subproblem.matrix.option_count)
    group = keeping_weights(subproblem.group(whole=True), digits) if classes else None
    counts = Counter[int]()

    def means() -> dict[int, int]:
        """By Burnside's lemma. Of a part of its sums, they are lower bounds."""
        order = 1 if group is None else len(group)
        return {unit * total: -(-counts[total] // order) for total in sorted(counts)}

    try:
        for size, images in list(group.conjugacy_classes())[1:] if group else ():
            assert group is not None
            if orbits := orbit_matrix(subproblem.prepared.stated, group.element(images), subproblem.task):
                own = np.zeros((orbits.matrix.option_count + 1, digits.shape[1]), np.int64)
                np.add.at(own, orbits.places[orbits.places >= 0], digits[:-1][orbits.places >= 0])
                fixed = tallied(Subproblem.of(PreparedMatrix(orbits.matrix), orbits.task), own, run)
                counts.update({total: size * ways for total, ways in fixed.items()})
        counts.update(tallied(subproblem, digits, run))
    except Stopped as stop:
        counts.update(stop.partial)
        stop.partial = means()
        raise
    return means()


def tallied(subproblem: Subproblem, digits: Array, run: Run, *rivals: EngineAttempt) -> Counter[int]:
    """Stopped, it leaves a lower bound for each total that the furthest attempt has met."""
    question = Question(Verb.COUNT, run, seed=run.seed, subproblem=subproblem)
    attempts = lineup(
        question,
        "count by weight",
        lambda engine: _WeighingSearch(engine, question, digits),
        {"frontier": lambda: _WeighingSweep(question, digits)},
    )
    try:
        return Counter() if subproblem.starved else Counter(winner(question, [*attempts, *rivals]).tally())
    except Stopped as stop:
        stop.partial = Counter(max([*attempts, *rivals], key=lambda attempt: attempt.found).tally())
        raise


class _WeighingSearch(TallyingSearch):
    def __init__(self, engine: SearchEngine, question: Question, digits: Array) -> None:
        super().__init__(engine, question)
        self._totals = Totals(digits)

    def _symmetries(self) -> Group:
        return keeping_weights(self.question.group, self._totals.digits)

    def _add(self, batch: Array, weight: int) -> None:
        self._totals.add(batch, weight)
        self.reserve(self._totals.bytes(self.memory_limit))

    def tally(self) -> Counter[int]:
        return self._totals.counts()


class _WeighingSweep(SweepAttempt):
    def __init__(self, question: Question, digits: Array) -> None:
        super().__init__(question)
        self._digits = digits

    def _begun(self, matrix: Matrix) -> TotalsSweep:
        return TotalsSweep(
            matrix, self._digits[self.numbers], threads=self.threads, memory_limit=self.memory_limit
        )

    def tally(self) -> Counter[int]:
        if not isinstance(self._layered, TotalsSweep):  # the task contradicts itself
            return Counter()
        given = self._digits[list(self.question.subproblem.task.chosen)].sum(axis=0)
        totals = self._layered.totals
        return by_total(given + np.array(list(totals), np.int64).reshape(-1, len(given)), totals.values())
