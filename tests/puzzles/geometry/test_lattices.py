"""Lattices as data: a further one, the solids of cells, balls that lie askew, and BurrTools' grids."""

import gzip
import math
import random
import re
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
import pytest
from random_packings import blob

import puzzles
from dlx import InputError
from puzzles import Packing, formats
from puzzles.files import burrtools
from puzzles.geometry import sets
from puzzles.geometry.lattice import CellKind, Lattice
from puzzles.geometry.lattices import CUBE, LATTICES, PRISM, SPHERE, hexagon_turnings
from puzzles.geometry.orientations import ways_to_lie

# Each hexagon of a honeycomb is cut into three rhombi, which stand side by side in a drawing.
RHOMBILLE = Lattice(
    "rhombille",
    basis=((1, 3), (0, 6)),
    kinds=(
        CellKind((0, 0), "<", ((0, 1), (0, 2), (1, -2), (0, -4)), ((0, 1), (3, 2), (3, 4), (0, 3))),
        CellKind((0, 1), "=", ((-1, 2), (0, 1), (0, -1), (-1, -2)), ((2, 0), (5, 1), (2, 2), (-1, 1))),
        CellKind((0, 2), ">", ((0, 4), (1, 2), (0, -2), (0, -1)), ((4, 1), (4, 3), (1, 4), (1, 2))),
    ),
    turnings=hexagon_turnings,
    pitch=(1, 3),
    unit=(math.sqrt(3) / 6, 0.5),
)


def test_a_further_lattice_needs_only_its_entry(monkeypatch):
    monkeypatch.setitem(LATTICES, "rhombille", RHOMBILLE)
    hexagon = Packing("<=>", ["<=", "<"], lattice="rhombille")
    assert (hexagon.count(), hexagon.count(up_to="rotation")) == (3, 1)
    board = "<=>...<=>/...<=>"
    patch = Packing(board, ["<=:any", "<:any"], lattice="rhombille")
    assert len(patch.spaces.cover.group.symmetries) == 6
    cells = patch.puzzle.board.cells
    touching = [set(pair) for pair in combinations(cells, 2) if len(shared_corners(RHOMBILLE, *pair)) == 2]
    matchings = sum(
        len(set().union(*chosen)) == 2 * k for k in range(5) for chosen in combinations(touching, k)
    )
    assert patch.count() == matchings
    assert patch.count(up_to="symmetry") == patch.count(up_to="symmetry", engine="naive") < matchings / 4
    assert formats.parse(patch.to_toml().encode(), "patch.toml").count() == matchings
    assert Packing("3x6", "<:any", lattice="rhombille").count() == 1
    tiling = patch.solve()
    assert str(tiling).strip()
    assert "<path" in tiling.to_svg()


def shared_corners(lattice, cell, other):
    return set(lattice.outline(cell)) & set(lattice.outline(other))


