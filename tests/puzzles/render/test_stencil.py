"""Stencils against the full drawing of each tiling."""

import pytest

import puzzles
from puzzles.render import Stencils

EXAMPLES = ["pentominoes-3x20", "soma", "hexiamonds", "tetrahexes", "tetrominoes-8x8", "scott"]
PACKINGS = {
    **{name: lambda name=name: puzzles.load(name) for name in EXAMPLES},
    "copies that touch": lambda: puzzles.Packing("4x4", ["dominoes:any", "trominoes:any"]),
    "open cells": lambda: puzzles.Packing("###?\n###?\n????", ["dominoes:any", "trominoes"]),
}


@pytest.mark.parametrize("name", PACKINGS)
def test_a_stencil_gives_the_same_text(name):
    packing = PACKINGS[name]()
    stencils, tilings = Stencils(packing.puzzle), list(packing.solutions(5 if name in EXAMPLES else 150))
    assert stencils.are_exact and tilings
    assert [stencils.text(tiling.placements) for tiling in tilings] == list(map(str, tilings))


@pytest.mark.parametrize("name", ["a-puzzle-a-day", "checkerboard"])
def test_labels_and_colors_are_drawn_in_full(name):
    assert not Stencils(puzzles.load(name).puzzle).are_exact
