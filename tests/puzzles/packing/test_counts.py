"""Counts and lists of tilings, against brute-force geometry and against published numbers."""

import random
from dataclasses import replace

import pytest
import tiling_oracle as oracle
from agreement import assert_agrees

import puzzles
from puzzles import Packing


def small_cases(seeds, make=oracle.random_case):
    """The random cases whose tilings are few enough to reduce by brute force."""
    cases = ((seed, make(seed)) for seed in seeds)
    for seed, case in cases:
        singles = [entry for entry in case.entries if len(entry.cells) == 1 and entry.high is None]
        if len(singles) < 2 and len(oracle.tilings(case)) <= 300:
            yield random.Random(seed), case


def test_the_placements_and_the_group_are_those_of_plain_geometry():
    for seed in range(100):
        case = oracle.random_case(seed)
        packing = Packing(**oracle.arguments(case))
        expected = {
            option for entry in case.entries if entry.high != 0 for option in oracle.placements(case, entry)
        }
        assert len(packing.spaces.cover.layout) == len(expected), seed
        assert oracle.plain(packing.spaces.cover.layout) == expected, seed
        assert len(packing.spaces.cover.group.symmetries) == len(list(oracle.symmetries(case, "symmetry"))), (
            seed
        )


@pytest.mark.parametrize("first", range(0, 120, 30))
def test_random_puzzles(first):
    for _, case in small_cases(range(first, first + 30)):
        assert_agrees(Packing(**oracle.arguments(case)), case)


def test_random_puzzles_of_prisms():
    for _, case in small_cases(range(25), lambda seed: oracle.random_case(seed, "prism")):
        assert_agrees(Packing(**oracle.arguments(case)), case)


def test_random_puzzles_whose_symmetries_exchange_pieces():
    exchanging = 0
    for _, case in small_cases(range(40), oracle.twin_case):
        assert_agrees(Packing(**oracle.arguments(case)), case)
        exchanging += any(names["A"] != "A" for _, names in oracle.symmetries(case, "symmetry"))
    assert exchanging >= 5


def test_random_puzzles_with_cells_left_open_and_pieces_laid():
    for rng, case in small_cases(range(1000, 1070)):
        packing = Packing(**oracle.arguments(case))
        for cell in rng.sample(sorted(case.board), rng.randint(0, 2)):
            packing = packing.without([cell])
            board = {other: 0 for other in case.board if other != cell}
            case = replace(case, board=board, optional=case.optional - {cell})
        laid = rng.sample(
            packing.spaces.cover.layout, min(rng.randint(0, 1), len(packing.spaces.cover.layout))
        )
        assert_agrees(packing.given(laid), case, oracle.plain(laid))


@pytest.mark.parametrize(
    ("example", "up_to", "count"),
    [
        # From David Goodger's Polyform Puzzler.
        ("pentominoes-3x20", None, 8),
        ("pentominoes-6x10", None, 9356),
        ("pentominoes-6x10", "symmetry", 2339),
        ("scott", "symmetry", 65),
        ("soma", None, 11520),
        ("soma", "rotation", 480),
        ("soma", "symmetry", 240),
        ("hexiamonds", "symmetry", 156),
        ("tetrahexes", "symmetry", 9),
        # OEIS A004003, A008793 and A066931.
        ("dominoes-8x8", None, 12988816),
        ("lozenges", None, 980),
        ("lozenges", "symmetry", 113),
        ("mutilated-chessboard", None, 0),
        # From two matrices that were built apart from this project.
        ("kanoodle-pyramid", None, 2448),
        ("kanoodle-pyramid", "symmetry", 306),
    ],
)
def test_published_counts(example, up_to, count):
    assert puzzles.load(example).count(up_to=up_to) == count


def test_the_first_days_of_a_puzzle_a_day():
    calendar = puzzles.load("a-puzzle-a-day")
    counts = [calendar.without([(0, 0), (2, day)]).count() for day in range(5)]
    assert counts == [64, 109, 47, 103, 83]  # from anowell/today-puzzle


def test_the_calendar_is_solved_for_a_date():
    assert puzzles.load("a-puzzle-a-day").without(["dec", "25"]).count() == 92  # from anowell/today-puzzle


def test_only_the_colors_make_the_checkerboard_unique():
    checkered = puzzles.load("checkerboard")
    plain = Packing("6x6", [{"shape": {"cells": piece.cells}} for piece in checkered.puzzle.pieces])
    assert [each.count(up_to="symmetry") for each in (checkered, plain)] == [1, 6]
    assert checkered.count() == 4


def test_what_is_left_of_a_board_has_its_own_symmetries():
    square = Packing("###/##.", "dominoes:2").without([(0, 2)])
    assert (square.count(), square.count(up_to="rotation")) == (2, 1)


def test_far_islands_cost_nothing():
    far = 10**11
    cells = [[0, 0], [0, 1], [1, 0], [1, 1], [far, -far], [far, 1 - far], [far, 2 - far], [far, 3 - far]]
    assert Packing({"cells": cells}, "dominoes:4").count() == 2


def test_a_piece_in_two_parts_bridges_a_gap_of_its_own_width_only():
    board = {"cells": [[0, 0], [0, 30], [0, 61], [0, 1000], [0, 1030]]}
    packing = Packing(board, {"shape": {"cells": [[0, 0], [0, 30]]}}, goal="fit")
    assert {tiling.placements[0].cells[0] for tiling in packing.solutions()} == {(0, 0), (0, 1000)}
