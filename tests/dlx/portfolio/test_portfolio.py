"""`auto` with the real engines, on problems that mislead some of them."""

import logging

import pytest
from oracle import dominoes, queens
from waiting import PATIENCE

import dlx
import puzzles
from dlx.runtime.state import BurnsideTerm, QuestionState, Snapshot
from dlx.scheduling import policy


def test_a_count_is_not_refused_because_the_sweep_lacks_memory():
    assert puzzles.Packing("8x8", "dominoes:any").count(memory_limit=1000) == 12988816


@pytest.mark.parametrize("verb", ["count", "solve", "solutions", "sample", "estimate"])
def test_every_verb_tells_who_won(verb, caplog, small_steps):
    with caplog.at_level(logging.DEBUG, "dlx"):
        answer = getattr(queens(8), verb)(*[1] * (verb == "sample"))
        assert list(answer) if verb == "solutions" else answer
    assert any("and won" in message for message in caplog.messages)


@pytest.mark.parametrize("rival_solutions", [3, 200, 10**6])
@pytest.mark.parametrize("threads", [1, 2])
def test_a_listing_has_each_solution_once_whoever_wins(rival_solutions, threads, small_steps, tune):
    tune(rival_solutions=rival_solutions)
    tune(policy, SMALL=1)
    for problem in dominoes(4, 7), queens(8), puzzles.Packing("3x20", "pentominoes").problem:
        assert sorted(problem.solutions(threads=threads)) == sorted(problem.solutions(engine="bits"))


def test_a_sweep_finds_what_a_search_cannot():
    """A search lays rows of dominoes in every way before it learns that the far end has no room."""
    cells = [(r, c) for r in range(60) for c in range(4)]
    options = [[(r, c), other] for r, c in cells for other in [(r + 1, c), (r, c + 1)] if other in cells]
    options += [[(0, 0), "x"], [(59, 1), "y"]]  # two cells of one color
    problem = dlx.Problem(options)
    assert problem.solve(time_limit=PATIENCE) is None
    assert list(problem.solutions(time_limit=PATIENCE)) == problem.sample(1, time_limit=PATIENCE) == []


def test_solutions_repeat_on_one_thread():
    box = puzzles.Packing("5x12", "pentominoes").problem
    assert list(box.solutions()) == list(box.solutions())
    assert box.solve() == box.solve() and box.sample(3, seed=1) == box.sample(3, seed=1)


@pytest.mark.parametrize("engine", ["auto", "scan", "frontier"])
def test_seeds_give_different_solutions(engine):
    problem = dominoes(8, 8).given([0])
    solutions = [problem.solve(seed=seed, engine=engine) for seed in range(-10, 10)]
    assert len(set(solutions)) >= 19 and solutions[3] == problem.solve(seed=-7, engine=engine)
    for solution in solutions:
        problem.check(solution)


def test_a_burnside_sum_that_does_not_divide_is_an_error():
    state = QuestionState(
        (BurnsideTerm(1, [1, 0], Snapshot("bits", 2)), BurnsideTerm(1, None, Snapshot("bits", 5)))
    )
    with pytest.raises(RuntimeError, match="internal error"):
        assert state.tally


def test_a_sweep_that_is_still_growing_gives_a_lower_bound(tune):
    tune(estimate_seconds=0.3)
    assert puzzles.Packing("16x16", "tetrominoes:any").estimate(engine="frontier").at_least
