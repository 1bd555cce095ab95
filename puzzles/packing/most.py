"""The goal "most": finding how few cells can stay empty. After that, the puzzle is an ordinary one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from time import monotonic

import numpy as np

import dlx
from puzzles.explain.sums import reachable
from puzzles.model import Puzzle
from puzzles.packing.cover import Cover
from puzzles.packing.layout import Layout


class Budget:
    """The caller's settings, shared among several searches: each gets the time that those before it left."""

    def __init__(self, settings: dlx.Settings) -> None:
        self._settings = settings
        self._spent = 0.0

    def has_solution(self, build: Callable[[], dlx.Problem]) -> bool:
        started = monotonic()
        problem = build()
        self._spent += monotonic() - started
        before, rest = self._spent, self.rest()

        def note(progress: dlx.Progress) -> None:
            self._spent = before + progress.seconds  # by the engine's clock, which leaves out compiling

        # The engine, checkpoint, cluster and progress are meant for the run whose answer is wanted.
        settings: dlx.Settings = {
            **rest,
            "engine": None,
            "checkpoint": None,
            "cluster": None,
            "progress": note,
        }
        return problem.solve(**settings) is not None

    def rest(self) -> dlx.Settings:
        limit = self._settings.get("time_limit")
        if limit is None:
            return self._settings
        if self._spent >= limit:
            raise dlx.Stopped(f"stopped at the time limit of {limit:g} s")
        return {**self._settings, "time_limit": limit - self._spent}


def fewest_empty(puzzle: Puzzle, cover: Cover, budget: Budget, may_be_tiled: Callable[[], bool]) -> int:
    """The fewest cells that a tiling leaves empty. `may_be_tiled` is a cheap test of whether 0 can do."""

    def trial(empty: int) -> dlx.Problem:
        return cover.build(empty, []).given(puzzle.placed)

    laid = sum(len(placement.cells) for placement in puzzle.placed)
    for area in _areas(cover.layout):
        empty = len(puzzle.board) - area
        if area <= laid:
            break
        if not empty and not may_be_tiled():
            continue
        try:
            if budget.has_solution(partial(trial, empty)):
                return empty
        except dlx.Stopped as stop:
            raise dlx.Stopped(f"{stop}, before it was known whether {area} cells can be covered") from None
    return len(puzzle.board) - laid


def _areas(layout: Layout) -> Iterator[int]:
    """The areas to which some choice of the pieces that fit adds up, the largest first."""
    reached = np.zeros(len(layout.board), dtype=bool)
    for cells in layout.cells:
        reached[cells] = True
    room = int(reached.sum())
    pairs = zip(layout.pieces, map(len, layout.cells), strict=True)
    sums = reachable(((len(piece.cells), min(places, piece.high or places)) for piece, places in pairs), room)
    return (area for area in range(room, 0, -1) if sums >> area & 1)
