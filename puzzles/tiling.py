"""What a solved puzzle looks like: pieces, each on its cells."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, Unpack

import dlx
from puzzles import render
from puzzles.model import Puzzle
from puzzles.model.placement import Placement as Placement, as_data

if TYPE_CHECKING:
    from puzzles.disassembly.plan import Disassembly


class HasPuzzle(Protocol):
    """A Packing or a Tiling."""

    @property
    def puzzle(self) -> Puzzle: ...


@dataclass(frozen=True, eq=False)
class Tiling(render.Drawable):
    """One solution of a packing. `str(tiling)` draws it, and `tiling.to_svg()` gives a picture."""

    placements: tuple[Placement, ...]
    puzzle: Puzzle = field(repr=False)

    def __eq__(self, other: object) -> bool:
        """Tilings are equal when they have the same placements, in whatever order an engine laid them."""
        return isinstance(other, Tiling) and set(self.placements) == set(other.placements)

    def __hash__(self) -> int:
        return hash(frozenset(self.placements))

    @property
    def value(self) -> float | None:
        """What it is worth under the goal "most"; None under any other."""
        if self.puzzle.goal != "most":
            return None
        return self.puzzle.worths.plain(self.puzzle.worths.total(self.placements))

    def to_dict(self) -> dict[str, Any]:
        """The tiling as data that JSON can hold."""
        worth = {} if self.value is None else {"value": self.value}
        return {"placements": list(map(as_data, self.placements)), **worth}

    def disassembly(self, **settings: Unpack[dlx.Settings]) -> Disassembly | None:
        """The slides that take the pieces apart, and their `level`; None if no slides do."""
        from puzzles.disassembly.assembly import disassemble

        return disassemble(self.puzzle, self.placements, settings)

    def _panels(self) -> Sequence[render.Panel]:
        return render.solution_panels(self.puzzle, self.placements)
