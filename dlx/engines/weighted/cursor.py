"""The weighted search as a cursor."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from dlx.engines.weighted import arrays
from dlx.engines.weighted.arrays import Beliefs, BitLayout, Board, Decisions, Lessons
from dlx.model.matrix import Array, Matrix, Task
from dlx.native import Kernel
from dlx.search.cursor import MatrixCursor
from dlx.transform.restrict import Residue

_set_up = Kernel("dlx.engines.weighted.kernels", "set_up")
_search = Kernel("dlx.engines.weighted.kernels", "search")

_FIRST_WEIGHT = 4  # in failures; a variable starts with one more for each of its tables


@dataclass
class SharedWeights:
    """The weights of the cursor that searched last. Other threads and probes start from them."""

    weight: Array | None = None
    bump: float = 1


class Weighted(MatrixCursor):
    def __init__(self, matrix: Matrix, layout: BitLayout, shared: SharedWeights | None = None) -> None:
        self._claim(13 * len(matrix.items) + 200 * matrix.item_count, "weighted")
        words, items = len(layout.words.home), matrix.item_count + arrays.SCAN_LANES
        variables = words - layout.words.option_words
        levels, places = (
            matrix.depth + variables + 2,
            matrix.option_count + arrays.MOST_COLORS * variables + 1,
        )
        super().__init__(matrix, levels)
        self._layout, self._shared = layout, shared
        self._no_table = (np.diff(layout.arcs.starts) == 0).astype(np.int32)
        ring = 2 << int(np.count_nonzero(self._no_table == 0)).bit_length()
        taken, taken_at, taken_for = np.empty((3, levels), np.int64)
        self._board = Board(
            tops=_record(arrays.TOPS),
            alive=np.empty(words, np.int64),
            size=np.empty(items, np.int32),
            room=np.empty(matrix.item_count, np.int64),
            trail_word=np.empty(places, np.int32),
            trail_dead=np.empty(places, np.int64),
            taken=taken,
            taken_at=taken_at,
            taken_for=taken_for,
            forced=np.empty(len(matrix.items) + places + items, np.int32),
            stale=np.empty(ring, np.int32),
            is_stale=np.empty_like(self._no_table),
            ring_mask=ring - 1,
            supported=np.zeros(64, np.int64),
        )
        place, *marks = np.zeros((5, levels), np.int64)
        struck = np.empty(places, np.int64)
        self._decisions = Decisions(_record(arrays.RUN), place, struck, *marks, *np.zeros((2, levels)))
        weight, lightness = np.empty(items), np.empty(items, np.float32)
        self._lessons = Lessons(_record(arrays.LEARNING), weight, lightness, np.zeros(words, np.int64))
        self._colored = layout.columns.color_base[-1] > layout.columns.color_base[0]
        message = np.empty(0 if self._colored else len(matrix.items), np.float32)
        total, scale = np.empty((2, items))
        self._beliefs = Beliefs(_record(arrays.GUIDANCE), message, total, scale, np.empty(places, np.int64))
        self._search = _search.bind(
            layout, self._board, self._decisions, self._lessons, self._beliefs, self.path
        )
        self.forget()

    def forget(self) -> None:
        lessons, shared = self._lessons, self._shared
        if shared is not None and shared.weight is not None:
            lessons.weight[:], bump = shared.weight, shared.bump
        else:
            tables = np.bincount(self._layout.arcs.variable, minlength=len(lessons.weight))
            lessons.weight[:], bump = _FIRST_WEIGHT * (1 + tables), 1
        lessons.lightness[:] = 1 / lessons.weight
        lessons.state["bump"], lessons.state["random"], lessons.state["window"] = bump, 1, 0
        self._beliefs.message.fill(1)

    def _start(self, left: Residue) -> None:
        board, decisions, guidance = self._board, self._decisions, self._beliefs.state
        for record in board.tops, decisions.state, guidance:
            record.base.fill(0)
        board.size.fill(arrays.CLOSED)
        board.room[:], board.is_stale[:] = left.room, self._no_table  # so only tables are ever queued
        _set_up(self._layout, board, left.alive.view(np.uint8))
        decisions.unexplored[0], decisions.struck_until[0], decisions.spent_words[0] = 1, 0, 0
        decisions.state["pending"] = arrays.NO_PLACE
        # Beliefs only hasten the first solution, and know nothing of colors.
        guidance["wanted"] = self.meter["listing"] and not self._colored

    def _advance(self, budget: int) -> None:
        self._search(budget)
        if self._shared is not None and not self.meter["probing"]:
            self._shared.weight, self._shared.bump = self._lessons.weight, float(self._lessons.state["bump"])

    @property
    def weights(self) -> Array:
        return self._lessons.weight[: self.matrix.item_count]

    def taken(self) -> Array:
        words, places = self._layout.words, self._board.taken[: self._board.tops["taken"]]
        options: Array = words.option_at[words.first_rank[places >> 6] + (places & 63)]
        return options

    def _abandon(self, level: int) -> None:
        super()._abandon(level)
        state = self._decisions.state
        state["floor"] = max(state["floor"], level + 1)

    def _forks(self) -> Iterator[tuple[int, Task]]:
        depth, decisions = int(self.meter["level"]), self._decisions
        chosen, excluded = list(self.task.chosen), dict.fromkeys(self.task.excluded)
        begin = 0
        for level in range(depth + 1):
            end = decisions.struck_until[level]
            for place in decisions.struck[begin:end].tolist():
                excluded.update(dict.fromkeys(self._options_in(place)))
            begin = end
            if level == depth:
                break
            place = int(decisions.place[level])
            options = self._options_in(place)
            if self.path.left[level]:
                yield level, Task(tuple(chosen), tuple(excluded | dict.fromkeys(options)), self.task.dropped)
            if place >> 6 < self._layout.words.option_words:
                chosen += options
            else:  # to take a color is to exclude the others
                variable = self._layout.words.home[place >> 6]
                excluded.update(dict.fromkeys(sorted(set(self._options_of(variable)) - set(options))))
        yield depth, Task(tuple(chosen), tuple(excluded), self.task.dropped)

    def _options_in(self, place: int) -> list[int]:
        """The option in a place, or all that give a color."""
        words, (word, bit) = self._layout.words, divmod(place, 64)
        if word < words.option_words:
            return [int(words.option_at[words.first_rank[word] + bit])]
        return self._options_of(self._layout.columns.color_base[words.home[word]] + bit + 1)

    def _options_of(self, column: int) -> list[int]:
        words, columns = self._layout.words, self._layout.columns
        span = slice(columns.starts[column], columns.starts[column + 1])
        rows, bits = np.nonzero(columns.mask[span, None] >> np.arange(64) & 1)
        options: list[int] = words.option_at[words.first_rank[columns.word[span][rows]] + bits].tolist()
        return options


def _record(kind: np.dtype[Any]) -> Any:
    return np.zeros(1, kind)[0]
