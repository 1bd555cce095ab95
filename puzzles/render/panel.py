"""What there is to draw, as plain data: a board with the pieces on it, or loose pieces."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from puzzles.geometry import Cell, Cells, Lattice, Seams


class Spread(Protocol):
    @property
    def cells(self) -> Collection[Cell]: ...


class Laid(Spread, Protocol):
    """A named piece on some cells."""

    @property
    def piece(self) -> str: ...


class Patch(NamedTuple):
    """The plainest `Laid`."""

    piece: str
    cells: Collection[Cell]


@dataclass(frozen=True)
class Panel:
    """One board and what lies on it, in the user's own coordinates. A cell's color is given by its letter."""

    lattice: Lattice
    cells: Collection[Cell]
    placements: Sequence[Laid] = ()
    optional: Collection[Cell] = ()
    names: Sequence[str] = ()  # every piece of the puzzle: its place here fixes its color and symbol
    title: str = ""
    solid: Collection[Cell] = ()  # ground on which nothing can lie
    unused: Sequence[Laid] = ()  # pieces that play no part, drawn in grey
    counts: Mapping[str, str] = field(default_factory=dict)  # how many there are of each loose piece
    loose: bool = False  # the placements are shapes to show side by side
    fixed: Collection[int] = ()  # the indices of the placements that were laid in advance
    labels: Mapping[Cell, str] = field(default_factory=dict)  # one that is not on the board was left open
    colors: Mapping[Cell, str] = field(default_factory=dict)  # of the board
    piece_colors: Mapping[int, Mapping[Cell, str]] = field(default_factory=dict)  # by index of placement
    hues: Mapping[str, str] = field(default_factory=dict)  # how each letter looks
    may_overlap: bool = False
    seams: Seams | None = None
    shapes: Mapping[str, Cells] = field(default_factory=dict)  # of the pieces, which wrapping cuts up
    values: Mapping[Cell, float] = field(default_factory=dict)  # of cells
    piece_values: Mapping[str, float] = field(default_factory=dict)
    worth: float | None = None  # of the placements together, where there are values

    @property
    def layered(self) -> bool:
        return self.lattice.dimensions == 3

    def extent(self) -> set[Cell]:
        """Every cell that shows."""
        pieces = (*self.placements, *self.unused)
        return {*self.cells, *self.solid, *self.labels}.union(*(laid.cells for laid in pieces))

    def open_labels(self) -> dict[Cell, str]:
        """The labels that no piece covers."""
        covered = {cell for laid in self.placements for cell in laid.cells} if self.labels else ()
        return {cell: label for cell, label in self.labels.items() if cell not in covered}

    def caption(self, name: str) -> str:
        """What to write under a loose piece."""
        count = self.counts.get(name, "1")
        counted = {"1": name, "any": f"{name} (any)"}.get(count, f"{name} (×{count})")
        return f"{counted}, worth {self.piece_values[name]}" if name in self.piece_values else counted


def tray(
    lattice: Lattice, shapes: Sequence[Laid], names: Sequence[str], counts: Mapping[str, str] | None = None
) -> Panel:
    """A panel of loose pieces."""
    return Panel(lattice, (), shapes, names=names, counts=counts or {}, loose=True)


def piece_names(panels: Sequence[Panel]) -> list[str]:
    """The names on these panels, once each, in the order that fixes colors and symbols."""
    declared = [name for panel in panels for name in panel.names]
    laid = {laid.piece for panel in panels for laid in panel.placements}
    return list(dict.fromkeys(declared + sorted(laid)))


def overlaps(pieces: Iterable[Spread]) -> set[Cell]:
    """The cells under more than one."""
    return {
        cell for cell, count in Counter(cell for each in pieces for cell in each.cells).items() if count > 1
    }


def by_layer(cells: Collection[Cell]) -> dict[int, list[Cell]]:
    """The cells of each layer, from the bottom."""
    layers = defaultdict(list)
    for cell in cells:
        layers[cell[0]].append(cell)
    return dict(sorted(layers.items()))


def layer_title(layer: int, layers: Collection[int]) -> str:
    """People count layers from 1."""
    return f"Layer {layer - min(layers) + 1}"
