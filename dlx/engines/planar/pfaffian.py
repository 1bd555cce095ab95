"""The number of perfect matchings, from the Pfaffian's residues."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from dlx.engines.planar import arrays
from dlx.engines.planar.arrays import Block, Modulus, Pivots, SkewMatrix
from dlx.engines.planar.graph import Graph
from dlx.engines.planar.primes import Remainders
from dlx.model.matrix import Array
from dlx.native import Kernel
from dlx.protocol import EngineAttempt
from dlx.runtime import TUNING, Steps, prices, run_all

KERNELS = "dlx.engines.planar.kernels"
PER_PRODUCT = 2  # nominal nanoseconds

_eliminate = Kernel(KERNELS, "eliminate")
_NOTHING = np.zeros(0, np.int64)


class Pfaffian:
    """Eliminations of one matrix. Their work and their memory go to the attempt's account."""

    def __init__(
        self, graph: Graph, matrix: SkewMatrix, attempt: EngineAttempt, primes: Iterator[int]
    ) -> None:
        self.graph, self.matrix, self.attempt, self.primes = graph, matrix, attempt, primes
        self.slots = int(graph.widths.max(initial=0)) + 2  # for the pair that is being eliminated
        self.work_per_prime = 0  # as last measured

    def count(self, at_most_one: bool = False) -> Steps[int]:
        """The number of matchings, or only whether there is one."""
        primes: list[int] = []
        residues: list[int] = []
        modulus = 1
        while modulus.bit_length() <= self.graph.bits:
            threads = self.attempt.threads if self.work_per_prime > TUNING.slice else 1
            batch = list(islice(self.primes, threads))
            courses = yield from run_all([self.course(prime, threads) for prime in batch], threads)
            for prime, course in zip(batch, courses, strict=True):
                primes.append(prime)
                residues.append(int(course.tally[arrays.PRODUCT]))
                modulus *= prime
            if at_most_one and any(residues):
                return 1
        signed = Remainders(primes).number(residues)
        return min(signed, modulus - signed)

    def course(self, prime: int, threads: int = 1) -> Steps[Pivots]:
        """One elimination, with as many slots as it turns out to need."""
        while True:
            slots = self.slots
            self.require(threads * slots * slots)
            if course := (yield from self.eliminated(prime, slots, _NOTHING, threads)):
                return course
            self.slots = max(self.slots, slots + slots // 4 + 1)

    def eliminated(self, prime: int, slots: int, factors: Array, threads: int = 1) -> Steps[Pivots | None]:
        """None if the slots are too few."""
        pairs, entered, gone = np.zeros((3, self.matrix.size), np.int64)
        occupied, tally = np.zeros(slots, np.int64), np.zeros(len(arrays.TALLY), np.int64)
        course = Pivots(pairs, np.full(self.matrix.size, arrays.NONE), entered, gone, occupied, tally)
        tally[arrays.PRODUCT] = (1 << 64) % prime
        advance = _eliminate.bind(self.matrix, empty_block(slots), course, Modulus.of(prime), factors)
        self.attempt.work += prices.ROUND // threads
        while True:
            before = int(tally[arrays.WORK])
            why = advance(TUNING.slice // PER_PRODUCT)
            self.attempt.work += PER_PRODUCT * (int(tally[arrays.WORK]) - before) // threads
            yield
            if why == arrays.FULL:
                return None
            if why == arrays.FINISHED:
                self.attempt.nodes += int(tally[arrays.PAIRS])
                self.work_per_prime = PER_PRODUCT * int(tally[arrays.WORK]) + prices.ROUND
                return course

    def require(self, words: int) -> None:
        self.attempt.reserve(8 * words)


def work_per_prime(graph: Graph) -> int:
    """A guess, from the widths alone."""
    widths = graph.widths[::2].astype(float)
    return prices.ROUND + PER_PRODUCT * int(
        (widths**2 / 3 + arrays.PER_SLOT * widths + arrays.PER_PIVOT).sum()
    )


def empty_block(slots: int, lanes: int = 1) -> Block:
    return Block(slots, *(np.zeros(size, np.int64) for size in (lanes * slots * slots, 2 * slots, slots + 1)))
