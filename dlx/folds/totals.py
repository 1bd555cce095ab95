"""Counting solutions by the total of whole-number weights, a batch at a time."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from dlx.engines.frontier.layer import fingerprints
from dlx.engines.frontier.totals import TOTAL_BYTES
from dlx.folds.fold import Accumulator, Batch
from dlx.model.matrix import Array
from dlx.runtime import Tally

_DIGIT_BITS = 24  # so that a digit's sum over all the options fits in a word, and exactly in a float
_LEAST_MERGED = 1 << 14


def digits_of(weights: Sequence[int], options: int) -> Array:
    """A row of signed digits for each option, the lowest first, and one of zeros for the padding."""
    shifts = range(0, max(map(abs, weights), default=0).bit_length() or 1, _DIGIT_BITS)
    digits = np.zeros((options + 1, len(shifts)), np.int64)
    values: Array = np.array(weights, object)
    for place, shift in enumerate(shifts):
        digits[: len(weights), place] = np.sign(values) * (np.abs(values) >> shift & ~(-1 << _DIGIT_BITS))
    return digits


def by_total(sums: Array, ways: Iterable[int]) -> Counter[int]:
    """From the sums of the digits, a row each, with their counts."""
    counts: dict[int, int] = {}
    totals = sums.astype(object) @ [1 << _DIGIT_BITS * place for place in range(sums.shape[1])]
    for total, own in zip(totals.tolist(), ways, strict=True):
        counts[total] = counts.get(total, 0) + own
    return Counter(counts)


class Totals(Accumulator):
    """A table has a row of sums for each digit, and then a row of counts. Tables are merged now and then."""

    def __init__(self, digits: Array) -> None:
        super().__init__()
        self._columns = np.ascontiguousarray(digits.T)
        self._tables = [np.zeros((digits.shape[1] + 1, 0), np.int64)]
        self._unmerged = 0

    def add(self, batch: Batch) -> None:
        super().add(batch)
        options = np.ascontiguousarray(batch.rows.T, np.intp)
        sums = [column[options].sum(axis=0) for column in self._columns]
        self._tables.append(np.stack([*sums, batch.ways]))
        self._unmerged += len(batch.rows)
        if self._unmerged > max(_LEAST_MERGED, self._tables[0].shape[1]):
            self._merge()

    def _merge(self) -> None:
        table, self._unmerged = np.hstack(self._tables), 0
        table = table.take(np.argsort(fingerprints(table[:-1].T)), axis=1)
        firsts = np.flatnonzero(np.append(True, np.diff(table[:-1]).any(axis=0))[: table.shape[1]])
        self._tables = [np.vstack([table[:-1, firsts], np.add.reduceat(table[-1], firsts)])]

    def tally(self) -> Tally:
        self._merge()
        (table,) = self._tables
        return Tally(self.found, by_total(table[:-1].T, table[-1].tolist()))

    def bytes(self, limit: int) -> int:
        if TOTAL_BYTES * (len(self._tables[0][0]) + self._unmerged) > limit:
            self._merge()
        return TOTAL_BYTES * len(self._tables[0][0])
