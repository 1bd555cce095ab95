"""Where each piece fits, found for all positions at once.

The board is one long integer, a bit for each position of a padded box, in the order of the sweep. A piece
fits wherever the board, shifted by the offset of each of its cells, still has a bit. Counting those bits
gives the size of the matrix before any of it is built.

A wrapped board is unrolled: its cells are repeated beyond each seam, as far as a piece can reach.
"""

from collections.abc import Iterable, Iterator
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dlx import InputError, limits
from dlx.arithmetic import ceil_div
from dlx.runtime import machine
from puzzles.compile.placements import Numbers, Placements
from puzzles.compile.rules import rules_of
from puzzles.geometry import Integers, Seams
from puzzles.geometry.batches import batches, checked
from puzzles.geometry.forms import most_board_cells
from puzzles.model import Piece, Puzzle

_BEYOND_COUNTING = 10**9  # an exact size past this helps nobody, and takes time to find
# At the peak of building and checking a matrix, as measured.
_BYTES_PER_ENTRY, _BYTES_PER_CELL = 75, 800
_SMALL_BOX = 10_000  # positions
_SURELY_FREE = 64 << 20  # bytes; asking the system takes longer than building so little


class _Ways(NamedTuple):
    """The orientations of a piece that the box can hold. Each has as anchor its first cell in the sweep."""

    numbers: Integers
    offsets: Integers  # of the cells from the anchor
    kinds: list[int]  # of the anchor


def sweep_axes(puzzle: Puzzle) -> list[int]:
    """The axes from the longest, along which a sweep advances, to the shortest, which changes fastest."""
    lengths = (np.ptp(puzzle.board.array, axis=0) + 1.0) / np.diagonal(puzzle.lattice.basis)
    if puzzle.seams:  # a sweep across a seam has two fronts
        lengths[np.flatnonzero(puzzle.seams.sizes)] /= 2
    return [int(axis) for axis in np.argsort(-lengths, kind="stable")]


def matrix_bytes(entries: int, cells: int) -> int:
    return entries * _BYTES_PER_ENTRY + cells * _BYTES_PER_CELL


def require_room_for_matrix(entries: int, cells: int) -> None:
    needed = matrix_bytes(entries, cells)
    limits.require_memory(needed, f"the matrix of {entries:,} entries")
    if needed > _SURELY_FREE and needed > (free := machine.free_memory()):
        raise InputError(
            f"the matrix would have {entries:,} entries and take about {needed >> 20:,} MiB to "
            f"build, but only {free >> 20:,} MiB of memory are free"
        )


def too_many_entries(bound: str, entries: int, limit: int) -> InputError:
    size = f"{bound}{entries:,} entries"
    return InputError(f"the matrix would have {size}, over the limit of {limit:,} (see --max-entries)")


