"""Branch and bound on the linear relaxation. Every cut is proved by prices, so it is exact for any costs."""

import heapq
import math
from itertools import count

import numpy as np

from dlx.costs.attempt import CostAttempt
from dlx.costs.highs import bytes_for
from dlx.costs.incumbents import Incumbents
from dlx.costs.program import safe_sum
from dlx.costs.relaxation import offer_if_whole, relax
from dlx.costs.simplex import Simplex
from dlx.model.matrix import Array
from dlx.protocol import Question
from dlx.runtime import Metered, prices
from dlx.scheduling import Kind, Stage

_NODE_BYTES = 300
_FRACTION = 1e-6


class Relaxing(CostAttempt):
    """Solves the relaxation for all the attempts; then, if it `branches`, searches ever larger cores."""

    kind = Kind.RELAXING

    def __init__(self, question: Question, shared: Incumbents, branches: bool) -> None:
        super().__init__("simplex", question, shared)
        self._branches = branches
        self.stage = Stage.PREPARING  # until the others have its prices

    def search(self) -> Metered[None]:
        shared = self.shared
        self.reserve(bytes_for(shared.program))
        for work in relax(shared):
            shared.pricing_work += work
            yield work
        self.stage = Stage.WORKING
        yield 0
        assert shared.pricing is not None
        pricing, size = shared.pricing, shared.first_core
        while self._branches:
            options, beyond = pricing.core(size, shared.cutoff)
            tree, nodes = LinearTree(shared, options), self.nodes
            for work in tree.search():
                self.raise_bound(min(tree.bound, beyond))
                self.nodes = nodes + tree.nodes
                self.reserve(bytes_for(shared.program) + tree.bytes)
                yield work
            self.raise_bound(beyond)
            size = shared.core_after(options)
            yield prices.ROUND


class LinearTree:
    """The solutions within a core of options. It dives from the open node of least bound.

    A node is two rows of flags: the columns that are fixed at 1, and those that are not fixed at 0.
    """

    def __init__(self, shared: Incumbents, options: Array) -> None:
        self._shared, self._options = shared, options
        self._program = shared.program.core(options)
        self._width = self._program.column_count
        self._simplex = Simplex(self._program, np.ones(self._width))
        self._loaded = np.array([[False], [True]]).repeat(self._width, axis=1)
        self._open: list[tuple[float, int, bytes]] = []
        self._ages = count(0, -1)  # of equal bounds, the latest first
        self._push(-math.inf, self._loaded)
        self._diving = math.inf
        self.nodes = 0

    @property
    def bound(self) -> float:
        """The least cost of a solution that it has yet to offer."""
        return min(self._diving, self._open[0][0] if self._open else math.inf)

    @property
    def bytes(self) -> int:
        return len(self._open) * (_NODE_BYTES + self._width // 4)

    def search(self) -> Metered[None]:
        """It yields its work."""
        if not len(self._options):
            self._shared.offer_unchecked(self._options)
            return
        while self._open and self._open[0][0] <= self._shared.cutoff:
            self._diving, _, packed = heapq.heappop(self._open)
            bits = np.unpackbits(np.frombuffer(packed, np.uint8), count=2 * self._width)
            node = bits.view(bool).reshape(2, self._width)
            while (column := (yield from self._visit(node))) is not None:
                without = node.copy()
                without[1, column], node[0, column] = False, True
                self._push(self._diving, without)
            self._diving = math.inf
        self._open.clear()

    def _push(self, bound: float, node: Array) -> None:
        # Bounds that differ by rounding alone must tie, or the search would never go deep.
        if self._shared.costs.scale == 1 and abs(bound) < 1 << 53:
            bound = float(math.ceil(bound))
        heapq.heappush(self._open, (bound, next(self._ages), np.packbits(node).tobytes()))

    def _visit(self, node: Array) -> Metered[int | None]:
        """The option to branch on, or None if the node is settled. It fixes the columns that it can."""
        shared, program, options = self._shared, self._program, len(self._options)
        lower, upper = node
        self.nodes += 1
        changed = np.flatnonzero((node != self._loaded).any(axis=0))
        self._simplex.bound(changed, lower[changed], upper[changed])
        self._loaded = node.copy()
        yield prices.ROUND + prices.ENTRY * self._width
        yield from self._simplex.solve()
        if (optimum := self._simplex.solution()) is None:
            if program.refuted(self._simplex.ray(), lower, upper):
                return None
            values = np.zeros(options)
        else:
            values = optimum[0][:options]
            is_solution = offer_if_whole(shared, values, self._options)
            due, reduced = program.priced(optimum[1])
            bound = safe_sum(np.append(np.minimum(reduced * lower, reduced * upper), due))
            self._diving = max(self._diving, bound)
            if self._diving > shared.cutoff:
                return None
            gap, free = math.nextafter(shared.cutoff - bound, math.inf), upper & ~lower
            upper &= ~(free & (reduced > gap))
            lower |= free & (-reduced > gap)
            held = np.flatnonzero(values > 0.5)
            if is_solution and upper[held].all():
                yield from self._leave(node, held, bound, reduced)
                self._rule_out_misfits(node)
        free = np.flatnonzero((upper & ~lower)[:options])
        if not len(free):
            shared.offer_unchecked(self._options[lower[:options]])
            return None
        return int(free[self._scores(values[free], free).argmax()])

    def _leave(self, node: Array, solution: Array, bound: float, reduced: Array) -> Metered[None]:
        """Open a node for each option that the next solution may lack first (Lawler), and fix them all here.

        Of those with equal bounds, the least fixed comes up first: it is the likeliest to hold a tie.
        """
        options = solution[~node[0, solution]]
        node[0, options] = True
        other = node.copy()
        for option in options[np.argsort(reduced[options], kind="stable")].tolist():
            other[:, option] = False
            least = math.nextafter(bound + max(-reduced[option], 0), -math.inf)
            self._push(max(least, self._diving), other)
            other[1, option] = True
            yield prices.ROUTINE + self._width

    def _rule_out_misfits(self, node: Array) -> None:
        """Fix at 0 the options that would overfill an item beside those that are fixed at 1."""
        program, (lower, upper) = self._program, node
        used = program.values * lower.repeat(np.diff(program.starts))
        room = program.high - np.bincount(program.rows, used, program.row_count)
        is_item = program.rows < self._shared.matrix.item_count
        upper &= lower | (program.by_column(is_item & (program.values > room[program.rows])) == 0)

    def _scores(self, values: Array, options: Array) -> Array:
        """Fractions first, and of them the long options near a half. Then those that the optimum holds."""
        lengths = self._program.starts[options + 1] - self._program.starts[options]
        fractional = (values > _FRACTION) & (values < 1 - _FRACTION)
        return np.where(fractional, 2 + values * values * (1 - values) * lengths, values)
