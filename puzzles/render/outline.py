"""The outline of a group of polygons whose shared corners are exactly equal, and some plane geometry."""

import math
from collections.abc import Iterable, Iterator, Sequence

from puzzles.geometry import Point

Edge = tuple[Point, Point]


def trace(polygons: Iterable[Sequence[Point]]) -> tuple[list[list[Point]], list[Edge]]:
    """The rings around a union of clockwise polygons, and the seams inside it.

    Outer rings run clockwise and rings around holes the other way. Polygons that meet only at a corner are
    not joined there.
    """
    following: dict[Edge, Edge] = {}
    for corners in polygons:
        edges = [(corner, after) for _, corner, after in triples(corners)]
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
    cross = (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0])
    return abs(cross) > 0.01  # sides are over 0.2 long


def triples(ring: Sequence[Point]) -> Iterator[tuple[Point, Point, Point]]:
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


def shrunk(ring: Sequence[Point], factor: float) -> list[Point]:
    """The ring, scaled about its middle."""
    mx, my = middle(ring)
    return [(mx + (x - mx) * factor, my + (y - my) * factor) for x, y in ring]


def encloses(ring: Sequence[Point], point: Point) -> bool:
    """Whether a point lies within a convex ring."""
    x, y = point
    sides = [(b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0]) for a, b, _ in triples(ring)]
    return min(sides) > -1e-6 or max(sides) < 1e-6


def area(ring: Sequence[Point]) -> float:
    """Positive where the ring runs clockwise."""
    return sum(x * (after[1] - before[1]) for before, (x, _), after in triples(ring)) / 2


def middle(points: Sequence[Point]) -> Point:
    """The mean of some points."""
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)
