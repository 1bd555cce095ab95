"""What all beams share: choosing the states to keep, and finding the way back from one of them."""

from collections.abc import Callable

import numpy as np

from dlx.model.matrix import Array
from dlx.native import Kernel

_cheapest_of_equals = Kernel("dlx.beams.selecting_kernels", "cheapest_of_equals")

# For each state of a layer, a column of its source in the layer before and its move; then that layer's trail.
Trail = tuple[Array, "Trail"] | None


def cheapest_of_equals(records: Array, allocate: Callable[..., Array] = np.empty) -> Array:
    """For each different state, the row of its cheapest record. A record is a state, and then its cost."""
    kept = allocate(len(records), dtype=np.int64)
    slots = allocate(2 << len(records).bit_length(), dtype=np.int32)
    slots.fill(-1)
    return kept[: _cheapest_of_equals(records.ravel(), records.shape[1] - 1, slots, kept)]


def most_promising(scores: Array, width: int) -> Array:
    """The places of the least scores, at most so many."""
    return np.argpartition(scores, width)[:width] if len(scores) > width else np.arange(len(scores))


def moves_to(trail: Trail, row: int = 0) -> list[list[int]]:
    """The moves on the way to a state of the trail's last layer, the latest first."""
    moves = []
    while trail is not None:
        links, trail = trail
        row, *move = links[:, row].tolist()
        moves.append(move)
    return moves
