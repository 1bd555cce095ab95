"""The order in which a sweep decides the options."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dlx.engines.frontier.sizes import SIZES
from dlx.model.matrix import Array, Matrix, owners_of

LARGEST_STEP = 4096  # options; this bounds a step's tables, and the successors of one state


@dataclass(frozen=True, eq=False)
class Schedule:
    """Options in steps. The options of a step exclude each other, so a step takes one of them or none.

    With a `mirror`, that symmetry takes the options from step `meeting` on to those before step `halfway`.
    """

    options: Array
    starts: Array  # step s decides options[starts[s]:starts[s + 1]]
    mirror: Array | None = None
    halfway: int = 0
    meeting: int = 0

    @property
    def length(self) -> int:
        return len(self.starts) - 1

    @property
    def end(self) -> int:
        """The step at which the sweep stops."""
        return self.length if self.mirror is None else self.meeting

    @cached_property
    def step_of(self) -> Array:
        """The step of each place in `options`."""
        return owners_of(self.starts)


def weights(matrix: Matrix) -> Array:
    """What each entry adds to its item, unless its color is there already."""
    return np.where(matrix.colors == 0, matrix.amounts, 1).astype(np.int64)


def usable(matrix: Matrix) -> Array:
    """The options that do not pass a bound all by themselves."""
    excessive = matrix.owners[weights(matrix) > matrix.high[matrix.items]]
    return np.flatnonzero(np.bincount(excessive, minlength=matrix.option_count) == 0)


def schedule(matrix: Matrix, order: Array, symmetries: Sequence[Array] = ()) -> Schedule:
    """Decide each option at its first item, and meet in the middle if a symmetry allows."""
    options = usable(matrix)
    if not len(options):
        return Schedule(options, np.zeros(1, np.int64))
    position = np.argsort(order)

    def least(values: Array) -> Array:
        return np.minimum.reduceat(values, matrix.starts[:-1])[options]

    lead = least(position[matrix.items])
    # Options exclude each other if they share an anchor. One that has none gets a number of its own.
    exclusive = (matrix.colors == 0) & (2 * weights(matrix) > matrix.high[matrix.items])
    anchor = least(np.where(exclusive, position[matrix.items], matrix.item_count + matrix.owners))

    # Of an option and its image, the earlier is in the first half. So the middle has very few.
    mirrors = [mirror for mirror in symmetries if (mirror[mirror] == np.arange(len(mirror))).all()]
    images = ((least(position[mirror][matrix.items]), mirror) for mirror in mirrors)
    for image, mirror in sorted(images, key=lambda pair: -_reach(lead, pair[0]))[:1]:
        phase, spared = 1 + np.sign(lead - image), np.mean(lead < _reach(lead, image))
        if spared > SIZES.worth_meeting and _joins_exactly(matrix, options, phase):
            places, starts = _grouped(phase, lead, anchor)
            halfway, meeting = np.searchsorted(phase[places[starts[:-1]]], [1, 2]).tolist()
            return Schedule(options[places], starts, np.asarray(mirror, np.int64), halfway, meeting)
    places, starts = _grouped(lead, anchor)
    return Schedule(options[places], starts)


def _reach(lead: Array, image: Array) -> int:
    """How far the sweep gets before it meets an option whose mirror image it has met too."""
    return int(np.maximum(lead, image).min())


def _joins_exactly(matrix: Matrix, options: Array, phase: Array) -> bool:
    """Whether a state of one half fits just one state of the other: no item between them has leeway."""
    entries, starts = matrix.entries_of(options)
    items, last = matrix.items[entries], (phase == 2)[owners_of(starts)]
    early, late = (np.bincount(items[half], minlength=matrix.item_count) > 0 for half in (~last, last))
    shared = np.flatnonzero(early & late)
    colored = np.bincount(matrix.items, matrix.colors, matrix.item_count)[shared] > 0
    idle = (matrix.low <= 0) & (matrix.high >= matrix.supply)
    return bool((idle[shared] | ((matrix.low == matrix.high)[shared] & ~colored)).all())


def _grouped(*keys: Array) -> tuple[Array, Array]:
    """The places sorted by these keys, and where the runs of equal keys start, cut to the largest step."""
    places = np.lexsort(keys[::-1])
    fresh = np.any([np.diff(key[places], prepend=-1) != 0 for key in keys], axis=0)
    within = np.arange(len(places)) - np.flatnonzero(fresh)[np.cumsum(fresh) - 1]
    return places, np.append(np.flatnonzero(within % LARGEST_STEP == 0), len(places))
