"""One piece to a hole. Shapes do not compete, so of each shape the scarcer side is used up."""

from collections.abc import Hashable

import dlx
from dlx import limits
from puzzles.geometry import Cells
from puzzles.holes.grids import Kind, Stock
from puzzles.model import Placement


def placement(kind: Kind, cells: Cells) -> Placement:
    """A kind goes by the name of its first piece."""
    limits.check()
    return Placement(kind.names[0], tuple(sorted(cells)))


def best(stock: Stock) -> list[Placement]:
    return [
        placement(kind, hole)
        for key, kind in stock.kinds.items()
        for hole in stock.holes.get(key, [])[: len(kind.names)]
    ]


def problem(stock: Stock) -> dlx.Problem:
    """Its solutions are the best fillings: each kind is used as often as it can be, and no hole twice."""
    options: dict[Hashable, list[Hashable]] = {}
    bounds: dict[Hashable, int] = {}
    secondary: list[Hashable] = []
    order: list[Hashable] = []
    for key, kind in stock.kinds.items():
        holes = {("hole", *min(hole)): hole for hole in stock.holes.get(key, [])}
        if len(holes) <= len(kind.names):  # all are filled, so there is nothing to choose or to count
            options |= {placement(kind, hole): [item] for item, hole in holes.items()}
        else:
            supply = ("piece", kind.names[0])
            options |= {placement(kind, hole): [supply, item] for item, hole in holes.items()}
            bounds[supply] = len(kind.names)
            secondary += holes
            order.append(supply)
        order += holes
    return dlx.Problem(options, secondary=secondary, bounds=bounds, order=order)
