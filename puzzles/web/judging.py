"""Verdicts as data, which the page puts in its own words: is the puzzle solved, and why can it not be?"""

from dataclasses import replace

import numpy as np

from puzzles import Packing, Tiling
from puzzles.explain import why_none
from puzzles.explain.inquiry import HINT_SECONDS, Inquiry
from puzzles.geometry import Shape
from puzzles.model import Puzzle
from puzzles.packing.hints import Slip, try_slips
from puzzles.proofs.disproof import find_proof
from puzzles.render import panels_of
from puzzles.render.parts import keeps_coordinates
from puzzles.web import breaches
from puzzles.web.editing import CANVAS
from puzzles.web.jobs import Action, Job, Json
from puzzles.web.sources import packing_of, source_of, subject_of


def standing(job: Job) -> Json:
    """Whether the laid pieces are a tiling as they lie, whether any more can be laid, and any `breach`.

    Under the goal "most", also the `best` worth on the empty board, and the worth within `reach` from
    here. A tiling is one that has the best.
    """
    packing = packing_of(job)
    puzzle = packing.puzzle
    is_finished = breaches.is_finished(puzzle)
    if breach := breaches.breach(packing):
        return {"solved": False, "isFinished": is_finished, "breach": breach}
    if puzzle.goal != "most":
        return {"solved": _is_tiling(puzzle, job), "isFinished": is_finished}
    best = _greatest_worth(Packing.of(replace(puzzle, placed=()), job.limits.entries), job)
    reach = _greatest_worth(packing, job) if puzzle.placed else best
    pieces = tuple(replace(piece, low=0, value=None) for piece in puzzle.pieces)
    fitting = replace(puzzle, goal="fit", pieces=pieces, values={})
    solved = Tiling(puzzle.placed, puzzle).value == best and _is_tiling(fitting, job)
    verdict = {"solved": solved, "isFinished": is_finished, "best": best, "reach": reach}
    return verdict | {"hasValues": True} if puzzle.has_values else verdict


def _is_tiling(puzzle: Puzzle, job: Job) -> bool:
    """The solver judges, with no piece left to lay, so that every rule counts as it does in a search."""
    laid = puzzle.laid_copies
    if not laid or any(laid[piece.name] < piece.low for piece in puzzle.pieces):
        return False
    pieces = [
        replace(piece, low=copies, high=copies) for piece in puzzle.pieces if (copies := laid[piece.name])
    ]
    closed = Packing.of(replace(puzzle, pieces=tuple(pieces)), job.limits.entries)
    return closed.solve(**job.settings) is not None


def _greatest_worth(packing: Packing, job: Job) -> float | None:
    tiling = packing.solve(separable=False, **job.settings)
    return 0 if tiling is None else tiling.value


def why(job: Job) -> Json:
    """Why there is no solution, once a search has found none.

    It comes with the cells that the proof names, and on request with the `slips`, as changes to make.
    """
    subject = subject_of(job)
    if not isinstance(subject, Packing):
        return {"proof": why_none(subject, cancel=job.cancel, memory_limit=job.limits.memory).proof}
    puzzle = subject.puzzle
    if puzzle.separable and subject.solve(separable=False, **job.settings) is not None:
        return {"proof": "The pieces fit, but in no way that comes apart by sliding."}
    if "keys" in source_of(job) and not puzzle.left_open:
        puzzle = replace(puzzle, board=_with_blanks(puzzle.board))
    spaces = Packing.of(puzzle, job.limits.entries).spaces
    slips: list[Json] = []
    if job.request.get("slips") and not puzzle.separable:
        inquiry = Inquiry({"cancel": job.cancel, "memory_limit": job.limits.memory}, HINT_SECONDS)
        with inquiry.while_time_lasts():
            try_slips(spaces, inquiry, lambda slip: slips.append(_change(slip, spaces.puzzle)))
    proof = find_proof(spaces.puzzle, spaces.cover)
    if proof is None or not proof.caption or not keeps_coordinates(panels_of(subject)[0]):
        return {"proof": proof and proof.text, "slips": slips}
    return {"proof": proof.caption, "marked": proof.marked, "dark": proof.dark, "slips": slips}


def _with_blanks(board: Shape) -> Shape:
    """The editor lists only the painted cells. Those around them on the canvas may be what was meant."""
    sides = np.clip(board.array.max(axis=0) + 1, 0, CANVAS[-board.lattice.dimensions :])
    positions = np.argwhere(np.ones(sides, dtype=bool))
    cells = map(tuple, positions[board.lattice.kinds_of(positions) >= 0].tolist())
    return replace(board, blanks=tuple(cell for cell in cells if cell not in board))


def _change(slip: Slip, puzzle: Puzzle) -> Json:
    """What the mended puzzle has in place of the given one's."""
    mended = slip.mended
    if mended.goal != puzzle.goal:
        return {"goal": mended.goal}
    if mended.board is not puzzle.board:
        return {"cells": mended.board.cells}
    pairs = zip(mended.pieces, puzzle.pieces, strict=True)
    return {"moves": next(piece.moves for piece, before in pairs if piece.moves != before.moves)}


ACTIONS: dict[str, Action] = {"standing": standing, "why": why}
