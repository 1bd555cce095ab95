"""Samples and frequencies, from the inverse of Kasteleyn's matrix.

An edge's share of the matchings is its entry times the inverse's entry across from it (Kenyon). Going back
through the elimination gives the inverse on the vertices that had a slot at each moment. A vertex is dealt
with just before it loses its slot, when all its neighbours that have not been dealt with have one.
"""

import random
from bisect import bisect_right
from collections.abc import Callable, Generator, Iterator
from functools import cached_property
from itertools import accumulate
from math import prod
from typing import TypeVar

import numpy as np

from dlx.engines.planar.arrays import PRODUCT, Modulus, Pivots
from dlx.engines.planar.graph import NO_OPTION
from dlx.engines.planar.pfaffian import KERNELS, PER_PRODUCT, Pfaffian, empty_block
from dlx.engines.planar.primes import Remainders
from dlx.model.matrix import Array, starts_of
from dlx.native import Kernel
from dlx.runtime import Steps, prices

Result = TypeVar("Result")


_put_back, _strike_out = Kernel(KERNELS, "put_back"), Kernel(KERNELS, "strike_out")


class _Unlucky(Exception):
    """A prime divides a number that must be divided by. Other primes give the same answer."""


class _Factors:
    """An elimination that went the same way modulo several primes, each of which has a lane."""

    def __init__(self, primes: list[int], course: Pivots, slots: int, values: Array) -> None:
        self.primes, self.course, self.slots, self.values = primes, course, slots, values
        self.moduli = np.array([Modulus.of(prime) for prime in primes], np.int64).ravel()
        self._remainders: dict[int, Remainders] = {}

    def remainders(self, lanes: int) -> Remainders:
        if lanes not in self._remainders:
            self._remainders[lanes] = Remainders(self.primes[:lanes])
        return self._remainders[lanes]


class _WalkBack:
    """One pass from the last pair to the first."""

    def __init__(self, pfaffian: Pfaffian, factors: _Factors) -> None:
        self._attempt, self._matrix, self._factors = pfaffian.attempt, pfaffian.matrix, factors
        self.lanes = len(factors.primes)
        block = empty_block(factors.slots, self.lanes)
        self._cells = block.cells.reshape(self.lanes, factors.slots, factors.slots)
        self._put_back = _put_back.bind(block, factors.moduli, factors.values)
        self._strike_out = _strike_out.bind(block, factors.moduli)
        self._slot, self._others = factors.course.slot.tolist(), self._matrix.others.tolist()
        self._starts, self._done = self._matrix.starts.tolist(), [False] * self._matrix.size

    def vertices(self) -> Iterator[int]:
        """Each vertex that is not matched when its time comes."""
        course = self._factors.course
        slots, pair = course.slot[course.pairs].tolist(), len(course.pairs) // 2
        for vertex in np.argsort(-course.entered, kind="stable").tolist():
            while pair > course.entered[vertex] and not self._done[vertex]:
                pair -= 1
                work = self._put_back(self.lanes, pair, slots[2 * pair], slots[2 * pair + 1])
                self._attempt.work += PER_PRODUCT * work
            if not self._done[vertex]:
                self._done[vertex] = True
                self._attempt.work += work_per_vertex(self.lanes)
                yield vertex

    def shares(self, vertex: int) -> dict[int, list[int]]:
        """For the vertex's entries toward those not yet dealt with, the residues of the inverse's entries."""
        entries = range(self._starts[vertex], self._starts[vertex + 1])
        slots = {
            entry: self._slot[other] for entry in entries if not self._done[other := self._others[entry]]
        }
        cells, slot = self._cells[: self.lanes], self._slot[vertex]
        return {
            entry: (cells[:, other, slot] - cells[:, slot, other]).tolist() for entry, other in slots.items()
        }

    def counts(self, vertex: int, total: int) -> dict[int, int]:
        """For the same entries, how many of the `total` matchings take their edges."""
        remainders, entries = self._factors.remainders(self.lanes), self._matrix.entries
        return {
            entry: remainders.number(residues, total * int(entries[entry]))
            for entry, residues in self.shares(vertex).items()
        }

    def match(self, vertex: int, entry: int) -> None:
        other = self._others[entry]
        self._done[other] = True
        if not (work := self._strike_out(self.lanes, self._slot[vertex], self._slot[other])):
            raise _Unlucky
        self._attempt.work += PER_PRODUCT * work

    def narrow(self, total: int) -> None:
        """Keep only as many primes as tell the numbers up to this one apart."""
        while self.lanes > 1 and self._factors.remainders(self.lanes - 1).modulus > total:
            self.lanes -= 1


