"""The naive search with its two switches, for those who compare methods."""

from collections.abc import Iterator
from functools import partial
from typing import Unpack

import dlx
from dlx.driver import Driver
from dlx.queries.count import count
from dlx.queries.listing import solutions
from dlx.runtime import UpTo
from dlx.spaces import Space
from puzzles.conflicts import NAIVE, PuzzleDriver, checked_up_to, require_compatible
from puzzles.naive.space import NaiveSpace
from puzzles.tiling import HasPuzzle, Tiling


class Backtracker:
    """Counts and lists the tilings of a packing in plain Python, without its matrix and without an engine.

    `memo` remembers what was found for each board and the pieces left. `skip_symmetric` tries the first
    piece in one position of each symmetric class. Neither changes an answer.
    """

    def __init__(self, packing: HasPuzzle, memo: bool = False, skip_symmetric: bool = False) -> None:
        self._puzzle, self._memo, self._skip_symmetric = packing.puzzle, memo, skip_symmetric
        require_compatible({NAIVE, *self._puzzle.features})
        if self._puzzle.separable:
            raise dlx.InputError(
                'a Backtracker does not take pieces apart: use the packing with engine="naive"'
            )
        self._run = Driver({})

    @property
    def nodes(self) -> int:
        """How often the last run placed a piece."""
        return self._run.nodes

    def count(self, up_to: UpTo = None, **settings: Unpack[dlx.Settings]) -> int:
        with self._start("count", settings) as run:
            return count(self._space(up_to), run)

    def solutions(
        self, limit: int | None = None, up_to: UpTo = None, **settings: Unpack[dlx.Settings]
    ) -> Iterator[Tiling]:
        space = self._space(up_to)
        return solutions(partial(self._start, "solutions", settings), lambda _: space, limit)

    def _start(self, verb: str, settings: dlx.Settings) -> Driver:
        self._run = PuzzleDriver({**settings, "engine": "naive"}, verb)
        return self._run

    def _space(self, up_to: UpTo) -> Space:
        space = NaiveSpace(self._puzzle, checked_up_to(up_to), self._memo, self._skip_symmetric)
        return space.view(classes=up_to is not None, present=partial(Tiling, puzzle=self._puzzle))
