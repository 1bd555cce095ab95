"""From the cells that one letter covers in a drawing to the copies of its piece."""

import dlx
from puzzles.checks import shown
from puzzles.geometry import Cells
from puzzles.model.placement import Placement
from puzzles.model.puzzle import Piece, Puzzle


def placements_in(puzzle: Puzzle, piece: Piece, cells: Cells) -> list[Placement]:
    """The one way in which copies of the piece cover just these cells."""
    name, size = shown(piece.name), len(piece.cells)
    for cell in cells:
        if cell not in puzzle.board:
            raise dlx.InputError(f"{name} is drawn at {list(cell)}, which is not a cell of the board")
    if len(cells) % size:
        raise dlx.InputError(f"{name} has {size} cells, but is drawn on {len(cells)}")
    within = puzzle.placements_within(piece, cells)
    if len(cells) == size:
        ways = [(placement,) for placement in within]
    else:
        options = {placement: placement.cells for placement in within}
        ways = list(dlx.Problem(options, primary=cells).solutions(limit=2))
    if not ways:
        raise dlx.InputError(f"{name} cannot lie where it is drawn; its moves are {piece.moves}")
    if len(ways) > 1:
        raise dlx.InputError(f"{name} can lie in several ways where it is drawn; list its placements instead")
    return sorted(ways[0])
