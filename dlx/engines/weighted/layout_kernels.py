"""The passes over all entries that layout.py needs."""

from dlx.engines.weighted.arrays import Arcs, EntryArrays, Rivals, SparseColumns, Words
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.words import lowest, popcount, without_lowest

_WIDEST_SCOPE = 63


@kernel
def count_colors(entry_arrays: EntryArrays, options: int, colors: Array, uncolored: Array) -> None:
    """For each item, its highest color and whether some entry has none."""
    entries, colors, uncolored = raw((entry_arrays, colors, uncolored))
    for entry in range(entries.starts[options]):
        item, color = entries.item[entry], entries.color[entry]
        if color > colors[item]:
            colors[item] = color
        if color == 0:
            uncolored[item] = 1


@step
def _still_common(entries: EntryArrays, first: int, option: int, scope: int) -> int:
    """Those of the entries of `first` in the scope whose items the option has too."""
    entry, last, rest = entries.starts[option], entries.starts[option + 1] - 1, scope
    while rest:
        wanted = entries.item[entries.starts[first] + lowest(rest)]
        while entry < last and entries.item[entry] < wanted:
            entry += 1
        if entries.item[entry] != wanted:
            scope ^= rest & -rest
        rest = without_lowest(rest)
    return scope


@kernel
def find_scopes(
    entry_arrays: EntryArrays,
    options: int,
    table_sizes: Array,
    least_options: Array,
    first: Array,
    scope: Array,
) -> None:
    """For each item with a table size: its first option, and which entries of that all its options color."""
    entries, table_sizes, least_options, first, scope = raw(
        (entry_arrays, table_sizes, least_options, first, scope)
    )
    for option in range(options):
        start, end = entries.starts[option], entries.starts[option + 1]
        for entry in range(start, end):
            item = entries.item[entry]
            if scope[item]:
                scope[item] = _still_common(entries, first[item], option, scope[item])
            elif table_sizes[item] and first[item] < 0:
                first[item] = option
                for k in range(min(end - start, _WIDEST_SCOPE)):
                    if least_options[entries.item[start + k]] <= table_sizes[item]:
                        scope[item] |= 1 << k


@kernel
def find_homes(
    entry_arrays: EntryArrays, options: int, low: Array, high: Array, items: int, scope: Array, home: Array
) -> int:
    """An option's home is its needy item of widest scope. Returns how many options outlive all needs."""
    entries, low, high, scope, home = raw((entry_arrays, low, high, scope, home))
    optional = 0
    for option in range(options):
        widest, bound, home[option] = -1, False, items
        for entry in range(entries.starts[option], entries.starts[option + 1]):
            item = entries.item[entry]
            if low[item]:
                bound |= low[item] == high[item]
                if popcount(scope[item]) > widest:
                    widest, home[option] = popcount(scope[item]), item
        optional += not bound
    return optional


@step
def _enter(
    columns: SparseColumns, column: int, word: int, bit: int, ends: Array, last: Array, fill: int
) -> None:
    ends[column] += last[column] != word
    last[column] = word
    if fill:
        columns.word[ends[column] - 1] = word
        columns.mask[ends[column] - 1] |= bit


@kernel
def fill_columns(
    entry_arrays: EntryArrays,
    word_arrays: Words,
    arrays: SparseColumns,
    low: Array,
    ends: Array,
    last: Array,
    fill: int,
) -> None:
    """Move the end of each column past its words. With `fill`, write them down, and the guests too."""
    entries, words, columns, low, ends, last = raw((entry_arrays, word_arrays, arrays, low, ends, last))
    guests = 0
    for word in range(words.option_words):
        for rank in range(words.first_rank[word], words.first_rank[word + 1]):
            option, bit = words.option_at[rank], 1 << (rank - words.first_rank[word])
            for entry in range(entries.starts[option], entries.starts[option + 1]):
                item = entries.item[entry]
                _enter(columns, item, word, bit, ends, last, fill)
                if entries.color[entry]:
                    _enter(
                        columns, columns.color_base[item] + entries.color[entry], word, bit, ends, last, fill
                    )
                elif fill and low[item] and item != words.home[word]:
                    words.guests[guests] = item
                    words.shared[word] |= bit
                    guests += 1
            words.guest_starts[rank + 1] = guests


@kernel
def fill_rivals(
    entry_arrays: EntryArrays,
    word_arrays: Words,
    column_arrays: SparseColumns,
    rival_arrays: Rivals,
    last: Array,
) -> None:
    """`last` is where each word was last listed."""
    entries, words, columns = raw((entry_arrays, word_arrays, column_arrays))
    rivals, last = raw((rival_arrays, last))
    end = 0
    for rank in range(words.first_rank[words.option_words]):
        option, start = words.option_at[rank], end
        for entry in range(entries.starts[option], entries.starts[option + 1]):
            for k in range(columns.starts[entries.item[entry]], columns.starts[entries.item[entry] + 1]):
                word = columns.word[k]
                if last[word] < start:
                    last[word], rivals.word[end], rivals.mask[end] = end, word, 0
                    end += 1
                rivals.mask[last[word]] |= columns.mask[k]
        rivals.starts[rank + 1] = end


@kernel
def fill_supports(entry_arrays: EntryArrays, word_arrays: Words, arc_arrays: Arcs) -> None:
    entries, words, arcs = raw((entry_arrays, word_arrays, arc_arrays))
    block = 0
    for word in range(words.option_words):
        table, at = words.home[word], block
        for rank in range(words.first_rank[word], words.first_rank[word + 1]):
            entry, at = entries.starts[words.option_at[rank]], block
            for arc in range(arcs.starts[table], arcs.starts[table + 1]):
                while entries.item[entry] != arcs.variable[arc]:
                    entry += 1
                arcs.supports[at + entries.color[entry] - 1] |= 1 << (rank - words.first_rank[word])
                at += arcs.width[arc]
        block = at
