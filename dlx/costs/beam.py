"""A sweep that keeps only the most promising states, and the cheapest way to each. It widens pass by pass.

A pass that has had to drop no state is exact. That settles a narrow problem, whatever its costs.
"""

import math

import numpy as np

from dlx.costs.attempt import CostAttempt
from dlx.costs.improving import suits_greedy
from dlx.costs.incumbents import Incumbents
from dlx.engines.frontier.layout import FieldLayout
from dlx.engines.frontier.memory import Memory
from dlx.engines.frontier.schedule import LARGEST_STEP, schedule
from dlx.engines.frontier.stepper import Stepper
from dlx.model.matrix import Array
from dlx.native import Kernel
from dlx.protocol import Question
from dlx.runtime import Metered
from dlx.scheduling import Kind, Stage

_trace = Kernel("dlx.engines.frontier.kernels.records", "trace")
_cheapest_of_equals = Kernel("dlx.costs.beam_kernels", "cheapest_of_equals")

_FIRST_WIDTH, _GROWTH = 128, 6
_SET_UP, _SET_UP_PER_ENTRY, _STEP_COST, _STATE_COST = 10_000_000, 300, 120_000, 40
_STATES_AT_ONCE = 1 << 15
_TRUST = 0.5  # in the worth of what is covered ahead: a sure gain counts for more than a likely one
_NARROW = 2e8  # states in all, by the entropy, which as a rule tells thirty times too many
_IDLE_PASSES = 2


class Beam(CostAttempt):
    kind = Kind.HEURISTIC

    def __init__(self, question: Question, shared: Incumbents) -> None:
        ordering = question.subproblem.prepared.ordering_work
        super().__init__(
            "beam", question, shared, _SET_UP + _SET_UP_PER_ENTRY * len(shared.matrix.items) + ordering
        )
        self.engine = "frontier"
        if suits_greedy(shared.matrix):
            self.stage = Stage.PREPARING  # until its first pass has given the others a cutoff

    def search(self) -> Metered[None]:
        shared, width = self.shared, _FIRST_WIDTH
        if shared.costs.summable.dtype != np.int64:
            return None
        layout = FieldLayout(
            shared.matrix, schedule(shared.matrix, self.question.subproblem.prepared.orders[0])
        )
        yield self.set_up
        if not layout.feasible:
            return shared.raise_bound(math.inf)
        is_narrow = shared.k == 1 and np.logaddexp.reduce(layout.entropy) < math.log(_NARROW)
        if layout.words > 2 and 64 * layout.words > shared.matrix.item_count / 3 and not is_narrow:
            return None  # most items are open at once, so no two states are alike
        if is_narrow:  # some pass will be exact
            self.kind = Kind.SWEEP
        stepper, idle = Stepper(layout, Memory(1 << 62), 1, prunes=False), 0
        while idle < _IDLE_PASSES or is_narrow:
            cutoff = shared.cutoff
            if (yield from self._sweep(layout, stepper, width)):
                return self.raise_bound(math.inf) if shared.k == 1 else None
            self.stage = Stage.WORKING
            width *= _GROWTH
            idle += 1
            if shared.cutoff < cutoff:
                self.gains += 1
                idle = 0
        return None

    def _sweep(self, layout: FieldLayout, stepper: Stepper, width: int) -> Metered[bool]:
        """Offer the best that it finds. Returns whether nothing can be cheaper."""
        shared, steps, worth = self.shared, layout.schedule, _Worth(self.shared, layout)
        units = np.append(shared.costs.summable[steps.options], 0)  # the last is for taking no option
        states, costs, ahead = np.zeros((1, layout.words + 1), np.int64), np.zeros(1, np.int64), np.zeros(1)
        trail, size, is_exact = [], 0, True
        for step in range(steps.length):
            ahead = ahead - worth.closing(states, step)
            states, sources, places = yield from _successors(stepper, step, states)
            costs, ahead = costs[sources] + units[places], ahead[sources] + worth.opening[places]
            kept = np.empty(len(states), np.int64)
            slots = np.full(2 << len(states).bit_length(), -1, np.int32)
            kept = kept[: _cheapest_of_equals(states.ravel(), layout.words, costs, slots, kept)]
            if len(kept) > width:
                scores = costs[kept] / shared.costs.scale - _TRUST * ahead[kept]
                is_exact, kept = False, kept[np.argpartition(scores, width)[:width]]
            states, costs, ahead = states[kept], costs[kept], ahead[kept]
            trail.append((sources[kept], places[kept]))
            self.nodes, size = self.nodes + len(kept), size + 8 * len(kept)
            self.reserve(size + 40 * (layout.words + 4) * len(sources))
            yield _STEP_COST + _STATE_COST * len(sources)
            if not len(states):
                return is_exact
        state, places_taken = 0, []
        for sources, places in reversed(trail):
            places_taken += [places[state]] * int(places[state] >= 0)
            state = sources[state]
        return shared.offer_unchecked(steps.options[places_taken]) and is_exact


def _successors(stepper: Stepper, step: int, states: Array) -> Metered[tuple[Array, Array, Array]]:
    """Each state after the step, with the state that it came from and the place of its option, or -1."""
    program, stride, first, results, links = stepper.program_at(step), states.shape[1], 0, [], []
    while first < len(states):
        if first:
            yield 0
        size = min(len(states) - first, _STATES_AT_ONCE)
        moves = np.empty((2 * LARGEST_STEP + 3 * size, 2), np.int64)
        room = np.empty((size + len(moves), stride), np.int64)
        room[:size] = states[first : first + size]
        done, made = _trace(program, step, room.ravel(), size, stride, moves.ravel())
        results.append(room[size : size + made])
        moves[:made, 0] += first
        links.append(moves[:made].astype(np.int32))
        first += done
    sources, places = np.concatenate(links).T
    return np.concatenate(results), sources, places


class _Worth:
    """What a state has covered ahead of the sweep, which makes up for some of its cost.

    An item that takes one option is worth the least share that it has in the cost of one.
    """

    def __init__(self, shared: Incumbents, layout: FieldLayout) -> None:
        matrix, self._layout = shared.matrix, layout
        colored = np.bincount(matrix.items, matrix.colors, matrix.item_count) > 0
        single = (matrix.high == 1) & ~colored & (layout.widths[: matrix.item_count] == 1)
        shares = shared.costs.floats / np.bincount(matrix.owners, (matrix.high == 1)[matrix.items]).clip(1)
        prices = np.full(matrix.item_count, math.inf)
        np.minimum.at(prices, matrix.items, shares[matrix.owners])
        self._prices = np.where(single, np.where(matrix.low > 0, prices, np.minimum(prices, 0)), 0)
        entries, starts = matrix.entries_of(layout.schedule.options)
        items, steps = matrix.items[entries], np.repeat(layout.schedule.step_of, np.diff(starts))
        staying = np.where(layout.last[items] > steps, self._prices[items], 0)
        self.opening = np.append(np.add.reduceat(staying, starts[:-1]), 0)  # by the place of an option
        self._closing: dict[int, list[int]] = {}
        for item in np.flatnonzero(self._prices).tolist():
            self._closing.setdefault(int(layout.last[item]), []).append(item)

    def closing(self, states: Array, step: int) -> Array | float:
        word, bits = self._layout.word, self._layout.bits
        items = self._closing.get(step, ())
        return sum((self._prices[item] * (states[:, word[item]] & bits[item] != 0) for item in items), 0.0)
