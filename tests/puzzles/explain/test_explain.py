import json
import random
import subprocess
import sys
import threading
from itertools import combinations, product
from unittest.mock import Mock

import pytest
from random_packings import random_packing, solvable_puzzle
from waiting import PATIENCE

import dlx
import puzzles
from puzzles import HoleFilling, Packing
from puzzles.explain import explain, inquiry, why_none
from puzzles.naive import Backtracker
from puzzles.proofs.sums import reachable

pytestmark = pytest.mark.usefixtures("counted_time")  # the search and the hints have budgets of seconds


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


@pytest.mark.parametrize(
    ("board", "pieces", "keys", "words"),
    [
        ("###/..#", "###/#..", {"moves": "one-sided"}, ["Mirroring"]),
        ("###/..#", "###/#..", {"moves": "fixed"}, ["Mirroring"]),
        ("###/..#", "#../###", {"moves": "fixed"}, ["Turning"]),
        ("3x3", "dominoes:4", {}, ['goal = "fit"']),
        ("#..#/#..#", "##/##", {}, ["swapped"]),
        ([[1, 0, 0], [0, 0, 0]], "###/##.", {}, ["swapped"]),
        ("# . .\n . # #", "# #\n #", {"lattice": "hex"}, []),
        (". . #\n . # #\n# # #", "# #\n #", {"lattice": "hex"}, ["fit", "swapped"]),
        ("4x5", "tetrominoes", {}, []),
    ],
)
def test_only_hints_that_work_are_given(board, pieces, keys, words):
    hints = why_none(Packing(board, pieces, **keys)).hints
    assert len(hints) == len(words)
    assert all(word in hint for word, hint in zip(words, hints, strict=True))


def test_proof_exhaustion_and_time_out_are_distinct():
    proved = Packing("4x5", "tetrominoes").explain()
    assert (proved.verdict, "Proof: Color" in str(proved)) == ("impossible", True)
    exhausted = Packing("3x3", "trominoes.L:3").explain()
    assert (exhausted.verdict, exhausted.proof, "complete search" in str(exhausted)) == (
        "exhausted",
        None,
        True,
    )
    unknown = Packing("6x10", "pentominoes").explain(time_limit=0)
    assert (unknown.verdict, unknown.unique, unknown.forced) == ("unknown", None, None)
    assert "No solution" not in str(unknown)


def test_cancel_is_not_a_verdict():
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(dlx.Stopped):
        Packing("6x10", "pentominoes").explain(cancel=cancel)


@pytest.mark.parametrize("compared", [2, 32])
def test_unique_and_forced_agree_with_listing_every_tiling(compared, monkeypatch):
    monkeypatch.setattr(inquiry, "COMPARED", compared)
    partly_forced = 0
    for seed in range(500, 560):
        packing = random_packing(seed)
        tilings = [set(tiling.placements) for tiling in Backtracker(packing).solutions()]
        report = packing.explain(time_limit=PATIENCE)
        assert (report.verdict == "solvable") == bool(tilings), seed
        if tilings:
            assert report.unique == (len(tilings) == 1), seed
            assert set(report.forced) == set.intersection(*tilings) - set(packing.puzzle.placed), seed
            partly_forced += bool(report.forced) and not report.unique
    assert partly_forced > 3


def test_the_designers_report():
    report = Packing("3x20", "pentominoes").explain(time_limit=PATIENCE)
    facts = dict(report.facts)
    assert facts["matrix"] == "1236 options (placements), 72 items, 7416 entries"
    assert facts["symmetry"].startswith("order 4 (2 rotations")
    assert (facts["up to symmetry"], report.unique, report.forced) == ("several solutions", False, ())
    assert dict(Packing("2x2", "dominoes:2").explain().facts)["up to symmetry"] == "one solution"


def test_names_cannot_steer_the_terminal():
    report = Packing("1x2", [{"name": "\x1b[2J\n", "shape": "##"}]).explain()
    assert "\x1b" not in str(report)
    assert json.loads(json.dumps(report.to_dict()))["forced"] == [
        {"piece": "\x1b[2J\n", "cells": [[0, 0], [0, 1]]}
    ]


