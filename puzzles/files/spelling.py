"""Counts and options as text, the same on the command line and on the page."""

from collections.abc import Hashable
from decimal import Decimal

import dlx
from puzzles import render
from puzzles.geometry import Cell


def digits(number: int) -> str:
    """All the digits of a number. `str` refuses past 4300 of them."""
    return str(Decimal(number))


def cell_text(cell: Cell) -> str:
    """Its coordinates, such as 1,5."""
    return ",".join(map(str, cell))


def option_text(problem: dlx.Problem, label: Hashable) -> str:
    """One line: the option's label, and its items."""
    return render.printable(f"{label}: {' '.join(map(_entry_text, problem.options[label]))}")


def _entry_text(entry: Hashable) -> str:
    if isinstance(entry, dlx.Amount):
        return f"{entry.item}={entry.k}"
    return f"{entry.item}:{entry.color}" if isinstance(entry, dlx.Colored) else str(entry)
