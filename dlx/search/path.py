"""The explicit stack that every depth-first kernel keeps, and the steps that they share.

A kernel pauses only as it is about to enter a node. Level k of the path then holds the item that was
branched on, the option taken (NOTHING if the item got no more options), and the branches `left` to try.
An item's options are tried in ascending order, each ruling out those before it, and NOTHING comes last.
"""

from typing import Any, NamedTuple

import numpy as np

from dlx.native.arrays import Array

NOTHING = -1
ANY_ITEM = -1  # a branch on all the options that are alive
DONE = -1  # the level of a finished search

METER = np.dtype(
    [
        ("level", np.int64),
        ("nodes", np.int64),
        ("work", np.int64),  # in nominal nanoseconds
        ("limit", np.int64),  # the kernel pauses when the work reaches this
        ("found", np.int64),
        ("rows", np.int64),  # solutions in the buffer
        ("listing", np.int64),
        # A probe visits a random sample of the tree, and gives each node the weight of those left out.
        ("probing", np.int64),
        ("whole_from", np.int64),  # from this level down, nothing is left out
        ("population", np.float64),  # nodes wanted on each level, over all probes so far
        ("weighted_work", np.float64),
        ("weighted_found", np.float64),
    ]
)


class Path(NamedTuple):
    meter: Any  # one METER record
    item: Array
    option: Array
    left: Array
    buffer: Array  # `capacity` rows of `levels` options, filled up with NOTHING
    levels: int
    capacity: int
    weight: Array  # in a probe, how many nodes the node on each level stands for
    reached: Array  # in a probe, the weight of all nodes met on each level
    credit: Array  # and for each level, a number in [0, 1) that starts at random

    @classmethod
    def empty(cls, meter: Any, levels: int) -> "Path":
        capacity = max(1, (1 << 15) // levels)
        item, option, left = np.zeros((3, levels), np.int64)
        weight, reached, credit = np.zeros((3, levels))
        buffer = np.empty(capacity * levels, np.int32)
        return cls(meter, item, option, left, buffer, levels, capacity, weight, reached, credit)
