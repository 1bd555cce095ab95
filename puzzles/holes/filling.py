"""Which piece went where."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from puzzles import render
from puzzles.geometry import SQUARE, Cells
from puzzles.holes.grids import Grids, cells_of
from puzzles.model import Placement


@dataclass(frozen=True)
class Filling(render.Drawable):
    """Pieces laid in holes. `str(filling)` draws the board and the table; `to_svg()` gives a picture."""

    placements: tuple[Placement, ...]
    _grids: Grids = field(repr=False, compare=False)

    @classmethod
    def _of(cls, labels: Iterable[object], grids: Grids) -> "Filling":
        """From options that name only the kind of each piece: congruent pieces are dealt out in order."""
        unused = {kind.names[0]: iter(kind.names) for kind in grids.stock.kinds.values()}
        laid = sorted(label for label in labels if isinstance(label, Placement))
        dealt = [Placement(next(unused[each.piece]), each.cells) for each in laid]
        return cls(tuple(sorted(dealt, key=lambda each: int(each.piece))), grids)

    def _labels(self) -> list[Placement]:
        """The reverse of `_of`."""
        first = {name: kind.names[0] for kind in self._grids.stock.kinds.values() for name in kind.names}
        return [Placement(first[each.piece], each.cells) for each in self.placements]

    @property
    def filled(self) -> int:
        """The number of cells that are filled."""
        return sum(len(placement.cells) for placement in self.placements)

    @property
    def sources(self) -> tuple[Cells, ...]:
        """For each placement, the cells of the table from which its piece was taken."""
        return tuple(self._grids.pieces[placement.piece] for placement in self.placements)

    def _panels(self) -> "Sequence[render.Panel]":
        board, table = self._grids.board, self._grids.table
        names = list(self._grids.pieces)
        used = {placement.piece for placement in self.placements}
        pieces = [render.Patch(name, cells) for name, cells in self._grids.pieces.items()]
        on_board = render.Panel(
            SQUARE, cells_of(board, 0), self.placements, names=names, title="Board", solid=cells_of(board, 1)
        )
        on_table = render.Panel(
            SQUARE,
            cells=cells_of(table, 0) + cells_of(table, 1),
            placements=[each for each in pieces if each.piece in used],
            names=names,
            title="Table",
            unused=[each for each in pieces if each.piece not in used],
        )
        return [on_board, on_table]
