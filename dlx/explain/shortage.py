"""A proof by counting: some items need more than the bounds of some others allow.

A linear program covers as much of what is needed as fractions of the options can. Where something is left,
its prices weigh the items: those with a positive weight are short, and those with a negative one are full.
The weights are made whole and checked exactly, so the solver need not be trusted.
"""

import math
from collections.abc import Hashable, Sequence
from fractions import Fraction

import numpy as np

from dlx import limits
from dlx.costs.program import LinearProgram
from dlx.costs.simplex import Simplex
from dlx.model.matrix import Array, Matrix
from dlx.spaces import StatedSpace
from dlx.wording import counted, first_few, shown

_LARGEST_DENOMINATOR = 10_000
_MOST_WEIGHTS = 6  # a proof with more different ones tells a reader less than a conflict does
_MOST_NAMED = 12


def shortage(space: StatedSpace) -> str | None:
    """The proof in words, if there is one of this kind."""
    if (smaller := space.subproblem.restricted()) is None:
        return None
    matrix, _ = smaller
    matrix = matrix.keeping(matrix.colors == 0)  # options may share a color, so it limits nothing here
    if (weights := _weights(matrix)) is None or len(set(weights.tolist()) - {0}) > _MOST_WEIGHTS:
        return None
    needy, full = np.maximum(weights, 0), np.maximum(-weights, 0)
    needed, allowed = int(needy @ matrix.low), int(full @ matrix.high)
    # What an option gives to the needy items, beyond what it takes of the full ones.
    gains = np.zeros(matrix.option_count, object)
    np.add.at(gains, matrix.owners, weights[matrix.items] * matrix.amounts)
    gains = gains[gains > 0]
    if needed <= allowed + gains.sum():
        return None

    names = space.statement.item_names
    lines = [
        f"{'Beside the given options, some' if space.task.chosen else 'Some'} items need {needed} in all, "
        f"and can get at most {allowed + gains.sum()}.",
        *_lines("Needed", needy, matrix.low, names, "needs", "need"),
        *_lines("Allowed", full, matrix.high, names, "allows", "allow"),
    ]
    rule = "option gives more to the needed items than it takes of the allowed"
    if not len(gains):
        return "\n".join([*lines, f"  No {rule}." if allowed else "  No option that can be chosen has them."])
    others = f" No other {rule}." if allowed else ""
    return "\n".join([*lines, f"  Allowed: {counted(len(gains), 'option')} can add {gains.sum()}.{others}"])


def _weights(matrix: Matrix) -> Array | None:
    """Python's whole numbers, one for each item."""
    high = np.where(matrix.high < matrix.supply, matrix.high, math.inf)
    entries = matrix.starts, matrix.items.astype(np.int64), matrix.amounts.astype(float)
    options = LinearProgram(*entries, np.zeros(matrix.option_count), matrix.low.astype(float), high, 0)
    needy = np.flatnonzero(matrix.low > 0)
    ones = np.ones(len(needy))
    stand_ins = LinearProgram(np.arange(len(needy) + 1), needy, ones, ones, options.low, high, 0)
    simplex = Simplex(stand_ins, ones * math.inf)
    # Where an item already allows an option only once, the proof should name that item.
    simplex.add(options, np.where(options.by_column(options.values >= high[options.rows]) > 0, math.inf, 1.0))
    for _ in simplex.solve():
        limits.check()
    if (optimum := simplex.solution()) is None:
        return None
    prices = [Fraction(price).limit_denominator(_LARGEST_DENOMINATOR) for price in optimum[1].tolist()]
    unit = math.lcm(*(price.denominator for price in prices))
    return np.array([int(price * unit) for price in prices], object)


def _lines(
    heading: str, weights: Array, bounds: Array, names: Sequence[Hashable], singular: str, plural: str
) -> list[str]:
    """A line for the items of each weight and bound."""
    groups: dict[tuple[int, int], list[Hashable]] = {}
    for item in np.flatnonzero(weights).tolist():
        groups.setdefault((weights[item], int(bounds[item])), []).append(names[item])
    lines = []
    for (weight, bound), items in groups.items():
        listed = first_few(list(map(shown, items)), _MOST_NAMED)
        each = f"{singular} {bound}" if len(items) == 1 else f"{plural} {bound} each"
        times = f", counted {weight} times" if weight > 1 else ""
        total = weight * bound * len(items)
        lines.append(
            f"  {heading}: {counted(len(items), 'item')} {each}{times}, which makes {total}: {listed}."
        )
    return lines
