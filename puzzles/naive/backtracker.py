"""The naive search behind the verbs of a packing."""

from collections.abc import Iterator
from typing import Unpack

import dlx
from dlx.runtime import Run, UpTo
from puzzles.checks import integer, located
from puzzles.geometry import Moves
from puzzles.model import Placement
from puzzles.naive.search import NaiveSearch
from puzzles.naive.spots import symmetries
from puzzles.tiling import HasPuzzle, Tiling, puzzle_of

MOTIONS: dict[str, Moves] = {"rotation": "one-sided", "symmetry": "free"}


class Backtracker:
    """Counts and lists the tilings of a packing in plain Python, without its matrix and without an engine.

    `memo` remembers what was found for each board and the pieces left. `skip_symmetric` tries the first
    piece in one position of each symmetric class. Neither changes an answer.
    """

    def __init__(self, packing: HasPuzzle, memo: bool = False, skip_symmetric: bool = False) -> None:
        self._puzzle = puzzle_of(packing)
        if self._puzzle.symmetric or self._puzzle.goal == "cover" or self._puzzle.allowed is not None:
            raise dlx.InputError('the naive engine knows neither symmetric, nor where, nor the goal "cover"')
        self._memo = memo
        self._skip_symmetric = skip_symmetric
        self._run = Run({})

    @property
    def nodes(self) -> int:
        """How often the last run placed a piece."""
        return self._run.nodes

    def count(self, up_to: UpTo = None, **settings: Unpack[dlx.Settings]) -> int:
        with self._start(up_to, settings) as run:
            if up_to is None:
                for ways, others in self._search(run).tilings(listing=False):
                    run.found += ways * (1 + len(others))
            else:
                for _ in self._tilings(up_to, run):
                    run.found += 1
        return run.found

    def solutions(
        self, limit: int | None = None, up_to: UpTo = None, **settings: Unpack[dlx.Settings]
    ) -> Iterator[Tiling]:
        with located("limit"):
            limit = None if limit is None else integer(limit, 0)
        self._start(
            up_to, settings
        )  # which checks them now; the clock starts with the first tiling asked for
        return self._listed(limit, up_to, settings)

    def _start(self, up_to: UpTo, settings: dlx.Settings) -> Run:
        if up_to is not None and up_to not in MOTIONS:
            raise dlx.InputError(f'up_to is "symmetry" or "rotation", not {up_to!r}')
        for name in "checkpoint", "cluster":
            if settings.get(name) is not None:
                raise dlx.InputError(f"the naive engine is one plain recursion, and cannot use a {name}")
        self._run = Run({**settings, "engine": None})
        self._run.working = "naive"
        return self._run

    def _search(self, run: Run) -> NaiveSearch:
        return NaiveSearch(self._puzzle, run, memo=self._memo, skip_symmetric=self._skip_symmetric)

    def _listed(self, limit: int | None, up_to: UpTo, settings: dlx.Settings) -> Iterator[Tiling]:
        rank = {piece.name: k for k, piece in enumerate(self._puzzle.pieces)}
        with self._start(up_to, settings) as run:
            tilings = self._tilings(up_to, run)
            while run.found != limit and (laid := next(tilings, None)) is not None:
                run.found += 1
                placements = tuple(sorted(laid, key=lambda each: (rank[each.piece], each)))
                yield from run.lend([Tiling(placements, self._puzzle)])

    def _tilings(self, up_to: UpTo, run: Run) -> Iterator[list[Placement]]:
        """Every tiling, or with `up_to` the least of each class."""
        group = list(symmetries(self._puzzle, MOTIONS[up_to])) if up_to else []
        search = self._search(run)
        for _, others in search.tilings(listing=True):
            for laid in search.laid, *(map(each.apply, search.laid) for each in others):
                run.check()
                tiling = sorted(laid)
                if all(tiling <= sorted(map(each.apply, tiling)) for each in group):
                    yield tiling
