"""The rules of a puzzle, checked on a finished tiling as they are worded."""

from collections.abc import Callable, Sequence
from math import gcd

from puzzles.geometry.lattice import ARMS, Cell, Cells, Strips, moved
from puzzles.model import Placement, Puzzle

_SQUARE = ((0, 0), (0, 1), (1, 0), (1, 1))


def keeps_rules(puzzle: Puzzle, laid: Sequence[Placement]) -> bool:
    covering = {cell: placement for placement in laid for cell in placement.cells}
    touching = [
        (own.piece, covering[other].piece)
        for cell, own in covering.items()
        for other in puzzle.neighbours(cell)
        if covering.get(other, own) != own
    ]

    def around(cell: Cell, steps: Cells) -> list[Placement | None]:
        cells = (moved(cell, step) for step in steps)
        return [covering.get(puzzle.seams.folded(each) if puzzle.seams else each) for each in cells]

    def is_inside(placement: Placement) -> bool:
        return all(other in puzzle.board for cell in placement.cells for other in puzzle.neighbours(cell))

    def touches_another(cell: Cell) -> bool:
        others = (other for meeting in puzzle.lattice.meetings(cell) for other in meeting)
        folded = map(puzzle.seams.folded, others) if puzzle.seams else others
        return any(covering.get(other, covering[cell]) != covering[cell] for other in folded)

    is_broken: dict[str, Callable[[], bool]] = {
        "fault-free": lambda: any(_has_fault(puzzle, laid, strips) for strips in puzzle.lattice.strips),
        "apart": lambda: any(own == other for own, other in touching),
        "isolated": lambda: bool(touching),
        "no-contact": lambda: any(map(touches_another, covering)),
        "no-crossroads": lambda: any(len(set(around(cell, _SQUARE)) - {None}) == 4 for cell in covering),
        "touch-border": lambda: any(map(is_inside, laid)),
    }
    for hub in puzzle.lattice.hubs(covering) if puzzle.lattice.has_bars else ():
        above, right, below, left = around(hub, ARMS)
        if above and right and above == below != right == left:
            return False
    return not any(is_broken[rule]() for rule in puzzle.rules)


def _has_fault(puzzle: Puzzle, laid: Sequence[Placement], strips: Strips) -> bool:
    """Whether fewer of these lines are crossed than the board has. Line k lies just before strip k."""

    def strip(cell: Cell, offset: int = strips.offset) -> int:
        return (sum(a * b for a, b in zip(cell, strips.weights, strict=True)) + offset) // strips.width

    around = gcd(*(strip(period, 0) for period in puzzle.periods))  # so many lines, if they go around
    crossed = {
        strip(beyond) % around if around else strip(beyond)
        for placement in laid
        for cell in placement.cells
        for beyond, other in zip(puzzle.lattice.neighbours(cell), puzzle.neighbours(cell), strict=True)
        if other != cell and other in placement.cells and strip(beyond) > strip(cell)
    }
    numbers = list(map(strip, puzzle.board.cells))
    return len(crossed) < (around or max(numbers) - min(numbers))
