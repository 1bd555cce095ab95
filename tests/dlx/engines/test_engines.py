"""Every engine against brute force on seeded random matrices, and against published counts."""

import random
from contextlib import closing

import pytest
from oracle import Case, classes, dominoes, queens, random_bounds, random_case, random_option, symmetric_case

import dlx
from dlx.engines import registry
from dlx.model.matrix import Task
from dlx.runtime.state import WeightedTask
from dlx.search.engine import SearchEngine
from dlx.search.pool import Pool

SEARCHES = [engine.name for engine in registry.engines() if isinstance(engine, SearchEngine)]
# Those that count any matrix that they do not refuse at a glance. The others have tests of their own.
ENGINES = [*SEARCHES, "frontier", "auto"]


def takes(name, case):
    return name == "auto" or not registry.engine(name).refusal(case.problem().space.subproblem.matrix)


def method(name, problem):
    return registry.engine(name).method(problem.space.subproblem.prepared)


@pytest.mark.parametrize("engine", ENGINES)
def test_random_matrices(engine):
    solvable = 0
    for case in filter(lambda case: takes(engine, case), map(random_case, range(400))):
        problem, expected = case.problem(), case.solutions()
        solvable += len(expected) > 1
        assert problem.count(engine=engine) == len(expected), case
        assert sorted(problem.solutions(engine=engine)) == expected, case
        assert problem.solve(engine=engine) in (expected or [None]), case
    assert solvable > 100


@pytest.mark.parametrize("threads", [1, 2, 3])
@pytest.mark.parametrize("engine", ENGINES)
def test_planned_and_split(engine, threads, small_steps):
    for case in filter(lambda case: takes(engine, case), map(random_case, range(1000, 1040))):
        problem, expected = case.problem(), case.solutions()
        assert problem.count(engine=engine, threads=threads) == len(expected), case
        assert sorted(problem.solutions(engine=engine, threads=threads)) == expected, case
        assert problem.solve(engine=engine, threads=threads, seed=len(expected)) in (expected or [None]), case


@pytest.mark.parametrize("engine", ENGINES)
def test_given_and_without(engine):
    for seed in range(300):
        case, chance = random_case(seed), random.Random(seed)
        if case.options and takes(engine, case):
            given = chance.choices(range(len(case.options)), k=chance.randint(0, 2))
            without = chance.sample(list(case.bounds) or case.primary + case.secondary, chance.randint(0, 1))
            expected = [solution for solution in case.solutions(without) if set(given) <= set(solution)]
            problem = case.problem().given(given).without(without)
            assert problem.count(engine=engine) == len(expected), (case, given, without)
            assert sorted(problem.solutions(engine=engine)) == expected


@pytest.mark.parametrize("finisher", SEARCHES)
@pytest.mark.parametrize("starter", SEARCHES)
def test_any_engine_finishes_the_open_tasks_of_any_other(starter, finisher):
    for seed in range(150):
        case = random_case(seed)
        if takes(starter, case) and takes(finisher, case):
            problem = case.problem()
            cursor = method(starter, problem).borrow()
            cursor.start(problem.space.subproblem.task)
            given_away = []
            for _ in range(seed % 9):
                cursor.advance(1)
                given_away += filter(None, [cursor.split() if seed % 2 else None])
            tasks, found = map(WeightedTask, given_away + cursor.open_tasks()), cursor.found
            with closing(Pool(method(finisher, problem), tasks)) as rest:
                while not rest.done:
                    found += rest.round().found
            assert found == len(case.solutions()), case


@pytest.mark.parametrize("engine", ENGINES)
def test_symmetric_matrices(engine, tune):
    tune(first_try=0)
    uneven = 0
    for case in filter(lambda case: takes(engine, case), map(symmetric_case, range(100))):
        problem, expected = case.problem(), case.solutions()
        groups = classes(case, expected)
        uneven += len({len(group) for group in groups}) > 1
        assert problem.count(engine=engine) == len(expected), case
        assert problem.count("symmetry", engine=engine) == len(groups), case
        assert problem.solve(engine=engine) in (expected or [None]), case
        listed = list(problem.solutions(up_to="symmetry", engine=engine))
        assert len(listed) == len(groups) and all(group.intersection(listed) for group in groups), case
    assert uneven > 10


