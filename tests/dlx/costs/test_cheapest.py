"""`cheapest`, and each of its attempts alone, against brute force and against other solvers."""

import itertools
import math
import random
import threading
import warnings
from fractions import Fraction

import highspy
import numpy as np
import pytest
from oracle import dominoes, random_case
from random_matrices import all_solutions, banded_problem, random_matrix
from scipy.optimize import LinearConstraint, linear_sum_assignment, milp
from waiting import PATIENCE

import dlx
from dlx.costs.branching import Relaxing
from dlx.costs.ceiling import UnderCeiling
from dlx.costs.combining import OverDiagram
from dlx.costs.cutting import BranchAndCut
from dlx.costs.incumbents import Incumbents
from dlx.costs.units import WholeCosts
from dlx.portfolio.portfolio import Portfolio
from dlx.portfolio.pricing import CheapestInParts
from dlx.protocol import Question, Verb
from dlx.runtime import Refusal
from dlx.runtime.run import Run
from dlx.subproblem import PreparedMatrix, Subproblem

COSTS = [
    lambda chance: chance.randint(0, 9),
    lambda chance: chance.randint(-9, 9),
    lambda chance: chance.randint(0, 30) / 10,
    lambda chance: 0,
    lambda chance: 10**18 + chance.randint(0, 3),
    lambda chance: chance.uniform(-1, 1),
    lambda chance: chance.choice([5e-324, 1e-323, 1, 3, 1e200, -9e299]),
]


def exact_total(costs, solution):
    return sum(Fraction(str(costs[option])) for option in solution)


@pytest.mark.parametrize(("engine", "first_try"), [("auto", 10**6), ("auto", 0), ("links", 0)])
def test_against_brute_force(engine, first_try, tune):
    tune(first_try=first_try)
    for seed in range(84):
        case, chance = random_case(seed), random.Random(seed)
        costs = [COSTS[seed % len(COSTS)](chance) for _ in case.options]
        given = [0] if costs and seed % 5 == 0 else []
        total = {s: exact_total(costs, s) for s in case.solutions() if set(given) <= set(s)}
        k = chance.choice([1, 3, 1000])
        with warnings.catch_warnings(action="error"):
            best = case.problem(costs=costs).given(given).cheapest(k, engine=engine)
        assert [total[solution] for _, solution in best] == sorted(total.values())[:k], (case, costs)
        assert all(float(cost) == float(total[solution]) for cost, solution in best)
        assert len({solution for _, solution in best}) == len(best)


def proved_by(attempt, matrix, costs, k, threads=1):
    """With no help but the prices of the relaxation. None if it gives up."""
    shared = Incumbents(matrix, WholeCosts.of(costs)[0], k)
    with Run({"threads": threads}) as run:
        question = Question(Verb.CHEAPEST, run, subproblem=Subproblem(PreparedMatrix(matrix)))
        attempts = [Relaxing(question, shared, branches=attempt is Relaxing)]
        try:
            attempts += [] if attempt is Relaxing else [attempt(question, shared)]
            Portfolio(question, attempts).finish()
        except Refusal:
            return None
    return [solution for _, solution in shared.best]


@pytest.mark.parametrize("attempt", [Relaxing, UnderCeiling, OverDiagram, BranchAndCut, CheapestInParts])
def test_each_attempt_alone(attempt, tune):
    tune(tiny_part=1, first_core_per_item=0)
    proofs = 0
    for seed in range(56 if attempt is BranchAndCut else 91):
        (matrix, _), chance = random_matrix(seed), random.Random(seed)
        costs = [COSTS[seed % len(COSTS)](chance) for _ in range(matrix.option_count)]
        total, k = {s: exact_total(costs, s) for s in all_solutions(matrix)}, chance.choice([1, 2, 5])
        if (best := proved_by(attempt, matrix, costs, k)) is None:
            assert attempt is CheapestInParts or (attempt is BranchAndCut and seed % len(COSTS) > 3), seed
        else:
            assert [total[solution] for solution in best] == sorted(total.values())[:k], seed
            proofs += len(best) > 1
    assert proofs > 5


