"""The public face of hole filling."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Unpack, cast

import dlx
from dlx.driver import Driver
from dlx.formats import replacing
from dlx.queries.count import count
from dlx.queries.estimate import estimate
from dlx.queries.listing import batches, solutions
from dlx.queries.sample import sample
from dlx.runtime import UpTo
from puzzles import render
from puzzles.checks import boolean, located, one_of
from puzzles.conflicts import PuzzleDriver
from puzzles.geometry import MOVES, Moves
from puzzles.holes.filling import Filling
from puzzles.holes.grids import Grid, Grids, checked_grid
from puzzles.holes.solver import HoleSolver

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from dlx.explain import Report


class HoleFilling(render.Drawable):
    """The holes of `game_board` (its zeros) are to be filled with the pieces of `table` (its ones).

    A piece is used at most once and fills one hole exactly; with `share`, several pieces may fill a hole
    together. The solutions are the fillings of the most cells. Congruent pieces are interchangeable.
    """

    def __init__(
        self, game_board: ArrayLike, table: ArrayLike, moves: str = "one-sided", share: bool = False
    ) -> None:
        with located("share"):
            share = boolean(share)
        with located("moves"):
            allowed = one_of(moves, MOVES)
        self._grids = Grids(checked_grid(game_board, "game_board"), checked_grid(table, "table"), allowed)
        self._solver = HoleSolver(self._grids, share)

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
        with _driver("solve", settings) as run:
            run.working = "highs" if self.share else "matching"
            best = self._solver.optimum(run)
            run.found = 1
        return best

    def count(self, up_to: UpTo = None, **settings: Unpack[dlx.Settings]) -> int:
        """The number of best fillings."""
        with _driver("count", settings, up_to) as run:
            return count(self._solver.space(run), run)

    def solutions(
        self, limit: int | None = None, up_to: UpTo = None, **settings: Unpack[dlx.Settings]
    ) -> Iterator[Filling]:
        """The best fillings, lazily."""
        start = partial(_driver, "solutions", settings, up_to)
        fillings = solutions(start, self._solver.space, limit)
        if not self.share or settings.get("checkpoint") is not None:
            return fillings
        return islice(self._optimum_first(start), limit)

    def _optimum_first(self, start: Callable[[], Driver]) -> Iterator[Filling]:
        """A search may take very long to find the first, which the integer program has already given."""
        with start() as run:
            known = self._solver.optimum(run)
            yield from run.lend([known])
            with closing(batches(self._solver.space(run), run)) as found:
                for space, rows in found:
                    yield from run.watched(each for each in space.solutions(rows) if each != known)

    def sample(self, k: int, seed: int | None = None, **settings: Unpack[dlx.Settings]) -> list[Filling]:  # type: ignore[misc]
        """`k` independent, uniformly random best fillings."""
        with _driver("sample", cast("dlx.Settings", {**settings, "seed": seed})) as run:
            return sample(self._solver.space(run), k, run)

    def estimate(self, **settings: Unpack[dlx.Settings]) -> dlx.Estimate:
        """The number of best fillings and the time to count them, without the full search."""
        with _driver("estimate", settings) as run:
            return estimate(self._solver.space(run), run)

    def explain(self, **settings: Unpack[dlx.Settings]) -> Report:
        """A report: the sizes, what is forced, and what would fill more."""
        from puzzles.holes.explaining import report_on

        return report_on(self._solver, settings)

    @property
    def problem(self) -> dlx.Problem:
        """The exact-cover problem whose solutions are the best fillings."""
        with PuzzleDriver({}) as run:
            return self._solver.problem(run)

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


def _driver(verb: str, settings: dlx.Settings, up_to: object = None) -> Driver:
    asked = [] if up_to is None else ["up_to"]
    return PuzzleDriver(settings, verb, "a hole filling", *asked)