def test_bare_problems():
    assert "No option covers the item 'c'" in explain(dlx.Problem(["ab"], primary="abc")).proof
    assert "3 times, but is in 2 options" in explain(dlx.Problem(["a", "a"], bounds={"a": 3})).proof
    assert explain(dlx.Problem(combinations("abc", 2))).verdict == "exhausted"
    assert explain(dlx.Problem(["ab"], primary="abc").without(["c"])).verdict == "solvable"
    report = explain(dlx.Problem({"x": "ab", "y": "c", "z": "c"}))
    assert (report.verdict, report.unique, report.forced) == ("solvable", False, ("x",))
    assert report.to_dict()["forced"] == ["x"]


def test_hole_fillings():
    board, table = [[0, 1, 0, 1, 0, 0, 1, 0, 0, 0]], [[1, 0, 1, 1]]
    report = HoleFilling(board, table).explain()
    assert (report.unique, dict(report.facts)["filled"]) == (False, "3 cells")
    assert [(each.piece, each.cells) for each in report.forced] == [("2", ((0, 4), (0, 5)))]
    assert report.hints == ()
    (hint,) = HoleFilling([[0, 0]], [[1, 0, 1]]).explain().hints
    assert "--share" in hint
    (hint,) = HoleFilling([[1, 1, 0]], [[1, 1]]).explain().hints
    assert "swapped" in hint
    (hint,) = HoleFilling([[0, 0, 0], [1, 1, 0]], [[1, 1, 1], [1, 0, 0]]).explain().hints
    assert "--moves free" in hint


def test_the_options_that_keep_the_books_of_a_filling_are_no_second_solution():
    report = HoleFilling([[0, 0, 1, 0]], [[0, 1, 0, 1]], share=True).explain()
    assert (report.unique, len(report.forced)) == (True, 2)


def test_unique_agrees_with_the_count_of_fillings():
    rng, unique = random.Random(3), set()
    for _ in range(25):
        board, table = ([[rng.randint(0, 1) for _ in range(7)]] for _ in range(2))
        holes = HoleFilling(board, table, share=True)
        assert holes.explain(time_limit=PATIENCE).unique == (holes.count() == 1), (board, table)
        unique.add(holes.count() == 1)
    assert unique == {True, False}


def test_a_designer_learns_what_comes_apart():
    sealed = Packing("3x3x3", ["###/###/###//###/#.#/###//###/###/###", "#"]).explain(time_limit=PATIENCE)
    assert dict(sealed.facts)["come apart"].startswith("none")
    facts = dict(Packing("2x2x2", "dominoes:4").explain(time_limit=PATIENCE).facts)
    assert (facts["assemblies"], facts["come apart"][0], facts["level"]) == ("2 up to symmetry", "2", "1.1.1")


def test_one_class_of_solutions_is_not_called_more_than_one():
    assert "in one way and its turned" in str(Packing("2x2", "dominoes:2").explain())
    assert "in more than one way" in str(Packing("2x3", "dominoes:3").explain())


def test_a_notebook_shows_words():
    printer, burr = Mock(), puzzles.load("six-piece-burr")
    (report := Packing("2x2", "dominoes:2").explain())._repr_pretty_(printer, False)
    printer.text.assert_called_with(str(report))
    burr.solve(separable=True).disassembly()._repr_pretty_(printer, False)
    assert printer.text.call_args[0][0].startswith("Level 1.") and "1. Take away" in str(
        printer.text.call_args
    )


def test_explain_names_the_conflict():
    report = puzzles.explain.explain(dlx.Problem(["ab", "bc", "ac", "d"]))
    assert (report.verdict, report.conflict) == ("exhausted", ("a", "b", "c"))
    assert "these cannot all be covered: 'a', 'b', 'c'." in str(report)
    report = Packing("3x5", ["pentominoes.P", "pentominoes.V", "pentominoes.Z"]).explain()
    assert report.conflict and json.dumps(report.to_dict())
