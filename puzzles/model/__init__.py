"""Puzzles, pieces and placements as plain data."""

from puzzles.model.placement import Placement, as_data, colors_of, sorted_together
from puzzles.model.puzzle import GOALS, MOTIONS, WRAPS, Piece, Puzzle, StoredCounts
