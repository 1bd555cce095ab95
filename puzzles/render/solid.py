"""Scenes of solids, seen from above and to the right: put together, and taken apart.

Cells are drawn from the farthest center to the nearest. That is exact, since the plane midway between any two
centers parts their cells.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from dlx import limits
from puzzles.geometry import Cell, Cells, Lattice, Point, moved
from puzzles.render import palette, space
from puzzles.render.look import SPOT, Body
from puzzles.render.outline import encloses, middle, shrunk
from puzzles.render.scene import Disc, Lines, Mark, Moved, Polygon, Scene, flow
from puzzles.render.space import Vector, dot, position

_MOST_EXPLODED = 40  # more pieces than this make a cloud, and are easier to follow in rows
_CELL_RADIUS = 0.87  # no cell reaches farther from its center


class Camera:
    """A parallel projection, with `unit` pixels to an edge."""

    def __init__(self, lattice: Lattice, unit: float) -> None:
        a, b = math.radians(space.yaw(lattice)), math.radians(space.PITCH)
        self.lattice, self.unit = lattice, unit
        self._right = math.cos(a), math.sin(a), 0
        self._down = math.sin(a) * math.sin(b), -math.cos(a) * math.sin(b), -math.cos(b)
        self.eye = math.sin(a) * math.cos(b), -math.cos(a) * math.cos(b), math.sin(b)

    def point(self, vector: Vector) -> Point:
        return self.unit * dot(vector, self._right), self.unit * dot(vector, self._down)

    def center(self, cell: Cell) -> Point:
        return self.point(position(self.lattice, cell))

    def lit(self, color: str, normal: Vector) -> str:
        """Light falls from above, and from the left."""
        if normal[2] > 0.5:
            return palette.mix(color, palette.PAPER, 0.22)
        return palette.mix(color, palette.INK, round(0.1 + 0.18 * max(dot(normal, self._right), -0.5), 2))


class _Sprite(NamedTuple):
    """A face or a ball, as it shows."""

    depth: float
    owner: int
    cell: Cell | None  # none for what joins two balls
    ring: Sequence[Point]
    marks: list[Mark]  # of a face, its edges come last
    squareness: float  # 1 if it faces the eye


class _Nearer:
    """The sprites that have been met so far, going away from the eye."""

    def __init__(self, unit: float) -> None:
        self._unit = unit
        self._by_square: dict[Point, list[_Sprite]] = defaultdict(list)  # that holds the sprite's middle

    def add(self, sprite: _Sprite) -> None:
        x, y = middle(sprite.ring)
        self._by_square[x // self._unit, y // self._unit].append(sprite)

    def hiding(self, sprite: _Sprite) -> set[int]:
        """The owners of those that hide the middle of this one."""
        unit, (x, y) = self._unit, middle(sprite.ring)
        squares = [(x // unit + a, y // unit + b) for a in (-1, 0, 1) for b in (-1, 0, 1)]
        around = [near for square in squares for near in self._by_square[square]]
        probes = [(x + a * unit, y + b * unit) for a in (-0.1, 0.1) for b in (-0.1, 0.1)]
        return {near.owner for near in around if any(encloses(near.ring, probe) for probe in probes)}


def assembled(
    bodies: Sequence[Body], camera: Camera, over: Sequence[Polygon] = (), glass: Sequence[Body] = ()
) -> Scene:
    """The pieces where they lie, each with its label if any of it shows, and some shapes over them.

    Those of `glass` hide nothing: their faces go behind all the others, and only their edges stay in place.
    """
    filled = {cell for body in bodies for cell in body.cells}
    sprites, panes = _sprites(bodies, camera, filled), _sprites(glass, camera, ())
    edges = [pane._replace(marks=pane.marks[-1:]) for pane in panes]
    in_order = [*panes, *sorted([*sprites, *edges], key=lambda sprite: sprite.depth)]
    marks = [mark for sprite in in_order for mark in sprite.marks]
    marks += _labels(bodies, sprites, camera.unit)
    rings = [sprite.ring for sprite in in_order] + [ring for shape in over for ring in shape.rings]
    xs, ys = zip(*(point for ring in rings for point in ring), strict=True)
    inner = Scene(0, 0, [*marks, *over])
    return Scene(max(xs) - min(xs), max(ys) - min(ys), [Moved(inner, (-min(xs), -min(ys)))])


def hiders(others: Sequence[Body], sought: Sequence[Body], camera: Camera) -> set[int]:
    """Which of the `others` are in front of the `sought`, if less than half of those would show."""
    sprites = _sprites(others, camera, ())
    own = _sprites(sought, camera, {cell for body in sought for cell in body.cells})
    sprites += [sprite._replace(owner=-1) for sprite in own]
    nearer, covers = _Nearer(camera.unit), []
    for sprite in sorted(sprites, key=lambda sprite: -sprite.depth):
        if sprite.owner < 0 and -1 not in (owners := nearer.hiding(sprite)):
            covers.append(owners)
        nearer.add(sprite)
    return set().union(*covers) if 2 * covers.count(set()) < len(covers) else set()


def _sprites(bodies: Sequence[Body], camera: Camera, filled: Collection[Cell]) -> list[_Sprite]:
    """The farthest first. A face that lies against a `filled` cell is left out."""
    sprites: list[_Sprite] = []
    for owner, body in enumerate(bodies):
        limits.check()
        sprites += (
            _balls(body, owner, camera) if camera.lattice.balls else _faces(body, owner, camera, filled)
        )
    return sorted(sprites, key=lambda sprite: sprite.depth)


def _faces(body: Body, owner: int, camera: Camera, filled: Collection[Cell]) -> Iterator[_Sprite]:
    lattice, weight = camera.lattice, max(body.weight(camera.unit), 0.9)
    shape, home = space.at_origin(lattice, body.cells)
    for facet in space.surface(lattice, shape):
        face = space.faces(lattice, facet.cell)[facet.number]
        if (squareness := dot(face.normal, camera.eye)) <= 0:
            continue
        cell = moved(facet.cell, home)
        if face.step and moved(cell, face.step) in filled:
            continue
        center, fill = position(lattice, cell), camera.lit(body.fill, face.normal)
        ring = [camera.point(space.plus(center, corner)) for corner in face.corners]
        edges = zip(ring, [*ring[1:], ring[0]], facet.creases, strict=True)
        seam = palette.mix(fill, body.edge, 0.4)
        marks: list[Mark] = [Polygon([ring], fill, seam, camera.unit / 45, piece=body.name)]
        if cell in body.spots:
            marks.append(Polygon([shrunk(ring, SPOT)], body.spots[cell], body.edge, camera.unit / 50))
        marks.append(Lines([(a, b) for a, b, crease in edges if crease], body.edge, weight))
        yield _Sprite(dot(center, camera.eye), owner, cell, ring, marks, squareness)


def _balls(body: Body, owner: int, camera: Camera) -> Iterator[_Sprite]:
    lattice, weight = camera.lattice, body.weight(camera.unit)
    balls: list[tuple[Cell | None, Vector, float]] = [
        (c, position(lattice, c), space.BALL) for c in body.cells
    ]
    for pair in space.joints(lattice, body.cells):
        balls.append((None, space.mean([position(lattice, cell) for cell in pair]), space.NECK))
    for cell, center, size in balls:
        (x, y), radius = camera.point(center), size * camera.unit
        marks: list[Mark] = [Disc((x, y), radius, body.fill, body.edge, weight, body.name)]
        if cell is not None:
            shine = palette.mix(body.fill, palette.PAPER, 0.25)
            marks.append(Disc((x - 0.14 * radius, y - 0.17 * radius), 0.66 * radius, shine))
        if cell is not None and cell in body.spots:
            marks.append(Disc((x, y), SPOT * radius, body.spots[cell], body.edge, camera.unit / 50))
        ring = [
            (x + radius * math.cos(k * math.pi / 6), y + radius * math.sin(k * math.pi / 6))
            for k in range(12)
        ]
        yield _Sprite(dot(center, camera.eye), owner, cell, ring, marks, 1)


def _labels(bodies: Sequence[Body], sprites: Sequence[_Sprite], unit: float) -> Iterator[Mark]:
    """Each piece's label, on its broadest and nearest face that nothing hides."""
    nearer = _Nearer(unit)
    best: dict[int, tuple[float, list[Mark]]] = {}
    for sprite in reversed(sprites):
        body, breadth = bodies[sprite.owner], round(sprite.squareness, 2)
        is_better = body.label and breadth > best.get(sprite.owner, (0.3,))[0]
        if is_better and sprite.cell is not None and not nearer.hiding(sprite):
            best[sprite.owner] = breadth, [*body.lettering(sprite.cell, middle(sprite.ring), 1.05 * unit)]
        nearer.add(sprite)
    return (mark for _, marks in best.values() for mark in marks)