def test_larger_problems_against_listing_them():
    listable = (seed for seed in range(200) if 50 < banded_problem(seed).count(engine="cached") < 3000)
    for seed in [next(listable) for _ in range(5)]:
        problem, chance = banded_problem(seed), random.Random(seed)
        costs = [chance.randint(-20, 50) for _ in problem.options]
        expected = sorted(sum(map(costs.__getitem__, solution)) for solution in problem.solutions())[:3]
        for attempt in Relaxing, UnderCeiling, OverDiagram, BranchAndCut:
            best = proved_by(attempt, problem.space.subproblem.matrix, costs, 3)
            assert [exact_total(costs, solution) for solution in best] == expected, (seed, attempt)


def triples(n, seed, cost=lambda chance: chance.randrange(1000)):
    """The assignment problem with three indices."""
    chance = random.Random(seed)
    options = [[a, n + b, 2 * n + c] for a in range(n) for b in range(n) for c in range(n)]
    return options, [cost(chance) for _ in options]


def test_the_attempts_agree_where_the_relaxation_has_a_gap(tune):
    tune(worth_threads=0, slice=20_000, first_core_per_item=1)
    options, costs = triples(11, 3)  # wide enough to be sifted
    matrix = dlx.Problem(options).space.subproblem.matrix
    table = np.array([[item in option for option in options] for item in range(33)])
    optimum = milp(
        costs, constraints=LinearConstraint(table, 1, 1), integrality=1, options={"mip_rel_gap": 0}
    )
    runs = [(Relaxing, 1), (UnderCeiling, 1), (UnderCeiling, 4), (BranchAndCut, 1), (BranchAndCut, 2)]
    found = [[exact_total(costs, s) for s in proved_by(a, matrix, costs, 3, threads)] for a, threads in runs]
    assert found[0][0] == round(optimum.fun) and found == [found[0]] * len(runs)


def test_highs_is_not_trusted_with_fine_costs():
    options, costs = triples(7, 2, lambda chance: chance.random())
    matrix = dlx.Problem(options).space.subproblem.matrix
    assert proved_by(BranchAndCut, matrix, costs, 2) is None
    assert proved_by(Relaxing, matrix, costs, 2) == proved_by(UnderCeiling, matrix, costs, 2)


def test_what_is_no_solution_is_not_taken():
    problem = dlx.Problem(
        [["a", dlx.Colored("x", 1)], ["b", dlx.Colored("x", 2)], ["b", dlx.Colored("x", 1)]], "ab", "x"
    )
    shared = Incumbents(problem.space.subproblem.matrix, WholeCosts.of([2, 0, 3])[0], 9)
    offers = [], [0], [0, 1], [0, 1, 2], [0, 2]
    assert [shared.offer_unchecked(np.array(options, int)) for options in offers] == [False] * 4 + [True]
    assert shared.best == [(5, (0, 2))]


@pytest.mark.parametrize("threads", [1, 3])
def test_an_assignment_that_no_enumeration_could_find(threads):
    costs = np.random.default_rng(1).integers(1, 100, (30, 30))
    options = {(r, c): [("row", r), ("column", c)] for r in range(30) for c in range(30)}
    problem = dlx.Problem(options, costs={pair: costs[pair] for pair in options})
    best = problem.cheapest(3, time_limit=PATIENCE, threads=threads)
    assert best[0][0] == costs[linear_sum_assignment(costs)].sum() <= best[1][0] <= best[2][0]
    assert threads > 1 or best == problem.cheapest(3)


def test_stopped_early_it_hands_back_the_best_and_a_bound(tune):
    tune(report_seconds=0)
    options, costs = triples(20, 1, lambda chance: chance.randrange(1000) / 4)
    problem = dlx.Problem({f"o{k}": option for k, option in enumerate(options)}, costs=costs).given(["o7"])
    cancel = threading.Event()
    with pytest.raises(dlx.Stopped) as stop:
        problem.cheapest(2, cancel=cancel, progress=lambda report: report.found == 2 and cancel.set())
    (cost, solution), (second, _) = stop.value.best
    problem.check(solution)
    assert cost == sum(costs[int(label[1:])] for label in solution) <= second
    assert costs[7] < stop.value.bound <= problem.cheapest()[0][0] <= cost


def test_a_relaxation_without_a_solution_is_a_proof():
    pigeons = [[("pigeon", p), ("hole", h)] for p in range(30) for h in range(29)]
    problem = dlx.Problem(pigeons, secondary=[("hole", h) for h in range(29)], costs=range(len(pigeons)))
    assert problem.cheapest(time_limit=PATIENCE) == []


