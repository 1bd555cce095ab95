"""A matrix with costs as a linear program, and the bounds that any prices for its rows prove.

Whatever the prices, a solution costs at least what its rows must pay, plus the reduced costs of its columns
(the Lagrangian bound). So a solver's prices need not be trusted, and rounding is always downwards here.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from dlx.model.matrix import Array, Matrix, starts_of

ROUNDING = 2.0**-51  # more than the relative error of one operation
_UNDERFLOW = 1e-300
TIE = 1e-6  # surpluses that differ by less are the same to a solver


@dataclass(frozen=True, eq=False)
class LinearProgram:
    """Columns from 0 to 1, none of them empty. The first are options; any others are colors of items."""

    starts: Array
    rows: Array
    values: Array
    costs: Array
    low: Array
    high: Array
    option_count: int

    @classmethod
    def of(cls, matrix: Matrix, costs: Array) -> LinearProgram:
        entries = matrix.starts, matrix.items.astype(np.int64), matrix.amounts.astype(float)
        program = cls(*entries, costs, matrix.low.astype(float), matrix.high.astype(float), len(costs))
        return _with_colors(program, matrix) if matrix.colors.any() else program

    @property
    def column_count(self) -> int:
        return len(self.costs)

    @property
    def row_count(self) -> int:
        return len(self.low)

    def columns(self, numbers: Array) -> LinearProgram:
        """The program of these columns alone, in ascending order."""
        sizes = self.starts[numbers + 1] - self.starts[numbers]
        starts = starts_of(sizes)
        entries = np.arange(starts[-1]) + np.repeat(self.starts[numbers] - starts[:-1], sizes)
        arrays = starts, self.rows[entries], self.values[entries], self.costs[numbers]
        return LinearProgram(*arrays, self.low, self.high, int((numbers < self.option_count).sum()))

    def core(self, options: Array) -> LinearProgram:
        """The program of these options, and of all the colors."""
        return self.columns(np.append(options, np.arange(self.option_count, self.column_count)))

    def by_column(self, values: Array) -> Array:
        """The sum over each column of a value for each entry."""
        return np.add.reduceat(values, self.starts[:-1]) if self.column_count else np.zeros(0)

    @cached_property
    def _plain(self) -> bool:
        return bool((self.values == 1).all())

    @cached_property
    def _errors(self) -> tuple[Array, Array]:
        """A reduced cost is off by less than the first, plus the second times the largest price."""
        relative = ROUNDING * (np.diff(self.starts) + 3)
        return relative * np.abs(self.costs) + _UNDERFLOW, relative * self.by_column(np.abs(self.values))

    def priced(self, prices: Array) -> tuple[float, Array]:
        """What the rows must pay, and the reduced cost of each column."""
        paid = prices.take(self.rows)
        reduced = self.costs - self.by_column(paid if self._plain else paid * self.values)
        fixed, growing = self._errors
        reduced -= fixed + growing * np.abs(prices).max(initial=0)
        return safe_sum(np.minimum(prices * self.low, prices * self.high)), reduced

    def refuted(self, ray: Array, lower: Array, upper: Array) -> bool:
        """Whether these prices prove that nothing lies within the bounds: free, it would cost above 0."""
        due, reduced = self._free.priced(ray)
        return safe_sum(np.append(np.minimum(reduced * lower, reduced * upper), due)) > 0

    @cached_property
    def _free(self) -> LinearProgram:
        return replace(self, costs=np.zeros(self.column_count))


def safe_sum(terms: Array) -> float:
    """No more than the sum, even if each term was rounded once."""
    terms = terms[terms != 0]
    return math.fsum(terms.tolist()) - 2 * ROUNDING * float(np.abs(terms).sum())


def rough_prices(program: LinearProgram) -> Array:
    """Each required item is worth the least share that it has in the cost of an option."""
    required = (program.low > 0)[program.rows]
    shares = program.costs / np.maximum(program.by_column(program.values * required), 1)
    prices = np.full(program.row_count, math.inf)
    np.minimum.at(prices, program.rows, np.repeat(shares, np.diff(program.starts)))
    return np.where((program.low > 0) & (prices < math.inf), prices, 0.0)


def _with_colors(program: LinearProgram, matrix: Matrix) -> LinearProgram:
    """Each color of an item is a column that covers it, and that the options of this color need.

    Options that exclude each other anyway need it together, in one row, which makes the bound much tighter.
    """
    items, options = matrix.item_count, matrix.option_count
    colored = matrix.colors > 0
    has_colors = np.bincount(program.rows[colored], minlength=items) > 0
    single = ((matrix.high <= 1) & ~has_colors)[program.rows]
    groups = np.minimum.reduceat(np.where(single, program.rows, items + matrix.owners), matrix.starts[:-1])
    pairs, pair = np.unique(program.rows[colored] << 32 | matrix.colors[colored], return_inverse=True)
    links, link = np.unique(pair << 32 | groups[matrix.owners[colored]], return_inverse=True)
    rows = program.rows.copy()
    rows[colored] = items + link
    columns = np.concatenate([matrix.owners, options + np.arange(len(pairs)), options + (links >> 32)])
    rows = np.concatenate([rows, pairs >> 32, items + np.arange(len(links))])
    values = np.concatenate([program.values, np.ones(len(pairs)), -np.ones(len(links))])
    by_column = np.argsort(columns, kind="stable")
    return LinearProgram(
        starts_of(np.bincount(columns)),
        rows[by_column],
        values[by_column],
        np.append(program.costs, np.zeros(len(pairs))),
        np.append(program.low, -np.ones(len(links))),
        np.append(program.high, np.zeros(len(links))),
        options,
    )


class Pricing:
    """A solution costs at least `floor`, plus the `surplus` of each of its options."""

    def __init__(self, program: LinearProgram, prices: Array) -> None:
        due, reduced = program.priced(prices)
        self.floor = safe_sum(np.append(np.minimum(reduced, 0), due))
        self.surplus = np.maximum(reduced[: program.option_count], 0)

    @cached_property
    def _sorted(self) -> Array:
        return np.sort(self.surplus)

    def gap(self, cutoff: float) -> float:
        """The most surplus that a solution can have and cost no more than the cutoff."""
        return math.nextafter(cutoff - self.floor, math.inf)

    def cost_at(self, surplus: float) -> float:
        """The least that a solution with so much surplus costs."""
        return surplus if surplus == math.inf else math.nextafter(self.floor + surplus, -math.inf)

    def _count_within(self, gap: float) -> int:
        return int(np.searchsorted(self._sorted, gap, side="right"))

    def core(self, size: int, cutoff: float) -> tuple[Array, float]:
        """About so many options of least surplus, and the least cost of a solution that holds any other.

        If that is most of those that the cutoff allows, it is all of them, and no other can be of use.
        """
        gap = self.gap(cutoff)
        allowed = self._count_within(gap)
        if 2 * size < allowed:
            gap = min(gap, float(self._sorted[size]) + TIE)
        count = self._count_within(gap)
        beyond = math.inf if count == allowed else self.cost_at(float(self._sorted[count]))
        return np.flatnonzero(self.surplus <= gap), beyond
