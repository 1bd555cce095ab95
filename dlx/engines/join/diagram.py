"""The diagram of all the ways to cover the cells, if a piece could be used any number of times.

A node is a set of covered cells, and an edge lays an option on the first free cell. The nodes with the same
first free cell are a layer. The sweep makes a record for each edge, and merges the records of a layer when
it gets there. A large layer is dealt into parts by a hash, and those are jobs for threads. The numbers of the
nodes depend on the board alone, so a checkpoint or a cluster can rely on them.
"""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from dlx.engines.join.arrays import LAYERS, RECORD, SET, STATE, WINDOW, Edges, Layer
from dlx.engines.join.board import Board, Unsuited
from dlx.engines.join.effort import Effort, at_once
from dlx.engines.join.sizes import SIZES
from dlx.model.matrix import Array
from dlx.native import Kernel
from dlx.runtime import Steps, prices

_BUILDING, PASSES = "dlx.engines.join.kernels.building", "dlx.engines.join.kernels.passes"
_lay_out, _merge, _expand, _deal = (
    Kernel(_BUILDING, name) for name in ("lay_out", "merge", "expand", "deal")
)
_mark_parents, _compact = Kernel(PASSES, "mark_parents"), Kernel(PASSES, "compact")

_PER_RECORD, _PER_EDGE = 70, 3  # nominal nanoseconds
_MOST_EDGES = 1 << 30
_MERGING_BYTES = 80  # for each record


class _Pile(NamedTuple):
    """Records for one layer, sorted by part."""

    records: Array
    starts: list[int]


class _Part(NamedTuple):
    states: Array
    edges: Edges
    moves: int


