"""The different ways in which a shape can lie on a lattice."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from puzzles.geometry.congruence import askew_images
from puzzles.geometry.lattice import Cell, Cells, Integers, Lattice, Moves


class Orientation(NamedTuple):
    """Sorted cells, slid next to the origin, with the color of each if any has one."""

    cells: Cells
    colors: tuple[int, ...] = ()


@lru_cache(maxsize=4096)
def images(lattice: Lattice, shape: Orientation) -> tuple[Orientation, ...]:
    """The shape under each symmetry of the lattice, in their order."""
    return in_order(lattice.transform(np.array(shape.cells), lattice.symmetries("free")), shape.colors)


def orientations(lattice: Lattice, shape: Orientation, moves: Moves) -> tuple[Orientation, ...]:
    """The different ways in which a shape may lie, the given one first."""
    ways = images(lattice, shape)[: len(lattice.symmetries(moves))]
    if lattice.balls and moves != "fixed":
        askew = askew_images(np.array(shape.cells), lattice.axes)
        if allowed := [image.cells for image in askew if image.is_rotation or moves == "free"]:
            ways += in_order(lattice.slid(np.array(allowed)), shape.colors)
    return tuple(dict.fromkeys(ways))


def ways_to_lie(lattice: Lattice, cells: Iterable[Cell], moves: Moves) -> tuple[Cells, ...]:
    """As `orientations`, for a shape without colors. Their `min` names the shape."""
    return tuple(way.cells for way in orientations(lattice, Orientation(tuple(cells)), moves))


def in_order(every: Integers, colors: tuple[int, ...]) -> tuple[Orientation, ...]:
    """Images of one shape, each with its cells sorted, and its colors with them. Equal ones are shared."""
    order = np.lexsort(every.transpose(2, 0, 1)[::-1])
    every = every[np.arange(len(every))[:, None], order]
    tints = np.array(colors)[order] if colors else order[:, :0]
    keys = [(cells.tobytes(), tint.tobytes()) for cells, tint in zip(every, tints, strict=True)]
    distinct = {
        key: Orientation(tuple(map(tuple, every[g].tolist())), tuple(tints[g].tolist()))
        for key, g in {key: g for g, key in enumerate(keys)}.items()
    }
    return tuple(distinct[key] for key in keys)
