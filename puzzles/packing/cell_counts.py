"""In how many tilings each cell is covered."""

from dlx.driver import Driver
from dlx.queries.count import count, frequencies
from puzzles.geometry import Cell
from puzzles.packing.spaces import PuzzleSpaces


def cell_frequencies(spaces: PuzzleSpaces, separable: bool, run: Driver) -> dict[Cell, int]:
    puzzle = spaces.puzzle
    if not puzzle.optional:
        return dict.fromkeys(puzzle.board.cells, count(spaces.searchable(run, None, separable), run))
    if puzzle.goal == "cover":
        return _with_overlaps(spaces, run)
    counts = dict.fromkeys(puzzle.board.cells, 0)
    for placement, times in frequencies(spaces.matrix(run, None, separable), run).items():
        if times:  # the matrix may also have placements on cells that are left open
            for cell in placement.cells:
                counts[cell] += times
    return counts


def _with_overlaps(spaces: PuzzleSpaces, run: Driver) -> dict[Cell, int]:
    """A tiling may cover a cell twice. So those that leave it empty are counted, and taken from all."""
    space = spaces.matrix(run)
    with run.part() as part:
        total = count(space, part)
    counts = dict.fromkeys(spaces.puzzle.board.cells, total)
    for cell in sorted(spaces.puzzle.optional):
        covering = (each for each in space.statement if cell in each.cells)
        with run.part() as part:
            counts[cell] -= count(space.avoiding(covering), part) if total else 0
    run.found = total
    return counts
