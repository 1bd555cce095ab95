"""From one layer of states to the next: the Python side of the kernels."""

from typing import NamedTuple

import numpy as np

from dlx.beams.arrays import (
    BORDER,
    BRANCH,
    CANDIDATE,
    HEAD,
    OPEN,
    ROOT,
    ROW,
    TIGHT,
    Board,
    Candidates,
    Cells,
    Supplies,
)
from dlx.beams.course import Course
from dlx.beams.selecting import Trail, cheapest_of_equals, most_promising
from dlx.model.matrix import Array
from dlx.native import Kernel
from dlx.runtime import TUNING, Metered, prices

_PLENTY = 4
_NO_THRESHOLD = 1 << 48
_ROW_COST = 8

_expand = Kernel("dlx.beams.kernels", "expand")
_find_live = Kernel("dlx.beams.kernels", "find_live")
_make_moves = Kernel("dlx.beams.kernels", "make_moves")


class Layer(NamedTuple):
    """States that have made as many moves, the most promising first."""

    states: Array
    trail: Trail = None
    depth: int = 0


class Mover:
    def __init__(self, course: Course) -> None:
        self._course, count = course, len(course.is_open)
        self._supplies = supplies = _supplies(course, first_word=len(HEAD) + count // 64 + 1)
        self._cells = Cells(
            degree=course.beside.shape[1],
            beside=course.beside.astype(np.int32).ravel(),
            is_required=course.is_required.astype(np.uint8),
            order=np.append(course.order, -1).astype(np.int64),
            keys=np.zeros(count, np.int64),
        )
        self.stride = int(supplies.word.max(initial=len(HEAD) + count // 64)) + 1
        penalties = BORDER * np.log(_PLENTY / np.arange(_PLENTY + 1).clip(1))
        notes = (np.zeros(size, np.int64) for size in (count, course.tries.width + 1, count))
        self._board = Board(
            course.tries, self._cells, supplies, self.stride, _PLENTY, penalties.astype(np.int64), *notes
        )
        self._find_live, self._make_moves = _find_live.bind(self._board), _make_moves.bind(self._board)
        self._widest_trie = int(np.diff(course.tries.starts).max())
        self._make_room(1)
        words = np.zeros(0, np.int64)
        self._expand.prefetch(words, 0, 0, 0, 0)
        self._make_moves.prefetch(words, words, words)

    def _make_room(self, width: int) -> None:
        capacity = 2 * width
        self._width = width
        self._records = np.empty((capacity + self._widest_trie, 2), np.int64)
        self._moves = np.empty((len(self._records), len(CANDIDATE)), np.int64)
        self._expand = _expand.bind(
            self._board, Candidates(capacity, self._records.ravel(), self._moves.ravel())
        )

    def start(self, is_open: Array) -> Layer:
        course, state = self._course, np.zeros(self.stride, np.int64)
        bits = np.packbits(is_open, bitorder="little")
        state[len(HEAD) :].view(np.uint8)[: len(bits)] = bits
        np.add.at(state, self._supplies.word, course.high << self._supplies.shift)
        state[BRANCH], state[OPEN] = course.order[0], len(course.order)
        return Layer(state[None])

    def steer(self, rewards: Array, chance: np.random.Generator) -> None:
        """Set the reward of each supply, in borders, and break ties anew."""
        self._supplies.rewards[:] = BORDER * rewards
        for keys in self._cells.keys, self._supplies.keys:
            keys[:] = chance.integers(-(1 << 63), 1 << 63, len(keys))

    def used(self, states: Array) -> Array:
        """For each state, how much of each supply it has used."""
        supplies = self._supplies
        used: Array = self._course.high - ((states[:, supplies.word] & supplies.mask) >> supplies.shift)
        return used

    def advance(self, layer: Layer, width: int) -> Metered[Layer]:
        """The best states that one more move leads to, at most so many."""
        if width != self._width:
            self._make_room(width)
        records, moves, states = self._records, self._moves, layer.states.ravel()
        source, count, threshold = 0, 0, _NO_THRESHOLD
        while source < len(layer.states):
            source, count, work = self._expand(states, source, count, threshold, TUNING.slice // _ROW_COST)
            work *= _ROW_COST
            if count >= 2 * width or source == len(layer.states):
                work += prices.ENTRY * count
                kept = cheapest_of_equals(records[:count])
                kept = kept[most_promising(records[kept, 1], width)]
                count = len(kept)
                records[:count], moves[:count] = records[kept], moves[kept]
                threshold = int(records[:count, 1].max()) if count == width else threshold
            yield work
        yield prices.ROUND + count * self.stride
        return self._after(layer, moves[np.argsort(records[:count, 1], kind="stable")])

    def find_live(self, layer: Layer, roots: Array, rows: Array, first: int = 0) -> tuple[int, int]:
        """From that one on, the place of the first move that its first state survives; and the work."""
        place, work = self._find_live(layer.states.ravel(), roots, rows, first)
        return place, _ROW_COST * work + prices.ROUTINE

    def moved(self, layer: Layer, root: int, row: int) -> Layer:
        """Just its first state, after that move."""
        move = np.zeros((1, len(CANDIDATE)), np.int64)
        move[0, [ROOT, ROW, TIGHT]] = root, row, -1
        return self._after(layer, move)

    def _after(self, layer: Layer, moves: Array) -> Layer:
        states = np.empty((len(moves), self.stride), np.int64)
        self._make_moves(moves.ravel(), layer.states.ravel(), states.ravel())
        links = moves[:, : ROW + 1].T.astype(np.int32)
        return Layer(states, (links, layer.trail), layer.depth + 1)


def _supplies(course: Course, first_word: int) -> Supplies:
    """Their counters are all as wide as the widest must be."""
    bits = int(course.high.max(initial=1)).bit_length()
    word, place = np.divmod(np.arange(len(course.high)), 63 // bits)
    shift, used = place * bits, course.supplies
    keys, rewards = np.zeros((2, len(word)), np.int64)
    return Supplies(
        used.shape[1], used.ravel(), first_word + word, shift, (1 << bits) - 1 << shift, keys, rewards
    )
