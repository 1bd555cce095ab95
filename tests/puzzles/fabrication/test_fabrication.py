"""Files to make a puzzle from, read back from their bytes and measured."""

import io
import itertools
import math
import re
import sys
import threading
import xml.etree.ElementTree as ET
import zipfile
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from cut_puzzles import cut, puzzle_of
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

import dlx
import puzzles
from dlx.limits import Limits
from puzzles import fabrication
from puzzles.fabrication.request import Sizes
from puzzles.geometry.lattices import CUBE, LATTICES, SPHERE, SQUARE
from puzzles.geometry.orientations import ways_to_lie
from puzzles.model.placement import Placement

manifold3d = pytest.importorskip("manifold3d")
SVG = "{http://www.w3.org/2000/svg}"
CORE = "{http://schemas.microsoft.com/3dmanufacturing/core/2015/02}"
CELL_AREA = {"square": 1, "cube": 1, "hex": 1.5 * math.sqrt(3)} | dict.fromkeys(
    ["triangle", "prism"], 0.75**0.5 / 2
)


def read_stl(data):
    """The triangles, by corner and axis."""
    count = int.from_bytes(data[80:84], "little")
    assert len(data) == 84 + 50 * count and not data.startswith(b"solid")
    numbers = np.frombuffer(data, np.uint8, offset=84).reshape(count, 50)[:, :48].copy().view("<f4")
    return numbers.reshape(count, 4, 3)[:, 1:].astype(float)


