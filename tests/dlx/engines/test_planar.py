"""The planar engine, against a plain recursion over the matchings and against product formulas."""

import itertools
import math
import random
import threading
from collections import Counter
from functools import cache

import pytest
from oracle import dominoes, queens, random_case

import dlx
import puzzles
from dlx.engines.planar.engine import PlanarAttempt
from dlx.engines.planar.primes import large_primes
from dlx.protocol import Question, Verb
from dlx.runtime.run import Run


def plane_graph(seed):
    """Part of a grid with diagonals, or of a triangle cut up many times; shuffled, some edges doubled."""
    chance = random.Random(seed)
    if chance.random() < 0.6:
        rows, columns = chance.randint(1, 4), chance.randint(2, 5)
        vertices = list(itertools.product(range(rows), range(columns)))
        steps = [(0, 1), (1, 0), (1, 1)][: chance.choice([2, 3])]
        edges = [((r, c), (r + y, c + x)) for r, c in vertices for y, x in steps]
        rim = [(r, c) for r, c in vertices if r in (0, rows - 1) or c in (0, columns - 1)]
    else:
        vertices, faces, rim = list(range(chance.randint(4, 16))), [(0, 1, 2)], [0, 1, 2]
        edges = [(0, 1), (1, 2), (0, 2)]
        for vertex in vertices[3:]:
            face = faces.pop(chance.randrange(len(faces)))
            edges += [(vertex, corner) for corner in face]
            faces += [(vertex, *pair) for pair in itertools.combinations(face, 2)]
    density = chance.choice([0.7, 0.9, 1])
    options = [edge for edge in edges if set(edge) <= set(vertices) and chance.random() < density]
    options += chance.choices(options, k=chance.choice([0, 0, 3])) if options else []
    options += [(vertex,) for vertex in chance.choices(rim, k=chance.choice([0, 0, 1, 5]))]
    optional = [vertex for vertex in rim if chance.random() < 0.3] if seed % 3 == 0 else []
    chance.shuffle(options)
    chance.shuffle(vertices)
    return options, vertices, optional


def matchings(options, vertices, optional=()):
    @cache
    def ways(left):
        if not left:
            return [()]
        first = next(vertex for vertex in vertices if vertex in left)
        found = list(ways(left - {first})) if first in optional else []
        for number, option in enumerate(options):
            if first in option and left.issuperset(option):
                found += [tuple(sorted((number, *rest))) for rest in ways(left.difference(option))]
        return found

    return ways(frozenset(vertices))


def problem_of(options, vertices, optional):
    return dlx.Problem(options, vertices, bounds=dict.fromkeys(optional, (0, 1)))


@pytest.mark.parametrize("seeds", [range(start, start + 50) for start in range(0, 200, 50)])
def test_random_plane_graphs(seeds):
    for seed in seeds:
        graph = plane_graph(seed)
        problem, expected = problem_of(*graph), matchings(*graph)
        assert problem.count(engine="planar") == len(expected), seed
        assert problem.solve(engine="planar", seed=seed) in (expected or [None]), seed
        assert set(problem.sample(2, seed, engine="planar")) <= set(expected), seed
        uses = Counter(itertools.chain(*expected))
        assert problem.frequencies(engine="planar") == {k: uses[k] for k in range(len(graph[0]))}, seed


def test_given_and_without():
    for seed in range(60):
        options, vertices, optional = plane_graph(seed)
        if options:
            gone = vertices[: seed % 3]
            problem = problem_of(options, vertices, optional).given([0]).without(gone)
            expected = [own for own in matchings(options, vertices[seed % 3 :], optional) if 0 in own]
            assert problem.count(engine="planar") == len(expected), seed
            assert set(problem.sample(1, seed, engine="planar")) <= set(expected), seed


def test_any_matrix_is_counted_rightly_or_refused():
    answered = 0
    for seed in range(400):
        case = random_case(seed)
        try:
            count = case.problem().count(engine="planar")
        except dlx.InputError:
            continue
        assert count == len(case.solutions()), seed
        answered += count > 0
    assert answered > 10


