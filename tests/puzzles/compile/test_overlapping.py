"""The goal "cover", against all sets of placements."""

import random
import tomllib
from collections import Counter
from itertools import combinations, product
from shutil import copy

import pytest
from folders import STORED_FILES
from stopping import After

from puzzles import Packing, formats, load
from puzzles.naive.spots import symmetries

SHAPES = ["#", "##", "###", "##/#."]


def test_covers_against_all_sets_of_placements():
    for seed in range(25):
        chance = random.Random(seed)
        board = set(chance.sample(list(product(range(2), range(3))), chance.randint(3, 6)))
        shape, most = (
            chance.choice([[(0, 0), (0, 1), (1, 0)], [(0, 0), (0, 1), (0, 2)]]),
            chance.randint(1, 3),
        )
        ways = [
            [(a * (r, c)[t], b * (c, r)[t]) for r, c in shape]
            for a, b, t in product((1, -1), (1, -1), (0, 1))
        ]
        steps = product(range(-3, 6), repeat=2)
        spots = {frozenset((r + y, c + x) for r, c in way) & board for y, x in steps for way in ways} - {
            frozenset()
        }
        chosen = (each for k in range(1, most + 1) for each in combinations(spots, k))
        every = {frozenset(each) for each in chosen if set().union(*each) == board}
        packing = Packing({"cells": board}, {"shape": {"cells": shape}, "count": f"0..{most}"}, goal="cover")
        found = [
            frozenset(frozenset(each.cells) for each in tiling.placements) for tiling in packing.solutions()
        ]
        assert Counter(found) == Counter(every) and packing.count() == len(every)
        assert [cost for cost, _ in packing.cheapest()] == sorted(map(len, every))[:1]
        moves = [motion.cells.get for motion in symmetries(packing.puzzle, "free")]
        classes = {
            frozenset(frozenset(frozenset(map(move, own)) for own in each) for move in moves)
            for each in every
        }
        assert packing.count("symmetry") == len(classes)
        for tiling in packing.solutions(1):
            assert formats.parse(packing.given(tiling.placements).to_toml().encode(), "p.toml").count() >= 1


def test_a_small_surplus_narrows_the_search_and_loses_no_cover():
    """`problem` is the matrix as it is stated, which knows nothing of areas."""
    chance, surpluses = random.Random(1), set()
    for _ in range(60):
        board = "/".join("".join(chance.choices("#?", [6, 1], k=3)) for _ in range(2))
        pieces = [f"{shape}:{chance.choice(['1', '0..1', '2'])}" for shape in chance.sample(SHAPES, 2)]
        symmetric = "half-turn" if board == board[::-1] and chance.random() < 0.5 else None
        packing = Packing(board, pieces, goal="cover", symmetric=symmetric)
        if chance.random() < 0.4:
            packing = packing.given([chance.choice(list(packing.spaces.cover.layout))])
        plain = packing.problem
        assert packing.count() == plain.count(), packing.to_toml()
        assert packing.count("symmetry") == plain.count("symmetry"), packing.to_toml()
        tiling = packing.solve()
        assert packing.given(tiling.placements).count() if tiling else not plain.count()
        surpluses.add(packing.puzzle.surplus)
    assert surpluses >= {-1, 0, 1, 2}


def test_pieces_with_no_cell_to_spare_cover_as_they_tile():
    calendar = Packing(**tomllib.loads(load("a-puzzle-a-day").to_toml()) | {"goal": "cover"})
    assert calendar.without(["Oct", "6"]).count() == 7
    assert calendar.explain().proof == "The pieces have 41 cells, but 43 must be covered."


def test_a_first_cover_with_cells_to_spare_is_found_with_or_without_overlaps():
    for packing in Packing("7x8", "pentominoes", goal="cover"), Packing(".#./###/.#.", "###:2", goal="cover"):
        laid = packing.solve().placements
        assert {cell for each in laid for cell in each.cells} == set(packing.puzzle.board.cells)
    assert sum(len(each.cells) for each in laid) == 6


@pytest.mark.parametrize(("board", "pieces"), [("7x8", "pentominoes:0..1"), ("3x19", "pentominoes")])
def test_a_first_cover_with_few_cells_to_spare_takes_no_luck(board, pieces):
    packing = Packing(board, pieces, goal="cover")
    for seed in range(4):
        laid = packing.solve(seed=seed, threads=1, cancel=After(20_000)).placements
        assert {cell for each in laid for cell in each.cells} == set(packing.puzzle.board.cells)


def test_a_stored_checkpoint_goes_on_in_the_matrix_as_stated(tmp_path):
    """This file is kept as it was written. Never make it anew."""
    copy(STORED_FILES / "checkpoints/format-1-cover", tmp_path / "c")
    assert Packing("4x4", "tetrominoes.L:4", goal="cover").count(checkpoint=tmp_path / "c") == 10


def test_the_picture_of_a_cover_shows_the_overlaps():
    laid = [{"piece": "A", "cells": [[0, k], [0, k + 1]]} for k in (0, 1)]
    tiling = Packing("1x3", "##:2", goal="cover", placed=laid).solve()
    assert str(tiling).startswith("A # a") and "another piece on it" in tiling.to_svg()
