"""The data of the kernel.

A position is one integer, a field of `FIELD_BITS` for each coordinate, so that positions add like vectors.
A set of pieces is `words` words of bits.

Each axis has four *graphs* on the pieces, numbered from 4 * axis. In graph PUSHES, a piece points to those
that it runs into within one step along the axis; in graph MEETS, to those that it runs into at any distance.
Each is followed by the one for the opposite direction, which is its transpose.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

FIELD_BITS = 21
FIELDS = 1 << FIELD_BITS * np.arange(3)
PUSHES, MEETS, GRAPHS_PER_AXIS = 0, 2, 4
RELATION_BITS = 24  # one for each graph, so enough for six axes
FIRST_STATES = 256  # that a search has room for, a power of two

# The sets in `SlideScene.sets`.
PART, AHEAD, BEHIND, UNSEEN, MOVING, SETS = range(6)

# What the kernel does next,
LOAD, BEGIN, VISIT, SLIDE = range(4)
# and why it returns.
PAUSED, FINISHED, FULL, PARTED, CLUSTERED = range(5)

METER = np.dtype(
    [
        ("phase", np.int64),
        ("work", np.int64),  # the pieces and runs that were looked at
        ("nodes", np.int64),  # the states visited
        ("row", np.int64),  # the assembly at hand
        ("pieces", np.int64),  # how many it has
        ("parts", np.int64),  # into how many it has fallen
        ("part", np.int64),  # the one that is searched; those before it stay as they are
        ("size", np.int64),  # its number of pieces
        ("clustered", np.int64),  # whether some part has stayed whole that only a group could excuse
        ("head", np.int64),  # the state at hand; those after it are the queue
        ("states", np.int64),
        ("slots", np.int64),  # how many of `States.slots` are in use, a power of two
        ("stamp", np.int64),
        ("direction", np.int64),  # in which MOVING slides, as the number of a graph
        ("distance", np.int64),  # how far it has slid
    ]
)


class Shapes(NamedTuple):
    """What is known before any search. A shape is a piece in one orientation.

    Along each axis the cells fall into lanes, and a cell never leaves its lane. A cell's *key* is its lane
    and then its place in the lane, as one integer. Moving a shape adds the same to all its keys.
    """

    options: int
    shape: Array  # of each option
    position: Array  # of each option's first cell
    shapes: int
    group: Array  # of each shape: the only group that it can belong to, if any number of copies can; or 0
    group_bits: Array  # of each shape: a bit for each group that it can belong to, modulo 64
    axes: int
    step: Array  # along each axis, as a position
    step_key: Array  # and what it adds to a key
    unit_keys: Array  # for each axis, what each of the three coordinates adds to a key
    run_starts: Array  # for each axis and shape, where its runs of cells in a lane begin; the keys rise
    first_key: Array  # of each run, with the shape at position 0
    last_key: Array


class SlideScene(NamedTuple):
    """The pieces of one assembly, and who is in whose way."""

    meter: Any  # one METER record
    capacity: int  # in pieces
    words: int
    shape: Array  # of each piece
    position: Array
    part: Array
    relation: Array  # at i * capacity + j for i < j: the graphs in which i points to j, as bits
    graphs: Array  # a set for each graph and piece
    cache: Array  # of relations, two words each: the offset; the pair of shapes with the relation
    cache_mask: int
    members: Array  # the pieces of the part that is searched
    shift: Array  # for each member, how far it has just moved
    closures: Array  # a set for each member: all that it pushes along
    sets: Array
    queue: Array

    @classmethod
    def empty(cls, shapes: Shapes, capacity: int) -> "SlideScene":
        words = max(1, -(-capacity // 64))
        entries = 1 << min(max((16 * shapes.options**2).bit_length(), 10), 17)

        def zeros(size: int) -> Array:
            return np.zeros(size, np.int64)

        return cls(
            meter=np.zeros(1, METER)[0],
            capacity=capacity,
            words=words,
            shape=np.full(capacity, -1, np.int64),
            position=zeros(capacity),
            part=zeros(capacity),
            relation=np.zeros(capacity * capacity, np.uint32),
            graphs=zeros(GRAPHS_PER_AXIS * shapes.axes * capacity * words),
            cache=zeros(2 * entries),
            cache_mask=entries - 1,
            members=zeros(capacity),
            shift=zeros(capacity),
            closures=zeros(capacity * words),
            sets=zeros(SETS * words),
            queue=zeros(capacity),
        )


class States(NamedTuple):
    """The states of one breadth-first search, in the order in which they were met."""

    capacity: int
    positions: Array  # for each state, of each member, less that of the first
    parent: Array
    digest: Array
    slots: Array  # a hash table of state + stamp; what is below the stamp is left from earlier, and empty

    @classmethod
    def empty(cls, capacity: int, pieces: int) -> "States":
        positions = np.empty(capacity * pieces, np.int64)
        parent, digest = np.empty(capacity, np.int64), np.empty(capacity, np.int64)
        return cls(capacity, positions, parent, digest, np.zeros(2 * capacity, np.int64))


class Assemblies(NamedTuple):
    rows: Array  # `width` option numbers each, of which those that are no placement are passed over
    width: int
    height: int
    apart: Array  # for each row that is done, whether it comes apart
    first_only: bool  # then each does, and `apart` gets one more than the moves to its first separation
