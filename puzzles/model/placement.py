"""One piece on its cells."""

from dataclasses import dataclass, field

from puzzles.geometry import Cells


@dataclass(frozen=True, order=True, slots=True)
class Placement:
    """One piece in one orientation at one position. `cells` are sorted, in the user's own coordinates."""

    piece: str
    cells: Cells
    # A colored piece can lie on the same cells in several ways, which its cells' colors tell apart.
    _colors: tuple[int, ...] = field(default=(), repr=False)


def colors_of(placement: Placement) -> tuple[int, ...]:
    """Of its cells, if the piece has colors. They are no part of the public class."""
    return placement._colors


def as_data(placement: Placement) -> dict[str, object]:
    """As an entry of the key `placed`."""
    data: dict[str, object] = {"piece": placement.piece, "cells": list(map(list, placement.cells))}
    if colors := colors_of(placement):
        data["colors"] = list(colors)
    return data


def sorted_together(cells: Cells, colors: tuple[int, ...]) -> tuple[Cells, tuple[int, ...]]:
    """The cells in order, and their colors, if they have any, in the same."""
    return tuple(sorted(cells)), tuple(color for _, color in sorted(zip(cells, colors, strict=False)))
