"""The goal "most": finding the greatest worth of a packing. After that, the puzzle is an ordinary one.

Two attempts take turns. One asks for a solution with the greatest worth that the areas allow, and steps down
if there is none; that is quickest where the pieces fit snugly. Where many cells must stay empty, `cheapest`
rules out many worths at once.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from typing import NamedTuple

import dlx
from dlx.driver import Driver, Result
from dlx.queries.cheapest import Cheapest
from dlx.runtime import Run, Steps, prices
from dlx.scheduling import Attempt, Scheduler
from dlx.spaces import Contender, Request, StatedSpace, Verb, Way
from puzzles.compile.cover import BUILDING_PER_ENTRY, Cover
from puzzles.compile.knapsack import Knapsack
from puzzles.model import Placement, Puzzle
from puzzles.proofs.sums import reachable
from puzzles.tiling import Tiling


class _Target(NamedTuple):
    """Some packings, none worth more than `worth`. Any solution of their `space` is worth so much."""

    worth: int
    space: Callable[[], StatedSpace] | None


def best_packing(
    puzzle: Puzzle, cover: Cover, run: Driver, may_be_tiled: Callable[[], bool]
) -> Result[list[tuple[float, Tiling]]]:
    """The greatest worth, and a packing that has it. If there is no packing, just the placed pieces.

    `may_be_tiled` is a cheap test of whether no cell need stay empty.
    """
    targets = _selections(puzzle, cover) if puzzle.has_values else _areas(puzzle, cover, may_be_tiled)
    with run.aside(engine="auto", seed=0, threads=run.settings.get("threads")) as own:
        search, stop = _WorthSearch(puzzle, cover, targets, own), None
        try:
            # For any other verb this search is only the beginning, and a bar cannot go back.
            search.finish(shown_in=run if "solve" in run.features else own)
        except dlx.Stopped as cause:
            search.pricing.report()
            stop = cause
    worth = puzzle.worths.total(search.best)
    least, most = puzzle.worths.plain(worth), puzzle.worths.plain(max(search.most, worth))
    if stop is not None:
        known = (
            f"a worth of {least} can be reached"
            if puzzle.has_values
            else f"at least {least} cells can be covered"
        )
        stop = dlx.Stopped(f"{stop}, when it was known only that {known}, and at most {most}")
    return Result([(least, Tiling(search.best, puzzle))], stop, most)


def _areas(puzzle: Puzzle, cover: Cover, may_be_tiled: Callable[[], bool]) -> Iterator[_Target]:
    """The areas to which some choice of the pieces that fit adds up, the largest first."""
    layout = cover.layout
    room = int(layout.reached.sum())
    pairs = zip(layout.pieces, map(len, layout.cells), strict=True)
    sums = reachable(((len(piece.cells), min(places, piece.high or places)) for piece, places in pairs), room)
    for area in range(room, -1, -1):
        if sums >> area & 1 and (area < len(puzzle.board) or may_be_tiled()):
            yield _Target(area, partial(cover.build, len(puzzle.board) - area, []))


def _selections(puzzle: Puzzle, cover: Cover) -> Iterator[_Target]:
    """The choices of pieces that have room by their areas, the most valuable first."""
    knapsack = Knapsack(puzzle, cover.layout)
    for worth, copies in knapsack.selections():
        area = sum(len(piece.cells) * times for piece, times in zip(puzzle.pieces, copies, strict=True))
        exactly = [(times, times) for times in copies]
        space = partial(cover.build, len(puzzle.board) - area, [], copies=exactly)
        yield _Target(worth, space if knapsack.is_exact else None)


class _WorthSearch:
    """Invariant: no packing is worth more than both `worth` and `most`. Worths are in whole units."""

    def __init__(self, puzzle: Puzzle, cover: Cover, targets: Iterator[_Target], run: Run) -> None:
        self.puzzle, self.cover, self.run = puzzle, cover, run
        self.set_up = BUILDING_PER_ENTRY * sum(cells.size for cells in cover.layout.cells)
        self.best = puzzle.placed
        # Under a rule or a symmetry, the placed pieces alone may be no packing.
        self.worth: float = -math.inf if puzzle.rules or puzzle.symmetric else puzzle.worths.total(self.best)
        self._targets = targets
        self.target = next(targets, None)  # the best that has not been refuted
        self.most = self.target.worth if self.target else 0
        self.pricing = _Pricing(self)

    @property
    def is_over(self) -> bool:
        return self.target is None or self.worth >= self.most

    def finish(self, shown_in: Run) -> None:
        solving = [_Solving(self)] if self.target and self.target.space else []
        scheduler, first_gap = Scheduler[Attempt]([*solving, self.pricing]), self._gap
        scheduler.threads, scheduler.memory_limit = self.run.threads, self.run.memory_limit
        with closing(scheduler.steps()) as steps:
            while not self.is_over and next(steps, True) is None:
                self.pricing.report()
                shown_in.fraction = max(shown_in.fraction, 0.99 * (1 - min(self._gap / first_gap, 1)))
                self.run.check()
        if scheduler.winner is self.pricing:
            self.pricing.report(anew=True)

    @property
    def _gap(self) -> int:
        return max(self.most - self.puzzle.worths.total(self.best), 1)

    def offer(self, packing: tuple[Placement, ...]) -> None:
        if (worth := self.puzzle.worths.total(packing)) > self.worth:
            self.best, self.worth = packing, worth

    def refute_target(self) -> None:
        self.target = next(self._targets, None)
        if self.target:
            self.most = min(self.most, self.target.worth)


class _Solving(Attempt):
    def __init__(self, search: _WorthSearch) -> None:
        super().__init__("solve")
        self._search = search

    def steps(self) -> Steps[None]:
        search = self._search
        while search.target and not search.is_over:
            if search.target.worth <= search.most:
                yield from self._try(search.target)
            if not search.is_over:
                search.refute_target()
                self.work += prices.ROUTINE * len(search.puzzle.pieces)
                yield

    def _try(self, target: _Target) -> Steps[None]:
        search, build = self._search, target.space
        assert build is not None
        way = Way("matrix", lambda: build().given(search.puzzle.placed), search.set_up)
        trial = Contender(way, Request(Verb.FIRST, search.run))
        with closing(self.delegate(trial)) as steps:
            for _ in steps:
                yield
                if target.worth > search.most:  # the other attempt has refuted it
                    return
        if trial.space and trial.batches:
            search.offer(*trial.space.labels(trial.batches[0][:1]))


class _Pricing(Attempt):
    """The cheapest packing, where each placement earns its worth."""

    def __init__(self, search: _WorthSearch) -> None:
        super().__init__("cheapest", search.set_up)
        self._search = search
        self._cheapest: Cheapest | None = None
        self._reported: tuple[float, float] | None = None

    def steps(self) -> Steps[None]:
        search, cover = self._search, self._search.cover
        space = cover.build(None, []).given(search.puzzle.placed)
        self._cheapest = Cheapest(space, [-worth for worth in cover.worths], 1, search.run)
        self.work, self.next_cost = self.next_cost, 0
        yield from self.delegate(self._cheapest)

    def report(self, anew: bool = False) -> None:
        """Pass on its best packing and its bound, if either has changed."""
        search, cheapest = self._search, self._cheapest
        if cheapest is None or cheapest.shared is None:
            return
        if (standing := (cheapest.shared.cutoff, cheapest.shared.bound)) != self._reported or anew:
            self._reported = standing
            for _, packing in cheapest.best():
                search.offer(packing)
            if (bound := cheapest.bound) is not None:
                search.most = min(search.most, -int(bound))
