"""Clause learning against brute force, and what happens where the solver is missing, wrong or interrupted."""

import random
import signal
import subprocess
import sys
import threading
from itertools import combinations
from math import comb

import pytest
from hard_cases import coloring, constraint_tables, langford, random_matrix_with_amounts, sudoku
from oracle import random_case
from waiting import PATIENCE

import dlx
from dlx.portfolio.entry import portfolio_for
from dlx.protocol import Question, Verb
from dlx.runtime import Refusal
from dlx.runtime.run import Run
from dlx.subproblem import PreparedMatrix, Subproblem

solvers = pytest.importorskip("pysat.solvers")


def pigeons(holes):
    """One more than there are holes: too hard for clause learning."""
    return dlx.Problem(
        [[p, ("hole", h)] for p in range(holes + 1) for h in range(holes)],
        range(holes + 1),
        [("hole", h) for h in range(holes)],
    )


def test_random_matrices():
    solvable = 0
    for seed in range(120):
        case, chance = random_case(seed), random.Random(seed)
        given = chance.choices(range(len(case.options)), k=seed % 2) if case.options else []
        without = chance.sample(case.primary + case.secondary, seed % 3 // 2)
        expected = [solution for solution in case.solutions(without) if set(given) <= set(solution)]
        if len(expected) < 60:
            solvable += len(expected) > 1
            problem = case.problem().given(given).without(without)
            assert problem.count(engine="sat") == len(expected), case
            assert sorted(problem.solutions(engine="sat")) == expected, case
            assert problem.solve(engine="sat") in (expected or [None]), case
    assert solvable > 15


def test_tables_of_colors():
    for seed in range(25):
        problem, expected = constraint_tables(seed, variables=3)
        assert sorted(problem.solutions(engine="sat")) == expected, seed


def test_amounts():
    for matrix, expected in map(random_matrix_with_amounts, range(80)):
        with Run({"engine": "sat"}) as run:
            question = Question(Verb.COUNT, run, subproblem=Subproblem(PreparedMatrix(matrix)))
            assert portfolio_for(question).finish().found == len(expected)


@pytest.mark.parametrize("options", [10, 11, 17, 130])
def test_one_of_many_options(options):
    assert dlx.Problem([["a"]] * options).count(engine="sat") == options


@pytest.mark.parametrize("low, high", [(2, 2), (0, 2), (22, 24), (23, None)])
def test_bounds_near_either_end(low, high):
    expected = sum(comb(24, k) for k in range(low, (high or 24) + 1))
    assert dlx.Problem([["a"]] * 24, bounds={"a": (low, high)}).count(engine="sat") == expected


def test_bounds_in_the_middle():
    """Options come in blocks of ten that go together, so there are few solutions among many options."""
    options = [["a", (b, k), (b, k + 1)] for b in range(5) for k in range(0, 20, 2)]
    options += [[(b, k) for k in range(20)] for b in range(5)]
    assert dlx.Problem(options, bounds={"a": (19, 30)}).count(engine="sat") == comb(5, 2) + comb(5, 3)


def test_a_huge_counter_is_refused():
    with pytest.raises(dlx.InputError, match="bounds of one item"):
        dlx.Problem([["a"]] * 20_000, bounds={"a": 5_000}).solve(engine="sat")


def test_published_and_hard():
    assert langford(7).count(engine="sat") == 52  # OEIS A014552, with the reversals
    assert coloring(150, 400, 0).solve(engine="sat") is None
    problem = sudoku(5, 345, 1)
    solutions = [problem.solve(engine="sat", seed=seed) for seed in (0, 1, 0, 1)]
    problem.check(solutions[0])
    assert solutions[:2] == solutions[2:] and solutions[0] != solutions[1]


def test_samples_are_uniform():
    problem = dlx.Problem(list(combinations(range(4), 2)))
    draws = problem.sample(600, engine="sat")
    assert all(160 < draws.count(solution) < 240 for solution in problem.solutions())


def test_a_wrong_model_is_not_returned(monkeypatch):
    monkeypatch.setattr(solvers.Cadical195, "get_model", lambda solver: [1, 2])
    with pytest.raises(dlx.InputError, match="no solution"):
        dlx.Problem([["a"], ["a"]]).solve(engine="sat")


def test_the_time_limit_holds():
    with pytest.raises(dlx.Stopped):
        pigeons(20).solve(engine="sat", time_limit=0.1)


def test_ctrl_c_is_a_keyboard_interrupt(ctrl_c):
    """It comes from another thread once the solver has made some way, so it mostly meets the solver."""
    timer = threading.Timer(0.02, signal.raise_signal, [signal.SIGINT])

    def interrupt(report):
        if report.nodes and timer.ident is None:
            timer.start()

    with pytest.raises(KeyboardInterrupt):
        pigeons(20).solve(engine="sat", progress=interrupt, time_limit=PATIENCE)
    assert pigeons(3).solve(engine="sat") is None


def test_without_the_extra():
    script = """
import sys
sys.modules["pysat"] = None
import dlx
from dlx.runtime.tuning import TUNING
TUNING.first_try = 0
problem = dlx.Problem([["a"], ["a"]])
print(problem.count())
problem.count(engine="sat")
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert done.stdout == "2\n" and 'pip install ".[sat]"' in done.stderr


def test_sat_finds_only_options_that_are_dead():
    pytest.importorskip("pysat")
    from dlx.engines.sat.attempt import ClauseLearning

    found = 0
    for seed in range(60):
        case = random_case(seed)
        every, free = case.solutions(), [[("free", k // 2)] for k in range(10)]
        case.options, case.primary = case.options + free, case.primary + [("free", k) for k in range(5)]
        question = Question(Verb.COUNT, Run({}), subproblem=case.problem().space.subproblem)
        if every:
            with pytest.raises(Refusal):
                list(ClauseLearning("sat", question).steps())
            assert not {k for each in every for k in each}.intersection(question.dead)
            found += len(question.dead)
            assert portfolio_for(question).finish().found == 32 * len(every)
    assert found > 20
