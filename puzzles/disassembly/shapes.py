"""From a puzzle's placements to the tables of the kernel, and which puzzles those can hold."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dlx import InputError
from puzzles.compile.placements import Placements
from puzzles.conflicts import require_compatible
from puzzles.disassembly.arrays import FIELD_BITS, FIELDS, Array, Shapes
from puzzles.disassembly.groups import group_bits, sure_group
from puzzles.geometry import Cell, Lattice
from puzzles.model import Piece, Placement, Puzzle

MOST_PIECES = 2000
MOST_SPAN = 1 << (FIELD_BITS - 5)  # keys are small multiples of coordinates, and must fit a field too


def require_slides(puzzle: Puzzle) -> None:
    """Raise InputError, saying why, unless the puzzle's assemblies can be tested for coming apart."""
    require_compatible(["separable", *puzzle.features])
    if (pieces := most_pieces(puzzle)) > MOST_PIECES:
        raise InputError(
            f"separable: an assembly may have {pieces:,} pieces, over the limit of {MOST_PIECES:,}"
        )
    # Pieces that cannot be parted overlap in a chain, as seen along each axis.
    chain = sum(_most_copies(piece, pieces) * _span(np.array(piece.cells)) for piece in puzzle.pieces)
    widest = max((_span(np.array(piece.cells)) for piece in puzzle.pieces), default=0)
    if (span := max(min(chain, pieces * widest), _span(puzzle.board.array))) > MOST_SPAN:
        raise InputError(
            f"separable: the pieces may spread over {span:,} cells, over the limit of {MOST_SPAN:,}"
        )


def most_pieces(puzzle: Puzzle) -> int:
    """A bound on the pieces of an assembly: those that must be used, and then the smallest."""
    pieces = sum(puzzle.copies(piece)[0] for piece in puzzle.pieces)
    room = len(puzzle.board) - sum(puzzle.copies(piece)[0] * len(piece.cells) for piece in puzzle.pieces)
    if room < 0:
        return 0
    for piece in sorted(puzzle.pieces, key=lambda piece: len(piece.cells)):
        low = puzzle.copies(piece)[0]
        more = _most_copies(piece, low + room // len(piece.cells)) - low
        pieces, room = pieces + more, room - more * len(piece.cells)
    return pieces


def _most_copies(piece: Piece, bound: int) -> int:
    return bound if piece.high is None else min(piece.high, bound)


def _span(cells: Array) -> int:
    return int(np.ptp(cells, axis=0).max()) + 1 if len(cells) else 0


def shapes_of_options(puzzle: Puzzle, options: Placements) -> tuple[Shapes, list[Piece]]:
    """The tables for all the options of a matrix, and the piece of each shape."""
    board = options.board.array
    pieces: list[Piece] = []
    samples: list[Array] = []
    shape = []
    for piece, cells, ways in zip(options.pieces, options.cells, options.ways, strict=True):
        _, firsts, numbers = np.unique(ways, return_index=True, return_inverse=True)
        shape.append(len(pieces) + numbers)
        pieces += [piece] * len(firsts)
        samples += list(board[cells[firsts]])
    anchors = board[np.concatenate([cells[:, 0] for cells in options.cells])]
    return _tables(puzzle.lattice, pieces, samples, np.concatenate(shape), anchors), pieces


def shapes_of_assembly(puzzle: Puzzle, placements: Sequence[Placement]) -> tuple[Shapes, list[Piece]]:
    """The same, where the options are just these placements."""
    by_name = {piece.name: piece for piece in puzzle.pieces}
    pieces = [by_name[placement.piece] for placement in placements]
    samples = [np.array(placement.cells) for placement in placements]
    anchors = np.array([placement.cells[0] for placement in placements], np.int64).reshape(-1, 3)
    return _tables(puzzle.lattice, pieces, samples, np.arange(len(pieces)), anchors), pieces


class Lanes(NamedTuple):
    """Where some cells lie along one axis. `Shapes` explains the keys."""

    keys: Array  # of each cell
    spacing: int  # between the keys of two cells that follow each other in a lane
    step_key: int
    unit_keys: Array


def lanes_of(lattice: Lattice, cells: Array, offsets: Array) -> Iterator[Lanes]:
    """For each axis. `offsets` says where each cell is when its shape is at position 0."""
    _, examples, kinds = np.unique(lattice.kinds_of(cells), return_index=True, return_inverse=True)
    for step in lattice.slides:
        # A cell's key is the sum of the weights of the cells that it enters in one step.
        weights = _lane_weights(step)
        paths = [np.array(lattice.swept(cell, step)) - cell for cell in map(tuple, cells[examples].tolist())]
        per_step = len(paths[0]) if paths else 1
        keys = (
            per_step * (offsets @ weights)
            + np.array([(path @ weights).sum() for path in paths], np.int64)[kinds]
        )
        spacing = int(weights @ step)
        yield Lanes(keys, spacing, per_step * spacing, per_step * weights)


def _tables(
    lattice: Lattice, pieces: list[Piece], samples: list[Array], shape: Array, anchors: Array
) -> Shapes:
    """`samples` has the cells of one placement of each shape, and `anchors` the first cell of each option."""
    sizes = np.array([len(sample) for sample in samples], np.int64)
    cells = np.concatenate([np.zeros((0, 3), np.int64), *samples])
    owners = np.repeat(np.arange(len(samples)), sizes)
    axes = list(lanes_of(lattice, cells, cells - cells[np.cumsum(sizes) - sizes][owners]))
    runs = [_runs(axis * len(samples) + owners, each.keys, each.spacing) for axis, each in enumerate(axes)]
    lists, first_keys, last_keys = (np.concatenate(column) for column in zip(*runs, strict=True))
    return Shapes(
        options=len(shape),
        shape=shape.astype(np.int64),
        position=(anchors - anchors[:1]) @ FIELDS,
        shapes=len(samples),
        group=np.array([sure_group(piece) for piece in pieces], np.int64),
        group_bits=np.array([group_bits(piece) for piece in pieces], np.int64),
        axes=len(lattice.slides),
        step=np.array(lattice.slides) @ FIELDS,
        step_key=np.array([each.step_key for each in axes]),
        unit_keys=np.concatenate([each.unit_keys for each in axes]),
        run_starts=np.searchsorted(lists, np.arange(len(runs) * len(samples) + 1)),
        first_key=first_keys,
        last_key=last_keys,
    )


def _lane_weights(step: Cell) -> Array:
    """A linear form whose two upper fields a step leaves alone, and whose lowest it raises."""
    along = int(np.flatnonzero(step)[0])
    weights = np.zeros(3, np.int64)
    weights[along] = np.sign(step[along])
    for across, field in zip((k for k in range(3) if k != along), FIELDS[1:], strict=True):
        weights[across] += step[along] * field
        weights[along] -= step[across] * field
    return weights


def _runs(owners: Array, keys: Array, spacing: int) -> tuple[Array, Array, Array]:
    """The owner, the first key and the last key of each run of cells in a lane, in order."""
    order = np.lexsort((keys, owners))
    owners, keys = owners[order], keys[order]
    opens = np.ones(len(keys), bool)
    opens[1:] = (np.diff(owners) != 0) | (np.diff(keys) != spacing)
    return owners[opens], keys[opens], keys[np.roll(opens, -1)]
