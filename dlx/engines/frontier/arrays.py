"""What the kernels of the frontier engine work on."""

from typing import NamedTuple

from dlx.native.arrays import Array

# Why `advance` came back: it chose to, or the next step needs more room, or one more limb.
PAUSED, FULL, CARRY = 0, -1, -2
# The places in a tally: the moves made, the words handled and the states taken through a step.
MOVES, WORK, STATES = TALLY = range(3)
DRAFT = 0  # the place of the record in which each move is tried
SLOTS = 4  # in the hash table, for each record that there is room for
TABLE = 8 * 256  # the words of a table for each word of the state


class Marks(NamedTuple):
    """The entries on bits, codes and flags, by the place of their option in the schedule."""

    starts: Array
    field: Array
    word: Array
    sets: Array
    forbids: Array


class Bumps(NamedTuple):
    """Changes to counters. Each adds its amount unless its flag is set, and then checks the bounds."""

    starts: Array
    field: Array
    amount: Array
    floor: Array
    flag_word: Array
    flag: Array


class MaskTests(NamedTuple):
    """64 tests to a table, each of as many words as a state."""

    masks: Array
    wants: Array
    used: Array  # for each table, which of its tests exist


class Counters(NamedTuple):
    word: Array
    shift: Array
    bits: Array
    high: Array
    cap: Array
    bumps: Bumps
    floors: Bumps


class Program(NamedTuple):
    """The steps `first..last`. A move is a test in a table: number 64 t + k is test k of table t.

    A step's first move takes no option. Its sieves, if it has any, hold back dead states.
    """

    first: int
    last: int
    words: int
    counting: bool  # whether there are any counters
    move_tables: Array  # where each step's tables start
    tables: Array
    sieve_starts: Array  # where each step's sieves start
    sieves: Array  # each is four tables, interleaved
    runs: Array  # for each of those tables, which of its tests exist
    sets: Array  # for each move, the bits that it sets
    places: Array  # for each move, its option's place in the schedule, or -1
    keeps: Array  # for each step, the bits of the fields that stay open
    counters: Counters


class UndecidedOptions(NamedTuple):
    """The options that are still to be decided, by item."""

    marks: Marks
    column_starts: Array
    column_places: Array
    first: Array  # the step at which each field opens
    word: Array
    bits: Array


class Workspace(NamedTuple):
    """Room to take a few thousand states through some steps without leaving the cache."""

    capacity: int  # in records
    stride: int  # the words of a record
    records: Array  # the draft, then two halves, for the states before and after a step
    slots: Array  # a hash table of the states after: where the record is, or 0
    sources: Array  # the states that have moves left to make,
    moves: Array  # and which moves, as a set
    tally: Array


class FinishingWays(NamedTuple):
    """Records that count the ways to finish from their states, in a hash table of 2**bits slots."""

    records: Array
    stride: int
    slots: Array  # one more than where the record is, or 0
    bits: int
