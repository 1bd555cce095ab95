"""Boards whose edges are joined. A piece's cells are given within the board's box, so it may be in parts."""

from collections.abc import Collection, Iterable, Iterator
from operator import sub

from puzzles.geometry import Cell, Seams
from puzzles.render.panel import Panel


def crossings(panel: Panel, cells: Collection[Cell]) -> Iterator[tuple[Cell, Cell]]:
    """Each neighbour that lies past a joined edge, and the cell of the box that it stands for."""
    if panel.seams is None:
        return
    for cell in cells:
        for outer in panel.lattice.neighbours(cell):
            if (inner := panel.seams.folded(outer)) != outer:
                yield outer, inner


def steps_from(first: Cell, cells: Iterable[Cell], seams: Seams | None) -> list[Cell]:
    """The step to each cell, less any full turns: that stays the same wherever a piece slides."""
    steps = [tuple(map(sub, cell, first)) for cell in cells]
    return steps if seams is None else [*map(seams._replace(corner=(0,) * len(first)).folded, steps)]


def note(panel: Panel) -> str:
    """Which edges are joined, if any are."""
    if panel.seams is None:
        return ""
    return "opposite edges are joined" if panel.seams.sizes[-2] else "the left and right edges are joined"
