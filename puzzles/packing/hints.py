"""The likely slips in a puzzle. A hint is given only after the mended puzzle has been solved."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import dlx
from dlx import limits
from puzzles.explain.inquiry import HINT_SECONDS, Inquiry
from puzzles.geometry import MOVES, Moves, Shape
from puzzles.model import Puzzle
from puzzles.packing.spaces import PuzzleSpaces

MAX_ENTRIES = 5_000_000  # a larger matrix takes the whole budget to build
SWITCHED_OFF: dict[Moves, str] = {"one-sided": "Turning", "free": "Mirroring (flipping pieces over)"}


class Slip(NamedTuple):
    topic: str  # of the slips on one topic, only the first that works is named
    hint: str
    mended: Puzzle


def add_hints(spaces: PuzzleSpaces, inquiry: Inquiry) -> None:
    try_slips(spaces, inquiry, lambda slip: inquiry.add_hint(slip.hint))


def try_slips(spaces: PuzzleSpaces, inquiry: Inquiry, on_success: Callable[[Slip], None]) -> None:
    """Each slip is handed over as it is confirmed, since time may run out before the next."""
    slips = list(_slips(spaces.puzzle))
    named = set()
    with limits.Limits(HINT_SECONDS) as budget:
        for number, (topic, _, mended) in enumerate(slips):
            if topic in named:
                continue
            try:
                with inquiry.search(budget.seconds_left / (len(slips) - number)) as run:
                    tiling = PuzzleSpaces(mended, min(spaces.max_entries, MAX_ENTRIES)).solve(run)
            except (dlx.Stopped, dlx.InputError):  # too hard or too large to try
                limits.check()
                continue
            if tiling is not None and len(tiling.placements) > len(mended.placed):
                named.add(topic)
                on_success(slips[number])


def _slips(puzzle: Puzzle) -> Iterator[Slip]:
    ways = _ways(puzzle)
    for moves, motion in SWITCHED_OFF.items():
        pieces = [replace(each, moves=min(each.moves, moves, key=MOVES.index)) for each in puzzle.pieces]
        freer = replace(puzzle, pieces=tuple(pieces))
        if _ways(freer) > ways:
            ways = _ways(freer)
            yield Slip("moves", f'{motion} is off. With moves = "{moves}" there is a solution.', freer)
    if puzzle.goal == "tile" and any(piece.low for piece in puzzle.pieces):
        hint = 'The pieces fit if cells may stay empty. With goal = "fit" there is a solution.'
        yield Slip("goal", hint, replace(puzzle, goal="fit"))
    board = puzzle.board
    if board.blanks and not (puzzle.placed or board.colors or puzzle.wrap):
        swapped = Shape.of(board.lattice, {*board.blanks, *board.optional}, board.optional)
        hint = "With the board's # and . (or 1 and 0) swapped there is a solution. A # or 1 is a cell."
        yield Slip("board", hint, replace(puzzle, board=swapped))


def _ways(puzzle: Puzzle) -> int:
    return sum(len(piece.orientations) for piece in puzzle.pieces)
