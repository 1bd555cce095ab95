"""What the kernels work on."""

from typing import NamedTuple

from dlx.native.arrays import Array

PAUSED, FINISHED, FULL = range(3)  # why `eliminate` came back
# The places in a tally: the first vertex that may be left, the pairs so far, the product of their pivots.
VERTEX, PAIRS, PRODUCT, WORK = TALLY = range(4)
NONE = -1
PER_SLOT, PER_PIVOT = 8, 400  # the work of a pivot beside its products, in products


class Modulus(NamedTuple):
    """Numbers are kept times 2**64, as Montgomery's multiplication needs them."""

    prime: int
    inverse: int  # of the prime, modulo 2**64
    square: int  # 2**128, modulo the prime

    @classmethod
    def of(cls, prime: int) -> "Modulus":
        inverse = pow(prime, -1, 1 << 64)
        return cls(prime, inverse - (inverse >> 63 << 64), pow(2, 128, prime))


class SkewMatrix(NamedTuple):
    """Kasteleyn's matrix by rows. An entry is the number of options on an edge, with the edge's sign."""

    size: int
    starts: Array
    others: Array
    entries: Array


class Block(NamedTuple):
    """A dense skew matrix on a few vertices, each in a slot. Entry (i, j) is cell (i, j) less cell (j, i).

    So a pivot need only write one of the two, and on a bipartite graph it touches a quarter of the cells.
    """

    slots: int
    cells: Array
    rows: Array  # two that were taken out, one after the other
    columns: Array  # where the second is not zero


class Pivots(NamedTuple):
    """The course of an elimination."""

    pairs: Array  # the vertices, in the order in which they go
    slot: Array  # of each vertex, or NONE until it or a neighbour goes
    entered: Array  # the pair at which it got its slot
    gone: Array
    occupied: Array  # for each slot
    tally: Array
