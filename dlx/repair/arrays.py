"""What the kernel of the local search works on."""

from typing import NamedTuple

from dlx.native.arrays import Array


class Selection(NamedTuple):
    """Any set of options. An item is *broken* while its total is outside its bounds."""

    starts: Array  # the entries of each option
    items: Array
    column_starts: Array  # the options of each item
    options: Array
    low: Array
    high: Array
    is_chosen: Array
    flipped_at: Array  # for each option, the step in which it last came or went
    totals: Array
    weights: Array  # for each item, how much it matters
    broken: Array  # the broken items come first, in any order,
    places: Array  # and this is where each item is among them, or -1
