"""The join engine against brute force, with its sizes shrunk so that every path runs."""

import math
import random
import threading
from collections import Counter
from contextlib import suppress
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from oracle import classes, random_case, symmetric_case

import dlx
import puzzles
from dlx.engines.join import joining
from dlx.engines.join.counting import Counting
from dlx.engines.join.sizes import SIZES
from dlx.runtime import Refusal, checkpoint_file
from dlx.subproblem import PreparedMatrix

SHRUNK = {
    "as it is": {},
    "in parts": {"part": 6, "most_parts": 2, "prune_from": 5, "paths_per_share": 9, "batch": 1, "job": 200},
    "all tables": {"least_uses": 0.5, "batch": 2, "block": 1, "modulus": 47, "paths_per_share": 1},
    "hashed": {"least_uses": 2, "direct_slots": 0, "modulus": 47},
    "few tables": {"least_uses": 1, "most_terms": 9},
}


@pytest.fixture(params=SHRUNK)
def shrunk(request, tune):
    tune(SIZES, **SHRUNK[request.param])
    if request.param != "as it is":
        tune(slice=500, round_seconds=0.0005)
        tune(SIZES, sifted=3)


@pytest.fixture
def any_pieces(monkeypatch):
    """Any items may serve as the pieces, so here chance picks them."""

    def hubs(prepared):
        chance = np.random.default_rng(len(prepared.matrix.items))
        return chance.random(prepared.matrix.item_count) < 0.5

    monkeypatch.setattr(PreparedMatrix, "hubs", property(hubs))


def strip(seed):
    """Options on a row of cells, some of which are optional, with pieces in copies and ranges."""
    chance = random.Random(seed)
    cells, is_plain = chance.randint(6, 14), chance.random() < 0.5
    bounds = dict.fromkeys("ABCDEF"[: chance.randint(3, 6)], (1, 1))
    sizes = {name: chance.randint(1, 3) for name in bounds}
    if is_plain:  # the area then tells a piece, whether or not it is that of the cells
        cells = max(sum(sizes.values()) + chance.choice([0, 0, 0, -sizes["A"]]), 3)
    else:
        bounds = {
            name: chance.choice([(1, 1), (2, 2), (0, 1), (1, 3), (0, None), (1, None)]) for name in bounds
        }
    bounds |= {cell: (1 if is_plain or chance.random() < 0.8 else 0, 1) for cell in range(cells)}
    options = [
        [name, first, *rest]
        for name, size in sizes.items()
        for first in range(cells)
        for rest in combinations(range(first + 1, min(first + 4, cells)), size - 1)
        if chance.random() < (0.8 if is_plain else 0.7)
    ]
    return options, bounds


def count_plainly(options, bounds):
    """Cell by cell: it is left empty, or an option begins there."""
    cells = sum(isinstance(item, int) for item in bounds)

    @cache
    def count(cell, covered, used):
        if any(used.count(name) > (bounds[name][1] or cells) for name in used):
            return 0
        if cell == cells:
            return all(used.count(item) >= low for item, (low, _) in bounds.items() if isinstance(item, str))
        if cell in covered:
            return count(cell + 1, covered - {cell}, used)
        total = 0 if bounds[cell][0] else count(cell + 1, covered, used)
        for name, first, *rest in options:
            if first == cell and covered.isdisjoint(rest):
                total += count(cell + 1, covered.union(rest), "".join(sorted(used + name)))
        return total

    return int(count(0, frozenset(), ""))


@cache
def counted_strips():
    return [(*each, count_plainly(*each)) for each in map(strip, range(45))]


def test_random_matrices(shrunk, any_pieces):
    solvable = 0
    for seed, case in enumerate(map(random_case, range(120))):
        if not case.colored:
            problem, expected = case.problem(), case.solutions()
            solvable += len(expected) > 1
            assert problem.count(engine="join", threads=1 + seed % 2) == len(expected), case
            assert sorted(problem.solutions(engine="join")) == expected, case
            assert problem.solve(engine="join") in (expected or [None]), case
    assert solvable > 20


def test_strips(shrunk, monkeypatch):
    def hubs(prepared):
        return np.arange(prepared.matrix.item_count) < pieces

    monkeypatch.setattr(PreparedMatrix, "hubs", property(hubs))
    for options, bounds, expected in counted_strips():
        pieces, problem = (
            sum(isinstance(item, str) for item in bounds),
            dlx.Problem(options, bounds, (), bounds),
        )
        assert problem.count(engine="join") == expected, (options, bounds)
        if expected < 100:
            assert len(set(problem.solutions(engine="join"))) == expected
    assert sum(expected > 50 for *_, expected in counted_strips()) > 7


def test_symmetries_and_tasks(any_pieces):
    for case in (case for case in map(symmetric_case, range(60)) if not case.colored):
        problem, expected = case.problem(), case.solutions()
        assert problem.count(engine="join") == len(expected), case
        assert problem.count("symmetry", engine="join") == len(classes(case, expected)), case
        assert problem.given([0]).count(engine="join") == sum(0 in each for each in expected), case
        uses = Counter(option for solution in expected for option in solution)
        assert problem.frequencies(engine="join") == {k: uses[k] for k in range(len(case.options))}, case
        assert set(problem.sample(2, seed=1, engine="join")) <= set(expected)


