"""The report on a packing: facts, proofs, a search, and then either hints or the designer's questions."""

from collections.abc import Hashable, Iterator, Sequence

import dlx
from dlx.explain import ONE_CLASS, Report
from dlx.queries.count import count
from dlx.queries.listing import solutions
from dlx.runtime import UpTo
from dlx.spaces import StatedSpace
from dlx.wording import counted
from puzzles.explain.inquiry import Inquiry
from puzzles.model import Placement, Puzzle
from puzzles.packing.hints import add_hints
from puzzles.packing.spaces import PuzzleSpaces
from puzzles.tiling import Tiling

MOST_LEVELS = 100  # solutions whose level is worked out


def report_on(spaces: PuzzleSpaces, settings: dlx.Settings) -> Report:
    inquiry = Inquiry(settings)
    with inquiry.while_time_lasts():
        inquiry.add_facts(_facts(spaces))
        with inquiry.search() as run:
            tiling = None if spaces.disproof else spaces.solve(run)
        if tiling is None:
            say_why_none(spaces, inquiry)
            if spaces.has_matrix and not (spaces.disproof or spaces.puzzle.symmetric):
                inquiry.find_conflict(_matrix(spaces, inquiry))
        elif not spaces.has_matrix:
            inquiry.conclude(verdict="solvable")
            inquiry.conclude(unique=len(_some_tilings(spaces, inquiry, 2)) == 1)
        else:
            _ask_for_the_designer(spaces, tiling.placements, inquiry)
            if spaces.puzzle.lattice.slides:
                _take_apart(spaces, inquiry)
    return inquiry.report


def _matrix(spaces: PuzzleSpaces, inquiry: Inquiry) -> StatedSpace:
    with inquiry.search() as run:
        return spaces.stated(run)


def _some_tilings(
    spaces: PuzzleSpaces, inquiry: Inquiry, limit: int, up_to: UpTo = None, separable: bool = False
) -> list[Tiling]:
    return list(solutions(inquiry.search, lambda run: spaces.searchable(run, up_to, separable), limit))


def say_why_none(spaces: PuzzleSpaces, inquiry: Inquiry) -> None:
    inquiry.conclude(verdict="impossible" if spaces.disproof else "exhausted", proof=spaces.disproof)
    add_hints(spaces, inquiry)


def _ask_for_the_designer(spaces: PuzzleSpaces, tiling: Sequence[Placement], inquiry: Inquiry) -> None:
    inquiry.conclude(verdict="solvable")
    if spaces.puzzle.has_values:
        worths = spaces.puzzle.worths
        inquiry.add_facts([("worth", f"at most {worths.plain(worths.total(tiling))}")])
    elif spaces.puzzle.goal == "most":
        covered = sum(len(placement.cells) for placement in tiling)
        inquiry.add_facts([("covered", f"at most {counted(covered, 'cell')}")])
    inquiry.compare(_matrix(spaces, inquiry), tiling, _symmetric_suspects(spaces, tiling))
    group = spaces.cover.group
    if not inquiry.report.unique and len(group.symmetries) * group.shift_count > 1:
        classes = len(_some_tilings(spaces, inquiry, 2, "symmetry"))
        inquiry.add_facts([ONE_CLASS if classes == 1 else ("up to symmetry", "several solutions")])


def _take_apart(spaces: PuzzleSpaces, inquiry: Inquiry) -> None:
    """How many assemblies there are, how many of them come apart, and at what level."""
    from puzzles.disassembly.shapes import require_slides

    try:
        require_slides(spaces.puzzle)
    except dlx.InputError as refusal:
        inquiry.add_facts([("come apart", f"not tried: {refusal}")])
        return
    try:
        with inquiry.search(verb="count") as run:
            separable = count(spaces.matrix(run, "symmetry", separable=True), run)
        with inquiry.search(verb="count") as run:
            assemblies = count(spaces.keeping_groups.matrix(run, "symmetry"), run)
    except dlx.Stopped:
        inquiry.add_facts([("come apart", "not settled within the limit")])
        raise
    inquiry.add_facts([("assemblies", f"{assemblies} up to symmetry")])
    inquiry.add_facts([("come apart", f"{separable or 'none'} of them, by sliding")])
    if separable:
        tilings = _some_tilings(spaces, inquiry, min(separable, MOST_LEVELS), "symmetry", separable=True)
        plans = [tiling.disassembly(**inquiry.settings()) for tiling in tilings]
        levels = sorted({plan.level for plan in plans if plan is not None})
        ends = [".".join(map(str, level)) or "0" for level in dict.fromkeys([levels[0], levels[-1]])]
        among = f", in the first {len(plans)}" if len(plans) < separable else ""
        inquiry.add_facts([("level", " to ".join(ends) + among)])