class Diagram:
    """Node 0 is the empty board. Once it is built, the last node is the full one, and no node is dead."""

    def __init__(self, board: Board, effort: Effort) -> None:
        self._board, self._effort = board, effort
        self.runs: list[Edges] = []
        self.nodes = self.edges = 0
        self._piles: defaultdict[int, list[_Pile]] = defaultdict(list)
        self._waiting = 0  # the bytes of the piles
        self._parts = 1

    @property
    def bytes(self) -> int:
        return 4 * self.nodes + 6 * self.edges + self._waiting

    def build(self) -> Steps[None]:
        """If there is no way to cover the cells, it is left without nodes."""
        board, prune_at = self._board, SIZES.prune_from
        self._add(Edges(0, np.zeros(2, np.uint32), np.zeros(0, np.uint32), np.zeros(0, np.uint16)))
        if not board.cells:
            return
        root = _Part(np.zeros(STATE, np.int64), self.runs[0], int(board.options.starts[1]))
        if root.moves:
            yield from self._expand_all(0, self._layer(0), [root])
        for cell in range(1, board.cells):
            if cell in self._piles:
                yield from self._sweep(cell)
            if self.edges > prune_at:
                yield from self._prune()
                prune_at = max(prune_at, self.edges * 3 // 2)
        if last := self._piles.pop(board.cells, None):
            edges = np.concatenate([pile.records[RECORD - 1 :: RECORD] for pile in last])
            starts = np.array([0, len(edges)], np.uint32)
            self._add(Edges(0, starts, edges.astype(np.uint32), (edges >> 32).astype(np.uint16)))
        yield from self._prune(keeps_last=bool(last))

    def _sweep(self, cell: int) -> Steps[None]:
        effort = self._effort
        records = sum(len(pile.records) for pile in self._piles[cell]) // RECORD
        while records > self._parts * SIZES.part and self._parts < SIZES.most_parts:
            yield from self._double_parts()
        effort.hold(self.bytes + _MERGING_BYTES * records * effort.threads // self._parts + 22 * records)
        piles, layer = self._piles.pop(cell), self._layer(cell)
        parts = yield from effort.each([at_once(self._merged, layer, piles, k) for k in range(self._parts)])
        del piles
        self._waiting -= 8 * RECORD * records
        parts = [part._replace(edges=self._add(part.edges)) for part in parts if part.moves]
        yield from self._expand_all(cell, layer, parts)
        work = prices.ROUND + _PER_RECORD * records
        effort.spend(work, self._parts)
        effort.attempt.nodes += records
        # The layers shrink toward the end. A diagram that is hopeless, as of a solid, shows that early.
        effort.left = work * (self._board.cells - cell) / 3 + 4 * _PER_EDGE * self.edges
        effort.is_plausible = 3 * cell > self._board.cells

    def _layer(self, cell: int) -> Layer:
        options = self._board.options
        words = int(options.starts[cell + 1] - options.starts[cell] + 63) // 64
        layer = Layer(*(np.zeros(size, np.int64) for size in (WINDOW // 8 * 256 * words, 8 * 256, 5)))
        _lay_out(options, cell, layer)
        return layer

    def _merged(self, layer: Layer, piles: list[_Pile], part: int) -> _Part:
        records = np.concatenate([pile.records[pile.starts[part] : pile.starts[part + 1]] for pile in piles])
        count, board = len(records) // RECORD, self._board
        slots, spare = np.zeros(2 << count.bit_length(), np.int32), np.empty(2 * count, np.int32)
        states = np.empty(STATE * count, np.int64)
        out = Edges(0, *(np.empty(count + 1, kind) for kind in (np.uint32, np.uint32, np.uint16)))
        nodes, edges, moves = _merge(
            layer, board.options.sizes, board.fields.keyed, records, slots, spare, states, out
        )
        return _Part(states[: STATE * nodes].copy(), _trimmed(out, nodes, edges), moves)

    def _add(self, edges: Edges) -> Edges:
        self.runs.append(edges._replace(first_node=self.nodes))
        self.nodes += len(edges.starts) - 1
        self.edges += len(edges.parents)
        if self.edges > _MOST_EDGES:
            raise Unsuited("its diagram is too large")
        return self.runs[-1]

    def _expand_all(self, cell: int, layer: Layer, parts: list[_Part]) -> Steps[None]:
        moves = [part.moves for part in parts]
        scratch = 2 * self._effort.threads * max(moves, default=0)
        self._effort.hold(self.bytes + 8 * RECORD * (sum(moves) + scratch))
        for piles in (yield from self._effort.each([at_once(self._expanded, cell, layer, p) for p in parts])):
            for later, pile in piles.items():
                self._piles[cell + (later - cell) % LAYERS].append(pile)
                self._waiting += pile.records.nbytes

    def _expanded(self, cell: int, layer: Layer, part: _Part) -> dict[int, _Pile]:
        board, records = self._board, np.empty(RECORD * part.moves, np.int64)
        first = part.edges.first_node
        count = _expand(layer, board.options, board.fields, board.due, cell, first, part.states, records)
        return self._dealt(records[: RECORD * count])

    def _dealt(self, records: Array) -> dict[int, _Pile]:
        """By their layers, modulo LAYERS."""
        parts = self._parts
        starts, dealt = np.zeros(LAYERS * parts + 1, np.int64), np.empty_like(records)
        _deal(records, self._board.fields.keyed, parts, starts, dealt)
        piles, bounds = {}, starts[::parts]
        for layer in (bounds[1:] > bounds[:-1]).nonzero()[0].tolist():
            own = starts[layer * parts : (layer + 1) * parts + 1].tolist()
            piles[layer] = _Pile(dealt[own[0] : own[-1]].copy(), [start - own[0] for start in own])
        return piles

    def _double_parts(self) -> Steps[None]:
        self._parts *= 2
        for piles in self._piles.values():
            for place, pile in enumerate(piles):
                (piles[place],) = self._dealt(pile.records).values()
            yield

    def _prune(self, keeps_last: bool = False) -> Steps[None]:
        """Drop the nodes that lead to no waiting record, nor to the last node if that is kept."""
        self._effort.hold(self.bytes + 5 * self.nodes)
        is_alive, numbers = np.zeros(self.nodes, np.uint8), np.empty(self.nodes, np.uint32)
        is_alive[-1:] = keeps_last
        waiting = [pile.records[RECORD - 1 :: RECORD] for piles in self._piles.values() for pile in piles]
        for edges in waiting:
            is_alive[edges & SET] = 1
            yield
        yield from self.passed(lambda run: _mark_parents(run, is_alive), backward=True)
        runs, self.runs = self.runs[::-1], []
        self.nodes = self.edges = 0
        while runs:
            run = runs.pop()
            nodes, kept = _compact(run, is_alive, numbers, self.nodes)
            if nodes:
                self._add(_trimmed(run, nodes, kept))
            if len(run.parents) > SIZES.part // 4:
                yield
        for edges in waiting:
            edges[:] = edges & ~SET | numbers[edges & SET]
            yield
        self._effort.hold(self.bytes)

    def passed(self, visit: Callable[[Edges], object], backward: bool = False) -> Steps[None]:
        """Visit every run of nodes."""
        unpaused = 0
        for run in reversed(self.runs) if backward else self.runs:
            visit(run)
            self._effort.spend(_PER_EDGE * len(run.parents))
            if (unpaused := unpaused + len(run.parents)) > 4 * SIZES.part:
                unpaused = 0
                yield


def _trimmed(edges: Edges, nodes: int, count: int) -> Edges:
    return Edges(
        0, edges.starts[: nodes + 1].copy(), edges.parents[:count].copy(), edges.options[:count].copy()
    )
