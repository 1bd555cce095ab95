"""A search, step by step. The steps are read off the engines themselves, as they run."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from dlx import limits
from dlx.engines.links.cursor import Links
from dlx.engines.naive.search import Move, NaiveSearch
from dlx.model.matrix import Array, Matrix, Task
from dlx.search.path import NOTHING
from dlx.spaces import MatrixSpace
from dlx.transform.restrict import residue

Kind = Literal["choose", "try", "dead end", "solution", "undo"]


class Step(NamedTuple):
    kind: Kind
    alive: Array  # which options can still be chosen after it
    item: int | None = None
    option: int | None = None
    closed: tuple[int, ...] = ()  # items with bounds that were just left with the options that they have


class _Branch(NamedTuple):
    option: int
    alive_after: Array  # the options that are alive once it is taken back


class Recorder:
    """It searches what the space's task leaves, with no symmetry. The steps have the numbers of `matrix`."""

    def __init__(self, space: MatrixSpace) -> None:
        whole = space.subproblem.matrix
        nothing_fits = Matrix.build(np.zeros(1), np.zeros(0), np.maximum(whole.low, 1), whole.high + 1)
        self.matrix, self.numbers = space.subproblem.restricted() or (nothing_fits, np.zeros(0, np.int64))

    def alive(self, chosen: Sequence[int], excluded: Sequence[int] = ()) -> Array:
        left = residue(self.matrix, Task(tuple(chosen), tuple(excluded)))
        return np.zeros(self.matrix.option_count, bool) if left is None else left.alive

    def by_links(self) -> Iterator[Step]:
        """With the least budget, the kernel enters one node and goes on to the next branch."""
        cursor = Links(self.matrix)
        cursor.start(Task())
        branches: list[_Branch] = []  # one for each level of the cursor's path
        alive, closed = self.alive(()), tuple[int, ...]()
        while True:
            limits.check()
            level, found = len(branches), cursor.found
            finished = cursor.advance(1)
            fork = 0 if finished else int(cursor.meter["level"]) - 1  # the level that has taken a new branch
            if cursor.found > found:
                yield Step("solution", alive, closed=closed)
            else:
                item = int(cursor.path.item[level])
                yield Step("choose", alive, item, closed=closed)
                if finished or fork < level:
                    yield Step("dead end", alive, item)
            while len(branches) > fork:
                option, alive = branches.pop()
                if option != NOTHING:
                    yield Step("undo", alive, option=option)
            if finished:
                return
            item, option = int(cursor.path.item[fork]), int(cursor.path.option[fork])
            alive = alive.copy()
            if option != NOTHING and self.matrix.high[item] > 1:  # it is kept out of the later branches
                alive[option] = False
            branches.append(_Branch(option, alive))
            chosen, excluded, _ = cursor.open_tasks()[0]
            alive, closed = self.alive(chosen, excluded), (item,) if option == NOTHING else ()
            if option != NOTHING:
                yield Step("try", alive, item, option)

    def by_naive(self) -> Iterator[Step]:
        search, last = NaiveSearch(self.matrix), None
        for move in search.moves():
            limits.check()
            chosen = search.chosen
            if move is Move.TAKEN:
                yield Step("try", self._later(chosen), option=chosen[-1])
            elif move is Move.SOLVED:
                yield Step("solution", self._later(chosen))
            else:
                if last is Move.TAKEN:
                    yield Step("dead end", self._later(chosen))
                *kept, option = chosen
                yield Step("undo", self.alive(kept, _up_to(option, kept)), option=option)
            last = move
        if last is None:
            yield Step("dead end", self.alive(()))

    def _later(self, chosen: list[int]) -> Array:
        """The options that fit, of those after the last one chosen."""
        return self.alive(chosen, _up_to(chosen[-1], chosen) if chosen else ())


def _up_to(last: int, chosen: Sequence[int]) -> list[int]:
    return sorted(set(range(last + 1)).difference(chosen))
