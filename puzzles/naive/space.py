"""The naive search as a space. It shares no code with the matrix, its symmetries included."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

import numpy as np

from dlx import limits
from dlx.folds import Fold
from dlx.runtime import Steps, UpTo
from dlx.spaces import Array, Request, Solution, Space, SpaceAttempt, Symmetries, Verb
from puzzles.geometry import Moves
from puzzles.model import Placement, Puzzle
from puzzles.naive.search import NaiveSearch
from puzzles.naive.spots import Motion, symmetries

_MOTIONS: dict[str, Moves] = {"rotation": "one-sided", "symmetry": "free"}


class NaiveSpace(Space):
    """A placement gets its number when it is first met in a tiling."""

    def __init__(self, puzzle: Puzzle, up_to: UpTo, memo: bool = False, skip_symmetric: bool = False) -> None:
        self.puzzle, self.memo, self.skip_symmetric = puzzle, memo, skip_symmetric
        self._up_to = up_to
        self._numbers: dict[Placement, int] = {}
        self._placements: list[Placement] = []

    def row(self, tiling: Iterable[Placement]) -> Array:
        numbers = []
        for placement in tiling:
            if placement not in self._numbers:
                self._numbers[placement] = len(self._placements)
                self._placements.append(placement)
            numbers.append(self._numbers[placement])
        return np.array([sorted(numbers)], np.int32)

    def attempts(self, request: Request, fold: Fold) -> Iterable[SpaceAttempt]:
        return [_Backtracking(self, request)]

    def labels(self, rows: Array) -> Iterator[Solution]:
        rank = {piece.name: k for k, piece in enumerate(self.puzzle.pieces)}
        for row in rows.tolist():
            laid = (self._placements[number] for number in row if number >= 0)
            yield tuple(sorted(laid, key=lambda each: (rank[each.piece], each)))

    def symmetries(self, fold: Fold) -> Symmetries:
        return _LeastImages(self, _MOTIONS[self._up_to]) if self._up_to else Symmetries()


class _Backtracking(SpaceAttempt):
    """The search checks the limits and keeps the run's statistics itself, so a count is one long step."""

    def __init__(self, space: NaiveSpace, request: Request) -> None:
        super().__init__("naive", request)
        self._space = space

    def steps(self) -> Steps[None]:
        space, run, lists = self._space, self.question.run, self.question.lists
        search = NaiveSearch(space.puzzle, run, memo=space.memo, skip_symmetric=space.skip_symmetric)
        run.working, nodes = self.engine, run.nodes
        for ways, motions in search.tilings(listing=lists):
            self.found += ways * (1 + len(motions))
            if not lists:
                run.found = self.found
                continue
            images = (map(motion.apply, search.laid) for motion in motions)
            self.batches += [space.row(tiling) for tiling in (search.laid, *images)]
            if self.question.verb is Verb.FIRST:
                break
            self.nodes = run.nodes - nodes
            yield
        self.nodes = run.nodes - nodes


class _LeastImages(Symmetries):
    has_kept_spaces = False

    def __init__(self, space: NaiveSpace, moves: Moves) -> None:
        self._space, self._moves = space, moves

    @cached_property
    def _motions(self) -> list[Motion]:
        return list(symmetries(self._space.puzzle, self._moves))

    def representatives(self, rows: Array, plan: tuple[int, ...]) -> Array:
        least: Array = rows[[self._is_least(tiling) for tiling in self._space.labels(rows)]]
        return least

    def _is_least(self, tiling: Sequence[Placement]) -> bool:
        limits.check()
        own = sorted(tiling)
        return all(own <= sorted(map(motion.apply, own)) for motion in self._motions)
