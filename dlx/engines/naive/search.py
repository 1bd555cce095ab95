"""The naive search of a matrix: go through the options in order, and take each one that fits."""

from collections.abc import Iterator
from enum import Enum
from itertools import pairwise

from dlx import limits
from dlx.model.matrix import Matrix


class Move(Enum):
    TAKEN = "taken"  # the last of `chosen` is new
    SOLVED = "solved"  # `chosen` is a solution
    LEAVING = "leaving"  # the last of `chosen` is about to be taken back


class NaiveSearch:
    """It has no links, chooses no item, and never looks ahead: it backs up only when no later option fits."""

    def __init__(self, matrix: Matrix) -> None:
        limits.require_memory(100 * len(matrix.items), "the naive engine")
        entries = list(
            zip(matrix.items.tolist(), matrix.colors.tolist(), matrix.amounts.tolist(), strict=True)
        )
        self._options = [entries[start:end] for start, end in pairwise(matrix.starts.tolist())]
        self._low, self._high = matrix.low.tolist(), matrix.high.tolist()
        self._totals, self._colors = [0] * matrix.item_count, [0] * matrix.item_count
        self._lacking = sum(low > 0 for low in self._low)  # items below their lower bounds
        self.chosen: list[int] = []

    def moves(self) -> Iterator[Move]:
        if not self._lacking:
            yield Move.SOLVED
        start = 0
        while True:
            if (option := self._first_that_fits(start)) is not None:
                self.chosen.append(option)
                self._count(option, 1)
                yield Move.TAKEN
                if not self._lacking:
                    yield Move.SOLVED
            elif self.chosen:
                yield Move.LEAVING
                option = self.chosen.pop()
                self._count(option, -1)
            else:
                return
            start = option + 1

    def _first_that_fits(self, start: int) -> int | None:
        totals, high, colors = self._totals, self._high, self._colors
        for option in range(start, len(self._options)):
            for item, color, amount in self._options[option]:
                if totals[item] + amount > high[item] and not (color and color == colors[item]):
                    break
            else:
                return option
        return None

    def _count(self, option: int, sign: int) -> None:
        for item, color, amount in self._options[option]:
            self._lacking -= self._totals[item] < self._low[item]
            self._totals[item] += sign * amount
            self._lacking += self._totals[item] < self._low[item]
            self._colors[item] = color if self._totals[item] else 0
