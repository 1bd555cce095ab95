"""Values on pieces and cells, and the counts for each cell, against a plain enumeration of all packings."""

import json
import random
from fractions import Fraction
from itertools import product

import pytest

import dlx
import puzzles
from puzzles import Packing
from puzzles.files.writing import spelt_out

SHAPES = {
    "dot": [(0, 0)],
    "bar": [(0, 0), (0, 1)],
    "bend": [(0, 0), (0, 1), (1, 0)],
    "rod": [(0, 0), (0, 1), (0, 2)],
}
TURNS = [(swap, a, b) for swap in (1, -1) for a in (1, -1) for b in (1, -1)]


def turned(cells, swap, a, b):
    cells = [(a * y, b * x)[::swap] for y, x in cells]
    top, left = map(min, zip(*cells, strict=True))
    return [(y - top, x - left) for y, x in cells]


def packings(board, supply):
    """Each as a set of (name, cells)."""
    spots = {
        (name, frozenset((y + dy, x + dx) for y, x in turned(SHAPES[name], *turn)))
        for name in supply
        for turn in TURNS
        for dy, dx in board
    }
    found = [frozenset()]
    for name, cells in spots:
        found += [
            laid | {(name, cells)}
            for laid in found
            if cells <= board
            and sum(own == name for own, _ in laid) < supply[name]
            and all(cells.isdisjoint(other) for _, other in laid)
        ]
    return found


def as_set(tiling):
    return frozenset((each.piece, frozenset(each.cells)) for each in tiling.placements)


def random_case(seed):
    chance = random.Random(seed)
    rows, columns = chance.choice([(2, 4), (3, 3), (2, 5)])
    board = list(product(range(rows), range(columns)))
    numbers = chance.choice([[0, 1, 2], [-3, -1, 2, 5], [0.1, 0.2, 0.3], [1_000_003, 2_000_001, 7]])
    supply = {name: chance.randint(1, 2) for name in chance.sample(sorted(SHAPES), 3)}
    of_pieces = {name: chance.choice(numbers) for name in supply} if seed % 3 else {}
    of_cells = {cell: chance.choice(numbers) for cell in board} if seed % 3 != 1 else {}
    if seed % 2:
        of_cells = {(y, x): of_cells[y, min(x, columns - 1 - x)] for y, x in of_cells}
    pieces = [
        {"name": name, "shape": {"cells": SHAPES[name]}, "count": supply[name]}
        | ({"value": of_pieces[name]} if of_pieces else {})
        for name in supply
    ]
    drawn = "\n".join(" ".join(str(of_cells.get((y, x))) for x in range(columns)) for y in range(rows))
    packing = Packing(f"{rows}x{columns}", pieces, goal="most", values=drawn if of_cells else None)

    def worth(laid):
        values = [of_pieces.get(name, 0) for name, _ in laid]
        values += [of_cells.get(cell, 0) for _, cells in laid for cell in cells]
        return sum(Fraction(str(value)) for value in values)

    images = [dict(zip(board, turned(board, *turn), strict=True)) for turn in TURNS]
    kept = [
        image
        for image in images
        if set(image.values()) == set(board)
        and all(of_cells.get(a) == of_cells.get(b) for a, b in image.items())
    ]
    return packing, {laid: worth(laid) for laid in packings(set(board), supply)}, kept


def best_of(worths):
    most = max(worths.values())
    return float(most), {laid for laid, worth in worths.items() if worth == most}


@pytest.mark.parametrize("seed", range(18))
def test_the_solutions_are_the_packings_of_the_greatest_worth(seed):
    packing, worths, symmetries = random_case(seed)
    most, best = best_of(worths)
    tiling = packing.solve()
    assert tiling.value == most and as_set(tiling) in best
    assert set(map(as_set, packing.solutions())) == best
    for engine in "auto", "links", "bits", "scan", "frontier", "weighted", "cached":
        assert packing.count(engine=engine) == len(best)
    classes = {
        frozenset(
            frozenset((name, frozenset(map(image.get, cells))) for name, cells in laid)
            for image in symmetries
        )
        for laid in best
    }
    assert packing.count(up_to="symmetry") == len(classes)
    covering = {cell: sum(cell in cells for laid in best for _, cells in laid) for cell in symmetries[0]}
    assert packing.cell_frequencies() == covering


