"""The sets that work for every choice of open cells, against a loop over the sets and the choices."""

from itertools import product

import pytest
from random_packings import random_packing
from stopping import After

import dlx
from puzzles import Packing


def by_loops(packing, groups, up_to=None):
    choices = [cells for cells in product(*groups) if len(set(cells)) == len(cells)]
    fewest = {}
    for names in packing.without(choices[0]).count_by_set():
        alone = packing.with_set(names)
        fewest[names] = min(alone.without(cells).count(up_to, engine="naive") for cells in choices)
    return {names: count for names, count in fewest.items() if count}


PIECES = ["#:0..2", "##:0..3", "trominoes:0..2", "tetrominoes.T:0..1"]
LAID = [{"piece": "T", "cells": [(0, 0), (0, 1), (0, 2), (1, 1)]}]


@pytest.mark.parametrize("up_to", [None, "symmetry"])
@pytest.mark.parametrize(
    "keys",
    [{}, {"goal": "fit"}, {"rules": "no-crossroads"}, {"rules": "touch-border"}, {"placed": LAID}],
    ids=str,
)
def test_the_count_of_each_set_is_that_of_its_hardest_choice(keys, up_to):
    packing = Packing("3x3" if "goal" in keys else "3x4", PIECES, **keys)
    groups = [[(2, 1), (1, 2)], [(2, 1), (2, 2), (1, 0)]]
    found = packing.count_by_set(up_to, without_each=groups)
    assert found and found == by_loops(packing, groups, up_to)
    assert list(found.values()) == sorted(found.values())


def test_random_puzzles():
    with_sets = 0
    for packing in map(random_packing, range(80)):
        cells = packing.puzzle.board.cells
        if packing.puzzle.goal != "most" and len(cells) > 3 and not packing.puzzle.placed:
            found = packing.count_by_set(without_each=[cells[-3:]])
            assert found == by_loops(packing, [cells[-3:]])
            with_sets += bool(found)
    assert with_sets > 5


def test_only_the_assemblies_that_come_apart_count():
    shell = Packing("3x3x3", ["###/###/###\n\n###/#.#/###\n\n###/###/##.:0..1", "#:0..1"])
    assert list(shell.count_by_set(without_each=[[(0, 0, 0)]]).values()) == [1]
    assert shell.count_by_set(without_each=[[(0, 0, 0)]], separable=True) == {}


def test_a_cell_under_a_laid_piece_cannot_be_left_open():
    assert Packing("3x4", PIECES, placed=LAID).count_by_set(without_each=[[(2, 0), (2, 1), (1, 1)]]) == {}


def test_a_stopped_run_has_only_right_counts():
    packing, groups = Packing("3x4", PIECES), [[(0, 0), (1, 1), (0, 1)]]
    whole = packing.count_by_set(without_each=groups)
    with pytest.raises(dlx.Stopped) as stop:
        packing.count_by_set(without_each=groups, cancel=After(200))
    assert stop.value.partial.items() < whole.items()


def test_a_set_must_hold_the_laid_pieces():
    with pytest.raises(dlx.InputError, match="too few of piece 'T'"):
        Packing("3x4", PIECES, placed=LAID).with_set(["L", "L"])
