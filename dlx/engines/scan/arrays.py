"""What the search of the scan engine works on."""

from typing import NamedTuple

from dlx.native.arrays import Array

LIMB_BITS = 61
NOT_CACHED = -1
TRAPS = 3  # at most, for each position
MIDDLE = 32  # a trap's guards are a word, in which this bit stands for the trap's own position


class LookupTables(NamedTuple):
    lookups: int  # for each group
    byte: Array  # for each lookup, the byte of the state
    table: Array  # for each lookup, 256 pairs of words
    addend: Array  # for each option as the layout orders them, `words` words


class EntryBits(NamedTuple):
    starts: Array
    flag: Array
    unit: Array
    amount: Array


class PositionOptions(NamedTuple):
    """The options of the item at each position."""

    first: Array
    end: Array
    options: Array


class CountCache(NamedTuple):
    limbs: int
    total: Array  # the kernel pauses when the top limb passes LIMB_BITS, and must be given another
    before: Array  # for each level, the total on entering
    cache: Array  # lines of a state and its count
    line_bits: int
    hit_score: Array  # for each level; positive while more than a sixth of its nodes are found


class ScanArrays(NamedTuple):
    tables: LookupTables
    words: int
    positions: int
    item_at: Array  # for each position
    first_group: Array
    unsure: Array  # for each position, 1 where its first group cannot tell that it is dead
    group_starts: Array
    option: Array  # as the layout orders them; NOTHING for a filler
    allowed: Array  # for each group, the options that the task has not excluded
    counters: int
    ranges: Array  # for each counter: its lowest bit, its mask, and the least and most it may hold at the end
    state: Array  # `words` for each level
    state_bytes: Array  # the same memory
    group: Array  # for each level, the group whose untried candidates are in path.left
    last_group: Array
    glimpsed: Array  # 64 for each level: for each candidate, the first candidates of its child
    line: Array  # for each level, where its count will be cached
