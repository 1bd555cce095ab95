"""Taking a layer through the steps.

A few steps touch only a few bits, so states that differ in the other bits cannot meet during them. A big
layer is therefore dealt into buckets by those other bits, and each bucket goes through the steps alone: in
the cache, and on any thread. Counts only ever add up, so any split gives the right answer; a poor one merely
leaves some states in the layer twice.
"""

import math
import threading
from itertools import chain, combinations

import numpy as np

from dlx.engines.frontier.arrays import CARRY, FULL, SLOTS, TALLY, Program, Workspace
from dlx.engines.frontier.layer import Layer, fingerprints, joined, widened
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.memory import Memory
from dlx.engines.frontier.program import ProgramBuilder, packed
from dlx.engines.frontier.schedule import LARGEST_STEP
from dlx.engines.frontier.sizes import SIZES
from dlx.model.matrix import Array
from dlx.native import Kernel
from dlx.runtime import Steps, run_all

_CHUNK = 1 << 20  # words that one job takes in, and gives out in one piece
_TABLES = 64  # of one word, in the program for a run of steps


def _variants() -> list[tuple[int, int, bool]]:
    """The words of a state and of a record, 0 for any; and whether there may be counters."""
    sizes = combinations(range(1, SIZES.longest_tailored + 1), 2)
    return [(0, 0, True), *((*pair, counting) for pair in sizes for counting in (False, True))]


_advance = Kernel("dlx.engines.frontier.kernels.records", "advance").varying(_variants)


