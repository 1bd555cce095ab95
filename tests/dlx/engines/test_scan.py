"""What scan does only on larger boards, held against the sweep. test_engines.py has the rest."""

import random

import pytest

import dlx
import puzzles


def tiling(cells, shapes):
    turned = {
        frozenset((a * y, b * x) if swap else (a * x, b * y) for x, y in shape)
        for shape in shapes
        for a in (1, -1)
        for b in (1, -1)
        for swap in (False, True)
    }
    placed = {
        tuple(sorted((x + u - min(form)[0], y + v - min(form)[1]) for u, v in form))
        for form in turned
        for x, y in cells
    }
    return dlx.Problem(sorted(option for option in placed if set(option) <= set(cells)), primary=cells)


def box(rows, columns):
    return [(x, y) for x in range(rows) for y in range(columns)]


def grown(chance, size):
    shape = {(0, 0)}
    while len(shape) < size:
        (x, y), (u, v) = chance.choice(sorted(shape)), chance.choice([(0, 1), (1, 0), (0, -1), (-1, 0)])
        shape.add((x + u, y + v))
    return shape


def test_traps_catch_no_solution():
    """Small pieces fill pockets that large ones cannot, and far cells lie outside a trap's word."""
    solvable = 0
    for seed in range(60):
        chance = random.Random(seed)
        cells = box(chance.randint(5, 14), chance.randint(3, 5))
        cells = sorted(chance.sample(cells, len(cells) - chance.randint(0, 3)))
        shapes = [grown(chance, chance.randint(2, 5)) for _ in range(4)]
        problem = tiling(cells, shapes + [{(0, 0), (8, 0)}] * (seed % 10 == 0 and len(cells) < 48))
        expected = problem.count(engine="frontier")
        assert problem.count(engine="scan") == expected, seed
        solvable += expected > 0
    assert solvable > 30


@pytest.mark.parametrize("threads", [1, 2])
def test_the_cache_keeps_its_counts_as_it_grows_and_widens(threads):
    problem = tiling(box(21, 8), [{(0, 0), (0, 1), (0, 2)}, {(0, 0), (0, 1), (1, 0)}])
    assert problem.count(engine="scan", threads=threads) == problem.count(engine="frontier") > 1 << 64


def test_the_cache_grows_where_it_is_too_small_to_be_hit():
    packing, reports = puzzles.Packing("8x12", "tetrominoes:any"), []
    count = packing.count(engine="scan", threads=1, progress=reports.append)
    assert count == packing.count(engine="frontier")
    assert reports[-1].nodes < 50_000_000
