"""The sections and solids of pieces and trays. x goes to the right, y to the back and z up.

A piece loses the clearance on each face and keeps its sharp edges, so it lies within its cells.
"""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

import numpy as np
from manifold3d import CrossSection, JoinType, Manifold, OpType

from dlx import InputError, limits
from puzzles.fabrication.request import Sizes
from puzzles.geometry import Cell, Lattice
from puzzles.render import space
from puzzles.render.outline import inset, trace

_SEGMENTS = 40  # round a ball
_ROD = 0.55  # of a ball's radius. Rods of different pieces are at least 0.7 cells apart, axis to axis.
_DIMPLE = 0.2  # of a cell: how deep a ball lies in its tray, which keeps the tray under the rods
_BATCH = 6


def section(lattice: Lattice, cells: Iterable[Cell], sizes: Sizes) -> CrossSection:
    """The outline of some cells of one layer, less the clearance."""
    if lattice.has_bars and sizes.clearance > sizes.cell / 20:
        raise InputError(f"for a {lattice.noun}, the clearance may be a twentieth of the cell at most")
    rings, _ = trace(lattice.polygons(set(cells)))
    smaller = (inset(ring, sizes.clearance / sizes.cell) for ring in rings)
    return CrossSection([np.array(ring[::-1]) * (sizes.cell, -sizes.cell) for ring in smaller])


def piece(lattice: Lattice, cells: Collection[Cell], sizes: Sizes) -> Manifold:
    """The piece where it lies."""
    parts = _balls_and_rods(lattice, cells, sizes) if lattice.balls else _slabs(lattice, cells, sizes)
    return _union(parts, sizes)


def _slabs(lattice: Lattice, cells: Collection[Cell], sizes: Sizes) -> Iterator[Manifold]:
    """Each layer, less the clearance above and below; and a post to the next layer where both have cells."""
    layers: dict[int, set[Cell]] = defaultdict(set)
    for cell in cells:
        layers[cell[0] if lattice.dimensions == 3 else 0].add(cell[-2:])
    edge, gap = sizes
    for layer, flat in sorted(layers.items()):
        yield _extruded(section(lattice.layer, flat, sizes), layer * edge + gap, (layer + 1) * edge - gap)
        if shared := flat & layers.get(layer + 1, set()):
            yield _extruded(section(lattice.layer, shared, sizes), (layer + 0.5) * edge, (layer + 1.5) * edge)


def _balls_and_rods(lattice: Lattice, cells: Collection[Cell], sizes: Sizes) -> Iterator[Manifold]:
    """Balls touch at a point at best, so a rod joins each two that are neighbours."""
    radius = sizes.cell / 2 - sizes.clearance
    ball = Manifold.sphere(radius, _SEGMENTS)
    rod = Manifold.cylinder(sizes.cell, _ROD * radius, quality=_SEGMENTS // 2 + 1).rotate((0, 0, 7))
    yield from (ball.translate(_center(lattice, cell, sizes)) for cell in sorted(cells))
    for start, end in space.joints(lattice, cells):
        x, y, z = space.plus(space.position(lattice, end), space.position(lattice, start), -1)
        turned = rod.rotate((0, math.degrees(math.acos(z)), math.degrees(math.atan2(y, x))))
        yield turned.translate(_center(lattice, start, sizes))


def wall(sizes: Sizes) -> float:
    """The thickness of a tray's wall; its floor has half of that."""
    return 0.4 * sizes.cell


def frame(lattice: Lattice, cells: Collection[Cell], sizes: Sizes) -> tuple[CrossSection, CrossSection]:
    """The outside of a tray from above, and its hollow, which is wider than the board by the clearance."""
    board = section(lattice.layer, {cell[-2:] for cell in cells}, sizes._replace(clearance=0))
    outside = board.hull().offset(sizes.clearance + wall(sizes), JoinType.Round, quality=24)
    return outside, board.offset(sizes.clearance, JoinType.Miter, 3).simplify(1e-5 * sizes.cell)


def tray(lattice: Lattice, cells: Collection[Cell], sizes: Sizes) -> Manifold:
    """An open box as high as the board, or for balls a plate with a dimple for each of the lowest layer."""
    heights = [sizes.cell * (space.position(lattice, cell)[2] - 0.5) for cell in cells]
    floor = min(heights) - sizes.clearance
    if not lattice.balls:
        outside, hollow = frame(lattice, cells, sizes)
        top = max(heights) + sizes.cell
        block = _extruded(outside, floor - wall(sizes) / 2, top)
        return _tidied(block - _extruded(hollow, floor, top + sizes.cell), sizes)
    lowest = min(cell[0] for cell in cells)
    centers = [_center(lattice, cell, sizes) for cell in sorted(cells) if cell[0] == lowest]
    rim = CrossSection.circle(sizes.cell / 2 + wall(sizes), 24)
    outside = CrossSection.batch_hull([rim.translate(center[:2]) for center in centers])
    plate = _extruded(outside, floor - wall(sizes) / 2, floor + _DIMPLE * sizes.cell)
    dimple = Manifold.sphere(sizes.cell / 2 + sizes.clearance, _SEGMENTS)
    return _tidied(plate - _union(map(dimple.translate, centers), sizes), sizes)


def _center(lattice: Lattice, cell: Cell, sizes: Sizes) -> space.Vector:
    return space.plus((0, 0, 0), space.position(lattice, cell), sizes.cell)


def _extruded(outline: CrossSection, bottom: float, top: float) -> Manifold:
    return outline.extrude(top - bottom).translate((0, 0, bottom))


def _union(parts: Iterable[Manifold], sizes: Sizes) -> Manifold:
    """A few at a time, since the limits cannot be checked while the library works."""
    solids = []
    for part in parts:
        limits.check()
        solids.append(part)
    while len(solids) > 1:
        batches = [solids[start : start + _BATCH] for start in range(0, len(solids), _BATCH)]
        solids = []
        for batch in batches:
            limits.check()
            solids.append(Manifold.batch_boolean(batch, OpType.Add))
            solids[-1].status()  # until it is asked something, the library only notes what to do
    return _tidied(solids[0], sizes)


def _tidied(solid: Manifold, sizes: Sizes) -> Manifold:
    """Without the slivers whose corners would fall together in a file."""
    limits.check()
    return solid.as_original().simplify(1e-4 * sizes.cell)
