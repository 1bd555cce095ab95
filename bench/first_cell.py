"""The usual compiled backtracker: fill the first empty cell with each unused piece that fits there.

It shares nothing with dlx, so the ladder takes its counts as the reference.
"""

import numba
import numpy as np
from numpy.typing import NDArray

import puzzles


def count(rows: int, columns: int, pieces: list[str]) -> tuple[int, int]:
    """The tilings and the nodes, for one of each piece on a board of under 64 cells and few rows."""
    placements = list(puzzles.Packing(f"{rows}x{columns}", pieces).problem.options)
    names = sorted({placement.piece for placement in placements})
    masks = [sum(1 << column * rows + row for row, column in placement.cells) for placement in placements]
    firsts = np.array([(mask & -mask).bit_length() - 1 for mask in masks])
    order = np.argsort(firsts, kind="stable")
    piece_bits = np.array([1 << names.index(placement.piece) for placement in placements])
    starts = np.searchsorted(firsts[order], np.arange(rows * columns + 1))
    found, nodes = _fill(np.array(masks)[order], piece_bits[order], starts, 0, 0, 0)
    return int(found), int(nodes)


@numba.njit("UniTuple(i8, 2)(i8[::1], i8[::1], i8[::1], i8, i8, i8)")
def _fill(
    masks: NDArray[np.int64],
    pieces: NDArray[np.int64],
    starts: NDArray[np.int64],
    board: int,
    used: int,
    cell: int,
) -> tuple[int, int]:
    while board >> cell & 1:
        cell += 1
    if cell == len(starts) - 1:
        return 1, 1
    found, nodes = 0, 1
    for k in range(starts[cell], starts[cell + 1]):
        if not (masks[k] & board) | (pieces[k] & used):
            below = _fill(masks, pieces, starts, board | masks[k], used | pieces[k], cell + 1)
            found, nodes = found + below[0], nodes + below[1]
    return found, nodes
