"""Counting by one sweep, which can be saved and taken up again."""

from collections.abc import Mapping, Sequence

import numpy as np

from dlx.engines.frontier import saved
from dlx.engines.frontier.arrays import MOVES
from dlx.engines.frontier.forecast import Forecast
from dlx.engines.frontier.layer import Layer, joined
from dlx.engines.frontier.layered import LayeredWork, plan
from dlx.engines.frontier.meeting import Mirror, meet, meet_itself, mirrored
from dlx.engines.frontier.memory import TooWide
from dlx.engines.frontier.parts import largest_crowd, merged, part_count
from dlx.engines.frontier.saved import Position
from dlx.engines.frontier.sizes import SIZES
from dlx.engines.frontier.stepper import Stepper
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
            self.nodes = int(self._tally[MOVES])
            needed = 2 * sum(layer.bytes for layer in self._position.layers)
            if needed > self._memory.limit and self.client is None:
                raise TooWide(needed)

    def _work(self) -> Steps[None]:
        if self._position is None:
            layout = yield from plan(self._matrix, self._symmetries, self.orders)
            self._position = Position(layout, Layer.initial(layout.words))
        at = self._position
        if not at.layout.feasible:
            self.count = 0
            return
        stepper, forecast = Stepper(at.layout, self._memory, self._threads), Forecast(at.layout)
        yield from self._take_up(stepper, at.reaching)
        if at.finishing is not None:
            yield from self._take_up(stepper, at.finishing)
        schedule = at.layout.schedule
        if schedule.mirror is None:
            yield from self._sweep(stepper, forecast, at, schedule.end)
            self.count = at.reaching.total()
        else:
            self.count = yield from self._meet(stepper, forecast, at)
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
        yield from (yield from self._workers(stepper)).upload(layer)

    def _sweep(self, stepper: Stepper, forecast: Forecast, at: Position, stop: int) -> Steps[None]:
        while True:
            self._foresee(forecast, at.reaching)
            yield
            if at.reaching.step >= stop:
                return
            at.reaching = yield from self._advance(stepper, at.reaching, stop)

    def _meet(self, stepper: Stepper, forecast: Forecast, at: Position) -> Steps[int]:
        """If the middle steps leave a key to split by, each part meets itself, and one layer will do."""
        if at.finishing is None:
            yield from self._sweep(stepper, forecast, at, at.layout.schedule.halfway)
            half = at.reaching
            if part_count(half, self._memory) > 1 or self._is_spread(half):
                key = Mirror(at.layout).key
                if half.crowd(key(half.some_states(SIZES.crowd_sample))) <= largest_crowd(half):
                    return sum((yield from self._in_parts(stepper, meet_itself, key, half))) * half.factor**2
            at.finishing = merged((yield from self._in_parts(stepper, mirrored, None, half)), half.factor)
            del half
        yield from self._sweep(stepper, forecast, at, at.layout.schedule.meeting)
        if not (at.reaching.size and at.finishing.size):
            return 0
        totals = yield from self._in_parts(stepper, meet, np.asarray, *at.layers)
        return int(sum(totals)) * at.reaching.factor * at.finishing.factor
