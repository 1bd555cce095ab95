"""Where the scan engine keeps each item, and which options it tries at each position.

The state is a few words. The exact items come first, a bit each in the order of the sweep, and the number
of such a bit is a *position*. One bit that stays 0 follows. Then come the other items, each a counter
that starts so high that its top bit turns 1 when it is full. So an option fits just when the *flags* of its
items are 0, and choosing it is an addition.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dlx.model.matrix import Array, Matrix, starts_of

FIXED_WORDS = 2, 4  # a state of so many words has a quicker kernel of its own, so a shorter one is padded


class StateLayout(NamedTuple):
    positions: int
    words: int
    unit: Array  # for each item, the lowest bit of its counter
    flag: Array  # and the top bit
    position: Array  # for each option, that of its first exact item
    # Options by position, in groups of up to 64:
    options: Array
    group_starts: Array  # in `options`
    first_group: Array  # for each position and the end, and one more

    @classmethod
    def of(cls, matrix: Matrix, order: Array) -> "StateLayout":
        exact = order[matrix.exact[order]]
        unit, flag, end = _counters(matrix, order[~matrix.exact[order]], len(exact) + 1)
        unit[exact] = flag[exact] = np.arange(len(exact))
        position = np.minimum.reduceat(flag[matrix.items], matrix.starts[:-1]) if len(exact) else exact
        sizes = np.bincount(position, minlength=len(exact) + 1)  # the end has an empty group
        groups = np.maximum((sizes + 63) // 64, 1)
        first_group = starts_of(groups)
        starts = np.repeat(starts_of(sizes)[:-1] - 64 * first_group[:-1], groups) + 64 * np.arange(
            groups.sum()
        )
        options = np.argsort(position, kind="stable")
        words = (end + 63) // 64
        if words <= max(FIXED_WORDS):
            words += words % 2
        return cls(
            len(exact), words, unit, flag, position, options, np.append(starts, len(options)), first_group
        )


def _counters(matrix: Matrix, items: Array, start: int) -> tuple[Array, Array, int]:
    unit, flag = np.zeros((2, matrix.item_count), np.int64)
    for item in items.tolist():
        high = int(matrix.high[item])
        width = (max(high, int(matrix.largest_amounts[item])) - 1).bit_length() + 1 if high > 1 else 1
        if start % 64 + width > 64:
            start += -start % 64
        unit[item], flag[item] = start, start + width - 1
        start += width
    return unit, flag, start


def with_exact_items(matrix: Matrix, order: Array) -> tuple[Matrix, Array]:
    """A matrix in which every option has an exact item, and its order. Fillers follow the old options."""
    loose = ~matrix.holding(matrix.exact)
    if not loose.any():
        return matrix, order
    single = (matrix.low == 0) & (matrix.high == 1)
    touched = np.bincount(matrix.items[loose[matrix.owners]], minlength=matrix.item_count) > 0
    # An option with no (0, 1) item gets one of its own, which says whether it is taken.
    bare = np.flatnonzero(loose & ~matrix.holding(single))
    own = matrix.item_count + np.arange(len(bare))
    ends = matrix.starts[bare + 1]
    widened = replace(
        matrix,
        starts=matrix.starts + starts_of(np.bincount(bare, minlength=matrix.option_count)),
        items=np.insert(matrix.items, ends, own),
        colors=np.insert(matrix.colors, ends, 0),
        amounts=np.insert(matrix.amounts, ends, 1),
        low=np.append(matrix.low, np.zeros_like(own)),
        high=np.append(matrix.high, np.ones_like(own)),
    )
    return widened.padded(np.append(np.flatnonzero(single & touched), own)), np.append(order, own)