def test_no_file_but_the_list_of_lattices_compares_one_by_name():
    names = "|".join(LATTICES)
    comparison = re.compile(rf"""(==|!=| in \(?) ?(["']({names})["']|({names.upper()})\b(?!\.))""")
    sources = (path for path in Path(puzzles.__file__).parent.rglob("*.py") if path.name != "lattices.py")
    assert [path.name for path in sources if comparison.search(path.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize("lattice", [CUBE, PRISM, PRISM.with_phase(1)], ids=repr)
def test_each_face_of_a_solid_looks_outward_and_is_shared_with_its_neighbour(lattice):
    for cell in np.ndindex(2, 2, 2):
        for neighbour, corners in lattice.faces(cell):
            a, b, c = np.array(corners[:3])
            assert np.cross(b - a, c - b) @ (a - lattice.centre(cell)) > 0
            assert set(dict(lattice.faces(neighbour))[cell]) == set(corners)


def test_a_prism_slides_through_the_one_between():
    assert PRISM.swept((0, 0, 0), (0, 0, 2)) == [(0, 0, 1), (0, 0, 2)]
    assert PRISM.swept((0, 0, 0), (0, -1, -1)) == [(0, 0, -1), (0, -1, -1)]
    assert PRISM.swept((0, 0, 0), (1, 0, 0)) == [(1, 0, 0)]


def in_space(cells):
    """Balls of diameter 2, each layer in the hollows of the one before."""
    return np.array(
        [(2 * row + layer, 2 * column + layer, layer * math.sqrt(2)) for layer, row, column in cells]
    )


def handedness(cells, others):
    """The determinants of the motions that take the balls to the others, in that order."""
    a, b = (points - points[0] for points in map(in_space, (cells, others)))
    if not np.allclose(a @ a.T, b @ b.T):
        return set()
    return {1, -1} if np.linalg.matrix_rank(a) < 3 else {round(np.linalg.det(np.linalg.lstsq(a, b)[0]))}


def test_a_ball_touches_its_twelve_neighbours():
    around = SPHERE.neighbours((0, 0, 0))
    assert np.linalg.norm(in_space(sorted(set(around))), axis=1) == pytest.approx([2] * 12)
    assert [math.dist(SPHERE.centre(cell), SPHERE.centre((0, 0, 0))) for cell in around] == pytest.approx(
        [1] * 12
    )


def test_a_piece_of_balls_lies_wherever_its_balls_fall_on_the_board():
    def distances(cells):
        return sorted(round(math.dist(*pair) ** 2) for pair in combinations(in_space(cells), 2))

    board = sorted({(0, 0, 0), *SPHERE.neighbours((0, 0, 0)), (2, -1, -1), (0, 0, 2), (0, 1, 1)})
    fours = {cells: distances(cells) for cells in combinations(board, 4)}
    # Balls in one plane of triangles can be turned by a sixth of a turn; most others cannot.
    flat = [cells for cells in fours if not np.ptp(np.array(cells) @ (1, 0, 1))]
    askew = 0
    for seed in range(40):
        rng = random.Random(seed)
        piece = rng.choice(list(fours) if seed % 2 else flat)
        moves, allowed = rng.choice([("free", {1, -1}), ("one-sided", {1})])
        packing = Packing({"cells": board}, {"shape": {"cells": piece}}, lattice="sphere", moves=moves)
        alike = (cells for cells, lengths in fours.items() if lengths == fours[piece])
        fits = [cells for cells in alike if any(handedness(piece, p) & allowed for p in permutations(cells))]
        assert sorted(each.cells for each in packing.spaces.cover.layout) == fits
        (piece,) = packing.puzzle.pieces
        askew += not piece.orientation_set <= set(piece.images[: len(SPHERE.symmetries(moves))])
    assert askew >= 3


def test_balls_far_apart_lie_in_every_direction_that_has_their_distance():
    assert len(ways_to_lie(SPHERE, [(0, 0, 0), (0, 0, 3)], "one-sided")) == 6 + 12
    with pytest.raises(InputError, match="cannot be turned"):
        ways_to_lie(SPHERE, [(0, 0, 0), (0, 0, 1000)], "one-sided")


def test_the_symmetries_of_a_board_of_balls_are_all_that_keep_its_distances():
    askew = 0
    for seed in range(30):
        cells = sorted(blob(random.Random(seed), SPHERE, 3 + seed % 3))
        group = Packing({"cells": cells}, "#:any", lattice="sphere").spaces.cover.group
        found = {(tuple(cells[k] for k in each.cells), each.is_rotation) for each in group.symmetries}
        assert found == {(p, sign > 0) for p in permutations(cells) for sign in handedness(cells, p)}
        askew += any(each.turning is None for each in group.symmetries)
    assert askew


@pytest.mark.parametrize("board", ["6x10", "3x4x5", "10x2x3", None])
def test_a_printed_tiling_is_pasted_back_as_board_pieces_and_laid_pieces(board):
    packing = Packing(board, "pentominoes") if board else puzzles.load("kanoodle-pyramid")
    tiling = packing.solve()
    text = str(tiling)
    assert Packing(text, text, lattice=packing.puzzle.lattice.name, placed=text).solve() == tiling


def burr(grid, board, pieces, comment=""):
    """A BurrTools file. A shape is (x, y, z, cells), and each piece has the rest of its <shape> element."""
    voxels = [board, *(shape for shape, _ in pieces)]
    shapes = "".join(f'<voxel x="{x}" y="{y}" z="{z}" type="0">{text}</voxel>' for x, y, z, text in voxels)
    entries = "".join(f'<shape id="{k}" {rest}</shape>' for k, (_, rest) in enumerate(pieces, 1))
    return (
        f'<puzzle version="2"><gridType type="{grid}"/><shapes>{shapes}</shapes><problems>'
        f'<problem state="2" assemblies="7" solutions="2"><shapes>{entries}</shapes><result id="0"/>'
        f"</problem></problems><comment>{comment}</comment></puzzle>"
    ).encode()


def test_burrtools_prisms_at_even_places_touch_the_row_before():
    pair = ((2, 1, 1, "##"), 'count="1">')
    assert Packing.of(burrtools.read(burr(1, (2, 2, 1, "_#_#"), [pair]), "p")).count() == 1
    assert Packing.of(burrtools.read(burr(1, (2, 2, 1, "#_#_"), [pair]), "p")).count() == 0


def test_burrtools_balls_lie_at_even_places():
    pairs = ((2, 2, 1, "#__#"), 'count="2">')
    assert Packing.of(burrtools.read(burr(2, (2, 2, 2, "#__#_##_"), [pairs]), "p")).count() == 3
    with pytest.raises(InputError, match="x=1, y=0, z=0, where its grid has no ball"):
        burrtools.read(burr(2, (2, 1, 1, "##"), [pairs]), "p")


@pytest.mark.parametrize("lattice", ["triangle", "prism", "sphere"])
def test_random_shapes_go_to_burrtools_and_back(lattice):
    for seed in range(6):
        rng = random.Random(seed)
        board, piece = (sorted(blob(rng, LATTICES[lattice], size)) for size in (10, 4))
        packing = Packing(
            {"cells": board}, {"shape": {"cells": piece}, "count": "any"}, lattice=lattice, goal="fit"
        )
        again = Packing.of(burrtools.read(burrtools.dumps(packing.puzzle), "p"))
        assert again.count(engine="naive") == packing.count(engine="naive")


def test_groups_counts_and_comments_of_burrtools():
    cube = (1, 1, 1, "#")
    children = 'count="3"><group group="1" count="1"/><group group="2" count="2"/>'
    pieces = [(cube, 'count="1" group="2">'), (cube, children), (cube, 'min="0" max="65536">')]
    puzzle = burrtools.read(burr(0, (5, 1, 1, "#####"), pieces, "a\x0cb\x01 &#12;"), "p")
    assert puzzle.stored == (7, 2)
    data = burrtools.dumps(puzzle)
    for each in puzzle, burrtools.read(data, "p"):
        assert [piece.groups for piece in each.pieces] == [{2: None}, {1: 1, 2: 2}, {}]
    assert b'min="0" max="5"' in gzip.decompress(data)
    with pytest.raises(InputError, match="65,536, since BurrTools reads none past"):
        burrtools.dumps(Packing("256x256", "#:65536").puzzle)


def test_the_sets_and_examples_of_the_two_lattices():
    sizes = [len(sets.members(name)) for lattice in ("abolo", "stick") for name in sets.names(lattice)[:5]]
    assert sizes[:9] == [1, 3, 4, 14, 30, 1, 2, 5, 16]
    tangram = puzzles.load("tangram")
    assert (tangram.count(), tangram.count("symmetry"), len(tangram.solve().placements)) == (8, 1, 7)
    assert Packing("3x3", "diaboloes:any", lattice="abolo").count() == 53
    assert Packing("2x2", "disticks:any", lattice="stick").count() == 18


def test_sticks_may_touch_and_may_not_cross():
    plus = "..|/+-+-+/..|"
    assert Packing(plus, "+-+-+:2", lattice="stick").count() == 0
    assert Packing(plus, "+-+/|:2", lattice="stick").count() == 2


@pytest.mark.parametrize(
    ("lattice", "board", "pieces"),
    [
        ("abolo", ".db./d##b/q##p/.qp.", "tangram"),
        ("abolo", "◢◣/◥◤", "monaboloes:any"),
        ("abolo", "2x4", "tetraboloes:0..1"),
        ("stick", "3x3", "tetrasticks:0..1"),
        ("stick", ".#/##", ["tristicks:0..1", "monosticks"]),
    ],
)
def test_a_printed_tiling_is_pasted_back(lattice, board, pieces):
    packing = Packing(board, pieces, lattice=lattice)
    text = str(tiling := packing.solve())
    assert packing.given(text).solve() == tiling
    assert Packing(text, pieces, lattice=lattice).count() == packing.count()
    if pieces in ("tangram", "monaboloes:any"):  # copies that do not touch share a letter
        with pytest.raises(InputError, match="2 parts that are not connected"):
            Packing(text, text, lattice=lattice)
    else:
        assert Packing(text, text, lattice=lattice).count() > 0
    assert formats.parse(packing.given(text).to_toml().encode(), "p.toml").solve() == tiling


@pytest.mark.parametrize("wrap", ["cylinder", "torus"])
def test_half_squares_and_sticks_wrap(wrap):
    for packing in (
        Packing("2x2", "diaboloes:any", lattice="abolo", wrap=wrap),
        Packing("+-+-/| |./+-+-/| |.", "disticks:any", lattice="stick", wrap=wrap),
    ):
        for up_to in None, "symmetry":
            assert packing.count(up_to) == packing.count(up_to, engine="naive") > 0


@pytest.mark.parametrize("lattice", LATTICES)
def test_a_size_past_the_limit_is_refused_before_any_cell_is_listed(lattice, monkeypatch):
    size = "1600x1600" if LATTICES[lattice].blocks else "2300x2300"
    monkeypatch.delattr(np, "argwhere")
    with pytest.raises(InputError, match="cells, over the limit of 5,000,000"):
        Packing(size, "1x1", lattice=lattice)


@pytest.mark.parametrize("lattice", ["abolo", "stick"])
def test_a_grid_of_squares_has_the_cells_of_its_drawing(lattice):
    boards = [Packing(board, "1x1", lattice=lattice) for board in ([[1, 1, 0], [0, 1, 1]], "##./.##")]
    as_grid, as_drawing = (each.puzzle.board.cells for each in boards)
    assert as_grid == as_drawing and len(as_grid) == {"abolo": 16, "stick": 13}[lattice]
