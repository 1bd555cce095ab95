"""Proofs that there is no tiling, against the naive search."""

import random
import subprocess
import sys
from itertools import product

import pytest
from random_packings import random_packing, solvable_puzzle

from puzzles import Packing
from puzzles.naive import Backtracker
from puzzles.proofs.sums import reachable


def disprove(packing):
    return packing.spaces.disproof


def square_without(side, *cells):
    return {"cells": [cell for cell in product(range(side), repeat=2) if cell not in cells]}


MUTILATED = square_without(8, (0, 0), (7, 7))
LOZENGE = [{"shape": "^v", "count": "any"}]


def test_subset_sums():
    rng = random.Random(1)
    for _ in range(200):
        supplies = [(rng.randint(1, 9), rng.randint(0, 6)) for _ in range(3)]
        most = rng.randint(0, 60)
        totals = {sum(picks) for picks in product(*(range(0, v * n + 1, v) for v, n in supplies))}
        assert reachable(supplies, most) == sum(1 << total for total in totals if total <= most)


@pytest.mark.parametrize(
    ("board", "pieces", "keys", "words"),
    [
        ("6x11", "pentominoes", {}, "have 60 cells, but the board has 66 cells"),
        ("7x8", "pentominoes", {"goal": "fit"}, "have 60 cells, but the board has 56 cells"),
        ("2x2", "dominoes:3..5", {}, "at least 6 cells"),
        ("1x7", ["###:any", "#####:any"], {}, "board has 7 cells, and the nearest within that is 6"),
        ("####?", "###", {}, "have 3 cells, but the board has 5 cells, of which 4 must be covered"),
        ("2x30", "pentominoes", {}, "Piece 'F' fits nowhere"),
        ("###/#../###", "###:2", {"moves": "fixed", "goal": "fit"}, None),
        (
            "###/##./##.",
            "###:2",
            {"moves": "fixed", "goal": "fit"},
            "needed 2 times, but fits in only 1 place",
        ),
        ("###.#/##...", "dominoes:3", {}, "No piece can cover the cell [0, 4]"),
        ("#.#.####", "dominoes:3", {"goal": "fit"}, "No piece can reach 2 cells"),
        ("1x9", ["##:any", "##/#.:any"], {}, "pieces that fit anywhere"),
        ("###.#####", "dominoes:4", {}, "island of 3 cells at [0, 0]"),
        ("###.###", "dominoes:3", {"goal": "fit"}, "2 islands. Whole pieces fill at most 4"),
        ("#.#", ["#.#"], {}, None),
        (
            MUTILATED,
            "dominoes:31",
            {},
            "30 dark and 32 light cells. However the pieces lie, they cover exactly 31",
        ),
        (MUTILATED, "dominoes:any", {}, "checkerboard"),
        (MUTILATED, "dominoes:31", {"goal": "fit"}, "checkerboard"),
        (MUTILATED, "dominoes:30", {"goal": "fit"}, None),
        (MUTILATED, "dominoes:31", {"goal": "most"}, None),
        ("4x5", "tetrominoes", {}, "in steps of 2, and so never 10"),
        ("14x15", "hexominoes", {}, "checkerboard"),
        ("10x10", "tetrominoes.T:any", {}, "checkerboard"),
        ("10x10", "tetrominoes.L:25", {}, "stripes, dark where row % 2"),
        ("10x10", "tetrominoes.I:25", {}, "stripes"),
        (square_without(8, (0, 0)), "trominoes.I:21", {}, "% 3"),
        (square_without(8, (0, 7)), "trominoes.I:21", {}, "% 3"),
        (square_without(8, (2, 2)), "trominoes.I:21", {}, None),
        ("6x6x6", "####/####:27", {}, "% 4"),
        ("   ^\n  ^v^\n ^v^v^\n^v^v^v^", LOZENGE, {"lattice": "triangle"}, "checkerboard"),
        ("6x10", "pentominoes", {}, None),
    ],
)
def test_each_proof_fires_where_it_should(board, pieces, keys, words):
    proof = disprove(Packing(board, pieces, **keys))
    assert proof is None if words is None else words in proof


def test_proofs_take_placed_pieces_into_account():
    packing = Packing(
        "2x5", [{"name": "D", "shape": "##", "count": 4}, {"name": "M", "shape": "#", "count": 2}]
    )
    assert disprove(packing) is None
    same_color = packing.given([{"piece": "M", "cells": [cell]} for cell in ((0, 0), (0, 4))])
    assert "3 dark and 5 light free cells" in disprove(same_color)


def test_no_proof_fires_on_a_board_that_was_cut_into_its_pieces():
    rng = random.Random(2)
    for _ in range(400):
        puzzle = solvable_puzzle(rng, rng.randint(2, 40), largest=rng.randint(2, 8))
        assert disprove(Packing.of(puzzle)) is None, puzzle


def test_a_proof_fires_only_where_the_backtracker_finds_nothing():
    proofs = set()
    for seed in range(600):
        packing = random_packing(seed, sizes=(4, 11))
        if proof := disprove(packing):
            assert Backtracker(packing, memo=True).count() == 0, (seed, proof)
            proofs.add(proof.split()[0])
    assert proofs == {"The", "No", "Piece", "Color"}


def test_a_stated_coloring_can_be_checked_by_hand():
    checked = 0
    for missing, pieces in product(product(range(5), repeat=2), ["###:8", "####:6", "##:12"]):
        board = square_without(5, missing)
        proof = disprove(Packing(board, pieces)) or ""
        if proof.startswith("Color"):
            formula, numbers = proof.split("dark where ")[1].split(": ")
            dark = sum(eval(formula, {"row": r, "column": c}) for r, c in board["cells"])
            assert numbers.startswith(f"it has {dark} dark and {24 - dark} light")
            checked += 1
    assert checked > 30


def test_proofs_load_no_numba():
    program = (
        "import sys, puzzles; p = puzzles.Packing('4x5', 'tetrominoes').spaces.disproof;"
        "print(bool(p), 'numba' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["True", "False"]
