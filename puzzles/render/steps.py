"""A disassembly as steps that a person can follow: which pieces move, where to and how far."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, Protocol

from puzzles.geometry import Cell, Lattice, moved
from puzzles.render import space
from puzzles.render.panel import Panel, Patch

_WORDS = ((2, "down", "up"), (1, "front", "back"), (0, "left", "right"))


class Slide(Protocol):
    """What is needed here of a move."""

    @property
    def placements(self) -> Sequence[int]: ...

    @property
    def by(self) -> Cell: ...

    @property
    def away(self) -> bool: ...


class Step(NamedTuple):
    """A move, with the pieces that still hang together as it begins."""

    moving: Sequence[int]
    by: Cell
    away: bool
    part: Sequence[int]  # the moving pieces among them
    offsets: Sequence[Cell]  # how far each placement has come before this move

    def words(self, lattice: Lattice, names: Sequence[str], undo: bool = False) -> str:
        """The step as a sentence; with `undo`, that which reverses it."""
        vector = space.plus((0, 0, 0), space.shift(lattice, self.by), -1 if undo else 1)
        who, way = _listed([names[index] for index in self.moving]), _way(vector)
        if self.away:
            return f"Slide {who} {way}, into place." if undo else f"Slide {who} {way}, all the way out."
        return f"Slide {who} {way} by {round(math.hypot(*vector), 2):g}."


def steps_of(panel: Panel, moves: Sequence[Slide]) -> Iterator[Step]:
    """The moves, each with the state in which it is made."""
    offsets = [(0,) * panel.lattice.dimensions] * len(panel.placements)
    parts = [0] * len(offsets)
    for number, move in enumerate(moves, 1):
        touched = {parts[index] for index in move.placements}
        part = [index for index, its in enumerate(parts) if its in touched]
        yield Step(move.placements, move.by, move.away, part, tuple(offsets))
        for index in move.placements:
            offsets[index] = moved(offsets[index], move.by)
            parts[index] = number if move.away else parts[index]


def told_apart(panel: Panel) -> Panel:
    """The panel with a name and a color for each copy of a piece, so that a step can say which one moves."""
    copies = Counter(laid.piece for laid in panel.placements)
    seen: Counter[str] = Counter()
    names, placements, shapes = list(panel.names), [], dict(panel.shapes)
    for laid in panel.placements:
        name = laid.piece
        if copies[name] > 1:
            seen[name] += 1
            name = f"{name}#{seen[name]}"
            while name in shapes:
                name += "'"
            shapes[name] = shapes[laid.piece]
            if seen[laid.piece] == 1:
                names[names.index(laid.piece)] = name
            else:
                names.append(name)
        placements.append(Patch(name, laid.cells))
    return replace(panel, placements=placements, names=names, shapes=shapes)


def _listed(names: Sequence[str]) -> str:
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"


def _way(vector: space.Vector) -> str:
    way = " ".join(ends[vector[axis] > 0] for axis, *ends in _WORDS if abs(vector[axis]) > 1e-6)
    return way if way in ("up", "down") else f"to the {way}"
