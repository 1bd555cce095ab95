"""The tables from which the scan engine reads a node's candidates, and whether it is dead.

A group of options depends on a few bytes of the state. For each such byte and each of its values, a
table holds two words: the options that fit as far as that byte can tell, and the *traps* that are shut as
far as it can tell. ANDing the words of all the bytes gives the truth.

A trap is an uncovered item with guards: items of which each of its options has one. With all the guards
covered it can never be covered, like a cell whose neighbours are taken, or a small pocket of such cells.
"""

import numpy as np

from dlx.engines.scan.arrays import TRAPS, EntryBits, LookupTables, PositionOptions
from dlx.engines.scan.layout import StateLayout
from dlx.model.matrix import Array, Matrix, owners_of
from dlx.native import Kernel

TABLE_BYTES = 256 * 2 * 8

_find_traps = Kernel("dlx.engines.scan.kernels.lookups", "find_traps")
_fill = Kernel("dlx.engines.scan.kernels.lookups", "fill")


def lookup_tables(matrix: Matrix, layout: StateLayout, tested: Array) -> LookupTables:
    groups, lookups = len(tested), max(int(tested.sum(axis=1).max(initial=0)), 1)
    byte = np.argsort(~tested, axis=1, kind="stable")[:, :lookups].ravel()
    table = np.empty(groups * lookups * 512, np.int64)
    tables = LookupTables(lookups, byte, table, np.zeros(matrix.option_count * layout.words, np.int64))
    entries = EntryBits(matrix.starts, layout.flag[matrix.items], layout.unit[matrix.items], matrix.amounts)
    traps = np.zeros(layout.positions * TRAPS, np.int64)
    column_starts, column_options = matrix.columns
    items = np.argsort(layout.flag)[: layout.positions]
    columns = PositionOptions(column_starts[items], column_starts[items + 1], column_options)
    marks = np.empty(lookups * 8 * 3, np.int64)
    _fill.prefetch(tables, layout, entries, traps, marks)
    _find_traps(entries, columns, traps, *np.empty((2, max(matrix.option_count, 64)), np.int64))
    _fill(tables, layout, entries, traps, marks)
    return tables


def tested_bytes(matrix: Matrix, layout: StateLayout) -> Array:
    """For each group, which bytes of the state hold a flag of one of its options."""
    group = np.empty(matrix.option_count, np.int64)
    group[layout.options] = owners_of(layout.group_starts)
    tested = np.zeros((len(layout.group_starts) - 1, layout.words * 8), bool)
    tested[group[matrix.owners], (layout.flag >> 3)[matrix.items]] = True
    return tested
