"""The attempts that give good solutions soon, and those that prove by weights or by dead options."""

import random
from itertools import permutations, product

import numpy as np
import pytest
from oracle import After, random_case

import dlx
import puzzles
from dlx.costs.beam import Beam
from dlx.costs.improving import Windows, greedy_cover, without_redundant
from dlx.costs.incumbents import Incumbents
from dlx.costs.units import WholeCosts
from dlx.model.matrix import Task
from dlx.portfolio.entry import portfolio_for
from dlx.portfolio.pricing import proving
from dlx.portfolio.relaxing import Relaxation
from dlx.protocol import Question, Verb
from dlx.runtime.attempt import Refusal
from dlx.runtime.run import Run
from dlx.transform.simplify import hopeless


def incumbents(problem, costs):
    question = Question(Verb.CHEAPEST, problem._subproblem, Run({}))
    return question, Incumbents(problem._subproblem.matrix, WholeCosts(np.array(costs)), 1)


def priced_cases():
    for seed in range(200):
        case, chance = random_case(seed), random.Random(seed)
        problem, costs = case.problem(), [chance.randint(-3, 9) for _ in case.options]
        if costs and not problem._subproblem.matrix.has_misfits:
            yield problem, costs, {each: sum(costs[k] for k in each) for each in case.solutions()}


def test_a_beam_that_drops_no_state_is_exact():
    for problem, costs, every in priced_cases():
        question, shared = incumbents(problem, costs)
        list(Beam(question, shared).steps())
        assert shared.proved and [cost for cost, _ in shared.best] == sorted(every.values())[:1]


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


def stopped(verb, is_far_enough):
    """Ever later, until its best is that far. Waiting for a kernel also uses checks up."""
    for checks in (300 << k for k in range(9)):
        with pytest.raises(dlx.Stopped) as stop:
            verb(cancel=After(checks))
        if stop.value.best and is_far_enough(stop.value.best[0][0]):
            break
    return stop.value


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


def test_a_stopped_search_for_the_most_keeps_its_packing():
    pieces = ["###/.#.:any", "##./.##:any", "#./##/#.:any", ".#./###/.#.:any", "##/#./##:any"]
    packing = puzzles.Packing("25x25", pieces, goal="most", moves="fixed")
    stop = stopped(packing.solve, lambda covered: covered > 590)
    ((covered, tiling),) = stop.best
    assert 590 < covered == len({cell for each in tiling.placements for cell in each.cells}) < stop.bound
    packing.given(tiling.placements)  # which checks them


def test_the_relaxation_refutes_only_what_has_no_solution():
    refuted = 0
    for seed in range(300):
        case = random_case(seed)
        try:
            list(Relaxation(Question(Verb.COUNT, case.problem()._subproblem, Run({}))).steps())
        except Refusal:
            continue
        refuted += 1
        assert not case.solutions()
    assert refuted > 30


def test_bars_of_four_do_not_fill_a_cube_of_ten():
    bars = [
        [tuple(map(sum, zip(at, step, strict=True))) for step in product(*map(range, shape))]
        for shape in set(permutations((1, 1, 4)))
        for at in product(*(range(11 - side) for side in shape))
    ]
    reports = []
    assert dlx.Problem(bars).solve(progress=reports.append) is None and reports[-1].engine == "relaxation"


def test_trials_drop_an_option_that_probing_leaves():
    """With the first option, an odd ring of items would have to be matched."""
    ring = [[k, (k + 1) % 3] for k in range(3)]
    problem = dlx.Problem([["a"], *(["a", k] for k in range(3)), *ring])
    assert np.flatnonzero(hopeless(problem._subproblem.matrix, Task(), 10**6)).tolist() == [0]


def test_sat_finds_only_options_that_are_dead():
    pytest.importorskip("pysat")
    from dlx.engines.sat.attempt import ClauseLearning

    found = 0
    for seed in range(60):
        case = random_case(seed)
        every, free = case.solutions(), [[("free", k // 2)] for k in range(10)]
        case.options, case.primary = case.options + free, case.primary + [("free", k) for k in range(5)]
        question = Question(Verb.COUNT, case.problem()._subproblem, Run({}))
        if every:
            with pytest.raises(Refusal):
                list(ClauseLearning("sat", question).steps())
            assert not {k for each in every for k in each}.intersection(question.dead)
            found += len(question.dead)
            assert portfolio_for(question).finish().found == 32 * len(every)
    assert found > 20
