"""Pieces in space, for the pictures, the viewer and the solids to print.

Here x goes to the right, y to the back and z up, so a layer seen from above is the layer as it is drawn flat.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache
from operator import sub
from typing import NamedTuple

from puzzles.geometry import Cell, Cells, Lattice, moved

Vector = tuple[float, float, float]
PITCH = 30  # degrees above the horizon, from which a solid is first seen
BALL, NECK = 0.48, 0.27  # the radii of a ball, and of what joins it to the next


class Face(NamedTuple):
    """One face of a kind of cell. Its corners are measured from the cell's center."""

    normal: Vector
    corners: tuple[Vector, ...]
    step: Cell | None  # to the cell behind it; none above or below a flat lattice


class Facet(NamedTuple):
    """A face on the surface of a piece."""

    cell: Cell
    number: int  # among the faces of its cell
    creases: tuple[bool, ...]  # for the edge from each corner to the next: whether the surface bends there


def position(lattice: Lattice, cell: Cell) -> Vector:
    """The center of a cell."""
    x, y, z = lattice.centre(cell)
    return x, -y, z


def shift(lattice: Lattice, step: Cell) -> Vector:
    """How far a translation takes a cell."""
    return plus(position(lattice, step), position(lattice, (0,) * len(step)), -1)


def plus(a: Vector, b: Vector, times: float = 1) -> Vector:
    return a[0] + times * b[0], a[1] + times * b[1], a[2] + times * b[2]


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def mean(points: Sequence[Vector]) -> Vector:
    x, y, z = (sum(axis) / len(points) for axis in zip(*points, strict=True))
    return x, y, z


def unit_vector(vector: Vector) -> Vector:
    return plus((0, 0, 0), vector, 1 / math.hypot(*vector))


def at_origin(lattice: Lattice, cells: Collection[Cell]) -> tuple[Cells, Cell]:
    """The cells, sorted and slid next to the origin, and the translation that takes them back."""
    steps = (tuple(map(sub, min(cells), shift)) for shift in lattice.shifts)
    step = next(filter(lattice.is_translation, steps))
    return tuple(sorted(tuple(map(sub, cell, step)) for cell in cells)), step


def faces(lattice: Lattice, cell: Cell) -> tuple[Face, ...]:
    """The faces of a cell; a ball has none."""
    return _faces(lattice, lattice.kind_of(cell))


@lru_cache(maxsize=64)
def _faces(lattice: Lattice, kind: int) -> tuple[Face, ...]:
    cell = moved(lattice.kinds[kind].cell, lattice.shifts[lattice.phase])
    center, found = position(lattice, cell), []
    for other, points in () if lattice.balls else lattice.faces(cell):
        corners = tuple(plus((x, -y, z), center, -1) for x, y, z in points)
        step = None if other is None else tuple(map(sub, other, cell))
        found.append(Face(unit_vector(mean(corners)), corners, step))
    return tuple(found)


@lru_cache(maxsize=512)
def surface(lattice: Lattice, cells: Cells) -> tuple[Facet, ...]:
    """The faces that a piece does not share with itself."""
    inside = set(cells)
    edges = {
        (cell, number): _edges(position(lattice, cell), face)
        for cell in cells
        for number, face in enumerate(faces(lattice, cell))
        if face.step is None or moved(cell, face.step) not in inside
    }
    uses = Counter(edge for around in edges.values() for edge in around)
    return tuple(Facet(*face, tuple(uses[edge] == 1 for edge in around)) for face, around in edges.items())


def _edges(center: Vector, face: Face) -> list[tuple[float, ...]]:
    """Each edge as its midpoint and the face's normal, which two faces share just where they run on flat."""
    pairs = zip(face.corners, (*face.corners[1:], face.corners[0]), strict=True)
    return [tuple(round(x, 3) for x in (*plus(center, plus(a, b), 0.5), *face.normal)) for a, b in pairs]


def joints(lattice: Lattice, cells: Collection[Cell]) -> list[tuple[Cell, Cell]]:
    """The pairs of cells that touch."""
    inside = set(cells)
    return [(a, b) for a in sorted(inside) for b in lattice.neighbours(a) if a < b and b in inside]


@lru_cache(maxsize=16)
def yaw(lattice: Lattice) -> int:
    """From how many degrees right of the front a solid is first seen, so that no face is edge on."""
    sides = [face.normal for face in faces(lattice, lattice.first_cell) if abs(face.normal[2]) < 0.5]

    def narrowest(degrees: int) -> float:
        eye = math.sin(math.radians(degrees)), -math.cos(math.radians(degrees)), 0
        return round(min((abs(dot(eye, normal)) for normal in sides), default=1), 3)

    return max((30, 15), key=narrowest)
