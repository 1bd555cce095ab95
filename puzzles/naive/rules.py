"""The rules of a puzzle, checked on laid pieces as they are worded."""

from collections.abc import Callable, Iterator, Sequence
from math import gcd
from typing import NamedTuple

from puzzles.geometry.lattice import ARMS, Cell, Cells, Strips, moved
from puzzles.model import Placement, Puzzle

NO_CROSSING = "no-crossing"  # the rule that every puzzle of sticks has
_SQUARE = ((0, 0), (0, 1), (1, 0), (1, 1))


class Breach(NamedTuple):
    rule: str
    cells: Cells  # where it is broken


def keeps_rules(puzzle: Puzzle, laid: Sequence[Placement]) -> bool:
    return not any(breaches(puzzle, laid))


def breaches(puzzle: Puzzle, laid: Sequence[Placement]) -> Iterator[Breach]:
    """Further pieces can mend a breach of "fault-free", and of no other rule."""
    board = _Board(puzzle, laid)
    places: dict[str, Callable[[], Iterator[Cells]]] = {
        NO_CROSSING: board.crossings,
        "apart": board.touching_copies,
        "isolated": lambda: board.touching(puzzle.neighbours),
        "no-contact": lambda: board.touching(board.meeting),
        "no-crossroads": board.crossroads,
        "touch-border": board.inner_pieces,
        "fault-free": board.faults,
    }
    rules = puzzle.rules | {NO_CROSSING} if puzzle.lattice.has_bars else puzzle.rules
    return (Breach(rule, cells) for rule, find in places.items() if rule in rules for cells in find())


class _Board:
    """With pieces on it. Each public method gives the cells of every place of one sort."""

    def __init__(self, puzzle: Puzzle, laid: Sequence[Placement]) -> None:
        self._puzzle, self._laid = puzzle, laid
        self._covering = {cell: placement for placement in laid for cell in placement.cells}

    def touching(self, near: Callable[[Cell], Sequence[Cell]]) -> Iterator[Cells]:
        for cell, own in self._covering.items():
            yield from ((cell, other) for other in near(cell) if self._covering.get(other, own) != own)

    def touching_copies(self) -> Iterator[Cells]:
        for cell, other in self.touching(self._puzzle.neighbours):
            if self._covering[cell].piece == self._covering[other].piece:
                yield cell, other

    def meeting(self, cell: Cell) -> Cells:
        """The cells that share a point with this one."""
        return tuple(self._folded(other) for point in self._puzzle.lattice.meetings(cell) for other in point)

    def crossroads(self) -> Iterator[Cells]:
        for corner in self._covering:
            square = self._around(corner, _SQUARE)
            if len(set(map(self._covering.get, square)) - {None}) == 4:
                yield square

    def crossings(self) -> Iterator[Cells]:
        for hub in self._puzzle.lattice.hubs(self._covering):
            arms = self._around(hub, ARMS)
            above, right, below, left = map(self._covering.get, arms)
            if above and right and above == below != right == left:
                yield arms

    def inner_pieces(self) -> Iterator[Cells]:
        puzzle = self._puzzle
        for placement in self._laid:
            if all(other in puzzle.board for cell in placement.cells for other in puzzle.neighbours(cell)):
                yield placement.cells

    def faults(self) -> Iterator[Cells]:
        """The cells on both sides of each grid line that no piece crosses."""
        for strips in self._puzzle.lattice.strips:
            yield from self._faults_between(strips)

    def _faults_between(self, strips: Strips) -> Iterator[Cells]:
        """Line k lies just before strip k."""
        puzzle = self._puzzle

        def strip(cell: Cell, offset: int = strips.offset) -> int:
            return (sum(a * b for a, b in zip(cell, strips.weights, strict=True)) + offset) // strips.width

        around = gcd(*(strip(period, 0) for period in puzzle.periods))  # so many lines, if they go around

        def line(number: int) -> int:
            return number % around if around else number

        crossed = {
            line(strip(beyond))
            for placement in self._laid
            for cell in placement.cells
            for beyond, other in zip(puzzle.lattice.neighbours(cell), puzzle.neighbours(cell), strict=True)
            if other != cell and other in placement.cells and strip(beyond) > strip(cell)
        }
        numbers = {cell: strip(cell) for cell in puzzle.board.cells}
        lines = range(around) if around else range(min(numbers.values()) + 1, max(numbers.values()) + 1)
        for fault in sorted(set(lines) - crossed):
            yield tuple(cell for cell, number in numbers.items() if fault in (line(number), line(number + 1)))

    def _around(self, cell: Cell, steps: Cells) -> Cells:
        return tuple(self._folded(moved(cell, step)) for step in steps)

    def _folded(self, cell: Cell) -> Cell:
        return self._puzzle.seams.folded(cell) if self._puzzle.seams else cell