def exploded(bodies: Sequence[Body], camera: Camera) -> Scene:
    """Each piece as it lies, moved away from the middle until none hides another."""
    bodies = sorted(bodies, key=lambda body: sorted(body.cells))
    if len(bodies) > _MOST_EXPLODED:
        return flow([*_each_alone(bodies, camera)], camera.unit / 2, drop=0.5)
    scenes, corners = [assembled([body], camera) for body in bodies], []
    pushes = _pushes([[*map(camera.center, body.cells)] for body in bodies], camera.unit / 2)
    for scene, (dx, dy) in zip(scenes, pushes, strict=True):
        [(x, y)] = [mark.to for mark in scene.marks if isinstance(mark, Moved)]
        corners.append((dx - x, dy - y))
    left, top = map(min, zip(*corners, strict=True))
    marks = [Moved(scene, (x - left, y - top)) for scene, (x, y) in zip(scenes, corners, strict=True)]
    width = max(mark.to[0] + mark.scene.width for mark in marks)
    return Scene(width, max(mark.to[1] + mark.scene.height for mark in marks), marks)


def _each_alone(bodies: Sequence[Body], camera: Camera) -> Iterator[Scene]:
    """Copies that lie the same way are drawn only once."""
    drawn: dict[tuple[Cells, object], Scene] = {}
    for body in bodies:
        spots = tuple(body.spots.get(cell) for cell in sorted(body.cells))
        key = space.at_origin(camera.lattice, body.cells)[0], (body.name, body.fill, body.fixed, spots)
        if key not in drawn:
            drawn[key] = assembled([body], camera)
        yield drawn[key]


def _pushes(pieces: Sequence[Sequence[Point]], grain: float) -> list[Point]:
    """How far to push each piece outward, the innermost first. Room is kept on a grid of half edges."""
    heart = middle([center for centers in pieces for center in centers])
    outward = [(x - heart[0], y - heart[1]) for x, y in map(middle, pieces)]
    near = [(x, y) for x in range(-5, 6) for y in range(-5, 6) if math.hypot(x, y) < 4 * _CELL_RADIUS + 1.2]
    taken: set[tuple[int, int]] = set()
    pushes = {}
    for index in sorted(range(len(pieces)), key=lambda index: math.hypot(*outward[index])):
        squares = {(round(x / grain), round(y / grain)) for x, y in pieces[index]}
        angle = math.atan2(outward[index][1], outward[index][0])
        distance = 0.5 * math.hypot(*outward[index]) / grain
        while True:
            limits.check()
            dx, dy = round(distance * math.cos(angle)), round(distance * math.sin(angle))
            if taken.isdisjoint((x + dx, y + dy) for x, y in squares):
                break
            distance += 1
        taken.update((x + dx + a, y + dy + b) for x, y in squares for a, b in near)
        pushes[index] = dx * grain, dy * grain
    return [pushes[index] for index in range(len(pieces))]
