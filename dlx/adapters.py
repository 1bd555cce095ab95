"""What the adapters in `puzzles` need of a Problem beyond its verbs. It is not public, and may change."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from typing import TYPE_CHECKING

import numpy as np

from dlx.errors import InputError
from dlx.portfolio.entry import portfolio_for
from dlx.problem import Problem
from dlx.protocol import Request, SpaceAttempt, Verb
from dlx.runtime import Refusal, Run, Snapshot, Steps, UpTo
from dlx.scheduling import Attempt
from dlx.statement import Solution
from dlx.verbs.count import count

if TYPE_CHECKING:
    from dlx.filtering.filtered import Filtered
    from dlx.filtering.testing import Predicate
    from dlx.tallies.choices import Choice
    from dlx.tallies.prefixes import PrefixCounts
    from dlx.verbs.cheapest import Cheapest


def filtered(
    problem: Problem, name: str, new_predicate: Callable[[], Predicate], classes: bool, run: Run
) -> Filtered:
    """The solutions that pass a test. Their `name` ties a checkpoint to this very test."""
    from dlx.filtering.filtered import Filter, Filtered

    statement = problem._statement
    options = int(np.max(statement.places(range(len(statement))), initial=-1)) + 1
    return Filtered(problem._subproblem, run, Filter(name, options, new_predicate, statement.stated), classes)


def summed(problem: Problem, weights: Sequence[int]) -> Sequence[int]:
    """For the options of its matrix."""
    return problem._statement.summed(weights)


def labels_of(problem: Problem, row: Sequence[int]) -> Solution:
    return problem._statement.solution(row)


def symmetric(problem: Problem, mapping: Mapping[Hashable, Hashable]) -> Problem:
    """Only the solutions that this symmetry keeps. The problem's own must normalize it."""
    from dlx.symmetric import SymmetricStatement

    return Problem._of(SymmetricStatement(problem._statement, mapping), problem._task)


def orbit(problem: Problem, label: Hashable) -> Solution:
    """The options that a solution of a `symmetric` problem has if it has this one."""
    return labels_of(problem, problem._statement.places(problem._statement.numbers([label])))


def priced(problem: Problem, costs: Sequence[float]) -> Problem:
    """It shares the matrix, which must never be given other costs."""
    statement = copy(problem._statement)
    statement.costs = list(costs)
    return Problem._of(statement, problem._task)


def prefix_counts(problem: Problem, parts: Iterable[Iterable[Hashable]], run: Run) -> PrefixCounts:
    """The counts of the problems that have only the items of the first few parts."""
    from dlx.tallies.prefixes import PrefixCounts

    numbers = problem._statement.entries.numbers
    return PrefixCounts(problem._subproblem, [[numbers[item] for item in part] for part in parts], run)


def count_by(problem: Problem, weights: Sequence[int], up_to: UpTo, run: Run) -> dict[int, int]:
    """As the verb; or of the classes under the symmetries that keep the weights."""
    from dlx.tallies import weights as tallies

    return tallies.count_by(problem._subproblem, summed(problem, weights), run, up_to is not None)


def count_without_each(
    problem: Problem, groups: Sequence[Sequence[frozenset[Hashable]]], choices: Sequence[Choice], run: Run
) -> dict[Choice, int]:
    """What `without` leaves, for each choice of one set of items from each group."""
    from dlx.tallies import choices as tallies

    numbers = problem._statement.entries.numbers
    numbered = [[frozenset(numbers[item] for item in member) for member in group] for group in groups]
    return tallies.count_without_each(problem._subproblem, numbered, choices, run)


def guesses(problem: Problem) -> int:
    from dlx.verbs import guesses as verb

    return verb.guesses(problem._subproblem)


def least_image(problem: Problem, labels: Iterable[Hashable]) -> tuple[int, ...]:
    """The same for two sets of options if and only if a symmetry takes one to the other."""
    statement = problem._statement
    images = statement.prepared.whole_group.options[:, list(statement.places(statement.numbers(labels)))]
    return min(tuple(sorted(set(image))) for image in images.tolist())


def question_without_matrix(verb: Verb, run: Run, resumed: Snapshot | None = None) -> Request:
    """For a search that numbers its options itself."""
    return Request(verb, run, seed=run.seed, resumed=resumed)


class MatrixAttempt(SpaceAttempt):
    """All the engines as one attempt at a count or a solution, on a problem that is built in its turn."""

    def __init__(self, verb: Verb, run: Run, build: Callable[[], Problem], set_up: int, size: int) -> None:
        super().__init__("matrix", question_without_matrix(verb, run), set_up)
        self._build, self._size = build, size

    @property
    def uninterruptible(self) -> bool:
        return False  # building checks the limits, and the engines answer for their own steps

    @property
    def work_left(self) -> float | None:
        return self._child.work_left if self._child else math.inf

    @property
    def at_least(self) -> bool:
        return self._child is None or self._child.at_least

    def steps(self) -> Steps[None]:
        self.reserve(self._size)
        try:
            self._problem = self._build()
        except InputError as error:
            raise Refusal(self.name, str(error)) from None
        self.work, self.next_cost = self.next_cost, 0
        if not (subproblem := self._problem._subproblem).starved:
            portfolio = portfolio_for(self.question.about(subproblem))
            yield from self.delegate(portfolio)
            assert portfolio.winner is not None
            self.found, self.batches = portfolio.found, portfolio.winner.batches

    def classes(self) -> int:
        """Once it has counted."""
        return count(self._problem._subproblem, self.question.run, classes=True, total=self.found)

    def solution(self) -> Solution:
        return next(iter(self._problem._statement.solutions(self.batches[0][:1])))


class CheapestAttempt(Attempt):
    """`cheapest` as an attempt, on a problem that is built in its turn."""

    def __init__(self, run: Run, build: Callable[[], Problem], set_up: int) -> None:
        super().__init__("cheapest", set_up)
        self._run, self._build = run, build
        self._search: Cheapest | None = None
        self._told: object = None

    def steps(self) -> Steps[None]:
        from dlx.verbs.cheapest import Cheapest

        problem, self.work, self.next_cost = self._build(), self.next_cost, 0
        self._statement = problem._statement
        costs = self._statement.summed(self._statement.costs or [])
        self._search = Cheapest(problem._subproblem, costs, 1, self._run)
        yield from self.delegate(self._search)

    def news(self) -> tuple[Solution | None, float | None] | None:
        """The best solution and the bound, if either has changed."""
        shared = self._search.shared if self._search else None
        if self._search is None or shared is None or self._told == (shared.cutoff, shared.bound):
            return None
        self._told, best = (shared.cutoff, shared.bound), self._search.best()
        return self._statement.solution(best[0][1]) if best else None, self._search.bound
