"""The attempts that give good solutions soon: the beam, greedy covers and windows."""

import random

import numpy as np
import pytest
from oracle import random_case
from stopping import stopped

import dlx
import puzzles
from dlx.costs.beam import Beam
from dlx.costs.improving import Windows, greedy_cover, without_redundant
from dlx.costs.incumbents import Incumbents
from dlx.costs.units import WholeCosts
from dlx.portfolio.pricing import proving
from dlx.protocol import Question, Verb
from dlx.runtime.run import Run


def incumbents(problem, costs):
    question = Question(Verb.CHEAPEST, Run({}), subproblem=problem.space.subproblem)
    return question, Incumbents(problem.space.subproblem.matrix, WholeCosts(np.array(costs)), 1)


def priced_cases():
    for seed in range(200):
        case, chance = random_case(seed), random.Random(seed)
        problem, costs = case.problem(), [chance.randint(-3, 9) for _ in case.options]
        if costs and not problem.space.subproblem.matrix.has_misfits:
            yield problem, costs, {each: sum(costs[k] for k in each) for each in case.solutions()}


def test_a_beam_that_drops_no_state_is_exact():
    for problem, costs, every in priced_cases():
        question, shared = incumbents(problem, costs)
        list(Beam(question, shared).steps())
        assert shared.proved and [cost for cost, _ in shared.best] == sorted(every.values())[:1]


def test_a_beam_keeps_its_memory_limit():
    problem = puzzles.Packing("8x8", "tetrominoes:any").problem
    costs = np.random.default_rng(1).integers(100, size=problem.space.subproblem.matrix.option_count)
    beam = Beam(*incumbents(problem, costs))
    beam.memory_limit = 1 << 20
    with pytest.raises(dlx.Stopped, match="memory limit"):
        for _ in beam.steps():
            assert beam.bytes <= beam.memory_limit
    assert beam.shared.best


def test_greedy_covers_and_windows_give_only_solutions_and_never_a_worse_one():
    improved = 0
    for problem, costs, every in priced_cases():
        question, shared = incumbents(problem, costs)
        if not shared.matrix.colors.any():
            list(greedy_cover(shared))
            assert all(options in every for _, options in shared.best)
        if every:
            question, shared = incumbents(problem, costs)
            shared.offer(worst := max(every, key=every.get))
            assert tuple(sorted(without_redundant(shared, np.array(worst, np.int64)).tolist())) in every
            windows = Windows(question, shared, lambda window, run=question.run: proving(window, run))
            list(zip(range(20), windows.steps(), strict=False))
            assert shared.best[0][0] == every[shared.best[0][1]] <= every[worst]
            improved += shared.best[0][0] < every[worst]
    assert improved > 20


def test_a_stopped_set_cover_is_as_good_as_a_greedy_one():
    chance = random.Random(1)
    options = [set(chance.sample(range(300), chance.randint(5, 20))) for _ in range(2000)]
    costs, need, greedy = [chance.randint(1, 100) + 5 * len(each) for each in options], set(range(300)), 0
    while need:
        k = min(range(2000), key=lambda k: costs[k] / max(len(need & options[k]), 1e-9))
        greedy, need = greedy + costs[k], need - options[k]
    problem = dlx.Problem(options, bounds=dict.fromkeys(range(300), (1, None)), costs=costs)
    stop = stopped(problem.cheapest, lambda cost: cost <= greedy)
    assert stop.bound < stop.best[0][0] <= greedy
