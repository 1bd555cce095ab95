"""Listing all the combinations of the solutions of independent parts, in bounded memory."""

from collections.abc import Generator, Iterator

import numpy as np

from dlx.engines import registry
from dlx.model.matrix import Array, Task
from dlx.portfolio.lineup import quickest_search
from dlx.runtime import TUNING, prices
from dlx.search.engine import SearchEngine
from dlx.subproblem import PreparedMatrix

_KEPT_CELLS = 1 << 22  # of all the parts' solutions together

Slice = tuple[int, Array]  # some work, and the solutions that it found, if any


class PartListing:
    """The solutions of one part, which must have some. If they are few, it searches only once."""

    def __init__(self, prepared: PreparedMatrix, numbers: Array, engine: str) -> None:
        """`numbers` are those of its options in the whole, and then -1. The engine has solved it before."""
        self._prepared, self._numbers, self._engine = prepared, numbers.astype(np.int32), engine
        self.kept: Array | None = None

    def slices(self, most_cells: int) -> Iterator[Slice]:
        if self.kept is not None:
            yield 0, self.kept
            return
        engine = registry.engine(self._engine) if self._engine in registry.NAMES[1:] else None
        search = engine if isinstance(engine, SearchEngine) else quickest_search(self._prepared, "auto")
        assert search is not None
        method = search.method(self._prepared)
        cursor, batches, cells, finished = method.borrow(), [], 0, False
        cursor.start(Task(), listing=True)
        while not finished:
            before = cursor.work
            finished = cursor.advance(TUNING.slice)
            rows = self._numbers[cursor.solutions()]
            cells += rows.size
            if len(rows) and cells <= most_cells:
                batches.append(rows)
            yield cursor.work - before, rows
        method.give_back(cursor)
        if cells <= most_cells:
            self.kept = np.vstack(batches)


def combinations(listings: list[PartListing], forced: Array) -> Iterator[Slice]:
    """Like an odometer, on which the first part turns fastest. Rows are as an attempt delivers them."""
    share, forced = _KEPT_CELLS // max(len(listings), 1), forced.astype(np.int32)
    if not listings:
        yield 0, np.sort(forced)[None]
        return
    inner, outer = listings[0], listings[1:]
    digits, current = [_one_by_one(listing, share) for listing in outer], [forced[:0]] * len(outer)
    for k, digit in enumerate(digits):
        yield from _advance(digit, current, k)
    while True:
        rest = np.concatenate([forced, *current])
        for work, rows in inner.slices(share):
            yield from _beside(rows, rest, work)
        for k, listing in enumerate(outer):
            if (yield from _advance(digits[k], current, k)):
                break
            digits[k] = _one_by_one(listing, share)
            yield from _advance(digits[k], current, k)
        else:
            return


def _one_by_one(listing: PartListing, share: int) -> Iterator[int | Array]:
    """Work, and single solutions."""
    for work, rows in listing.slices(share):
        if work:
            yield work
        yield from rows


def _advance(digit: Iterator[int | Array], current: list[Array], k: int) -> Generator[Slice, None, bool]:
    """Put the digit's next solution in its place. Returns whether there was one."""
    for event in digit:
        if not isinstance(event, int):
            current[k] = event
            return True
        yield event, np.zeros((0, 0), np.int32)
    return False


def _beside(rows: Array, rest: Array, work: int) -> Iterator[Slice]:
    height = prices.NUMBERS_AT_ONCE // (rows.shape[1] + len(rest) + 1) + 1
    for start in range(0, max(len(rows), 1), height):
        block = rows[start : start + height]
        block = np.sort(np.hstack([block, np.broadcast_to(rest, (len(block), len(rest)))]), axis=1)
        yield work + prices.ROUTINE + prices.NUMBER * block.size, block
        work = 0
