"""Solutions in batches, against trying every subset."""

import numpy as np
from oracle import dominoes, queens, random_case

import puzzles


def test_batches_are_the_solutions():
    for seed in range(150):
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
