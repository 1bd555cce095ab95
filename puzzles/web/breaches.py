"""Which rule the pieces that are laid by hand break, and where."""

from collections.abc import Iterator

from puzzles import Packing
from puzzles.compile.rules import RULES, STICKS_RULE
from puzzles.geometry import Cells
from puzzles.model import Puzzle
from puzzles.naive.rules import breaches
from puzzles.render import panels_of
from puzzles.render.conditions import SYMMETRIES
from puzzles.render.parts import keeps_coordinates
from puzzles.web.jobs import Json


def is_finished(puzzle: Puzzle) -> bool:
    """Whether no piece is left to lay, or no cell to lay one on."""
    laid = puzzle.laid_copies
    is_full = puzzle.goal != "cover" and sum(len(each.cells) for each in puzzle.placed) == len(puzzle.board)
    return is_full or all(laid[piece.name] == piece.high for piece in puzzle.pieces)


def breach(packing: Packing) -> Json | None:
    """A rule that the laid pieces break for good, in words, and the cells where they do."""
    puzzle = packing.puzzle
    is_final = is_finished(puzzle)
    if puzzle.goal != "cover":  # under which pieces overlap, and no rule holds
        for rule, cells in breaches(puzzle, puzzle.placed):
            if is_final or rule != "fault-free":
                return _marked(packing, f"the rule “{rule}”", RULES.get(rule, STICKS_RULE).wording, cells)
    if puzzle.symmetric and (cells := next(_unmatched(packing, is_final), ())):
        return _marked(packing, "the symmetry", SYMMETRIES[puzzle.symmetric], cells)
    return None


def _unmatched(packing: Packing, is_final: bool) -> Iterator[Cells]:
    """The cells of each laid piece whose image is not laid, and no longer can be; and those of the image."""
    puzzle, motion = packing.puzzle, packing.spaces.cover.require_symmetric()
    cells, names = puzzle.board.cells, [piece.name for piece in puzzle.pieces]
    cell_after = {cell: cells[number] for cell, number in zip(cells, motion.cells.tolist(), strict=True)}
    piece_after = {name: names[number] for name, number in zip(names, motion.pieces, strict=True)}
    laid = {(each.piece, frozenset(each.cells)) for each in puzzle.placed}
    taken = {cell for each in puzzle.placed for cell in each.cells} if puzzle.goal != "cover" else set()
    for each in puzzle.placed:
        image = frozenset(map(cell_after.__getitem__, each.cells))
        if (piece_after[each.piece], image) not in laid and (is_final or taken & image):
            yield *each.cells, *image


def _marked(packing: Packing, what: str, wording: str, cells: Cells) -> Json:
    if not keeps_coordinates(panels_of(packing)[0]):
        return {"text": f"This breaks {what}: {wording}"}
    return {"text": f"The marked cells break {what}: {wording}", "marked": cells}
