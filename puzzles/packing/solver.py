"""From a puzzle to the exact-cover problem that is searched for it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from typing import Protocol

import dlx
from dlx.adapters import priced
from dlx.errors import NotThisWay
from dlx.runtime import OutOfMemory, UpTo
from puzzles.boxes.box import Box
from puzzles.budget import limited, listed_within
from puzzles.checks import shown
from puzzles.compile.cover import Cover
from puzzles.geometry import Shape
from puzzles.model import Placement, Puzzle
from puzzles.packing.scaling import Scaling
from puzzles.proofs.disproof import disprove
from puzzles.tiling import Tiling

Placements = tuple[Placement, ...]


class Shortcut(Protocol):
    """A way to answer that need not build the puzzle's matrix."""

    def count(self, up_to: UpTo, settings: dlx.Settings) -> int: ...

    def solve(self, settings: dlx.Settings) -> Placements | None: ...

    def solutions(self, limit: int | None, up_to: UpTo, settings: dlx.Settings) -> Iterator[Placements]: ...


class _Scaled:
    def __init__(self, scaling: Scaling, small: PackingSolver) -> None:
        self._scaling, self._small = scaling, small

    def count(self, up_to: UpTo, settings: dlx.Settings) -> int:
        return self._small.count(up_to, settings)

    def solve(self, settings: dlx.Settings) -> Placements | None:
        tiling = self._small.solve(settings)
        return None if tiling is None else self._scaling.enlarged(tiling.placements)

    def solutions(self, limit: int | None, up_to: UpTo, settings: dlx.Settings) -> Iterator[Placements]:
        return (
            self._scaling.enlarged(each.placements) for each in self._small.solutions(limit, up_to, settings)
        )


