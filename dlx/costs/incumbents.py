"""What the attempts at `cheapest` know together."""

import heapq
import math
import threading
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from dlx.costs.program import LinearProgram, Pricing
from dlx.costs.units import WholeCosts
from dlx.model.matrix import Array, Matrix
from dlx.runtime import TUNING, prices

_SOLUTION_BYTES, _ENTRY_BYTES = 550, 64
_CORE_GROWTH = 4

Priced = tuple[int, tuple[int, ...]]  # a solution with its cost in units


class Incumbents:
    """Invariant: a solution that is not kept costs at least `bound`, or no less than each of k that are."""

    def __init__(self, matrix: Matrix, costs: WholeCosts, k: int) -> None:
        self.matrix, self.costs, self.k = matrix, costs, k
        self.bound: float = costs.total(np.flatnonzero(costs.units < 0))  # in units; infinite if none is left
        self.furthest = -math.inf  # the best bound that any attempt has reached, trusted or not
        self.leader = "simplex"  # the engine that reached it
        self.pricing: Pricing | None = None  # once the linear relaxation is solved
        self.pricing_work = 0  # what that has taken so far
        self.cutoff = math.inf  # in floats: only a solution that costs no more than this is an improvement
        self._heap: list[Priced] = []  # with the costs negated, so that the dearest is on top
        self._kept: set[tuple[int, ...]] = set()
        self._cheapest: float = math.inf
        self.entries = 0  # of the solutions that are kept
        self._lock = threading.Lock()

    @cached_property
    def program(self) -> LinearProgram:
        return LinearProgram.of(self.matrix, self.costs.floats)

    @property
    def first_core(self) -> int:
        """How many options to try at first. As a rule, a few for each item hold a good solution."""
        return TUNING.first_core_per_item * self.matrix.item_count

    def core_after(self, options: Array) -> int:
        """How many options to try once these have proved too few."""
        return _CORE_GROWTH * len(options) + 1

    def matrix_of(self, options: Array) -> Matrix:
        """These options alone, in this order, which is that in which a search tries them."""
        whole = self.matrix
        entries, starts = whole.entries_of(options)
        arrays = whole.items[entries], whole.colors[entries], whole.amounts[entries]
        return Matrix(starts, *arrays, whole.low, whole.high, whole.order)

    def __len__(self) -> int:
        return len(self._heap)

    @property
    def bytes(self) -> int:
        """With what it takes to hand the solutions back."""
        return _SOLUTION_BYTES * len(self) + _ENTRY_BYTES * self.entries

    @property
    def seconds_to_hand_back(self) -> float:
        return (prices.ROUTINE * len(self) + prices.SORTED_ENTRY * self.entries) / 1e9

    @property
    def best(self) -> list[Priced]:
        with self._lock:
            return sorted((-cost, options) for cost, options in self._heap)

    @property
    def least(self) -> float:
        """In units, what the cheapest solution costs at least, as far as is known."""
        with self._lock:
            return min(self.bound, self._cheapest)

    @property
    def gap(self) -> float:
        """In floats, from the furthest bound to the cutoff. It serves for reports of progress alone."""
        return max(self.cutoff - max(self.furthest, self.bound / self.costs.scale), 0)

    @property
    def proved(self) -> bool:
        with self._lock:
            return self.bound == math.inf or (len(self._heap) == self.k and self.bound >= -self._heap[0][0])

    def offer(self, solution: Iterable[int]) -> None:
        options = tuple(sorted(solution))
        cost = self.costs.total(options)
        with self._lock:
            if options in self._kept or (len(self._heap) == self.k and cost >= -self._heap[0][0]):
                return
            self._kept.add(options)
            heapq.heappush(self._heap, (-cost, options))
            self._cheapest, self.entries = min(self._cheapest, cost), self.entries + len(options)
            if len(self._heap) > self.k:
                self._kept.remove(dearest := heapq.heappop(self._heap)[1])
                self.entries -= len(dearest)
            if len(self._heap) == self.k:
                self.cutoff = math.nextafter((-self._heap[0][0] - 1) / self.costs.scale, math.inf)

    def offer_rows(self, rows: Array) -> int:
        """Solutions as rows, with -1 as padding. Returns the work."""
        if not len(rows):
            return 0
        totals = (
            np.where(rows < 0, 0, self.costs.summable[rows]).sum(axis=1) if rows.max(initial=-1) >= 0 else [0]
        )
        best = np.argsort(totals, kind="stable")[: self.k]
        for row in rows[best].tolist():
            self.offer(option for option in row if option >= 0)
        return prices.NUMBER * rows.size + prices.ROUTINE * len(best)

    def offer_unchecked(self, options: Array) -> bool:
        """What a floating-point solver takes for a solution. Returns whether it is one."""
        valid = self.matrix.is_solution(options)
        if valid:
            self.offer(options.tolist())
        return valid

    def raise_bound(self, value: float) -> None:
        """Every solution within the cutoff that has not been offered costs at least this, in floats."""
        with self._lock:
            self.bound = max(self.bound, self.costs.at_least(value))
