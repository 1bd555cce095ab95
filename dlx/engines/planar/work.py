"""The planar engine at work."""

import math
import sys
from collections.abc import Iterator

import numpy as np

from dlx.engines.planar.graph import Graph, Unsuited, graph_of, vertex_items, with_apex, with_triangles
from dlx.engines.planar.inverse import Matchings, work_per_vertex
from dlx.engines.planar.pfaffian import Pfaffian, work_per_prime
from dlx.engines.planar.primes import PRIME_BITS
from dlx.protocol import EngineAttempt, Verb
from dlx.runtime import Refusal, Steps, prices

# Nominal nanoseconds.
_TO_LOAD = 200_000_000  # networkx
_TO_EMBED = 80_000  # for each vertex
_EMBEDDING_BYTES = 4_500  # for each vertex, in networkx
_WALK = 3  # a walk back takes about so many eliminations


class PlanarWork:
    """Sets an attempt's question up as a graph, and answers it."""

    def __init__(self, attempt: EngineAttempt, primes: Iterator[int], walks: int) -> None:
        self._attempt, self._primes, self._walks = attempt, primes, walks
        self._only_one = attempt.question.verb is Verb.FIRST
        self.graph: Graph | None = None
        self._pfaffian: Pfaffian | None = None
        self._set_up = math.inf
        self.numbers = np.zeros(0, np.int64)  # the old number of each option of the graph

    @property
    def total_work(self) -> float:
        if self.graph is None:
            return self._set_up
        measured = self._pfaffian.work_per_prime if self._pfaffian else 0
        primes = 1 if self._only_one else self.graph.bits // PRIME_BITS + 1
        eliminations = primes * (measured or work_per_prime(self.graph))
        walk = _WALK * eliminations + self.graph.size * work_per_vertex(primes) / 2
        walks = eliminations + self._walks * walk if self._walks else 0  # they need the factors kept
        return self._set_up + eliminations / self._attempt.threads + walks

    def matchings(self) -> Steps[Matchings | None]:
        """None if there are none. Where only one is wanted, their `total` is not worked out."""
        try:
            self._pfaffian = yield from self._prepared()
        except Unsuited as reason:
            raise Refusal(self._attempt.engine, str(reason)) from None
        if self._pfaffian is None:
            return None
        total = yield from self._pfaffian.count(at_most_one=self._only_one)
        return Matchings(self._pfaffian, total) if total else None

    def _prepared(self) -> Steps[Pfaffian | None]:
        """None if it is plain that there is no solution."""
        attempt, subproblem = self._attempt, self._attempt.question.subproblem
        attempt.work, attempt.next_cost = attempt.work + attempt.next_cost, 0
        if (left := subproblem.restricted()) is None:
            return None
        matrix, self.numbers = left
        if (matrix.low > np.minimum(matrix.supply, matrix.high)).any():
            return None
        size = int(vertex_items(matrix).sum())
        attempt.reserve(_EMBEDDING_BYTES * size)
        # Only a count goes by the clock. The other verbs must count the same work on every run.
        loading = 0 if attempt.question.verb is Verb.COUNT and "networkx" in sys.modules else _TO_LOAD
        self._set_up = attempt.work + loading + (_TO_EMBED + 2 * prices.ROUTINE) * size
        yield from self._announced(prices.ROUTINE * size)
        graph, loops = graph_of(matrix, subproblem.prepared.orders[0])
        if len(graph.edges) > 3 * size:  # Euler
            raise Unsuited("its graph is not planar")
        if size % 2 and not len(loops.links):
            return None
        self.graph = graph
        self._set_up += _TO_EMBED * size * bool(len(loops.links))
        yield from self._announced(loading + _TO_EMBED * size)
        from dlx.engines.planar.orientation import embedded, kasteleyn_matrix

        if len(loops.links):
            self.graph = graph = with_triangles(graph, loops, embedded(with_apex(graph, loops))[size])
            yield from self._announced(_TO_EMBED * size)
        signed = yield from kasteleyn_matrix(graph, embedded(graph))
        attempt.work += prices.ROUTINE * size
        return Pfaffian(graph, signed, attempt, self._primes)

    def _announced(self, work: int) -> Steps[None]:
        """Before a step that cannot be cut short."""
        self._attempt.next_cost = work
        yield
        self._attempt.work, self._attempt.next_cost = self._attempt.work + work, 0