class Fitter:
    """Finds the placements of a puzzle's pieces. To make one is to check that they are not too many."""

    def __init__(self, puzzle: Puzzle, max_entries: int) -> None:
        self._puzzle = puzzle
        self._runs: dict[tuple[int, int], int] = {}
        self._kept: dict[int, list[int]] = {}  # what `_fits` gave for each piece, on a small board
        lying = [_lying(piece) for piece in puzzle.pieces]
        reach = max(int(cells.max()) for cells in lying)
        cells, self._numbers = puzzle.board.array, np.arange(len(puzzle.board), dtype=np.int32)
        if puzzle.seams:
            cells, self._numbers = _unrolled(cells, self._numbers, puzzle.seams, reach)
        self._lay_out_box(cells, reach, max_entries)
        self._ways = [self._ways_of(*pair) for pair in zip(puzzle.pieces, lying, strict=True)]
        kinds = np.full(len(cells), -1)  # no anchor lies beyond a seam
        kinds[: len(puzzle.board)] = puzzle.lattice.kinds_of(puzzle.board.array)
        self._anchors = [self._bits(kinds == kind) for kind in range(len(puzzle.lattice.kinds))]
        self._entries = self._checked_size(max_entries)

    def lay_out(self) -> Placements:
        require_room_for_matrix(self._entries, len(self._puzzle.board))
        pieces = self._puzzle.pieces
        numbers = np.zeros(self._volume, dtype=np.int32)
        numbers[self._positions] = self._numbers
        blocks = [self._placements(index, numbers) for index in range(len(pieces))]
        if seams := self._puzzle.seams:
            blocks = [_distinct(piece, seams, *block) for piece, block in zip(pieces, blocks, strict=True)]
        return Placements(self._puzzle.board, pieces, blocks)

    def _placements(self, index: int, numbers: Numbers) -> tuple[Numbers, Numbers]:
        """The cell numbers and the orientation of each placement of one piece, in sweep order."""
        ways, offsets, _ = self._ways[index]
        length = ceil_div(self._volume, 8)
        packed = b"".join(
            fits.to_bytes(length, "little") for fits in self._kept.pop(index, None) or self._fits(index)
        )
        rows = np.frombuffer(packed, dtype=np.uint8).reshape(-1, length)
        cells, orientations = [], []
        for batch in batches(length, 1 + offsets.size):
            positions, which = np.nonzero(np.unpackbits(rows[:, batch], axis=1, bitorder="little").T)
            cells.append(numbers[(positions + 8 * batch.start)[:, None] + offsets[which]])
            orientations.append(ways[which])
        return np.concatenate(cells), np.concatenate(orientations, dtype=np.int32)

    def _lay_out_box(self, cells: Integers, reach: int, max_entries: int) -> None:
        """Pad the board so that no piece, none being wider than `reach`, wraps from one row into the next."""
        cells = cells - cells.min(axis=0)
        limits.check()
        if not self._puzzle.seams and prod(int(side) + 1 for side in cells.max(axis=0)) > 4 * len(cells):
            cells = np.stack([_close_gaps(axis, reach) for axis in cells.T], axis=1)
        self._extents = cells.max(axis=0)
        span, limit = prod(int(side) + 1 for side in self._extents), 2 * most_board_cells(max_entries)
        if span > limit:
            raise InputError(
                f"board: its cells are spread over {span:,} positions, over the limit of {limit:,}"
            )
        self._strides = np.zeros_like(self._extents)
        self._volume = 1
        limits.check()
        for axis in reversed(sweep_axes(self._puzzle)):
            self._strides[axis] = self._volume
            self._volume *= int(self._extents[axis]) + 1 + min(reach, int(self._extents[axis]))
        self._positions = cells @ self._strides

    def _ways_of(self, piece: Piece, lying: Integers) -> _Ways:
        limits.check()
        seams = self._puzzle.seams
        if seams:
            lying = seams.reduced(lying)
        spans = lying.max(axis=1) - lying.min(axis=1)
        ways = np.flatnonzero((spans <= self._extents).all(axis=1) & (piece.high != 0))
        offsets = lying[ways] @ self._strides
        if seams:  # no piece may overlap itself
            whole = np.diff(np.sort(offsets, axis=1), axis=1).all(axis=1)
            ways, offsets = ways[whole], offsets[whole]
        kinds = piece.lattice.kinds_of(lying[ways, offsets.argmin(axis=1)])
        return _Ways(ways, offsets - offsets.min(axis=1, keepdims=True), kinds.tolist())

    def _fits(self, index: int) -> Iterator[int]:
        """For each orientation that the box can hold, the positions of the anchor at which it fits."""
        orientations = self._puzzle.pieces[index].orientations
        ways, offsets, kinds = self._ways[index]
        for way, cells, kind in zip(ways.tolist(), offsets.tolist(), kinds, strict=True):
            limits.check()
            fits = self._anchors[kind]
            for start, length, color in _runs(cells, orientations[way].colors):
                limits.check()
                if not (fits := fits & (self._run(color, length) >> start)):
                    break
            yield fits

    def _run(self, color: int, length: int) -> int:
        """The positions from which that many cells in a row can lie beneath that color."""
        if (color, length) not in self._runs:
            half = length // 2
            bits = (
                self._run(color, half) & (self._run(color, length - half) >> half)
                if half
                else self._beneath(color)
            )
            self._runs[color, length] = bits
        return self._runs[color, length]

    def _beneath(self, color: int) -> int:
        board = self._puzzle.board
        allowed = np.ones(len(board), dtype=bool)
        if color and board.colors:
            allowed[:] = [
                self._puzzle.may_meet(color, board.colors.get(cell, 0)) for cell in checked(board.cells)
            ]
        return self._bits(allowed[self._numbers])

    def _bits(self, chosen: NDArray[np.bool_]) -> int:
        box = np.zeros(self._volume, dtype=bool)
        box[self._positions[chosen]] = True
        return int.from_bytes(np.packbits(box, bitorder="little").tobytes(), "little")

    def _checked_size(self, max_entries: int) -> int:
        """The entries of the matrix, with the most that the rules can add."""
        puzzle, entries, rules = self._puzzle, 0, rules_of(self._puzzle)
        for index, piece in enumerate(puzzle.pieces):
            per_cell = 1 + sum(rule.entries(piece) for rule in rules)
            fits: Iterable[int] = self._fits(index)
            if self._volume < _SMALL_BOX:
                fits = self._kept[index] = list(fits)
            entries += sum(map(int.bit_count, fits)) * (len(piece.cells) * per_cell + 1)
            if entries > max(max_entries, _BEYOND_COUNTING):
                break
        if entries > max_entries:
            bound = "at least " if entries > _BEYOND_COUNTING else "up to " * bool(rules or puzzle.wrap)
            raise too_many_entries(bound, entries, max_entries)
        return entries