class PackingSolver:
    """Keeps what has been worked out about one puzzle. Each part is built when needed, under the limits."""

    def __init__(
        self, puzzle: Puzzle, max_entries: int, cover: Cover | None = None, whole: Cover | None = None
    ) -> None:
        self.puzzle, self.max_entries = puzzle, max_entries
        # That of this puzzle's board. A matrix that is too large is refused now, unless there is a shortcut.
        self.cover = cover or Cover.of(puzzle, max_entries, later=self._shortcut is not None)
        if puzzle.symmetric:
            self.cover.group  # noqa: B018  which refuses a motion that does not keep the puzzle
        self._whole = whole or self.cover  # of the board as it was before cells were left open
        self._most_empty = puzzle.max_holes  # under the goal "most", None until a search has found it
        self._best: Tiling | None = None  # what that search found
        self._problems: dict[str | None, dlx.Problem] = {}

    def with_placed(self, puzzle: Puzzle) -> PackingSolver:
        """For the same puzzle with more pieces laid. It shares the matrix."""
        return PackingSolver(puzzle, self.max_entries, self.cover, self._whole)

    def with_board(self, puzzle: Puzzle) -> PackingSolver:
        """For the same puzzle on a part of its board. It shares the matrix."""
        if puzzle.goal == "cover":  # what sticks out is another part
            if puzzle.allowed is not None:
                raise dlx.InputError('under the goal "cover", leave cells open before `where`, and not after')
            return PackingSolver(puzzle, self.max_entries)
        cover = Cover(puzzle, partial(self._whole.within, puzzle.board))
        return PackingSolver(puzzle, self.max_entries, cover, self._whole)

    @cached_property
    def keeping_groups(self) -> PackingSolver:
        """For taking apart, where a symmetry may not exchange pieces of different groups."""
        cover = self.cover.keeping_groups()
        if cover is self.cover:
            return self
        whole = None if self._whole is self.cover else self._whole.keeping_groups()
        return PackingSolver(self.puzzle, self.max_entries, cover, whole)

    @cached_property
    def disproof(self) -> str | None:
        for laid in self.puzzle.placed if self.puzzle.needs_own_matrix else ():
            if laid not in self.cover.layout:
                return f"Piece {shown(laid.piece)} is laid at {list(laid.cells[0])}, where it may not lie."
        try:
            return None if self.puzzle.goal == "cover" else disprove(self.puzzle, self.cover)
        except (dlx.InputError, OutOfMemory):  # the matrix is too large, and the shortcut must do without it
            if self._shortcut is None:
                raise
            return None

    @cached_property
    def has_matrix(self) -> bool:
        """False for a puzzle that only its shortcut can answer."""
        try:
            return self._shortcut is None or self.cover.layout is not None
        except (dlx.InputError, OutOfMemory):
            return False

    @cached_property
    def _shortcut(self) -> Shortcut | None:
        puzzle = self.puzzle
        if scaling := Scaling.of(puzzle):
            return _Scaled(scaling, PackingSolver(scaling.small, self.max_entries))
        if box := Box.of(puzzle):
            from puzzles.boxes.solver import BoxSolver

            return BoxSolver(
                box, partial(self.prepared, settings={}) if box.entries <= self.max_entries else None
            )
        return None

    def count(self, up_to: UpTo, settings: dlx.Settings) -> int:
        with limited(settings) as inner:
            if shortcut := self._shortcut_under(inner):
                with self._or_else_by_matrix():
                    return shortcut.count(up_to, inner)
            return self.prepared(up_to, inner).count(up_to and "symmetry", **inner)

    def solve(self, settings: dlx.Settings) -> Tiling | None:
        with limited(settings) as inner:
            any_will_do = not any(map(inner.get, ("engine", "seed", "checkpoint", "cluster")))
            if self.puzzle.goal == "most" and any_will_do and not self.disproof:
                self._settle_most(inner)
                if self._best is not None:
                    return self._best
            shortcut = self._shortcut_under(inner)
            solution = shortcut.solve(inner) if shortcut else self.prepared(None, inner).solve(**inner)
        return None if solution is None else Tiling(solution, self.puzzle)

    def solutions(self, limit: int | None, up_to: UpTo, settings: dlx.Settings) -> Iterator[Tiling]:
        def search(inner: dlx.Settings) -> Iterator[Placements]:
            return self.prepared(up_to, inner).solutions(limit, up_to and "symmetry", **inner)

        def search_by(shortcut: Shortcut, inner: dlx.Settings) -> Iterator[Placements]:
            with self._or_else_by_matrix():
                yield from shortcut.solutions(limit, up_to, inner)
                return
            yield from search(inner)

        shortcut = self._shortcut_under(settings)
        found = listed_within(settings, limit, partial(search_by, shortcut) if shortcut else search)
        return (Tiling(solution, self.puzzle) for solution in found)

    def cheapest(self, k: int, settings: dlx.Settings) -> list[tuple[float, Tiling]]:
        with limited(settings) as inner:
            try:
                problem = self.prepared(None, inner)
            except dlx.Stopped as stop:  # what the search for the most has found are no costs
                raise dlx.Stopped(str(stop)) from None
            try:
                best = priced(problem, [] if self.disproof else self.cover_for(None).costs).cheapest(
                    k, **inner
                )
            except dlx.Stopped as stop:
                stop.best = [(cost, Tiling(solution, self.puzzle)) for cost, solution in stop.best]
                raise
        return [(cost, Tiling(solution, self.puzzle)) for cost, solution in best]

    def _shortcut_under(self, settings: dlx.Settings) -> Shortcut | None:
        return self._shortcut if settings.get("engine") in (None, "auto") else None

    @contextmanager
    def _or_else_by_matrix(self) -> Iterator[None]:
        """The block ends quietly if the shortcut declines, as for a checkpoint that the matrix has made."""
        try:
            yield
        except NotThisWay:
            if not self.has_matrix:
                raise

    def prepared(self, up_to: UpTo, settings: dlx.Settings) -> dlx.Problem:
        """The problem to search. Where a proof shows that there is no tiling, the matrix is not built."""
        require_matrix_engine(settings)
        if self.disproof:
            return dlx.Problem([], primary=["an item that nothing covers"], symmetries=[])
        return self.problem(up_to, settings)

    def problem(self, up_to: UpTo, settings: dlx.Settings) -> dlx.Problem:
        """The problem with the symmetries that `up_to` names. The goal "most" takes a search to state."""
        self._settle_most(settings)
        if up_to not in self._problems:
            problem = self._on_the_empty_board(up_to)
            self._problems[up_to] = problem.given(self.puzzle.placed) if self.puzzle.placed else problem
        return self._problems[up_to]

    def _settle_most(self, settings: dlx.Settings) -> None:
        if self.puzzle.goal == "most" and self._most_empty is None:
            from puzzles.packing.most import best_packing

            self._best = best_packing(self.puzzle, self.cover, settings, self._may_be_tiled)
            self._most_empty = len(self.puzzle.board) - sum(len(each.cells) for each in self._best.placements)

    def cover_for(self, up_to: UpTo) -> Cover:
        """The one whose placements are the options of `problem`."""
        # What is left of a board has its own symmetries.
        return self.cover if up_to or self.puzzle.needs_own_matrix else self._whole

    def _on_the_empty_board(self, up_to: UpTo) -> dlx.Problem:
        if self.cover_for(up_to) is self.cover:
            return self.cover.problem(self._most_empty, rotations_only=up_to == "rotation")
        return self._on_the_whole_board(0)

    def leaving_open(self, cells: int) -> dlx.Problem:
        """The problem, for a caller who will drop at least so many of its cells."""
        return self._on_the_whole_board(cells).given(self.puzzle.placed)

    def _on_the_whole_board(self, left_open: int) -> dlx.Problem:
        dropped = [cell for cell in self._whole.puzzle.board.cells if cell not in self.puzzle.board]
        # Dropped cells are not spare ones, so the bound is that of the board which is left.
        return self._whole.problem(self.cover.spare(self._most_empty, left_open)).without(dropped)

    def _may_be_tiled(self) -> bool:
        puzzle = self.puzzle
        pieces = tuple(replace(piece, low=0) for piece in puzzle.pieces)
        puzzle = replace(puzzle, symmetric=None)
        whole = replace(puzzle, board=Shape(puzzle.lattice, puzzle.board.array), pieces=pieces, goal="tile")
        return not PackingSolver(whole, self.max_entries).disproof


def require_matrix_engine(settings: dlx.Settings) -> None:
    if settings.get("engine") == "naive":
        raise dlx.InputError("the naive engine can count and list tilings, and nothing else")
