"""Writing a puzzle as a BurrTools `.xmpuzzle` file of one problem."""

import gzip
import re
from collections import Counter
from colorsys import hsv_to_rgb
from dataclasses import replace
from itertools import product
from math import prod
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from dlx import InputError
from dlx.errors import warn
from puzzles.checks import shown
from puzzles.files.burrtools.grids import lattice_of_grid, positions_of
from puzzles.files.burrtools.reader import MOST_BYTES
from puzzles.geometry import Shape
from puzzles.geometry.lattice import BurrToolsGrid, Lattice
from puzzles.geometry.lattices import layered
from puzzles.model import Piece, Puzzle

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_MOST_POSITIONS = MOST_BYTES // 4
_LARGEST = 2**16 - 1  # BurrTools drops the higher bits of a count


def dumps(puzzle: Puzzle) -> bytes:
    lattice, grid = _solid_lattice(puzzle.lattice)
    _check(puzzle)
    if puzzle.labels:
        warn("a BurrTools file has no labels")
    used = {*puzzle.board.colors.values(), *(color for piece in puzzle.pieces for color in piece.colors)}
    # Colors from a BurrTools file keep their numbers; those of letters are numbered without gaps.
    colors = sorted(used - {0}) if puzzle.color_pairs is None else range(1, max(used, default=0) + 1)
    numbers = {color: number for number, color in enumerate(colors, 1)}
    root = Element("puzzle", version="2")
    SubElement(root, "gridType", type=str(grid.type))
    root.append(_palette(puzzle, numbers))
    shapes = SubElement(root, "shapes")
    for piece in puzzle.pieces:
        voxel = _voxel(piece.shape, piece.name, lattice, numbers)
        if piece.weight != 1:
            voxel.set("weight", str(piece.weight))
        shapes.append(voxel)
    shapes.append(_voxel(replace(puzzle.board, optional=puzzle.optional), "Result", lattice, numbers))
    SubElement(root, "problems").append(_problem(puzzle, numbers))
    SubElement(root, "comment").text = _NOT_IN_XML.sub("", puzzle.comment or "")
    indent(root)
    return gzip.compress(
        b'<?xml version="1.0"?>\n' + tostring(root, encoding="unicode").encode() + b"\n", mtime=0
    )


def _solid_lattice(lattice: Lattice) -> tuple[Lattice, BurrToolsGrid]:
    """A flat puzzle is written as a single layer."""
    solid = layered(lattice) or lattice
    if solid.burrtools is None:
        raise _refusal(f"the {lattice.name} lattice")
    return lattice_of_grid(solid.burrtools.type), solid.burrtools


def _check(puzzle: Puzzle) -> None:
    """Refuse what BurrTools would take for another puzzle."""
    if puzzle.allowed is not None:
        raise InputError("a BurrTools file cannot hold the test of `where`; write the matrix as .dlx")
    unknown = {
        f"a {puzzle.wrap}": puzzle.wrap,
        f"the rule {min(puzzle.rules, default='')!r}": puzzle.rules,
        f'the goal "{puzzle.goal}"': puzzle.goal in ("most", "cover"),
        'optional cells under the goal "fit"': puzzle.goal == "fit" and _has_both_kinds(puzzle.board),
        "placed pieces": puzzle.placed,
        "the key 'symmetric'": puzzle.symmetric,
        "a piece's cost": any(piece.cost is not None for piece in puzzle.pieces),
    }
    for what in filter(unknown.get, unknown):
        raise _refusal(what)
    for piece in puzzle.pieces:
        # On a board one layer thick, turning a flat piece in space is moving it freely in the plane.
        if piece.orientation_set != replace(piece, moves=puzzle.lattice.usual_moves).orientation_set:
            how = "BurrTools turns every piece in space and mirrors none"
            raise _refusal(f"the {piece.moves} moves of piece {shown(piece.name)}, since {how}")
    for name in (puzzle.name or "", *(piece.name for piece in puzzle.pieces)):
        if _NOT_IN_XML.search(name):
            raise _refusal(f"the control characters in the name {shown(name)}")


def _has_both_kinds(board: Shape) -> bool:
    """Of cells: optional and not. A symmetry must keep them, so they cannot all be written as optional."""
    return 0 < len(board.optional) < len(board)


