"""Proofs by coloring the board like a checkerboard, or in stripes.

One stripe in every `period` is dark. A dark cell weighs `period - 1` and a light one -1, and the weight of a
set of cells is its imbalance. The imbalances of the pieces and of the cells left empty must add up to the
board's. Those of each piece are widened to an evenly spaced range, which may lose a proof but invents none.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from math import gcd
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from puzzles.explain.remains import Remains, Supply
from puzzles.explain.sums import reachable

MAX_WORK = 50_000_000  # colorings times entries of the matrix; the likeliest colorings are tried first
MAX_SPAN = 2**24  # of a set of sums

# Stripes run across these directions. The first gives the checkerboard.
DIRECTIONS = {
    2: [(1, 1), (1, 0), (0, 1), (-1, 1)],
    3: [(1, 1, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1), (-1, 1, 1), (1, -1, 1), (1, 1, -1)],
}
AXES = ("layer", "row", "column")


class Stripes(NamedTuple):
    """A cell is dark if its product with `direction` leaves `remainder` when divided by `modulus`."""

    direction: tuple[int, ...]
    period: int
    modulus: int  # a multiple of the period, where not every product is some cell's
    remainder: int
    dark: NDArray[np.bool_]  # by cell number

    def __str__(self) -> str:
        terms = sorted(zip(self.direction, AXES[-len(self.direction) :], strict=True), key=lambda t: -t[0])
        formula = " ".join(f"{'+' if sign > 0 else '-'} {axis}" for sign, axis in terms if sign)[2:]
        formula = f"({formula})" if " " in formula else formula
        pattern = "like a checkerboard" if self.modulus == 2 and all(self.direction) else "in stripes"
        return f"{pattern}, dark where {formula} % {self.modulus} == {self.remainder}"


class Range(NamedTuple):
    """`low`, `low + step`, and so on up to `high`. The step is 0 for a single value."""

    low: int
    high: int
    step: int

    def times(self, copies: int) -> "Range":
        return Range(self.low * copies, self.high * copies, self.step)


def coloring(remains: Remains) -> str | None:
    if not remains.supplies or not max(remains.needed, remains.least):
        return None
    entries = sum(supply.spots.size for supply in remains.supplies)
    colorings = list(islice(_colorings(remains), MAX_WORK // max(entries, len(remains.free))))
    if not colorings:
        return None
    pools = _pools(remains)
    for stripes, ranges in zip(colorings, _imbalances(remains.supplies, colorings), strict=True):
        terms = [each.times(supply.low) for each, supply in zip(ranges, remains.supplies, strict=True)]
        for members, fewest, most in pools:
            extra = [ranges[k] for k in members]
            terms += [_hull(extra).times(fewest), _hull([*extra, Range(0, 0, 0)]).times(most - fewest)]
        dark = int(np.count_nonzero(stripes.dark & remains.free))
        if not _can_total([*terms, _empties(remains, stripes)], stripes.period * dark - remains.area):
            return _argument(remains, stripes, dark, terms)
    return None


def _colorings(remains: Remains) -> Iterator[Stripes]:
    """For each direction and period, the stripes with the fewest dark cells."""
    cells = remains.puzzle.board.array
    directions = DIRECTIONS[cells.shape[1]]
    products = np.array(directions) @ cells.T
    lowest = products.min(axis=1)
    gaps = np.maximum(np.gcd.reduce(products - lowest[:, None], axis=1), 1)
    ranks = (products - lowest[:, None]) // gaps[:, None]
    for period in dict.fromkeys((2, 3, max(2, *map(_length, remains.supplies)))):
        for k, stripe in enumerate(ranks % period):
            if period == 2 and k and all(directions[k]) and gaps[k] == 1:
                continue  # the checkerboard again
            rarest = int(np.bincount(stripe[remains.free], minlength=period).argmin())
            modulus = period * int(gaps[k])
            remainder = (int(lowest[k]) + rarest * int(gaps[k])) % modulus
            yield Stripes(directions[k], period, modulus, remainder, stripe == rarest)


def _length(supply: Supply) -> int:
    """The longest side of a piece. Stripes of that period meet a bar in just one cell."""
    return min(supply.size, max(max(axis) - min(axis) + 1 for axis in zip(*supply.piece.cells, strict=True)))


def _imbalances(supplies: list[Supply], colorings: list[Stripes]) -> list[list[Range]]:
    """For each coloring and each piece, a range that holds the imbalances of all its placements."""
    dark = np.array([stripes.dark for stripes in colorings], dtype=np.int32).T.copy()
    darks = np.concatenate([dark.take(each.spots.T, axis=0).sum(axis=0, dtype=np.int32) for each in supplies])
    lengths = [len(each.spots) for each in supplies]
    firsts = np.cumsum([0, *lengths[:-1]])
    low, high = np.minimum.reduceat(darks, firsts), np.maximum.reduceat(darks, firsts)
    step = np.gcd.reduceat(darks - low.repeat(lengths, axis=0), firsts)
    periods, sizes = (
        np.array([each.period for each in colorings]),
        np.array([[each.size] for each in supplies]),
    )
    table = np.array([low * periods - sizes, high * periods - sizes, step * periods]).T
    return [list(map(Range._make, pieces)) for pieces in table.tolist()]


def _pools(remains: Remains) -> list[tuple[list[int], int, int]]:
    """The optional copies of each size: their pieces, and the fewest and the most that the area allows."""
    members = defaultdict(list)
    for k, supply in enumerate(remains.supplies):
        if supply.high > supply.low:
            members[supply.size].append(k)
    pools = []
    spare, room = remains.most - remains.needed, remains.area - remains.least
    for size, pool in members.items():
        copies = sum(remains.supplies[k].high - remains.supplies[k].low for k in pool)
        pools.append((pool, max(copies - spare // size, 0), min(copies, room // size)))
    return pools


def _hull(ranges: list[Range]) -> Range:
    low = min(each.low for each in ranges)
    step = gcd(*(each.step for each in ranges), *(each.low - low for each in ranges))
    return Range(low, max(each.high for each in ranges), step)


def _empties(remains: Remains, stripes: Stripes) -> Range:
    """The imbalances that the cells left empty can have."""
    fewest = max(remains.area - remains.most, 0)
    most = remains.area - max(remains.needed, remains.least)
    if not most:
        return Range(0, 0, 0)
    optional = remains.free & ~remains.required
    dark = int(np.count_nonzero(optional & stripes.dark))
    light = int(np.count_nonzero(optional)) - dark
    lightest = max(fewest - light, 0) * (stripes.period - 1) - min(most, light)
    darkest = min(most, dark) * (stripes.period - 1) - max(fewest - dark, 0)
    return Range(lightest, darkest, stripes.period if fewest == most else 1)


def _can_total(terms: list[Range], total: int) -> bool:
    """Whether one value of each range can add up to `total`; True, too, if that is too costly to tell."""
    rest = total - sum(low for low, _, _ in terms)
    if rest < 0 or rest > MAX_SPAN:
        return rest > 0
    return bool(reachable(((step, (high - low) // step) for low, high, step in terms if step), rest) >> rest)


def _argument(remains: Remains, stripes: Stripes, dark: int, terms: list[Range]) -> str:
    board = "free cells" if remains.puzzle.placed else "cells"
    opening = f"Color the board {stripes}: {dark} {board} are dark and {remains.area - dark} light."
    covered = max(remains.needed, remains.least)
    if covered < min(remains.area, remains.most):
        return f"{opening} No choice of pieces, however they lie, covers numbers of the two that would do."
    low, high = ((sum(ends) + covered) // stripes.period for ends in list(zip(*terms, strict=True))[:2])
    if covered < remains.area:
        amount = (
            f"{low} dark and {covered - low} light cells" if low == high else f"{low} to {high} dark cells"
        )
        return f"{opening} However the pieces lie, they cover {amount}, which never suits the board."
    if low <= dark <= high:
        return f"{opening} However the pieces lie, they cover more or fewer dark cells, never exactly {dark}."
    amount = f"exactly {low}" if low == high else f"at least {low}" if low > dark else f"at most {high}"
    return f"{opening} However the pieces lie, they cover {amount} dark cells."
