"""How many solutions hold each option."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.engines.cached.engine import CachedAttempt
from dlx.engines.frontier.engine import SweepAttempt
from dlx.engines.frontier.frequencies import FrequencySweep
from dlx.engines.planar.engine import PlanarAttempt
from dlx.folds.fold import Accumulator, Batch, Fold
from dlx.model.digest import digest
from dlx.model.matrix import Array, Matrix
from dlx.protocol import EngineAttempt, Question
from dlx.runtime import TUNING, Steps, Tally
from dlx.scheduling import Stage
from dlx.subproblem import Subproblem

if TYPE_CHECKING:
    from dlx.engines.cached.search import CachedSearch
    from dlx.engines.planar.inverse import Matchings

_PER_WORD = 500  # nominal nanoseconds, for each number in a diagram


class Frequencies(Fold):
    """The keys are the options. One solution may stand for its images under the `group`."""

    def __init__(self, subproblem: Subproblem) -> None:
        self._chosen, self._group = subproblem.task.chosen, subproblem.group()
        self._orbits = self._group.options.min(axis=0)  # the least image of each option

    @property
    def name(self) -> str:
        return f"frequencies {digest(self._orbits)[:16]}"

    def accumulator(self) -> Accumulator:
        return _Uses(len(self._orbits))

    def keeping(self, group: Group) -> Group:
        return self._group

    def engines(self, question: Question) -> Mapping[str, Callable[[], EngineAttempt]]:
        return {
            "frontier": partial(_FrequenciesBySweep, question),
            "cached": partial(_FrequenciesByDiagram, question),
            "planar": partial(_FrequenciesByInverse, question),
        }

    def completed(self, tally: Tally) -> Tally:
        """A search's counts are right only in their sum over each orbit, whose options share that evenly."""
        orbit_of, sizes = self._orbits.tolist(), np.bincount(self._orbits).tolist()
        sums = Counter[int]()
        for option, uses in {**tally.counts, **dict.fromkeys(self._chosen, tally.found)}.items():
            sums[orbit_of[option]] += uses
        return Tally(tally.found, {option: sums[own] // sizes[own] for option, own in enumerate(orbit_of)})


class _Uses(Accumulator):
    def __init__(self, options: int) -> None:
        super().__init__()
        self._uses = np.zeros(options + 1, np.int64)  # the last is for the padding

    def add(self, batch: Batch) -> None:
        super().add(batch)
        np.add.at(self._uses, batch.rows.ravel(), np.repeat(batch.ways, batch.rows.shape[1]))

    def tally(self) -> Tally:
        used = np.flatnonzero(self._uses[:-1])
        return Tally(self.found, dict(zip(used.tolist(), self._uses[used].tolist(), strict=True)))


class _FrequenciesBySweep(SweepAttempt):
    is_plain = False

    def _begun(self, matrix: Matrix) -> FrequencySweep:
        return FrequencySweep(matrix, threads=self.threads, memory_limit=self.memory_limit)

    def tally(self) -> Tally:
        if not (self.found and isinstance(self._layered, FrequencySweep)):
            return Tally()
        return Tally(self.found, dict(zip(self.numbers.tolist(), self._layered.frequencies, strict=True)))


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

    def tally(self) -> Tally:
        return Tally(self.found, self._uses)


class _FrequenciesByInverse(PlanarAttempt):
    def __init__(self, question: Question) -> None:
        super().__init__(question)
        self.walks = 1
        self._frequencies: dict[int, int] = {}

    def _answer(self, matchings: Matchings, numbers: Array) -> Steps[None]:
        found = yield from matchings.frequencies()
        self._frequencies = {int(numbers[option]): count for option, count in found.items()}
        self.found = matchings.total

    def tally(self) -> Tally:
        return Tally(self.found, self._frequencies)
