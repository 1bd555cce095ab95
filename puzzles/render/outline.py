"""Cells as polygons, and the outline of a group of them.

Corners lie on a grid of integers, so that neighbours share them exactly; `Tile.step` turns them into lengths.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from puzzles.render.panel import Cell

Corner = tuple[int, int]
Edge = tuple[Corner, Corner]
Point = tuple[float, float]
P = TypeVar("P", bound=Point)


class Tile(NamedTuple):
    """How the cells of a flat lattice look."""

    corners: Callable[[int, int, int], Sequence[Corner]]  # of (row, column, up), clockwise
    step: Point  # the width and the height of one step of the grid, a square being 1 by 1


def _square(y: int, x: int, up: int) -> Sequence[Corner]:
    return (x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)


def _hexagon(row: int, x: int, up: int) -> Sequence[Corner]:
    y = 3 * row
    return (x + 1, y), (x + 2, y + 1), (x + 2, y + 3), (x + 1, y + 4), (x, y + 3), (x, y + 1)


def _triangle(y: int, x: int, up: int) -> Sequence[Corner]:
    if (x + y) % 2 == up:
        return (x + 1, y), (x + 2, y + 1), (x, y + 1)
    return (x, y), (x + 2, y), (x + 1, y + 1)


TILES = {
    "square": Tile(_square, (1, 1)),
    "cube": Tile(_square, (1, 1)),  # one layer
    "hex": Tile(_hexagon, (0.56, 0.56 / math.sqrt(3))),
    "triangle": Tile(_triangle, (0.7, 0.7 * math.sqrt(3))),
}


def polygon(lattice: str, cell: Cell, up: int) -> Sequence[Corner]:
    """The corners of a flat cell."""
    return TILES[lattice].corners(cell[0], cell[1], up)


def sides(corners: Sequence[Corner]) -> Iterator[Edge]:
    """The edges of a polygon, in order."""
    return zip(corners, (*corners[1:], corners[0]), strict=True)


def trace(polygons: Iterable[Sequence[Corner]]) -> tuple[list[list[Corner]], list[Edge]]:
    """The rings around a union of clockwise polygons, and the seams inside it.

    Outer rings run clockwise and rings around holes the other way. Polygons that meet only at a corner are
    not joined there.
    """
    following: dict[Edge, Edge] = {}
    for corners in polygons:
        edges = list(sides(corners))
        following.update(zip(edges, (*edges[1:], edges[0]), strict=True))
    seams = [(a, b) for a, b in following if a < b and (b, a) in following]
    border = {(a, b): None for a, b in following if (b, a) not in following}
    rings = []
    while border:
        edge, _ = border.popitem()
        ring = [edge[0]]
        while (edge := _next_on_border(edge, following)) in border:
            del border[edge]
            ring.append(edge[0])
        rings.append([b for a, b, c in triples(ring) if _turns(a, b, c)])
    return rings, seams


def _next_on_border(edge: Edge, following: dict[Edge, Edge]) -> Edge:
    """Swing around the edge's end, across seams, to the next edge that has no neighbour."""
    a, b = following[edge]
    while (b, a) in following:
        a, b = following[b, a]
    return a, b


def _turns(a: Point, b: Point, c: Point) -> bool:
    return (b[0] - a[0]) * (c[1] - b[1]) != (b[1] - a[1]) * (c[0] - b[0])


def triples(ring: Sequence[P]) -> Iterator[tuple[P, P, P]]:
    """Each point of a ring between its two neighbours."""
    return zip((ring[-1], *ring[:-1]), ring, (*ring[1:], ring[0]), strict=True)


def direction(start: Point, end: Point) -> Point:
    """The vector of length 1 from `start` to `end`."""
    length = math.dist(start, end)
    return (end[0] - start[0]) / length, (end[1] - start[1]) / length


def inset(ring: Sequence[Point], distance: float) -> list[Point]:
    """The ring with every edge moved this far into the shape."""
    moved = []
    for before, corner, after in triples(ring):
        (ax, ay), (bx, by) = direction(before, corner), direction(corner, after)
        reach = distance / (1 + ax * bx + ay * by)
        moved.append((corner[0] - (ay + by) * reach, corner[1] + (ax + bx) * reach))
    return moved


def middle(points: Sequence[Point]) -> Point:
    """The mean of some points."""
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
