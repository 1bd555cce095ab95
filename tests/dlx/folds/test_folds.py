"""Counts by weight and frequencies, against a list of all the solutions."""

import itertools
import random
from collections import Counter

import pytest
from oracle import dominoes, queens, random_case, symmetric_case

import dlx
import puzzles

ENGINES = ["auto", "links", "frontier"]


def cases():
    """Problems with their solutions; some with an option given, or an item left open."""
    for seed in range(120):
        case = symmetric_case(seed) if seed % 2 else random_case(seed)
        problem, solutions = case.problem(), case.solutions()
        if seed % 5 == 0 and case.options:
            problem, solutions = problem.given([0]), [own for own in solutions if 0 in own]
        elif seed % 7 == 0:
            problem, solutions = problem.without(case.primary[:1]), case.solutions(without=case.primary[:1])
        yield seed, case, problem, solutions


@pytest.mark.parametrize("engine", ENGINES)
def test_count_by(engine):
    for seed, case, problem, solutions in cases():
        chance = random.Random(seed)
        values = chance.choice([[0, 1], [-3, 0, 2, 7], [0, 6, -4], [10**30, -(10**30) - 1, 1, 2**24]])
        by_size = [chance.choice(values) for _ in range(6)]  # every symmetry keeps these
        weights = [by_size[len(option)] if seed % 3 else chance.choice(values) for option in case.options]
        expected = Counter(sum(weights[k] for k in solution) for solution in solutions)
        assert list(problem.count_by(weights, engine=engine).items()) == sorted(expected.items()), seed


@pytest.mark.parametrize("engine", ENGINES)
def test_frequencies(engine):
    for seed, case, problem, solutions in cases():
        uses = Counter(itertools.chain(*solutions))
        assert problem.frequencies(engine=engine) == {k: uses[k] for k in range(len(case.options))}, seed


def test_weights_go_by_label():
    problem = dlx.Problem({"a": [1], "b": [2], "both": [1, 2]})
    assert problem.count_by({"a": -2, "b": 1}) == {-1: 1, 0: 1}
    assert problem.frequencies() == {"a": 1, "b": 1, "both": 1}
    for weights, fault in [
        ({"c": 1}, "'c' is not the label"),
        ([1], "1 for 3"),
        ({"a": 0.5}, "whole number"),
    ]:
        with pytest.raises(dlx.InputError, match=fault):
            problem.count_by(weights)


def test_frequencies_of_many_limbs_in_little_memory():
    board = dominoes(10, 40)
    roomy = board.frequencies(engine="frontier")
    assert board.frequencies(engine="frontier", memory_limit=6 << 20) == roomy
    assert board.frequencies(engine="planar") == roomy
    assert roomy[333] == board.given([333]).count() > 1 << 128


def test_layers_large_enough_to_be_pruned_and_dealt():
    floor = puzzles.Packing("8x8", "tetrominoes:any")
    found = floor.frequencies(engine="frontier")
    assert sum(found.values()) == 16 * 19077209438  # OEIS A263425
    some = list(found)[777]
    assert found[some] == floor.given([some]).count()
    by_t = floor.count_by("T", engine="frontier")
    assert sum(k * count for k, count in by_t.items()) == sum(n for p, n in found.items() if p.piece == "T")
    assert by_t[16] == puzzles.Packing("8x8", "tetrominoes.T:any").count()


def test_a_problem_too_wide_to_sweep():
    on_diagonal = queens(8).count_by({9 * k: 1 for k in range(8)}, memory_limit=1 << 16)
    assert on_diagonal == {0: 28, 1: 64}


@pytest.mark.parametrize("verb", [dlx.Problem.frequencies, lambda p, **s: p.count_by({0: 1}, **s)])
def test_limits(verb):
    with pytest.raises(dlx.Stopped, match="time limit"):
        verb(queens(30), time_limit=0.05)
    with pytest.raises(dlx.Stopped, match="memory limit"):
        verb(dominoes(20, 20), engine="frontier", memory_limit=1 << 20)
