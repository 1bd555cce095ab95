"""The verbs of a packing, for only the assemblies that come apart."""

from collections.abc import Iterator, Sequence
from itertools import islice

import dlx
from dlx.adapters import summed
from dlx.runtime import Run, UpTo
from puzzles.budget import for_trial, limited, listed_within
from puzzles.compile.placements import Placements
from puzzles.disassembly import separable
from puzzles.disassembly.assembly import comes_apart, require_slides
from puzzles.model import Placement
from puzzles.packing.solver import PackingSolver
from puzzles.tiling import Tiling


class SeparableSolver:
    def __init__(self, solver: PackingSolver) -> None:
        require_slides(solver.puzzle)
        self._solver, self._puzzle = solver.keeping_groups, solver.puzzle

    def count(self, up_to: UpTo, settings: dlx.Settings) -> int:
        if settings.get("engine") == "naive":
            return sum(1 for _ in self.solutions(None, up_to, settings))
        return self.census(up_to, settings).separable

    def census(self, up_to: UpTo, settings: dlx.Settings) -> separable.Census:
        with limited(settings) as inner:
            return separable.count_separable(
                self._puzzle, *self._stated(up_to, inner), up_to is not None, inner
            )

    def levels(self, up_to: UpTo, settings: dlx.Settings) -> separable.Levels:
        with limited(settings) as inner:
            return separable.count_levels(self._puzzle, *self._stated(up_to, inner), up_to is not None, inner)

    def count_by(self, weights: Sequence[int], up_to: UpTo, run: Run) -> dict[int, int]:
        options, problem = self._stated(up_to, for_trial(run.settings))
        assemblies = separable.separable_assemblies(self._puzzle, options, problem, up_to is not None, run)
        return assemblies.count_by(summed(problem, weights))

    def solve(self, settings: dlx.Settings) -> Tiling | None:
        with limited(settings) as inner:
            placements = separable.first_separable(self._puzzle, *self._stated(None, inner), inner)
        return None if placements is None else Tiling(placements, self._puzzle)

    def solutions(self, limit: int | None, up_to: UpTo, settings: dlx.Settings) -> Iterator[Tiling]:
        def search(inner: dlx.Settings) -> Iterator[tuple[Placement, ...]]:
            if inner.get("engine") == "naive":
                return islice(self._by_backtracking(up_to, inner), limit)
            return separable.separable_solutions(
                self._puzzle, *self._stated(up_to, inner), up_to is not None, limit, inner
            )

        return (Tiling(placements, self._puzzle) for placements in listed_within(settings, limit, search))

    def _stated(self, up_to: UpTo, settings: dlx.Settings) -> tuple[Placements, dlx.Problem]:
        return self._solver.cover_for(up_to).layout, self._solver.prepared(up_to, settings)

    def _by_backtracking(self, up_to: UpTo, settings: dlx.Settings) -> Iterator[tuple[Placement, ...]]:
        from puzzles.naive import Backtracker

        # It would take for one class two assemblies of which only one comes apart.
        if up_to and any(piece.groups for piece in self._puzzle.pieces):
            raise dlx.InputError("the naive engine does not know which symmetries keep the pieces' groups")
        for tiling in Backtracker(self).solutions(None, up_to, **settings):
            if comes_apart(self._puzzle, tiling.placements, for_trial(settings)):
                yield tiling.placements