def _symmetric_suspects(spaces: PuzzleSpaces, tiling: Sequence[Placement]) -> list[Hashable]:
    """The placements of a tiling that its turned and mirrored images, which are tilings too, all have."""
    puzzle = spaces.puzzle
    if puzzle.placed:  # which the symmetries need not keep
        return [placement for placement in tiling if placement not in puzzle.placed]
    number = {cell: k for k, cell in enumerate(puzzle.board.cells)}
    index = {piece.name: k for k, piece in enumerate(puzzle.pieces)}
    spots = {each: (index[each.piece], frozenset(map(number.__getitem__, each.cells))) for each in tiling}
    shared = set(spots.values())
    for symmetry in spaces.cover.group.symmetries:
        moved = symmetry.cells.tolist()
        shared &= {(symmetry.pieces[piece], frozenset(moved[k] for k in cells)) for piece, cells in shared}
    return [placement for placement, spot in spots.items() if spot in shared]


def _facts(spaces: PuzzleSpaces) -> Iterator[tuple[str, str]]:
    """The facts that take no work come first, since time may run out."""
    puzzle = spaces.puzzle
    board = f"{counted(len(puzzle.board), 'cell')} on the {puzzle.lattice.name} lattice"
    if puzzle.lattice.hub:
        board += f", each a {puzzle.lattice.noun}"
    if puzzle.board.optional:
        board += f", {len(puzzle.board.optional)} of them optional"
    if puzzle.wrap:
        board += f", wrapped as a {puzzle.wrap}"
    yield "board", board
    yield "pieces", _pieces(puzzle)
    yield "goal", puzzle.goal
    if puzzle.rules:
        yield "rules", ", ".join(sorted(puzzle.rules))
    if puzzle.allowed is not None:
        yield "where", f"{counted(len(puzzle.allowed), 'placement')} passed"
    if puzzle.symmetric:
        yield "symmetric", puzzle.symmetric
    if not spaces.has_matrix:
        return
    # An option has the cells of its placement, and its piece.
    placements = sum(map(len, spaces.cover.layout.cells))
    entries = sum(spots.size + len(spots) for spots in spaces.cover.layout.cells)
    items = len(puzzle.board) + len(puzzle.pieces)
    sizes = f"{counted(placements, 'option')} (placements), {items} items, {entries} entries"
    yield "matrix", sizes + (", before the rules add theirs" if puzzle.rules else "")
    yield "symmetry", _symmetry(spaces)


def _pieces(puzzle: Puzzle) -> str:
    counts = [(*puzzle.copies(piece), len(piece.cells)) for piece in puzzle.pieces]
    least = sum(low * size for low, _, size in counts)
    if any(high is None for _, high, _ in counts):
        area = f"{least} cells or more" if least else "any number of cells"
    else:
        most = sum((high or 0) * size for _, high, size in counts)
        area = counted(most, "cell") if most == least else f"{least} to {most} cells"
    moves = " or ".join(dict.fromkeys(piece.moves for piece in puzzle.pieces))
    placed = f", {len(puzzle.placed)} already placed" if puzzle.placed else ""
    return f"{counted(len(counts), 'kind')}, {area} in all, {moves}{placed}"


def _symmetry(spaces: PuzzleSpaces) -> str:
    symmetries, shifts = spaces.cover.group.symmetries, spaces.cover.group.shift_count
    if len(symmetries) * shifts == 1:
        return "none"
    rotations = sum(symmetry.is_rotation for symmetry in symmetries)
    parts = f"{counted(rotations, 'rotation')}, the identity included, and "
    parts += counted(len(symmetries) - rotations, "mirroring")
    parts += f", each with {shifts} shifts" if shifts > 1 else ""
    when = " before any piece is placed" if spaces.puzzle.placed else ""
    return f"order {len(symmetries) * shifts} ({parts}){when}"
