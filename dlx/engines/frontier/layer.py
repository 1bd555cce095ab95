"""The states between two steps, with the number of ways to reach each."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from dlx.engines.frontier.memory import Memory
from dlx.model.matrix import Array, starts_of
from dlx.native import Kernel
from dlx.runtime import Steps, prices, run_all

_deal = Kernel("dlx.engines.frontier.kernels.records", "deal")


@dataclass(eq=False)
class Layer:
    """Records in chunks: each row is `words` words of state, then the limbs of a count.

    A state may appear more than once, and its counts then add up. Every count is to be multiplied by
    `factor`. A chunk is never changed, though the list may be replaced by one that means the same.
    """

    step: int
    words: int
    chunks: list[Any]  # arrays, or `StreamedRows` in a file or on a cluster
    factor: int = 1
    sample: Array | None = None  # states drawn at random, once the chunks are on a cluster

    @classmethod
    def initial(cls, words: int) -> Layer:
        return cls(0, words, [np.array([[0] * words + [1]], np.int64)])

    @property
    def size(self) -> int:
        return sum(map(len, self.chunks))

    @property
    def stride(self) -> int:
        """The length of the longest record."""
        return max((chunk.shape[1] for chunk in self.chunks), default=self.words + 1)

    @property
    def bytes(self) -> int:
        return sum(chunk.nbytes for chunk in self.chunks)

    def counts(self, records: Array) -> list[int]:
        return [int.from_bytes(limbs.tobytes(), "little") for limbs in records[:, self.words :].astype("<i8")]

    def total(self) -> int:
        return self.factor * sum(sum(self.counts(records)) for records in self.slices())

    def factored(self) -> Layer:
        """With one state left, its count moves into the factor. So independent parts are multiplied."""
        if self.size != 1:
            return self
        state = np.append(next(self.slices())[0, : self.words], 1)
        return Layer(self.step, self.words, [state[None]], self.total())

    def slices(self) -> Iterator[Array]:
        rows = max(1, prices.NUMBERS_AT_ONCE // self.stride)
        for chunk in self.chunks:
            for records in [chunk] if isinstance(chunk, np.ndarray) else chunk.slices():
                for first in range(0, len(records), rows):
                    yield records[first : first + rows]

    def groups(self, count: int) -> list[Layer]:
        """The chunks that have records, in at most so many layers of about one size."""
        groups: dict[int, Layer] = {}
        size, before = self.size, 0
        for chunk in filter(len, self.chunks):
            groups.setdefault(before * count // size, Layer(self.step, self.words, [])).chunks.append(chunk)
            before += len(chunk)
        return list(groups.values())

    def some_states(self, count: int) -> Array:
        """States drawn at random, the same ones every time."""
        if self.sample is not None or not count:
            return np.zeros((0, self.words), np.int64) if self.sample is None else self.sample
        picks = np.sort(np.random.default_rng(0).integers(self.size, size=count))
        starts = starts_of(np.array([len(chunk) for chunk in self.chunks]))
        runs = zip(self.chunks, starts, np.split(picks, np.searchsorted(picks, starts[1:-1])), strict=False)
        return np.concatenate([chunk[own - start, : self.words] for chunk, start, own in runs])

    def crowd(self, keys: Array) -> float:
        """The words of the records that share a typical one's key, told from the keys of some states."""
        groups = np.unique(fingerprints(keys), return_counts=True)[1]
        return float(self.size * self.stride * (groups @ groups - len(keys)) / len(keys) ** 2)

    def buckets(self, mask: Array, count: int, memory: Memory, threads: int) -> Steps[list[Array]]:
        """Rearrange the records so that those that agree on the masked bits are in one bucket.

        The order within a bucket is kept, so nothing depends on the number of threads.
        """
        stride, slices = self.stride, list(self.slices())
        shares = pairwise(np.linspace(0, len(slices), min(threads, len(slices)) + 1).astype(int))
        portions = [slices[first:last] for first, last in shares]
        out = memory.array(self.size, stride)

        def pass_over(portion: list[Array], cursors: Array, target: Array) -> Steps[None]:
            for records in portion:
                _deal(widened(records, stride).ravel(), stride, mask, cursors, target.ravel())
                yield

        cursors = np.zeros((len(portions), count), np.int64)
        yield from run_all([pass_over(*own, out[:0]) for own in zip(portions, cursors, strict=True)], threads)
        starts = starts_of(cursors.T.ravel())
        cursors[:] = starts[:-1].reshape(count, -1).T
        yield from run_all([pass_over(*own, out) for own in zip(portions, cursors, strict=True)], threads)
        self.chunks = [out]
        return [out[first:last] for first, last in pairwise(starts[:: max(1, len(portions))].tolist())]


def widened(records: Array, stride: int) -> Array:
    """The same records, with limbs of zero added to make up the length."""
    if records.shape[1] == stride:
        return records
    wide = np.zeros((len(records), stride), np.int64)
    wide[:, : records.shape[1]] = records
    return wide


def joined(pieces: Sequence[Array], memory: Memory) -> Array:
    """The records of one or more pieces in one chunk."""
    stride = max(piece.shape[1] for piece in pieces)
    out = memory.array(sum(map(len, pieces)), stride)
    return np.concatenate([widened(piece, stride) for piece in pieces], out=out)


def fingerprints(states: Array) -> Array:
    """One word for each row, equal for equal rows. It only guides and filters, and decides no count."""
    mixed: Array = states[:, 0]
    for column in states.T[1:]:
        mixed = (mixed ^ mixed >> 29) * 0x2545F4914F6CDD1D + column
    return mixed
