"""A search by columns of bits."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from dlx.engines.bits.columns import Columns
from dlx.engines.bits.frames import Frames, Givens
from dlx.model.matrix import Array, Matrix, Task, starts_of
from dlx.native import Kernel
from dlx.runtime import TUNING, Steps
from dlx.search.cursor import RankedCursor
from dlx.transform.restrict import Residue, residue

_MOST_WORDS = 1 << 24  # in the first frame, or on the stack
_MOST_OPTIONS, _MOST_LEVELS, _MOST_ITEMS = 1 << 23, 1 << 16, 1 << 15  # so that no score can overflow

_first_frame = Kernel("dlx.engines.bits.kernels.packing", "first_frame")
_search = Kernel("dlx.engines.bits.kernels.search", "search").varying(lambda: [(False,), (True,)])
_try_each = Kernel("dlx.engines.bits.kernels.many", "try_each").varying(lambda: [(False,), (True,)])


class Bits(RankedCursor):
    @staticmethod
    def refusal(matrix: Matrix) -> str | None:
        words = max(matrix.item_count, matrix.depth) * (matrix.option_count // 64 + 1)
        sizes = words, matrix.option_count, matrix.depth, matrix.item_count
        bounds = _MOST_WORDS, _MOST_OPTIONS, _MOST_LEVELS, _MOST_ITEMS
        if any(size > limit for size, limit in zip(sizes, bounds, strict=True)):
            return f"{matrix.option_count} options by {matrix.item_count} items are too many bits"
        return None

    def __init__(self, matrix: Matrix) -> None:
        self._claim(37 * matrix.words, "bits")
        levels = matrix.depth + 3
        super().__init__(matrix, levels)
        columns, left = Columns.of(matrix), self._restrictor.left  # every residue comes in these arrays
        self._order = np.arange(matrix.option_count)
        self._frames = Frames.empty(matrix, columns, levels, left.room)
        plain = columns.joins is columns.kills and matrix.holding(matrix.exact).all()
        self._first_frame = _first_frame.bind(self._frames, left.alive, self._order)
        self._general = not plain
        self._search = _search.specialized(self._general).bind(self._frames, self.path)
        self._search.prefetch(0)
        self.forget()

    def forget(self) -> None:
        super().forget()
        self._frames.branch_size.fill(16 * 16)

    def _start(self, left: Residue) -> None:
        if self.ranking is not None:
            self._order[:] = self.ranking
        self._first_frame(int(self.ranking is not None))

    def _advance(self, budget: int) -> None:
        self._search(budget)

    def try_each(
        self, whole: Task, givens: Sequence[Sequence[int]], enough: int, found: Array, rows: Array
    ) -> Steps[None]:
        """Write what a first try finds with each of these in place of the task's own chosen options."""
        matrix = self.matrix
        self.start(Task(), listing=rows.size > 0)
        if (left := residue(matrix, whole._replace(chosen=()))) is None or (found.size and not matrix.depth):
            return
        starts = starts_of(np.fromiter(map(len, givens), np.int64, len(givens)))
        arrays = Givens(
            starts,
            np.fromiter(chain.from_iterable(givens), np.int64, starts[-1]),
            *left,
            (matrix.starts, matrix.items, matrix.colors, matrix.amounts),
            bool(matrix.colors.any()),
            self._restrictor.left.alive,
            np.empty(matrix.item_count, np.uint32),
            np.empty(matrix.option_count, np.int64),
            TUNING.first_try,
            enough,
            found,
            rows.ravel(),
            rows.shape[1],
        )
        advance, done = _try_each.specialized(self._general).bind(self._frames, self.path, arrays), 0
        while (done := advance(done, TUNING.slice)) < len(givens):
            yield
