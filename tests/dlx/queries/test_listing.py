"""Solutions in batches, against trying every subset."""

import logging
import threading
from collections import Counter

import numpy as np
import pytest
from oracle import dominoes, queens, random_case, symmetric_case

import dlx
import puzzles
from dlx.scheduling import Kind, policy
from dlx.spaces import matrix as matrix_space
from dlx.spaces.matrix_symmetries import MatrixSymmetries


def test_batches_are_the_solutions():
    for seed in range(70):
        case = random_case(seed)
        rows = [row for batch in case.problem().batches() for row in batch.tolist()]
        assert len(set(map(len, rows))) <= 1
        assert sorted(rows) == sorted(
            [*each, *[-1] * (len(rows[0]) - len(each))] for each in case.solutions()
        )


def test_batches_are_no_wider_than_they_need_be():
    assert np.vstack(list(dominoes(6, 6).batches())).shape == (6728, 18)
    assert np.vstack(list(queens(8).batches())).shape == (92, 8)
    loose = puzzles.Packing("3x3", "dominoes:4", goal="fit").problem
    labels = list(loose.options)
    listed = {tuple(labels[k] for k in row if k >= 0) for batch in loose.batches() for row in batch}
    assert listed == set(loose.solutions()) and len(listed) == 18


@pytest.fixture
def by_images(monkeypatch, tune):
    """Even a tiny listing searches for one solution of each class. Returns the classes that were met."""
    tune(first_try=0)
    monkeypatch.setattr(matrix_space, "_PER_IMAGE", 0)
    met, members = [], MatrixSymmetries.members
    monkeypatch.setattr(MatrixSymmetries, "members", lambda own, rows: met.extend(rows) or members(own, rows))
    return met


def test_a_full_listing_gives_each_image_once(by_images):
    for case in map(symmetric_case, range(150)):
        assert sorted(case.problem().solutions()) == case.solutions(), case
    assert len(by_images) > 20


def test_a_checkpoint_goes_on_as_it_began(by_images, tmp_path):
    problem = puzzles.Packing("4x5", ["tetrominoes.O", "tetrominoes.L:2", "dominoes:4"]).problem
    expected = Counter(problem.solutions(10**6))
    first = list(problem.solutions(30, checkpoint=tmp_path / "plain"))
    assert Counter([*first, *problem.solutions(checkpoint=tmp_path / "plain")]) == expected
    assert not by_images

    cancel, first = threading.Event(), []
    with pytest.raises(dlx.Stopped):
        for solution in problem.solutions(checkpoint=tmp_path / "images", cancel=cancel):
            first.append(solution)
            cancel.set()
    assert Counter([*first, *problem.solutions(10**6, checkpoint=tmp_path / "images")]) == expected
    assert by_images


@pytest.mark.parametrize("limit", [None, 10**6])
def test_a_join_takes_over_from_a_search(limit, tune, caplog, monkeypatch):
    monkeypatch.setitem(policy.SHARES, policy.Situation.COUNT, {Kind.SWEEP: 0.5})
    tune(warm_up=100_000, rival_solutions=4000)
    packing = puzzles.Packing("5x12", "pentominoes")
    with caplog.at_level(logging.DEBUG, "dlx"):
        solutions = list(packing.problem.solutions(limit))
    assert len(solutions) == len(set(solutions)) == 4040
    assert "join takes over" in caplog.text
