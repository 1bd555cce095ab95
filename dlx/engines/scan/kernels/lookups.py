"""Finding the traps, and filling the lookup tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from dlx.engines.scan.arrays import MIDDLE, TRAPS, EntryBits, LookupTables, PositionOptions
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.words import lowest, without_lowest

if TYPE_CHECKING:
    from dlx.engines.scan.layout import StateLayout


@step
def _covers(
    entries: EntryBits, columns: PositionOptions, position: int, positions: int, covers: Array
) -> int:
    """Write a word for each option of the position: its other positions, as guards. Returns how many."""
    count = columns.end[position] - columns.first[position]
    for k in range(count):
        option, cover = columns.options[columns.first[position] + k], 0
        for entry in range(entries.starts[option], entries.starts[option + 1]):
            bit = entries.flag[entry] - position + MIDDLE
            cover |= int((entries.flag[entry] < positions) & (bit >> 6 == 0)) << (bit & 63)
        covers[k] = cover & ~(1 << MIDDLE)
    return int(count)


@step
def _guards(covers: Array, count: int, tally: Array) -> int:
    """Few bits that meet all the covers, chosen greedily, or 0. It uses the covers up."""
    guards = 0
    while count:
        for bit in range(64):
            tally[bit] = 0
        best = MIDDLE
        for k in range(count):
            cover = covers[k]
            while cover:
                tally[lowest(cover)] += 1
                cover = without_lowest(cover)
        for bit in range(64):
            best = bit if tally[bit] > tally[best] else best
        if best == MIDDLE:  # the covers that are left are empty
            return 0
        guards, unguarded = guards | 1 << best, 0
        for k in range(count):
            covers[unguarded] = covers[k]
            unguarded += ~covers[k] >> best & 1
        count = unguarded
    return guards


@step
def _add_pockets(traps: Array, position: int, covers: Array, count: int, pockets: Array) -> None:
    """More traps for a position: a later guard joins the pocket, and gives way to guards of its own."""
    first, found, parent = position * TRAPS, 1, 0
    pockets[0] = 1 << MIDDLE
    while parent < found:
        later = traps[first + parent] & -1 << MIDDLE
        while later and found < TRAPS:
            bit, later = lowest(later), without_lowest(later)
            pocket = pockets[parent] | 1 << bit
            guards = (traps[first + parent] | traps[first + (bit - MIDDLE) * TRAPS] << bit - MIDDLE) & ~pocket
            sound = True
            for k in range(found):
                sound &= pockets[k] != pocket
            for k in range(count if sound else 0):
                sound &= covers[k] & guards != 0
            if sound:
                traps[first + found], pockets[found] = guards, pocket
                found += 1
        parent += 1


@kernel
def find_traps(
    entry_arrays: EntryBits, column_arrays: PositionOptions, traps: Array, covers: Array, scratch: Array
) -> None:
    """Write the guards of each position's traps, the smallest pocket first. 0 is no trap."""
    positions = len(column_arrays.first)
    entries, columns, traps, covers, scratch = raw((entry_arrays, column_arrays, traps, covers, scratch))
    for position in range(positions - 1, -1, -1):
        count = _covers(entries, columns, position, positions, covers)
        traps[position * TRAPS] = _guards(covers, count, scratch)
        _add_pockets(traps, position, covers, _covers(entries, columns, position, positions, covers), scratch)


@step
def _mark(tables: LookupTables, group: int, bit: int) -> int:
    """The number of a bit of the state among those that the group looks up, or -1."""
    for lookup in range(tables.lookups):
        if tables.byte[group * tables.lookups + lookup] == bit >> 3:
            return lookup * 8 + (bit & 7)
    return -1


@step
def _set_trap(
    tables: LookupTables, group: int, position: int, own: int, guards: int, bit: int, marks: Array
) -> bool:
    """Mark a trap of the position `own` with this bit, if the group's bytes can ever see it shut."""
    ahead = guards & -1 << max(position - own + MIDDLE, 0)  # those that lie behind are surely covered
    left, visible = ahead, guards != 0 and _mark(tables, group, own) >= 0
    while left and visible:
        guard, left = own + lowest(left) - MIDDLE, without_lowest(left)
        visible = guard != position and _mark(tables, group, guard) >= 0
    if visible:
        marks[_mark(tables, group, own) * 3 + 1] |= bit
        while ahead:
            marks[_mark(tables, group, own + lowest(ahead) - MIDDLE) * 3 + 2] |= bit
            ahead = without_lowest(ahead)
    return visible


@step
def _set_traps(
    tables: LookupTables, group: int, position: int, positions: int, traps: Array, marks: Array
) -> int:
    """Mark up to 64 traps: the first of each position ahead, then the nearest pockets. Returns their bits."""
    armed, bit = 0, 1
    for pockets in range(2):
        for own in range(position + 1, min(position + 64, positions)):
            for trap in range(own * TRAPS + pockets, own * TRAPS + (TRAPS if pockets else 1)):
                if bit and _set_trap(tables, group, position, own, traps[trap], bit, marks):
                    armed, bit = armed | bit, bit << 1
    return armed


@kernel
def fill(
    table_arrays: LookupTables,
    layout_arrays: StateLayout,
    entry_arrays: EntryBits,
    traps: Array,
    marks: Array,
) -> None:
    """`marks` has three words for each bit: the options and traps that need it 0, the traps that need 1."""
    tables, layout, entries, traps, marks = raw((table_arrays, layout_arrays, entry_arrays, traps, marks))
    position = 0
    for group in range(layout.first_group[layout.positions + 1]):
        position += group == layout.first_group[position + 1]
        for mark in range(tables.lookups * 24):
            marks[mark] = 0
        for k in range(layout.group_starts[group], layout.group_starts[group + 1]):
            for entry in range(entries.starts[layout.options[k]], entries.starts[layout.options[k] + 1]):
                marks[_mark(tables, group, entries.flag[entry]) * 3] |= 1 << (k - layout.group_starts[group])
                unit = entries.unit[entry]
                tables.addend[k * layout.words + (unit >> 6)] |= int(entries.amount[entry]) << (unit & 63)
        armed = _set_traps(tables, group, position, layout.positions, traps, marks)
        for lookup in range(tables.lookups):
            at, table = (group * tables.lookups + lookup) * 512, tables.table
            table[at], table[at + 1] = -1, armed
            for bit in range(8):  # each bit doubles the table
                mark, size = (lookup * 8 + bit) * 3, 2 << bit
                misfits, if_free, if_covered = ~marks[mark], ~marks[mark + 1], ~marks[mark + 2]
                for k in range(at, at + size, 2):
                    table[k + size], table[k + size + 1] = table[k] & misfits, table[k + 1] & if_free
                    table[k + 1] &= if_covered
