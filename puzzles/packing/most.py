"""The goal "most": finding how few cells can stay empty. After that, the puzzle is an ordinary one.

Two attempts take turns. Asking `solve` for the largest area that is not ruled out is quickest
where the pieces fit snugly. Where many cells must stay empty, `cheapest` rules out many areas at once.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property

import numpy as np

import dlx
from dlx.runtime.floors import MOST
from dlx.runtime.retrying import Retrying
from dlx.runtime.run import Run
from dlx.runtime.scheduler import Scheduler
from puzzles.compile.cover import Cover
from puzzles.compile.placements import Placements
from puzzles.model.puzzle import Puzzle
from puzzles.proofs.sums import reachable


def least_empty(
    puzzle: Puzzle, cover: Cover, settings: dlx.Settings, may_be_tiled: Callable[[], bool]
) -> int:
    """The fewest cells that a tiling leaves empty. `may_be_tiled` is a cheap test of whether 0 can do."""
    # The first report of a resumed run must be that of its checkpoint.
    progress = settings.get("progress") if settings.get("checkpoint") is None else None
    with Run({"progress": progress}) as run:
        search = _AreaSearch(puzzle, cover, settings, run)
        try:
            if search.areas and search.areas[-1] == len(puzzle.board) and not may_be_tiled():
                search.areas.pop()
            search.finish()
        except dlx.Stopped as stop:
            if not search.areas:
                raise
            known = f"at least {search.covered} cells can be covered, and at most {search.areas[-1]}"
            raise dlx.Stopped(f"{stop}, when it was known only that {known}") from None
        finally:
            run.progress = None  # its end is not that of the caller's run
    return len(puzzle.board) - search.covered


class _AreaSearch:
    """Invariant: `covered` cells can be covered, and `areas`, ascending, has all larger ones that may be."""

    def __init__(self, puzzle: Puzzle, cover: Cover, settings: dlx.Settings, run: Run) -> None:
        self._puzzle, self._cover, self._run = puzzle, cover, run
        self._settings: dlx.Settings = {
            "threads": settings.get("threads"),
            "memory_limit": settings.get("memory_limit"),
        }
        self.covered = sum(len(placement.cells) for placement in puzzle.placed)
        self.areas = _areas(cover.layout, above=self.covered)
        self._at_first = len(self.areas)

    def finish(self) -> None:
        attempts = Retrying("solve", self._try_from_the_largest), Retrying("cheapest", self._optimize)
        if self.areas:
            for _ in Scheduler(attempts, lambda: MOST, self._run.clock.now).steps():
                self._run.check()

    def _try_from_the_largest(self) -> bool:
        while self.areas:
            area = self.areas[-1]
            trial = self._cover.build(len(self._puzzle.board) - area, []).given(self._puzzle.placed)
            if trial.solve(**self._settings) is None:
                self._narrow(0, area - 1)
            else:
                self._narrow(area, area)
        return True

    def _optimize(self) -> bool:
        try:
            best = self._priced.cheapest(**self._settings)
        except dlx.Stopped as stop:
            self._narrow(_area_of(stop.best), math.inf if stop.bound is None else -stop.bound)
            raise
        self._narrow(_area_of(best), _area_of(best))
        return True

    @cached_property
    def _priced(self) -> dlx.Problem:
        """Each placement earns its area."""
        layout = self._cover.layout
        costs = np.repeat([-len(piece.cells) for piece in layout.pieces], list(map(len, layout.cells)))
        return self._cover.build(None, [], costs.tolist()).given(self._puzzle.placed)

    def _narrow(self, covered: int, most: float) -> None:
        self.covered = max(self.covered, covered)
        self.areas = [area for area in self.areas if self.covered < area <= most]
        self._run.fraction = 0.99 * (1 - len(self.areas) / self._at_first)


def _area_of(best: list[tuple[float, tuple[object, ...]]]) -> int:
    return -int(best[0][0]) if best else 0


def _areas(layout: Placements, above: int) -> list[int]:
    """The areas to which some choice of the pieces that fit adds up."""
    reached = np.zeros(len(layout.board), dtype=bool)
    for cells in layout.cells:
        reached[cells] = True
    room = int(reached.sum())
    pairs = zip(layout.pieces, map(len, layout.cells), strict=True)
    sums = reachable(((len(piece.cells), min(places, piece.high or places)) for piece, places in pairs), room)
    return [area for area, bit in enumerate(f"{sums:b}"[::-1][: room + 1]) if bit == "1" and area > above]
