"""A matrix as a space: the engines search it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from typing import Self

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.engines import registry
from dlx.folds import COUNT, Fold
from dlx.model.digest import digest
from dlx.model.matrix import Array, starts_of
from dlx.portfolio.entry import attempts_at
from dlx.portfolio.first_try import Finish, first_try
from dlx.portfolio.lineup import quickest_search
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import Question, Request, SpaceAttempt, Verb
from dlx.runtime import Run, Snapshot, finished
from dlx.search.holding import items_to_hold
from dlx.search.planning import Planner
from dlx.search.tree_estimate import TreeEstimate
from dlx.spaces.matrix_symmetries import MatrixSymmetries, NoSymmetries
from dlx.spaces.space import Solution, Space, Symmetries
from dlx.subproblem import PreparedMatrix, Subproblem

_MOST_IMAGES = 48  # of a solution; a batch grows so many times
_PER_IMAGE, _LONGEST_LISTING = 1_000, 1e12  # nominal nanoseconds


class MatrixSpace(Space):
    """The labels of its options are their numbers."""

    def __init__(self, subproblem: Subproblem) -> None:
        self.subproblem = subproblem

    def holding(self, options: Iterable[int]) -> MatrixSpace:
        """The solutions that hold these options too."""
        task = self.subproblem.task
        chosen = tuple({*task.chosen, *options})
        return MatrixSpace(self.subproblem._replace(task=task._replace(chosen=chosen)))

    def portfolio(self, request: Request, fold: Fold = COUNT) -> Portfolio:
        return super().portfolio(request.about(self.subproblem), fold)

    def attempts(self, request: Request, fold: Fold) -> Iterable[SpaceAttempt]:
        assert isinstance(request, Question)
        if fold is not COUNT:
            from dlx.folds.search import fold_attempts

            return fold_attempts(request, fold)
        resumed = request.resumed
        is_begun = resumed and (resumed.tasks or resumed.layers or resumed.shares)
        if request.verb is Verb.COUNT and request.run.engine != "auto" and is_begun:
            return _going_on(request)
        return attempts_at(request)

    def labels(self, rows: Array) -> Iterable[Solution]:
        return [tuple(option for option in row if option >= 0) for row in rows.tolist()]

    def symmetries(self, fold: Fold) -> Symmetries:
        if not (self.classes or self.filter):
            return NoSymmetries(self.subproblem.task)
        group = fold.keeping(self.subproblem.group(whole=self.classes))
        return MatrixSymmetries(self.subproblem, group, MatrixSpace, prunes=self.filter is not None)

    def listing_symmetries(self, request: Request, is_needed: bool) -> Symmetries | None:
        group = self.subproblem.group()
        if not (is_needed or self._has_costly_images(request, group)):
            return None
        return MatrixSymmetries(self.subproblem, group, MatrixSpace, prunes=False)

    def _has_costly_images(self, request: Request, group: Group) -> bool:
        """Whether to search for a solution takes longer than to make it from another."""
        (prepared, task), run = self.subproblem, request.run
        if not 1 < len(group) <= _MOST_IMAGES or quickest_search(prepared, run.engine) is None:
            return False
        if not items_to_hold(prepared.matrix, task, group):
            return False
        tree = self.tree(request, run.engine)
        # Of an endless listing only the start is wanted, and a held item may put that off.
        may_end = tree.complete and (tree.work < _LONGEST_LISTING or run.checkpoint is not None)
        return may_end and tree.work > _PER_IMAGE * tree.found

    def fingerprint(self) -> str:
        matrix, task = self.subproblem.prepared.stated, self.subproblem.task
        return digest(matrix.starts, matrix.items, matrix.colors, matrix.low, matrix.high, *map(sorted, task))

    def resuming(self, snapshot: Snapshot) -> Self | None:
        matrix = self.subproblem.matrix
        has_options = all(
            0 <= option < matrix.option_count for option in {*snapshot.options(), *snapshot.plan}
        )
        has_items = all(item < matrix.item_count for task, _ in snapshot.tasks for item in task.dropped)
        return self if has_options and has_items else None

    def first_try(self, run: Run, verb: Verb) -> Finish | None:
        return first_try(self.subproblem, run, verb)

    def shuffled(self, seed: int) -> Space:
        if not seed or self.subproblem.starved or (smaller := self.subproblem.restricted()) is None:
            return self
        matrix, numbers = smaller
        order = np.random.default_rng([abs(seed), seed < 0]).permutation(matrix.option_count)
        entries, _ = matrix.entries_of(order)
        shuffled = replace(
            matrix,
            starts=starts_of(np.diff(matrix.starts)[order]),
            items=matrix.items[entries],
            colors=matrix.colors[entries],
            amounts=matrix.amounts[entries],
        )
        return _Renumbered(Subproblem(PreparedMatrix(shuffled)), self, numbers[order])

    def tree(self, request: Request, engine: str | None) -> TreeEstimate:
        prepared = self.subproblem.prepared
        search = quickest_search(prepared, engine or "auto", ranked=engine is None)
        assert search is not None
        question = request if isinstance(request, Question) else request.about(self.subproblem)
        return finished(Planner(question, search.method(prepared)).first_estimate())


def _going_on(question: Question) -> list[SpaceAttempt]:
    """If the named engine can use nothing of the checkpoint, the engines that can go on in its place."""
    named = list[SpaceAttempt](attempts_at(question))
    if any(attempt.resumes for attempt in named):
        return named
    return [attempt for attempt in registry.attempts(question, "auto") if attempt.resumes] or named


class _Renumbered(MatrixSpace):
    """What the task of another space leaves. `numbers` are those that its options have there."""

    def __init__(self, subproblem: Subproblem, original: MatrixSpace, numbers: Array) -> None:
        super().__init__(subproblem)
        self._original, self._numbers, self._present = original, np.append(numbers, -1), original._present

    def labels(self, rows: Array) -> Iterable[Solution]:
        chosen = np.tile(np.array(self._original.subproblem.task.chosen, np.int64), (len(rows), 1))
        return self._original.labels(np.sort(np.hstack([self._numbers[rows], chosen]), axis=1))
