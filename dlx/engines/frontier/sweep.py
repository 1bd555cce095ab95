"""Counting by one sweep, which can be saved and taken up again."""

from collections.abc import Mapping, Sequence

import numpy as np

from dlx.engines.frontier import saved
from dlx.engines.frontier.forecast import Forecast
from dlx.engines.frontier.layer import Layer, joined
from dlx.engines.frontier.layered import LayeredWork, plan
from dlx.engines.frontier.meeting import Mirror, meet, meet_itself, mirrored
from dlx.engines.frontier.memory import TooWide
from dlx.engines.frontier.parts import Key, largest_crowd, merged, part_count
from dlx.engines.frontier.saved import Position
from dlx.engines.frontier.sizes import SIZES
from dlx.engines.frontier.stepper import Stepper
from dlx.engines.frontier.tracks import Track
from dlx.model.matrix import Array, Matrix
from dlx.runtime import Steps


class Sweep(LayeredWork):
    """Counts the solutions of a matrix. `symmetries` are permutations of the items, already verified."""

    def __init__(
        self, matrix: Matrix, symmetries: Sequence[Array] = (), *, threads: int = 1, memory_limit: int
    ) -> None:
        super().__init__(matrix, threads, memory_limit)
        self._symmetries = symmetries
        self._position: Position | None = None

    def snapshot(self) -> dict[str, Array]:
        """The last complete layer and what it means, as plain arrays that share the sweep's memory."""
        return {} if self._position is None or self.consumes else saved.pack(self._position, self._tally)

    def restore(self, snapshot: Mapping[str, Array]) -> None:
        """Go on from a snapshot of the same matrix. Call this before `steps`."""
        if snapshot:
            self._position, self._tally = saved.unpack(snapshot, self._matrix)
            needed = 2 * sum(layer.bytes for layer in self._position.layers)
            if needed > self._memory.limit and self.client is None:
                raise TooWide(needed)

    def _work(self) -> Steps[None]:
        if self._position is None:
            layout = yield from plan(self._matrix, self._symmetries, self.orders)
            self._position = Position(layout, Track(Layer.initial(layout.words)))
        at = self._position
        if not at.layout.feasible:
            self.count = 0
            return
        stepper = self._stepper(at.layout)
        yield from self._take_up(stepper, at.reaching)
        if at.finishing is not None:
            yield from self._take_up(stepper, at.finishing)
        if at.layout.schedule.mirror is None:
            yield from self._forward(stepper, at.track, at.layout.schedule.length, Forecast(at.layout))
            self.count = at.reaching.total()
        else:
            self.count = yield from self._meet(stepper, at)
        self._position = None

    def _take_up(self, stepper: Stepper, layer: Layer) -> Steps[None]:
        """Read the first layer or a restored one, into this machine or the cluster."""
        if not self._is_spread(layer):
            with self._here(layer):
                chunks = []
                for records in layer.slices():
                    chunks.append(joined([records], self._memory))
                    yield
                layer.chunks = chunks
                return
        workers = yield from self._workers(stepper)
        yield from workers.upload(layer)

    def _meet(self, stepper: Stepper, at: Position) -> Steps[int]:
        """The count, from the ways to reach each state in the middle and the ways to finish from it."""
        schedule, forecast = at.layout.schedule, Forecast(at.layout)
        if at.finishing is None:
            yield from self._forward(stepper, at.track, schedule.halfway, forecast)
            factor = at.reaching.factor
            if (key := self._key_to_meet_by(at)) is not None:
                totals = yield from self._in_parts(stepper, meet_itself, key, at.reaching)
                return int(sum(totals)) * factor**2
            at.finishing = merged((yield from self._in_parts(stepper, mirrored, None, at.reaching)), factor)
        yield from self._forward(stepper, at.track, schedule.meeting, forecast)
        if not (at.reaching.size and at.finishing.size):
            return 0
        totals = yield from self._in_parts(stepper, meet, np.asarray, *at.layers)
        return int(sum(totals)) * at.reaching.factor * at.finishing.factor

    def _key_to_meet_by(self, at: Position) -> Key | None:
        """A key that splits a big halfway layer into parts that each meet themselves, if there is one.

        No second layer is then needed.
        """
        half = at.reaching
        if part_count(half, self._memory) == 1 and not self._is_spread(half):
            return None
        key = Mirror(at.layout).key
        crowd = half.crowd(key(half.some_states(SIZES.crowd_sample)))
        return key if crowd <= largest_crowd(half) else None
