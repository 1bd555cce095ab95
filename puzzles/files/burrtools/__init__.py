"""BurrTools' `.xmpuzzle` files, on the grids of cubes, prisms and spheres."""

from puzzles.files.burrtools.reader import problems as problems, read as read
from puzzles.files.burrtools.writer import dumps as dumps
