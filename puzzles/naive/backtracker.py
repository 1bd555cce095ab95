"""The naive search behind the verbs of a packing."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Unpack

import dlx
from puzzles.checks import integer, located
from puzzles.geometry.lattice import Moves
from puzzles.naive.search import Search
from puzzles.naive.spots import symmetries
from puzzles.tiling import Placement, Tiling
from puzzles.watch import Watch

if TYPE_CHECKING:
    from puzzles.packing import Packing

MOTIONS: dict[str, Moves] = {"rotation": "one-sided", "symmetry": "free"}


class Backtracker:
    """Counts and lists the tilings of a packing in plain Python, without its matrix and without dlx.

    `memo` remembers what was found for each board and the pieces left. `skip_symmetric` tries the first
    piece in one position of each symmetric class. Neither changes an answer.
    """

    def __init__(self, packing: Packing, memo: bool = False, skip_symmetric: bool = False) -> None:
        self._puzzle = packing._puzzle
        self._memo = memo
        self._skip_symmetric = skip_symmetric
        self._watch = Watch("naive", {})

    @property
    def nodes(self) -> int:
        """How often the last run placed a piece."""
        return self._watch.nodes

    def count(self, up_to: str | None = None, **settings: Unpack[dlx.Settings]) -> int:
        watch = self._start(up_to, settings)
        if up_to is None:
            for ways, others in self._search(watch).tilings(listing=False):
                watch.found += ways * (1 + len(others))
        else:
            for _ in self._tilings(up_to, watch):
                watch.found += 1
        watch.finish()
        return watch.found

    def solutions(
        self, limit: int | None = None, up_to: str | None = None, **settings: Unpack[dlx.Settings]
    ) -> Iterator[Tiling]:
        with located("limit"):
            limit = None if limit is None else integer(limit, 0)
        return self._listed(limit, up_to, self._start(up_to, settings))

    def _start(self, up_to: str | None, settings: dlx.Settings) -> Watch:
        if up_to is not None and up_to not in MOTIONS:
            raise dlx.InputError(f'up_to is "symmetry" or "rotation", not {up_to!r}')
        self._watch = Watch("naive", settings)
        self._watch.stay_local("the naive engine is one plain recursion")
        return self._watch

    def _search(self, watch: Watch) -> Search:
        return Search(self._puzzle, watch, memo=self._memo, skip_symmetric=self._skip_symmetric)

    def _listed(self, limit: int | None, up_to: str | None, watch: Watch) -> Iterator[Tiling]:
        rank = {piece.name: k for k, piece in enumerate(self._puzzle.pieces)}
        tilings = self._tilings(up_to, watch)
        while watch.found != limit and (laid := next(tilings, None)) is not None:
            watch.found += 1
            yield Tiling(tuple(sorted(laid, key=lambda each: (rank[each.piece], each))), self._puzzle)
        watch.finish()

    def _tilings(self, up_to: str | None, watch: Watch) -> Iterator[list[Placement]]:
        """Every tiling, or with `up_to` the least of each class."""
        group = list(symmetries(self._puzzle, MOTIONS[up_to])) if up_to else []
        search = self._search(watch)
        for _, others in search.tilings(listing=True):
            for laid in search.laid, *(map(each.apply, search.laid) for each in others):
                watch.check()
                tiling = sorted(laid)
                if all(tiling <= sorted(map(each.apply, tiling)) for each in group):
                    yield tiling
