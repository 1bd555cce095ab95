"""The search itself: take the pieces in turn, try each spot, place, recurse, remove."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from dlx import InputError
from dlx.runtime import Run
from puzzles.model import Placement, Puzzle
from puzzles.naive.rules import keeps_rules
from puzzles.naive.spots import Motion, spots_of, symmetries

MAX_DEPTH = 400  # Python allows about 1000 frames, and each piece laid takes one
MEMO_BYTES = 2**30
CHECK_EVERY = 20_000  # spots tried between two looks at the clock


class Stack(NamedTuple):
    """What is left to lay of one piece."""

    name: str
    low: int
    high: int
    spots: list[Placement]
    squares: list[list[int]]  # of each spot, as indices into the grid


class NaiveSearch:
    """One run. Whenever `tilings` yields, `laid` is a tiling.

    Copies of a piece take their spots in ascending order, so that each tiling is met once.
    """

    def __init__(self, puzzle: Puzzle, run: Run, *, memo: bool, skip_symmetric: bool) -> None:
        self.puzzle, self.run = puzzle, run
        self.index = {cell: k for k, cell in enumerate(puzzle.board.cells)}
        self.supplies = list(self._supplies())
        self.last_needed = max((k for k, supply in enumerate(self.supplies) if supply.low), default=-1)
        self.required = [k for cell, k in self.index.items() if cell not in puzzle.optional]
        self.most_empty = len(self.index) if puzzle.max_holes is None else puzzle.max_holes
        self.fewest_empty = len(self.index)  # of any tiling so far

        self.laid = list(puzzle.placed)
        self.grid = bytearray(len(self.index))
        for placement in puzzle.placed:
            for cell in placement.cells:
                self.grid[self.index[cell]] = 1

        # Tilings below each (board, piece, copies of it, first spot left). When it is full, it stops growing.
        self.memo: dict[tuple[bytes, int, int, int], int] = {}
        room = run.settings.get("memory_limit") or MEMO_BYTES
        self.has_rules = bool(puzzle.rules) or puzzle.lattice.has_bars
        # Under rules it matters how the covered cells were covered, which the memo does not know.
        self.memo_size = room // (len(self.grid) + 250) if memo and not self.has_rules else 0
        self.group: list[Motion] = []
        if skip_symmetric and self.supplies:
            first = self.supplies[0].name
            self.group = [each for each in symmetries(puzzle, "free") if each.pieces[first] == first]
        self.tried = 0

    def _supplies(self) -> Iterator[Stack]:
        room = len(self.index)
        for piece in self.puzzle.pieces:
            low, high = self.puzzle.copies(piece)
            placed = sum(placement.piece == piece.name for placement in self.puzzle.placed)
            high = max(room, low) if high is None else high
            if high > placed:
                spots = spots_of(self.puzzle, piece)
                squares = [[self.index[cell] for cell in spot.cells] for spot in spots]
                yield Stack(piece.name, max(low - placed, 0), high - placed, spots, squares)

    def tilings(self, listing: bool) -> Iterator[tuple[int, list[Motion]]]:
        """Finds: how many tilings each stands for (one, if `listing`), and the symmetries that give more."""
        if self.puzzle.goal == "most":
            for _ in self._finds(listing=False):  # a first pass learns how full the board can get
                pass
            self.most_empty = min(self.most_empty, self.fewest_empty)
            self.memo.clear()
        return self._finds(listing)

    def _finds(self, listing: bool) -> Iterator[tuple[int, list[Motion]]]:
        if self.group:
            for others in self._openings(()):
                yield from ((ways, others) for ways in self._extend(1, 0, 0, listing))
        else:
            yield from ((ways, []) for ways in self._extend(0, 0, 0, listing))

    def _extend(self, piece: int, copies: int, start: int, listing: bool) -> Iterator[int]:
        """Go on from `copies` of `piece` being laid, all of them before its spot number `start`."""
        if piece < len(self.supplies) and copies == self.supplies[piece].high:
            piece, copies, start = piece + 1, 0, 0
        if self.memo_size:
            key = bytes(self.grid), piece, copies, start
            known = self.memo.get(key)
            if known == 0:
                return
            if known and not listing:
                yield known
                return
        found = 0
        if self._is_tiling(piece, copies):
            found += 1
            yield 1
        while piece < len(self.supplies):
            for spot in self._lay_each(self.supplies[piece], start):
                for ways in self._extend(piece, copies + 1, spot + 1, listing):
                    found += ways
                    yield ways
            if copies < self.supplies[piece].low:
                break
            piece, copies, start = piece + 1, 0, 0
        if len(self.memo) < self.memo_size:
            self.memo[key] = found

    def _lay_each(self, supply: Stack, start: int) -> Iterator[int]:
        """Place the piece on each free spot in turn, yield its number, and take the piece off again."""
        grid = self.grid
        self.tried += len(supply.squares) - start + 1
        if self.tried >= CHECK_EVERY:
            self.tried = 0
            self.run.check()
        for spot in range(start, len(supply.squares)):
            squares = supply.squares[spot]
            for square in squares:
                if grid[square]:
                    break
            else:
                self._place(supply.spots[spot], squares, (spot - start) / (len(supply.squares) - start))
                yield spot
                self.laid.pop()
                for square in squares:
                    grid[square] = 0

    def _place(self, placement: Placement, squares: list[int], fraction: float) -> None:
        depth = len(self.laid) - len(self.puzzle.placed)
        if depth == MAX_DEPTH:
            raise InputError(f"the naive engine recurses, and cannot lay more than {MAX_DEPTH} pieces")
        if depth == 0:
            self.run.fraction = max(self.run.fraction, fraction)
        self.run.nodes += 1
        self.laid.append(placement)
        for square in squares:
            self.grid[square] = 1

    def _is_tiling(self, piece: int, copies: int) -> bool:
        if piece < self.last_needed or (piece == self.last_needed and copies < self.supplies[piece].low):
            return False
        empty = self.grid.count(0)
        self.tried += len(self.grid) // 16
        if empty > self.most_empty or not all(self.grid[square] for square in self.required):
            return False
        if self.has_rules:
            self.run.check()
            if not keeps_rules(self.puzzle, self.laid):
                return False
        self.fewest_empty = min(self.fewest_empty, empty)
        return True

    def _openings(self, chosen: tuple[int, ...]) -> Iterator[list[Motion]]:
        """Lay the copies of the first piece in one way of each symmetric class; yield what gives the others.

        The way kept is the least of its class. Its beginning is then the least of a class too, so any other
        beginning is dropped at once.
        """
        supply = self.supplies[0]
        turned = {tuple(sorted(moves[spot] for spot in chosen)): each for each, moves in self._spot_moves}
        if min(turned) < chosen:
            return
        if len(chosen) >= supply.low:
            yield [each for image, each in turned.items() if image != chosen]
        if len(chosen) < supply.high:
            for spot in self._lay_each(supply, chosen[-1] + 1 if chosen else 0):
                yield from self._openings((*chosen, spot))

    @cached_property
    def _spot_moves(self) -> list[tuple[Motion, list[int]]]:
        """Where each symmetry takes each spot of the first piece."""
        spots = self.supplies[0].spots
        number = {spot: k for k, spot in enumerate(spots)}
        moves = []
        for each in self.group:
            self.run.check()
            moves.append((each, [number[each.apply(spot)] for spot in spots]))
        return moves
