"""BurrTools' `.xmpuzzle` files, on the grid of cubes."""

from puzzles.formats.burrtools.reader import parse, problems
from puzzles.formats.burrtools.writer import dumps

__all__ = ["dumps", "parse", "problems"]
