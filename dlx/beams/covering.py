"""A beam search for one solution. It tells nothing about whether there is none.

Depth-first search uses up the easy pieces first, and then fails for ever in the last corner. A beam keeps the
states that have a short border and have used the awkward pieces. It goes in passes, each wider than the last,
and learns what is awkward from what they leave over. Where a pass dies, it backs up and goes on far wider.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from dlx.beams.arrays import OPEN
from dlx.beams.course import Course
from dlx.beams.layers import Layer, Mover
from dlx.beams.rewards import Rewards
from dlx.beams.selecting import moves_to
from dlx.model.matrix import Array, owners_of
from dlx.runtime import Metered

_FIRST_WIDTH, _GROWTH = 8, 1.1
_RETRIES = ((6, 4), (9, 16), (12, 64))  # after a pass dies: so many layers back, and so many times as wide
_CLEAR = 3  # layers; so far beyond where it died, a pass goes on as narrow as before
_LATE = 3  # the layers before its end at which a pass is blamed for what it has not used
_JUDGED = 32  # of the states there
_SCARCE = 0.02  # a supply is placed first if less than this share of its moves can be in a solution
_SAMPLE = 200  # of the moves, to tell that
_MOST_BYTES = 1 << 28

Moves = tuple[Array, Array]  # their roots, and their places among the rows that the course was given


class Covering:
    """`on_best` hears of each partial solution that covers more than any before."""

    def __init__(self, course: Course, seed: int, on_best: Callable[[Moves], None]) -> None:
        self._course, self._on_best = course, on_best
        self._mover, self._rewards = Mover(course), Rewards(course)
        self._chance = np.random.default_rng([abs(seed), seed < 0])
        self._fewest_open = len(course.order)
        self._kept_layers = _RETRIES[-1][0] + _CLEAR + 1
        self.width, self.nodes = float(_FIRST_WIDTH), 0

    @property
    def bytes(self) -> int:
        """The most that the next pass takes."""
        widest = _RETRIES[-1][1] * (self._kept_layers + 2) * (8 * self._mover.stride + 12)
        return int(self.width * (widest + 12 * len(self._course.order)))

    def search(self, room: Callable[[], int]) -> Metered[Moves]:
        """It ends only with a solution. `room` tells how many bytes it may take."""
        scarce = yield from self._scarce_moves()
        while True:
            self._mover.steer(self._rewards.values, self._chance)
            start = yield from self._opening(scarce)
            if solution := (yield from self._pass(start)):
                return solution
            self.width *= _GROWTH
            if self.bytes > min(room(), _MOST_BYTES):
                self.width = max(self.width / _GROWTH**2, 1)

    def _pass(self, start: Layer) -> Metered[Moves | None]:
        recent = deque([start], maxlen=self._kept_layers)
        retries, deepest = 0, [start]
        while True:
            layer, width = recent[-1], int(self.width * (_RETRIES[retries - 1][1] if retries else 1))
            if (layer.states[:, OPEN] == 0).any():
                if solution := self._solution(layer):
                    return solution
                layer = _without_finished(layer)
            layer = yield from self._mover.advance(layer, width)
            self.nodes += len(layer.states)
            if len(layer.states):
                recent.append(layer)
                retries *= layer.depth <= deepest[-1].depth + _CLEAR
                continue
            if recent[-1].depth >= deepest[-1].depth:
                deepest = list(recent)[-1 - _LATE :]
                self._note(deepest[-1])
            if retries == len(_RETRIES):
                self._rewards.learn(self._mover.used(deepest[0].states[:_JUDGED]))
                return None
            while len(recent) > 1 and recent[-1].depth > deepest[-1].depth - _RETRIES[retries][0]:
                recent.pop()
            retries += 1

    def _solution(self, layer: Layer) -> Moves | None:
        """A state that has covered all cells may yet have left a supply unused."""
        finished = np.flatnonzero(layer.states[:, OPEN] == 0)
        solved = finished[(self._mover.used(layer.states[finished]) >= self._course.low).all(axis=1)]
        return self._moves(layer, solved[0]) if len(solved) else None

    def _note(self, layer: Layer) -> None:
        row = int(layer.states[:, OPEN].argmin())
        if layer.states[row, OPEN] < self._fewest_open:
            self._fewest_open = layer.states[row, OPEN]
            self._on_best(self._moves(layer, row))

    def _moves(self, layer: Layer, row: int) -> Moves:
        roots, rows = np.array(moves_to(layer.trail, row), np.int64).T
        return roots, self._course.numbers[rows]

    def _scarce_moves(self) -> Metered[list[tuple[Array, Array]]]:
        """The roots and rows of each supply that nearly everywhere leaves a hole which nothing fills.

        A sweep would seldom come to those few places in just the right way.
        """
        course, tries, start = self._course, self._course.tries, self._mover.start(self._course.is_open)
        trie_of_row, cells = owners_of(tries.starts), np.argsort(tries.of_cell, kind="stable")
        firsts = np.searchsorted(tries.of_cell[cells], np.arange(len(tries.starts)))  # of each trie's cells
        is_first = tries.steps.reshape(-1, tries.width).min(axis=1) >= 0  # so that each move comes once
        rows = np.flatnonzero(is_first & (np.diff(firsts)[trie_of_row] > 0))
        supplies, scarce = course.supplies[rows], []
        for supply in np.flatnonzero(course.low).tolist():
            own = rows[(supplies == supply).any(axis=1)]
            first, count = firsts[trie_of_row[own]], np.diff(firsts)[trie_of_row[own]]
            if not len(own):
                continue
            picks = self._chance.integers(len(own), size=_SAMPLE)
            roots = cells[first[picks] + self._chance.integers(count[picks])]
            yield 2 * supplies.size
            if (yield from self._live(start, roots, own[picks], int(_SCARCE * _SAMPLE))) is None:
                continue
            roots = np.concatenate(
                [cells[a : a + n] for a, n in zip(first.tolist(), count.tolist(), strict=True)]
            )
            every = roots, np.repeat(own, count)
            if live := (yield from self._live(start, *every, int(_SCARCE * len(roots)) + 8)):
                scarce += [(every[0][live], every[1][live])] * int(course.low[supply])
        return scarce

    def _live(self, layer: Layer, roots: Array, rows: Array, most: int) -> Metered[list[int] | None]:
        """The places of the moves that a state survives. None if they are more than so many."""
        places = [-1]
        while len(places) <= most + 1:
            place, work = self._mover.find_live(layer, roots, rows, places[-1] + 1)
            yield work
            if place == len(rows):
                return places[1:]
            places.append(place)
        return None

    def _opening(self, scarce: list[tuple[Array, Array]]) -> Metered[Layer]:
        """Each scarce supply in a random place. It shuts some optional cells, or a pass covers all."""
        course, chance = self._course, self._chance
        is_kept = course.is_required | (chance.random(len(course.is_open)) > chance.random() ** 2)
        layer = self._mover.start(course.is_open & is_kept)
        for roots, rows in scarce:
            order = chance.permutation(len(rows))
            place, work = self._mover.find_live(layer, roots[order], rows[order])
            if place < len(rows):
                layer = self._mover.moved(layer, roots[order[place]], rows[order[place]])
            yield work
        return layer


def _without_finished(layer: Layer) -> Layer:
    assert layer.trail is not None
    (links, earlier), kept = layer.trail, layer.states[:, OPEN] > 0
    return Layer(layer.states[kept], (links[:, kept], earlier), layer.depth)
