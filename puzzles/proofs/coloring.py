"""Proofs by coloring the board like a checkerboard, or in stripes.

One stripe in every `period` is dark. A dark cell weighs `period - 1` and a light one -1, and the weight of a
set of cells is its imbalance. The imbalances of the pieces and of the cells left empty must add up to the
board's. Those of each piece are widened to an evenly spaced range, which may lose a proof but invents none.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from dlx import limits
from dlx.arithmetic import ceil_div
from puzzles.geometry import Integers
from puzzles.geometry.batches import batches
from puzzles.proofs.proof import Proof
from puzzles.proofs.remains import Mask, Remains, Supply
from puzzles.proofs.sums import reachable

MAX_WORK = 50_000_000  # colorings times entries of the matrix; the likeliest colorings are tried first
MAX_SPAN = 2**24  # of a set of sums

# Stripes run across these directions. The first gives the checkerboard.
DIRECTIONS: dict[int, list[tuple[int, ...]]] = {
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
    dark: Mask  # by cell number

    def __str__(self) -> str:
        terms = sorted(zip(self.direction, AXES[-len(self.direction) :], strict=True), key=lambda t: -t[0])
        formula = " ".join(f"{'+' if sign > 0 else '-'} {axis}" for sign, axis in terms if sign)[2:]
        formula = f"({formula})" if " " in formula else formula
        return f"{self.pattern}, dark where {formula} % {self.modulus} == {self.remainder}"

    @property
    def pattern(self) -> str:
        return "like a checkerboard" if self.modulus == 2 and all(self.direction) else "in stripes"


class Ranges(NamedTuple):
    """`low`, `low + step` and so on up to `high`, in a row for each term and a column for each coloring."""

    low: Integers
    high: Integers
    step: Integers  # 0 for a single value

    def times(self, copies: ArrayLike) -> "Ranges":
        """The sums of that many values of each term."""
        factors = np.reshape(copies, (-1, 1))
        return Ranges(self.low * factors, self.high * factors, self.step)

    def hull(self, rows: list[int]) -> "Ranges":
        """One term that has every value of those."""
        low, high = self.low[rows].min(axis=0), self.high[rows].max(axis=0)
        step = np.gcd.reduce(np.gcd(self.step[rows], self.low[rows] - low))
        return Ranges(low[None], high[None], step[None])

    def or_zero(self) -> "Ranges":
        return Ranges(np.minimum(self.low, 0), np.maximum(self.high, 0), np.gcd(self.step, self.low))


def coloring(remains: Remains) -> Proof | None:
    if not remains.supplies or not max(remains.needed, remains.least):
        return None
    entries = sum(supply.spots.size for supply in remains.supplies)
    colorings = list(islice(_colorings(remains), MAX_WORK // max(entries, len(remains.free))))
    if not colorings:
        return None
    dark, periods = np.array([each.dark for each in colorings]), np.array([each.period for each in colorings])
    pieces = _laid(remains, _imbalances(remains.supplies, dark, periods))
    darks = (dark & remains.free).sum(axis=1)
    terms = _joined([pieces, _empties(remains, dark, periods)])
    for k, possible in enumerate(_can_total(terms, periods * darks - remains.area)):
        if not possible:
            return _argument(remains, colorings[k], int(darks[k]), Ranges(*(part[:, k] for part in pieces)))
    return None


def _colorings(remains: Remains) -> Iterator[Stripes]:
    """For each direction and period, the stripes with the fewest dark cells."""
    cells = remains.puzzle.board.array
    directions = DIRECTIONS[cells.shape[1]]
    lowest, gaps, ranks = [], [], []
    for direction in directions:
        limits.check()
        products = cells @ direction
        lowest.append(products.min())
        gaps.append(max(np.gcd.reduce(products - lowest[-1]), 1))
        ranks.append((products - lowest[-1]) // gaps[-1])
    for period in dict.fromkeys([2, 3, max(2, *map(_length, remains.supplies))]):
        for k, rank in enumerate(ranks):
            limits.check()
            if period == 2 and k and all(directions[k]) and gaps[k] == 1:
                continue  # the checkerboard again
            stripe = rank % period
            rarest = int(np.bincount(stripe[remains.free], minlength=period).argmin())
            modulus = period * int(gaps[k])
            remainder = (int(lowest[k]) + rarest * int(gaps[k])) % modulus
            yield Stripes(directions[k], period, modulus, remainder, stripe == rarest)


def _length(supply: Supply) -> int:
    """The longest side of a piece. Stripes of that period meet a bar in just one cell."""
    return min(supply.size, max(max(axis) - min(axis) + 1 for axis in zip(*supply.piece.cells, strict=True)))


def _imbalances(supplies: list[Supply], dark: Mask, periods: Integers) -> Ranges:
    """A term for each piece, which has the imbalances of all its placements."""
    by_cell = np.ascontiguousarray(dark.T, dtype=np.int32)
    blocks = (
        each.spots[part] for each in supplies for part in batches(len(each.spots), each.size * len(dark))
    )
    darks = np.concatenate([by_cell.take(spots.T, axis=0).sum(axis=0, dtype=np.int32) for spots in blocks])
    lengths = [len(each.spots) for each in supplies]
    firsts = np.cumsum([0, *lengths[:-1]])
    low, high = np.minimum.reduceat(darks, firsts), np.maximum.reduceat(darks, firsts)
    limits.check()
    step = np.gcd.reduceat(darks - low.repeat(lengths, axis=0), firsts)
    sizes = np.array([[each.size] for each in supplies])
    return Ranges(low * periods - sizes, high * periods - sizes, step * periods)


def _laid(remains: Remains, one_copy: Ranges) -> Ranges:
    """Terms for all the copies. The optional ones are pooled by size, as the area bounds their number."""
    supplies = remains.supplies
    terms = [one_copy.times([supply.low for supply in supplies])]
    pools = defaultdict(list)
    for k, supply in enumerate(supplies):
        if supply.high > supply.low:
            pools[supply.size].append(k)
    surplus, room = remains.most - remains.needed, remains.area - remains.least
    for size, pool in pools.items():
        copies = sum(supplies[k].high - supplies[k].low for k in pool)
        fewest, most = max(copies - surplus // size, 0), min(copies, room // size)
        any_copy = one_copy.hull(pool)
        terms += [any_copy.times(fewest), any_copy.or_zero().times(most - fewest)]
    return _joined(terms)


def _empties(remains: Remains, dark: Mask, periods: Integers) -> Ranges:
    """A term for the cells that stay empty."""
    fewest = max(remains.area - remains.most, 0)
    most = remains.area - max(remains.needed, remains.least)
    optional = remains.free & ~remains.required
    darks = (dark & optional).sum(axis=1)[None]
    lights = np.count_nonzero(optional) - darks
    lightest = np.maximum(fewest - lights, 0) * (periods - 1) - np.minimum(most, lights)
    darkest = np.minimum(most, darks) * (periods - 1) - np.maximum(fewest - darks, 0)
    return Ranges(lightest, darkest, periods[None] if fewest == most else np.ones_like(darks))


def _joined(terms: list[Ranges]) -> Ranges:
    return Ranges(*map(np.concatenate, zip(*terms, strict=True)))


def _can_total(terms: Ranges, totals: Integers) -> Iterator[bool]:
    """For each coloring, whether a value of each term can make the total; True where it is costly to tell."""
    rests = totals - terms.low.sum(axis=0)
    lengths = (terms.high - terms.low) // np.maximum(terms.step, 1)
    for rest, steps, copies in zip(rests.tolist(), terms.step.T.tolist(), lengths.T.tolist(), strict=True):
        yield rest > MAX_SPAN or (rest >= 0 and reachable(zip(steps, copies, strict=True), rest) >> rest == 1)


def _argument(remains: Remains, stripes: Stripes, dark: int, pieces: Ranges) -> Proof:
    cells = "free cells" if remains.puzzle.placed else "cells"
    argument = f"it has {dark} dark and {remains.area - dark} light {cells}. "
    argument += _what_pieces_cover(remains, stripes, dark, pieces)
    return Proof(
        f"Color the board {stripes}: {argument}",
        f"Color the board {stripes.pattern}, as shown: {argument}",
        dark=remains.cells(stripes.dark & remains.free),
    )


def _what_pieces_cover(remains: Remains, stripes: Stripes, dark: int, pieces: Ranges) -> str:
    covered = max(remains.needed, remains.least)
    if covered < min(remains.area, remains.most):
        return "No choice of pieces, however they lie, covers numbers of the two that would do."
    low = ceil_div(int(pieces.low.sum()) + covered, stripes.period)
    high = (int(pieces.high.sum()) + covered) // stripes.period
    step, uneven = divmod(int(np.gcd.reduce(pieces.step[pieces.high > pieces.low])), stripes.period)
    if low == high:
        amount = f"exactly {low} dark and {covered - low} light cells"
    elif covered < remains.area:
        amount = f"from {low} to {high} dark cells, but never a number that suits the board"
    elif not low <= dark <= high:
        amount = f"at least {low} dark cells" if dark < low else f"at most {high} dark cells"
    elif not uneven and (dark - low) % step:
        amount = f"from {low} to {high} dark cells in steps of {step}, and so never {dark}"
    else:
        amount = f"more or fewer dark cells, but never exactly {dark}"
    return f"However the pieces lie, they cover {amount}."
