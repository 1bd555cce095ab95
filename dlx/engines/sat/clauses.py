"""A matrix as clauses. The values of the options' variables in the models are exactly its solutions."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from dlx.model.matrix import Array, Matrix, owners_of, starts_of
from dlx.runtime import prices

Clauses = list[list[int]]

_PAIRWISE_UP_TO = 10  # literals, of which at most one may hold
_COUNTER_UP_TO = 16  # a bound; a higher one takes fewer clauses as a sorting network
_NETWORK_CLAUSES = 100  # for each literal


def clause_estimate(matrix: Matrix) -> int:
    """About how many clauses a matrix takes."""
    degrees = matrix.degrees
    singles = np.where(degrees <= _PAIRWISE_UP_TO, degrees * (degrees - 1) // 2, 3 * degrees)
    repeats = (matrix.supply - degrees).sum()  # an amount of k is k literals
    return int(singles @ (matrix.high == 1) + counter_estimates(matrix).sum() + repeats) + matrix.item_count


def counter_estimates(matrix: Matrix) -> Array:
    """For each item, about how many clauses its bounds above 1 take."""
    supply, clauses = matrix.supply, np.zeros(matrix.item_count, np.int64)
    for bound in matrix.low, matrix.high:
        distance = np.minimum(bound, supply - bound).clip(0) * (bound > 1)
        clauses += supply * np.where(distance <= _COUNTER_UP_TO, 2 * distance, _NETWORK_CLAUSES)
    return clauses


class ClauseEncoder:
    """Option k is variable k + 1."""

    def __init__(self, matrix: Matrix) -> None:
        self._matrix, self._top = matrix, matrix.option_count

    def batches(self) -> Iterator[Clauses]:
        matrix = self._matrix
        plain = matrix.colors == 0
        items = np.repeat(matrix.items[plain], matrix.amounts[plain]).astype(np.int64)
        users = np.repeat(1 + matrix.owners[plain], matrix.amounts[plain])
        if not plain.all():
            # The entries of one color count once together, so a variable for the color stands in for them.
            colored = np.flatnonzero(~plain)
            radix = int(matrix.colors.max()) + 1
            keys = matrix.items[colored].astype(np.int64) * radix + matrix.colors[colored]
            keys, color_numbers = np.unique(keys, return_inverse=True)
            colors = self._fresh(len(keys))
            yield from _rows(-1 - matrix.owners[colored], colors[color_numbers])
            yield from self._supports(colored, color_numbers, colors)
            items, users = np.append(items, keys // radix), np.append(users, colors)
        users, sizes = (
            users[np.argsort(items, kind="stable")],
            np.bincount(items, minlength=matrix.item_count),
        )

        def only(wanted: Array) -> tuple[Array, Array]:
            return users[np.repeat(wanted, sizes)], sizes[wanted]

        yield from _runs(*only(matrix.low == 1))
        yield from self._at_most_one(*only(matrix.high == 1))
        starts = starts_of(sizes)
        for item in np.flatnonzero((matrix.low > 1) | ((matrix.high != 1) & (matrix.high < sizes))).tolist():
            own, low, high = users[starts[item] : starts[item + 1]], matrix.low[item], matrix.high[item]
            if high != 1:
                yield from self._at_most(own, int(high))
            if low > 1:
                yield from self._at_most(-own, len(own) - int(low))

    def _fresh(self, count: int) -> Array:
        self._top += count
        return np.arange(self._top - count + 1, self._top + 1)

    def _supports(self, colored: Array, color_numbers: Array, colors: Array) -> Iterator[Clauses]:
        """Where all options of a required item color some item, each color needs one of them that gives it.

        These clauses add nothing but propagation. Only the first required item of each option is looked at.
        """
        matrix, none = self._matrix, self._matrix.item_count
        required = np.where(matrix.low[matrix.items] > 0, matrix.items, none)
        tables = np.minimum.reduceat(required, matrix.starts[:-1])[matrix.owners[colored]].astype(np.int64)
        _, arcs, sizes = np.unique(
            tables * none + matrix.items[colored], return_inverse=True, return_counts=True
        )
        inside = sizes[arcs] == np.append(matrix.degrees, -1)[tables]
        keys = (arcs * len(colors) + color_numbers)[inside]
        order = np.argsort(keys, kind="stable")
        keys, starts, sizes = np.unique(keys[order], return_index=True, return_counts=True)
        givers = 1 + matrix.owners[colored[inside][order]]
        yield from _runs(np.insert(givers, starts, -colors[keys % len(colors)]), sizes + 1)

    def _at_most_one(self, literals: Array, sizes: Array) -> Iterator[Clauses]:
        """For each run. A long one is laid out as a grid, of which one row and one column may hold."""
        starts = starts_of(sizes)[:-1]
        for size in range(2, _PAIRWISE_UP_TO + 1):
            runs, (left, right) = starts[sizes == size, None], np.triu_indices(size, 1)
            yield from _rows(-literals[runs + left].ravel(), -literals[runs + right].ravel())
        long = sizes > _PAIRWISE_UP_TO
        if long.any():
            literals, sizes = literals[np.repeat(long, sizes)], sizes[long]
            starts = starts_of(sizes)
            run, widths = owners_of(starts), np.ceil(np.sqrt(sizes)).astype(np.int64)
            row_and_column = np.divmod(np.arange(len(literals)) - starts[run], widths[run])
            for line, counts in zip(row_and_column, (-(-sizes // widths), widths), strict=True):
                lines = self._fresh(int(counts.sum()))
                yield from _rows(-literals, lines[starts_of(counts)[run] + line])
                yield from self._at_most_one(lines, counts)

    def _at_most(self, literals: Array, bound: int) -> Iterator[Clauses]:
        from pysat.card import CardEnc, EncType

        if bound < 0:
            yield [[]]
        elif bound == 0:
            yield from _rows(-literals)
        elif bound < len(literals):
            near = min(bound, len(literals) - bound) <= _COUNTER_UP_TO
            kind = EncType.seqcounter if near else EncType.cardnetwrk
            encoded = CardEnc.atmost(literals.tolist(), bound, self._top, encoding=kind)
            self._top = max(self._top, encoded.nv)
            for start in range(0, len(encoded.clauses), prices.OBJECTS_AT_ONCE):
                yield encoded.clauses[start : start + prices.OBJECTS_AT_ONCE]


def _rows(*columns: Array) -> Iterator[Clauses]:
    for start in range(0, len(columns[0]), prices.OBJECTS_AT_ONCE):
        yield np.column_stack([column[start : start + prices.OBJECTS_AT_ONCE] for column in columns]).tolist()


def _runs(literals: Array, sizes: Array) -> Iterator[Clauses]:
    starts = starts_of(sizes)
    for first in range(0, len(sizes), prices.OBJECTS_AT_ONCE):
        bounds = starts[first : first + prices.OBJECTS_AT_ONCE + 1]
        listed = literals[bounds[0] : bounds[-1]].tolist()
        yield [listed[start:end] for start, end in pairwise((bounds - bounds[0]).tolist())]
