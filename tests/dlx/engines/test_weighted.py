"""What is special to the weighted search: variables, restarts and beliefs. test_engines.py has the rest."""

import random

import pytest
from hard_cases import coloring, constraint_tables, langford, random_matrix_with_amounts, sudoku

import dlx
from dlx.engines import registry
from dlx.model.matrix import Task
from dlx.subproblem import PreparedMatrix


def cursor_of(engine, prepared):
    return registry.engine(engine).method(prepared).borrow()


def listed(cursor):
    return [tuple(option for option in row if option >= 0) for row in cursor.solutions().tolist()]


def solutions_of(cursor, task):
    cursor.start(task, listing=True)
    solutions, finished = [], False
    while not finished:
        finished = cursor.advance(10**6)
        solutions += listed(cursor)
    return solutions


def listed_in_pieces(prepared, chance, budget, finisher):
    """The weighted search gives branches away and stops at random; it and another engine do what is left."""
    cursor, other = cursor_of("weighted", prepared), cursor_of(finisher, prepared)
    tasks, solutions = [Task()], []
    for _ in range(6):
        if tasks:
            cursor.start(tasks.pop(chance.randrange(len(tasks))), listing=True)
            for _ in range(chance.randint(0, 12)):
                cursor.advance(chance.randint(1, budget))
                solutions += listed(cursor)
                tasks += filter(None, [cursor.split() if chance.random() < 0.15 else None])
            tasks += cursor.open_tasks()
    return sorted(solutions + [solution for task in tasks for solution in solutions_of(other, task)])


def test_tables_of_colors():
    solvable = 0
    for seed in range(60):
        problem, expected = constraint_tables(seed, variables=5)
        solvable += len(expected) > 1
        assert problem.count(engine="weighted") == len(expected), seed
        assert (
            listed_in_pieces(problem.space.subproblem.prepared, random.Random(seed), 500, "links") == expected
        ), seed
    assert solvable > 30


@pytest.mark.parametrize("colors", [63, 64, 65])
def test_a_variable_with_a_word_full_of_colors(colors):
    pairs = [(a, b) for a in range(colors) for b in range(colors) if (a + 2 * b) % 7 == 0]
    options = [[x + y, dlx.Colored(x, a), dlx.Colored(y, b)] for x, y in ("ab", "bc") for a, b in pairs]
    expected = sum(b == c for _, b in pairs for c, _ in pairs)
    assert dlx.Problem(options, secondary="abc").count(engine="weighted") == expected


def test_tables_that_are_given_or_dropped():
    """A table that needs no option does not ensure that its variables get a color."""
    for seed in range(40):
        problem, _ = constraint_tables(seed, variables=4)
        narrowed = problem.without([0]) if seed % 2 else problem.given([0])
        assert narrowed.count(engine="weighted") == narrowed.count(engine="links"), seed


def test_amounts():
    solvable = 0
    for matrix, expected in map(random_matrix_with_amounts, range(300)):
        solvable += len(expected) > 1
        assert sorted(solutions_of(cursor_of("weighted", PreparedMatrix(matrix)), Task())) == expected
    assert solvable > 50


def test_restarts_lose_and_repeat_no_solution():
    """Failures far outnumber solutions here, so the search restarts before, between and after them."""
    solvable = 0
    for seed in range(8):
        problem = sudoku(5, 312, seed)
        prepared = problem.space.subproblem.prepared
        count = problem.count(engine="weighted")
        if count < 1_000:
            solvable += 1
            assert count == problem.count(engine="bits"), seed
            solutions = listed_in_pieces(prepared, random.Random(seed), 500_000, "weighted")
            assert len(solutions) == len(set(solutions)) == count, seed
    assert solvable > 3


def test_holding_heavy_items_keeps_the_count(small_steps, tune):
    """The search has found nothing when it plans, so it picks the items to hold by their weights."""
    tune(warm_up=3_000)
    counts = []
    for seed in range(12):
        problem = coloring(30, 64, seed)
        counts.append(problem.count(engine="weighted"))
        assert counts[-1] == len(
            solutions_of(cursor_of("links", problem.space.subproblem.prepared), Task())
        ), seed
    assert 0 in counts and sum(map(bool, counts)) > 3


@pytest.mark.parametrize("threads", [1, 3])
def test_langford_pairs(threads):
    """OEIS A014552, with the reversals."""
    counts = [langford(n).count(engine="weighted", threads=threads) for n in range(7, 12)]
    assert counts == [52, 300, 0, 0, 35584]


@pytest.mark.parametrize("box, holes", [(5, 345), (6, 600)])
def test_large_sudokus_take_few_nodes(box, holes):
    """Fewest options first takes many millions."""
    nodes = []
    for seed in range(5):
        problem, reports = sudoku(box, holes, seed), []
        problem.check(problem.solve(engine="weighted", progress=reports.append))
        nodes.append(reports[-1].nodes)
    assert sorted(nodes)[2] < 300_000, nodes


def test_seeds_repeat_and_differ():
    problem = sudoku(5, 400, 0)
    solutions = [problem.solve(engine="weighted", seed=seed) for seed in (0, 1, 2, 0, 1, 2)]
    assert solutions[:3] == solutions[3:] and len(set(solutions)) == 3


def test_an_estimate_is_near_the_count(counted_time):
    assert 0.5 < langford(11).estimate(engine="weighted").solutions / 35584 < 2


@pytest.mark.parametrize("ways", [1, 2])
def test_work_is_linear_in_the_items(ways):
    def work(items):
        problem = dlx.Problem([[k] for k in range(items)] * ways)
        cursor = cursor_of("weighted", problem.space.subproblem.prepared)
        cursor.start(Task(), listing=True)
        while not cursor.found:
            cursor.advance(10**6)
        assert len(listed(cursor)[0]) == items
        return cursor.work

    assert work(120_000) < 4 * work(40_000)