def test_exact_ties_among_costs_without_a_unit():
    costs = [math.sqrt(2) if a[0] == b[0] else math.pi for a, b in dominoes(6, 7).options.values()]
    assert dominoes(6, 7, costs=costs).cheapest(time_limit=PATIENCE)[0][0] == pytest.approx(
        18 * math.sqrt(2) + 3 * math.pi
    )


@pytest.mark.parametrize(("costs", "total"), [([0.1] * 3, 0.3), ([0.1, 0.2, -0.3], 0), ([1.1, 2.2, 1], 4.3)])
def test_a_total_is_the_sum_of_the_decimals(costs, total):
    assert dlx.Problem([["a"], ["b"], ["c"]], costs=costs).cheapest() == [(total, (0, 1, 2))]


def test_items_with_one_option_each_need_no_search():
    count, reports = 200_000, []
    problem = dlx.Problem.from_arrays(np.arange(count + 1), np.arange(count), range(count), costs=[3] * count)
    assert problem.cheapest(2, progress=reports.append) == [(3 * count, tuple(range(count)))]
    assert reports[-1].nodes == 0


def test_a_tiny_problem_is_just_listed(caplog):
    caplog.set_level("DEBUG", "dlx")
    dominoes(4, 5, costs=range(31)).cheapest()
    assert "first try" in caplog.text and "simplex" not in caplog.text


@pytest.mark.parametrize("first_try", [0, 10**6])
@pytest.mark.parametrize(
    ("costs", "order"),
    [
        ([5e-324, 1e-323, 2e-323, 0], [3, 0, 1, 2]),
        ([3e200, 1e200, 1, -1e200], [3, 2, 1, 0]),
        ([float(2**60), 2**60, 2**60 + 1], [1, 2, 0]),  # the float prints as 1.152921504606847e+18
        ([2**60 + 1, 2**60, float(2**60)], [1, 0, 2]),
        ([2**63, -(2**63), 2**70, 0.5], [1, 3, 0, 2]),
    ],
)
def test_extreme_costs(costs, order, first_try, tune):
    tune(first_try=first_try)
    with warnings.catch_warnings(action="error"):
        best = dlx.Problem(["a"] * len(costs), costs=costs).cheapest(9, time_limit=PATIENCE)
    assert best == [(costs[k], (k,)) for k in order]


def test_the_callers_own_use_of_highs_is_not_disturbed(tune):
    tune(first_try=0)
    for _ in range(2):
        assert dominoes(2, 2, costs=[1, 2, 3, 5]).cheapest()[0][0] == 5
        theirs = highspy.Highs()
        theirs.silent()
        theirs.setOptionValue("threads", 3)
        theirs.addVars(1, np.zeros(1), np.ones(1))
        assert theirs.run() == highspy.HighsStatus.kOk
    theirs.resetGlobalScheduler(True)


def test_the_limit_on_costs_is_stated():
    with pytest.raises(dlx.InputError, match="1e300"):
        dlx.Problem(["a"], costs=[1e300])


def test_other_engines_are_refused():
    with pytest.raises(dlx.InputError, match="only links knows costs"):
        dlx.Problem(["a"], costs=[1]).cheapest(engine="bits")


def test_a_bound_in_mid_search_is_not_taken_from_highs(monkeypatch):
    """Its branch and cut is made to claim far too much, for as long as it runs."""
    from dlx.costs.highs import BranchingThread

    started = threading.Event()
    monkeypatch.setattr(
        BranchingThread, "bound", property(lambda _: started.set() or 1e9, lambda *_: None), raising=False
    )
    chance = random.Random(1)
    edges = {pair for pair in itertools.combinations(range(90), 2) if chance.random() < 0.15}
    options = [[("vertex", v), *(edge for edge in edges if v in edge)] for v in range(90)]
    bounds = dict.fromkeys(edges, (1, 2)) | {("vertex", v): (0, 1) for v in range(90)}
    problem = dlx.Problem(options, bounds=bounds, costs=[1] * 90)
    with pytest.raises(dlx.Stopped) as stop:
        problem.cheapest(cancel=started)
    assert 45 <= stop.value.bound < min([cost for cost, _ in stop.value.best], default=60)