class Matchings:
    """What can be told of the matchings once their number, `total`, is known not to be zero."""

    def __init__(self, pfaffian: Pfaffian, total: int) -> None:
        self._pfaffian, self._graph, self.total = pfaffian, pfaffian.graph, total
        self._factors: _Factors | None = None

    def any(self, chance: random.Random) -> Steps[list[int]]:
        """The options of one, for a `total` of 1. One prime will do: what it does not divide is not 0."""

        def find(walk: _WalkBack) -> Steps[list[int]]:
            options = []
            for vertex in walk.vertices():
                entry = chance.choice([entry for entry, (share,) in walk.shares(vertex).items() if share])
                walk.match(vertex, entry)
                options.append(chance.choice(self._options_of(entry)))
                yield
            return [option for option in options if option != NO_OPTION]

        return self._walked(find)

    def drawn(self, chance: random.Random) -> Steps[list[int]]:
        """The options of one, exactly uniformly."""
        state = chance.getstate()

        def draw(walk: _WalkBack) -> Steps[list[int]]:
            chance.setstate(state)  # a second try must make the same choices, or it would be biased
            options, total = [], self.total
            for vertex in walk.vertices():
                counts = walk.counts(vertex, total)
                sums = list(accumulate(counts.values()))
                assert sums[-1] == total
                entry = list(counts)[bisect_right(sums, chance.randrange(total))]
                alike = self._options_of(entry)
                options.append(chance.choice(alike))
                walk.narrow(total := counts[entry] // len(alike))
                walk.match(vertex, entry)
                yield
            return [option for option in options if option != NO_OPTION]

        return self._walked(draw)

    def frequencies(self) -> Steps[dict[int, int]]:
        """How many hold each option."""

        def tell(walk: _WalkBack) -> Steps[dict[int, int]]:
            found: dict[int, int] = {}
            for vertex in walk.vertices():
                for entry, count in walk.counts(vertex, self.total).items():
                    alike = self._options_of(entry)
                    found.update(dict.fromkeys(alike, count // len(alike)))
                yield
            found.pop(NO_OPTION, None)
            return found

        return self._walked(tell)

    def _walked(self, task: Callable[[_WalkBack], Generator[None, None, Result]]) -> Steps[Result]:
        while True:
            try:
                self._factors = self._factors or (yield from self._factored())
                return (yield from task(_WalkBack(self._pfaffian, self._factors)))
            except _Unlucky:
                self._factors = None

    def _factored(self) -> Steps[_Factors]:
        pfaffian, primes = self._pfaffian, [next(self._pfaffian.primes)]
        while prod(primes) <= self.total:
            primes.append(next(pfaffian.primes))
        first = yield from pfaffian.course(primes[0])
        slots, size = pfaffian.slots, self._graph.size // 2 * (2 * pfaffian.slots + 1)
        pfaffian.require(len(primes) * (size + slots * slots))
        values = np.empty((len(primes), size), np.int64)
        for prime, lane in zip(primes, values, strict=True):
            course = yield from pfaffian.eliminated(prime, slots, lane)
            if not (course and course.tally[PRODUCT] and np.array_equal(course.pairs, first.pairs)):
                raise _Unlucky
        return _Factors(primes, first, slots, values.ravel())

    @cached_property
    def _links(self) -> tuple[list[int], list[int], list[int]]:
        graph = self._graph
        options = graph.options[np.argsort(graph.edge_of_link, kind="stable")]
        return (graph.adjacency[1] >> 1).tolist(), starts_of(graph.weights).tolist(), options.tolist()

    def _options_of(self, entry: int) -> list[int]:
        edges, starts, options = self._links
        return options[starts[edges[entry]] : starts[edges[entry] + 1]]


def work_per_vertex(lanes: int) -> int:
    """Beside the eliminations. Most of it goes into making one number of its residues."""
    return prices.ROUTINE + prices.NUMBER * lanes**2
