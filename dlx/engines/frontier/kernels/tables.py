"""Tables that put 64 tests to a state at once.

A test is `state & mask == want`. A table holds, for each byte of the state and each value of that byte, the
tests that the byte passes; the state passes those that all its bytes do. A sieve is four tables side by side,
whose tests come in runs with a gap after each; a state gets through if it passes a test of every run.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from dlx.engines.frontier.arrays import TABLE, MaskTests
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.lanes import load
from dlx.native.widths import LANES
from dlx.native.words import lowest, without_lowest


@kernel
def fill_tables(tests: MaskTests, words: int, lanes: int, tables: Array) -> None:
    """Make the tables of these tests, with the cells of every so many interleaved."""
    (masks, wants, used), cells = raw(tests), raw(tables)
    for table in range(len(tests.used)):
        for byte in range(8 * words):
            row = (table // lanes * words * TABLE + byte * 256) * lanes + table % lanes
            cells[row] = used[table]
            for bit in range(8):
                need_zero = need_one = 0
                shift = (byte & 7) * 8 + bit
                left = used[table]
                while left:
                    test = lowest(left)
                    at = (table * 64 + test) * words + (byte >> 3)
                    need_zero |= ((masks[at] & ~wants[at]) >> shift & 1) << test
                    need_one |= (wants[at] >> shift & 1) << test
                    left = without_lowest(left)
                half = lanes << bit
                for cell in range(row, row + half, lanes):
                    cells[cell + half] = cells[cell] & ~need_zero
                    cells[cell] &= ~need_one


def _both_typed(_: Any, first: Any, second: Any) -> Any:
    return first(first, second), lambda context, builder, signature, lanes: builder.and_(*lanes)


def _hits_every_run_typed(_: Any, hits: Any, runs: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        hits, runs = values
        # Added to a run of ones, any 1 within it carries into the zero that follows it.
        ends = builder.and_(builder.add(runs, runs), builder.not_(runs))
        missed = builder.and_(ends, builder.not_(builder.add(hits, runs)))
        whole = ir.IntType(64 * LANES)
        return builder.icmp_unsigned("==", builder.bitcast(missed, whole), whole(0))

    return types.boolean(hits, runs), generate


_both: Callable[[Any, Any], Any] = intrinsic(_both_typed)
_hits_every_run: Callable[[Any, Any], bool] = intrinsic(_hits_every_run_typed)


@step
def _cells(row: int, state: int, byte: int) -> tuple[int, int, int, int]:
    """Where four bytes of a state lead in a table. Written out, because kernels do not unroll loops."""
    row, state = row + 256 * byte, state >> 8 * byte
    first, second, third, fourth = state & 255, state >> 8 & 255, state >> 16 & 255, state >> 24 & 255
    return row + first, row + 256 + second, row + 512 + third, row + 768 + fourth


@step
def _table_half(tables: Array, row: int, state: int, byte: int) -> int:
    a, b, c, d = _cells(row, state, byte)
    return int(tables[a] & tables[b] & tables[c] & tables[d])


@step
def _sieve_half(sieves: Array, row: int, state: int, byte: int) -> Any:
    a, b, c, d = _cells(row, state, byte)
    low = _both(load(sieves, LANES * a), load(sieves, LANES * b))
    return _both(low, _both(load(sieves, LANES * c), load(sieves, LANES * d)))


@step
def passed(tables: Array, table: int, records: Array, at: int, words: int) -> int:
    """The tests of a table that a state passes."""
    tests = -1
    for word in range(words):
        row, state = (table * words + word) * TABLE, records[at + word]
        tests &= _table_half(tables, row, state, 0) & _table_half(tables, row, state, 4)
    return tests


@step
def gets_through(sieves: Array, sieve: int, runs: Any, records: Array, at: int, words: int) -> bool:
    hits = runs
    for word in range(words):
        row, state = (sieve * words + word) * TABLE, records[at + word]
        hits = _both(hits, _both(_sieve_half(sieves, row, state, 0), _sieve_half(sieves, row, state, 4)))
    return _hits_every_run(hits, runs)
