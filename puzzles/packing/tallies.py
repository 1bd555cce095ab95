"""A packing's counts by the number of a piece, and by placement."""

import dlx
from puzzles.budget import limited
from puzzles.checks import located, text
from puzzles.files.entries import pieces_called
from puzzles.model import Placement
from puzzles.packing.solver import PackingSolver


def count_by(solver: PackingSolver, word: str, settings: dlx.Settings) -> dict[int, int]:
    puzzle = solver.puzzle
    with located("by"):
        names = {piece.name for piece in pieces_called(puzzle.pieces, text(word))}
    sizes = {len(piece.cells) for piece in puzzle.pieces}
    with limited(settings) as inner:
        problem = solver.prepared(None, inner)
        if len(names) < len(puzzle.pieces) or len(sizes) > 1 or puzzle.optional or puzzle.goal == "cover":
            return problem.count_by([placement.piece in names for placement in problem.options], **inner)
        # The area tells the number, and a plain count has more engines to choose from.
        counts = problem.count_by([0] * len(problem.options), **inner)
        return {len(puzzle.board) // min(sizes): count for count in counts.values()}


def frequencies(solver: PackingSolver, settings: dlx.Settings) -> dict[Placement, int]:
    with limited(settings) as inner:
        found = solver.prepared(None, inner).frequencies(**inner)
        return {placement: found.get(placement, 0) for placement in solver.cover.layout}
