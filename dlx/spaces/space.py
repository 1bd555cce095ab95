"""What the driver needs to know of anything that it searches.

Inside the driver a solution is a row: the numbers of its options, ascending, after a padding of -1. Only the
space knows what those numbers mean.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from copy import copy
from typing import Any, Protocol, Self

import numpy as np

from dlx.folds import COUNT, Fold
from dlx.model.matrix import Array, Task
from dlx.portfolio.first_try import Finish
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import Request, SpaceAttempt, Verb
from dlx.runtime import Run, Snapshot, WeightedTask
from dlx.search.tree_estimate import TreeEstimate

Solution = tuple[Any, ...]  # the labels of its options


class Predicate(Protocol):
    """A filter's test, for one thread at a time."""

    @property
    def nodes(self) -> int: ...

    def test(self, rows: Array, grades: Array, /) -> Iterator[None]:
        """Grade each row, with 0 if it fails, and yield every millisecond or so. -1 may stand anywhere."""


class Filter(Protocol):
    """A test that the solutions must pass. It must give the same for all the solutions of a class."""

    @property
    def name(self) -> str:
        """It ties a checkpoint to this very test."""

    def passes(self, solution: Solution) -> bool:
        """For a single solution, where the tables of a predicate would not pay."""

    def new_predicate(self) -> Predicate: ...


class Symmetries:
    """A group that acts on the solutions of a space. This one has only the identity."""

    has_kept_spaces = True  # whether it has `kept_by`. If not, classes are counted by listing one of each.

    @property
    def name(self) -> str:
        """It ties a checkpoint to this very group."""
        return ""

    def conjugacy_classes(self) -> list[tuple[int, list[int]]]:
        """The size of each but the identity's, and one of its members in a code for checkpoints."""
        return []

    def kept_by(self, symmetry: list[int], fold: Fold) -> tuple[Space, Fold] | None:
        """The solutions that a symmetry keeps, and the fold for them. None if there is plainly none."""
        raise NotImplementedError

    def start_of_listing(self) -> Snapshot:
        """Tasks that hold at least one solution of each class, and the plan behind them."""
        return Snapshot(tasks=(WeightedTask(Task()),))

    def representatives(self, rows: Array, plan: tuple[int, ...]) -> Array:
        """The rows that stand for their classes. Of all that the tasks hold, each class has exactly one."""
        return rows

    def class_sizes(self, rows: Array) -> Array:
        return np.ones(len(rows), np.int64)

    def members(self, rows: Array) -> Array:
        """All the solutions of these classes, class by class."""
        return rows


class Space(ABC):
    """Some solutions, and the ways to search for them. `view` sets the three attributes."""

    classes = False  # whether solutions that a symmetry makes alike are one
    filter: Filter | None = None
    _present: Callable[[Solution], Any] | None = None

    def view(
        self,
        *,
        classes: bool = False,
        filter: Filter | None = None,
        present: Callable[[Solution], Any] | None = None,
    ) -> Self:
        """The same space for one query. `present` makes of a solution what the caller is given."""
        viewed = copy(self)
        viewed.classes, viewed.filter, viewed._present = classes, filter, present or self._present
        return viewed

    @abstractmethod
    def attempts(self, request: Request, fold: Fold) -> Iterable[SpaceAttempt]:
        """The ways to answer, which take turns. They ignore `classes` and the filter."""

    @abstractmethod
    def labels(self, rows: Array) -> Iterable[Solution]: ...

    @abstractmethod
    def symmetries(self, fold: Fold) -> Symmetries:
        """The symmetries that make the `classes`. Without classes, any may serve to spare a filter work."""

    def listing_symmetries(self, request: Request, is_needed: bool) -> Symmetries | None:
        """The symmetries by which a listing can make solutions from others, if that pays or is needed."""
        return None

    def fingerprint(self) -> str:
        """It ties a checkpoint to the meaning of the options' numbers. No hint or setting changes it."""
        raise NotImplementedError

    def resuming(self, snapshot: Snapshot) -> Self | None:
        """The space in which a checkpoint's tasks and rows have their meaning. None if they can have none.

        Kernels do not check their indices, so those from a file are checked here.
        """
        return self

    def first_try(self, run: Run, verb: Verb) -> Finish | None:
        """The answer, if a moment's search gives it."""
        return None

    def shuffled(self, seed: int) -> Space:
        """The same solutions, met in the seed's own order."""
        return self

    def stated(self, rows: Array) -> Array:
        """The rows as the filter's predicate numbers their options."""
        return rows

    def tree(self, request: Request, engine: str | None) -> TreeEstimate:
        """The tree of a search, to be probed. `engine` is that of the best search so far."""
        raise NotImplementedError

    def portfolio(self, request: Request, fold: Fold = COUNT) -> Portfolio:
        portfolio = Portfolio(request, self.attempts(request, fold))
        # An attempt that is known to be alone gets a cluster at once. A snapshot needs all that have resumed.
        if request.run.engine != "auto" or request.run.checkpoint is not None:
            portfolio.enter_all()
        return portfolio

    def solutions(self, rows: Array) -> Iterable[Any]:
        """The rows as the solutions that the caller is given."""
        labels = self.labels(rows)
        return labels if self._present is None else map(self._present, labels)