def test_samples_are_uniform():
    options = [(0, 1), (0, 1), (1, 2), (2, 3), (3, 0), (0, 2), (1, 3), (2, 4), (3, 5), (4, 5), (4,), (5,)]
    expected = matchings(options, range(6))
    draws = Counter(dlx.Problem(options).sample(100 * len(expected), 1, engine="planar"))
    assert draws.keys() == set(expected)
    assert sum((count - 100) ** 2 / 100 for count in draws.values()) < 3 * len(expected)


def test_the_primes_change_no_answer():
    """Small primes often divide a pivot, or the number of tilings that a draw has left."""

    def answers(primes):
        run, part = Run({}), dominoes(6, 6).space.subproblem
        questions = (
            Question(Verb.COUNT, run, subproblem=part),
            Question(Verb.SAMPLE, run, draws=5, seed=1, subproblem=part),
        )
        attempts = [PlanarAttempt(question, primes()) for question in questions]
        for attempt in attempts:
            list(attempt.steps())
        return attempts[0].found, attempts[1].batches[0].tolist()

    def small_primes():
        return (n for n in itertools.count(5) if all(n % d for d in range(2, math.isqrt(n) + 1)))

    count, draws = answers(small_primes)
    assert count == 6728
    assert len(draws) == 5
    assert all(dominoes(6, 6).check(draw) is None for draw in draws)
    assert draws == answers(large_primes)[1]


def aztec_diamond(order):
    sides = [abs(2 * k + 1 - 2 * order) for k in range(2 * order)]
    return [[int(row + column <= 2 * order) for column in sides] for row in sides]


def test_the_race_finds_it_on_a_board_too_wide_to_sweep():
    diamond, heard = puzzles.Packing(aztec_diamond(28), "dominoes:any"), []
    assert diamond.count(progress=heard.append) == 2 ** (28 * 29 // 2)  # Elkies, Kuperberg, Larsen and Propp
    assert heard[-1].engine == "planar"
    (tiling,) = diamond.sample(1, seed=1)
    diamond.problem.check(tiling.placements)


def test_lozenges_in_a_hexagon_follow_macmahon():
    side = 9
    rows = ["." * (side - 1 - k) + "^v" * (side + k) + "^" for k in range(side)]
    lower = [row.translate(str.maketrans("^v", "v^")) for row in reversed(rows)]
    hexagon = puzzles.Packing("/".join(rows + lower), "^v:any", lattice="triangle")
    sums = [sum(box) for box in itertools.product(range(side), repeat=3)]
    assert hexagon.count(engine="planar") == math.prod(s + 2 for s in sums) // math.prod(s + 1 for s in sums)


def test_classes_and_a_stated_number_of_dominoes():
    classes = puzzles.Packing("12x12", "dominoes:any").count("symmetry", engine="planar")
    assert classes == 6632560613086062  # OEIS A316535
    assert puzzles.Packing("8x8", "dominoes:32").count(engine="planar") == 12988816


@pytest.mark.parametrize(
    ("problem", "reason"),
    [
        (queens(6), "one or two items"),
        (dlx.Problem(itertools.product("abc", "xyz")), "not planar"),
        (dlx.Problem(["ab", "bc", "ca"], bounds={"a": (1, 2)}), "more than once"),
    ],
)
def test_refusals_say_why(problem, reason):
    with pytest.raises(dlx.InputError, match=reason):
        problem.count(engine="planar")


def test_limits():
    board, cancel = dominoes(40, 40), threading.Event()
    with pytest.raises(dlx.Stopped, match="memory limit"):
        board.sample(1, engine="planar", memory_limit=1 << 20)
    cancel.set()
    with pytest.raises(dlx.Stopped, match="cancelled"):
        board.count(engine="planar", cancel=cancel)
