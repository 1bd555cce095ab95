"""A packing's counts for each choice of pieces.

Each piece weighs a power of two, so far from the next that the total weight of a tiling tells its pieces.
That gives classes under the symmetries which keep every piece. The few choices that have more, such as
one of mirror twins only, are counted again by themselves.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import accumulate

import dlx
from dlx.driver import Driver, Result
from dlx.queries.count import count, count_by_weight, count_one_of_many
from dlx.runtime import UpTo
from puzzles.packing.spaces import PuzzleSpaces

Selection = tuple[int, ...]  # the numbers of its pieces, ascending, a copy repeating its number


def count_by_set(
    spaces: PuzzleSpaces, up_to: UpTo, separable: bool, run: Driver
) -> Result[dict[tuple[str, ...], int]]:
    """Stopped, it has lower bounds for some of the choices."""
    space = spaces.matrix(run, up_to, separable)
    if spaces.disproof:
        count(space, run)  # for the sake of the checkpoint
        return Result({})
    layout = spaces.cover_for(up_to).layout
    pieces = zip(layout.pieces, map(len, layout.cells), strict=True)
    widths = [min(places, piece.high or places).bit_length() for piece, places in pieces]
    weights = layout.by_piece([1 << shift for shift in accumulate(widths[:-1], initial=0)])
    totals = count_by_weight(space, weights, run)
    counts = _by_selection(totals.value, widths)
    unsettled = list(_more_symmetric(spaces, up_to, counts))
    counts |= dict.fromkeys(unsettled, 1)  # which is all that is known of them so far
    try:
        totals.complete()
        for selection in unsettled:
            counts[selection] = _count_alone(spaces, selection, up_to, separable, run)
    except dlx.Stopped as stop:
        return Result(_named(spaces, counts), stop)
    return Result(_named(spaces, counts))


def _by_selection(by_total: Mapping[int, int], widths: list[int]) -> dict[Selection, int]:
    meanings = [(piece,) * (1 << bit) for piece, width in enumerate(widths) for bit in range(width)]

    def selection(total: int) -> Selection:
        found: Selection = ()
        while total:
            top = total.bit_length() - 1
            found, total = meanings[top] + found, total ^ 1 << top
        return found

    return {selection(total): count for total, count in by_total.items()}


def _named(spaces: PuzzleSpaces, counts: Mapping[Selection, int]) -> dict[tuple[str, ...], int]:
    name = [piece.name for piece in spaces.puzzle.pieces].__getitem__
    return {tuple(map(name, each)): counts[each] for each in sorted(sorted(counts), key=counts.__getitem__)}


def _more_symmetric(
    spaces: PuzzleSpaces, up_to: UpTo, selections: Iterable[Selection]
) -> Iterator[Selection]:
    """The selections that a motion of the board keeps as a whole, though it changes some piece."""
    if up_to is None:
        return
    if spaces.puzzle.allowed is not None or spaces.puzzle.symmetric:  # then any may have more
        yield from filter(None, selections)
        return
    kinds = {piece.orientation_set: number for number, piece in enumerate(spaces.puzzle.pieces)}
    own = [kinds[piece.orientation_set] for piece in spaces.puzzle.pieces]
    images = [
        [kinds.get(ways, -1) for ways in turned]
        for rotates, turned in spaces.cover.group.changes
        if rotates or up_to == "symmetry"
    ]
    for selection in selections:
        before = sorted([own[piece] for piece in selection])
        if selection and any(sorted([image[piece] for piece in selection]) == before for image in images):
            yield selection


def _count_alone(
    spaces: PuzzleSpaces, selection: Selection, up_to: UpTo, separable: bool, run: Driver
) -> int:
    return count_one_of_many(
        lambda: f"{spaces.digest} with only {selection}, up to {up_to}, separable: {separable}",
        lambda part: _alone(spaces, selection).searchable(part, up_to, separable),
        run,
    )


def _alone(spaces: PuzzleSpaces, selection: Selection) -> PuzzleSpaces:
    puzzle = spaces.puzzle.with_set(Counter(spaces.puzzle.pieces[k].name for k in selection))
    # The best packings with a set use all of it, and need no search for the best.
    return PuzzleSpaces(replace(puzzle, goal="fit") if puzzle.goal == "most" else puzzle, spaces.max_entries)
