"""One cut as a puzzle, judged by the ordinary verbs."""

from collections import Counter
from dataclasses import replace
from functools import cached_property
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from dlx.native.arrays import Array
from puzzles.disassembly.assembly import comes_apart
from puzzles.geometry import Cell, Cells, moved
from puzzles.geometry.lattice import ARMS
from puzzles.inventing.arrays import HOLE
from puzzles.inventing.request import Request, form_of
from puzzles.model import Piece, Placement, Puzzle
from puzzles.packing import Packing


class Candidate:
    def __init__(self, request: Request, cut: Array) -> None:
        self.request, self.cut = request, cut.copy()

    def _cells_of(self, owner: int) -> Cells:
        return tuple(map(tuple, self.request.board.array[self.cut == owner].tolist()))

    @cached_property
    def _placements(self) -> list[Placement]:
        return [Placement(_name(piece), self._cells_of(piece)) for piece in range(self.request.pieces)]

    @cached_property
    def packing(self) -> Packing:
        lattice, pieces = self.request.lattice, []
        for laid in self._placements:
            cells = tuple(map(tuple, lattice.slid(np.array(laid.cells)).tolist()))
            pieces.append(Piece(laid.piece, lattice, cells, lattice.usual_moves))
        return Packing.of(Puzzle(self.request.board.without(frozenset(self._cells_of(HOLE))), tuple(pieces)))

    @cached_property
    def forms(self) -> frozenset[Cells]:
        """The pieces, whatever their order and however they lie. A solid differs from its mirror image."""
        return frozenset(min(piece.orientations).cells for piece in self.packing.puzzle.pieces)

    @cached_property
    def flaws(self) -> int:
        """How far it is from keeping the rules that need no count of assemblies. 0 if it keeps them."""
        missing = sum(max(0, self.request.least - len(laid.cells)) for laid in self._placements)
        sealed = self._sealed_hollows() if self.request.lattice.slides else 0
        locked = len(self.cut) if self.is_locked else 0  # the worst flaw, since changes seldom mend it
        return missing + self._repeats() + self._crossings() + sealed + locked

    @cached_property
    def is_locked(self) -> bool:
        return bool(self.request.lattice.slides) and not comes_apart(
            self.packing.puzzle, self._placements, {}
        )

    def assemblies(self, limit: int, threads: int) -> int:
        """Up to symmetry, and up to the limit."""
        return self.packing.count("symmetry", limit=limit, threads=threads)

    def confirmed(self, threads: int) -> "Invention | None":
        """None unless it keeps every rule. The assembly is found afresh, from the pieces alone."""
        lattice = self.request.lattice
        holes = int((self.cut == HOLE).sum())
        if holes != self.request.holes or any(
            len(lattice.parts(laid.cells)) != 1 for laid in self._placements
        ):
            return None
        if self.flaws or self.assemblies(2, threads) != 1:
            return None
        name, level = f"A shape in {self.request.pieces} pieces", 0
        if lattice.slides:
            assembly = self.packing.solve()
            if assembly is None or (disassembly := assembly.disassembly()) is None:
                return None
            name += f", of level {'.'.join(map(str, disassembly.level))}"
            level = disassembly.level[0]
        return Invention(self.cut, Packing.of(replace(self.packing.puzzle, name=name)), level)

    def _repeats(self) -> int:
        sizes = Counter(len(laid.cells) for laid in self._placements)
        rivals = [laid.cells for laid in self._placements if sizes[len(laid.cells)] > 1]
        return len(rivals) - len({form_of(self.request.lattice, cells) for cells in rivals})

    def _owners(self, cells: list[Cell]) -> list[int]:
        """What is off the board counts as a hole."""
        numbers = self.request.numbers
        return [int(self.cut[numbers[cell]]) if cell in numbers else HOLE for cell in cells]

    def _crossings(self) -> int:
        """The hubs at which one piece passes through another, as sticks would."""
        crossings = 0
        for hub in self.request.lattice.hubs(self.request.board.cells):
            around = self._owners([moved(hub, arm) for arm in ARMS])
            crossings += around[:2] == around[2:] and around[0] != around[1] and HOLE not in around
        return crossings

    def _sealed_hollows(self) -> int:
        """Those wholly inside one piece. They do nothing for the puzzle, and print badly."""
        lattice, sealed = self.request.lattice, 0
        for hollow in lattice.parts(self._cells_of(HOLE)):
            walls = {other for cell in hollow for other in lattice.neighbours(cell)}.difference(hollow)
            owners = set(self._owners(list(walls)))
            sealed += len(owners) == 1 and HOLE not in owners
        return sealed


class Invention(NamedTuple):
    """A cut that the ordinary verbs have confirmed."""

    cut: Array
    packing: Packing
    level: int  # the moves to the first separation; 0 on a lattice without slides


def _name(piece: int) -> str:
    """A to Z, then A2 to Z2, and so on."""
    lap, letter = divmod(piece, len(ascii_uppercase))
    return ascii_uppercase[letter] + (str(lap + 1) if lap else "")
