"""The public verbs: labels in, labels out."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from typing import TYPE_CHECKING, Any, Unpack, cast

import numpy as np

from dlx.driver import Driver, require_compatible
from dlx.errors import InputError
from dlx.model.arguments import by_label, has_keys, iterable, listed, whole
from dlx.model.checking import check_cover
from dlx.model.description import item_of
from dlx.model.encoding import (
    Bounds,
    checked_weights,
    entries_of_arrays,
    entries_of_options,
    entries_of_table,
)
from dlx.model.estimate import Estimate
from dlx.model.matrix import Array, Task
from dlx.model.slips import check_bounded, check_implied_primary
from dlx.queries.count import count, count_by_weight, frequencies
from dlx.queries.first import first_solution
from dlx.runtime.settings import Settings, UpTo
from dlx.spaces import Solution, StatedSpace
from dlx.spaces.statement import Statement

if TYPE_CHECKING:
    from dlx.explain import Report

Costs = Sequence[float] | Mapping[Any, float]


class Problem:
    """Choose options so that each primary item is covered exactly once, or within its bounds.

    A secondary item is covered at most once, or by options that agree on its color. A solution is a
    tuple of labels: the keys of `options` if it is a mapping, else positions from 0.
    """

    def __init__(
        self,
        options: Iterable[Iterable[Hashable]] | Mapping[Any, Iterable[Hashable]],
        primary: Iterable[Hashable] | None = None,
        secondary: Iterable[Hashable] = (),
        bounds: Bounds | None = None,
        costs: Costs | None = None,
        *,
        order: Iterable[Hashable] | None = None,
        symmetries: Iterable[Mapping[Any, Any]] | None = None,
    ) -> None:
        secondary = listed(() if secondary is None else secondary, "secondary")
        bounded = list(by_label(bounds, "bounds")) if has_keys(bounds) else []
        entries = entries_of_options(options, primary, secondary, bounded)
        self.space = StatedSpace(Statement(entries, secondary, bounds, costs, order, symmetries), Task())
        if secondary and primary is None:
            check_implied_primary(entries, secondary)
        if bounded and primary is None:
            check_bounded(entries, bounded)

    @classmethod
    def over(cls, space: StatedSpace) -> Problem:
        """A problem is the public face of its `space`, which is what queries take."""
        problem = cls.__new__(cls)
        problem.space = space
        return problem

    @classmethod
    def from_matrix(cls, rows: Any, secondary: Iterable[Hashable] = ()) -> Problem:
        """From 0/1 lists, a numpy array, a scipy.sparse matrix or a DataFrame. The items are the columns."""
        return cls.over(StatedSpace(Statement(entries_of_table(rows), secondary), Task()))

    @classmethod
    def from_arrays(
        cls,
        starts: Any,
        entries: Any,
        items: Iterable[Hashable],
        *,
        labels: Sequence[Any] | None = None,
        secondary: Iterable[Hashable] = (),
        bounds: Bounds | None = None,
        costs: Costs | None = None,
        order: Iterable[Hashable] | None = None,
        symmetries: Iterable[Mapping[Any, Any]] | None = None,
        spare: int | None = None,
    ) -> Problem:
        """For large generated problems: option k holds items[e] for e in entries[starts[k]:starts[k + 1]].

        `labels` may be a lazy sequence. With `spare`, at most so many secondary items stay uncovered.
        """
        encoded = entries_of_arrays(starts, entries, items, labels)
        statement = Statement(encoded, secondary, bounds, costs, order, symmetries, spare)
        return cls.over(StatedSpace(statement, Task()))

    def __repr__(self) -> str:
        items = f"{len(self.primary)} primary items, {len(self.secondary)} secondary"
        return f"<Problem: {len(self.options)} options, {items}>"

    def _repr_html_(self) -> str:
        from dlx.display import as_html

        return as_html(self.space, repr(self).strip("<>"))

    @property
    def options(self) -> Mapping[Any, tuple[Hashable, ...]]:
        """The items of every option, by label."""
        from dlx.display import Options

        return Options(self._statement)

    @property
    def primary(self) -> tuple[Hashable, ...]:
        return self.space.primary

    @property
    def secondary(self) -> tuple[Hashable, ...]:
        return self.space.secondary

    @property
    def bounds(self) -> dict[Hashable, tuple[int, int | None]]:
        """(low, high) for each primary item that is not covered exactly once."""
        return self.space.bounds

    def given(self, labels: Iterable[Any]) -> Problem:
        """Only the solutions that include these options. It shares the matrix, so it is cheap."""
        return self.over(self.space.given(labels))

    def without(self, items: Iterable[Hashable]) -> Problem:
        """The problem in which these items are not covered at all. It shares the matrix too."""
        require_compatible({"without", *self._features})
        return self.over(self.space.without(items))

    def count(self, up_to: UpTo = None, *, limit: int | None = None, **settings: Unpack[Settings]) -> int:
        """The exact number of solutions, or with up_to="symmetry" of their classes. It stops at `limit`."""
        with self._driver("count" if limit is None else "a count with a limit", settings, up_to) as run:
            return count(self.space.view(classes=True) if up_to else self.space, run, limit)

    def solve(self, **settings: Unpack[Settings]) -> Solution | None:
        """One solution, or None if there is none. Another seed usually gives another."""
        with self._driver("solve", settings) as run:
            solution: Solution | None = first_solution(self.space, run)
        return solution

    def solutions(
        self, limit: int | None = None, up_to: UpTo = None, **settings: Unpack[Settings]
    ) -> Iterator[Solution]:
        """The solutions, lazily and in constant memory; with up_to="symmetry", one of each class."""
        from dlx.queries.listing import solutions

        space = self.space.view(classes=True) if up_to else self.space
        return solutions(lambda: self._driver("solutions", settings, up_to), lambda _: space, limit)

    def batches(self, **settings: Unpack[Settings]) -> Iterator[Array]:
        """All solutions, lazily, in arrays of one width: rows of ascending option numbers, padded with -1."""
        self._driver("batches", settings)  # which refuses wrong settings at once
        return self._batches(settings)

    def _batches(self, settings: Settings) -> Iterator[Array]:
        from dlx.queries.listing import batches

        with self._driver("batches", settings) as run, closing(batches(self.space, run)) as found:
            for _, rows in found:
                yield from run.lend([self._statement.table(rows)])

    def solve_each(
        self, givens: Iterable[Iterable[Any]], **settings: Unpack[Settings]
    ) -> list[Solution | None]:
        """What `given(labels).solve()` gives for each list of labels, and for small ones much sooner."""
        from dlx.queries.each import solve_each

        solutions: list[Solution | None] = []
        with self._driver("solve_each", settings) as run:
            for rows, is_solved in solve_each(self.space.subproblem, self._chosen_by(givens), run):
                found = iter(self.space.labels(rows[is_solved]))
                solutions += [next(found) if solved else None for solved in is_solved.tolist()]
                run.found = len(solutions)
        return solutions

    def count_each(
        self, givens: Iterable[Iterable[Any]], limit: int | None = None, **settings: Unpack[Settings]
    ) -> list[int]:
        """What `given(labels).count()` gives for each list of labels. A count stops at `limit`."""
        from dlx.queries.each import count_each

        limit = None if limit is None else whole(limit, "limit")
        counts: list[int] = []
        with self._driver("count_each", settings) as run:
            for found in count_each(self.space.subproblem, self._chosen_by(givens), limit, run):
                counts.append(found)
                run.found += 1
        return counts

    def _chosen_by(self, givens: Iterable[Iterable[Any]]) -> Iterator[tuple[int, ...]]:
        statement, chosen = self._statement, self._task.chosen
        for number, labels in enumerate(iterable(givens, "givens")):
            try:
                yield tuple({*chosen, *statement.numbers(labels)})
            except InputError as error:
                raise InputError(f"givens, entry {number}: {error}") from None

    def cheapest(self, k: int = 1, **settings: Unpack[Settings]) -> list[tuple[float, Solution]]:
        """The k cheapest solutions as (cost, solution), cheapest first; fewer if there are not k."""
        from dlx.queries.cheapest import cheapest

        with self._driver("cheapest", settings) as run:
            if self._statement.costs is None:
                raise InputError("cheapest: this problem has no costs")
            return cheapest(self.space, self._statement.costs, k, run).best()

    def sample(self, k: int, seed: int | None = None, **settings: Unpack[Settings]) -> list[Solution]:  # type: ignore[misc]
        """k independent, exactly uniform solutions; none if there is no solution."""
        from dlx.queries.sample import sample

        with self._driver("sample", cast(Settings, {**settings, "seed": seed})) as run:
            return sample(self.space, k, run)

    def estimate(self, **settings: Unpack[Settings]) -> Estimate:
        """The number of solutions and the time to count them, from about two seconds of trying."""
        from dlx.queries.estimate import estimate

        with self._driver("estimate", settings) as run:
            return estimate(self.space, run)

    def count_by(
        self, weights: Sequence[int] | Mapping[Any, int], **settings: Unpack[Settings]
    ) -> dict[int, int]:
        """The number of solutions with each total weight, ascending. Weights are whole numbers, by label."""
        with self._driver("count_by", settings) as run:
            checked = checked_weights(self._statement.entries.labels, weights)
            return count_by_weight(self.space, checked, run).answer()

    def frequencies(self, **settings: Unpack[Settings]) -> dict[Any, int]:
        """For the label of each option, how many solutions hold it."""
        with self._driver("frequencies", settings) as run:
            return frequencies(self.space, run)

    def clues(self, solution: Iterable[Any], **settings: Unpack[Settings]) -> Solution:
        """Some of a solution's labels that leave it the only one, none of which can be spared."""
        from dlx.queries.minimal import clues

        with self._driver("clues", settings) as run:
            self.check(solution := listed(solution, "solution"))
            found = clues(self.space.subproblem, self.space.options(solution), run)
            labels: Solution = found.map(self.space.solution).answer()
        return labels

    def conflict(self, **settings: Unpack[Settings]) -> tuple[Hashable, ...] | None:
        """Primary items that cannot all be covered, none of which can be spared. None if it is solvable."""
        from dlx.queries.minimal import conflicting_items

        with self._driver("conflict", settings) as run:
            return conflicting_items(self.space, run)

    def explain(self, **settings: Unpack[Settings]) -> Report:
        """Why there is no solution, or what all solutions share. It searches for 10 seconds by default."""
        from dlx.explain import Inquiry, report_on_matrix

        return report_on_matrix(self.space, Inquiry(settings))

    def check(self, solution: Iterable[Any]) -> None:
        """Raise InputError, saying why, unless this is a solution."""
        entries, numbers = self._statement.entries, self._statement.numbers(solution)
        options = {entries.labels[number]: entries.option(number) for number in numbers}
        if len(set(numbers)) < len(numbers):
            twice = next(number for number in numbers if numbers.count(number) > 1)
            raise InputError(f"option {entries.labels[twice]!r} is chosen twice")
        for number in set(self._task.chosen).difference(numbers):
            raise InputError(f"option {entries.labels[number]!r} is given, but not in the solution")
        chosen = np.array([sorted(set(self._statement.places(numbers)))], np.int64)
        if set(self._statement.stated(chosen)[0].tolist()) - {-1} != set(numbers):
            raise InputError("the solution is not symmetric")
        dropped = {entries.items[number] for number in self._task.dropped}
        for label, option in options.items():
            for item in dropped.intersection(map(item_of, option)):
                raise InputError(f"option {label!r} covers {item!r}, which is to be left open")
        for amounts, total in self._statement.totals:
            if (reached := amounts[numbers].sum()) != total:
                raise InputError(f"the options' amounts add up to {reached}, and must add up to {total}")
        needs = dict.fromkeys(self.primary, (1, 1)) | self.bounds
        check_cover(options, needs, self.secondary, self._statement.spare)

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save in the format of the path's ending, so that `dlx.read` gives a problem with the same count."""
        from dlx.files.writers import write

        require_compatible({"a matrix file", *self._features})
        write(self._statement.described(self._task), path)

    @property
    def _statement(self) -> Statement:
        return self.space.statement

    @property
    def _task(self) -> Task:
        return self.space.task

    @property
    def _features(self) -> list[str]:
        return ["symmetric"] if self.space.statement.is_symmetric else []

    def _driver(self, verb: str, settings: Settings, up_to: UpTo = None) -> Driver:
        features = [verb, *self._features]
        if up_to is not None:
            if up_to != "symmetry":
                raise InputError(
                    f"up_to: expected None or 'symmetry', got {up_to!r}; a matrix has no rotations"
                )
            features += ["up_to"] if self._statement.has_symmetries else ["up_to", "a bare matrix"]
        return Driver(settings, *features)
