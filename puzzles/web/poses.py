"""The ways in which a piece in the hand may lie, and the motions that lead from one to another."""

from math import cos, radians, sin

import numpy as np

from puzzles.geometry.congruence import Floats
from puzzles.geometry.lattice import Lattice, Moves
from puzzles.geometry.orientations import Orientation, images, orientations


def poses_of(lattice: Lattice, shape: Orientation, moves: Moves) -> list[tuple[Orientation, dict[str, int]]]:
    """Each pose, with the index of the pose to which each motion leads. The given one comes first."""
    ways = {way: index for index, way in enumerate(orientations(lattice, shape, moves))}
    motions = _motions(lattice)

    def leads(way: Orientation) -> dict[str, int]:
        after = {name: images(lattice, way)[g] for name, g in motions.items()}
        # No symmetry of the lattice leads to a pose in which balls lie askew.
        onward = {"other": (ways[way] + 1) % len(ways)} if lattice.balls else {}
        return {name: ways[image] for name, image in after.items() if image in ways} | onward

    return [(way, leads(way)) for way in ways]


def _motions(lattice: Lattice) -> dict[str, int]:
    """The symmetry of each: the least turn clockwise, a mirroring, and a turn that moves the layers."""
    size = lattice.dimensions
    choices = {
        "turn": [_rotation(size, size - 2, degrees) for degrees in (60, 90)],
        "tip": [_rotation(size, 0, 90), *_tippings(lattice)] if size == 3 else [],
        "flip": [np.diag([1.0] * (size - 1) + [-1.0])],
    }
    motions: dict[str, int] = {}
    for name, matrices in choices.items():
        for matrix in matrices:
            if name not in motions and (symmetry := lattice.symmetry_of(matrix.tolist())) is not None:
                motions[name] = symmetry
    return motions


def _rotation(size: int, axis: int, degrees: int) -> Floats:
    """In the plane of an axis and the next."""
    matrix, angle = np.eye(size), radians(degrees)
    matrix[axis : axis + 2, axis : axis + 2] = [[cos(angle), sin(angle)], [-sin(angle), cos(angle)]]
    return matrix


def _tippings(lattice: Lattice) -> list[Floats]:
    """The rotations that move the upright axis; first those that lay it down."""
    rotations = lattice.turnings()[: len(lattice.symmetries("one-sided"))]
    return sorted((turn for turn in rotations if turn[0, 0] < 0.99), key=lambda turn: abs(turn[0, 0]))
