"""`Packing`: the public face of a box-packing puzzle."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

import dlx
from dlx.driver import Driver
from dlx.formats import MAX_ENTRIES, replacing
from dlx.queries.count import count, count_by_grade, count_by_weight, frequencies
from dlx.runtime import UpTo
from puzzles import render
from puzzles.checks import boolean, integer, listed, located, shown, text
from puzzles.compile.cover import Cover
from puzzles.conflicts import PuzzleDriver, checked_up_to, require_compatible
from puzzles.files.entries import pieces_called
from puzzles.files.reading import OPTIONAL_KEYS, read_document, with_placed, without_cells
from puzzles.geometry import Cell
from puzzles.model import Placement, Puzzle
from puzzles.packing.spaces import PuzzleSpaces
from puzzles.tiling import Tiling

if TYPE_CHECKING:
    from dlx.explain import Report
    from puzzles.explain.inquiry import Inquiry
    from puzzles.packing.cards import Card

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
        values: str | Sequence[str] | None = None,
        choices: Iterable[Iterable[Sequence[int] | str]] | None = None,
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
        self.spaces = PuzzleSpaces(read_document(document, max_entries), max_entries)

    @classmethod
    def of(cls, puzzle: Puzzle, max_entries: int = MAX_ENTRIES) -> Packing:
        """For a puzzle that is already read."""
        return cls._over(PuzzleSpaces(puzzle, max_entries))

    @classmethod
    def _over(cls, spaces: PuzzleSpaces) -> Packing:
        packing = cls.__new__(cls)
        packing.spaces = spaces
        return packing

    @property
    def puzzle(self) -> Puzzle:
        """What was stated, as plain data."""
        return self.spaces.puzzle

    def count(
        self,
        up_to: UpTo = None,
        *,
        limit: int | None = None,
        separable: bool | None = None,
        **settings: Unpack[dlx.Settings],
    ) -> int:
        """The number of tilings, or of their classes up to "rotation" or "symmetry". It stops at `limit`.

        With `separable`, here and below, only the assemblies that come apart by sliding. By default it
        is as the puzzle's key of that name.
        """
        up_to, separable = checked_up_to(up_to), self._is_separable(separable)
        verb = "count" if limit is None else "a count with a limit"
        with self._driver(verb, settings, up_to, separable) as run:
            return count(self.spaces.searchable(run, up_to, separable), run, limit)

    def solve(self, *, separable: bool | None = None, **settings: Unpack[dlx.Settings]) -> Tiling | None:
        """One tiling, or None if there is none. `Stopped.best` may have [(cells covered, partial tiling)]."""
        separable = self._is_separable(separable)
        with self._driver("solve", settings, None, separable) as run:
            return self.spaces.solve(run, separable)

    def solutions(
        self,
        limit: int | None = None,
        up_to: UpTo = None,
        *,
        separable: bool | None = None,
        **settings: Unpack[dlx.Settings],
    ) -> Iterator[Tiling]:
        """The tilings, one at a time; with `up_to`, one of each class."""
        from dlx.queries.listing import solutions

        up_to, apart = checked_up_to(up_to), self._is_separable(separable)
        return solutions(
            lambda: self._driver("solutions", settings, up_to, apart),
            lambda run: self.spaces.searchable(run, up_to, apart),
            limit,
        )

    def cheapest(self, k: int = 1, **settings: Unpack[dlx.Settings]) -> list[tuple[float, Tiling]]:
        """The k cheapest as (cost, tiling). A piece costs 1 unless it states a `cost`."""
        from dlx.queries.cheapest import cheapest

        with self._driver("cheapest", settings, None, self.puzzle.separable) as run:
            costs = [] if self.spaces.disproof else self.spaces.cover_for(None).costs
            return cheapest(self.spaces.matrix(run), costs, k, run).best()

    def sample(self, k: int, seed: int | None = None, **settings: Unpack[dlx.Settings]) -> list[Tiling]:  # type: ignore[misc]
        """`k` independent tilings, each drawn exactly uniformly."""
        from dlx.queries.sample import sample

        seeded = cast(dlx.Settings, {**settings, "seed": seed})
        with self._driver("sample", seeded, None, self.puzzle.separable) as run:
            return sample(self.spaces.matrix(run), k, run)

    def estimate(self, **settings: Unpack[dlx.Settings]) -> dlx.Estimate:
        """About how many tilings there are, and how long it takes to count them."""
        from dlx.queries.estimate import estimate

        with self._driver("estimate", settings, None, self.puzzle.separable) as run:
            return estimate(self.spaces.searchable(run), run)

    def count_by(
        self, piece: str, *, separable: bool | None = None, **settings: Unpack[dlx.Settings]
    ) -> dict[int, int]:
        """The number of tilings with each number of copies of a piece, or of the pieces of a set."""
        puzzle, separable = self.puzzle, self._is_separable(separable)
        with located("by"):
            names = {each.name for each in pieces_called(puzzle.pieces, text(piece))}
        size, *other_sizes = {len(each.cells) for each in puzzle.pieces}
        with self._driver("count_by", settings, None, separable) as run:
            space = self.spaces.matrix(run, None, separable)
            if len(names) < len(puzzle.pieces) or other_sizes or puzzle.optional or puzzle.goal == "cover":
                return count_by_weight(space, [each.piece in names for each in space.statement], run).answer()
            # The area tells the number, and a plain count has more engines to choose from.
            total = count(space, run)
            return {len(puzzle.board) // size: total} if total else {}

    def count_by_set(
        self,
        up_to: UpTo = None,
        *,
        without_each: Iterable[Iterable[Sequence[int] | str | int]] | None = None,
        separable: bool | None = None,
        **settings: Unpack[dlx.Settings],
    ) -> dict[tuple[str, ...], int]:
        """For each choice of pieces that has a tiling, the count for those alone; the smallest first.

        `without_each` has groups of cells, as for `count_without_each`. A set must then have a tiling for
        every choice of open cells, and its count is that of its hardest choice.
        """
        from puzzles.packing.calendars import hardest_by_set
        from puzzles.packing.sets import count_by_set

        up_to, separable = checked_up_to(up_to), self._is_separable(separable)
        if without_each is None:
            with self._driver("count_by_set", settings, up_to, separable) as run:
                return count_by_set(self.spaces, up_to, separable, run).answer()
        with located("without_each"):
            groups = listed(without_each, "a list of groups of cells")
        with PuzzleDriver(settings, "count_by_set", "without_each", *self._features(up_to, separable)) as run:
            return hardest_by_set(self.spaces, groups, up_to, separable, run).answer()

    def count_without_each(
        self,
        *groups: Iterable[Sequence[int] | str | int],
        up_to: UpTo = None,
        separable: bool | None = None,
        **settings: Unpack[dlx.Settings],
    ) -> dict[tuple[Any, ...], int]:
        """The count for each choice of different cells to leave open, one from each group."""
        from puzzles.packing.open_cells import count_without_each

        up_to, separable = checked_up_to(up_to), self._is_separable(separable)
        with self._driver("count_without_each", settings, up_to, separable) as run:
            return count_without_each(self.spaces, groups, up_to, separable, run).answer()

    def count_by_level(self, up_to: UpTo = None, **settings: Unpack[dlx.Settings]) -> dict[int, int]:
        """How many assemblies come apart with each number of moves to the first separation."""
        up_to = checked_up_to(up_to)
        with self._driver("count_by_level", settings, up_to, separable=True) as run:
            graded = count_by_grade(self.spaces.matrix(run, up_to, separable=True, levels=True), run)
            return graded.map(lambda grades: {grade - 1: n for grade, n in grades.counts.items()}).answer()

    def highest_level(self, **settings: Unpack[dlx.Settings]) -> Tiling | None:
        """An assembly with the most such moves; None if none comes apart."""
        with self._driver("highest_level", settings, None, separable=True) as run:
            graded = count_by_grade(self.spaces.matrix(run, "symmetry", separable=True, levels=True), run)
            highest: Tiling | None = graded.map(lambda grades: grades.highest).answer()
        return highest

    def challenges(self, cards: int = 24, **settings: Unpack[dlx.Settings]) -> list[Card]:
        """Cards from easy to hard. Each has pieces `placed` that leave one `solution`, and a `grade`."""
        from puzzles.packing.cards import MOST_CARDS, challenges

        with located("cards"):
            cards = integer(cards, 1, MOST_CARDS)
        with self._driver("challenges", settings, None, self.puzzle.separable) as run:
            return challenges(self.spaces, cards, run).answer()

    def frequencies(
        self, *, separable: bool | None = None, **settings: Unpack[dlx.Settings]
    ) -> dict[Placement, int]:
        """For each placement, how many tilings have it."""
        separable = self._is_separable(separable)
        with self._driver("frequencies", settings, None, separable) as run:
            found = frequencies(self.spaces.matrix(run, None, separable), run)
            return {placement: found.get(placement, 0) for placement in self.spaces.cover.layout}

    def cell_frequencies(
        self, *, separable: bool | None = None, **settings: Unpack[dlx.Settings]
    ) -> dict[Cell, int]:
        """For each cell of the board, in reading order, how many tilings cover it."""
        from puzzles.packing.cell_counts import cell_frequencies

        separable = self._is_separable(separable)
        with self._driver("cell_frequencies", settings, None, separable) as run:
            return cell_frequencies(self.spaces, separable, run)

    def explain(self, **settings: Unpack[dlx.Settings]) -> Report:
        """A report on the sizes and the symmetry, and on why there is no tiling where there is none."""
        from puzzles.packing.explaining import report_on

        return report_on(self.spaces, settings)

    @property
    def problem(self) -> dlx.Problem:
        """The exact-cover problem, its options labelled by placement. The goal "most" needs a search."""
        with PuzzleDriver({}) as run:
            return dlx.Problem.over(self.spaces.stated(run))

    def given(self, placements: Iterable[Laid] | str) -> Packing:
        """The puzzle with these pieces laid: placements, tables of `piece` and `cells`, or a drawing."""
        return Packing._over(self.spaces.with_placed(with_placed(self.puzzle, placements)))

    def without(self, cells: Iterable[Sequence[int] | str]) -> Packing:
        """The puzzle with these cells, given by coordinates or by label, left open. It shares the matrix."""
        return Packing._over(self.spaces.with_board(without_cells(self.puzzle, cells)))

    def with_set(self, names: Iterable[str]) -> Packing:
        """The puzzle with just these pieces, as in a key of `count_by_set`: a copy repeats its name."""
        copies: Counter[str] = Counter()
        with located("set"):
            for name, times in Counter(map(text, listed(names, "a list of the pieces' names"))).items():
                for piece in pieces_called(self.puzzle.pieces, name):
                    copies[piece.name] += times
            return Packing.of(self.puzzle.with_set(copies), self.spaces.max_entries)

    def where(self, test: Callable[[Placement], object]) -> Packing:
        """The puzzle with only the placements that pass. Its symmetries are those that keep them."""
        if not callable(test):
            raise dlx.InputError(f"where: expected a function of a placement, found {shown(test)}")
        before, fitting = self.puzzle.allowed, self.spaces.cover.fitting
        allowed = frozenset(each for each in fitting if (before is None or each in before) and test(each))
        puzzle = replace(self.puzzle, allowed=allowed, stored=None)
        return Packing._over(PuzzleSpaces(puzzle, self.spaces.max_entries, Cover(puzzle, lambda: fitting)))

    def to_toml(self) -> str:
        """The text of a puzzle file that reads back as this puzzle."""
        from puzzles.files import toml

        return toml.dumps(self.puzzle)

    def write(self, path: str | PathLike[str]) -> None:
        """Save the puzzle as `.toml` or `.xmpuzzle`, or its matrix in a format of `dlx.Problem.write`."""
        from puzzles.files import burrtools

        ending = Path(path).suffix.lower()
        if ending in dlx.formats.ENDINGS:
            require_compatible(["a matrix file", *self._features(None, self.puzzle.separable)])
            self.problem.write(path)
            return
        with located(str(path)):
            if ending not in (".toml", ".xmpuzzle"):
                known = ", ".join([".toml", ".xmpuzzle", *dlx.formats.ENDINGS])
                raise dlx.InputError(f"the ending names no format; use one of {known}")
            data = self.to_toml().encode() if ending == ".toml" else burrtools.dumps(self.puzzle)
        with replacing(path) as file:
            file.write(data)

    def __repr__(self) -> str:
        puzzle = self.puzzle
        name = f" {puzzle.name!r}" if puzzle.name else ""
        sizes = f"{puzzle.lattice.name} lattice, cells: {len(puzzle.board)}, pieces: {len(puzzle.pieces)}"
        return f"<Packing{name}: {sizes}, goal: {puzzle.goal}>"

    def _panels(self) -> Sequence[render.Panel]:
        return render.puzzle_panels(self.puzzle)

    def _say_why_none(self, inquiry: Inquiry) -> None:
        from puzzles.packing.explaining import say_why_none

        say_why_none(self.spaces, inquiry)

    def _is_separable(self, asked: bool | None) -> bool:
        with located("separable"):
            return self.puzzle.separable if asked is None else boolean(asked)

    def _features(self, up_to: UpTo, separable: bool) -> list[str]:
        asked = {"up_to": up_to, "separable": separable}
        return [*self.puzzle.features, *(name for name, value in asked.items() if value)]

    def _driver(self, verb: str, settings: dlx.Settings, up_to: UpTo, separable: bool) -> Driver:
        return PuzzleDriver(settings, verb, *self._features(up_to, separable))
