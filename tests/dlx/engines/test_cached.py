"""The cached engine, and the attempt that simplifies and splits, against brute force."""

import math
from collections import Counter

import numpy as np
import pytest
from oracle import dominoes
from random_matrices import all_solutions, banded_problem, random_matrix
from scipy.stats import chisquare
from waiting import PATIENCE

import dlx
from dlx.engines.cached.engine import CachedAttempt
from dlx.portfolio.parts import InParts
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import Question, Verb
from dlx.runtime.run import Run
from dlx.subproblem import PreparedMatrix, Subproblem

ATTEMPTS = {
    "fewest": CachedAttempt,
    "ranked": lambda question: CachedAttempt(question, ranked=True),
    "parts": InParts,
}


@pytest.fixture(
    params=[
        ("fewest", 0, 0),
        ("ranked", 0, 0),
        *[("parts", tiny, 0) for tiny in (0, 3)],
        ("parts", 1, 10**6),
    ],
    ids=str,
)
def answer(request, tune):
    """What one attempt alone says to a question: its count and its solutions."""
    name, tiny, first_try = request.param
    tune(slice=300, first_try=first_try, tiny_part=tiny, decisive_part=1.0)

    def alone(verb, matrix, task, draws=0):
        with Run({}) as run:
            question = Question(
                verb, run, draws, seed=5, subproblem=Subproblem.of(PreparedMatrix(matrix), task)
            )
            winner = Portfolio(question, [ATTEMPTS[name](question)]).finish()
        return winner.found, [tuple(row[row >= 0].tolist()) for rows in winner.batches for row in rows]

    alone.lists = name == "parts"
    return alone


def test_counting_solving_and_listing(answer):
    for seed in range(70 if answer.lists else 200):
        matrix, task = random_matrix(seed)
        expected = all_solutions(matrix, task)
        assert answer(Verb.COUNT, matrix, task)[0] == len(expected), seed
        first = answer(Verb.FIRST, matrix, task)[1]
        assert len(first) == bool(expected) and set(first) <= set(expected), seed
        if answer.lists:
            assert sorted(answer(Verb.LIST, matrix, task)[1]) == expected, seed


def test_samples_are_uniform(answer):
    tested = 0
    for seed in range(45):
        matrix, task = random_matrix(seed)
        if len(expected := all_solutions(matrix, task)) <= 30:
            draws = Counter(answer(Verb.SAMPLE, matrix, task, 25 * len(expected) + 1)[1])
            assert sorted(draws) == expected, seed
            if len(expected) > 1:
                tested += 1
                assert chisquare(list(draws.values())).pvalue > 1e-4, seed
    assert tested > 8


def test_larger_problems_against_dancing_links(tune):
    tune(first_try=0, tiny_part=8)
    counts = []
    for problem in map(banded_problem, range(24)):
        counts.append(problem.count(engine="links", threads=1))
        assert problem.count(engine="cached") == problem.count(threads=1) == counts[-1]
        assert problem.count(engine="cached", memory_limit=60_000) == counts[-1]
    assert sum(count > 100 for count in counts) > 6


def test_counts_beyond_a_word():
    subsets = dlx.Problem([["some", k] for k in range(100)], ["some"], range(100), {"some": (50, 50)})
    assert subsets.count(engine="cached") == math.comb(100, 50)


def test_a_full_cache_is_cleared_and_the_count_stays_exact():
    board = dominoes(8, 8)
    assert board.count(engine="cached", memory_limit=150_000) == 12988816  # OEIS A004003
    with pytest.raises(dlx.Stopped, match="memory"):
        board.count(engine="cached", memory_limit=1000)


def test_the_matchings_of_a_tree_that_no_sweep_or_plain_search_could_count():
    parents = [int(np.random.default_rng(k).integers(max(k - 300, 0), k)) for k in range(1, 1500)]
    free, total = [1] * 1500, [1] * 1500  # the matchings below a vertex that leave it out, and all of them
    for child in range(1499, 0, -1):
        parent = parents[child - 1]
        total[parent] = total[parent] * total[child] + free[parent] * free[child]
        free[parent] *= total[child]
    options = [[k] for k in range(1500)] + [[k + 1, parent] for k, parent in enumerate(parents)]
    assert dlx.Problem(options).count(engine="cached", time_limit=PATIENCE) == total[0]


def test_thousands_of_tiny_parts():
    problem = dlx.Problem([option for k in range(5000) for option in ([k], [~k], [k, ~k])])
    assert problem.count(time_limit=PATIENCE) == 2**5000
    for solution in problem.sample(2, seed=1, time_limit=PATIENCE):
        problem.check(solution)


def test_an_impossible_part_is_not_searched_again_for_each_solution_of_the_others():
    pigeons = [[("pigeon", p), ("hole", h)] for p in range(6) for h in range(5)]
    easy = [[k] for k in range(200) for _ in "ab"]
    problem = dlx.Problem(easy + pigeons, secondary=[("hole", h) for h in range(5)])
    assert problem.solve(time_limit=PATIENCE) is None
    assert problem.count(time_limit=PATIENCE) == 0
    assert not list(problem.solutions(time_limit=PATIENCE))
