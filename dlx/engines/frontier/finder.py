"""One solution, from half a sweep where a symmetry lets it meet in the middle.

A state that can be both reached and finished gives two walkers. One goes back from it. The other goes back
from its mirror image at the halfway step, and the mirror turns that one's options into the last part.
"""

import random
from collections.abc import Sequence

import numpy as np

from dlx.analysis.symmetry import verified
from dlx.engines.frontier.forecast import Forecast
from dlx.engines.frontier.layer import Layer, fingerprints
from dlx.engines.frontier.layered import plan
from dlx.engines.frontier.meeting import mirrored
from dlx.engines.frontier.sampler import Sampler, among
from dlx.model.matrix import Array, Matrix
from dlx.runtime import Steps


class Finder(Sampler):
    """`count` ends as 1 or 0 where it has met in the middle."""

    def __init__(
        self,
        matrix: Matrix,
        symmetries: Sequence[Array],
        rng: random.Random,
        *,
        threads: int,
        memory_limit: int,
    ) -> None:
        super().__init__(matrix, 1, rng, threads=threads, memory_limit=memory_limit)
        self._symmetries = symmetries

    def _work(self) -> Steps[None]:
        layout = yield from plan(self._matrix, self._symmetries, self.orders)
        schedule = layout.schedule
        if schedule.mirror is None or not layout.feasible:
            yield from self._draw(layout)
            return
        stepper, forecast = self._stepper(layout), Forecast(layout, goes_back=True)
        early = [Layer.initial(layout.words)]
        yield from self._forward(stepper, self._history(early), schedule.halfway, forecast)
        late = early[-1:]
        yield from self._forward(stepper, self._history(late), schedule.meeting, forecast)
        origins = list(early[-1].chunks)  # row for row, as `mirrored` takes them
        finishing = yield from mirrored(stepper, early[-1])
        partners = finishing.chunks[0][:, : layout.words]
        row = yield from _common_state(late[-1], partners)
        self.count = int(row is not None)
        if row is None:
            return
        self._add_walkers(partners[row])
        yield from self._backward(stepper, late)
        self._add_walkers(_row(origins, row)[: layout.words])
        yield from self._backward(stepper, early)
        yield from self._collect(layout)
        first_part, mirrored_part = self.solutions
        (mirror,) = verified(self._matrix, [schedule.mirror])
        self.solutions = [np.sort(np.append(first_part, np.argsort(mirror.options)[mirrored_part]))]


def _common_state(layer: Layer, states: Array) -> Steps[int | None]:
    """The row of one of these states that the layer has too."""
    if not len(states):
        return None
    marks = fingerprints(states)
    ascending = np.sort(marks)
    for records in layer.slices():
        own = records[:, : layer.words]
        for state in own[among(fingerprints(own), ascending)]:
            for row in np.flatnonzero(marks == fingerprints(state[None])[0]).tolist():
                if (states[row] == state).all():
                    return int(row)
        yield
    return None


def _row(chunks: list[Array], number: int) -> Array:
    for chunk in chunks:
        if number < len(chunk):
            break
        number -= len(chunk)
    row: Array = chunk[number]
    return row
