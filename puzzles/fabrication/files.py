"""The files, as bytes or on the disk. manifold3d is imported only once a request has been found good."""

from collections.abc import Sequence
from os import PathLike

from dlx import InputError
from dlx.formats import replacing
from puzzles.checks import located
from puzzles.fabrication import meshes, request, stock
from puzzles.fabrication.request import CELL, Sizes
from puzzles.model import Placement, Puzzle

_WRITERS = {".stl": meshes.stl, ".3mf": meshes.three_mf}
_UNCOLORED = "the solids do not have the colors of their cells; a picture of the puzzle shows what to paint"


def pieces_file(
    puzzle: Puzzle, ending: str, cell: float = CELL, clearance: float | None = None, tray: bool = False
) -> tuple[bytes, list[str]]:
    """The pieces side by side, as an .stl, .3mf or .svg file; and the warnings."""
    request.check_loose_pieces(puzzle, ending, tray)
    sizes, numbers = Sizes.checked(cell, clearance), stock.copies(puzzle)
    from puzzles.fabrication import cutting, printing

    warnings = [*stock.weaknesses(puzzle.pieces), *stock.surprises(puzzle, numbers)]
    if ending == ".svg":
        if puzzle.lattice.dimensions == 3:
            warnings.append(
                f"the pieces fit in space only if the sheet is {sizes.cell - 2 * sizes.clearance:g} mm thick"
            )
        return cutting.svg(puzzle, numbers, sizes, tray), warnings
    if any(any(piece.colors) for piece in puzzle.pieces):
        warnings.append(_UNCOLORED)
    if tray and (puzzle.labels or puzzle.board.colors):
        warnings.append("the tray does not have the labels or colors of the board")
    return _WRITERS[ending](printing.side_by_side(puzzle, numbers, sizes, tray)), warnings


def solution_file(
    puzzle: Puzzle,
    placements: Sequence[Placement],
    ending: str,
    cell: float = CELL,
    clearance: float | None = None,
) -> tuple[bytes, list[str]]:
    """The pieces as they lie, as an .stl or .3mf file; and the warnings."""
    request.check_solution(puzzle, ending)
    sizes = Sizes.checked(cell, clearance)
    if not placements:
        raise InputError("the solution lays no piece, so there is no solid to write")
    from puzzles.fabrication import printing

    used = {placement.piece for placement in placements}
    warnings = [*stock.weaknesses(piece for piece in puzzle.pieces if piece.name in used)]
    return _WRITERS[ending](printing.in_place(puzzle, placements, sizes)), warnings


def write_pieces(
    puzzle: Puzzle,
    path: str | PathLike[str],
    cell: float = CELL,
    clearance: float | None = None,
    tray: bool = False,
) -> list[str]:
    """Write `pieces_file`, and give its warnings."""
    with located(str(path)):
        made = pieces_file(puzzle, request.ending_of(path), cell, clearance, tray)
    return _written(path, *made)


def write_solution(
    puzzle: Puzzle,
    placements: Sequence[Placement],
    path: str | PathLike[str],
    cell: float = CELL,
    clearance: float | None = None,
) -> list[str]:
    """Write `solution_file`, and give its warnings."""
    with located(str(path)):
        made = solution_file(puzzle, placements, request.ending_of(path), cell, clearance)
    return _written(path, *made)


def _written(path: str | PathLike[str], content: bytes, warnings: list[str]) -> list[str]:
    with replacing(path) as file:
        file.write(content)
    return warnings
