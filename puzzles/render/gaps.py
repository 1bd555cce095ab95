"""Cells may lie a billion rows apart. A drawing closes up the emptiness between them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import lcm
from typing import TypeVar

from puzzles.geometry import Cell
from puzzles.render.panel import Laid, Panel, Patch

Mark = TypeVar("Mark")

_LONGEST_AXIS = 1000
_SHORT_GAP = 4


def closed_up(panel: Panel) -> Panel:
    """The panel with its long empty stretches shortened, if it would otherwise be huge."""
    axes = [sorted(set(axis)) for axis in zip(*panel.extent(), strict=True)]
    if all(axis[-1] - axis[0] < max(_LONGEST_AXIS, 2 * len(axis)) for axis in axes):
        return panel
    places = [_places(axis, lcm(2, len(panel.lattice.shifts))) for axis in axes]

    def near(cells: Collection[Cell]) -> list[Cell]:
        return [tuple(new[old] for new, old in zip(places, cell, strict=True)) for cell in cells]

    def pieces(laid: Sequence[Laid]) -> list[Laid]:
        return [Patch(piece.piece, near(piece.cells)) for piece in laid]

    def keyed(texts: Mapping[Cell, Mark]) -> dict[Cell, Mark]:
        return dict(zip(near(texts), texts.values(), strict=True))

    return replace(
        panel,
        cells=near(panel.cells),
        optional=near(panel.optional),
        solid=near(panel.solid),
        placements=pieces(panel.placements),
        unused=pieces(panel.unused),
        labels=keyed(panel.labels),
        values=keyed(panel.values),
        colors=keyed(panel.colors),
        piece_colors={index: keyed(colors) for index, colors in panel.piece_colors.items()},
        seams=None,
        title=f"{panel.title} (long gaps are shortened)".strip(),
    )


def _places(axis: Sequence[int], period: int) -> dict[int, int]:
    """A new place for each coordinate, the same within the lattice's period."""
    places = {axis[0]: axis[0] % period}
    for before, after in pairwise(axis):
        gap = after - before
        places[after] = places[before] + min(gap, max(_SHORT_GAP, period) + gap % period)
    return places
