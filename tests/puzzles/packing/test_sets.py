"""The counts of each set of pieces, against plain loops over all solutions."""

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import count

import pytest
import tiling_oracle
from burrs import FEW_STICKS, burrs
from random_packings import random_packing
from stopping import After

import dlx
from puzzles import Packing


def names_of(tiling, packing):
    order = [piece.name for piece in packing.puzzle.pieces]
    return tuple(sorted((each.piece for each in tiling.placements), key=order.index))


def alone(packing, names):
    puzzle = packing.puzzle
    pieces = [
        replace(each, low=names.count(each.name), high=names.count(each.name)) for each in puzzle.pieces
    ]
    goal = "fit" if puzzle.goal == "most" else puzzle.goal
    return Packing.of(replace(puzzle, pieces=tuple(each for each in pieces if each.low), goal=goal))


@pytest.mark.parametrize("engine", ["auto", "frontier", "links"])
def test_counts_by_set(engine):
    for seed in range(60):
        packing = random_packing(seed)
        expected = Counter(names_of(each, packing) for each in packing.solutions(engine="naive"))
        found = packing.count_by_set(engine=engine)
        assert found == expected and list(found.values()) == sorted(expected.values())


@pytest.mark.parametrize("up_to", ["rotation", "symmetry"])
def test_the_classes_of_a_set_are_those_of_its_pieces_alone(up_to):
    cases = [*map(tiling_oracle.twin_case, range(24)), *map(tiling_oracle.random_case, range(40))]
    for packing in (Packing(**tiling_oracle.arguments(case)) for case in cases):
        found = packing.count_by_set(up_to)
        assert found.keys() == packing.count_by_set().keys()
        for names in list(filter(None, found))[:12]:
            assert found[names] == alone(packing, names).count(up_to, engine="naive")


@pytest.mark.parametrize("up_to", [None, "rotation", "symmetry"])
def test_the_sets_that_come_apart(up_to):
    packing = burrs([*FEW_STICKS[:3], "notchable.6:0..6"])
    found = packing.count_by_set(up_to, separable=True)
    assert found.keys() == {names_of(each, packing) for each in packing.solutions(separable=True)}
    for names in random.Random(1).sample(list(found), 8):
        assert found[names] == alone(packing, names).count(up_to, separable=True)


def test_overlapping_groups_count_as_their_different_sets():
    floor = Packing("3x3", "dominoes:any")
    assert len(floor.count_without_each(*[floor.puzzle.board.cells] * 7, engine="links")) == 36


@pytest.mark.parametrize("up_to", [None, "symmetry"])
def test_a_stopped_table_has_lower_bounds(up_to, small_steps):
    sets_, floor = Packing("5x5", "pentominoes:0..1"), Packing("3x7", "tetrominoes:any")
    for verb in (
        lambda **settings: sets_.count_by_set(up_to, engine="links", **settings),
        lambda **settings: floor.count_without_each(floor.puzzle.board.cells, up_to=up_to, **settings),
    ):
        whole, seen = verb(), 0
        for checks in (1 << k for k in range(20)):
            try:
                verb(cancel=After(checks), threads=1)
                break
            except dlx.Stopped as stop:
                assert all(count <= whole[key] for key, count in (stop.partial or {}).items())
                seen += bool(stop.partial)
        assert seen


@pytest.mark.parametrize("engine", ["auto", "bits"])
@pytest.mark.parametrize("up_to", [None, "symmetry"])
def test_a_table_resumes_from_its_checkpoint(up_to, engine, small_steps, tmp_path):
    twins, floor = Packing("4x4", "tetrominoes:0..2", moves="one-sided"), Packing("3x7", "tetrominoes:any")
    cells, solid = floor.puzzle.board.cells, Packing("2x2x3", ["##/#.:any", "##:any"])
    verbs = [
        lambda **settings: twins.count_by_set(up_to, **settings),
        lambda **settings: solid.count_by_set(up_to, separable=True, **settings),
        lambda **settings: floor.count_without_each(cells, up_to=up_to, **settings),
        lambda **settings: floor.count_without_each(
            cells[:5], cells[:6], cells[-2:], up_to=up_to, **settings
        ),
        lambda **settings: twins.count_by(twins.puzzle.pieces[0].name, **settings),
        lambda **settings: twins.frequencies(**settings),
    ]
    for number, verb in enumerate(verbs):
        settings = {"checkpoint": tmp_path / str(number), "engine": engine, "threads": 1}
        whole = verb()
        for stops in count():
            with suppress(dlx.Stopped):
                assert verb(cancel=After(int(20 * 1.3**stops)), **settings) == whole
                break
        reports = []
        assert stops and verb(progress=reports.append, **settings) == whole and not reports[-1].nodes
