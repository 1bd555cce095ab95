"""Counting solutions by the total of whole-number weights, a batch at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.engines.frontier.totals import TOTAL_BYTES
from dlx.model.matrix import Array

_DIGIT_BITS = 24  # so that a digit's sum over all the options fits in a word, and exactly in a float
_GATHERED = 1 << 17  # numbers that wait to be sorted, so that Python meets each total seldom


def digits_of(weights: Sequence[int], options: int) -> Array:
    """A row of signed digits for each option, the lowest first, and one of zeros for the padding."""
    shifts = range(0, max(map(abs, weights), default=0).bit_length() or 1, _DIGIT_BITS)
    digits = np.zeros((options + 1, len(shifts)), np.int64)
    values: Array = np.array(weights, object)
    for place, shift in enumerate(shifts):
        digits[: len(weights), place] = np.sign(values) * (np.abs(values) >> shift & ~(-1 << _DIGIT_BITS))
    return digits


def by_total(by_sums: Iterable[tuple[Sequence[int], int]]) -> Counter[int]:
    """From counts by the sums of the digits."""
    counts: Counter[int] = Counter()
    for sums, ways in by_sums:
        counts[sum([own << _DIGIT_BITS * place for place, own in enumerate(sums)])] += ways
    return counts


def keeping_weights(group: Group, digits: Array) -> Group:
    return group.where(np.array([np.array_equal(digits[images], digits[:-1]) for images in group.options]))


class Totals:
    def __init__(self, digits: Array) -> None:
        self.digits, self._columns = digits, np.ascontiguousarray(digits.T)
        self._counts: Counter[int] = Counter()
        self._gathered: list[Array] = []
        self._size = 0

    def add(self, rows: Array, ways: Array | int) -> None:
        """Each row stands for so many solutions."""
        sums = [column[rows].sum(axis=1) for column in self._columns]
        self._gathered.append(np.stack([*sums, np.broadcast_to(ways, len(rows))]))
        self._size += self._gathered[-1].size
        if self._size > _GATHERED:
            self.counts()

    def counts(self) -> Counter[int]:
        if self._size:
            table, self._gathered, self._size = np.hstack(self._gathered), [], 0
            table = table[:, np.lexsort(table[:-1])]
            firsts = np.flatnonzero(np.append(True, np.diff(table[:-1]).any(axis=0)))
            ways = np.add.reduceat(table[-1], firsts).tolist()
            self._counts.update(by_total(zip(table[:-1, firsts].T.tolist(), ways, strict=True)))
        return self._counts

    @property
    def bytes(self) -> int:
        return TOTAL_BYTES * len(self._counts)
