"""Cuts from nothing: a random one to start from, or all those of a small board."""

import heapq
import math
from collections.abc import Iterator
from random import Random

import numpy as np

from dlx import limits
from dlx.native.arrays import Array
from puzzles.inventing.arrays import HOLE
from puzzles.inventing.request import Request

_MOST_STEPS = 200_000  # in listing all cuts
_MOST_CELLS = 200  # which keeps that recursion shallow


def first_cut(request: Request, random: Random) -> Array | None:
    """Pieces that grow from random seeds, each over the cells nearest to its own. None if they get stuck.

    Such pieces are nearly convex, so as a rule they come apart. The cells that are left over are the holes.
    """
    centres = list(map(request.lattice.centre, request.board.cells))
    seeds = random.sample(range(len(centres)), request.pieces)
    cut, left = np.full(len(centres), HOLE, np.int64), request.volume
    claims = sorted((0.0, piece, seed) for piece, seed in enumerate(seeds))
    while claims and left:
        _, piece, cell = heapq.heappop(claims)
        if cut[cell] == HOLE:
            cut[cell] = piece
            left -= 1
            for other in request.neighbours[cell]:
                heapq.heappush(claims, (math.dist(centres[other], centres[seeds[piece]]), piece, other))
    return None if left else cut


def every_cut(request: Request) -> list[Array] | None:
    """All cuts into connected pieces that are large enough. None if there are too many to list."""
    if len(request.board) > _MOST_CELLS:
        return None
    cuts = []
    for steps, cut in enumerate(_Lister(request).cuts(0, request.volume)):
        if steps > _MOST_STEPS:
            return None
        if cut is not None:
            limits.check()
            cuts.append(cut)
    return cuts


class _Lister:
    """Pieces are numbered by their first cells. Every step yields, so that the caller can give up."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._cut = [HOLE] * len(request.board)

    def cuts(self, piece: int, volume: int, start: int = 0) -> Iterator[Array | None]:
        """The ways to lay `volume` cells of this piece and the later ones, from the cell `start` on."""
        if piece == self._request.pieces:
            yield None if volume else np.array(self._cut, np.int64)
            return
        free = [cell for cell in range(start, len(self._cut)) if self._cut[cell] == HOLE]
        most = volume - (self._request.pieces - piece - 1) * self._request.least
        for first in free[: len(free) - volume + 1]:  # those before it stay holes
            for size in self._grow(piece, [first], set(range(first + 1)), 1, most):
                yield None
                if size >= self._request.least:
                    yield from self.cuts(piece + 1, volume - size, first + 1)

    def _grow(self, piece: int, untried: list[int], seen: set[int], size: int, most: int) -> Iterator[int]:
        """Redelmeier's method: lay each connected piece once, and yield its size while it lies."""
        while untried and size <= most:
            cell = untried.pop()
            self._cut[cell] = piece
            yield size
            around = self._request.neighbours[cell]
            new = [other for other in around if self._cut[other] == HOLE and other not in seen]
            yield from self._grow(piece, untried + new, seen.union(new), size + 1, most)
            self._cut[cell] = HOLE
