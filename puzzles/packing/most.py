"""The goal "most": finding how few cells can stay empty. After that, the puzzle is an ordinary one.

Two attempts take turns. Asking `solve` for the largest area that is not ruled out is quickest
where the pieces fit snugly. Where many cells must stay empty, `cheapest` rules out many areas at once.
"""

import math
from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np

import dlx
from dlx.adapters import CheapestAttempt, MatrixAttempt
from dlx.protocol import Verb
from dlx.runtime import Run, Steps
from dlx.scheduling import Attempt, Scheduler
from puzzles.compile.cover import Cover
from puzzles.compile.placements import Placements
from puzzles.model import Placement, Puzzle
from puzzles.proofs.sums import reachable
from puzzles.tiling import Tiling

_BUILDING_PER_ENTRY = 150  # nominal nanoseconds


def best_packing(
    puzzle: Puzzle, cover: Cover, settings: dlx.Settings, may_be_tiled: Callable[[], bool]
) -> Tiling:
    """One that leaves the fewest cells empty. `may_be_tiled` is a cheap test of whether that can be none."""
    # The first report of a resumed run must be that of its checkpoint.
    progress = settings.get("progress") if settings.get("checkpoint") is None else None
    threads, memory_limit = settings.get("threads"), settings.get("memory_limit")
    with Run({"progress": progress, "threads": threads, "memory_limit": memory_limit}) as run:
        search = _AreaSearch(puzzle, cover, run)
        try:
            if search.areas and search.areas[-1] == len(puzzle.board) and not may_be_tiled():
                search.areas.pop()
            search.finish()
        except dlx.Stopped as stop:
            search.update()
            most = max(search.areas, default=search.covered)
            known = f"at least {search.covered} cells can be covered, and at most {most}"
            partly = dlx.Stopped(f"{stop}, when it was known only that {known}")
            partly.best, partly.bound = [(search.covered, Tiling(search.best, puzzle))], most
            raise partly from None
        finally:
            run.progress = None  # its end is not that of the caller's run
    return Tiling(search.best, puzzle)


class _AreaSearch:
    """Invariant: `best` is a packing, and `areas`, ascending, has all the larger areas that one may cover."""

    def __init__(self, puzzle: Puzzle, cover: Cover, run: Run) -> None:
        self._puzzle, self._cover, self._run = puzzle, cover, run
        self.best, self.covered = puzzle.placed, _area(puzzle.placed)
        self.areas = _areas(cover.layout, above=self.covered)
        self._at_first = len(self.areas)
        self._set_up = _BUILDING_PER_ENTRY * sum(cells.size for cells in cover.layout.cells)
        self._cheapest = CheapestAttempt(run, self._priced, self._set_up)

    def finish(self) -> None:
        scheduler = Scheduler[Attempt]([_Solving(self), self._cheapest])
        scheduler.threads, scheduler.memory_limit = self._run.threads, self._run.memory_limit
        with closing(scheduler.steps()) as steps:
            while self.areas and next(steps, True) is None:
                self.update()
                self._run.check()
        if scheduler.winner is self._cheapest:
            self.update()

    def update(self) -> None:
        if news := self._cheapest.news():
            solution, bound = news
            self.narrow(solution or (), math.inf if bound is None else -bound)

    def narrow(self, packing: tuple[Placement, ...], most: float) -> None:
        if _area(packing) > self.covered:
            self.best, self.covered = packing, _area(packing)
        self.areas = [area for area in self.areas if self.covered < area <= most]
        self._run.fraction = 0.99 * (1 - len(self.areas) / max(self._at_first, 1))

    def trial(self, area: int) -> MatrixAttempt:
        return MatrixAttempt(Verb.FIRST, self._run, partial(self._covering, area), self._set_up, 0)

    def _covering(self, area: int) -> dlx.Problem:
        return self._cover.build(len(self._puzzle.board) - area, []).given(self._puzzle.placed)

    def _priced(self) -> dlx.Problem:
        """Each placement earns its area."""
        layout = self._cover.layout
        costs = layout.by_piece([-len(piece.cells) for piece in layout.pieces])
        return self._cover.build(None, [], costs).given(self._puzzle.placed)


class _Solving(Attempt):
    def __init__(self, search: _AreaSearch) -> None:
        super().__init__("solve")
        self._search = search

    def steps(self) -> Steps[None]:
        search = self._search
        while search.areas:
            trial = search.trial(area := search.areas[-1])
            with closing(self.delegate(trial)) as steps:
                for _ in steps:
                    yield
                    if area not in search.areas:
                        break
                else:
                    search.narrow(trial.solution() if trial.batches else (), area - (not trial.batches))


def _area(placements: tuple[Placement, ...]) -> int:
    return sum(len(placement.cells) for placement in placements)


def _areas(layout: Placements, above: int) -> list[int]:
    """The areas to which some choice of the pieces that fit adds up."""
    reached = np.zeros(len(layout.board), dtype=bool)
    for cells in layout.cells:
        reached[cells] = True
    room = int(reached.sum())
    pairs = zip(layout.pieces, map(len, layout.cells), strict=True)
    sums = reachable(((len(piece.cells), min(places, piece.high or places)) for piece, places in pairs), room)
    return [area for area, bit in enumerate(f"{sums:b}"[::-1][: room + 1]) if bit == "1" and area > above]
