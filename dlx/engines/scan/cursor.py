"""A search of the items in a fixed order."""

from functools import cached_property

import numpy as np

from dlx.engines.scan.arrays import LIMB_BITS, NOT_CACHED, CountCache, LookupTables, ScanArrays
from dlx.engines.scan.layout import FIXED_WORDS
from dlx.engines.scan.tables import ScanTables
from dlx.model.matrix import Array, Task, owners_of
from dlx.native import Kernel
from dlx.search.cursor import MatrixCursor
from dlx.search.path import NOTHING
from dlx.transform.restrict import Residue, residue

# The cache begins small, which is quick to clear, and grows fourfold as the work goes on.
_FIRST_LINE_BITS = 14
_WORK_PER_LINE = 256
_GROWS_UP_TO_BYTES = 3 << 20

_NO_LOOKUPS = LookupTables(0, *np.zeros((3, 0), np.int64))
_search = Kernel("dlx.engines.scan.kernels.search", "search").varying(lambda: zip((0, *FIXED_WORDS)))


class Scan(MatrixCursor):
    def __init__(self, tables: ScanTables) -> None:
        matrix, layout = tables.matrix, tables.layout
        self._claim(10 * len(matrix.items), "scan")
        self.nbytes += 4 * _GROWS_UP_TO_BYTES  # if its cache grows
        levels = min(matrix.depth, layout.positions) + 2
        super().__init__(matrix, levels)
        self._tables, self._layout = tables, layout
        counters = np.flatnonzero(~matrix.exact & ((matrix.high > 1) | (matrix.low > 0)))
        full = 1 << (layout.flag - layout.unit)[counters]
        ranges = [layout.unit[counters], 2 * full - 1, full - (matrix.high - matrix.low)[counters], full]
        state = np.zeros(levels * layout.words, np.int64)
        self._scan = ScanArrays(
            tables=_NO_LOOKUPS,
            words=layout.words,
            positions=layout.positions,
            item_at=np.argsort(layout.flag),
            first_group=layout.first_group,
            unsure=np.append(np.diff(layout.first_group)[:-1] > 1, 1),
            group_starts=layout.group_starts,
            option=np.where(layout.options < tables.real_options, layout.options, NOTHING),
            allowed=np.zeros(len(layout.group_starts) - 1, np.int64),
            counters=len(counters),
            ranges=np.column_stack(ranges).ravel(),
            state=state,
            state_bytes=state.view(np.uint8),
            group=np.zeros(levels, np.int64),
            last_group=np.zeros(levels, np.int64),
            glimpsed=np.zeros(levels * 64, np.int64),
            line=np.zeros(levels, np.int64),
        )
        self._cached_without: set[int] = set()
        self.forget()
        self._search.prefetch(0)  # on a first run, it compiles alongside the kernels that make the lookups
        self._scan = self._scan._replace(tables=tables.lookups)
        self._use(self._counts)

    @property
    def found(self) -> int:
        return sum(limb << LIMB_BITS * k for k, limb in enumerate(self._counts.total.tolist()))

    def forget(self) -> None:
        cache = np.zeros((self._layout.words + 1) << _FIRST_LINE_BITS, np.int64)
        before, hit_score = np.zeros((2, self.path.levels), np.int64)
        self._use(CountCache(1, np.zeros(1, np.int64), before, cache, _FIRST_LINE_BITS, hit_score))
        self._cached_work = 0

    def _use(self, counts: CountCache) -> None:
        words = self._layout.words
        kernel = _search.specialized(words if words in FIXED_WORDS and counts.limbs == 1 else 0)
        self._counts, self._search = counts, kernel.bind(self._scan, counts, self.path)

    def start(self, task: Task, listing: bool = False) -> None:
        self._counts.total[:] = 0
        super().start(task, listing)

    def _start(self, left: Residue) -> None:
        layout, scan = self._layout, self._scan
        state = np.zeros(layout.words, np.int64)
        values = (1 << (layout.flag - layout.unit)) - left.room
        np.bitwise_or.at(state, layout.unit >> 6, values << (layout.unit & 63))
        scan.state[: layout.words] = state

        allowed = self._possible.copy()
        allowed[list(self.task.excluded)] = False
        seats = np.zeros(len(scan.allowed) * 64, bool)
        seats[self._seats] = allowed[layout.options]
        scan.allowed[:] = np.packbits(seats, bitorder="little").view(np.int64)

        # The root is never cached, so what is excluded at its position leaves the cache true.
        root = layout.flag[left.room > 0].min(initial=layout.positions)
        without = {option for option in self.task.excluded if layout.position[option] > root}
        if without != self._cached_without:
            self._counts.cache[:] = 0
            self._cached_without = without

    @cached_property
    def _possible(self) -> Array:
        """Options that give no item more than it can ever hold."""
        left = residue(self.matrix, Task())
        assert left is not None
        return left.alive

    @cached_property
    def _seats(self) -> Array:
        """For each option as the layout orders them, its bit in `allowed`."""
        groups = owners_of(self._layout.group_starts)
        seats: Array = np.arange(len(groups)) - self._layout.group_starts[groups] + 64 * groups
        return seats

    def _advance(self, budget: int) -> None:
        if self._counts.total[-1] >> LIMB_BITS:
            self._widen()
        if self._cached_work >= _WORK_PER_LINE << self._counts.line_bits:
            self._grow()
        before = self.work
        self._search(budget)
        if self.meter["whole_from"] < self.path.levels:  # else a probe is going without the cache
            self._cached_work += self.work - before

    def _grow(self) -> None:
        """Each line is copied to four. Its state belongs in one of them, and does no harm in the others."""
        counts, lines = self._counts, self._scan.line
        if counts.line_bits == _FIRST_LINE_BITS or counts.cache.nbytes <= _GROWS_UP_TO_BYTES:
            cache = counts.cache.reshape(1 << counts.line_bits, -1).repeat(4, axis=0).ravel()
            lines[lines != NOT_CACHED] *= 4
            self._use(counts._replace(cache=cache, line_bits=counts.line_bits + 2))

    def _widen(self) -> None:
        """Give every count one more limb."""

        def widened(numbers: Array, width: int) -> Array:
            rows = numbers.reshape(-1, width)
            top = rows[:, -1:]
            return np.hstack([rows[:, :-1], top & ((1 << LIMB_BITS) - 1), top >> LIMB_BITS]).ravel()

        counts, lines = self._counts, self._scan.line
        limbs, width = counts.limbs, self._layout.words + counts.limbs
        lines[lines != NOT_CACHED] += lines[lines != NOT_CACHED] // width
        total, before = widened(counts.total, limbs), widened(counts.before, limbs)
        self._use(
            counts._replace(limbs=limbs + 1, total=total, before=before, cache=widened(counts.cache, width))
        )

    def _abandon(self, level: int) -> None:
        super()._abandon(level)
        self._scan.line[: level + 1] = NOT_CACHED  # these counts will be incomplete

    def _options_before(self, item: int, option: int) -> list[int]:
        return [other for other in super()._options_before(item, option) if other < self._tables.real_options]
