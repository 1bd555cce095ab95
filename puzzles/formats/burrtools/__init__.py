"""BurrTools' `.xmpuzzle` files, on the grid of cubes."""

from puzzles.formats.burrtools.reader import parse as parse
from puzzles.formats.burrtools.reader import problems as problems
from puzzles.formats.burrtools.writer import dumps as dumps
