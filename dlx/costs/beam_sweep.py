"""One pass of the beam search: a sweep that keeps the cheapest way to each of its most promising states."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace

import numpy as np

from dlx.beams.selecting import Trail, cheapest_of_equals, most_promising, moves_to
from dlx.costs.incumbents import Incumbents
from dlx.engines.frontier.arrays import MOVES, WORK, Program
from dlx.engines.frontier.layer import Layer, joined
from dlx.engines.frontier.layered import LayeredWork
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.memory import Memory
from dlx.engines.frontier.moves import Moves, moves_of
from dlx.engines.frontier.stepper import Stepper
from dlx.engines.frontier.tracks import Track
from dlx.model.matrix import Array
from dlx.runtime import Steps

_TRUST = 0.5  # in the worth of what is covered ahead: a sure gain counts for more than a likely one
_WORDS_PER_MOVE = 7  # a move here takes as long as handling so many words does in a count


class BeamSweep(LayeredWork):
    """Keeps at most `width` states in a layer. `solutions` gets the cheapest that it finds, if any."""

    def __init__(self, scores: Scores, width: int, *, memory_limit: int) -> None:
        super().__init__(scores.layout.matrix, threads=1, memory_limit=memory_limit)
        self.is_exact = False  # whether it has finished without dropping a state
        self._scores = scores
        self._width = width

    def _work(self) -> Steps[None]:
        layout = self._scores.layout
        stepper = _BeamStepper(self._scores, self._width, self._memory)
        track = Track(_BeamLayer(0, layout.words, [np.zeros((1, layout.words + 1), np.int64)]))
        yield from self._forward(stepper, track, layout.schedule.length)
        assert isinstance(track.layer, _BeamLayer)
        self.is_exact = track.layer.is_exact
        if track.layer.size:
            places = [place for (place,) in moves_to(track.layer.trail) if place >= 0]
            self.solutions = [layout.schedule.options[places]]


@dataclass(eq=False)
class _BeamLayer(Layer):
    """One chunk, in which a record has the cost of the cheapest way to its state in place of a count."""

    ahead: Array = field(default_factory=lambda: np.zeros(1))  # the worth of what each state covers ahead
    trail: Trail = None
    is_exact: bool = True

    def factored(self) -> Layer:
        return self


class _BeamStepper(Stepper):
    """Takes one step at a time. Of equal states it keeps the cheapest, and of those the most promising."""

    def __init__(self, scores: Scores, width: int, memory: Memory) -> None:
        super().__init__(scores.layout, memory, threads=1, prunes=False)
        self._scores = scores
        self._width = width

    def advance(self, layer: Layer, stop: int) -> Steps[Layer]:
        assert isinstance(layer, _BeamLayer)
        if not layer.size:
            return replace(layer, step=stop)
        scores, (records,) = self._scores, layer.chunks
        sources, places, results = yield from self._moves(self.program_at(layer.step), layer.step, records)
        self.tally[MOVES] += len(results)
        self.tally[WORK] += _WORDS_PER_MOVE * len(results)
        results[:, -1] = records[sources, -1] + scores.costs[places]
        kept = cheapest_of_equals(results, self.memory.array)

        ahead = layer.ahead - scores.closing(records, layer.step)
        ahead = ahead[sources[kept]] + scores.opening[places[kept]]
        fits = len(kept) <= self._width
        if not fits:
            best = most_promising(scores.of(results[kept, -1], ahead), self._width)
            kept, ahead = kept[best], ahead[best]

        links = self.memory.array(2, len(kept), dtype=np.int32)
        links[0], links[1] = sources[kept], places[kept]
        return _BeamLayer(
            layer.step + 1,
            layer.words,
            [results.take(kept, axis=0, out=self.memory.array(len(kept), layer.stride), mode="clip")],
            ahead=ahead,
            trail=(links, layer.trail),
            is_exact=layer.is_exact and fits,
        )

    def _moves(self, program: Program, step: int, records: Array) -> Steps[Moves]:
        """All the moves of a step. More than one batch of them counts toward the memory limit."""
        batches = moves_of(program, step, records)
        first = next(batches)
        links, results = [], []
        for moves in batches:
            links.append(joined([np.column_stack([moves.sources, moves.places])], self.memory))
            results.append(joined([moves.results], self.memory))
            yield
        if not results:
            return first
        sources, places = joined([np.column_stack([first.sources, first.places]), *links], self.memory).T
        return Moves(sources, places, joined([first.results, *results], self.memory))


class Scores:
    """How promising a state is: its cost, less the worth of the items that it covers ahead of the sweep.

    An item that takes one option is worth the least share that it has in the cost of one. The arrays are
    by the place of an option in the schedule, with a last entry for taking no option.
    """

    def __init__(self, shared: Incumbents, layout: FieldLayout) -> None:
        matrix, schedule = shared.matrix, layout.schedule
        self.layout = layout
        self.costs = np.append(shared.costs.summable[schedule.options], 0)
        self._scale = shared.costs.scale
        self._worths = _worths(shared, layout)

        entries, starts = matrix.entries_of(schedule.options)
        items = matrix.items[entries]
        stays_open = layout.last[items] > np.repeat(schedule.step_of, np.diff(starts))
        self.opening = np.append(np.add.reduceat(self._worths[items] * stays_open, starts[:-1]), 0)
        self._closing: dict[int, list[int]] = {}
        for item in np.flatnonzero(self._worths).tolist():
            self._closing.setdefault(int(layout.last[item]), []).append(item)

    def of(self, costs: Array, ahead: Array) -> Array:
        """The lower, the more promising."""
        scores: Array = costs / self._scale - _TRUST * ahead
        return scores

    def closing(self, states: Array, step: int) -> Array | float:
        """For each state, the worth of the covered items that close at this step."""
        worth: Array | float = 0.0
        for item in self._closing.get(step, ()):
            is_covered = states[:, self.layout.word[item]] & self.layout.bits[item] != 0
            worth = worth + self._worths[item] * is_covered
        return worth


def _worths(shared: Incumbents, layout: FieldLayout) -> Array:
    matrix = shared.matrix
    takes_one = matrix.high == 1
    shares = shared.costs.floats / np.bincount(matrix.owners, takes_one[matrix.items]).clip(1)
    least = np.full(matrix.item_count, math.inf)
    np.minimum.at(least, matrix.items, shares[matrix.owners])
    worths = np.where(matrix.low > 0, least, np.minimum(least, 0))  # nobody need pay for an optional item
    colored = np.bincount(matrix.items, matrix.colors, matrix.item_count) > 0
    has_one_bit = takes_one & ~colored & (layout.widths[: matrix.item_count] == 1)
    return np.where(has_one_bit, worths, 0)
