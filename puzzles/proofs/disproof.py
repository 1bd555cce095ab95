"""Cheap proofs that a packing has no tiling. Each returns its argument, or None."""

import numpy as np

from dlx import limits
from dlx.components import Components
from dlx.wording import counted
from puzzles.checks import shown
from puzzles.compile.cover import Cover
from puzzles.geometry import Integers
from puzzles.model import Puzzle
from puzzles.proofs.coloring import coloring
from puzzles.proofs.proof import Proof
from puzzles.proofs.remains import Remains
from puzzles.proofs.sums import greatest, reachable


def disprove(puzzle: Puzzle, cover: Cover) -> str | None:
    """A sentence or two that prove there to be no tiling. None proves nothing."""
    proof = find_proof(puzzle, cover)
    return None if proof is None else proof.text


def find_proof(puzzle: Puzzle, cover: Cover) -> Proof | None:
    """Each argument counts over the placements as they are, across seams too. Rules can only forbid more."""
    if puzzle.goal == "cover":  # the other arguments take it that no two pieces overlap
        return too_little_to_cover(puzzle)
    # The area needs no placements, and building them is most of the cost.
    unplaced = [np.empty((0, len(piece.cells)), dtype=np.int32) for piece in puzzle.pieces]
    if proof := area(Remains.of(puzzle, unplaced)):
        return proof
    remains = Remains.of(puzzle, cover.layout.cells)
    if proof := homeless_piece(remains) or bare_cell(remains):
        return proof
    fitting = remains.fitting()
    if len(fitting.supplies) < len(remains.supplies) and (proof := area(fitting, "pieces that fit anywhere")):
        return proof
    return islands(fitting) or coloring(fitting)


def too_little_to_cover(puzzle: Puzzle) -> Proof | None:
    if puzzle.surplus is None:
        return None
    bare = puzzle.board.cell_set.difference(puzzle.optional, *(laid.cells for laid in puzzle.placed))
    laid = puzzle.laid_copies
    left = sum(((piece.high or 0) - laid[piece.name]) * len(piece.cells) for piece in puzzle.pieces)
    if left >= len(bare):
        return None
    pieces, still = ("remaining pieces", "still ") if laid else ("pieces", "")
    return Proof(f"The {pieces} have {counted(left, 'cell')}, but {len(bare)} must {still}be covered.")


def area(remains: Remains, pieces: str = "pieces") -> Proof | None:
    room, needed, least = remains.area, remains.needed, remains.least
    exact = all(piece.low == piece.high for piece in remains.puzzle.pieces) and remains.puzzle.goal != "most"
    board = f"the board has {counted(room, 'free cell' if remains.puzzle.placed else 'cell')}"
    if remains.puzzle.placed:
        pieces = f"remaining {pieces}"
    if least > room:
        amount = counted(least, "cell") if exact else f"at least {counted(least, 'cell')}"
        return Proof(f"The {pieces} have {amount}, but {board}.")
    choices = reachable(((each.size, each.high - each.low) for each in remains.supplies), room - least)
    nearest = least + greatest(choices, room - least)
    if nearest >= needed:
        return None
    if needed < room:
        board += f", of which {needed} must be covered"
    if exact:
        return Proof(f"The {pieces} have {counted(least, 'cell')}, but {board}.")
    return Proof(
        f"No choice of the {pieces} has the right area: {board}, and the nearest within that is {nearest}."
    )


def homeless_piece(remains: Remains) -> Proof | None:
    for supply in remains.supplies:
        name, places = shown(supply.piece.name), len(supply.spots)
        if supply.low and not places:
            beside = " beside the pieces already placed" if remains.puzzle.placed else ""
            return Proof(f"Piece {name} fits nowhere on the board{beside}.")
        if supply.low > places:
            return Proof(
                f"Piece {name} is needed {supply.low} times, but fits in only {counted(places, 'place')}."
            )
    return None


def bare_cell(remains: Remains) -> Proof | None:
    bare = remains.free.copy()
    for supply in remains.supplies:
        limits.check()
        bare[supply.spots.ravel()] = False
    if len(stranded := np.flatnonzero(bare & remains.required)):
        others = f", nor {counted(len(stranded) - 1, 'other cell')}" if len(stranded) > 1 else ""
        return Proof(
            f"No piece can cover the cell {remains.place(stranded[0])}{others}.",
            f"No piece can cover {_the_marked(len(stranded))}.",
            remains.cells(bare & remains.required),
        )
    unreached, spare = int(bare.sum()), remains.area - max(remains.needed, remains.least)
    if unreached > spare:
        cells = f"{counted(unreached, 'cell')}, the first being {remains.place(int(bare.argmax()))}"
        rest = f"but {f'only {spare}' if spare else 'none'} can stay empty"
        return Proof(
            f"No piece can reach {cells}, {rest}.",
            f"No piece can reach {_the_marked(unreached)}, {rest}.",
            remains.cells(bare),
        )
    return None


def _the_marked(cells: int) -> str:
    return "the marked cell" if cells == 1 else f"the {cells} marked cells"


def islands(remains: Remains) -> Proof | None:
    """No placement lies on two islands, so each must be filled by whole pieces."""
    island = _island_of_each_cell(remains)
    sizes = np.bincount(island[remains.free], minlength=len(island))
    firsts = np.flatnonzero(sizes)
    if len(firsts) < 2:
        return None
    sizes, needs = sizes[firsts], np.bincount(island[remains.required], minlength=len(island))[firsts]
    sums = reachable(((each.size, each.high) for each in remains.supplies), int(sizes.max()))
    distinct, which = np.unique(sizes, return_inverse=True)
    holds = np.array([greatest(sums, size) for size in distinct.tolist()])[which]
    if len(short := np.flatnonzero(holds < needs)):
        size, need, first = sizes[short[0]], needs[short[0]], firsts[short[0]]
        wanted = f"{size}" if need == size else f"between {need} and {size}"
        rest = f"must be filled on its own, and no choice of pieces adds up to {wanted}"
        return Proof(
            f"The island of {counted(size, 'cell')} at {remains.place(first)} {rest}.",
            f"The marked island of {counted(size, 'cell')} {rest}.",
            remains.cells(remains.free & (island == first)),
        )
    if (total := int(holds.sum())) < (wanted_total := max(remains.least, remains.needed)):
        return Proof(
            f"The board falls into {len(firsts)} islands. Whole pieces fill at most {total} of their cells, "
            f"but {wanted_total} must be filled."
        )
    return None


def _island_of_each_cell(remains: Remains) -> Integers:
    """The lowest cell number that a chain of placements joins to each cell. A piece may bridge a gap."""
    islands = Components(len(remains.free))
    for supply in remains.supplies:
        first, *others = supply.spots.T
        for other in others:
            islands.join(first, other)
        if not islands.roots[remains.free].any():
            break
    return islands.roots
