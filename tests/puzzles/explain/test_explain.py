"""Reports: verdicts, hints, and what a designer learns."""

import json
import random
import threading
from itertools import combinations
from unittest.mock import Mock

import pytest
from random_packings import random_packing
from waiting import PATIENCE

import dlx
import puzzles
from dlx.explain import inquiry
from puzzles import HoleFilling, Packing
from puzzles.explain import explain, why_none
from puzzles.naive import Backtracker

pytestmark = pytest.mark.usefixtures("counted_time")  # the search and the hints have budgets of seconds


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
