"""Files to make a puzzle from: solids for a 3D printer, and outlines for a laser cutter.

    Puzzle → stock (which pieces, how many, which way up) → solids → printing → meshes (STL, 3MF)
                                                                   → cutting (SVG)

All lengths are millimetres. Each function gives warnings, for the person who will make the thing.
"""

from puzzles.fabrication.files import (
    pieces_file as pieces_file,
    solution_file as solution_file,
    write_pieces as write_pieces,
    write_solution as write_solution,
)
from puzzles.fabrication.request import ENDINGS as ENDINGS, SOLID_ENDINGS as SOLID_ENDINGS, check as check
