"""Box packing: a board, some pieces and a goal, turned into an exact-cover problem and its solutions back."""

from puzzles.packing.packing import Packing as Packing
