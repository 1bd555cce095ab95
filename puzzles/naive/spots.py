"""Where each piece can lie on the empty board, and how the puzzle's symmetries move those spots.

Both are worked out here, cell by cell, from the model. A fault in the packing's matrix or in its group
therefore shows as a disagreement.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from dlx import limits
from puzzles.geometry.congruence import Askew, askew_images, is_whole
from puzzles.geometry.lattice import Cell, Integers, Lattice, Moves, moved
from puzzles.geometry.orientations import Orientation, images, in_order
from puzzles.model import Piece, Placement, Puzzle, colors_of, sorted_together

Turn = Callable[[Piece], frozenset[Orientation]]  # the ways in which a piece may lie once it is turned


def spots_of(puzzle: Puzzle, piece: Piece) -> list[Placement]:
    """Each orientation at each position of the board where it does not stick out."""
    return puzzle.placements_within(piece, puzzle.board.cells)


class Motion(NamedTuple):
    cells: dict[Cell, Cell]
    pieces: dict[str, str]

    def apply(self, placement: Placement) -> Placement:
        cells = tuple([self.cells[cell] for cell in placement.cells])
        return Placement(self.pieces[placement.piece], *sorted_together(cells, colors_of(placement)))


def symmetries(puzzle: Puzzle, moves: Moves) -> Iterator[Motion]:
    """Those motions that take the board, the list of pieces and the pieces already laid to themselves."""
    for turned, turn in _turnings(puzzle, moves):
        if (pieces := _pieces_image(puzzle, turn)) is not None:
            for cells in _board_images(puzzle, list(map(tuple, turned.tolist()))):
                motion = Motion(cells, pieces)
                if set(map(motion.apply, puzzle.placed)) == set(puzzle.placed):
                    yield motion


def _turnings(puzzle: Puzzle, moves: Moves) -> Iterator[tuple[Integers, Turn]]:
    """What each turning makes of the board's cells, and of a piece."""
    lattice, cells = puzzle.lattice, puzzle.board.array
    for g in lattice.symmetries(moves):
        if (
            not puzzle.seams
            or not puzzle.seams.reduced(lattice.turned_steps(np.array(puzzle.periods), g)).any()
        ):
            yield lattice.transform(cells, [g])[0], partial(_turned, lattice, g)
    if puzzle.seams or not lattice.balls:
        return
    for motion in askew_images(cells, lattice.axes):
        if motion.is_rotation or moves == "free":
            yield motion.cells, partial(_turned_askew, lattice, motion)


def _turned(lattice: Lattice, g: int, piece: Piece) -> frozenset[Orientation]:
    return frozenset(images(lattice, orientation)[g] for orientation in piece.orientations)


def _turned_askew(lattice: Lattice, motion: Askew, piece: Piece) -> frozenset[Orientation]:
    if piece.moves != "fixed":  # it has the ways of the piece itself, or else those of its mirror image
        return _turned(lattice, 0 if motion.is_rotation else -1, piece)
    (way,) = piece.orientations
    cells = (np.array(way.cells) - way.cells[0]) @ motion.matrix
    lying = in_order(lattice.slid(np.rint(cells).astype(np.int64))[None], way.colors)
    return frozenset(lying if is_whole(cells).all() else ())


def _board_images(puzzle: Puzzle, turned: list[Cell]) -> Iterator[dict[Cell, Cell]]:
    """Each way to slide the turned board back onto the board. Only a wrapped one has several."""
    board, seams, first = puzzle.board, puzzle.seams, min(turned)
    for target in board.cells if seams else board.cells[:1]:
        limits.check()
        step = tuple(to - start for to, start in zip(target, first, strict=True))
        slid = (moved(cell, step) for cell in turned)
        image = dict(zip(board.cells, map(seams.folded, slid) if seams else slid, strict=True))
        if (
            puzzle.lattice.is_translation(step)
            and set(image.values()) == board.cell_set
            and all((a in board.optional) == (b in board.optional) for a, b in image.items())
            and all(board.colors.get(a) == board.colors.get(b) for a, b in image.items())
        ):
            yield image


def _pieces_image(puzzle: Puzzle, turn: Turn) -> dict[str, str] | None:
    """Each piece becomes the one with its turned orientations and its count. Equal ones stay in order."""
    waiting = defaultdict(list)
    for piece in puzzle.pieces:
        waiting[frozenset(piece.orientations), puzzle.copies(piece)].append(piece.name)
    image = {}
    for piece in puzzle.pieces:
        limits.check()
        if not (partners := waiting[turn(piece), puzzle.copies(piece)]):
            return None
        image[piece.name] = partners.pop(0)
    return image
