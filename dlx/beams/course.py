"""A problem as the beam for a first solution sees it: cells that have neighbours, and supplies.

A move covers some cells, each of which takes one move at most, and uses up one of each of some supplies.
In a tiling the supplies are the pieces. Cells are numbered from 1, and a *step* is the difference of two such
numbers. So cells that see the same moves around them, as on a lattice, can share them.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dlx import limits
from dlx.beams.arrays import Tries
from dlx.model.matrix import Array, starts_of

FEWEST_MOVES = 20  # of a solution; with fewer, a complete search is quicker
MOST_CELLS = 20_000  # a state has a bit for each, and is copied at every move
LARGEST_MOVE = 32  # cells

_ROUNDING = 0.4  # of the distances; with this, those on a grid are nearly as the crow flies


class Rows(NamedTuple):
    """Each move, once for each of its cells, which is then called its root."""

    trie: Array  # which the root has
    steps: Array  # from the root to the other cells, padded with 0
    inner: Array  # the pairs of neighbours among the move's cells
    supplies: Array  # padded with -1


class Course:
    def __init__(
        self,
        rows: Rows,
        trie_of_cell: Array,  # -1 for a cell that is never open, as is number 0
        beside: Array,  # for each cell a row of its neighbours, padded with 0
        is_required: Array,
        supplies: tuple[Array, Array],  # the least and the most of each that may be used
    ) -> None:
        self.is_open, self.beside, self.is_required = trie_of_cell >= 0, beside, is_required
        self.low, self.high = supplies
        # The neighbours of a cell that is far from any edge.
        self.degree = int(np.bincount(np.count_nonzero(beside[self.is_open], axis=1)).argmax())
        self.tries, self.numbers = _tries(rows, trie_of_cell, self.degree)  # `numbers` lead back to `rows`
        self.supplies = np.ascontiguousarray(rows.supplies[self.numbers], np.int32)
        order = np.array([cell for part in sorted(self._parts(), key=len) for cell in part])
        self.order = order[is_required[order]]

    @property
    def bytes(self) -> int:
        return 2 * self.tries.steps.nbytes + 4 * self.numbers.nbytes + self.supplies.nbytes

    def _parts(self) -> Iterator[list[int]]:
        """The cells of each connected part, in an order that ends with a round patch in a corner."""
        beside, left = self.beside.tolist(), set(np.flatnonzero(self.is_open).tolist())
        while left:
            limits.check()
            *_, corner = _distances(beside, min(left))
            distances = _distances(beside, corner)
            left -= distances.keys()
            yield sorted(distances, key=distances.__getitem__, reverse=True)


def _distances(beside: list[list[int]], start: int) -> dict[int, float]:
    """Breadth first. A cell counts as nearer the more shortest paths lead to it."""
    distances: dict[int, float] = {0: 0.0}
    paths, steps = {start: 1}, 0
    while paths:
        distances |= {cell: steps - _ROUNDING * math.log(count) for cell, count in paths.items()}
        further: dict[int, int] = {}
        for cell, count in paths.items():
            for other in beside[cell]:
                if other not in distances:
                    further[other] = further.get(other, 0) + count
        paths, steps = further, steps + 1
    del distances[0]
    return distances


def _tries(rows: Rows, of_cell: Array, degree: int) -> tuple[Tries, Array]:
    """With the order of their rows. A trie begins with its commonest steps, so that a walk soon ends."""
    count, width = rows.steps.shape
    by_trie = np.argsort(rows.trie, kind="stable")
    starts = starts_of(np.bincount(rows.trie, minlength=of_cell.max() + 1))
    steps, order, near = np.empty((count, width), np.int32), np.empty(count, np.int32), []
    for first, end in zip(starts[:-1].tolist(), starts[1:].tolist(), strict=True):
        limits.check()
        own = by_trie[first:end]
        steps[first:end], places, different = _sorted(rows.steps[own])
        order[first:end] = own[places]
        near.append(different)

    sizes, skips = np.count_nonzero(steps, axis=1), np.empty((count, width), np.int32)
    shared, is_same = np.zeros(count, np.int32), np.diff(rows.trie[by_trie], prepend=-1) == 0
    for k in range(width):
        limits.check()
        is_same[1:] &= (steps[1:, k] == steps[:-1, k]) & (k < sizes[1:])
        shared += is_same
        skips[:, k] = np.append(np.flatnonzero(~is_same), count)[np.cumsum(~is_same)]
    tries = Tries(
        of_cell=of_cell.astype(np.int32),
        starts=starts,
        width=width,
        steps=steps.ravel(),
        sizes=sizes.astype(np.int32),
        shared=shared,
        skips=skips.ravel(),
        borders=(-2 * rows.inner[order] - degree * (sizes + 1)).astype(np.int32),
        near_starts=starts_of(np.array(list(map(len, near)))),
        near=np.concatenate(near, dtype=np.int32),
    )
    return tries, order


def _sorted(steps: Array) -> tuple[Array, Array, Array]:
    """The rows of one trie in their order, the places that they had, and the different steps, with 0."""
    least = steps.min(initial=0)
    uses = np.bincount((steps - least).ravel(), minlength=1 - least)
    uses[-least] = 0
    ranked = np.flatnonzero(uses)
    ranked = np.append(ranked[np.argsort(-uses[ranked], kind="stable")], -least)  # the padding comes last
    rank = np.zeros(len(uses), np.min_scalar_type(len(ranked)))
    rank[ranked] = np.arange(len(ranked))
    ranks = np.sort(rank[steps - least], axis=1)
    places = np.lexsort(ranks.T[::-1])
    return ranked[ranks[places]] + least, places, ranked + least
