import random

import numpy as np
import pytest
from frontier_cases import DOMINO, PENTOMINOES, TETROMINOES, box, matrix_of, random_options, tiling

from dlx.analysis.ordering import _hubs, _ties, sweep_orders
from dlx.model.matrix import Matrix


def cells_in(order, item):
    cell = {number: cell for cell, number in item.items()}
    return np.array([cell[number] for number in order.tolist() if number in cell])


def widest_cut(matrix, order):
    """The most items that lie ahead of a sweep and have an option that it has reached."""
    position = np.argsort(order)[matrix.items]
    reached = np.minimum.reduceat(position, matrix.starts[:-1])[matrix.owners]
    return max(len(set(position[(reached < cut) & (position >= cut)])) for cut in range(len(order)))


def with_hint(matrix, hint):
    return Matrix.build(matrix.starts, matrix.items, matrix.low, matrix.high, order=np.array(hint))


@pytest.mark.parametrize(
    ("sides", "pieces", "copies"),
    [
        ((10, 6), PENTOMINOES, 1),
        ((20, 3), PENTOMINOES, 1),
        ((8, 5), TETROMINOES, 2),
        ((30, 7), ["####/.#.."], None),
        ((15, 9), ["###"], None),
        ((40, 6), DOMINO, None),
        ((12, 3, 2), DOMINO, None),
    ],
)
@pytest.mark.parametrize("seed", range(2))
def test_a_shuffled_box_is_swept_along_its_long_side(sides, pieces, copies, seed):
    matrix, item, _ = tiling(box(*sides), pieces, copies, random.Random(seed))
    order = sweep_orders(matrix)[0]
    rows = cells_in(order, item)[:, 0]
    assert (np.diff(rows) >= 0).all() or (np.diff(rows) <= 0).all()
    assert set(order[: len(item)]) == set(item.values())
    assert set(np.flatnonzero(~_hubs(matrix, _ties(matrix)))) == set(item.values())


def test_holes_do_not_widen_the_sweep():
    cells = [cell for cell in box(14, 6) if cell not in [(0, 0), (3, 2), (7, 5), (8, 1)]]
    matrix, item, _ = tiling(cells, TETROMINOES, rng=random.Random(1))
    assert widest_cut(matrix, sweep_orders(matrix)[0]) <= widest_cut(matrix, [*item.values()]) + 1


def test_a_board_of_hexagons():
    rng = random.Random(2)
    item = dict(zip(box(20, 5), rng.sample(range(100), 100), strict=True))
    pairs = [[(r, c), (r + dr, c + dc)] for r, c in item for dr, dc in [(0, 1), (1, 0), (1, -1)]]
    matrix = matrix_of([[item[a], item[b]] for a, b in pairs if b in item], [(1, 1)] * 100)
    assert widest_cut(matrix, sweep_orders(matrix)[0]) <= widest_cut(matrix, [*item.values()])


def test_a_tree_is_not_swept_breadth_first():
    matrix = matrix_of([[child, (child - 1) // 2] for child in range(1, 511)], [(0, 1)] * 511)
    assert widest_cut(matrix, sweep_orders(matrix)[0]) <= 16


def test_islands_are_swept_one_after_another():
    cells = [(row, column) for row, column in box(8, 14) if column % 5 < 4]
    matrix, item, _ = tiling(cells, DOMINO, rng=random.Random(3))
    for order in sweep_orders(matrix):
        assert np.count_nonzero(np.diff(cells_in(order, item)[:, 1] // 5)) == 2


def test_a_good_hint_is_taken_and_a_poor_one_is_not():
    matrix, item, _ = tiling(box(10, 6), PENTOMINOES, 1)
    assert [order.tolist() for order in sweep_orders(with_hint(matrix, range(72)))] == [list(range(72))]
    across = [item[row, column] for column, row in box(6, 10)] + list(range(60, 72))
    order = sweep_orders(with_hint(matrix, across))[0]
    assert widest_cut(matrix, order) == widest_cut(matrix, range(72))


def test_any_matrix_gets_distinct_permutations_that_repeat():
    rng = random.Random(4)
    matrices = [matrix_of([], []), matrix_of([list(range(300))], [(1, 1)] * 300)]
    for _ in range(150):
        items = rng.randint(1, 60)
        options, bounds = random_options(rng, items, rng.randint(0, 3 * items), rng.choice([None, 3]))
        matrices.append(matrix_of(options, bounds, rng.choice([None, np.arange(items)])))
    for matrix in matrices:
        orders = [tuple(order.tolist()) for order in sweep_orders(matrix)]
        assert len(set(orders)) == len(orders) > 0
        assert all(sorted(order) == list(range(matrix.item_count)) for order in orders)
        assert orders == [tuple(order.tolist()) for order in sweep_orders(matrix)]
