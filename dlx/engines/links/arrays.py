"""What the kernels of dancing links work on."""

from typing import NamedTuple

from dlx.native.arrays import Array


class LinkArrays(NamedTuple):
    starts: Array
    owner: Array
    item: Array
    color: Array
    amount: Array
    up: Array
    down: Array
    heads: int
    size: Array
    room: Array
    slack: Array  # high - low
    largest: Array  # the largest amount of each item
    before: Array  # the ring of items that can be branched on, through `root`
    after: Array
    root: int
    node: Array  # for each level, the node of the option taken
    covered: Array  # for each level, its item if that was covered for all branches, else -1
    retired: Array  # a stack of tried options, as nodes; level k owns it from retired_from[k]
    retired_from: Array


class Prices(NamedTuple):
    """Costs that are not negative. A branch is cut where its cost must pass `ceiling[0]`."""

    cost: Array  # for each option; the ranking must be by cost, so that each list starts with its cheapest
    spent: Array  # for each level
    ceiling: Array
    widest: int  # the most required items in one option; 0 turns prices off