def read_3mf(data):
    """The name and the triangles of each item."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    assert b"3dmodel" in archive.read("[Content_Types].xml")
    model = ET.fromstring(archive.read(ET.fromstring(archive.read("_rels/.rels"))[0].get("Target")[1:]))
    assert model.get("unit") == "millimeter"
    objects = {each.get("id"): each for each in model.iter(f"{CORE}object")}
    for item in model.iter(f"{CORE}item"):
        solid, matrix = (
            objects[item.get("objectid")],
            np.array(item.get("transform").split(), float).reshape(4, 3),
        )
        points = np.array(
            [[vertex.get(axis) for axis in "xyz"] for vertex in solid.iter(f"{CORE}vertex")], float
        )
        corners = [[int(each.get(f"v{k}")) for k in (1, 2, 3)] for each in solid.iter(f"{CORE}triangle")]
        yield solid.get("name"), (points @ matrix[:3] + matrix[3])[corners]


def indexed(triangles):
    points, corners = np.unique(triangles.reshape(-1, 3), axis=0, return_inverse=True)
    return points, corners.reshape(-1, 3)


def shells(triangles, touching=False):
    """The connected surfaces, each of them shown to be closed. Only solids that touch may share an edge."""
    points, corners = indexed(triangles)
    starts, ends = corners.ravel(), np.roll(corners, 1, axis=1).ravel()
    edges = Counter(zip(starts.tolist(), ends.tolist(), strict=True))
    assert all(a != b and edges[b, a] == uses and (touching or uses == 1) for (a, b), uses in edges.items())
    count, labels = connected_components(
        coo_matrix((np.ones(len(starts)), (starts, ends)), (len(points),) * 2)
    )
    return [triangles[labels[corners[:, 0]] == label] for label in range(count)]


def volume(triangles):
    return np.linalg.det(triangles - triangles[0, 0]).sum() / 6


def rebuilt(triangles):
    points, corners = indexed(triangles)
    solid = manifold3d.Manifold(manifold3d.Mesh(points.astype(np.float32), corners.astype(np.uint32)))
    assert solid.volume() > 0
    return solid


def one_piece(lattice, cells, name="A", **changes):
    placement = Placement(name, tuple(sorted(cells)))
    puzzle = puzzle_of(lattice, cells, [placement])
    return replace(puzzle, pieces=(replace(puzzle.pieces[0], **changes),))


def outlines(document):
    """For each part: its name, the rings that are cut, and its texts."""
    for group in ET.fromstring(document).iter(f"{SVG}g"):
        [path] = [path.get("d") for path in group.iter(f"{SVG}path") if path.get("stroke") == "#ff0000"]
        assert path.endswith("Z")
        rings = [np.array(re.findall(r"([-\d.]+),([-\d.]+)", ring), float) for ring in path[:-1].split("Z")]
        yield group[0].text, rings, [label for path in group if (label := path.get("aria-label"))]


def area(rings):
    return (
        abs(sum(np.linalg.det(np.stack([ring, np.roll(ring, 1, axis=0)], axis=1)).sum() for ring in rings))
        / 2
    )


@pytest.mark.parametrize("lattice", LATTICES)
@pytest.mark.parametrize(("seed", "cell", "clearance"), [(0, 10, None), (1, 7.3, 1.46), (2, 25, 0.01)])
def test_pieces_and_tray_are_closed_solids_apart_on_the_bed(lattice, seed, cell, clearance):
    puzzle, _ = cut(lattice, seed, side=2 if lattice == "sphere" else 3)
    if puzzle.lattice.has_bars and clearance == 1.46:
        with pytest.raises(dlx.InputError, match="a twentieth"):
            fabrication.pieces_file(puzzle, ".stl", cell, clearance)
        clearance = cell / 20
    data, warnings = fabrication.pieces_file(puzzle, ".stl", cell, clearance, tray=True)
    solids = shells(read_stl(data))
    assert len(solids) == len(puzzle.pieces) + 1 and not warnings  # so the balls of a piece are joined
    assert all(volume(solid) > 0 and abs(solid[..., 2].min()) < 1e-4 for solid in solids)
    boxes = [(solid.min(axis=(0, 1))[:2], solid.max(axis=(0, 1))[:2]) for solid in solids]
    for (low, high), (other_low, other_high) in itertools.combinations(boxes, 2):
        assert (high < other_low).any() or (other_high < low).any()


@pytest.mark.parametrize(("board", "holes"), [("5x5", 1), ("4x4x4", 3)])
def test_each_invented_piece_is_one_closed_solid(board, holes):
    data, _ = fabrication.pieces_file(puzzles.design(board, 3, holes).puzzle, ".stl", 10, None)
    assert len(shells(read_stl(data))) == 3


@pytest.mark.parametrize("lattice", CELL_AREA)
def test_without_clearance_a_piece_has_the_volume_of_its_cells(lattice):
    puzzle, _ = cut(lattice, 3, largest=9)
    solids = dict(read_3mf(fabrication.pieces_file(puzzle, ".3mf", 4, 0)[0]))
    for piece in puzzle.pieces:
        shells(solids[piece.name], touching=True)
        assert volume(solids[piece.name]) == pytest.approx(
            64 * CELL_AREA[lattice] * len(piece.cells), rel=1e-5
        )


def test_the_clearance_comes_off_each_face():
    corner = one_piece(CUBE, [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)])
    solid = read_stl(fabrication.pieces_file(corner, ".stl", 10, 0.5)[0])
    assert np.ptp(solid, axis=(0, 1)) == pytest.approx([19, 19, 19])
    assert volume(solid) == pytest.approx(9**3 + 3 * 9 * 9 * 10)


@pytest.mark.parametrize("lattice", LATTICES)
@pytest.mark.parametrize("seed", range(2))
def test_the_solids_of_a_solution_keep_twice_the_clearance_apart(lattice, seed):
    puzzle, placements = cut(lattice, seed, largest=4, side=2 if lattice == "sphere" else 3)
    named = dict(read_3mf(fabrication.solution_file(puzzle, placements, ".3mf", 10, 0.25)[0]))
    solids = [rebuilt(named[placement.piece]) for placement in placements]
    for a, b in itertools.combinations(range(len(solids)), 2):
        assert (solids[a] ^ solids[b]).is_empty()
        gap = solids[a].min_gap(solids[b], 0.6)
        near = {other for cell in placements[a].cells for other in puzzle.lattice.neighbours(cell)}
        touch = near & set(placements[b].cells) and not puzzle.lattice.has_bars  # those end short of a point
        assert 0.4999 < gap < (0.57 if touch else 0.61)
    in_stl = shells(read_stl(fabrication.solution_file(puzzle, placements, ".stl", 10, 0.25)[0]))
    assert sorted(map(volume, in_stl)) == pytest.approx(sorted(map(volume, named.values())), rel=1e-4)


@pytest.mark.parametrize("lattice", LATTICES)
def test_a_solution_fits_its_tray_closely(lattice):
    from puzzles.fabrication import solids

    puzzle, placements = cut(lattice, 1, side=2)
    tray = solids.tray(puzzle.lattice, puzzle.board.cells, Sizes(10, 0.25))
    pieces = [solids.piece(puzzle.lattice, placement.cells, Sizes(10, 0.25)) for placement in placements]
    assert all((piece ^ tray).is_empty() for piece in pieces)
    assert min(piece.min_gap(tray, 1) for piece in pieces) == pytest.approx(0.5, abs=0.03)


def test_a_solid_is_not_mirrored():
    """From above, a solution looks as it is drawn; and turning a piece for the bed keeps its hand."""
    cells = [(0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0)]
    placements = [Placement(name, (cell,)) for name, cell in zip("OCRL", cells, strict=True)]
    data, _ = fabrication.solution_file(puzzle_of(CUBE, cells, placements), placements, ".3mf")
    at = {name: solid.min(axis=(0, 1)) for name, solid in read_3mf(data)}
    assert np.allclose([at[name] - at["O"] for name in "CRL"], [[10, 0, 0], [0, -10, 0], [0, 0, 10]])

    screw = [(0, 0, 0), (1, 0, 0), (2, 0, 0), (2, 0, 1), (2, 1, 1)]
    solid = rebuilt(read_stl(fabrication.pieces_file(one_piece(CUBE, screw), ".stl", 1, 0.01)[0]))
    low, probe = np.array(solid.bounding_box()[:3]), manifold3d.Manifold.cube((0.2, 0.2, 0.2))
    inside = [
        at
        for at in itertools.product(range(3), repeat=3)
        if (solid ^ probe.translate(low + at + 0.4)).volume()
    ]
    printed = [(z, -y, x) for x, y, z in inside]
    assert min(ways_to_lie(CUBE, printed, "one-sided")) == min(ways_to_lie(CUBE, screw, "one-sided"))
    assert sum(z == 0 for z, _, _ in printed) == 4


@pytest.mark.parametrize("lattice", ["square", "hex", "triangle"])
def test_outlines_are_in_millimetres(lattice):
    puzzle, _ = cut(lattice, 1, largest=9, side=4)
    document, _ = fabrication.pieces_file(puzzle, ".svg", 12, 0, tray=True)
    root = ET.fromstring(document)
    _, _, width, height = root.get("viewBox").split()
    assert (root.get("width"), root.get("height")) == (f"{width}mm", f"{height}mm")
    parts = {name: rings for name, rings, _ in outlines(document)}
    assert all(
        ((ring > 0) & (ring < [float(width), float(height)])).all() for r in parts.values() for ring in r
    )
    cell = 144 * CELL_AREA[lattice]
    for piece in puzzle.pieces:
        assert area(parts[piece.name]) == pytest.approx(cell * len(piece.cells), rel=1e-4)
    hollow = area(parts["tray: base"]) - area(parts["tray: frame"])
    assert hollow == pytest.approx(cell * len(puzzle.board), rel=1e-4)


def test_an_outline_has_its_holes_first_and_lies_as_drawn():
    ring = [cell for cell in itertools.product(range(3), repeat=2) if cell != (1, 1)]
    [(_, [hole, outside], _)] = outlines(
        fabrication.pieces_file(one_piece(SQUARE, [*ring, (0, 3)]), ".svg", 10, 1)[0]
    )
    assert area([hole]) == pytest.approx(12 * 12) and area([outside]) == pytest.approx(28 * 28 + 10 * 8)
    assert hole.min(axis=0) - outside.min(axis=0) == pytest.approx([8, 8])
    assert outside[outside[:, 0] > 35, 1].min() == outside[:, 1].min()


def test_names_labels_and_colors_stay_text():
    name = '<b a="&">\x00'
    puzzle = one_piece(SQUARE, [(0, 0), (0, 1)], name, colors=(2, 23))
    puzzle = replace(puzzle, labels={(0, 0): "<i>", (0, 2): "Dec"}, left_open=frozenset({(0, 2)}))
    parts = {
        name: (rings, texts)
        for name, rings, texts in outlines(fabrication.pieces_file(puzzle, ".svg", 10, 0, True)[0])
    }
    assert parts['<b a="&">\\x00'][1] == ["b", "w"] and parts["tray: base"][1] == ["<i>", "Dec"]
    assert area(parts["tray: frame"][0][:1]) == pytest.approx(300)  # the open cell is in the tray too
    data, warnings = fabrication.pieces_file(puzzle, ".3mf")
    assert [name for name, _ in read_3mf(data)] == ['<b a="&">\\x00'] and "paint" in warnings[0]


@pytest.mark.parametrize(("low", "high", "made"), [(2, 2, 2), (0, 3, 3), (0, 9, 4), (0, None, 4)])
def test_there_are_as_many_copies_as_a_tiling_can_use(low, high, made):
    puzzle = one_piece(SQUARE, [(0, 0), (0, 1)], low=low, high=high)
    puzzle = replace(puzzle, board=one_piece(SQUARE, list(itertools.product(range(3), repeat=2))).board)
    data, warnings = fabrication.pieces_file(puzzle, ".stl")
    assert len(shells(read_stl(data))) == made and len(warnings) == (high is None)


@pytest.mark.parametrize(
    ("lattice", "cells", "warning"),
    [
        ("square", [(0, 0), (1, 1)], "only by edges"),
        ("cube", [(0, 0, 0), (0, 0, 1), (1, 1, 1)], "only by edges"),
        ("triangle", [(0, 0), (0, 2)], "only by edges"),
        ("square", [(0, 0), (1, 1), (1, 3)], "3 separate parts"),
        ("sphere", [(0, 0, 0), (0, 1, 1)], "2 separate parts"),
    ],
)
def test_a_piece_that_would_fall_apart_gets_a_warning(lattice, cells, warning):
    puzzle = one_piece(LATTICES[lattice], cells)
    data, [said] = fabrication.pieces_file(puzzle, ".stl")
    assert warning in said and "piece A" in said and len(shells(read_stl(data))) > 1
    assert fabrication.solution_file(puzzle, [Placement("A", tuple(cells))], ".stl")[1] == [said]


def test_flat_pieces_of_cubes_can_be_cut_and_others_cannot():
    standing = one_piece(CUBE, [(0, 0, 0), (1, 0, 0), (1, 0, 1)])
    document, [warning] = fabrication.pieces_file(standing, ".svg", 10, 0)
    assert area(next(outlines(document))[1]) == pytest.approx(300) and "10 mm thick" in warning
    with pytest.raises(dlx.InputError, match="several layers"):
        fabrication.pieces_file(standing, ".svg", tray=True)


DOMINO = one_piece(SQUARE, [(0, 0), (0, 1)])


@pytest.mark.parametrize(
    ("puzzle", "name", "arguments", "reason"),
    [
        (one_piece(CUBE, [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1)]), "a.svg", {}, "piece A is not flat"),
        (one_piece(SPHERE, [(0, 0, 0)]), "a.svg", {}, "balls cannot be cut"),
        (replace(DOMINO, wrap="torus"), "a.stl", {"tray": True}, "torus"),
        (one_piece(SQUARE, [(0, 0), (0, 10**9)]), "a.stl", {}, "cells long"),
        (one_piece(SQUARE, [(0, 0)], low=10**6, high=10**6), "a.stl", {}, "over the limit"),
        (one_piece(SPHERE, [(0, 0, x) for x in range(151)]), "a.3mf", {}, "151 balls"),
        (DOMINO, "a.obj", {}, r"\.stl, \.3mf, \.svg"),
        *(
            (DOMINO, "a.stl", {"cell": cell}, "the cell must")
            for cell in (0, -1, math.nan, math.inf, "9", True)
        ),
        *((DOMINO, "a.3mf", {"clearance": gap}, "from 0 to 2 mm") for gap in (-0.1, 2.1, math.nan)),
    ],
)
def test_what_cannot_be_made_is_refused_with_the_reason(puzzle, name, arguments, reason, tmp_path):
    (tmp_path / name).write_text("old")
    with pytest.raises(dlx.InputError, match=f"{name}.*{reason}"):
        fabrication.write_pieces(puzzle, tmp_path / name, **arguments)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_solution_is_refused_before_the_search(monkeypatch):
    fabrication.check(DOMINO, "a.STL")
    with pytest.raises(dlx.InputError, match="cylinder"):
        fabrication.check(replace(DOMINO, wrap="cylinder"), "a.stl")
    monkeypatch.setitem(sys.modules, "manifold3d", None)
    with pytest.raises(dlx.InputError, match=r"\[make\]"):
        fabrication.check(DOMINO, "a.stl")


@pytest.mark.parametrize("ending", fabrication.ENDINGS)
def test_a_run_that_is_stopped_writes_nothing(ending, tmp_path):
    cancel = threading.Event()
    cancel.set()
    with Limits(cancel=cancel), pytest.raises(dlx.Stopped):
        fabrication.write_pieces(DOMINO, tmp_path / f"a{ending}")
    assert not any(tmp_path.iterdir())


def test_labels_are_outlines_and_cuts_are_hairlines():
    calendar = puzzles.load("a-puzzle-a-day").puzzle
    document, _ = fabrication.pieces_file(calendar, ".svg", 20, 0, True)
    paths = list(ET.fromstring(document).iter(f"{SVG}path"))
    labels = {path.get("aria-label"): path.get("d") for path in paths if path.get("aria-label")}
    assert b"<text" not in document and len(labels) == 43
    assert [labels[day].count("Z") for day in ("1", "10", "18")] == [1, 3, 4]  # their closed curves
    assert {path.get("stroke-width") for path in paths if path.get("stroke") == "#ff0000"} == {"0.025"}
