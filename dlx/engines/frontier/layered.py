"""What counting and sampling share: a plan, a memory limit, and an account of the work."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from dlx.analysis.ordering import sweep_orders
from dlx.engines.frontier.arrays import MOVES, STATES, TALLY, WORK
from dlx.engines.frontier.forecast import PER_STEP, PER_WORD, Forecast
from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.memory import Memory, TooWide
from dlx.engines.frontier.parts import Job, Key, in_parts, largest_crowd, merged, part_count
from dlx.engines.frontier.schedule import schedule
from dlx.engines.frontier.stepper import Stepper
from dlx.model.matrix import Array, Matrix
from dlx.runtime import Steps

if TYPE_CHECKING:
    from dlx.engines.frontier.cluster import Workers

_HEADROOM = 1.5  # for what is not in the layers, and because forecasts tend to be low
_THREADED_WORDS = 1 << 16  # a smaller layer stays on one thread
_PER_CALL = 100_000  # nominal nanoseconds
_COMPARE_UP_TO = 100_000  # entries; a larger matrix takes the first order, since a layout costs a sort


def plan(matrix: Matrix, symmetries: Sequence[Array], orders: Sequence[Array] = ()) -> Steps[FieldLayout]:
    """The layout that looks cheapest. Symmetries can change that, as some orders meet in the middle."""
    orders = orders or sweep_orders(matrix)
    layouts = []
    for order in orders if len(symmetries) and len(matrix.items) <= _COMPARE_UP_TO else orders[:1]:
        yield
        layouts.append(FieldLayout(matrix, schedule(matrix, order, symmetries)))
    return min(layouts, key=lambda layout: np.logaddexp.reduce(layout.entropy[: layout.schedule.end + 1]))


class LayeredWork:
    """A computation by layers. Nothing happens until `steps` is iterated."""

    def __init__(self, matrix: Matrix, threads: int, memory_limit: int) -> None:
        self.count: int | None = None  # the number of solutions, once it is known
        self.solutions: list[Array] = []
        self.nodes = 0  # moves made
        self.fraction = 0.0  # about what share of the work is done
        self.projected = 0  # about how many nanoseconds all of it takes on one thread; the same in every run
        self.peak_bytes = 0  # and about how much memory
        self.at_least = True  # whether those are only lower bounds
        self.orders: Sequence[Array] = ()  # good orders of the items, if the caller knows them
        self.workers = 1  # the threads at work on the present layer
        self.consumes = False  # whether a layer may go while the next is made, as nobody will ask for it
        self.client: Any = None  # of a cluster, for the layers of `spread_from` bytes or that do not fit here
        self.spread_from, self.task_threads = math.inf, 1
        self.on_cluster = True  # whether it may use that now; if not, it waits
        self._cluster: Workers | None = None
        self._matrix, self._threads, self._memory = matrix, threads, Memory(memory_limit)
        self._tally = np.zeros(len(TALLY), np.int64)
        self._stepping: tuple[Stepper, int] | None = None  # who is at work, and its tally when it began
        self._other_work = 0  # beside that of the tally

    def steps(self) -> Steps[None]:
        """Do the work, yielding every few milliseconds. Raises TooWide rather than pass the memory limit."""
        try:
            yield from self._work()
        except TooWide as short:
            needed = int(_HEADROOM * max(short.needed, self.peak_bytes))
        else:
            self.fraction = 1.0
            return
        finally:
            self._cluster = None  # which frees what the workers hold for it
        raise TooWide(needed)  # out here, so that no traceback keeps the layers alive

    def allow(self, threads: int, memory_limit: int) -> None:
        self._threads, self._memory.limit = threads, memory_limit

    def snapshot(self) -> dict[str, Array]:
        return {}

    def restore(self, snapshot: Mapping[str, Array]) -> None:
        raise NotImplementedError

    @property
    def work(self) -> int:
        """In nominal nanoseconds."""
        under_way = self._stepping[0].tally[WORK] - self._stepping[1] if self._stepping else 0
        return PER_WORD * int(self._tally[WORK] + under_way) + self._other_work

    @property
    def work_left(self) -> float:
        return self.projected * (1 - self.fraction)

    @property
    def bytes(self) -> int:
        return self._memory.used

    def _work(self) -> Steps[None]:
        raise NotImplementedError

    def _advance(self, stepper: Stepper, layer: Layer, stop: int) -> Steps[Layer]:
        first, later = layer.step, None
        if not (self._is_spread(layer) or (self.consumes and part_count(layer, self._memory) > 1)):
            with self._here(layer), self._tallied(stepper, layer):
                later = yield from stepper.advance(layer, stop)
        if later is None:
            last, mask = stepper.block(layer, stop, *[largest_crowd(layer)] * 2)
            job, key = partial(Stepper.through, stop=last), partial(np.bitwise_and, mask)
            later = merged((yield from self._in_parts(stepper, job, key, layer)), layer.factor)
        self._other_work += PER_STEP * (later.step - first) + _PER_CALL
        return later.factored() if later.sample is None else later

    def _in_parts(self, stepper: Stepper, job: Job, key: Key | None, *layers: Layer) -> Steps[list[Any]]:
        """The job's results on the parts of these layers, wherever there is room for them."""
        with self._tallied(stepper, layers[0]):
            if not any(map(self._is_spread, layers)):
                with self._here(layers[0]):
                    return (yield from in_parts(stepper, job, key, layers, self.consumes))
            workers = yield from self._workers(stepper)
            return (yield from workers.in_parts(job, key, layers))

    def _is_spread(self, layer: Layer) -> bool:
        return bool(layer.size) and (layer.sample is not None or layer.bytes >= self.spread_from)

    def _workers(self, stepper: Stepper) -> Steps[Workers]:
        from dlx.engines.frontier.cluster import Workers

        while not self.on_cluster:
            yield
        self._cluster = self._cluster or Workers(self.client, stepper, self.task_threads)
        return self._cluster

    @contextmanager
    def _here(self, layer: Layer) -> Iterator[None]:
        """With a cluster, running out of memory only ends this block."""
        try:
            yield
        except TooWide:
            if self.client is None:
                raise
            self.spread_from = layer.bytes

    @contextmanager
    def _tallied(self, stepper: Stepper, layer: Layer) -> Iterator[None]:
        before = stepper.tally.copy()
        stepper.threads, self._stepping = self._threads, (stepper, int(before[WORK]))
        self.workers = self._threads if layer.size * layer.stride > _THREADED_WORDS else 1
        try:
            yield
        finally:
            self._stepping = None  # which would keep its scratch memory
        self._tally += stepper.tally - before
        self.nodes = int(self._tally[MOVES])

    def _foresee(self, forecast: Forecast, layer: Layer, passes: float = 1) -> None:
        forecast.update(layer, int(self._tally[WORK]), int(self._tally[STATES]))
        self.projected = int(passes * forecast.total)
        self.peak_bytes = int(forecast.bytes * (1.4 if self.consumes else 2))
        self.fraction, self.at_least = min(0.99, forecast.done / max(1, self.projected)), forecast.at_least
