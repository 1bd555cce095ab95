"""A matrix as a space whose options and items have the labels that they were given."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from dlx.model.digest import digest
from dlx.model.matrix import Array, Task
from dlx.spaces.matrix import MatrixSpace
from dlx.spaces.space import Solution
from dlx.spaces.statement import Statement
from dlx.subproblem import PreparedMatrix, Subproblem


class StatedSpace(MatrixSpace):
    """The `task` is in the numbers of the stated options. Spaces of one statement share its matrix."""

    def __init__(self, statement: Statement, task: Task) -> None:
        self.statement, self.task = statement, task

    @cached_property
    def subproblem(self) -> Subproblem:  # type: ignore[override]
        return self.statement.subproblem(self.task)

    @property
    def primary(self) -> tuple[Hashable, ...]:
        return self._items(secondary=False)

    @property
    def secondary(self) -> tuple[Hashable, ...]:
        return self._items(secondary=True)

    @property
    def bounds(self) -> dict[Hashable, tuple[int, int | None]]:
        items, dropped = self.statement.entries.items, set(self.task.dropped)
        return {
            items[number]: bound for number, bound in self.statement.bounds.items() if number not in dropped
        }

    def _items(self, secondary: bool) -> tuple[Hashable, ...]:
        wanted = self.statement.is_secondary == secondary
        wanted[list(self.task.dropped)] = False
        return tuple(self.statement.entries.items[number] for number in wanted.nonzero()[0].tolist())

    def afresh(self, symmetries: bool = True) -> StatedSpace:
        """For timing a search: the same space, with nothing kept from earlier searches."""
        statement, prepared = copy(self.statement), self.statement.prepared
        statement.prepared = PreparedMatrix(prepared.stated, prepared.generators if symmetries else ())
        return StatedSpace(statement, self.task)

    def given(self, labels: Iterable[Any]) -> StatedSpace:
        chosen, excluded, dropped = self.task
        chosen = tuple({*chosen, *self.statement.numbers(labels)})
        return StatedSpace(self.statement, Task(chosen, excluded, dropped))

    def without(self, items: Iterable[Hashable]) -> StatedSpace:
        dropped = {*self.task.dropped, *self.statement.entries.numbers_of(items, "without")}
        return StatedSpace(self.statement, self.task._replace(dropped=tuple(dropped)))

    def avoiding(self, labels: Iterable[Any]) -> StatedSpace:
        """Only the solutions with none of these options."""
        excluded = {*self.task.excluded, *self.statement.numbers(labels)}
        return StatedSpace(self.statement, self.task._replace(excluded=tuple(sorted(excluded))))

    def with_total(self, amounts: Array, total: int) -> StatedSpace:
        """Only the solutions in which the options' amounts add up to that. The symmetries must keep them."""
        return StatedSpace(self.statement.with_total(amounts, total), self.task)

    def kept_by(self, symmetry: Mapping[Hashable, Hashable]) -> StatedSpace:
        """Only the solutions that this symmetry keeps. The statement's own symmetries must normalize it."""
        from dlx.spaces.symmetric import SymmetricStatement

        return StatedSpace(SymmetricStatement(self.statement, symmetry), self.task)

    def fingerprint(self) -> str:
        """Only stated amounts are part of it. Those that `symmetric` makes follow from the rest."""
        if self.statement.entries.amounts is None and not self.statement.totals:
            return super().fingerprint()
        return digest(list(super().fingerprint().encode()), self.subproblem.prepared.stated.amounts)

    def labels(self, rows: Array) -> Iterable[Solution]:
        return self.statement.solutions(rows)

    def stated(self, rows: Array) -> Array:
        """The rows in stated options, without fillers and without columns that are only padding."""
        rows = self.statement.stated(rows)
        is_stated = (rows >= 0) & (rows < len(self.statement))
        columns = is_stated.any(axis=0)
        return np.where(is_stated[:, columns], rows[:, columns], -1).astype(np.int32, order="C")

    def options(self, labels: Iterable[Any]) -> list[int]:
        """The options of the matrix that hold these stated ones, ascending; -1 for one that none holds."""
        return sorted(set(self.statement.places(self.statement.numbers(labels))))

    def solution(self, options: Iterable[int]) -> Any:
        """Some options of the matrix, as the caller is given them."""
        (solution,) = self.solutions(np.array([sorted(options)], np.int64))
        return solution

    def least_image(self, options: list[int]) -> tuple[int, ...]:
        """The same for two sets of the matrix's options if and only if a symmetry takes one to the other."""
        images = self.statement.prepared.whole_group.options[:, options]
        return min(map(tuple, np.sort(images, axis=1).tolist()))
