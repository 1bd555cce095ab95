"""How hard a problem is for a person. It is a search of its own, so that no change to an engine moves it."""

import numpy as np

from dlx import limits
from dlx.spaces import MatrixSpace


def guesses(space: MatrixSpace) -> int:
    """The options that a complete search tries in vain or by luck, on a matrix without colors.

    It always takes the first of the items with the fewest ways, and an item's last way is no guess.
    """
    if (smaller := space.subproblem.restricted()) is None:
        return 0
    matrix, total = smaller[0], 0
    columns = [0] * matrix.item_count  # the options of each item, as bits
    entries: list[list[tuple[int, int]]] = [[] for _ in range(matrix.option_count)]
    for option, item, amount in np.column_stack([matrix.owners, matrix.items, matrix.amounts]).tolist():
        columns[item] |= 1 << option
        entries[option].append((item, amount))
    slack, required = (matrix.high - matrix.low).tolist(), np.flatnonzero(matrix.low > 0).tolist()
    # For each node still to be entered: the options alive, and the room in each item.
    stack = [((1 << matrix.option_count) - 1, matrix.high.tolist())]
    while stack:
        limits.check()
        alive, room = stack.pop()
        needy = (columns[item] & alive for item in required if room[item] > slack[item])
        ways = min(needy, key=int.bit_count, default=0)
        total += max(ways.bit_count() - 1, 0)
        while ways:
            lowest = ways & -ways
            ways, alive = ways ^ lowest, alive ^ lowest
            rest, left = alive, room.copy()
            for item, amount in entries[lowest.bit_length() - 1]:
                left[item] -= amount
                rest &= -1 if left[item] > 0 else ~columns[item]
            if min(left) >= 0:
                stack.append((rest, left))
    return total
