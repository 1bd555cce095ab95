"""Shapes that read in two ways. Each is refused, with a plain spelling of both meanings."""

import json
from collections.abc import Sequence
from typing import Any

from dlx import InputError
from puzzles.geometry.drawing import draw
from puzzles.geometry.lattice import Cells, Lattice
from puzzles.geometry.lattices import usual_lattice
from puzzles.geometry.rows import abridged
from puzzles.geometry.shape import Shape

_MOST_SHOWN = 30  # parts or cells that a message spells out


def refuse_coordinates(grid: Sequence[Sequence[Any]], shape: Shape, named: Lattice | None) -> None:
    """`shape` is the flat `grid` of 0 and 1, read as a grid. `named` is the lattice, if one is known."""
    if _looks_like_cells(grid, named):
        cells = json.dumps([list(map(int, row)) for row in grid])
        drawing = draw(shape)
        as_grid = _one_line(drawing) if drawing else _as_cells(shape.cells)
        if len(shape.lattice.parts(shape.cells)) > 1:
            as_grid += f" (as a piece, {{shape = {as_grid}}})"
        raise InputError(
            f"{cells} may be the coordinates of cells, or a grid of 0 and 1. "
            f"For the coordinates write {{cells = {cells}}}; for the grid write {as_grid}"
        )


def _looks_like_cells(grid: Sequence[Sequence[Any]], named: Lattice | None) -> bool:
    """Whether a grid reads as different cells too, and as a grid has an empty row or falls apart.

    Coordinates nearly always include the origin, and nobody pads a grid of two columns with an empty row.
    """
    widths = {len(row) for row in grid}
    if widths not in ({2}, {3}) or len(set(map(tuple, grid))) < len(grid):
        return False
    if widths == {3} and not (_is_a_solid(grid) if named is None else named.dimensions == 3):
        return False
    ones = [(y, x) for y, row in enumerate(grid) for x, value in enumerate(row) if value]
    return not all(map(any, grid)) or len(usual_lattice(2).parts(ones)) > 1


def _is_a_solid(grid: Sequence[Sequence[Any]]) -> bool:
    """With no lattice named, rows of three pass for coordinates only as four or more joined cubes."""
    cubes = [tuple(map(int, row)) for row in grid]
    return len(cubes) >= 4 and len(usual_lattice(3).parts(cubes)) == 1


def refuse_parts(shape: Shape, name: str, count: object) -> None:
    """For a piece from a picture, which may hold several. `name` is its letter, if it has one."""
    parts = shape.lattice.parts(shape.cells)
    if len(parts) == 1:
        return
    counted = "" if count == 1 else f", count = {json.dumps(str(count))}"
    whole = f"{{shape = {_spelling(shape)}{counted}}}"
    each = [
        f"{{shape = {_spelling(Shape.of(shape.lattice, part))}{counted}}}" for part in parts[:_MOST_SHOWN]
    ]
    several = ", ".join(each) + (", ..." if len(parts) > _MOST_SHOWN else "")
    what = f"the piece {name}" if name else "the drawing"
    raise InputError(
        f"{what} is in {len(parts)} parts that are not connected. For {len(parts)} pieces, "
        f"draw each in a letter or a color of its own, or list the entries {several}. "
        f"For one piece whose parts move together, write the entry {whole}"
    )


def _spelling(shape: Shape) -> str:
    """A piece as it is written in a puzzle file."""
    lattice = shape.lattice.with_phase(0)
    piece = Shape(lattice, shape.moved_to(lattice))
    drawing = draw(piece)
    return _one_line(drawing) if drawing else _as_cells(piece.cells)


def _one_line(drawing: str) -> str:
    return abridged(drawing.replace("\n", "/"))


def _as_cells(cells: Cells) -> str:
    return f"{{cells = {json.dumps(cells) if len(cells) <= _MOST_SHOWN else '[...]'}}}"
