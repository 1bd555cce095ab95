"""The panels that show a puzzle, or one of its solutions."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from puzzles.geometry import Cell
from puzzles.geometry.colors import letter
from puzzles.model import Piece, Placement, Puzzle, colors_of
from puzzles.render import palette
from puzzles.render.panel import Panel, Patch


def solution_panels(puzzle: Puzzle, placements: Sequence[Placement]) -> list[Panel]:
    """The board with these pieces on it, those that were laid in advance marked."""
    placed = set(puzzle.placed)
    fixed = {index for index, placement in enumerate(placements) if placement in placed} if placed else ()
    return [replace(_board(puzzle, placements), fixed=fixed)]


def puzzle_panels(puzzle: Puzzle) -> list[Panel]:
    """The board with the pieces laid in advance, and a tray of those that are left."""
    board = _board(puzzle, puzzle.placed)
    laid = puzzle.laid_copies
    pieces = [_less(piece, laid[piece.name]) for piece in puzzle.pieces if laid[piece.name] != piece.high]
    tray = Panel(
        puzzle.lattice,
        cells=(),
        placements=[Patch(piece.name, piece.cells) for piece in pieces],
        names=board.names,
        counts={piece.name: piece.count for piece in pieces},
        loose=True,
        piece_colors={n: _letters(p.cells, p.colors) for n, p in enumerate(pieces) if any(p.colors)},
        hues=board.hues,
        piece_values=board.piece_values,
    )
    return [board, tray]


def _board(puzzle: Puzzle, placements: Sequence[Placement]) -> Panel:
    board = puzzle.board
    return Panel(
        puzzle.lattice,
        board.cells,
        placements,
        board.optional,
        names=[piece.name for piece in puzzle.pieces],
        labels=puzzle.labels,
        colors=_letters(board.colors, board.colors.values()),
        piece_colors={
            n: _letters(p.cells, colors_of(p)) for n, p in enumerate(placements) if any(colors_of(p))
        },
        hues=_hues(puzzle),
        may_overlap=puzzle.goal == "cover",
        seams=puzzle.seams,
        shapes={piece.name: piece.cells for piece in puzzle.pieces},
        values={cell: puzzle.values[cell] for cell in board.cells} if puzzle.values else {},
        piece_values={piece.name: piece.value for piece in puzzle.pieces if piece.value is not None},
        worth=puzzle.worths.plain(puzzle.worths.total(placements))
        if puzzle.has_values and placements
        else None,
    )


def _letters(cells: Iterable[Cell], colors: Iterable[int]) -> dict[Cell, str]:
    return {cell: letter(color) for cell, color in zip(cells, colors, strict=True) if color}


def _hues(puzzle: Puzzle) -> dict[str, str]:
    """The file's own colors if it has them, and otherwise those that the letters suggest."""
    used = {*puzzle.board.colors.values(), *(color for piece in puzzle.pieces for color in piece.colors)} - {
        0
    }
    if not used:
        return {}
    own = {letter(color): "#" + bytes(puzzle.hues[color]).hex() for color in used & puzzle.hues.keys()}
    return palette.hues([letter(color) for color in used]) | own


def _less(piece: Piece, laid: int) -> Piece:
    return replace(
        piece, low=max(piece.low - laid, 0), high=None if piece.high is None else piece.high - laid
    )
