"""Proofs by counting, for matrices without a solution."""

from itertools import product

import pytest
from command_line import run
from oracle import random_case

import dlx
from dlx.explain.shortage import shortage
from puzzles.explain import subjects


def test_ten_people_cannot_fill_seventy_shifts():
    people = [f"p{k}" for k in range(10)]
    rota = dlx.Problem(list(product(people, range(70))), bounds=dict.fromkeys(people, (0, 6)))
    report = rota.explain(time_limit=600)
    first, needed, allowed, _ = report.proof.split("\n")
    assert report.verdict == "impossible" and first == "Some items need 70 in all, and can get at most 60."
    assert "70 items need 1 each" in needed and "10 items allow 6 each, which makes 60: 'p0', 'p1'" in allowed


def test_solve_gives_the_shortage_as_its_reason(monkeypatch):
    monkeypatch.setattr(subjects, "HINT_SECONDS", 600)
    result = run("solve - --format dlx", "0:2|p a b c\np a\np b\np c\n", status=1)
    assert "need 3 in all, and can get at most 2" in result.stderr


def test_only_the_short_part_is_named():
    options = [["ann", dlx.Amount("night", 2)], ["ann", dlx.Amount("night", 2), "x"], ["x"], ["bo", "day"]]
    proof = dlx.Problem(options, bounds={"night": 4}).explain(time_limit=600).proof
    assert (
        "need 4 in all, and can get at most 2" in proof and "counted 2 times, which makes 2: 'ann'" in proof
    )
    assert "bo" not in proof and "day" not in proof


def test_a_proof_is_given_only_where_there_is_no_solution():
    proofs = 0
    for seed in range(80):
        case = random_case(seed)
        if shortage(case.problem().space):
            proofs += 1
            assert not case.solutions(), seed
    assert proofs >= 10


def test_a_bound_without_an_option_is_a_reason():
    with pytest.warns(UserWarning, match="no option uses the item 'night'"):
        problem = dlx.Problem([["day"]], bounds={"night": 2})
    assert problem.count() == 0 and problem.explain().proof == "No option covers the item 'night'."
    with pytest.raises(dlx.InputError, match="no option uses 'Day', but one uses 'day'"):
        dlx.Problem([["day"]], bounds={"Day": (0, 2)})
