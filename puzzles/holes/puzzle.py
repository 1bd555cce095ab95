"""The public face of hole filling."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, cast

import numpy as np

import dlx
from dlx import limits
from dlx.formats import replacing
from dlx.runtime import Run, UpTo
from puzzles import render
from puzzles.budget import limited, listed_within
from puzzles.checks import located, one_of, shown
from puzzles.geometry import MOVES, Moves
from puzzles.holes.filling import Filling
from puzzles.holes.grids import Grid, Grids, checked_grid
from puzzles.holes.solver import HoleSolver

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from puzzles.explain import Report


class HoleFilling(render.Drawable):
    """The holes of `game_board` (its zeros) are to be filled with the pieces of `table` (its ones).

    A piece is used at most once and fills one hole exactly; with `share`, several pieces may fill a hole
    together. The solutions are the fillings of the most cells. Congruent pieces are interchangeable.
    """

    def __init__(
        self, game_board: ArrayLike, table: ArrayLike, moves: str = "one-sided", share: bool = False
    ) -> None:
        if not isinstance(share, bool | np.bool_):
            raise dlx.InputError(f"share must be true or false, not {shown(share)}")
        with located("moves"):
            allowed = one_of(moves, MOVES)
        self._grids = Grids(checked_grid(game_board, "game_board"), checked_grid(table, "table"), allowed)
        self._solver = HoleSolver(self._grids, bool(share))

    @property
    def game_board(self) -> Grid:
        return self._grids.board

    @property
    def table(self) -> Grid:
        return self._grids.table

    @property
    def moves(self) -> Moves:
        return self._grids.moves

    @property
    def share(self) -> bool:
        return self._solver.share

    def __repr__(self) -> str:
        sizes = f"{len(self._grids.holes)} holes, {len(self._grids.pieces)} pieces"
        return f"<HoleFilling: {sizes}, moves={self.moves!r}, share={self.share}>"

    def filled(self, **settings: Unpack[dlx.Settings]) -> int:
        """The most cells that can be filled."""
        return self.solve(**settings).filled

    def solve(self, **settings: Unpack[dlx.Settings]) -> Filling:
        """One best filling. Where no piece fits, that is the filling without pieces."""
        with Run(settings) as run:
            run.refuse("one best filling", "checkpoint", "cluster")
            run.working = "highs" if self.share else "matching"
            best = self._solver.optimum(settings)
            run.found = 1
        return best

    def count(self, up_to: UpTo = None, **settings: Unpack[dlx.Settings]) -> int:
        """The number of best fillings."""
        _check(settings, up_to)
        with limited(settings) as inner:
            return self._solver.problem(inner).count(**inner)

    def solutions(
        self, limit: int | None = None, up_to: UpTo = None, **settings: Unpack[dlx.Settings]
    ) -> Iterator[Filling]:
        """The best fillings, lazily."""
        _check(settings, up_to)

        def search(inner: dlx.Settings) -> Iterator[Filling]:
            solutions = self._solver.problem(inner).solutions(limit, **inner)
            fillings = (Filling._of(labels, self._grids) for labels in solutions)
            if not self.share or settings.get("checkpoint") is not None:
                return fillings
            # A search may take very long to find the first, which the integer program has already given.
            known = self._solver.optimum(inner)
            return islice(chain([known], (filling for filling in fillings if filling != known)), limit)

        return listed_within(settings, limit, search)

    def sample(self, k: int, seed: int | None = None, **settings: Unpack[dlx.Settings]) -> list[Filling]:  # type: ignore[misc]
        """`k` independent, uniformly random best fillings."""
        seeded = cast("dlx.Settings", {**settings, "seed": seed})
        _check(seeded)
        fillings = []
        with limited(seeded) as inner:
            for labels in self._solver.problem(inner).sample(k, **inner):
                limits.check()
                fillings.append(Filling._of(labels, self._grids))
        return fillings

    def estimate(self, **settings: Unpack[dlx.Settings]) -> dlx.Estimate:
        """The number of best fillings and the time to count them, without the full search."""
        _check(settings)
        with limited(settings) as inner:
            return self._solver.problem(inner).estimate(**inner)

    def explain(self, **settings: Unpack[dlx.Settings]) -> Report:
        """A report: the sizes, what is forced, and what would fill more."""
        from puzzles.holes.explaining import report_on

        return report_on(self._solver, settings)

    @property
    def problem(self) -> dlx.Problem:
        """The exact-cover problem whose solutions are the best fillings."""
        return self._solver.problem({})

    def write(self, path: str | os.PathLike[str]) -> None:
        """Save the puzzle as .json, or its problem under an ending that `dlx.Problem.write` takes."""
        from puzzles.files.json import dumps_holes

        if Path(path).suffix.lower() == ".json":
            with replacing(path) as file:
                file.write(dumps_holes((self.game_board, self.table), self.moves, self.share).encode())
        elif Path(path).suffix.lower() in dlx.formats.ENDINGS:
            self.problem.write(path)
        else:
            endings = ", ".join([".json", *dlx.formats.ENDINGS])
            raise dlx.InputError(f"{path}: a hole filling can be written only as {endings}")

    def _panels(self) -> Sequence[render.Panel]:
        board, table = Filling((), self._grids)._panels()
        return [board, replace(table, placements=table.unused, unused=())]


def _check(settings: dlx.Settings, up_to: object = None) -> None:
    if up_to is not None:
        raise dlx.InputError("hole fillings are counted as they lie, not up to rotation or symmetry")
    if settings.get("engine") == "naive":
        raise dlx.InputError("the naive engine takes packings, not hole fillings")
