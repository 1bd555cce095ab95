"""A solid as the plain data that viewer.js shows.

view         the yaw and pitch from which it is first seen, in degrees
solids       for each kind of cell, its faces: a normal, and corners measured from the cell's center
pieces       name, label, color, and whether it is `fixed`: laid in advance;
             cells as [x, y, z, solid, a bit for each face that shows, color or null];
             balls as [x, y, z, radius, color or null]; and `out`, which takes it clear of all the others
labels       text at a point
moves        pieces, the vector `by`, and the step in words, forward as `text` and backward as `undo`
frames       the ball [x, y, z, radius] to have in sight before each move, and after the last
pulledFrame  the same, when the pieces are pulled apart
"""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dlx import limits
from puzzles.geometry import Lattice
from puzzles.render import space
from puzzles.render.figure import empty_board
from puzzles.render.look import Body, Look
from puzzles.render.panel import Panel, piece_names
from puzzles.render.steps import Step
from puzzles.render.symbols import printable, shortened

Floats = NDArray[np.float64]


def model(panel: Panel, steps: Sequence[Step], color_by: str | None) -> dict[str, Any]:
    """The pieces on a board, or the board itself if it has none."""
    lattice = panel.lattice
    bodies = Look(piece_names([panel]), color_by).bodies(panel) or [empty_board(panel)] * bool(panel.cells)
    origin = np.array(space.position(lattice, min(panel.extent(), default=lattice.first_cell)))
    centers = [np.array([space.position(lattice, cell) for cell in body.cells]) - origin for body in bodies]
    reach = _reach(lattice)
    boxes = np.array([(points.min(axis=0) - reach, points.max(axis=0) + reach) for points in centers])
    boxes = boxes.reshape(-1, 2, 3)
    out, solids = (
        _pulled_apart(boxes, np.array([points.mean(axis=0) for points in centers])),
        dict[int, Any](),
    )
    pieces = [
        _piece(lattice, body, origin, solids) | {"out": _rounded(away)}
        for body, away in zip(bodies, out, strict=True)
    ]
    names = [printable(body.name) for body in bodies]
    return {
        "view": {"yaw": space.yaw(lattice), "pitch": space.PITCH},
        "solids": [solids.get(kind, []) for kind in range(len(lattice.kinds))],
        "pieces": pieces,
        "labels": [
            {
                "text": shortened(label, 12),
                "at": _rounded(space.position(lattice, cell) - origin + (0, 0, 0.5)),
            }
            for cell, label in panel.open_labels().items()
        ],
        "moves": [
            {
                "pieces": list(step.moving),
                "by": _rounded(space.shift(lattice, step.by)),
                "text": step.words(lattice, names),
                "undo": step.words(lattice, names, undo=True),
            }
            for step in steps
        ],
        "frames": _frames(lattice, boxes, steps),
        "pulledFrame": _frame(boxes + out[:, None]),
    }


def _piece(lattice: Lattice, body: Body, origin: Floats, solids: dict[int, Any]) -> dict[str, Any]:
    """One piece. The kinds of cell that it has are added to `solids`."""
    limits.check()
    cells, balls = [], []
    centers = {cell: space.position(lattice, cell) - origin for cell in sorted(body.cells)}
    if lattice.balls:
        balls = [[*_rounded(center), space.BALL, body.spots.get(cell)] for cell, center in centers.items()]
        for a, b in space.joints(lattice, body.cells):
            balls.append([*_rounded((centers[a] + centers[b]) / 2), space.NECK, None])
    else:
        shape, _ = space.at_origin(lattice, body.cells)
        showing = dict.fromkeys(shape, 0)
        for facet in space.surface(lattice, shape):
            showing[facet.cell] |= 1 << facet.number
        for near, (cell, center) in zip(shape, centers.items(), strict=True):
            if (kind := lattice.kind_of(cell)) not in solids:
                solids[kind] = [_face(face) for face in space.faces(lattice, near)]
            cells.append([*_rounded(center), kind, showing[near], body.spots.get(cell)])
    return {
        "name": printable(body.name),
        "label": body.label,
        "color": body.fill,
        "fixed": body.fixed,
        "cells": cells,
        "balls": balls,
    }


def _face(face: space.Face) -> dict[str, Any]:
    return {"normal": _rounded(face.normal), "corners": [*map(_rounded, face.corners)]}


def _reach(lattice: Lattice) -> Floats:
    """How far a cell reaches from its center, along each axis."""
    corners = [corner for face in space.faces(lattice, lattice.first_cell) for corner in face.corners]
    reach: Floats = np.abs(corners or [(0.5, 0.5, 0.5)]).max(axis=0)
    return reach


def _pulled_apart(boxes: Floats, middles: Floats) -> Floats:
    """Each box goes outward, the innermost first, until it is clear of those before it."""
    if not len(boxes):
        return middles.reshape(0, 3)
    out: Floats = middles - middles.mean(axis=0)
    order = np.argsort(np.linalg.norm(out, axis=1), kind="stable")
    settled = np.empty_like(boxes)
    for done, index in enumerate(order):
        length = np.linalg.norm(out[index])
        stride = out[index] / length / 2 if length > 1e-6 else np.roll([0.5 - done % 2, 0, 0], done // 2)
        while True:
            limits.check()
            low, high = settled[done] = boxes[index] + out[index]
            if not ((settled[:done, 0] < high + 0.4) & (settled[:done, 1] > low - 0.4)).all(axis=1).any():
                break
            out[index] += stride
    return out


def _frames(lattice: Lattice, boxes: Floats, steps: Sequence[Step]) -> list[list[float]]:
    """Each has in sight the pieces that still hang together for the next move; the last has them all.

    A piece that is out lies far away, and would make the others small.
    """
    now, frames = boxes.copy(), []
    *_, least_radius = _frame(boxes)
    for step in steps:
        *middle, radius = _frame(now[list(step.part)])
        frames.append([*middle, max(radius, least_radius)])
        now[list(step.moving)] += space.shift(lattice, step.by)
    return [*frames, _frame(now)]


def _frame(boxes: Floats) -> list[float]:
    if not len(boxes):
        return [0, 0, 0, 1]
    middle = (boxes.min(axis=(0, 1)) + boxes.max(axis=(0, 1))) / 2
    radius = np.linalg.norm(np.abs(boxes - middle).max(axis=1), axis=1).max()
    return _rounded([*middle, radius])


def _rounded(numbers: Iterable[float]) -> list[float]:
    return [round(float(number), 6) for number in numbers]
