"""The arrays that the join engine's kernels work on.

A *set* of pieces has 32 bits, with a field for each piece that says how often it is used. A *term* is a word
with a set in its lower half, and a number of ways in its upper half.
"""

from typing import NamedTuple

from dlx.native.arrays import Array

SET_BITS = 32
SET = (1 << SET_BITS) - 1
WINDOW = 96  # cells, from the first free one on, that a state can tell about
MOST_OPTIONS = 1 << 16

# A state has two words. The first tells which of the next 64 cells are covered, and the upper half of the
# second goes on with 32 more. Its lower half is a set that every path to the state has used, at least.
STATE = 2
# A record is a state, and a word for the edge that led to it: the parent, the option, and the state's layer.
RECORD = 3
OPTION_SHIFT, LAYER_SHIFT = 32, 48
LAYERS = 128  # a record has its layer modulo this

# A link is a word with a node in its upper half, and an option in its lowest bits.
LAST_LINK = 1 << 31  # marks the last of a node

AT_ONCE = 32  # nodes that a walk takes off its stack


class Fields(NamedTuple):
    """How sets add up. With `bias` added, a field that passes its bound carries into one of the `carries`."""

    full: int  # the set of a solution
    bias: int
    carries: int
    keyed: int  # the fields that tell states apart
    implied: int  # so many of the lowest bits of a node's sets follow from the others


class Options(NamedTuple):
    """Ordered by their first cells."""

    starts: Array  # for each cell, the first option that begins there
    states: Array  # for each option, the two words that it adds to a state
    near: Array  # for each cell, a bit for each of the next 63 that is its neighbour; bit 0 if it is loose
    sizes: int  # a bit for each number of cells that options can add up to


class Layer(NamedTuple):
    """Tables for the states with one first free cell. Both have a row for each value of each byte."""

    fits: Array  # a bit for each option of the layer that is clear of that byte of covered cells
    neighbours: Array  # the neighbours of that byte of cells
    facts: Array  # by the indices below


FIRST_OPTION, WORDS, BYTES, INSIDE, OPEN = range(5)


class Edges(NamedTuple):
    """The edges into a run of nodes."""

    first_node: int
    starts: Array  # uint32 for each node, and one for the end
    parents: Array  # uint32
    options: Array  # uint16


class Graph(NamedTuple):
    """Both halves of the diagram, with links that lead away from the middle.

    The lower half of a head is a set that all the node's terms hold. The upper half is the place of its first
    link or, if negative, the complement of the place of its table. A table is a length and so many terms.
    """

    heads: Array
    links: Array
    gains: Array  # for each option, a term: its pieces and its weight
    terms: Array


class Workspace(NamedTuple):
    """What one thread needs for its walks."""

    stack: Array  # pairs of a node, and the term of the path to it
    leaves: Array  # likewise, with the place of the node's table
    inner: Array  # likewise, with the place of its first link
    sifted: Array  # terms that have passed the test, and wait to be tallied or looked up
    slots: Array  # uint32: the ways of each set; all zero between two nodes
    touched: Array  # for each slot in use, a word with its place above its set
    shuffles: Array  # for `store_packed`
    meter: Array  # by the indices below


WORK, VISITS, REDUCED, FAILED = range(4)  # since the call began
# Where the walk stands: in the stack, the leaves and a table.
HEIGHT, LEAVES, LEAF, READ, WALKED = range(4, 9)
# What the walk is for, the number of different sets that are tallied, and a set that they all hold.
STAGE, TOUCHED, COMMON = range(9, 12)
IDLE, TALLYING, MEETING = range(3)


class Walk(NamedTuple):
    graph: Graph
    fields: Fields
    space: Workspace
    modulus: int
    budget: int  # of work for one call; then the walk is paused, and the next call goes on with it
    longest: int  # nodes and terms; a longer walk fails, since it lacks too many tables
    sifted_size: int
    slot_count: int


MATCH = 3  # words: two nodes, and a set of the first whose complement is a set of the second


class Reading(NamedTuple):
    """The stack of a search for the solutions of some matches."""

    place: Array  # the next match, and the height of the stack
    links: Array  # for each level, the place of the next link to try
    options: Array  # the link that it tried last
    taken: Array  # the pieces that are not for the rest of this half
    numbers: Array  # as in `Board`
