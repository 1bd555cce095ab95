"""Lattices, the shapes that lie on them, and the generated sets of pieces."""

from puzzles.geometry.lattice import MOVES, Cell, Cells, Integers, Lattice, Moves, Point, moved
from puzzles.geometry.lattices import LATTICES, SQUARE
from puzzles.geometry.orientations import Orientation
from puzzles.geometry.seams import Seams
from puzzles.geometry.shape import Shape
