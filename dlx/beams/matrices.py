"""Finding the cells and their neighbours in a bare matrix.

The *affinity* of two items is the share of their options that hold both. A cell of a tiling has its highest
with its neighbours. A piece has no high one, since it lies now here and now there.
"""

from itertools import combinations

import numpy as np

from dlx.beams.course import FEWEST_MOVES, LARGEST_MOVE, MOST_CELLS, Course, Rows
from dlx.model.matrix import Array, Matrix, starts_of
from dlx.runtime import Metered, prices

_CELL_SHARE = 0.5  # of the highest affinity of a typical item, which a cell must reach
_NEIGHBOUR_SHARE = 0.85  # of the highest affinity of either, which neighbours must reach
_MOST_NEIGHBOURS = 12  # of a cell, where there is anything like a board
_BYTES_PER_STEP = 40


def may_have_course(matrix: Matrix) -> bool:
    """As far as a quick look can tell."""
    if not (matrix.option_count and matrix.item_count <= MOST_CELLS) or matrix.colored_entries:
        return False
    longest, mean = np.diff(matrix.starts).max(), len(matrix.items) / matrix.option_count
    is_long = np.count_nonzero(matrix.exact) >= FEWEST_MOVES * mean
    return bool(is_long and mean > 2 and longest <= LARGEST_MOVE and matrix.amounts.max() == 1)


def course_bytes(matrix: Matrix) -> int:
    """At the peak of building it."""
    return _BYTES_PER_STEP * len(matrix.items) * int(np.diff(matrix.starts).max())


def course_of(matrix: Matrix) -> Metered[tuple[Course, Array] | None]:
    """With the option of each of its rows. None if the matrix is nothing like a tiling."""
    table = _table(matrix, np.ones(matrix.item_count, bool), np.arange(matrix.item_count), -1)
    first, second, affinity = _affinities(matrix, table)
    yield prices.ENTRY * table.size
    highest = np.zeros(matrix.item_count)
    np.maximum.at(highest, first, affinity)
    typical = np.median(highest[matrix.exact])
    is_cell = (matrix.high == 1) & (highest >= _CELL_SHARE * typical)
    are_near = affinity >= _NEIGHBOUR_SHARE * np.minimum(highest[first], highest[second])
    are_near &= is_cell[first] & is_cell[second]
    cell_of = np.cumsum(is_cell, dtype=np.int32)
    beside = _neighbours(cell_of[first[are_near]], cell_of[second[are_near]], int(cell_of[-1]) + 1)
    if beside.shape[1] > _MOST_NEIGHBOURS or not matrix.exact[is_cell].any():
        return None

    cells = _table(matrix, is_cell, cell_of, 0)
    supplies = _table(matrix, ~is_cell, np.cumsum(~is_cell, dtype=np.int32) - 1, -1)
    options, columns = np.nonzero(cells)
    roots, width = cells[options, columns], cells.shape[1]
    others = cells[options[:, None], (columns[:, None] + np.arange(1, max(width, 2))) % width]
    steps = np.where(others, others - roots[:, None], 0)
    rows = Rows(roots - 1, steps, _inner(cells, beside)[options], supplies[options])
    yield prices.NUMBER * steps.size
    is_required = np.append(False, matrix.exact[is_cell])
    bounds = matrix.low[~is_cell], matrix.high[~is_cell]
    course = Course(rows, np.arange(len(beside)) - 1, beside, is_required, bounds)
    yield prices.ENTRY * steps.size
    return course, options


def _table(matrix: Matrix, wanted: Array, numbers: Array, padding: int) -> Array:
    """For each option, a row of the numbers of its wanted items."""
    entries = np.flatnonzero(wanted[matrix.items])
    return _padded(matrix.owners[entries], numbers[matrix.items[entries]], matrix.option_count, padding)


def _padded(rows: Array, values: Array, count: int, padding: int) -> Array:
    """A table that has each value in its row. The rows ascend."""
    sizes = np.bincount(rows, minlength=count)
    table = np.full((count, sizes.max(initial=1)), padding, np.int32)
    table[rows, np.arange(len(rows)) - starts_of(sizes)[rows]] = values
    return table


def _affinities(matrix: Matrix, table: Array) -> tuple[Array, Array, Array]:
    """Each pair of items that share an option, both ways round, and their affinity."""
    keys = [(a * matrix.item_count + b)[b >= 0] for a, b in combinations(table.T, 2)]
    pairs, counts = np.unique(np.concatenate(keys), return_counts=True)
    first, second = np.divmod(pairs, matrix.item_count)
    affinity = counts / np.sqrt(matrix.degrees[first] * matrix.degrees[second])
    return np.append(first, second), np.append(second, first), np.tile(affinity, 2)


def _neighbours(first: Array, second: Array, count: int) -> Array:
    order = np.argsort(first, kind="stable")
    return _padded(first[order], second[order], count, 0)


def _inner(cells: Array, beside: Array) -> Array:
    """For each row of cells, the pairs of neighbours among them."""
    inner = np.zeros(len(cells), np.int64)
    for k, own in enumerate(cells.T):
        for neighbours in beside[own].T:
            inner += (neighbours > 0) & (cells[:, k + 1 :] == neighbours[:, None]).any(axis=1)
    return inner