class Stepper:
    """Advances layers of one layout, and keeps account of the work."""

    def __init__(self, layout: FieldLayout, memory: Memory, threads: int, *, prunes: bool = True) -> None:
        self.builder = ProgramBuilder(layout, memory)
        self.tally = np.zeros(len(TALLY), np.int64)
        self.layout = layout
        self.memory = memory
        self.threads = threads
        self.prunes = prunes
        self._program: Program | None = None
        self._program_prunes = False
        self._workspace_words = min(SIZES.workspace, memory.limit // (128 * threads))  # a quarter in all
        self._largest = 0
        self._workspaces: list[Workspace] = []  # those not in use
        self._lock = threading.Lock()

    def advance(self, layer: Layer, stop: int) -> Steps[Layer]:
        """The layer some steps later, at `stop` at the latest."""
        size = layer.size
        self._largest = max(self._largest, size)
        if not size:
            return Layer(stop, layer.words, [])
        if size * layer.stride <= SIZES.whole_layer:
            return (yield from self._whole(layer, stop))
        last, mask = self.block(layer, stop, aim=2 * SIZES.bucket, room=SIZES.workspace / 8)
        program = self.builder.program(layer.step, last, self._effort(size))
        count = math.ceil(size * layer.stride / SIZES.bucket)
        buckets = yield from layer.buckets(mask, count, self.memory, self.threads)
        share = max(1, min(_CHUNK // SIZES.bucket, count // (4 * self.threads)))
        jobs = [
            self._run(program, buckets[n : n + share], layer.step, last, mask) for n in range(0, count, share)
        ]
        chunks = yield from run_all(jobs, self.threads)
        return Layer(last, layer.words, list(chain.from_iterable(chunks)), layer.factor)

    def through(self, layer: Layer, stop: int) -> Steps[Layer]:
        while layer.step < stop:
            layer = yield from self.advance(layer, stop)
        return layer

    def program_at(self, now: int, effort: int = 0) -> Program:
        """A program that has this step, and those that are likely to be wanted next."""
        old = self._program
        if old is not None and old.first <= now < old.last and (self._program_prunes or not effort):
            return old
        tables = min(_TABLES, self.memory.limit >> 19)
        first = now if old is None or now >= old.first else self.builder.horizon(now, -tables // 2)
        self._program = old = None  # its tables make room for the next
        last = max(now + 1, self.builder.horizon(first, tables))
        self._program = self.builder.program(first, last, effort)
        self._program_prunes = effort > 0
        return self._program

    def _effort(self, size: int) -> int:
        """How many options it is worth looking at, in each step, for ways to prune: one for each state."""
        return size if self.prunes and size >= SIZES.prune_from else 0

    def _whole(self, layer: Layer, stop: int) -> Steps[Layer]:
        """Advance a small layer until it has grown a good deal."""
        now, size = layer.step, layer.size
        program = self.program_at(now, self._effort(size))
        records = layer.chunks[0] if len(layer.chunks) == 1 else joined(layer.chunks, self.memory)
        reached, result = self._call(program, records, now, min(stop, program.last), max(64, 2 * size))
        yield
        if reached > now:
            return Layer(reached, layer.words, [result], layer.factor)
        chunks = yield from self._run(program, [records], now, now + 1, np.full(layer.words, -1))
        return Layer(now + 1, layer.words, chunks, layer.factor)

    def block(self, layer: Layer, stop: int, aim: float, room: float) -> tuple[int, Array]:
        """How far a big layer can go in one dealing, and the bits to deal it by.

        It takes further steps while a crowd is within `aim` words. Even the first must keep it within `room`.
        """
        states = layer.some_states(SIZES.crowd_sample)
        touched = self.builder.touched(layer.step, layer.step + 1)

        def crowd(mask: Array) -> float:
            return layer.crowd(states & mask)

        if crowd(packed(touched == 0)) > room:  # then by the bits that the step touches least, too
            masks = (packed(touched <= level) for level in np.unique(touched))
            roomy = (mask for mask in masks if crowd(mask) <= room)
            return layer.step + 1, next(roomy, packed(touched >= 0))
        entropy, last = self.layout.entropy, layer.step + 1
        # A layer that is about to grow is looked at again soon, so that it is split before it is too large.
        alarm = entropy[layer.step] * (1 + 1.5 / np.log(layer.size + 1))
        stop = min(stop, self.builder.horizon(layer.step, _TABLES))
        while last < stop and entropy[last] <= alarm:
            further = touched + self.builder.touched(last, last + 1)
            if crowd(packed(further == 0)) > aim:
                break
            touched, last = further, last + 1
        return last, packed(touched == 0)

    def _run(
        self, program: Program, buckets: list[Array], first: int, last: int, mask: Array
    ) -> Steps[list[Array]]:
        """Take each bucket from step `first` to step `last`, and return all that becomes of them."""
        pending = [(first, bucket) for bucket in reversed(buckets)]
        chunks, done, words = [], [], 0
        while pending:
            now, records = pending.pop()
            if now == last or not len(records):
                done.append(records)
                words += records.size
            else:
                reached, records = self._call(program, records, now, last, 1 << 62)
                parts = [records] if reached > now else _halves(records, mask)
                pending += [(reached, part) for part in parts]
                yield
            if words >= _CHUNK or not pending:
                chunks.append(joined(done, self.memory))
                done, words = [], 0
        return chunks

    def _call(self, program: Program, records: Array, now: int, last: int, ceiling: int) -> tuple[int, Array]:
        """The step that one call reaches, and the records there. It takes no step if they are too many."""
        capacity = 2 * len(records)
        while True:
            stride = records.shape[1]
            most = max(self._workspace_words // stride, 2 * LARGEST_STEP)
            if len(records) > most // 2:
                return now, records
            workspace = self._workspace(min(capacity, most), stride, most)
            workspace.records[stride : stride + records.size] = records.ravel()
            advance = self._kernel(program, stride)
            why, reached, at, size = advance(program, workspace, len(records), now, last, ceiling)
            if reached > now:
                records = self.memory.array(size, stride)
                records.ravel()[:] = workspace.records[at : at + records.size]
            self._put_away(workspace)
            if reached > now or (why == FULL and workspace.capacity == most):
                return reached, records
            if why == CARRY:
                records = widened(records, stride + 1)
            else:
                capacity = 4 * workspace.capacity

    def _kernel(self, program: Program, stride: int) -> Kernel:
        """One made for these very records, if they are the commonest kind or the run is long."""
        commonest = stride == 2 and not program.counting
        if commonest or (stride <= SIZES.longest_tailored and self._largest >= SIZES.tailor_from):
            return _advance.specialized(program.words, stride, program.counting)
        return _advance.specialized(0, 0, True)

    def _workspace(self, capacity: int, stride: int, most: int) -> Workspace:
        with self._lock:
            workspace = self._workspaces.pop() if self._workspaces else None
        if workspace is not None and workspace.stride == stride and workspace.capacity >= capacity:
            return workspace
        del workspace
        capacity = min(2 << capacity.bit_length(), most)
        assert 3 * capacity * stride < 1 << 32  # a slot holds the place of a record
        return Workspace(
            capacity=capacity,
            stride=stride,
            records=self.memory.array((2 * capacity + 1) * stride),
            slots=self.memory.array(SLOTS << (capacity - 1).bit_length(), dtype=np.uint32),
            sources=self.memory.array(capacity + 1),
            moves=self.memory.array(capacity + 1),
            tally=np.zeros_like(self.tally),
        )

    def _put_away(self, workspace: Workspace) -> None:
        with self._lock:
            self.tally += workspace.tally
            workspace.tally[:] = 0
            self._workspaces.append(workspace)


def _halves(records: Array, mask: Array) -> list[Array]:
    """Two halves, which keep states that agree on the masked bits together as far as can be."""
    if records.size > 4 * SIZES.workspace:  # too many to sort in one turn
        return np.array_split(records, 2)
    by_bits = np.argpartition(fingerprints(records[:, : len(mask)] & mask), len(records) // 2)
    return [records[half] for half in np.split(by_bits, [len(records) // 2])]
