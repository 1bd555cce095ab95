"""The options that are in every solution."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING

import dlx
from puzzles.tiling import Placement
from puzzles.watch import Watch

if TYPE_CHECKING:
    from puzzles.packing import Packing

Solution = Sequence[Hashable]


def symmetric_suspects(packing: Packing, tiling: Sequence[Placement]) -> list[Hashable]:
    """The placements of a tiling that its turned and mirrored images, which are tilings too, all have."""
    puzzle = packing._puzzle
    if puzzle.placed:  # which the symmetries need not keep
        return [placement for placement in tiling if placement not in puzzle.placed]
    number = {cell: k for k, cell in enumerate(puzzle.board.cells)}
    index = {piece.name: k for k, piece in enumerate(puzzle.pieces)}
    spots = {each: (index[each.piece], frozenset(map(number.__getitem__, each.cells))) for each in tiling}
    shared = set(spots.values())
    for symmetry in packing._group.symmetries:
        moved = symmetry.cells.tolist()
        shared &= {(symmetry.pieces[piece], frozenset(moved[k] for k in cells)) for piece, cells in shared}
    return [placement for placement, spot in spots.items() if spot in shared]


def forced(problem: dlx.Problem, suspects: Solution, watch: Watch) -> list[Hashable]:
    """Those of the suspects that every solution has. Raises `dlx.Stopped` if time runs out first."""
    rivals = _rivals(problem, suspects, watch)
    left = set(suspects)
    total = None
    for suspect in suspects:
        if suspect not in left:
            continue
        if suspect in rivals:
            left.intersection_update(_solution_with_any(problem, rivals[suspect], watch) or left)
        else:
            total = total or problem.count(**watch.rest())
            if problem.given([suspect]).count(**watch.rest()) < total:
                left.remove(suspect)
    return [suspect for suspect in suspects if suspect in left]


def _rivals(problem: dlx.Problem, suspects: Solution, watch: Watch) -> dict[Hashable, list[Hashable]]:
    """For a suspect with an item that is covered exactly once, the other options of its scarcest such item.

    A solution lacks the suspect if and only if it has one of these.
    """
    once = set(problem.primary).difference(problem.bounds)
    items = {suspect: [item for item in problem.options[suspect] if item in once] for suspect in suspects}
    wanted = set().union(*items.values())
    covering = defaultdict(list)
    for label, option in problem.options.items() if wanted else ():
        watch.check()
        for item in wanted.intersection(option):
            covering[item].append(label)
    return {
        suspect: [label for label in min((covering[item] for item in own), key=len) if label != suspect]
        for suspect, own in items.items()
        if own
    }


def _solution_with_any(problem: dlx.Problem, labels: list[Hashable], watch: Watch) -> Solution | None:
    """Every label gets a short try before any gets a longer one, since a single success is enough."""
    seconds = 0.05
    while labels:
        undecided = []
        for label in labels:
            settings = watch.rest(at_most=seconds)
            try:
                if solution := problem.given([label]).solve(**settings):
                    return solution
            except dlx.Stopped:
                undecided.append(label)
        labels, seconds = undecided, seconds * 4
    return None
