"""The moves of a step one by one, for those who need to know where each state came from."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dlx.engines.frontier.arrays import Program
from dlx.engines.frontier.schedule import LARGEST_STEP
from dlx.engines.frontier.sizes import SIZES
from dlx.model.matrix import Array
from dlx.native import Kernel

_trace = Kernel("dlx.engines.frontier.kernels.records", "trace")


class Moves(NamedTuple):
    sources: Array  # for each move, the row of the record that makes it
    places: Array  # the place of its option in the schedule, or -1 if it takes none
    results: Array  # a record with the state that it leads to; the limbs are not set


def moves_of(program: Program, step: int, records: Array) -> Iterator[Moves]:
    """All the moves of these records at a step, in batches that take a millisecond or less."""
    stride = records.shape[1]
    first = 0
    while first < len(records):
        size = min(len(records) - first, 1 + SIZES.bucket // stride)
        links = np.empty((2 * LARGEST_STEP + 3 * size, 2), np.int64)
        room = np.empty((size + len(links), stride), np.int64)
        room[:size] = records[first : first + size]
        done, made = _trace(program, step, room.ravel(), size, stride, links.ravel())
        yield Moves(first + links[:made, 0], links[:made, 1], room[size : size + made])
        first += done
