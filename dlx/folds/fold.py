"""What a fold is, and the simplest ones.

A fold only says how a batch of solutions adds to a `Tally`. The driver merges tallies, saves them in
checkpoints, and takes their mean for classes.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from dlx.analysis.symmetry import Group, Orbits
from dlx.model.matrix import Array
from dlx.protocol import EngineAttempt, Question
from dlx.runtime import Tally


class Batch(NamedTuple):
    rows: Array  # a solution each: the numbers of its options in the matrix, padded with -1
    ways: Array  # for each row, how many solutions it stands for
    grades: Array | None = None  # for each row, what the space's filter made of it

    @classmethod
    def of(cls, rows: Array, ways: int = 1) -> Batch:
        return cls(rows, np.full(len(rows), ways))


class Accumulator:
    """One search's running tally. This one only counts the solutions."""

    def __init__(self) -> None:
        self.found = 0

    def add(self, batch: Batch) -> None:
        self.found += int(batch.ways.sum())

    def tally(self) -> Tally:
        return Tally(self.found)

    def bytes(self, limit: int) -> int:
        """The memory that the tally will take. It may tidy up first, if that would pass the limit."""
        return 0


class Fold(ABC):
    """A way to add up solutions. It has no state, so several attempts can share it."""

    is_additive = False  # whether it has `on_cycles`. If not, classes are folded by listing one of each.

    @property
    @abstractmethod
    def name(self) -> str:
        """It ties a checkpoint to this very fold, so it must tell all that the counts depend on."""

    @abstractmethod
    def accumulator(self) -> Accumulator: ...

    @abstractmethod
    def keeping(self, group: Group) -> Group:
        """The symmetries under which one solution may stand for its images."""

    def on_cycles(self, orbits: Orbits) -> Fold:
        """The same fold for the solutions that a symmetry keeps, whose options are cycles of options."""
        raise NotImplementedError

    def engines(self, question: Question) -> Mapping[str, Callable[[], EngineAttempt]]:
        """By name, the engines that have a way to its tally without meeting each solution."""
        return {}

    def completed(self, tally: Tally) -> Tally:
        """The answer, from the tally of a search that has ended."""
        return tally


class Count(Fold):
    """The number of solutions. Every engine has its own way to that."""

    name, is_additive = "count", True

    def accumulator(self) -> Accumulator:
        return Accumulator()

    def keeping(self, group: Group) -> Group:
        return group

    def on_cycles(self, orbits: Orbits) -> Fold:
        return self


COUNT = Count()


class KeyedFold(Fold):
    """Counts the solutions by a whole number, and keeps one that has the greatest."""

    @abstractmethod
    def keys(self, batch: Batch) -> Array:
        """One for each row."""

    def accumulator(self) -> Accumulator:
        return _ByKey(self)


class _ByKey(Accumulator):
    def __init__(self, fold: KeyedFold) -> None:
        super().__init__()
        self._fold, self._counts = fold, Counter[int]()
        self._witness: tuple[int, ...] = ()

    def add(self, batch: Batch) -> None:
        super().add(batch)
        keys = self._fold.keys(batch)
        if not self._counts or keys.max() > max(self._counts):
            row = batch.rows[keys.argmax()]
            self._witness = tuple(row[row >= 0].tolist())
        distinct, places = np.unique(keys, return_inverse=True)
        sums = np.zeros(len(distinct), np.int64)
        np.add.at(sums, places, batch.ways)
        self._counts.update(dict(zip(distinct.tolist(), sums.tolist(), strict=True)))

    def tally(self) -> Tally:
        return Tally(self.found, dict(self._counts), self._witness)


class ByGrade(KeyedFold):
    """For a space with a filter, whose grades are the same for all the solutions of a class."""

    name = "count by grade"

    def keys(self, batch: Batch) -> Array:
        assert batch.grades is not None
        return batch.grades

    def keeping(self, group: Group) -> Group:
        return group
