"""The public verbs: labels in, labels out."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from types import MappingProxyType
from typing import Any, Unpack, cast

import numpy as np

from dlx.engines import registry
from dlx.errors import InputError, Stopped, partial_as
from dlx.model.arguments import iterable, listed, whole
from dlx.model.checking import check_cover
from dlx.model.description import Colored, Description
from dlx.model.encoding import Bounds, entries_of_arrays, entries_of_options, entries_of_table
from dlx.model.estimate import Estimate
from dlx.model.matrix import Array, Task
from dlx.model.slips import check_implied_primary
from dlx.runtime import Run
from dlx.runtime.settings import Settings, UpTo
from dlx.statement import Solution, Statement
from dlx.subproblem import Subproblem
from dlx.verbs.count import count
from dlx.verbs.first import first_solution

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
        entries = entries_of_options(options, primary, secondary)
        self._statement = Statement(entries, secondary, bounds, costs, order, symmetries)
        self._task = Task()
        if secondary and primary is None:
            check_implied_primary(entries, secondary)

    @classmethod
    def _of(cls, statement: Statement, task: Task) -> Problem:
        problem = cls.__new__(cls)
        problem._statement, problem._task = statement, task
        return problem

    @classmethod
    def from_matrix(cls, rows: Any, secondary: Iterable[Hashable] = ()) -> Problem:
        """From 0/1 lists, a numpy array, a scipy.sparse matrix or a DataFrame. The items are the columns."""
        return cls._of(Statement(entries_of_table(rows), secondary), Task())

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
        return cls._of(Statement(encoded, secondary, bounds, costs, order, symmetries, spare), Task())

    def __repr__(self) -> str:
        items = f"{len(self.primary)} primary items, {len(self.secondary)} secondary"
        return f"<Problem: {len(self.options)} options, {items}>"

    @property
    def options(self) -> Mapping[Any, tuple[Hashable, ...]]:
        """The items of every option, by label."""
        return MappingProxyType(self._statement)

    @property
    def primary(self) -> tuple[Hashable, ...]:
        return self._items(secondary=False)

    @property
    def secondary(self) -> tuple[Hashable, ...]:
        return self._items(secondary=True)

    @property
    def bounds(self) -> dict[Hashable, tuple[int, int | None]]:
        """(low, high) for each primary item that is not covered exactly once."""
        items, dropped = self._statement.entries.items, set(self._task.dropped)
        return {
            items[number]: bound for number, bound in self._statement.bounds.items() if number not in dropped
        }

    def _items(self, secondary: bool) -> tuple[Hashable, ...]:
        wanted = self._statement.is_secondary == secondary
        wanted[list(self._task.dropped)] = False
        return tuple(self._statement.entries.items[number] for number in wanted.nonzero()[0].tolist())

    def given(self, labels: Iterable[Any]) -> Problem:
        """Only the solutions that include these options. It shares the matrix, so it is cheap."""
        chosen, excluded, dropped = self._task
        return self._of(
            self._statement, Task(tuple({*chosen, *self._statement.numbers(labels)}), excluded, dropped)
        )

    def without(self, items: Iterable[Hashable]) -> Problem:
        """The problem in which these items are not covered at all. It shares the matrix too."""
        dropped = {*self._task.dropped, *self._statement.entries.numbers_of(items, "without")}
        return self._of(self._statement, self._task._replace(dropped=tuple(dropped)))

    @property
    def _subproblem(self) -> Subproblem:
        return self._statement.subproblem(self._task)

    def count(self, up_to: UpTo = None, **settings: Unpack[Settings]) -> int:
        """The exact number of solutions, or with up_to="symmetry" of their classes."""
        classes = self._wants_classes(up_to)
        with _run(settings, all_cores=True) as run:
            run.found = count(self._subproblem, _connected(run), classes)
        return run.found

    def solve(self, **settings: Unpack[Settings]) -> Solution | None:
        """One solution, or None if there is none. Another seed gives another, as a rule."""
        with _run(settings, "solve") as run:
            options = first_solution(self._subproblem, run)
            run.found = int(options is not None)
        return None if options is None else self._statement.solution(options)

    def solutions(
        self, limit: int | None = None, up_to: UpTo = None, **settings: Unpack[Settings]
    ) -> Iterator[Solution]:
        """The solutions, lazily and in constant memory; with up_to="symmetry", one of each class."""
        limit = None if limit is None else whole(limit, "limit")
        _run(settings)  # wrong settings are refused at once, though the clock starts with the first solution
        return self._stream(settings, self._wants_classes(up_to), limit)

    def _stream(self, settings: Settings, classes: bool, limit: int | None) -> Iterator[Solution]:
        from dlx.verbs.listing import batches

        with (
            Run(settings) as run,
            closing(batches(self._subproblem, _connected(run), classes, limit)) as source,
        ):
            for rows in source:
                yield from run.watched(self._statement.solutions(rows))

    def batches(self, **settings: Unpack[Settings]) -> Iterator[Array]:
        """All solutions, lazily, in arrays of one width: rows of ascending option numbers, padded with -1."""
        _run(settings)
        return self._batches(settings)

    def _batches(self, settings: Settings) -> Iterator[Array]:
        from dlx.verbs.listing import batches

        with Run(settings) as run, closing(batches(self._subproblem, _connected(run))) as source:
            for rows in source:
                yield from run.lend([self._statement.table(rows)] if len(rows) else [])

    def solve_each(
        self, givens: Iterable[Iterable[Any]], **settings: Unpack[Settings]
    ) -> list[Solution | None]:
        """What `given(labels).solve()` gives for each list of labels, and for small ones much sooner."""
        from dlx.verbs.each import solve_each

        solutions: list[Solution | None] = []
        with _run(settings, "solve_each", all_cores=True) as run:
            for rows, is_solved in solve_each(self._subproblem, self._chosen_by(givens), run):
                found = iter(self._statement.solutions(rows[is_solved]))
                solutions += [next(found) if solved else None for solved in is_solved.tolist()]
                run.found = len(solutions)
        return solutions

    def count_each(
        self, givens: Iterable[Iterable[Any]], limit: int | None = None, **settings: Unpack[Settings]
    ) -> list[int]:
        """What `given(labels).count()` gives for each list of labels. A count stops at `limit`."""
        from dlx.verbs.each import count_each

        limit, counts = None if limit is None else whole(limit, "limit"), list[int]()
        with _run(settings, "count_each", all_cores=True) as run:
            for found in count_each(self._subproblem, self._chosen_by(givens), limit, run):
                counts.append(found)
                run.found += 1
        return counts

    def _chosen_by(self, givens: Iterable[Iterable[Any]]) -> Iterator[tuple[int, ...]]:
        self._statement.require_plain("a list of givens")
        for number, labels in enumerate(iterable(givens, "givens")):
            try:
                yield tuple({*self._task.chosen, *self._statement.numbers(labels)})
            except InputError as error:
                raise InputError(f"givens, entry {number}: {error}") from None

    def cheapest(self, k: int = 1, **settings: Unpack[Settings]) -> list[tuple[float, Solution]]:
        """The k cheapest solutions as (cost, solution), cheapest first; fewer if there are not k."""
        k, run = whole(k, "k"), _run(settings, "cheapest")
        if self._statement.costs is None:
            raise InputError("cheapest: this problem has no costs")
        from dlx.verbs.cheapest import cheapest

        with run:
            try:
                best = cheapest(self._subproblem, self._statement.summed(self._statement.costs), k, run)
            except Stopped as stop:
                stop.best = [(cost, self._statement.solution(options)) for cost, options in stop.best]
                raise
            run.found = len(best)
        return [(cost, self._statement.solution(options)) for cost, options in best]

    def sample(self, k: int, seed: int | None = None, **settings: Unpack[Settings]) -> list[Solution]:  # type: ignore[misc]
        """k independent, exactly uniform solutions; none if there is no solution."""
        from dlx.verbs.sample import sample

        k, draws = whole(k, "k"), list[Solution]()
        with _run(cast(Settings, {**settings, "seed": seed}), "sample", all_cores=True) as run:
            for rows in sample(self._subproblem, k, None if seed is None else int(seed), run):
                draws += self._statement.solutions(rows)
                run.found = len(draws)
                run.check()
        return draws

    def estimate(self, **settings: Unpack[Settings]) -> Estimate:
        """The number of solutions and the time to count them, from about two seconds of trying."""
        from dlx.verbs.estimate import estimate

        with _run(settings, "estimate", all_cores=True) as run:
            return estimate(self._subproblem, run)

    def count_by(
        self, weights: Sequence[int] | Mapping[Any, int], **settings: Unpack[Settings]
    ) -> dict[int, int]:
        """The number of solutions with each total weight, ascending. Weights are whole numbers, by label."""
        from dlx.tallies.weights import checked_weights, count_by

        with _run(settings, "count_by", all_cores=True) as run:
            checked = checked_weights(self._statement.entries.labels, weights)
            return count_by(self._subproblem, self._statement.summed(checked), run)

    def frequencies(self, **settings: Unpack[Settings]) -> dict[Any, int]:
        """For the label of each option, how many solutions hold it."""
        from dlx.tallies.frequencies import frequencies

        with _run(settings, "frequencies", all_cores=True) as run:
            found = [*frequencies(self._subproblem, run), 0]
        places = self._statement.places(range(len(self._statement)))
        return {label: found[place] for label, place in zip(self._statement, places, strict=True)}

    def clues(self, solution: Iterable[Any], **settings: Unpack[Settings]) -> Solution:
        """Some of a solution's labels that leave it the only one, none of which can be spared."""
        from dlx.verbs.minimal import clues

        self.check(solution := listed(solution, "solution"))
        self._statement.require_plain("clues")
        with _run(settings, "clues") as run, partial_as(self._statement.solution):
            return self._statement.solution(clues(self._subproblem, self._statement.numbers(solution), run))

    def conflict(self, **settings: Unpack[Settings]) -> tuple[Hashable, ...] | None:
        """Primary items that cannot all be covered, none of which can be spared. None if it is solvable."""
        from dlx.verbs.minimal import conflict

        def named(numbers: Iterable[int]) -> tuple[Hashable, ...]:
            return tuple(self._statement.entries.items[number] for number in numbers)

        self._statement.require_plain("conflict")
        primary = self._statement.entries.numbers_of(self.primary, "primary")
        with _run(settings, "conflict") as run, partial_as(named):
            found = conflict(self._subproblem, primary, run)
        return None if found is None else named(found)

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
            for item in dropped.intersection(e.item if isinstance(e, Colored) else e for e in option):
                raise InputError(f"option {label!r} covers {item!r}, which is to be left open")
        check_cover(
            options, dict.fromkeys(self.primary, (1, 1)) | self.bounds, self.secondary, self._statement.spare
        )

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save in the format of the path's ending, so that `dlx.read` gives a problem with the same count."""
        from dlx.files.writers import write

        write(self._described(), path)

    def _described(self) -> Description:
        self._statement.require_plain("a matrix file")
        return self._statement.described(self._task)

    def _wants_classes(self, up_to: UpTo) -> bool:
        if up_to not in (None, "symmetry"):
            raise InputError(
                f"up_to: expected None or 'symmetry', got {up_to!r}; a bare matrix has no rotations"
            )
        if up_to and not self._statement.has_symmetries:
            raise InputError("up_to: a bare matrix has no geometry, and this one was given no symmetries")
        return up_to is not None


def _run(settings: Settings, local_verb: str | None = None, all_cores: bool = False) -> Run:
    """A `local_verb` takes neither a checkpoint nor a cluster."""
    run = Run(settings, all_cores=all_cores)
    if settings:
        registry.require_known(run.engine)
        if local_verb is not None:
            run.refuse(local_verb, "checkpoint", "cluster")
        if run.cluster is not None:
            registry.require_splitting(run.engine)
    return run


def _connected(run: Run) -> Run:
    """A cluster that does not answer is an error even where the search turns out too small to need it."""
    if run.cluster is not None:
        run.connect()
    return run