def _lying(piece: Piece) -> Integers:
    limits.check()
    return np.array([way.cells for way in piece.orientations])


def _unrolled(cells: Integers, numbers: Numbers, seams: Seams, reach: int) -> tuple[Integers, Numbers]:
    """The cells and their numbers, followed by their repeats on both sides of the box."""
    for period in np.array(seams.periods):
        axis, size = int(period.argmax()), int(period.max())
        within = cells[:, axis] - seams.corner[axis]
        first, last = within < reach, within >= size - reach
        cells = np.concatenate([cells, cells[first] + period, cells[last] - period])
        numbers = np.concatenate([numbers, numbers[first], numbers[last]])
    return cells, numbers


def _distinct(piece: Piece, seams: Seams, cells: Numbers, ways: Numbers) -> tuple[Numbers, Numbers]:
    """The placements less those that, by another way around the board, have the same cells and colors."""
    if 2 * (int(_lying(piece).max()) + 1) < min(filter(None, seams.sizes)):
        return cells, ways
    keys = cells.astype(np.int64)
    if piece.colors:
        keys = keys * (max(piece.colors) + 1) + np.array([way.colors for way in piece.orientations])[ways]
    firsts = np.sort(np.unique(np.sort(keys, axis=1), axis=0, return_index=True)[1])
    return cells[firsts], ways[firsts]


def _close_gaps(coordinates: Integers, reach: int) -> Integers:
    """The coordinates with each gap that no piece can bridge narrowed, so that far islands cost nothing."""
    values, ranks = np.unique(coordinates, return_inverse=True)
    gaps = np.minimum(np.diff(values, prepend=values[0]), reach + 1)
    return np.cumsum(gaps)[ranks]


def _runs(offsets: list[int], colors: tuple[int, ...]) -> Iterator[tuple[int, int, int]]:
    """The cells as (start, length, color) of runs, so that a large piece costs its rows and not its area."""
    cells = sorted(zip(offsets, colors or (0,) * len(offsets), strict=True))
    start, color = cells[0]
    length = 0
    for offset, tint in cells:
        if offset != start + length or tint != color:
            yield start, length, color
            start, length, color = offset, 0, tint
        length += 1
    yield start, length, color
