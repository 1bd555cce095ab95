"""What can be asked for, and what is refused before any work is done."""

from collections.abc import Collection
from importlib.util import find_spec
from numbers import Real
from os import PathLike
from pathlib import PurePath
from typing import NamedTuple

from dlx import InputError
from puzzles.checks import located
from puzzles.conflicts import require_compatible
from puzzles.fabrication.stock import copies, lying_flat, named
from puzzles.geometry import Cell, Lattice
from puzzles.model import Puzzle

SOLID_ENDINGS = (".stl", ".3mf")
ENDINGS = (*SOLID_ENDINGS, ".svg")
CELL = 10.0
CLEARANCE = 0.15
_MOST_CELLS = 200_000
_MOST_BALLS = 1000
_MOST_JOINED_BALLS = 150  # the last step in joining them cannot be interrupted
_LONGEST = 2000  # cells; STL has 24 bits for a coordinate, and must still resolve the clearance


class Sizes(NamedTuple):
    cell: float  # the edge of a cell, or the distance between the centers of two balls
    clearance: float  # taken off each face

    @classmethod
    def checked(cls, cell: object, clearance: object) -> "Sizes":
        edge = _length("the cell", cell, 0.1, 1000, "")
        if clearance is None:
            return cls(edge, min(CLEARANCE, edge / 20))
        # With more, two notches that face each other across a triangle would meet.
        return cls(edge, _length("the clearance", clearance, 0, edge / 5, ", a fifth of the cell"))


def _length(what: str, value: object, low: float, high: float, reason: str) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise InputError(f"{what} must be from {low:g} to {high:g} mm{reason}, not {value!r}")
    return float(value)


def ending_of(path: str | PathLike[str]) -> str:
    return PurePath(path).suffix.lower()


def check(
    puzzle: Puzzle, path: str | PathLike[str], cell: float = CELL, clearance: float | None = None
) -> None:
    """Raise InputError if no solution could be written to `path`, so that none is searched for in vain."""
    with located(str(path)):
        check_solution(puzzle, ending_of(path))
        Sizes.checked(cell, clearance)


def check_solution(puzzle: Puzzle, ending: str) -> None:
    check_format(ending, SOLID_ENDINGS)
    require_compatible(["a file of solids", *puzzle.features])
    if puzzle.wrap:
        raise InputError(f"a solution on a {puzzle.wrap} has no solid form: the joined edges cut its pieces")
    check_amount(puzzle.lattice, len(puzzle.board))
    check_length("the board", puzzle.board.cells)
    check_pieces(puzzle)


def check_loose_pieces(puzzle: Puzzle, ending: str, tray: bool) -> None:
    check_format(ending, ENDINGS)
    made = [(piece, number) for piece, number in zip(puzzle.pieces, copies(puzzle), strict=True) if number]
    if not made and not tray:
        raise InputError("the puzzle has no piece to make")
    check_amount(puzzle.lattice, sum(number * len(piece.cells) for piece, number in made))
    check_pieces(puzzle)
    if ending == ".svg":
        for piece, _ in made:
            lying_flat(piece)  # which refuses one that cannot lie so
    if tray:
        _check_tray(puzzle, ending)


def _check_tray(puzzle: Puzzle, ending: str) -> None:
    cells = puzzle.whole_board.cells
    if puzzle.wrap:
        raise InputError(f"a flat tray cannot join its edges as a {puzzle.wrap} does; leave out the tray")
    if ending == ".svg" and len({cell[:-2] for cell in cells}) > 1:
        raise InputError(
            "the board has several layers, so its tray cannot be cut from a sheet; write .stl or .3mf"
        )
    check_amount(puzzle.lattice, len(puzzle.board))
    check_length("the board", cells)


def check_format(ending: str, endings: Collection[str]) -> None:
    if ending not in endings:
        raise InputError(f"the name of a file to make a puzzle from ends in one of {', '.join(endings)}")
    if find_spec("manifold3d") is None:
        raise InputError('this needs manifold3d; in the project\'s folder, run: pip install ".[make]"')


def check_amount(lattice: Lattice, cells: int) -> None:
    most, noun = (_MOST_BALLS, "balls") if lattice.balls else (_MOST_CELLS, "cells")
    if cells > most:
        raise InputError(f"that would be {cells:,} {noun}, over the limit of {most:,} for one file")


def check_pieces(puzzle: Puzzle) -> None:
    for piece in puzzle.pieces:
        check_length(named(piece), piece.cells)
        if puzzle.lattice.balls and len(piece.cells) > _MOST_JOINED_BALLS:
            limit = f"over the limit of {_MOST_JOINED_BALLS} for making it"
            raise InputError(f"{named(piece)} has {len(piece.cells):,} balls, {limit}")


def check_length(what: str, cells: Collection[Cell]) -> None:
    length = max((max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True)), default=0)
    if length > _LONGEST:
        raise InputError(f"{what} is {length:,} cells long, over the limit of {_LONGEST:,} for making it")
