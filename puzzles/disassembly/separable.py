"""The filter that passes the assemblies which come apart."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from dlx.runtime import Run
from dlx.spaces import Array, Predicate, Solution
from puzzles.compile.placements import Placements
from puzzles.disassembly.arrays import Shapes
from puzzles.disassembly.assembly import comes_apart
from puzzles.disassembly.search import SlideSearch, StateMemory
from puzzles.disassembly.shapes import most_pieces, shapes_of_options
from puzzles.model import Piece, Puzzle


class Separable:
    """For a matrix with these `options`, whose symmetries keep the pieces' groups.

    With `levels`, the grade of an assembly is one more than the first number of its level.
    """

    def __init__(self, puzzle: Puzzle, options: Placements, run: Run, levels: bool = False) -> None:
        self._puzzle, self._options, self._levels = puzzle, options, levels
        self._memory = StateMemory(run)

    @property
    def name(self) -> str:
        """With a digest of what decides whether an assembly comes apart, and is not in the matrix."""
        lattice = self._puzzle.lattice
        groups = [sorted(piece.groups.items()) for piece in self._puzzle.pieces]
        facts = lattice.name, lattice.phase, self._options.board.cells, groups
        return f"separable {hashlib.sha256(repr(facts).encode()).hexdigest()[:16]}"

    def passes(self, solution: Solution) -> bool:
        return comes_apart(self._puzzle, solution, {})

    def new_predicate(self) -> Predicate:
        return SlideSearch(*self._tables, most_pieces(self._puzzle), self._memory, self._levels)

    @cached_property
    def _tables(self) -> tuple[Shapes, list[Piece]]:
        return shapes_of_options(self._puzzle, self._options)


class SeparableOneByOne:
    """For a space that has no list of its options. It needs no tables, so it is its own predicate."""

    name, nodes = "separable", 0

    def __init__(self, puzzle: Puzzle, labels: Callable[[Array], Iterable[Solution]]) -> None:
        self._puzzle, self._labels = puzzle, labels

    def passes(self, solution: Solution) -> bool:
        return comes_apart(self._puzzle, solution, {})

    def new_predicate(self) -> Predicate:
        return self

    def test(self, rows: Array, grades: Array) -> Iterator[None]:
        for number, solution in enumerate(self._labels(rows)):
            grades[number] = self.passes(solution)
            yield
