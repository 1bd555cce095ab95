"""Which supplies are awkward. Using those is rewarded, so that the easy ones are left for the end."""

import numpy as np

from dlx.beams.course import Course
from dlx.model.matrix import Array

# At first, in borders: for each border that a move has beyond the usual, and for having e times fewer moves.
_FOR_BORDERS, _FOR_RARITY = 2.0, 1.5
_SAVING = 1.0  # is taken off the reward of a small supply each time that it has run out too soon
_LEAST = -12.0  # with less, the best states would be those that have put off filling their holes


class Rewards:
    def __init__(self, course: Course) -> None:
        self._low, self._high = course.low, course.high
        sizes = course.tries.sizes + 1
        borders = course.tries.borders + 2 * course.degree * sizes
        rows, columns = np.nonzero(course.supplies >= 0)
        supplies = course.supplies[rows, columns]

        def total(values: Array) -> Array:
            return np.bincount(supplies, values[rows], len(course.low)).clip(1e-9)

        uses, moves = total(np.ones(len(sizes))), total(1 / sizes)
        self._is_small = total(sizes) / uses <= sizes.mean() / 2
        longer = total(borders) / uses - borders.mean()
        rarer = np.log(moves.max(initial=1) / moves.clip(1))
        self.values = np.maximum(_FOR_BORDERS * longer + _FOR_RARITY * rarer, -course.degree)
        self.values[self._is_small] = -course.degree

    def learn(self, used: Array) -> None:
        """From a failed pass: what each of some states had used, a few moves before its end."""
        self.values += (self._low - used).clip(0).mean(axis=0) / self._low.clip(1)
        has_run_out = (self._high - used).mean(axis=0) < 0.5
        self.values -= _SAVING * (self._is_small & has_run_out)
        self.values = self.values.clip(_LEAST)
