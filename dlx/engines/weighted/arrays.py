"""The arrays of the weighted search.

Every option is a bit, and its *place* is 64 * word + bit. A word holds options of one item, their *home*.
A *table* is an exact item that is home to all its options. An item that they all color is a *variable*: it
gets a word of its own, its domain, with a place for each color that is still possible.
"""

from typing import Any, NamedTuple

import numpy as np

from dlx.native.arrays import Array

CLOSED = 1 << 29  # added to the size of an item that needs nothing more
MOST_OPTIONS = 1 << 27
MOST_COLORS = 64  # of a variable
NO_WORD = NO_PLACE = -1
SCAN_LANES = 16  # items that are compared at once; the arrays that are scanned are padded to a multiple


class EntryArrays(NamedTuple):
    """The matrix, as its kernels take it."""

    starts: Array
    item: Array
    color: Array
    amount: Array


class Words(NamedTuple):
    """Where the options lie. Their ranks number them in the order of their places."""

    home: Array  # for each word; options that no item needs are at home in one item past the last
    first_rank: Array  # for each word
    option_at: Array  # for each rank
    shared: Array  # for each word, the options that an item other than their home needs
    guest_starts: Array  # for each rank, its run in `guests`
    guests: Array  # those other items
    starts: Array  # for each item, the words that it is home to
    option_words: int  # the domains follow


class SparseColumns(NamedTuple):
    """Sets of options, as their words that are not empty, ascending.

    Column i is item i, and column `color_base[i] + c` is its options of color c.
    """

    starts: Array
    word: Array
    mask: Array
    color_base: Array


class Rivals(NamedTuple):
    """For each rank, the words and masks of all that its option kills: one loop does for all its items.

    They are listed only where that is small and never changes: without colors, and without bounds above 1.
    """

    listed: int
    starts: Array
    word: Array
    mask: Array


class Arcs(NamedTuple):
    """The variables of each table, and which options of the table support which of their colors."""

    starts: Array  # for each item, its arcs; only a table has any
    variable: Array  # for each arc
    width: Array  # for each arc, the colors of its variable, rounded up to whole vectors
    domain: Array  # for each item, the word of its domain or NO_WORD
    support_starts: Array  # for each item
    supports: Array  # by table, word, arc and color: a mask


class BitLayout(NamedTuple):
    """All that never changes, and that the cursors of one matrix share."""

    entries: EntryArrays
    words: Words
    columns: SparseColumns
    rivals: Rivals
    arcs: Arcs
    high: Array  # for each item
    slack: Array  # high - low
    largest: Array  # the largest amount
    items: int
    scanned: int  # no item from here on is ever branched on
    has_optional: int  # whether options can be alive when no item needs more


TOPS = np.dtype(
    [
        ("trail", np.int64),
        ("settled", np.int64),  # the sizes reflect the trail up to here
        ("taken", np.int64),
        ("forced", np.int64),
        ("stale", np.int64),
        ("work", np.int64),  # not yet reported
        ("serving", np.int64),  # the item that the next option is taken for
    ]
)


class Board(NamedTuple):
    """The node that the search stands at, and how to undo it.

    The size of an open item is the number of ways to branch on it: its options that are alive, plus one, less
    as many as it needs. So 0 is a failure and 1 a forced move. That of a variable is the size of its domain.
    """

    tops: Any  # one TOPS record: the heights of the stacks and queues
    alive: Array  # the words
    size: Array
    room: Array
    trail_word: Array  # the trail: a word,
    trail_dead: Array  # and the bits that it lost
    taken: Array  # a stack of the places of options,
    taken_at: Array  # the height of the trail before each,
    taken_for: Array  # and the item that it was taken for
    forced: Array  # a queue of items whose size has come down to 1 or less
    stale: Array  # a ring of tables that have lost options since they were revised
    is_stale: Array
    ring_mask: int
    supported: Array  # for each arc of the table being revised


class Decisions(NamedTuple):
    """The path. On each level some places have been struck out, and then one is taken."""

    state: Any  # one RUN record
    place: Array  # for each level, the one taken
    struck: Array  # a stack of places; level k owns it up to struck_until[k]
    struck_until: Array
    trail_mark: Array  # for each level, the heights of the stacks before its place was taken
    taken_mark: Array
    spent_words: Array  # for each level, how many words at the start are known to be empty
    unexplored: Array  # for each level, a guess at the share of its subtree that lies behind no struck place
    share: Array  # and at the share that lies below the place taken


RUN = np.dtype(
    [
        ("pending", np.int64),  # in a pause, the place that is about to be taken, or NO_PLACE
        ("floor", np.int64),  # a restart keeps the levels above this one
        ("runs", np.int64),
        ("barren", np.int64),  # failures since the last solution
        ("failures", np.int64),  # those of them in this run
        ("length", np.int64),  # the failures after which the run is reviewed
        ("reviewed", np.int64),  # the failures at its last review,
        ("done", np.float64),  # and the share of its tree that was done then
    ]
)


class Lessons(NamedTuple):
    """The weights. They outlast a restart."""

    state: Any  # one LEARNING record
    weight: Array  # for each item
    lightness: Array  # 1 / weight
    missed: Array  # words; all 0, but while a failure is traced


LEARNING = np.dtype(
    [
        ("bump", np.float64),  # what the next failure adds to a weight
        ("random", np.int64),
        ("window", np.int64),  # the item at which the scan of a huge matrix begins
    ]
)


class Beliefs(NamedTuple):
    state: Any  # one GUIDANCE record
    message: Array  # for each entry, from its option to its item
    total: Array  # for each item
    scale: Array
    tips: Array  # a stack of likely places


GUIDANCE = np.dtype(
    [
        ("wanted", np.int64),  # whether any run may be guided by beliefs
        ("on", np.int64),  # whether this one is
        ("credit", np.int64),  # the work of the search, less that of the beliefs
        ("salt", np.int64),
        ("tips", np.int64),
    ]
)
