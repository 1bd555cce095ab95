"""A large puzzle as a space for the beam search, without a list of its placements.

On a lattice, all cells of one kind see the same placements around them. So those at one cell are enough,
with the board set in a box whose margin is never open.
"""

from collections.abc import Iterable
from math import prod

import numpy as np

from dlx.beams.attempt import CoveringAttempt
from dlx.beams.course import FEWEST_MOVES, LARGEST_MOVE, MOST_CELLS, Course, Rows
from dlx.folds import Fold
from dlx.runtime import Metered, prices
from dlx.spaces import Array, Request, Solution, Space, Symmetries
from puzzles.geometry.batches import checked
from puzzles.model import Placement, Puzzle

_BYTES_PER_STEP = 80
_LARGEST_BOX = 5 * MOST_CELLS  # positions, with the margin


class UnlistedSpace(Space):
    """It can only find one solution. An option is numbered by a row of the course and the row's root.

    Under the goal "fit", a last supply of single cells stands for those that stay empty.
    """

    def __init__(self, puzzle: Puzzle) -> None:
        self._puzzle = puzzle
        laid = puzzle.laid_copies
        self._pieces = [piece for piece in puzzle.pieces if piece.high != laid[piece.name]]
        self._open = len(puzzle.board) - sum(len(each.cells) for each in puzzle.placed)
        self._sizes = np.array([len(piece.cells) for piece in self._pieces], np.int64)
        self._low = np.array([max(piece.low - laid[piece.name], 0) for piece in self._pieces], np.int64)
        most = [self._open if piece.high is None else piece.high - laid[piece.name] for piece in self._pieces]
        self._high = np.minimum(np.array(most, np.int64), self._open)
        ways = np.array([len(piece.orientations) for piece in self._pieces], np.int64)
        self.steps = int(ways @ self._sizes) * int(self._sizes.max(initial=0))  # in the course
        places = len(puzzle.board) // len(puzzle.lattice.kinds)
        self.entries = int(ways @ (self._sizes + 1)) * places  # that the matrix has at most

    @classmethod
    def of(cls, puzzle: Puzzle, max_entries: int) -> "UnlistedSpace | None":
        """None unless many pieces are to be laid, with room for them, and no condition but that they fit."""
        is_tiling = puzzle.goal == "fit" or (puzzle.goal == "tile" and not puzzle.optional)
        largest = max(len(piece.cells) for piece in puzzle.pieces)
        if not (is_tiling and puzzle.is_plain and 2 < largest <= LARGEST_MOVE) or puzzle.lattice.has_bars:
            return None
        reach = max(int(np.ptp(piece.cells, axis=0).max()) for piece in puzzle.pieces)
        sides = (np.ptp(puzzle.board.array, axis=0) + 1).tolist()
        if len(puzzle.board) > MOST_CELLS or prod(side + 2 * reach for side in sides) > _LARGEST_BOX:
            return None
        space = cls(puzzle)
        least, most = space._low @ space._sizes, space._high @ space._sizes
        has_room = least <= space._open and (space._open <= most or puzzle.goal == "fit")
        is_long = space._open >= FEWEST_MOVES * largest
        return space if has_room and is_long and 0 < space.steps <= max_entries else None

    def attempts(self, request: Request, fold: Fold) -> Iterable[CoveringAttempt]:
        return [_Beam(self, request)]

    def symmetries(self, fold: Fold) -> Symmetries:
        return Symmetries()

    def labels(self, rows: Array) -> Iterable[Solution]:
        return [(*self._puzzle.placed, *filter(None, map(self._placement, row))) for row in rows.tolist()]

    def _placement(self, option: int) -> Placement | None:
        row, root = divmod(option, len(self._numbers))
        (supply,), steps = self._rows.supplies[row], self._rows.steps[row]
        if supply == len(self._pieces):
            return None
        numbers = self._numbers[np.unique(root + np.append(steps, 0))].tolist()
        return Placement(self._pieces[supply].name, tuple(self._puzzle.board.cells[k] for k in numbers))

    def options(self, roots: Array, rows: Array) -> Array:
        return np.asarray(rows.astype(np.int64) * len(self._numbers) + roots)

    def course(self) -> Course:
        puzzle, lattice = self._puzzle, self._puzzle.lattice
        shapes = [np.array([way.cells for way in piece.orientations]) for piece in checked(self._pieces)]
        neighbours = [np.array(kind.steps) for kind in lattice.kinds]
        reach = max(int(np.abs(each).max()) for each in (*shapes, *neighbours))
        cells = puzzle.board.array - puzzle.board.array.min(axis=0)
        strides = np.append(np.cumprod((cells.max(axis=0) + 1 + reach)[:0:-1])[::-1], 1)
        margin = reach * int(strides.sum()) + 1
        positions, kinds = cells @ strides + margin, lattice.kinds_of(puzzle.board.array)
        self._numbers = np.full(positions.max() + margin, -1)  # of the board's cell at each position
        self._numbers[positions] = np.arange(len(positions))

        covered = {cell for each in puzzle.placed for cell in each.cells}
        is_open = np.array([cell not in covered for cell in puzzle.board.cells])
        kind_at = np.full(len(self._numbers), -1)
        kind_at[positions[is_open]] = kinds[is_open]
        around = np.zeros((len(neighbours), lattice.most_neighbours), np.int64)  # the steps, for each kind
        for kind, steps in enumerate(neighbours):
            around[kind, : len(steps)] = steps @ strides
        beside = np.arange(len(kind_at))[:, None] + around[kind_at] * (kind_at[:, None] >= 0)
        beside[(kind_at[beside] < 0) | (around[kind_at] == 0)] = 0

        width = int(self._sizes.max())
        blocks = [
            _rows_of(k, each @ strides, lattice.kinds_of(each), around, width)
            for k, each in enumerate(shapes)
        ]
        low, high = self._low, self._high
        if puzzle.goal == "fit":
            every_kind = np.arange(len(around))[:, None]
            blocks.append(_rows_of(len(shapes), 0 * every_kind, every_kind, around, width))
            low, high = np.append(low, 0), np.append(high, self._open - low @ self._sizes)
        self._rows = Rows(*map(np.concatenate, zip(*blocks, strict=True)))
        return Course(self._rows, kind_at, beside, kind_at >= 0, (low, high))


def _rows_of(supply: int, positions: Array, kinds: Array, around: Array, width: int) -> Rows:
    """From the position and the kind of each cell of a piece, for each way in which it can lie."""
    size = positions.shape[1]
    steps = positions[:, None, :] - positions[:, :, None]  # by way, root and other cell
    are_neighbours = (steps[..., None] == around[kinds][:, :, None, :]).any(axis=3) & (steps != 0)
    inner = np.repeat(are_neighbours.sum(axis=(1, 2)) // 2, size)
    padded = np.pad(steps.reshape(-1, size), ((0, 0), (0, width - size)))
    return Rows(kinds.ravel(), padded, inner, np.full((len(inner), 1), supply))


class _Beam(CoveringAttempt):
    def __init__(self, space: UnlistedSpace, request: Request) -> None:
        super().__init__(request, prices.ENTRY * space.steps)
        self._space = space

    def course(self) -> Metered[Course]:
        self.reserve(_BYTES_PER_STEP * self._space.steps)
        course = self._space.course()
        yield prices.ENTRY * self._space.steps + prices.ROUTINE * len(course.order)
        return course

    def options(self, moves: tuple[Array, Array]) -> Array:
        return self._space.options(*moves)