@pytest.mark.parametrize(
    ("board", "pieces", "count"),
    [("6x10", "pentominoes", 9356), ("3x30", "one-sided-pentominoes", 184), ("5x8", "tetrominoes:2", 3106)],
)
def test_published_counts(board, pieces, count):
    assert puzzles.Packing(board, pieces).count(engine="join", threads=2) == count


def test_a_shuffled_bare_matrix():
    options = [[each.piece, *each.cells] for each in puzzles.Packing("5x12", "pentominoes").problem.options]
    random.Random(1).shuffle(options)
    assert dlx.Problem(options).count(engine="join") == 4040


def test_a_state_of_more_than_a_word():
    """Each cell pairs with the next, or with the 70th after it."""
    options = [[k, k + 70] for k in range(6)] + [[k, k + 1] for k in range(75)]
    matrix = dlx.Problem(options, range(76))
    prepared = matrix.space.subproblem.prepared
    prepared.orders, prepared.hubs = [np.arange(76)], np.zeros(76, bool)
    assert matrix.count(engine="join") == matrix.count(engine="links") > 1


def test_counts_past_64_bits():
    """Two distinct squares and any dominoes in a row, besides single cells: they sort like letters."""
    cells = 120
    options = [[name, k] for name in "AB" for k in range(cells)] + [[k, k + 1] for k in range(cells - 1)]
    options += [[k] for k in range(cells)]
    expected = sum(math.comb(cells - d, d) * math.perm(cells - 2 * d, 2) for d in range(cells // 2))
    problem = dlx.Problem(options, ["A", "B", *range(cells)])
    problem.space.subproblem.prepared.orders = [np.roll(np.arange(cells + 2), -2)]
    problem.space.subproblem.prepared.hubs = np.arange(cells + 2) < 2
    assert problem.count(engine="join") == expected > 1 << 64
    with pytest.raises(Refusal, match="draws only"):
        problem.sample(1, engine="join")


def test_samples_are_uniform():
    """The square is held, and its places have orbits of unlike sizes."""
    packing = puzzles.Packing("4x4", ["tetrominoes.O", "tetrominoes.L:2", "dominoes:2"])
    expected = set(packing.problem.solutions(engine="links"))
    draws = Counter(packing.problem.sample(6 * len(expected), seed=3, engine="join"))
    assert set(draws) <= expected
    chi_square = sum((draws[each] - 6) ** 2 / 6 for each in expected)
    assert abs(chi_square - len(expected)) < 4 * math.sqrt(2 * len(expected))


def count_a_little(packing, path):
    """Stop as soon as the join has done a share. Returns where the checkpoint stands, or None at the end."""
    cancel, enter = threading.Event(), Counting._enter
    with pytest.MonkeyPatch.context() as patch, suppress(dlx.Stopped):
        patch.setattr(Counting, "_enter", lambda *given: enter(*given) or cancel.set())
        packing.count(engine="join", threads=1, checkpoint=path, cancel=cancel)
    return checkpoint_file.read(path)[0].terms[0].snapshot.shares


@pytest.mark.parametrize("modulus", [47, SIZES.modulus])
def test_a_checkpoint_resumes(modulus, tmp_path, tune):
    tune(SIZES, paths_per_share=1, most_shares=4, modulus=modulus)
    packing, path = puzzles.Packing("4x7", ["tetrominoes.L:2", "dominoes:10"]), tmp_path / "count"
    states = list(iter(lambda: count_a_little(packing, path), None))
    passes = len(states[-1].totals)
    assert [state.done for state in states] == [1, 2, 3, 4] * passes and (passes > 1) == (modulus == 47)
    assert packing.count(checkpoint=path) == packing.count(engine="frontier")


def test_a_checkpoint_of_another_diagram_is_not_trusted(tmp_path, tune):
    tune(SIZES, paths_per_share=1, most_shares=4)
    packing, path = puzzles.Packing("5x8", "tetrominoes:2"), tmp_path / "count"
    assert count_a_little(packing, path).done == 1
    tune(SIZES, most_shares=2)
    assert packing.count(engine="join", checkpoint=path) == 3106


def test_less_memory_makes_fewer_tables():
    packing = puzzles.Packing("5x18", "one-sided-pentominoes")
    assert packing.count(engine="join", threads=1, memory_limit=14 << 20) == 2746512
    with pytest.raises(dlx.Stopped, match="memory"):
        puzzles.Packing("9x10", "one-sided-pentominoes").count(engine="join", memory_limit=14 << 20)


@pytest.mark.parametrize("least_uses", [math.inf, 40])
def test_a_long_walk_is_paused(least_uses, tune, monkeypatch):
    """Or a time limit would have to wait for its end."""
    packing = puzzles.Packing("4x11", ["tetrominoes", "trominoes:any"])
    expected, works, outcome = packing.count(engine="frontier"), [], joining._outcome

    def noted(*given):
        result = outcome(*given)
        works.append(result.work)
        return result

    monkeypatch.setattr(joining, "_outcome", noted)
    tune(SIZES, least_uses=least_uses, job=5000)
    assert packing.count(engine="join", threads=2) == expected
    assert 5000 <= max(works) < 30_000


def test_what_it_refuses():
    with pytest.raises(Refusal, match="colors"):
        dlx.Problem([["a", dlx.Colored("x", 1)]], secondary="x").count(engine="join")
    twice = dict.fromkeys(range(17), (2, 2))
    with pytest.raises(Refusal, match="32 bits"):
        dlx.Problem(list(combinations(twice, 2)), bounds=twice).count(engine="join")
