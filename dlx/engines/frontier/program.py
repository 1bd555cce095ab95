"""A run of steps, made ready for the kernels."""

from functools import cached_property

import numpy as np

from dlx.engines.frontier.arrays import TABLE, Counters, MaskTests, Program, UndecidedOptions
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.memory import Memory
from dlx.engines.frontier.sizes import SIZES
from dlx.model.matrix import Array, owners_of, starts_of
from dlx.native import Kernel
from dlx.native.widths import LANES

_OPTIONS_PER_SIEVE = 32  # the more options a step has, the more tests its states can afford

_fill_tables = Kernel("dlx.engines.frontier.kernels.tables", "fill_tables")
_write_tests = Kernel("dlx.engines.frontier.kernels.pruning", "write_tests")


def packed(bits: Array) -> Array:
    """Booleans as the bits of words."""
    return np.packbits(bits, bitorder="little").view("<i8").astype(np.int64)


class ProgramBuilder:
    """Makes programs for the steps of one layout."""

    def __init__(self, layout: FieldLayout, memory: Memory) -> None:
        self._layout, self._memory = layout, memory
        self._by_last = np.argsort(layout.last, kind="stable")
        self._closing = np.searchsorted(layout.last[self._by_last], np.arange(layout.schedule.length + 1))
        self._sizes = np.diff(layout.schedule.starts) // 64 + 1
        self._tables_before = starts_of(self._sizes)
        bounds = layout.matrix.high, layout.cap
        self._counters = Counters(
            layout.word, layout.shift, layout.bits, *bounds, layout.bumps, layout.floors
        )

    def horizon(self, step: int, tables: int) -> int:
        """The step that lies about so many tables of one word from this one, forward or back."""
        within = self._tables_before[step] + int(tables / self._layout.words)
        if tables < 0:
            return int(np.searchsorted(self._tables_before, within))
        return int(np.searchsorted(self._tables_before, within, "right")) - 1

    def touched(self, first: int, last: int) -> Array:
        """For each bit of the state, how many options of the steps `first..last` read or write it."""
        layout = self._layout
        begin, end = layout.schedule.starts[[first, last]]
        field = np.concatenate(
            [own.field[own.starts[begin] : own.starts[end]] for own in (layout.marks, layout.bumps)]
        )
        starts = starts_of(layout.widths[field])
        bits = np.arange(starts[-1]) + (layout.offsets[field] - starts[:-1])[owners_of(starts)]
        return np.bincount(bits, minlength=64 * layout.words)

    def program(self, first: int, last: int, effort: int = 0) -> Program:
        """The steps `first..last`, with tests for dead states if they cost under `effort` options a step."""
        layout = self._layout
        move_tables = starts_of(self._sizes[first:last])
        places, sets, forbids = self._moves(first, last, move_tables)
        step_of = np.repeat(np.arange(last - first), 64 * self._sizes[first:last])
        closed, needed = self._closings(first, last)
        exists = places >= 0
        exists[64 * move_tables[:-1]] = True
        used = packed(exists)
        moves = MaskTests((forbids | needed[step_of]).ravel(), (needed[step_of] & ~sets).ravel(), used)

        changed = np.bitwise_or.reduceat(sets, 64 * move_tables[:-1])
        sieve_starts, sieve_tests = self._sieves(first, changed, effort)
        return Program(
            first=first,
            last=last,
            words=layout.words,
            counting=len(layout.bumps.field) > 0,
            move_tables=move_tables,
            tables=self._tables(moves, 1),
            sieve_starts=sieve_starts,
            sieves=self._tables(sieve_tests, LANES),
            runs=sieve_tests.used,
            sets=sets.ravel(),
            places=places,
            keeps=~closed.ravel(),
            counters=self._counters,
        )

    def _tables(self, tests: MaskTests, lanes: int) -> Array:
        tables = self._memory.array(len(tests.used) * self._layout.words * TABLE + 8)
        tables = tables[-tables.ctypes.data % 64 // 8 :]  # so that no row spans two lines of the cache
        _fill_tables(tests, self._layout.words, lanes, tables)
        return tables

    def _moves(self, first: int, last: int, move_tables: Array) -> tuple[Array, Array, Array]:
        """For each move: its option's place, the bits that it sets, and those that must be clear."""
        schedule, marks = self._layout.schedule, self._layout.marks
        begin, end = schedule.starts[[first, last]]
        own, step = np.arange(begin, end), schedule.step_of[begin:end]
        move = 64 * move_tables[step - first] + 1 + own - schedule.starts[step]
        places = np.full(64 * move_tables[-1], -1)
        places[move] = own
        span = slice(marks.starts[begin], marks.starts[end])
        where = np.repeat(move, np.diff(marks.starts[begin : end + 1])), marks.word[span]
        sets, forbids = np.zeros((2, len(places), self._layout.words), np.int64)
        np.bitwise_or.at(sets, where, marks.sets[span])
        np.bitwise_or.at(forbids, where, marks.forbids[span])
        return places, sets, forbids

    def _closings(self, first: int, last: int) -> tuple[Array, Array]:
        """For each step: the bits of the fields that close, and those of them that must be set by then."""
        layout = self._layout
        field = self._by_last[self._closing[first] : self._closing[last]]
        where = layout.last[field] - first, layout.word[field]
        closed, needed = np.zeros((2, last - first, layout.words), np.int64)
        np.bitwise_or.at(closed, where, layout.bits[field])
        np.bitwise_or.at(needed, where, layout.bits[field] * layout.exact[field])
        return closed, needed

    @cached_property
    def _undecided(self) -> UndecidedOptions:
        layout = self._layout
        return UndecidedOptions(layout.marks, *layout.columns, layout.first, layout.word, layout.bits)

    def _sieves(self, first: int, changed: Array, effort: int) -> tuple[Array, MaskTests]:
        """Where each step's sieves start, and their tests. `changed` has the bits that each step can set."""
        if not effort:
            return np.zeros(len(changed) + 1, np.int64), MaskTests(*np.zeros((3, 0), np.int64))
        sieve_tests = [self._sieve_tests(step, bits, effort) for step, bits in enumerate(changed, first)]
        starts = starts_of(np.array([len(tests.used) // LANES for tests in sieve_tests]))
        return starts, MaskTests(*map(np.concatenate, zip(*sieve_tests, strict=True)))

    def _sieve_tests(self, step: int, changed: Array, effort: int) -> MaskTests:
        layout, options, words = self._layout, self._undecided, self._layout.words
        items = layout.open_at(step + 1)
        items = items[layout.exact[items]]
        items = items[np.argsort(layout.last[items], kind="stable")]
        items = items[np.cumsum(options.column_starts[items + 1] - options.column_starts[items]) <= effort]
        begin, undecided = layout.schedule.starts[step : step + 2].tolist()
        step_size = undecided - begin
        tables = LANES * (1 + step_size // _OPTIONS_PER_SIEVE)
        most = min(1 + step_size // 2, SIZES.most_ways)  # ways to cover an item that is tested
        masks, wants = np.zeros((2, tables * 64 * words), np.int64)
        used = np.zeros(tables, np.int64)
        ways = np.empty((most + 1) * words, np.int64)
        count = _write_tests(
            options, items, step, undecided, changed, most, ways, MaskTests(masks, wants, used)
        )
        count += -count % LANES
        return MaskTests(masks[: count * 64 * words], wants[: count * 64 * words], used[:count])
