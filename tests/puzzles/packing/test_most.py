"""The goal "most", where many cells must stay empty."""

import threading

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching
from stopping import stopped
from waiting import PATIENCE

import dlx
import puzzles
from puzzles import Packing


@pytest.mark.parametrize("seed", range(3))
def test_the_most_dominoes_are_a_largest_matching(seed):
    there = np.random.default_rng(seed).random((24, 24)) < 0.8
    cells = np.argwhere(there)
    black = cells.sum(axis=1) % 2 == 0
    touching = np.abs(cells[black, None] - cells[None, ~black]).sum(axis=2) == 1
    largest = (maximum_bipartite_matching(csr_array(touching)) >= 0).sum()
    board = "\n".join("".join(".#"[int(cell)] for cell in row) for row in there)
    assert len(Packing(board, "dominoes:any", goal="most").solve(time_limit=PATIENCE).placements) == largest


def test_it_reports_progress_and_says_how_far_it_came(tune):
    tune(report_seconds=0)
    cancel, reports = threading.Event(), []

    def watch(report):
        reports.append(report.fraction)
        if report.fraction > 0:
            cancel.set()

    with pytest.raises(dlx.Stopped, match=r"cancelled.* at least \d+ cells can be covered, and at most \d+"):
        Packing("30x30", "pentominoes.X:any", goal="most").solve(
            cancel=cancel, progress=watch, time_limit=PATIENCE
        )
    assert 0 == reports[0] < reports[-1] < 1


def test_a_stopped_search_for_the_most_keeps_its_packing():
    pieces = ["###/.#.:any", "##./.##:any", "#./##/#.:any", ".#./###/.#.:any", "##/#./##:any"]
    packing = puzzles.Packing("25x25", pieces, goal="most", moves="fixed")
    stop = stopped(packing.solve, lambda covered: covered > 590)
    ((covered, tiling),) = stop.best
    assert 590 < covered == len({cell for each in tiling.placements for cell in each.cells}) < stop.bound
    packing.given(tiling.placements)  # which checks them
