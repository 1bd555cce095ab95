"""The goal "most": finding how few cells can stay empty. After that, the puzzle is an ordinary one.

Two attempts take turns. Asking for a solution with the largest area that is not ruled out is quickest
where the pieces fit snugly. Where many cells must stay empty, `cheapest` rules out many areas at once.
"""

import math
from collections.abc import Callable
from contextlib import closing
from functools import partial

import numpy as np

import dlx
from dlx.driver import Driver, Result
from dlx.queries.cheapest import Cheapest
from dlx.runtime import Run, Steps
from dlx.scheduling import Attempt, Scheduler
from dlx.spaces import Contender, Request, StatedSpace, Verb, Way
from puzzles.compile.cover import BUILDING_PER_ENTRY, Cover
from puzzles.compile.placements import Placements
from puzzles.model import Placement, Puzzle
from puzzles.proofs.sums import reachable
from puzzles.tiling import Tiling


def best_packing(
    puzzle: Puzzle, cover: Cover, run: Driver, may_be_tiled: Callable[[], bool]
) -> Result[list[tuple[float, Tiling]]]:
    """One that leaves the fewest cells empty, after the cells that it covers.

    `may_be_tiled` is a cheap test of whether no cell need stay empty.
    """
    with run.aside(engine="auto", seed=0, threads=run.settings.get("threads")) as own:
        search, stop = _AreaSearch(puzzle, cover, own), None
        try:
            if search.areas and search.areas[-1] == len(puzzle.board) and not may_be_tiled():
                search.areas.pop()
            # For any other verb this search is only the beginning, and a bar cannot go back.
            search.finish(shown_in=run if "solve" in run.features else own)
        except dlx.Stopped as cause:
            search.update()
            known = f"at least {search.covered} cells can be covered, and at most {search.most}"
            stop = dlx.Stopped(f"{cause}, when it was known only that {known}")
    return Result([(search.covered, Tiling(search.best, puzzle))], stop, search.most)


class _AreaSearch:
    """Invariant: `best` is a packing, and `areas`, ascending, has all the larger areas that one may cover."""

    def __init__(self, puzzle: Puzzle, cover: Cover, run: Run) -> None:
        self.puzzle, self.cover, self.run = puzzle, cover, run
        self.best, self.covered = puzzle.placed, _area(puzzle.placed)
        self.areas = _areas(cover.layout, above=self.covered)
        self.set_up = BUILDING_PER_ENTRY * sum(cells.size for cells in cover.layout.cells)
        self._pricing = _Pricing(self)

    @property
    def most(self) -> int:
        return max(self.areas, default=self.covered)

    def finish(self, shown_in: Run) -> None:
        scheduler, at_first = Scheduler[Attempt]([_Solving(self), self._pricing]), len(self.areas)
        scheduler.threads, scheduler.memory_limit = self.run.threads, self.run.memory_limit
        with closing(scheduler.steps()) as steps:
            while self.areas and next(steps, True) is None:
                self.update()
                shown_in.fraction = 0.99 * (1 - len(self.areas) / at_first)
                self.run.check()
        if scheduler.winner is self._pricing:
            self.update()

    def update(self) -> None:
        self._pricing.report()

    def narrow(self, packing: tuple[Placement, ...], most: float) -> None:
        """Take in a packing, and the news that none covers more than `most`."""
        if _area(packing) > self.covered:
            self.best, self.covered = packing, _area(packing)
        self.areas = [area for area in self.areas if self.covered < area <= most]

    def covering(self, area: int | None) -> StatedSpace:
        """The packings of at least this area, or of any."""
        most_empty = None if area is None else len(self.puzzle.board) - area
        return self.cover.build(most_empty, []).given(self.puzzle.placed)


class _Solving(Attempt):
    def __init__(self, search: _AreaSearch) -> None:
        super().__init__("solve")
        self._search = search

    def steps(self) -> Steps[None]:
        while self._search.areas:
            yield from self._try(self._search.areas[-1])

    def _try(self, area: int) -> Steps[None]:
        search = self._search
        way = Way("matrix", partial(search.covering, area), search.set_up)
        trial = Contender(way, Request(Verb.FIRST, search.run))
        with closing(self.delegate(trial)) as steps:
            for _ in steps:
                yield
                if area not in search.areas:  # the other attempt has settled it
                    return
        if trial.space and trial.batches:
            (packing,) = trial.space.labels(trial.batches[0][:1])
            search.narrow(packing, most=area)
        else:
            search.narrow((), most=area - 1)


class _Pricing(Attempt):
    """The cheapest packing, where each placement earns its area."""

    def __init__(self, search: _AreaSearch) -> None:
        super().__init__("cheapest", search.set_up)
        self._search = search
        self._cheapest: Cheapest | None = None
        self._reported: tuple[float, float] | None = None

    def steps(self) -> Steps[None]:
        search, layout = self._search, self._search.cover.layout
        costs = layout.by_piece([-len(piece.cells) for piece in layout.pieces])
        self._cheapest = Cheapest(search.covering(None), costs, 1, search.run)
        self.work, self.next_cost = self.next_cost, 0
        yield from self.delegate(self._cheapest)

    def report(self) -> None:
        """Pass on its best packing and its bound, if either has changed."""
        cheapest = self._cheapest
        if cheapest is None or cheapest.shared is None:
            return
        if (standing := (cheapest.shared.cutoff, cheapest.shared.bound)) != self._reported:
            self._reported, best, bound = standing, cheapest.best(), cheapest.bound
            self._search.narrow(best[0][1] if best else (), math.inf if bound is None else -bound)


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
