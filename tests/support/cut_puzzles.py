"""Puzzles with a known solution and no search: a box, cut at random."""

import itertools
import random

from puzzles.geometry.lattices import LATTICES
from puzzles.geometry.shape import Shape
from puzzles.model.placement import Placement
from puzzles.model.puzzle import Piece, Puzzle


def puzzle_of(lattice, cells, placements, **fields):
    """The puzzle whose pieces are these placements; those of one name are copies."""
    shapes = {}
    for placement in placements:
        shapes.setdefault(placement.piece, []).append(placement)
    pieces = [
        Piece(name, lattice, laid[0].cells, lattice.usual_moves, len(laid), len(laid), laid[0]._colors)
        for name, laid in shapes.items()
    ]
    return Puzzle(Shape.of(lattice, cells), tuple(pieces), **fields)


def cut(name, seed, largest=6, side=3):
    """A puzzle on that lattice, and its solution."""
    rng, lattice = random.Random(seed), LATTICES[name]
    lattice = lattice.with_phase(seed % len(lattice.shifts))
    ranges = [range(1, 1 + side), range(-2, side - 1), range(-1, side * (1 + lattice.checkered) - 1)]
    cells = [cell for cell in itertools.product(*ranges[-lattice.dimensions :]) if lattice.kind_of(cell) >= 0]
    free, placements = set(cells), []
    for start in (cell for cell in cells if cell in free):
        piece = [start]
        free.remove(start)
        while len(piece) < largest and (
            near := [n for c in piece for n in lattice.neighbours(c) if n in free]
        ):
            piece.append(rng.choice(near))
            free.remove(piece[-1])
        placements.append(Placement(f"p{len(placements)}", tuple(sorted(piece))))
    return puzzle_of(lattice, cells, placements), placements
