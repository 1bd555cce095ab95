"""The values of pieces and cells as whole multiples of one unit, in which they add up exactly."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import NamedTuple

from puzzles.geometry import Cell
from puzzles.model.placement import Placement


class Worths(NamedTuple):
    pieces: Mapping[str, int]
    cells: Mapping[Cell, int]  # any other is worth nothing
    unit: Fraction = Fraction(1)

    @classmethod
    def of(cls, pieces: Mapping[str, float], cells: Mapping[Cell, float]) -> "Worths":
        """A float counts as the decimal that it prints as, so that 0.1 + 0.2 equals 0.3."""
        exact = {value: Fraction(str(value)) for value in {*pieces.values(), *cells.values()}}
        scale = math.lcm(*(value.denominator for value in exact.values()))
        unit = Fraction(math.gcd(*(int(value * scale) for value in exact.values())) or 1, scale)
        units = {value: int(exact[value] / unit) for value in exact}
        return cls(
            {name: units[value] for name, value in pieces.items()},
            {cell: units[value] for cell, value in cells.items()},
            unit,
        )

    def total(self, placements: Iterable[Placement]) -> int:
        """In units."""
        of_pieces = of_cells = 0
        for placement in placements:
            of_pieces += self.pieces[placement.piece]
            of_cells += sum(self.cells.get(cell, 0) for cell in placement.cells) if self.cells else 0
        return of_pieces + of_cells

    def plain(self, units: int) -> float:
        """As users are told it: a whole number where it is one."""
        value = units * self.unit
        return int(value) if value.denominator == 1 else float(value)
