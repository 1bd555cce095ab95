"""The way forward through the layers, which every kind of sweep takes."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from dlx.analysis.ordering import sweep_orders
from dlx.engines.frontier.account import Account
from dlx.engines.frontier.forecast import Forecast
from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.memory import Memory, TooWide
from dlx.engines.frontier.parts import Job, Key, in_parts, largest_crowd, merged, part_count
from dlx.engines.frontier.schedule import schedule
from dlx.engines.frontier.sizes import SIZES
from dlx.engines.frontier.stepper import Stepper
from dlx.engines.frontier.tracks import Track
from dlx.model.matrix import Array, Matrix
from dlx.runtime import Steps, prices

if TYPE_CHECKING:
    from dlx.engines.frontier.cluster import Workers

_HEADROOM = 1.5  # for what is not in the layers, and because forecasts tend to be low
_LAYERS_IN_PARTS = 1.4  # held at once, where each part is let go when it is done
_COMPARE_UP_TO = 100_000  # entries; a larger matrix takes the first order, since a layout costs a sort


def plan(matrix: Matrix, symmetries: Sequence[Array], orders: Sequence[Array] = ()) -> Steps[FieldLayout]:
    """The layout that looks cheapest. Symmetries can change that, as some orders meet in the middle."""
    orders = orders or sweep_orders(matrix)
    if not len(symmetries) or len(matrix.items) > _COMPARE_UP_TO:
        orders = orders[:1]
    layouts = []
    for order in orders:
        yield
        layouts.append(FieldLayout(matrix, schedule(matrix, order, symmetries)))
    return min(layouts, key=lambda layout: np.logaddexp.reduce(layout.entropy[: layout.schedule.end + 1]))


class LayeredWork(Account):
    """A computation by layers. Nothing happens until `steps` is iterated.

    A subclass does its `_work` by calls of `_forward`. It chooses the `Stepper`, which says what a step does
    to a layer, and the `Track`, which says what is kept. Threads, parts, the cluster, the memory limit and
    the forecast are then taken care of here.
    """

    def __init__(self, matrix: Matrix, threads: int, memory_limit: int) -> None:
        super().__init__()
        self.count: int | None = None  # the number of solutions, once it is known
        self.solutions: list[Array] = []
        self.workers = 1  # the threads at work on the present layer

        # The caller may set these.
        self.orders: Sequence[Array] = ()  # good orders of the items
        self.consumes = False  # whether a layer may go while the next is made, as no snapshot is wanted
        self.client: Any = None  # of a cluster, for the layers that do not fit here
        self.results: Any = None  # and the `Results` that it keeps
        self.spread_from = math.inf  # a layer of so many bytes goes there even if it fits
        self.task_threads = 1  # for each task there
        self.on_cluster = True  # whether it may use the cluster now; if not, it waits

        self._matrix = matrix
        self._threads = threads
        self._memory = Memory(memory_limit)
        self._cluster: Workers | None = None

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
        self._threads = threads
        self._memory.limit = memory_limit

    def snapshot(self) -> dict[str, Array]:
        return {}

    def restore(self, snapshot: Mapping[str, Array]) -> None:
        raise NotImplementedError

    @property
    def bytes(self) -> int:
        return self._memory.used

    def _work(self) -> Steps[None]:
        raise NotImplementedError

    def _stepper(self, layout: FieldLayout, *, prunes: bool = True) -> Stepper:
        """One that counts the ways to each state."""
        return Stepper(layout, self._memory, self._threads, prunes=prunes)

    def _forward(
        self, stepper: Stepper, track: Track, stop: int, forecast: Forecast | None = None
    ) -> Steps[None]:
        """Take the track's layer to the step `stop`. It yields at each new layer, among other times."""
        consumes = self.consumes and not track.looks_back
        while True:
            if forecast is not None:
                self._foresee(forecast, track.layer, _LAYERS_IN_PARTS if consumes else 2)
            yield
            if track.layer.step >= stop:
                return
            track.add((yield from self._advance(stepper, track.layer, track.next_stop(stop), consumes)))

    def _advance(self, stepper: Stepper, layer: Layer, stop: int, consumes: bool) -> Steps[Layer]:
        """The next layer: made whole if that suits, and otherwise part by part."""
        later = None
        is_whole = not consumes or part_count(layer, self._memory) == 1
        if is_whole and not self._is_spread(layer):
            with self._here(layer), self._at_work(stepper, layer):
                later = yield from stepper.advance(layer, stop)
        if later is None:
            crowd = largest_crowd(layer)
            last, mask = stepper.block(layer, stop, aim=crowd, room=crowd)
            job = partial(Stepper.through, stop=last)
            parts = yield from self._in_parts(stepper, job, partial(np.bitwise_and, mask), layer)
            later = merged(parts, layer.factor)
        self._other_work += prices.ROUTINE * (later.step - layer.step) + prices.ROUND
        return later.factored() if later.sample is None else later

    def _in_parts(self, stepper: Stepper, job: Job, key: Key | None, *layers: Layer) -> Steps[list[Any]]:
        """The job's results on the parts of these layers, wherever there is room for them."""
        with self._at_work(stepper, layers[0]):
            if not any(map(self._is_spread, layers)):
                with self._here(layers[0]):
                    return (yield from in_parts(stepper, job, key, layers, self.consumes))
            workers = yield from self._workers(stepper)
            return (yield from workers.in_parts(job, key, layers))

    def _at_work(self, stepper: Stepper, layer: Layer) -> AbstractContextManager[None]:
        """Give the stepper the threads that are allowed now, and tally what it does with them."""
        stepper.threads = self._threads
        self.workers = self._threads if layer.size * layer.stride > SIZES.whole_layer else 1
        return self._tallied(stepper)

    def _is_spread(self, layer: Layer) -> bool:
        return bool(layer.size) and (layer.sample is not None or layer.bytes >= self.spread_from)

    def _workers(self, stepper: Stepper) -> Steps[Workers]:
        from dlx.engines.frontier.cluster import Workers

        while not self.on_cluster:
            yield
        self._cluster = self._cluster or Workers(self.client, self.results, stepper, self.task_threads)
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
