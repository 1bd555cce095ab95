"""Which supplies are awkward. Using those is rewarded, so that the easy ones are left for the end."""

import numpy as np

from dlx.beams.course import Course
from dlx.model.matrix import Array

# At first, in borders: for each border that a move has beyond the usual, and for having e times fewer moves.
_FOR_BORDERS, _FOR_RARITY = 2.0, 1.5
_SAVING = 1.0  # is taken off the reward of a small supply each time that it has run out too soon
_FOR_SPARE = 0.5  # of the gain from being left over, for a supply that need not be used up
_LEAST = -12.0  # with less, the best states would be those that have put off filling their holes
_MOST_BLAMED = 14  # supplies; if a pass leaves more, each gains less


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
        self._streaks = np.zeros(len(course.low))  # of passes that have ended without it

    def learn(self, late: Array, last: Array) -> None:
        """From a failed pass: what some states had used a few moves before its end, and at its end."""
        unused = (self._high - late).mean(axis=0)
        spare = _FOR_SPARE * ~self._is_small * unused / self._high.clip(1)
        lacking = np.maximum(self._lacking(late), spare)
        self._streaks = (self._streaks + 1) * (self._lacking(last) > 0.9)
        blame = min(1, _MOST_BLAMED / max(lacking.sum(), 1))
        self.values += blame * lacking * self._streaks.clip(1)
        self.values -= _SAVING * (self._is_small & (unused < 0.5))
        self.values = self.values.clip(_LEAST)

    def _lacking(self, used: Array) -> Array:
        """Of each supply, the share that has yet to be used."""
        share: Array = (self._low - used).clip(0).mean(axis=0) / self._low.clip(1)
        return share
