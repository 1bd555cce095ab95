"""The data of the kernels.

A *cut* is an array with the owner of each cell of the board: the number of a piece, or HOLE.
"""

from typing import Any, NamedTuple

import numpy as np

from dlx.native.arrays import Array
from puzzles.disassembly.arrays import Assemblies, Shapes, SlideScene, States

HOLE = -1

CHAIN = np.dtype(
    [
        ("score", np.float64),  # of the present cut; minus infinity until a cut has been scored
        ("candidates", np.int64),  # how many cuts have been scored
        ("last_open", np.int64),  # that count when the chain last took a cut that comes apart
    ]
)


class CutBoard(NamedTuple):
    """The board as a graph, and the rules that every change keeps."""

    cells: int
    degree: int
    neighbours: Array  # `degree` for each cell; the cell itself stands for those that are off the board
    pieces: int
    least: int  # no change leaves a piece with fewer cells


class Knife(NamedTuple):
    """A cut that is being changed."""

    trial: Array  # the cut
    random: Array  # one word, the state of the generator
    unseen: Array  # for the walk through a piece
    queue: Array

    @classmethod
    def of(cls, cut: Array, seed: int) -> "Knife":
        return cls(cut.copy(), np.array([seed], np.int64), np.zeros_like(cut), np.zeros_like(cut))


class BoardLanes(NamedTuple):
    """For each axis, all the cells of the board by rising key. See `Shapes` for lanes and keys."""

    cells: Array
    keys: Array
    spacing: Array  # for each axis, between the keys of two cells that follow each other in a lane


class Bench(NamedTuple):
    """What the disassembler needs for one cut. Each piece is a shape, and all lie at position 0."""

    lanes: BoardLanes
    shapes: Shapes
    scene: SlideScene
    states: States
    assembly: Assemblies
    ends: Array  # for each piece, where its next run goes


class Chain(NamedTuple):
    """One run of annealing."""

    meter: Any  # one CHAIN record
    cut: Array  # the present one
    knife: Knife
    bench: Bench
