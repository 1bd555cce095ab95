"""A search by dancing links."""

import numpy as np

from dlx.engines.links.arrays import LinkArrays, Prices
from dlx.model.matrix import Array, Matrix
from dlx.native import Kernel
from dlx.search.cursor import RankedCursor
from dlx.transform.restrict import Residue

_link = Kernel("dlx.engines.links.kernels", "link")
_search = Kernel("dlx.engines.links.kernels", "search")


class Links(RankedCursor):
    def __init__(self, matrix: Matrix) -> None:
        self._claim(16 * len(matrix.items) + 100 * matrix.item_count, "links")
        self._branchable = (matrix.low > 0) | _handles_of_optional_options(matrix)
        levels = matrix.depth + int(np.count_nonzero(self._branchable & (matrix.low < matrix.high))) + 2
        super().__init__(matrix, levels)
        entries, items = len(matrix.items), matrix.item_count
        # Short numbers keep more of the links in the processor's cache.
        index = "uint16" if entries + items < 1 << 16 else "uint32"
        self._links = LinkArrays(
            starts=matrix.starts.astype(index),
            owner=matrix.owners.astype(index),
            item=matrix.items.astype(index, copy=False),
            color=matrix.colors,
            amount=matrix.amounts,
            up=np.empty(entries + items, index),
            down=np.empty(entries + items, index),
            heads=entries,
            size=np.empty(items, np.int64),
            room=np.empty(items, np.int64),
            slack=matrix.high - matrix.low,
            largest=matrix.largest_amounts,
            before=np.empty(items + 1, np.int64),
            after=np.empty(items + 1, np.int64),
            root=items,
            node=np.zeros(levels, np.int64),
            covered=np.zeros(levels, np.int64),
            retired=np.empty(matrix.option_count, np.int64),
            retired_from=np.zeros(levels + 1, np.int64),
        )
        self._link = _link.bind(self._links)
        self.prices = Prices(np.zeros(0), np.zeros(0), np.zeros(1), 0)
        self._search.prefetch(0)

    @property
    def prices(self) -> Prices:
        return self._prices

    @prices.setter
    def prices(self, prices: Prices) -> None:
        self._prices, self._search = prices, _search.bind(self._links, prices, self.path)

    def _start(self, left: Residue) -> None:
        links = self._links
        links.room[:] = left.room
        ring = np.append(np.flatnonzero(self._branchable & (left.room > 0)), links.root)
        links.before[:] = links.after[:] = np.arange(links.root + 1)
        links.before[ring], links.after[ring] = np.roll(ring, 1), np.roll(ring, -1)
        self._link(self._ranked(left.alive))

    def _advance(self, budget: int) -> None:
        self._search(budget)


def _handles_of_optional_options(matrix: Matrix) -> Array:
    """Items through which to reach the options that may be alive when nothing more is needed."""
    optional = ~matrix.holding(matrix.low == matrix.high)
    uncolored = np.bincount(matrix.items, matrix.colors, matrix.item_count) == 0
    candidates = optional[matrix.owners] & uncolored[matrix.items]
    _, firsts = np.unique(matrix.owners[candidates], return_index=True)
    return np.bincount(matrix.items[candidates][firsts], minlength=matrix.item_count) > 0
