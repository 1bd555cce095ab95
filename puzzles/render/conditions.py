"""What counts as an answer to a card, in sentences. Without them a card may seem to have many answers."""

from collections.abc import Callable, Iterator

from puzzles.compile.rules import RULES, rules_of
from puzzles.geometry import Moves
from puzzles.model import Puzzle

_GOALS = {
    "tile": "lay all the pieces shown, so that they fill the board without overlapping",
    "fit": "fit all the pieces shown on the board without overlapping; cells may stay empty",
    "most": "cover the most cells that can be covered, by laying all the pieces shown without overlapping",
    "cover": "cover the board with all the pieces shown, which may overlap and stick out",
}
_GREATEST_WORTH = "reach the greatest worth, by laying all the pieces shown without overlapping"
SYMMETRIES = {
    "half-turn": "the answer looks the same after a half turn",
    "quarter-turn": "the answer looks the same after a quarter turn",
    "mirror": "the answer looks the same in a mirror that swaps left and right",
}
_WRAPS = {
    "cylinder": "its left and right edges are joined",
    "torus": "its opposite edges are joined",
}
_FLAT_MOVES: dict[Moves, str] = {
    "free": "may be turned and turned over",
    "one-sided": "may be turned, but not turned over",
    "fixed": "must lie as shown, without turning",
}
_SOLID_MOVES: dict[Moves, str] = {
    **_FLAT_MOVES,
    "free": "may be turned any way, and mirrored",
    "one-sided": "may be turned any way",
}


def card_conditions(puzzle: Puzzle, called: Callable[[str], str] = str) -> list[str]:
    """`called` gives the name under which a piece is shown."""
    return [
        f"Goal: {_GREATEST_WORTH if puzzle.has_values else _GOALS[puzzle.goal]}.",
        *_of_board(puzzle),
        *_of_moves(puzzle, called),
        *_of_colors(puzzle),
        *_of_rules(puzzle),
    ]


def _of_board(puzzle: Puzzle) -> Iterator[str]:
    if puzzle.wrap:
        yield f"The board is a {puzzle.wrap}: {_WRAPS[puzzle.wrap]}."
    if puzzle.left_open:
        yield "The cells that are left open must stay uncovered."
    if puzzle.board.optional and puzzle.goal in ("tile", "cover"):
        yield "The cells that are marked as optional may stay empty."
    if puzzle.max_holes is not None:
        yield f"The number of empty cells is at most {puzzle.max_holes}."


def _of_moves(puzzle: Puzzle, called: Callable[[str], str]) -> Iterator[str]:
    """Pieces are named only where they move otherwise than most do."""
    wording = _SOLID_MOVES if puzzle.lattice.dimensions == 3 else _FLAT_MOVES
    names: dict[Moves, list[str]] = {}
    for piece in puzzle.pieces:
        if piece.high != 0:
            names.setdefault(piece.moves, []).append(called(piece.name))
    usual = max(names, key=lambda moves: len(names[moves]), default=puzzle.lattice.usual_moves)
    exceptions = [moves for moves in names if moves != usual]
    for moves in exceptions:
        noun = "Piece" if len(names[moves]) == 1 else "Pieces"
        yield f"{noun} {', '.join(names[moves])} {wording[moves]}."
    yield f"{'The other pieces' if exceptions else 'Pieces'} {wording[usual]}."


def _of_colors(puzzle: Puzzle) -> Iterator[str]:
    if puzzle.board.colors and any(piece.colors for piece in puzzle.pieces):
        allowed = "the same color" if puzzle.has_plain_colors else "a color that the puzzle pairs with it"
        yield f"Where a colored cell of a piece lies on a colored cell, that must have {allowed}."


def _of_rules(puzzle: Puzzle) -> Iterator[str]:
    names = {rule: f" {name}" for name, rule in RULES.items()}  # that of a lattice has none
    for rule in rules_of(puzzle):
        yield f"Rule{names.get(rule, '')}: {rule.wording}."
    if puzzle.symmetric:
        yield f"Symmetry {puzzle.symmetric}: {SYMMETRIES[puzzle.symmetric]}."
    if puzzle.separable:
        yield "The pieces must come apart by sliding."
