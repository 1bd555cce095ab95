"""Lays a matrix out for the weighted search, in time and space linear in its entries."""

import numpy as np

from dlx.engines.weighted import arrays
from dlx.engines.weighted.arrays import Arcs, BitLayout, EntryArrays, Rivals, SparseColumns, Words
from dlx.model.matrix import Array, Matrix, owners_of, starts_of
from dlx.native import Kernel

_KERNELS = "dlx.engines.weighted.layout_kernels"
_count_colors = Kernel(_KERNELS, "count_colors")
_find_scopes = Kernel(_KERNELS, "find_scopes")
_find_homes = Kernel(_KERNELS, "find_homes")
_fill_columns = Kernel(_KERNELS, "fill_columns")
_fill_rivals = Kernel(_KERNELS, "fill_rivals")
_fill_supports = Kernel(_KERNELS, "fill_supports")

_SUPPORT_LANES = 4
_MOST_RIVALS = 1 << 20  # words, for all options together
_COLORS_PER_OPTION = 16  # a table with fewer options would waste its masks on colors that it never gives


def lay_out(matrix: Matrix) -> BitLayout:
    entries = EntryArrays(matrix.starts, matrix.items, matrix.colors, matrix.amounts)
    items, options = matrix.item_count, matrix.option_count
    colors, first_option, scope = np.zeros((3, items), np.int64)
    if matrix.colors.any():
        uncolored = np.zeros(items, np.int64)
        _count_colors(entries, options, colors, uncolored)
        fitting = (uncolored == 0) & (colors <= arrays.MOST_COLORS)
        least_options = np.where(fitting, colors // _COLORS_PER_OPTION, options + 1)
        table_sizes = matrix.degrees * matrix.exact
        first_option.fill(-1)
        _find_scopes(entries, options, table_sizes, least_options, first_option, scope)

    home = np.empty(options, np.int64)
    optional = _find_homes(entries, options, matrix.low, matrix.high, items, scope, home)
    residents = np.bincount(home, minlength=items + 1)
    tables = np.flatnonzero((scope != 0) & (residents[:-1] == matrix.degrees))
    arc_counts, arc_variables = _scopes(matrix, tables, first_option[tables], scope[tables])
    variables = np.flatnonzero(np.bincount(arc_variables))

    words = _words(matrix, home, residents, variables)
    columns = _columns(entries, words, matrix.low, colors)
    arcs = _arcs(entries, words, arc_counts, arc_variables, colors)
    last = max(np.flatnonzero(matrix.low).max(initial=0), variables.max(initial=0))
    scanned = int(last // arrays.SCAN_LANES + 1) * arrays.SCAN_LANES
    bounds = matrix.high, matrix.high - matrix.low, matrix.largest_amounts
    return BitLayout(
        entries,
        words,
        columns,
        _rivals(matrix, entries, words, columns),
        arcs,
        *bounds,
        items,
        scanned,
        int(optional > 0),
    )


def _scopes(matrix: Matrix, tables: Array, first_options: Array, scopes: Array) -> tuple[Array, Array]:
    """How many variables each item has, and all of them. A scope is bits for a first option's entries."""
    entries, starts = matrix.entries_of(first_options)
    owners = owners_of(starts)
    inside = scopes[owners] >> np.minimum(np.arange(len(entries)) - starts[owners], 63) & 1 == 1
    counts = np.bincount(tables[owners[inside]], minlength=matrix.item_count + 1)
    return counts, matrix.items[entries[inside]].astype(np.int32)


def _words(matrix: Matrix, home: Array, residents: Array, variables: Array) -> Words:
    """The guests are left for `_columns` to fill in."""
    starts = starts_of((residents + 63) >> 6)
    homes = owners_of(starts)
    first_rank = starts_of(residents)[homes] + 64 * (np.arange(len(homes)) - starts[homes])
    return Words(
        home=np.append(homes, variables).astype(np.int32),
        first_rank=np.append(first_rank, len(home)).astype(np.int32),
        option_at=np.argsort(home, kind="stable").astype(np.int32),
        shared=np.zeros(len(homes) + len(variables), np.int64),
        guest_starts=np.zeros(len(home) + 1, np.uint32),
        guests=np.empty(len(matrix.items), np.int32),
        starts=starts,
        option_words=len(homes),
    )


def _columns(entries: EntryArrays, words: Words, low: Array, colors: Array) -> SparseColumns:
    color_starts = len(colors) + starts_of(colors)
    count, color_base = int(color_starts[-1]), color_starts - 1
    ends, nothing = np.zeros(count, np.int64), np.zeros(0, np.int64)
    columns = SparseColumns(nothing.astype(np.uint32), nothing.astype(np.int32), nothing, color_base)
    _fill_columns(entries, words, columns, low, ends, np.full(count, arrays.NO_WORD, np.int32), 0)

    starts = starts_of(ends)
    length = int(starts[-1]) + 1  # a walk along two columns looks one past the end
    word, mask = np.zeros(length, np.int32), np.zeros(length, np.int64)
    columns = SparseColumns(starts.astype(np.uint32), word, mask, color_base)
    _fill_columns(entries, words, columns, low, starts, np.full(count, arrays.NO_WORD, np.int32), 1)
    return columns


def _rivals(matrix: Matrix, entries: EntryArrays, words: Words, columns: SparseColumns) -> Rivals:
    most = int(matrix.degrees @ np.diff(columns.starts[: matrix.item_count + 1]))
    is_plain = len(columns.starts) == matrix.item_count + 1 and matrix.high.max(initial=0) == 1
    listed = bool(is_plain and most <= _MOST_RIVALS)
    starts = np.zeros(matrix.option_count * listed + 1, np.uint32)
    rivals = Rivals(int(listed), starts, np.empty(most * listed, np.int32), np.empty(most * listed, np.int64))
    if listed:
        _fill_rivals(entries, words, columns, rivals, np.full(words.option_words, -1, np.int64))
    return rivals


def _arcs(entries: EntryArrays, words: Words, counts: Array, variables: Array, colors: Array) -> Arcs:
    starts = starts_of(counts)
    widths = -(-colors[variables] // _SUPPORT_LANES) * _SUPPORT_LANES
    support_starts = starts_of(np.diff(starts_of(widths)[starts]) * np.diff(words.starts))
    domain = np.full(len(counts), arrays.NO_WORD, np.int32)
    domain[words.home[words.option_words :]] = np.arange(words.option_words, len(words.home))
    supports = np.zeros(support_starts[-1], np.int64)
    arcs = Arcs(starts.astype(np.int32), variables, widths.astype(np.int32), domain, support_starts, supports)
    if len(variables):
        _fill_supports(entries, words, arcs)
    return arcs
