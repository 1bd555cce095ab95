"""The local search and the dive. Neither may give what is no solution, or say that there is none."""

import random
from itertools import product

import pytest
from alone import first_by
from oracle import queens
from random_matrices import all_solutions, random_matrix

import dlx
from dlx.portfolio.diving import Dive, has_a_chance
from dlx.repair.attempt import Repair, suits_repair
from dlx.subproblem import PreparedMatrix, Subproblem

ATTEMPTS = [(Repair, suits_repair), (Dive, has_a_chance)]


@pytest.mark.parametrize(("attempt", "suits"), ATTEMPTS)
def test_against_brute_force(attempt, suits):
    solvable = solved = 0
    for matrix, task in map(random_matrix, range(150)):
        subproblem = Subproblem.of(PreparedMatrix(matrix), task)
        if suits(subproblem.matrix):
            solutions = list(map(tuple, all_solutions(matrix, task)))
            options, _ = first_by(attempt, subproblem, work=3e6 if attempt is Repair else 1e9)
            assert options is None or tuple(options) in solutions
            solvable, solved = solvable + bool(solutions), solved + (options is not None)
    assert solved > solvable / 2 > 5


def test_repair_places_many_queens():
    problem = queens(60)
    problem.check(problem.space.solution(first_by(Repair, problem.space.subproblem)[0]))


def test_a_dive_finds_a_matching_that_no_corner_has_at_first():
    chance = random.Random(1)
    pairs = [
        ((r, c), (r + i, c + j)) for r, c in product(range(11), repeat=2) for i, j in [(0, 1), (1, 0), (1, 1)]
    ]
    pairs += [((11, k), (11, k + 1)) for k in range(11)] + [((k, 11), (k + 1, 11)) for k in range(11)]
    problem = dlx.Problem(chance.sample(pairs, len(pairs)))
    problem.check(first_by(Dive, problem.space.subproblem)[0])
