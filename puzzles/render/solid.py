"""Isometric scenes of cubes: put together, and taken apart.

Layers go up, columns to the front right and rows to the front left, so a layer seen from above is the
layer as it is drawn flat. A cube shows as a hexagon of six triangles, two to a face, on a grid of integers;
a nearer cube simply takes over the triangles of a farther one.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from puzzles.geometry.lattice import Cell, Point
from puzzles.render import palette
from puzzles.render.look import Look
from puzzles.render.outline import middle, trace
from puzzles.render.panel import Laid, Patch
from puzzles.render.scene import Lines, Mark, Moved, Scene, Shape, flow

_MOST_EXPLODED = 40  # more pieces than this make a cloud, and are easier to follow in rows
Corner = tuple[int, int]
Triangle = tuple[Corner, ...]


class _Face(NamedTuple):
    axis: int
    rim: tuple[Corner, Corner, Corner]  # its corners on the hexagon, clockwise; the fourth is the center
    light: tuple[str, float]


_TOP = _Face(0, ((-1, -1), (0, -2), (1, -1)), (palette.PAPER, 0.22))
_LEFT = _Face(1, ((0, 2), (-1, 1), (-1, -1)), (palette.PAPER, 0.0))
_RIGHT = _Face(2, ((1, -1), (1, 1), (0, 2)), (palette.INK, 0.22))


def assembled(pieces: Sequence[Laid], colors: Sequence[str], unit: float, look: Look | None = None) -> Scene:
    """The pieces where they lie. With a `look`, each has its label on its highest cube."""
    centers = [_center(cell) for laid in pieces for cell in laid.cells]
    columns, rows = zip(*centers, strict=True)
    left, top = min(columns) - 1, min(rows) - 2

    def point(corner: Point) -> Point:
        return _scaled((corner[0] - left, corner[1] - top), unit)

    marks: list[Mark] = []
    for (owner, face, _), triangles in _visible(pieces).items():
        rings, seams = trace(triangles)
        color, edge = palette.mix(colors[owner], *face.light), palette.edge_of(colors[owner])
        outline = [[point(corner) for corner in ring] for ring in rings]
        joints = [(point(a), point(b)) for a, b in seams if not _is_diagonal(a, b, face)]
        marks.append(Shape(outline, color, edge, max(unit / 28, 0.7), piece=pieces[owner].piece))
        marks.append(Lines(joints, palette.mix(color, edge, 0.45), unit / 45))
    for laid, color in zip(pieces, colors, strict=True):
        x, y = _center(max(laid.cells))
        ground = palette.mix(color, *_TOP.light)
        marks += look.label(laid.piece, point((x, y - 1)), 1.1 * unit, ground) if look else []
    return Scene(*point((max(columns) + 1, max(rows) + 2)), marks)


def exploded(pieces: Sequence[Laid], unit: float, look: Look) -> Scene:
    """Each piece as it lies, moved away from the middle until none hides another."""
    pieces = sorted(pieces, key=lambda laid: sorted(laid.cells))

    @cache
    def alone(piece: str, cells: frozenset[Cell]) -> Scene:
        return assembled([Patch(piece, cells)], [look.color(piece)], unit, look)

    scenes = [alone(laid.piece, _at_origin(laid)) for laid in pieces]
    if len(pieces) > _MOST_EXPLODED:
        return flow(scenes, unit / 2, drop=0.5)
    corners = [_scaled(corner, unit) for corner in _parted([[*map(_center, p.cells)] for p in pieces])]
    left, top = map(min, zip(*corners, strict=True))
    marks = [Moved(scene, (x - left, y - top)) for scene, (x, y) in zip(scenes, corners, strict=True)]
    width = max(mark.to[0] + mark.scene.width for mark in marks)
    return Scene(width, max(mark.to[1] + mark.scene.height for mark in marks), marks)


def _at_origin(laid: Laid) -> frozenset[Cell]:
    """Copies that lie the same way are equal here, and are drawn only once."""
    z, y, x = min(laid.cells)
    return frozenset((layer - z, row - y, column - x) for layer, row, column in laid.cells)


def _parted(pieces: Sequence[Sequence[Corner]]) -> list[Corner]:
    """Push the pieces outward, the innermost first. Gives the top left of each one's cube centers."""
    heart = middle([center for centers in pieces for center in centers])
    offsets = [(x - heart[0], y - heart[1]) for x, y in map(middle, pieces)]
    near = [(x, y) for x in range(-2, 3) for y in range(-4, 5) if abs(x) + abs(y) <= 5]
    taken: set[Corner] = set()
    corners = {}
    for index in sorted(range(len(pieces)), key=lambda index: math.hypot(*offsets[index])):
        dx, dy = offsets[index] if any(offsets[index]) else (0, -1)
        stretch = 1.0
        while not taken.isdisjoint(moved := _shifted(pieces[index], dx * stretch, dy * stretch)):
            stretch += 0.5 / math.hypot(dx, dy)
        taken.update((x + a, y + b) for x, y in moved for a, b in near)
        corners[index] = min(x for x, _ in moved), min(y for _, y in moved)
    return [corners[index] for index in range(len(pieces))]


def _shifted(centers: Sequence[Corner], dx: float, dy: float) -> list[Corner]:
    return [(x + round(dx), y + round(dy)) for x, y in centers]


def _visible(pieces: Sequence[Laid]) -> dict[tuple[int, _Face, int], list[Triangle]]:
    """The triangles that show, gathered by piece, by the way they face and by their plane."""
    cubes = sorted((sum(cell), cell, owner) for owner, laid in enumerate(pieces) for cell in laid.cells)
    front = {}
    for _, cell, owner in cubes:
        x, y = center = _center(cell)
        for face in (_TOP, _LEFT, _RIGHT):
            a, b, c = ((x + dx, y + dy) for dx, dy in face.rim)
            for triangle in ((center, a, b), (center, b, c)):
                front[frozenset(triangle)] = (owner, face, cell[face.axis]), triangle
    regions: dict[tuple[int, _Face, int], list[Triangle]] = defaultdict(list)
    for region, triangle in front.values():
        regions[region].append(triangle)
    return regions


def _is_diagonal(a: Point, b: Point, face: _Face) -> bool:
    """Whether a seam merely parts the two triangles of one face."""
    dx, dy = face.rim[1]
    return (b[0] - a[0]) * dy == (b[1] - a[1]) * dx


def _center(cell: Cell) -> Corner:
    layer, row, column = cell
    return column - row, column + row - 2 * layer


def _scaled(corner: Point, unit: float) -> Point:
    return corner[0] * unit * math.sqrt(3) / 2, corner[1] * unit / 2