def test_engines_agree_on_matrices_of_many_words():
    """Too large for brute force, but large enough for bits to repack and for scan to need several groups."""
    for seed in range(30):
        chance = random.Random(seed)
        primary, secondary = list(range(7)), list("uvwxyz"[: seed % 2 * 6])
        colors = "abcdefgh"[: seed % 3 // 2 * 8]
        options = [random_option(chance, primary, secondary, colors) for _ in range(400)]
        options = [option for option in options if sum(entry in primary for entry in option) > 1]
        case = Case(options, primary, secondary, {0: random_bounds(chance)} if seed % 5 < 2 else {})
        assert len({case.problem().count(engine=e) for e in ENGINES if takes(e, case)}) == 1, seed


@pytest.mark.parametrize("engine", ENGINES)
def test_published_counts(engine):
    assert queens(9).count(engine=engine) == 352  # OEIS A000170
    assert dominoes(6, 6).count(engine=engine) == 6728  # OEIS A004003


@pytest.mark.parametrize("threads", [1, 2])
def test_cached_counts_widen(threads):
    assert dominoes(100, 2).count(engine="scan", threads=threads) == 573147844013817084101
    fibonacci = [1, 1]
    for _ in range(399):
        fibonacci.append(fibonacci[-1] + fibonacci[-2])
    assert dominoes(2, 400).count(engine="scan", threads=threads) == fibonacci[400]


@pytest.mark.parametrize("engine", ENGINES)
def test_without_an_item_that_restricts_nothing(engine):
    options = [["a", "x"], ["a", "x"], ["a"]]
    problem = dlx.Problem(options, bounds={"x": (0, None)}, symmetries=[{}]).without(["x"])
    assert problem.count(engine=engine) == problem.count("symmetry", engine=engine) == 1


def test_discovered_symmetries_keep_the_count(tune):
    tune(first_try=0, discovery_per_entry=0)
    found = 0
    for case in map(symmetric_case, range(100, 200)):
        expected = case.solutions()
        assert case.problem().count("symmetry") == len(classes(case, expected)), case
        case.symmetries = []
        problem = case.problem()
        assert problem.count() == problem.count("symmetry") == len(expected), case
        found += len(problem.space.subproblem.prepared.discovered_group) > 1
    assert found > 80


def test_a_discovered_symmetry_must_keep_amounts(tune):
    """Under the swap of y and z, their pairs count twice toward C, and so are not like those of x."""
    tune(first_try=0, discovery_per_entry=0)
    options = [["h", ("x", 0)], ["h", ("y", 0), ("z", 0)]]
    for s in "xyz":
        options += [[(s, i)] for i in range(14)] + [[(s, i), (s, i + 1), "C"] for i in range(13)]
    swap = {(a, i): (b, i) for a, b in ("yz", "zy") for i in range(14)}
    problem = dlx.Problem(options, bounds={"C": 10}, symmetries=[swap])
    assert problem.count("symmetry") == problem.count("symmetry", engine="frontier") == 20893820


def test_a_path_of_forced_options_is_not_spelled_out_to_be_split(monkeypatch):
    """Threads ask for a split after every slice, so that would take quadratic time."""
    cursor = method("links", dlx.Problem([[item] for item in range(5000)])).borrow()
    cursor.start(Task())
    assert not cursor.advance(100_000) and cursor.taken().size > 10
    (rest,) = cursor.open_tasks()
    assert rest.chosen == tuple(cursor.taken())
    monkeypatch.setattr(cursor, "_forks", None)
    assert cursor.split() is None


@pytest.mark.parametrize("padding", [32_689, 32_690])
def test_links_on_either_side_of_its_short_numbers(padding):
    """With 36 items and 120 entries of dominoes, 65,536 nodes lie between the two."""
    options = [range(k, padding, 100) for k in range(100)] + list(dominoes(6, 6).options.values())
    assert dlx.Problem(options).count(engine="links") == 6728


def test_any_depth():
    problem = dlx.Problem([[k] for k in range(200_000)])
    assert problem.count() == 1
    assert problem.solve() == tuple(range(200_000))


def test_a_named_engine_says_why_it_refuses():
    with pytest.raises(dlx.InputError, match=r"scan.*colors"):
        dlx.Problem([["a", dlx.Colored("s", 1)]], secondary=["s"]).count(engine="scan")
    with pytest.raises(dlx.InputError, match=r"bits.*too many"):
        dlx.Problem([[k] for k in range(50_000)]).count(engine="bits")
    with pytest.raises(dlx.InputError, match=r"frontier.*lists at most"):
        list(dominoes(8, 8).solutions(engine="frontier"))


def test_a_sweep_finds_a_solution_by_meeting_in_the_middle():
    for rows, columns in [(4, 12), (3, 20), (5, 8), (2, 31), (3, 15)]:
        turn = {(r, c): (rows - 1 - r, columns - 1 - c) for r in range(rows) for c in range(columns)}
        problem = dominoes(rows, columns, symmetries=[turn])
        solution = problem.solve(engine="frontier")
        assert (solution is None) == (rows * columns % 2 == 1)
        if solution is not None:
            problem.check(solution)
