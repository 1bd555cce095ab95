"""The levels of assemblies, against a plain search."""

import random
from collections import Counter

import pytest
import sliding_oracle
from burrs import FEW_STICKS, burrs
from stopping import After

import dlx
from puzzles import Packing
from puzzles.geometry.lattices import CUBE


def test_levels_against_a_plain_search():
    packing = burrs(["notchable.1:2", *FEW_STICKS[1:]])
    counts, tilings = (
        packing.count_by_level("rotation"),
        list(packing.solutions(up_to="rotation", separable=True)),
    )
    assert counts == Counter(tiling.disassembly().level[0] for tiling in tilings)
    assert sum(packing.count_by_level().values()) == packing.count(separable=True)
    highest = packing.highest_level()
    assert highest.disassembly().level[0] == max(counts) == 9
    for tiling in random.Random(1).sample(tilings, 4):
        moves = sliding_oracle.first_separation(CUBE, [set(each.cells) for each in tiling.placements])[0]
        assert moves == tiling.disassembly().level[0]


def test_pieces_that_need_not_be_parted_have_level_0():
    hollow = "###/###/###//###/#.#/###//###/###/###"
    assert Packing("3x3x3", [{"shape": hollow, "group": 1}, {"shape": "#", "group": 1}]).count_by_level() == {
        0: 1
    }
    assert Packing("3x3x3", [hollow, "#"]).highest_level() is None


def test_levels_resume_from_a_checkpoint(tmp_path):
    packing, stops, path = burrs(), 0, tmp_path / "levels"
    expected = packing.count_by_level("symmetry")
    while True:
        try:
            found = packing.count_by_level("symmetry", checkpoint=path, cancel=After(10 << stops), threads=2)
            break
        except dlx.Stopped as stop:
            assert all(count <= expected[level] for level, count in (stop.partial or {}).items())
            stops += 1
    assert stops and found == expected == packing.count_by_level("symmetry", checkpoint=path)
    assert packing.highest_level(checkpoint=path).disassembly().level[0] == 9


def test_a_word_does_not_pass_for_true():
    with pytest.raises(dlx.InputError, match="separable: expected true or false"):
        Packing("2x2x2", "dominoes:4").count(separable="no")
