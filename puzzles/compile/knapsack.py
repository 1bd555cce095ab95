"""What a packing can be worth, by areas alone: as if the pieces could be poured onto the best cells."""

import heapq
from collections.abc import Iterator
from itertools import accumulate, islice, takewhile

import numpy as np

from dlx import limits
from dlx.spaces import Array
from puzzles.compile.placements import Placements
from puzzles.model import Puzzle

Selection = tuple[int, ...]  # the number of copies of each piece

_MOST_SELECTIONS = 300


class Knapsack:
    """All worths are in the whole units of `Puzzle.worths`."""

    def __init__(self, puzzle: Puzzle, layout: Placements) -> None:
        worths, laid = puzzle.worths, puzzle.laid_copies
        cells = [worths.cells.get(puzzle.board.cells[k], 0) for k in layout.reached.nonzero()[0].tolist()]
        self.is_exact = len(set(cells)) <= 1  # whether the pieces alone decide the worth of a packing
        self._room = len(cells)
        self._sizes = [len(piece.cells) for piece in puzzle.pieces]
        self._values = [worths.pieces[piece.name] for piece in puzzle.pieces]
        self._copies = [
            range(laid[piece.name], min(len(places), piece.high or len(places), self._room // size) + 1)
            for piece, places, size in zip(puzzle.pieces, layout.cells, self._sizes, strict=True)
        ]
        self._largest = sum(map(abs, cells)) + self._room * max(map(abs, self._values))
        self._type = np.int64 if self._largest < 1 << 58 else object
        self._best_cells = np.array([*accumulate(sorted(cells, reverse=True), initial=0)], self._type)
        self._tables = self._tabulate()

    def _tabulate(self) -> list[Array]:
        """`tables[i][area]` is the most that the pieces from i on are worth, if they have just that area."""
        impossible = -4 * self._largest - 1
        tables = [np.array([0] + [impossible] * self._room, self._type)]
        for size, value, copies in zip(
            self._sizes[::-1], self._values[::-1], self._copies[::-1], strict=True
        ):
            limits.check()

            def with_more(table: Array, more: int, size: int = size, value: int = value) -> Array:
                shifted = np.append(np.full(more * size, impossible, self._type), table + more * value)
                return np.where(shifted < impossible // 2, impossible, shifted)[: len(table)]

            table, left, batch = with_more(tables[-1], copies.start), len(copies) - 1, 1
            while left > 0:  # batches of 1, 2, 4, ... copies make every number of them
                table = np.maximum(table, with_more(table, min(batch, left)))
                left, batch = left - batch, 2 * batch
            tables.append(table)
        return tables[::-1]

    def least_area(self, worth: int) -> int:
        """A packing with that worth covers at least so many cells."""
        return int(np.argmax(self._tables[0] + self._best_cells >= worth))

    def copies_within(self, worth: int) -> list[tuple[int, int]] | None:
        """The fewest and the most copies of each piece in a packing of that worth, if that is soon told."""
        good = list(islice(takewhile(lambda each: each[0] >= worth, self.selections()), _MOST_SELECTIONS))
        if not 0 < len(good) < _MOST_SELECTIONS:
            return None
        return [(min(copies), max(copies)) for copies in zip(*(each for _, each in good), strict=True)]

    def selections(self) -> Iterator[tuple[int, Selection]]:
        """Each choice of pieces that has room, after the most that it can be worth. The best come first."""
        # Beginnings of selections, with their areas and values. Of equals, the longest comes first.
        waiting: list[tuple[int, int, Selection, int, int]] = [(0, 0, (), 0, 0)]
        while waiting:
            limits.check()
            loss, _, begun, area, value = heapq.heappop(waiting)
            if (piece := len(begun)) == len(self._sizes):
                yield -loss, begun
                continue
            for copies in self._copies[piece]:
                longer = area + copies * self._sizes[piece], value + copies * self._values[piece]
                if (most := self._most(piece + 1, *longer)) is not None:
                    heapq.heappush(waiting, (-most, -piece, (*begun, copies), *longer))

    def _most(self, piece: int, area: int, value: int) -> int | None:
        """With the pieces from that one on, after others of that area and value. None if there is no room."""
        cells = self._best_cells[area:]
        more = self._tables[piece][: len(cells)] + cells
        return value + int(more.max()) if len(more) and more.max() >= -self._largest else None
