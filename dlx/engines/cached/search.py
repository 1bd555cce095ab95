"""One cached search: its memory, which grows up to a limit and is then cleared, and its progress."""

from collections.abc import Iterator

import numpy as np

from dlx.engines.cached.diagram import Diagram
from dlx.engines.cached.state import FINISHED, HEADER, KeyTable, PartStack
from dlx.model.matrix import Matrix
from dlx.native import Kernel
from dlx.runtime import TUNING, OutOfMemory, prices
from dlx.transform.restrict import Residue
from dlx.transform.simplify import fill
from dlx.transform.simplify.candidates import Candidates

_KERNELS = "dlx.engines.cached.kernels"
_search, _measure, _rehash = (Kernel(_KERNELS, name) for name in ("search", "measure", "rehash"))
_connect, _eliminate = Kernel(_KERNELS, "connect"), Kernel(_KERNELS, "eliminate")

_REACH = 64  # options; a probe that suspects more, at every node, costs more than it saves


class CachedSearch:
    def __init__(self, matrix: Matrix, left: Residue, with_options: bool) -> None:
        options, items = matrix.option_count, matrix.item_count
        self._live = Candidates.of(matrix, left, widest=options, reach=_REACH)
        fill(self._live)
        self._stack = PartStack.of(matrix, np.zeros(items, np.int64), with_options)
        self._cursor = self._stack.cursor
        positions = items + options // 32 + 1
        self._longest_key = HEADER + positions
        size = 1 << self._longest_key.bit_length()  # the table starts with room for a key or two
        self._table = KeyTable(
            slots=np.zeros(size, np.int64),
            mask=size - 1,
            keys=np.empty(size + self._longest_key, np.int64),
            capacity=size,
            spread=np.zeros(positions, np.int64),
            records=np.empty(prices.OBJECTS_AT_ONCE + options + 3, np.int64),
            record_capacity=prices.OBJECTS_AT_ONCE,
        )
        self.diagram = Diagram(with_options)

    @property
    def work(self) -> int:
        return int(self._live.tally["work"])

    @property
    def nodes(self) -> int:
        return int(self._cursor["nodes"])

    @property
    def root(self) -> int:
        """The node of the whole problem, once the search is finished."""
        return int(self._stack.last_record[0])

    @property
    def count(self) -> int:
        return self.diagram.counts[self.root]

    @property
    def bytes(self) -> int:
        return self._table.slots.nbytes + 8 * self._table.capacity + self.diagram.bytes

    @property
    def finished_share(self) -> float:
        """Of its tree."""
        finished = np.zeros(1)
        _measure(self._stack, finished)
        return float(finished[0])

    def rank_by_elimination(self) -> Iterator[None]:
        """Make it branch first on the items that separate the others. It yields after each slice."""
        items = self._live.item_count
        rows, degrees = np.zeros(items * -(-items // 64), np.int64), np.zeros(items, np.int64)
        _connect(self._live, rows, degrees)
        done = 0
        while done < items:
            done, work = _eliminate(rows, degrees, self._stack.rank, items, done, TUNING.slice)
            self._live.tally["work"] += work
            yield

    def advance(self, budget: int, memory_limit: int) -> bool:
        """Returns whether the search is finished."""
        limit = self.work + budget
        while self._cursor["level"] != FINISHED and self.work < limit:
            self._make_room(memory_limit)
            records = int(self._cursor["branches"])
            _search(self._live, self._stack, self._table, limit)
            self.diagram.read(self._table.records[: self._cursor["written"]].tolist())
            self._cursor["written"] = 0
            self._live.tally["work"] += prices.OBJECT * (self._cursor["branches"] - records)
        return bool(self._cursor["level"] == FINISHED)

    def _make_room(self, memory_limit: int) -> None:
        table, stored = self._table, int(self._cursor["stored"])
        words = 2 * stored if stored > table.capacity else 0
        slots = 4 * len(table.slots) if 2 * self._cursor["entries"] > table.mask else 0
        if self.bytes + 8 * (words + slots) > memory_limit:  # the old arrays live while the new are filled
            self._clear()
            if self.bytes > memory_limit:
                raise OutOfMemory("the cached engine has reached the memory limit")
            return
        if words:
            keys = np.empty(words + self._longest_key, np.int64)
            keys[:stored] = table.keys[:stored]
            self._table = self._table._replace(keys=keys, capacity=words)
        if slots:
            self._table = self._table._replace(slots=np.zeros(slots, np.int64), mask=slots - 1)
            _rehash(self._table, stored)

    def _clear(self) -> None:
        """Forget the cache. The nodes that the search still holds are all on its stack."""
        stack, levels = self._stack, int(self._cursor["level"]) + 1
        self._table.slots.fill(0)
        stack.key[:levels] = 0
        self._cursor["stored"], self._cursor["entries"] = 1, 0
        held = stack.node[: stack.first_part[: levels + 1].max()], stack.last_record[:levels]
        self.diagram.keep_only(np.concatenate(held).tolist())
