"""The tables of the nodes near either end, and the join of the halves."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from dlx.engines.join.arrays import (
    AT_ONCE,
    FAILED,
    IDLE,
    MATCH,
    REDUCED,
    SET_BITS,
    STAGE,
    VISITS,
    WORK,
    Graph,
    Walk,
    Workspace,
)
from dlx.engines.join.effort import Effort
from dlx.engines.join.halves import Halves
from dlx.engines.join.sizes import SIZES
from dlx.model.matrix import Array
from dlx.native import Kernel
from dlx.native.widths import LANES
from dlx.runtime import OutOfMemory, Steps, prices

_make_tables, _join, _match = (
    Kernel("dlx.engines.join.kernels.tallying", name).varying(lambda: [(False,), (True,)])
    for name in ("make_tables", "join", "match")
)

_TABLES_SHARE, _SLOTS_SHARE = 0.8, 0.25  # of the memory that is left
_SLOT_BYTES = 12  # with its place in `touched`

# For each mask of lanes, the half words of those lanes, and then the others.
_LANES_FIRST = np.argsort(~np.arange(1 << LANES)[:, None] >> np.arange(LANES) & 1, kind="stable")
_SHUFFLES = (2 * _LANES_FIRST[:, :, None] + np.arange(2)).astype(np.int32).ravel().view(np.int64)


class Outcome(NamedTuple):
    """Of some walks."""

    found: int = 0  # it holds only modulo the modulus if it is reduced
    is_reduced: bool = False
    work: int = 0
    visits: int = 0

    def plus(self, other: Outcome) -> Outcome:
        found, work, visits = self.found + other.found, self.work + other.work, self.visits + other.visits
        return Outcome(found, self.is_reduced or other.is_reduced, work, visits)


class _Batch(NamedTuple):
    """The tables of the first few nodes of a job."""

    heads: Array
    words: int
    outcome: Outcome


class Joiner:
    """It counts modulo one number. Once its tables are made, any threads may join shares at once."""

    def __init__(self, halves: Halves, modulus: int, effort: Effort) -> None:
        self.halves, self._modulus = halves, modulus
        self._made = Outcome()  # of making the tables
        self._spaces: list[Workspace] = []  # those that no thread has
        board = halves.board
        self._held = halves.bytes + 8 * len(halves.starts)
        effort.hold(self._held)

        self._slots = (board.fields.full >> board.fields.implied) + 1
        most = max(int(_SLOTS_SHARE * effort.room) // (_SLOT_BYTES * effort.threads), 2)
        self._is_direct = self._slots <= min(SIZES.direct_slots, most)
        if not self._is_direct:
            wanted = 8 * min(board.sets, halves.bound)
            self._slots = 1 << min(wanted, most, SIZES.hashed_slots).bit_length() - 1
        self._longest_table = min(self._slots, board.sets) + 2
        self._held += effort.threads * (4 * self._slots + 8 * self._longest_table)
        effort.hold(self._held)

        # Each job writes its tables in place, into a block of its own. No block's end is ever touched.
        self._most_words = int(
            max(min(halves.most_terms, _TABLES_SHARE * effort.room / 8, SIZES.most_terms), 0)
        )
        self._block = min(SIZES.block, self._most_words // 8) + 4 * self._longest_table
        blocks = self._most_words // (self._block - self._longest_table) + _jobs_for(effort.threads)
        blocks = min(blocks, (1 << 31) // self._block - 1)
        heads = halves.starts.astype(np.int64) << SET_BITS
        terms = np.empty(2 + blocks * self._block + LANES, np.int64)
        self.graph = Graph(heads, halves.links, board.gains, terms)
        heads[list(halves.ends)], terms[:2] = ~0 << SET_BITS, (1, 1 << SET_BITS)  # one way to use no piece
        self._words, self._next_block = 0, 2

    def __getstate__(self) -> dict[str, object]:
        """For a cluster."""
        graph = self.graph._replace(terms=self.graph.terms[: self._next_block + LANES])
        return vars(self) | {"_spaces": [], "halves": self.halves._replace(wanted=[]), "graph": graph}

    def make_tables(self, effort: Effort) -> Steps[None]:
        """For the nodes that deserve one, as far as the memory goes."""
        walks = sum(map(len, self.halves.wanted)) + 2 * len(self.halves.pairs)  # for the tables and the join
        walked = spent = 0  # the nodes so far, and their work
        size = 64  # nodes for a job
        rooms: list[range] = []  # what is left of the block of each job
        for group in filter(len, self.halves.wanted):
            waiting = deque([group])
            while jobs := _taken(waiting, _jobs_for(effort.threads), size):
                if not self._make_room(rooms, len(jobs), effort):
                    return
                terms = (self.graph.terms[room.start : room.stop] for room in rooms)
                batches = yield from effort.each(list(map(self._tables, jobs, terms)))
                for k, (job, batch) in enumerate(zip(jobs, batches, strict=True)):
                    self._publish(job, batch, rooms[k].start)
                    rooms[k] = rooms[k][batch.words :]
                    if len(batch.heads) < len(job):
                        waiting.appendleft(job[len(batch.heads) :])
                done = sum(len(batch.heads) for batch in batches)
                work = sum(batch.outcome.work + prices.NUMBER * batch.words for batch in batches)
                walked, spent = walked + done, spent + work
                size = 1 + 2 * done * SIZES.job // (work + 1)
                effort.spend(work, len(jobs))
                # By all the nodes so far, since those of one job may take twenty times as long as the next.
                effort.left = spent / walked * (walks - walked)

    def _make_room(self, rooms: list[range], jobs: int, effort: Effort) -> bool:
        """Let each job have room for a table. False if the memory does not allow that."""
        effort.hold(self._held + 8 * self._words)
        most_bytes = 8 * jobs * (min(SIZES.batch, self._block) + self._longest_table)
        if self._words >= self._most_words or most_bytes > effort.room:
            return False
        rooms += [range(0)] * (jobs - len(rooms))
        for k in range(jobs):
            if len(rooms[k]) <= self._longest_table:
                if (end := self._next_block + self._block) + LANES > len(self.graph.terms):
                    return False
                rooms[k], self._next_block = range(self._next_block, end), end
        return True

    def _tables(self, nodes: Array, out: Array) -> Steps[_Batch]:
        heads, make = np.empty(len(nodes), np.int64), _make_tables.specialized(self._is_direct)
        most = min(len(out) - self._longest_table, SIZES.batch)
        done, words, total = 0, 0, Outcome()
        with self._walk(2 * SIZES.job) as walk:
            while not done or walk.space.meter[STAGE] != IDLE:
                done, words = make(walk, nodes, heads, out, done, words, most)
                total = total.plus(_outcome(walk))
                nodes = nodes[: done + 1]  # a further call only finishes the node at which this one paused
                yield
        return _Batch(heads[:done], words, total)

    def _publish(self, nodes: Array, batch: _Batch, place: int) -> None:
        """Only now can walks see the tables, and no thread is walking."""
        self.graph.heads[nodes[: len(batch.heads)]] = batch.heads - (place << SET_BITS)
        self._words, self._made = self._words + batch.words, self._made.plus(batch.outcome)

    def terms_of(self, node: int) -> Steps[tuple[Array, Outcome]]:
        table = np.empty(self._longest_table + 1, np.int64)
        batch = yield from self._tables(np.array([node], np.uint32), table)
        return table[1 : batch.words], batch.outcome

    def counted(self, pairs: Array) -> Steps[Outcome]:
        """The solutions through these pairs."""
        total, join = Outcome(is_reduced=self._made.is_reduced), _join.specialized(self._is_direct)
        with self._walk(SIZES.job) as walk:
            while len(pairs):
                done, low, high = join(walk, pairs.ravel())
                pairs, total = pairs[done:], total.plus(_outcome(walk, low + (high << SET_BITS)))
                yield
        return total

    def matched(self, pairs: Array) -> Steps[tuple[Array, Outcome]]:
        """The matches of these pairs."""
        total, found, match = Outcome(), [], _match.specialized(self._is_direct)
        out = np.empty(SIZES.batch + MATCH * self._longest_table, np.int64)
        with self._walk(SIZES.job) as walk:
            while len(pairs):
                done, written = match(walk, pairs.ravel(), out, SIZES.batch)
                pairs, total = pairs[done:], total.plus(_outcome(walk))
                found.append(out[:written].copy())
                yield
        return np.concatenate(found), total

    @contextmanager
    def _walk(self, budget: int) -> Iterator[Walk]:
        """A job keeps its workspace while it is paused."""
        try:
            space = self._spaces.pop()
        except IndexError:
            space = self._workspace()
        fields, sizes = self.halves.board.fields, (SIZES.longest_walk, SIZES.sifted, self._slots)
        yield Walk(self.graph, fields, space, self._modulus, budget, *sizes)
        self._spaces.append(space)

    def _workspace(self) -> Workspace:
        # The stack is sorted by depth, and has the children of only one handful of nodes at each depth.
        stack = np.empty(2 * AT_ONCE * self.halves.most_links * self.halves.board.longest_path + 4, np.int64)
        leaves, inner = np.empty(4 * AT_ONCE + 2, np.int64), np.empty(2 * AT_ONCE + 2, np.int64)
        sifted = np.empty(2 * SIZES.sifted + LANES, np.int64)
        slots, touched = np.zeros(self._slots, np.uint32), np.empty(self._longest_table, np.int64)
        return Workspace(stack, leaves, inner, sifted, slots, touched, _SHUFFLES, np.zeros(32, np.int64))


def _jobs_for(threads: int) -> int:
    """Enough that a thread seldom waits for the others."""
    return 1 if threads == 1 else 4 * threads


def _taken(waiting: deque[Array], jobs: int, size: int) -> list[Array]:
    """At most so many jobs, of at most so many nodes."""
    taken: list[Array] = []
    while waiting and len(taken) < jobs:
        nodes = waiting.popleft()
        taken.append(nodes[:size])
        if len(nodes) > size:
            waiting.appendleft(nodes[size:])
    return taken


def _outcome(walk: Walk, found: int = 0) -> Outcome:
    """Of the last call. The meter is then ready for the next."""
    meter = walk.space.meter.tolist()
    walk.space.meter[[WORK, VISITS, REDUCED]] = 0
    if meter[FAILED]:
        raise OutOfMemory("the join engine needs more memory for its tables")
    return Outcome(found, bool(meter[REDUCED]), meter[WORK], meter[VISITS])
