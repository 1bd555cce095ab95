"""`Packing`: the public face of a box-packing puzzle."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

import dlx
from dlx import limits
from dlx.errors import partial_as
from dlx.formats import MAX_ENTRIES, replacing
from dlx.runtime import UpTo
from puzzles import render
from puzzles.budget import checked_up_to, limited
from puzzles.checks import integer, located, shown
from puzzles.compile.cover import Cover
from puzzles.files.reading import OPTIONAL_KEYS, read_document, with_placed, without_cells
from puzzles.model import Placement, Puzzle
from puzzles.packing.solver import PackingSolver
from puzzles.tiling import Tiling

if TYPE_CHECKING:
    from puzzles.explain.inquiry import Inquiry
    from puzzles.explain.report import Report
    from puzzles.naive import Backtracker
    from puzzles.packing.cards import Card
    from puzzles.packing.separable import SeparableSolver

Laid = Placement | Mapping[str, Any]


class Packing(render.Drawable):
    """A board and the pieces to lay on it. The arguments are the keys of a puzzle file.

    >>> Packing(board="3x20", pieces="pentominoes").count(up_to="symmetry")
    2

    The verbs take the settings of `dlx.Problem`, and `engine="naive"` for the plain backtracker. A puzzle
    whose matrix would have more than `max_entries` entries is refused before any of it is built.
    """

    def __init__(
        self,
        board: object,
        pieces: object,
        *,
        lattice: str | None = None,
        moves: str | None = None,
        goal: str | None = None,
        wrap: str | None = None,
        rules: Iterable[str] | str | None = None,
        symmetric: str | None = None,
        colors: str | Sequence[str] | None = None,
        labels: str | Sequence[str] | None = None,
        placed: Iterable[Laid] | str | None = None,
        without: Iterable[Sequence[int] | str] | None = None,
        separable: bool | None = None,
        name: str | None = None,
        comment: str | None = None,
        max_entries: int = MAX_ENTRIES,
    ) -> None:
        arguments = locals()
        with located("max_entries"):
            max_entries = integer(max_entries, 1)
        document = {key: arguments[key] for key in ("board", "pieces", *OPTIONAL_KEYS)}
        self._solver = PackingSolver(read_document(document, max_entries), max_entries)

    @classmethod
    def _around(cls, solver: PackingSolver) -> Packing:
        packing = cls.__new__(cls)
        packing._solver = solver
        return packing

    def count(
        self, up_to: UpTo = None, *, separable: bool | None = None, **settings: Unpack[dlx.Settings]
    ) -> int:
        """The number of tilings, or of their classes up to "rotation" or "symmetry".

        With `separable`, here and below, only the assemblies that come apart by sliding. By default it
        is as the puzzle's key of that name.
        """
        up_to = checked_up_to(up_to)
        if self._is_separable(separable):
            return self._separable().count(up_to, settings)
        if settings.get("engine") == "naive":
            return self._backtracker().count(up_to, **settings)
        return self._solver.count(up_to, settings)

    def solve(self, *, separable: bool | None = None, **settings: Unpack[dlx.Settings]) -> Tiling | None:
        """One tiling, or None if there is none."""
        if settings.get("engine") == "naive":
            return next(iter(list(self.solutions(1, separable=separable, **settings))), None)
        if self._is_separable(separable):
            return self._separable().solve(settings)
        return self._solver.solve(settings)

    def solutions(
        self,
        limit: int | None = None,
        up_to: UpTo = None,
        *,
        separable: bool | None = None,
        **settings: Unpack[dlx.Settings],
    ) -> Iterator[Tiling]:
        """The tilings, one at a time; with `up_to`, one of each class."""
        up_to = checked_up_to(up_to)
        if self._is_separable(separable):
            return self._separable().solutions(limit, up_to, settings)
        if settings.get("engine") == "naive":
            return self._backtracker().solutions(limit, up_to, **settings)
        return self._solver.solutions(limit, up_to, settings)

    def cheapest(self, k: int = 1, **settings: Unpack[dlx.Settings]) -> list[tuple[float, Tiling]]:
        """The k cheapest as (cost, tiling). A piece costs 1 unless it states a `cost`."""
        return self._solver.cheapest(k, settings)

    def sample(self, k: int, seed: int | None = None, **settings: Unpack[dlx.Settings]) -> list[Tiling]:  # type: ignore[misc]
        """`k` independent tilings, each drawn exactly uniformly."""
        tilings, puzzle = [], self._puzzle
        with limited(cast(dlx.Settings, {**settings, "seed": seed})) as inner:
            for solution in self._solver.prepared(None, inner).sample(k, **inner):
                limits.check()
                tilings.append(Tiling(solution, puzzle))
        return tilings

    def estimate(self, **settings: Unpack[dlx.Settings]) -> dlx.Estimate:
        """About how many tilings there are, and how long it takes to count them."""
        with limited(settings) as inner:
            return self._solver.prepared(None, inner).estimate(**inner)

    def count_by(self, piece: str, **settings: Unpack[dlx.Settings]) -> dict[int, int]:
        """The number of tilings with each number of copies of a piece, or of the pieces of a set."""
        from puzzles.packing.tallies import count_by

        return count_by(self._solver, piece, settings)

    def count_by_set(
        self, up_to: UpTo = None, *, separable: bool | None = None, **settings: Unpack[dlx.Settings]
    ) -> dict[tuple[str, ...], int]:
        """For each choice of pieces that has a tiling, the count for those alone; the smallest first."""
        from puzzles.packing.sets import count_by_set

        return count_by_set(self._solver, checked_up_to(up_to), self._is_separable(separable), settings)

    def count_without_each(
        self,
        *groups: Iterable[Sequence[int] | str | int],
        up_to: UpTo = None,
        separable: bool | None = None,
        **settings: Unpack[dlx.Settings],
    ) -> dict[tuple[Any, ...], int]:
        """The count for each choice of different cells to leave open, one from each group."""
        from puzzles.packing.open_cells import count_without_each

        return count_without_each(
            self._solver, groups, checked_up_to(up_to), self._is_separable(separable), settings
        )

    def count_by_level(self, up_to: UpTo = None, **settings: Unpack[dlx.Settings]) -> dict[int, int]:
        """How many assemblies come apart with each number of moves to the first separation."""
        with partial_as(lambda levels: levels.counts):
            return self._separable().levels(checked_up_to(up_to), settings).counts

    def highest_level(self, **settings: Unpack[dlx.Settings]) -> Tiling | None:
        """An assembly with the most such moves; None if none comes apart."""
        with partial_as(lambda levels: levels.highest and Tiling(levels.highest, self._puzzle)):
            highest = self._separable().levels("symmetry", settings).highest
        return None if highest is None else Tiling(highest, self._puzzle)

    def challenges(self, cards: int = 24, **settings: Unpack[dlx.Settings]) -> list[Card]:
        """Cards from easy to hard. Each has pieces `placed` that leave one `solution`, and a `grade`."""
        from puzzles.packing.cards import MOST_CARDS, challenges

        with located("cards"):
            cards = integer(cards, 1, MOST_CARDS)
        return challenges(self._solver, cards, settings)

    def frequencies(self, **settings: Unpack[dlx.Settings]) -> dict[Placement, int]:
        """For each placement, how many tilings have it."""
        from puzzles.packing.tallies import frequencies

        return frequencies(self._solver, settings)

    def explain(self, **settings: Unpack[dlx.Settings]) -> Report:
        """A report on the sizes and the symmetry, and on why there is no tiling where there is none."""
        from puzzles.packing.explaining import report_on

        return report_on(self._solver, settings)

    @property
    def problem(self) -> dlx.Problem:
        """The exact-cover problem, its options labelled by placement. The goal "most" needs a search."""
        return self._solver.problem(None, {})

    def given(self, placements: Iterable[Laid] | str) -> Packing:
        """The puzzle with these pieces laid: placements, tables of `piece` and `cells`, or a drawing."""
        return Packing._around(self._solver.with_placed(with_placed(self._puzzle, placements)))

    def without(self, cells: Iterable[Sequence[int] | str]) -> Packing:
        """The puzzle with these cells, given by coordinates or by label, left open. It shares the matrix."""
        return Packing._around(self._solver.with_board(without_cells(self._puzzle, cells)))

    def where(self, test: Callable[[Placement], object]) -> Packing:
        """The puzzle with only the placements that pass. Its symmetries are those that keep them."""
        if not callable(test):
            raise dlx.InputError(f"where: expected a function of a placement, found {shown(test)}")
        before, fitting = self._puzzle.allowed, self._solver.cover.fitting
        allowed = frozenset(each for each in fitting if (before is None or each in before) and test(each))
        puzzle = replace(self._puzzle, allowed=allowed, stored=None)
        return Packing._around(
            PackingSolver(puzzle, self._solver.max_entries, Cover(puzzle, lambda: fitting))
        )

    def to_toml(self) -> str:
        """The text of a puzzle file that reads back as this puzzle."""
        from puzzles.files import toml

        return toml.dumps(self._puzzle)

    def write(self, path: str | PathLike[str]) -> None:
        """Save the puzzle as `.toml` or `.xmpuzzle`, or its matrix in a format of `dlx.Problem.write`."""
        from puzzles.files import burrtools

        ending = Path(path).suffix.lower()
        if ending in dlx.formats.ENDINGS:
            if self._puzzle.separable:
                raise dlx.InputError(f"{path}: a matrix cannot hold the key 'separable'; write .toml instead")
            self.problem.write(path)
            return
        with located(str(path)):
            if ending not in (".toml", ".xmpuzzle"):
                known = ", ".join([".toml", ".xmpuzzle", *dlx.formats.ENDINGS])
                raise dlx.InputError(f"the ending names no format; use one of {known}")
            data = self.to_toml().encode() if ending == ".toml" else burrtools.dumps(self._puzzle)
        with replacing(path) as file:
            file.write(data)

    def __repr__(self) -> str:
        puzzle = self._puzzle
        name = f" {puzzle.name!r}" if puzzle.name else ""
        sizes = f"{puzzle.lattice.name} lattice, cells: {len(puzzle.board)}, pieces: {len(puzzle.pieces)}"
        return f"<Packing{name}: {sizes}, goal: {puzzle.goal}>"

    def _panels(self) -> Sequence[render.Panel]:
        return render.puzzle_panels(self._puzzle)

    @property
    def _puzzle(self) -> Puzzle:
        return self._solver.puzzle

    def _say_why_none(self, inquiry: Inquiry) -> None:
        from puzzles.packing.explaining import say_why_none

        say_why_none(self._solver, inquiry)

    def _is_separable(self, asked: bool | None) -> bool:
        return self._puzzle.separable if asked is None else asked

    def _separable(self) -> SeparableSolver:
        from puzzles.packing.separable import SeparableSolver

        return SeparableSolver(self._solver)

    def _backtracker(self) -> Backtracker:
        from puzzles.naive import Backtracker

        return Backtracker(self)


def packing_for(puzzle: Puzzle, max_entries: int = MAX_ENTRIES) -> Packing:
    """For the rest of the package, which has puzzles that are already read."""
    return Packing._around(PackingSolver(puzzle, max_entries))


def solver_of(packing: Packing) -> PackingSolver:
    return packing._solver