@pytest.mark.parametrize("seed", range(9))
def test_placed_pieces_and_open_cells(seed):
    packing, worths, _ = random_case(seed)
    name, cells = spot = min(
        (spot for laid in worths for spot in laid), key=lambda s: (worths[frozenset([s])], s[0], sorted(s[1]))
    )
    given = packing.given([{"piece": name, "cells": sorted(cells)}])
    most, best = best_of({laid: worth for laid, worth in worths.items() if spot in laid})
    assert (given.solve().value, given.count()) == (most, len(best))
    most, best = best_of(
        {laid: worth for laid, worth in worths.items() if all((0, 1) not in c for _, c in laid)}
    )
    opened = packing.without([(0, 1)])
    assert (opened.solve().value, opened.count()) == (most, len(best))


def test_twins_of_different_values_are_not_exchanged():
    def classes(value, up_to):
        pieces = [{"shape": "#./#./##", "value": 1}, {"shape": ".#/.#/##", "value": value}]
        return Packing("3x4", pieces, moves="one-sided", goal="most").count(up_to)

    assert classes(1, "symmetry") < classes(1, "rotation") == classes(2, "rotation") == classes(2, "symmetry")


def test_the_areas_prove_a_best_inventory():
    """Of 31 cells, five of the densest piece would waste one. Four and one of each other waste none."""
    pieces = [
        {"shape": "###/###", "count": "any", "value": 61},
        {"shape": "##/#.", "count": "any", "value": 29},
        {"shape": "##/##", "count": 3, "value": 39},
    ]
    assert (
        Packing("#######/######./######./######./######.", pieces, goal="most").solve().value
        == 4 * 61 + 29 + 39
    )


def test_without_values_each_cell_is_worth_one():
    assert Packing("3x3", "dominoes:any", goal="most").solve().to_dict()["value"] == 8
    assert Packing("2x2", "dominoes:any").solve().value is None


@pytest.mark.parametrize("seed", range(6))
def test_values_survive_files_and_the_page(seed, tmp_path):
    packing = random_case(seed)[0].without([(0, 0)])
    (tmp_path / "a.toml").write_text(packing.to_toml())
    (tmp_path / "a.json").write_text(json.dumps(spelt_out(packing.puzzle)))
    for name in "a.toml", "a.json":
        again = puzzles.load(tmp_path / name).puzzle
        assert (again.values, again.pieces) == (packing.puzzle.values, packing.puzzle.pieces)
    for name in "a.xmpuzzle", "a.dlx":
        with pytest.raises(dlx.InputError, match=r"most|values"):
            packing.write(tmp_path / name)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"values": "1 2/3 4", "goal": "fit"}, 'only the goal "most"'),
        ({"pieces": {"shape": "##", "value": 0}, "goal": "tile"}, 'only the goal "most"'),
        ({"values": "1 2/3 x"}, r"values: the cell \[1, 1\]: expected a number"),
        ({"values": "1 2/3 nan"}, "expected a number"),
        ({"values": "1 2/3 1,5"}, "expected a number"),
        ({"values": "1 2 3/4 5"}, "not on the board"),
        ({"pieces": {"shape": "##", "value": "3"}}, "value: expected a number"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(dlx.InputError, match=message):
        Packing(**{"board": "2x2", "pieces": "##", "goal": "most", **keys})


def test_the_drawings_show_the_values_and_read_back():
    pieces = [
        {"name": "bow", "shape": "##", "count": 2, "value": 5},
        {"name": "bag", "shape": "#", "value": 2},
    ]
    packing = Packing("1x5", pieces, goal="most", values="7 0 0 0 1.5").given(
        [{"piece": "bag", "cells": [[0, 0]]}]
    )
    tiling = packing.solve()
    assert str(tiling).split("\n\n")[1:] == [
        "b B = copies of bow   a = bag",
        "Worth 20.5\n  bow: 2 × 5\n  bag: 1 × 2",
        "Values\n7   0   0   0   1.5",
    ]
    assert set(packing.given(str(tiling)).puzzle.placed) == set(tiling.placements)
    assert all(f">{text}<" in tiling.to_svg() for text in ("1.5", "bow, worth 5", "Worth 20.5"))


@pytest.mark.parametrize("goal", ["tile", "fit", "cover"])
@pytest.mark.parametrize("without", [[], [(0, 1)]])
def test_cell_frequencies_count_the_tilings_that_cover_a_cell(goal, without):
    packing = Packing("?##/##?", "dominoes:2..3", goal=goal).without(without)
    covered = [{cell for each in tiling.placements for cell in each.cells} for tiling in packing.solutions()]
    cells = [cell for cell in product(range(2), range(3)) if cell not in without]
    expected = {cell: sum(cell in each for each in covered) for cell in cells}
    assert list(packing.cell_frequencies().items()) == list(expected.items())
