"""Hole filling: pieces from a table go into the holes of a board, so that the most cells are filled."""

from puzzles.holes.filling import Filling as Filling
from puzzles.holes.puzzle import HoleFilling as HoleFilling
