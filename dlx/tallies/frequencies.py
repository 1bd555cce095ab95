"""How many solutions hold each option."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import TYPE_CHECKING

import numpy as np

from dlx.engines.cached.engine import CachedAttempt
from dlx.engines.frontier.engine import SweepAttempt
from dlx.engines.frontier.frequencies import FrequencySweep
from dlx.engines.planar.engine import PlanarAttempt
from dlx.model.matrix import Array, Matrix
from dlx.protocol import Question, Verb
from dlx.runtime import TUNING, Run, Steps
from dlx.scheduling import Stage
from dlx.search.engine import SearchEngine
from dlx.subproblem import Subproblem
from dlx.tallies.lineup import lineup, winner
from dlx.tallies.search import TallyingSearch

if TYPE_CHECKING:
    from dlx.engines.cached.search import CachedSearch
    from dlx.engines.planar.inverse import Matchings

_PER_WORD = 500  # nominal nanoseconds, for each number in a diagram


def frequencies(subproblem: Subproblem, run: Run) -> list[int]:
    """By option. The number of solutions is left in `run.found`."""
    question = Question(Verb.COUNT, run, seed=run.seed, subproblem=subproblem)
    attempts = lineup(
        question,
        "find frequencies",
        lambda engine: _FrequenciesBySearch(engine, question),
        {
            "frontier": lambda: _FrequenciesBySweep(question),
            "cached": lambda: _FrequenciesByDiagram(question),
            "planar": lambda: _FrequenciesByInverse(question),
        },
    )
    first = winner(question, attempts)
    found = {**first.tally(), **dict.fromkeys(subproblem.task.chosen, first.found)}
    return [found.get(option, 0) for option in range(subproblem.matrix.option_count)]


class _FrequenciesBySearch(TallyingSearch):
    def __init__(self, engine: SearchEngine, question: Question) -> None:
        super().__init__(engine, question)
        size = question.matrix.option_count + 1  # the last is for the padding
        self._uses: dict[int, Array] = defaultdict(lambda: np.zeros(size, np.int64))  # by weight

    def _add(self, batch: Array, weight: int) -> None:
        np.add.at(self._uses[weight], batch.ravel(), 1)

    def tally(self) -> dict[int, int]:
        """The tally is right only in its sum over each orbit of options, which share that sum evenly."""
        orbits = self._symmetries().options.min(axis=0)
        sums = np.zeros(len(orbits), object)
        for weight, uses in self._uses.items():
            np.add.at(sums, orbits, weight * uses[:-1].astype(object))
        return dict(enumerate((sums[orbits] // np.bincount(orbits)[orbits].astype(object)).tolist()))


class _FrequenciesBySweep(SweepAttempt):
    consumes = False

    def _begun(self, matrix: Matrix) -> FrequencySweep:
        return FrequencySweep(matrix, threads=self.threads, memory_limit=self.memory_limit)

    def tally(self) -> dict[int, int]:
        if not isinstance(self._layered, FrequencySweep):  # the task contradicts itself
            return {}
        return dict(zip(self.numbers.tolist(), self._layered.frequencies, strict=True))


class _FrequenciesByDiagram(CachedAttempt):
    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.with_options, self._uses = True, Counter[int]()

    def _answer(self, search: CachedSearch) -> Steps[None]:
        self.found, self.stage = search.count, Stage.FINISHING
        paused = self.work
        for size in search.diagram.frequencies(search.root, self._uses):
            self.work += _PER_WORD * size
            if self.work > paused + TUNING.slice:
                paused = self.work
                yield

    def tally(self) -> Counter[int]:
        return self._uses


class _FrequenciesByInverse(PlanarAttempt):
    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.walks = 1
        self._frequencies: dict[int, int] = {}

    def _answer(self, matchings: Matchings, numbers: Array) -> Steps[None]:
        found = yield from matchings.frequencies()
        self._frequencies = {int(numbers[option]): count for option, count in found.items()}
        self.found = matchings.total

    def tally(self) -> dict[int, int]:
        return self._frequencies
