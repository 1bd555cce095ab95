"""Large puzzles, which the beam search takes without their matrix."""

from collections import Counter

import pytest
from stopping import After, stopped

import dlx
from puzzles import Packing

FEW = 20_000  # entries: too few for any of these matrices, so that only the beam can answer
HEXAGONS = "/".join(" " * (row % 2) + " ".join("#" * 11) for row in range(10))
TRIANGLES = "/".join(("v^" if row % 2 else "^v") * 9 for row in range(8))


def covered(packing, tiling):
    """`given` checks that each piece can lie so, and that none overlaps or passes its count."""
    assert set(packing.given(tiling.placements).puzzle.placed) == set(tiling.placements)
    return sum(len(each.cells) for each in tiling.placements)


@pytest.mark.parametrize(
    ("board", "pieces", "keys"),
    [
        ("12x15", "pentominoes:3", {}),
        ("5x5x6", ["pentacubes", "#:5"], {}),
        (HEXAGONS, "pentahexes", {"lattice": "hex"}),
        (TRIANGLES, "hexiamonds:2", {"lattice": "triangle", "max_entries": 10_000}),
        ("15x15", "hexominoes", {"goal": "fit"}),
        ("13x15", "pentominoes:2..4", {"placed": "..X/.XXX/..X", "without": [(12, k) for k in range(5)]}),
    ],
)
def test_it_tiles_without_a_matrix(board, pieces, keys):
    packing = Packing(board, pieces, **{"max_entries": FEW, **keys})
    tiling, puzzle = packing.solve(), packing.puzzle
    assert covered(packing, tiling) == (210 if puzzle.optional else len(puzzle.board))
    copies = Counter(each.piece for each in tiling.placements)
    assert all(copies[piece.name] >= piece.low for piece in puzzle.pieces)
    with pytest.raises(dlx.InputError, match="over the limit"):
        packing.count()


def test_a_piece_with_a_hole_finds_its_place():
    board = "/".join("#" * 15 if row != 5 else "#####.#########" for row in range(13))
    packing = Packing(board, ["###/#.#/###", "hexominoes:0..1"], max_entries=FEW)
    assert covered(packing, packing.solve()) == 194


def test_the_octominoes_are_taken_and_leave_a_partial_tiling():
    packing = Packing("51x58", ["octominoes", "#:6"])
    stop = stopped(packing.solve, lambda cells: True)
    ((cells, tiling),) = stop.best
    assert 2000 < cells == covered(packing, tiling) < 51 * 58


def test_a_wrong_area_is_not_searched_for_ever():
    with pytest.raises(dlx.InputError, match="over the limit"):
        Packing("12x16", "pentominoes:3", max_entries=FEW).solve(cancel=After(10**5))
