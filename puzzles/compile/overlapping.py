"""The placements of the goal "cover": the parts that lie on the board, of pieces that may stick out."""

import numpy as np

from puzzles.compile.fitting import require_room_for_matrix, too_many_entries
from puzzles.compile.placements import Placements
from puzzles.geometry.batches import checked
from puzzles.model import Puzzle


class Overlapper:
    """As `Fitter`. A placement with fewer cells than its piece repeats the first."""

    def __init__(self, puzzle: Puzzle, max_entries: int) -> None:
        self._puzzle = puzzle
        sizes = [(len(piece.cells), len(piece.orientations)) for piece in puzzle.pieces if piece.high != 0]
        if (entries := len(puzzle.board) * sum(ways * (2 * size) for size, ways in sizes)) > max_entries:
            raise too_many_entries("up to ", entries, max_entries)
        self._entries = entries

    def lay_out(self) -> Placements:
        puzzle, blocks = self._puzzle, []
        require_room_for_matrix(self._entries, len(puzzle.board))
        numbers = {cell: number for number, cell in enumerate(checked(puzzle.board.cells))}
        for piece in puzzle.pieces:
            spots = sorted(puzzle.placements_within(piece, puzzle.board.cells)) if piece.high != 0 else []
            cells = np.zeros((len(spots), len(piece.cells)), np.int32)
            for row, spot in checked(zip(cells, spots, strict=True)):
                row[:] = numbers[spot.cells[0]]
                row[: len(spot.cells)] = [numbers[cell] for cell in spot.cells]
            blocks.append((cells, np.zeros(len(spots), np.int32)))
        return Placements(puzzle.board, puzzle.pieces, blocks)