def _refusal(what: str) -> InputError:
    return InputError(f"a BurrTools file cannot hold {what}; write .toml instead")


def _palette(puzzle: Puzzle, numbers: dict[int, int]) -> Element:
    """BurrTools wants a hue for each color. Only their numbers matter to packing, so any distinct hues do."""
    palette = Element("colors")
    for color, number in numbers.items():
        spread = (round(255 * part) for part in hsv_to_rgb((number - 1) / len(numbers), 0.7, 0.9))
        red, green, blue = map(str, puzzle.hues.get(color) or spread)
        SubElement(palette, "color", red=red, green=green, blue=blue)
    return palette


def _voxel(shape: Shape, name: str, lattice: Lattice, numbers: dict[int, int]) -> Element:
    positions = positions_of(shape, lattice)
    sides = (positions.max(axis=0) + 1).tolist()
    if prod(sides) > _MOST_POSITIONS:
        raise _refusal(f"a shape spread over more than {_MOST_POSITIONS:,} positions")
    marks = ["_"] * prod(sides)
    places = np.ravel_multi_index(tuple(positions.T), sides).tolist()
    for cell, place in zip(shape.cells, places, strict=True):
        mark = "+" if cell in shape.optional else "#"
        marks[place] = f"{mark}{numbers.get(shape.colors.get(cell, 0), '')}"
    z, y, x = map(str, sides)
    voxel = Element("voxel", x=x, y=y, z=z, name=name, type="0")
    voxel.text = "".join(marks)
    return voxel


def _problem(puzzle: Puzzle, numbers: dict[int, int]) -> Element:
    problem = Element("problem", name=puzzle.name or "", state="0")
    if puzzle.max_holes is not None:
        problem.set("maxHoles", str(puzzle.max_holes))
    if puzzle.separable:
        problem.set("separable", "true")  # BurrTools skips this; there, taking apart is up to the solver
    shapes = SubElement(problem, "shapes")
    stand_ins = _stand_ins(puzzle)
    for number, piece in enumerate(puzzle.pieces):
        shape = SubElement(shapes, "shape", {"id": str(number), **_count(piece, stand_ins)})
        if piece.group:
            shape.set("group", str(_short(piece.group, f"the group of piece {shown(piece.name)}")))
        for group, count in piece.shared_groups:
            SubElement(shape, "group", group=str(group), count=str(min(count, _LARGEST)))
    SubElement(problem, "result", id=str(len(puzzle.pieces)))
    bitmap = SubElement(problem, "bitmap")
    for above, beneath in product(numbers, repeat=2):
        if puzzle.may_meet(above, beneath):
            SubElement(bitmap, "pair", piece=str(numbers[above] - 1), result=str(numbers[beneath] - 1))
    return problem


def _stand_ins(puzzle: Puzzle) -> dict[tuple[int, int | None], int]:
    """By a piece's size and upper count: a count to write where that is `any`, or too large for BurrTools.

    Each allows as many copies as there is room for. Ranges stay ranges, since only they make `maxHoles`
    count; and among pieces of one size different counts stay different, since a symmetry must keep them.
    """
    highest: Counter[int] = Counter()  # that is written for a piece of each size
    unwritten = []
    for piece in puzzle.pieces:
        size = len(piece.cells)
        is_written = piece.high is not None and piece.high <= _LARGEST
        highest[size] = max(highest[size], (piece.high or 0) if is_written else piece.low)
        if not is_written and piece.low != piece.high:
            unwritten.append((size, piece.high))
    stand_ins = {}
    for size, high in dict.fromkeys(unwritten):
        highest[size] = max(highest[size] + 1, len(puzzle.board) // size)
        stand_ins[size, high] = highest[size]
    return stand_ins


def _count(piece: Piece, stand_ins: dict[tuple[int, int | None], int]) -> dict[str, str]:
    high = stand_ins.get((len(piece.cells), piece.high), piece.high or 0)
    _short(high, f"the count of piece {shown(piece.name)}")
    return {"count": str(high)} if piece.low == piece.high else {"min": str(piece.low), "max": str(high)}


def _short(number: int, what: str) -> int:
    if number > _LARGEST:
        raise _refusal(f"{what}, {number:,}, since BurrTools reads none past {_LARGEST:,}")
    return number
