"""Many tilings of one puzzle as plain text. Those with the same pieces differ only in the cells' letters."""

from collections.abc import Sequence
from itertools import repeat
from operator import attrgetter
from typing import NamedTuple

from puzzles.geometry import Cell
from puzzles.model import Placement, Puzzle
from puzzles.render import terminal
from puzzles.render.gaps import closed_up
from puzzles.render.panel import Panel
from puzzles.render.subjects import solution_panels

_PRIVATE = range(0xF0000, 0xFFFFE)  # characters that are one column wide, and mean nothing
_MOST_CELLS = 1 << 16  # of all the stencils that are kept

_piece = attrgetter("piece")


class _Stencil(NamedTuple):
    characters: list[str]  # of a drawing of the empty board, with the legend of a tiling
    symbols: dict[tuple[str, int], str]  # for each piece and variant
    places: dict[Cell, int]  # among the characters
    # By the id of a placement: the placement itself, which keeps that id in use, and its places.
    spots: dict[int, tuple[Placement, list[int]]]


class Stencils:
    """It draws a tiling in full only if that has other pieces, or other touching copies, than any before."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle = puzzle
        (board,) = solution_panels(puzzle, ())
        self._board, self._has_copies = board, any(piece.high != 1 for piece in puzzle.pieces)
        shows_more = board.labels or board.hues or board.may_overlap or puzzle.has_values
        self.are_exact = not shows_more and closed_up(board) is board and len(board.cells) <= len(_PRIVATE)
        self._stencils: dict[tuple[tuple[str, int], ...], _Stencil] = {}

    def text(self, placements: Sequence[Placement]) -> str:
        """What `str` gives for the tiling, if the stencils are exact and it has a placement."""
        variants = terminal.variants(self._board, placements) if self._has_copies else repeat(0)
        kinds = tuple(zip(map(_piece, placements), variants, strict=False))
        key = tuple(dict.fromkeys(kinds)) if self._has_copies else kinds
        if (stencil := self._stencils.get(key)) is None:
            if len(self._stencils) * len(self._board.cells) > _MOST_CELLS:
                self._stencils.clear()
            stencil = self._stencils[key] = _stencil_of(*solution_panels(self.puzzle, placements))
        characters, spots = stencil.characters.copy(), stencil.spots
        if len(spots) > _MOST_CELLS:
            spots.clear()
        for laid, symbol in zip(placements, map(stencil.symbols.__getitem__, kinds), strict=True):
            if (spot := spots.get(id(laid))) is None:
                spot = spots[id(laid)] = laid, [stencil.places[cell] for cell in laid.cells]
            for place in spot[1]:
                characters[place] = symbol
        return "".join(characters)


def _stencil_of(panel: Panel) -> _Stencil:
    tokens = dict(zip(panel.cells, map(chr, _PRIVATE), strict=False))
    text, symbols = terminal.draw_with(panel, tokens)
    firsts = {character: place for place, character in reversed(list(enumerate(text)))}
    characters, places = list(text), {cell: firsts[token] for cell, token in tokens.items()}
    for place in places.values():
        characters[place] = "."
    return _Stencil(characters, symbols, places, {})
