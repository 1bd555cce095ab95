"""How an assembly comes apart, as plain data."""

from dataclasses import dataclass
from typing import Any

from puzzles.geometry import Cell


@dataclass(frozen=True)
class Move:
    """Some pieces slide together in a straight line, and all others stay."""

    placements: tuple[int, ...]  # positions in the tiling's placements, rising
    by: Cell  # added to each of their cells
    away: bool = False  # they leave the rest of their part for good; `by` takes them clear of all later moves


@dataclass(frozen=True)
class Disassembly:
    """The moves that take an assembly apart. Backwards, they put it together."""

    moves: tuple[Move, ...]

    @property
    def level(self) -> tuple[int, ...]:
        """The number of moves to each separation, that move included, in the order in which they are made."""
        ends = [number for number, move in enumerate(self.moves, 1) if move.away]
        return tuple(end - start for start, end in zip([0, *ends], ends, strict=False))

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        """For a notebook."""
        lines = [f"Level {'.'.join(map(str, self.level)) or 0}"]
        for number, move in enumerate(self.moves, 1):
            pieces = f"placement{'s' * (len(move.placements) > 1)} {', '.join(map(str, move.placements))}"
            lines.append(f"{number}. {'Take away' if move.away else 'Slide'} {pieces} by {list(move.by)}")
        printer.text("\n".join(lines))
