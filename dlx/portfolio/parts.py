"""An attempt that simplifies the matrix and splits it into parts, and then holds a race for each part."""

from __future__ import annotations

import math
from collections.abc import Generator
from contextlib import closing
from typing import TYPE_CHECKING

import numpy as np

from dlx.arithmetic import product
from dlx.engines.cached.engine import CachedAttempt
from dlx.model.matrix import Array
from dlx.portfolio.first_try import first_try
from dlx.portfolio.lineup import engine_attempts
from dlx.portfolio.race import Race
from dlx.protocol import Attempt, Question, Refusal, Verb
from dlx.runtime.threads import Steps
from dlx.runtime.tuning import TUNING
from dlx.subproblem import PreparedMatrix, Subproblem

if TYPE_CHECKING:
    from dlx.transform.parts import Part, Parts
    from dlx.transform.simplify import Simplified

_SET_UP, _SET_UP_PER_ENTRY = 200_000, 10
_MANY_ITEMS, _RELUCTANCE = 250, 400
_LIGHT, _THOROUGH = (1_000_000, 15), (10_000_000, 2_000)  # budgets for probing: fixed, and for each entry


class Reducing(Attempt):
    """It gives up if no part is much smaller than the whole.

    Unless it is `thorough`, it probes lightly at first, and leaves the rest to those parts that prove hard.
    """

    def __init__(self, question: Question, thorough: bool = False) -> None:
        matrix = question.matrix
        super().__init__("cached", question, _SET_UP + _SET_UP_PER_ENTRY * len(matrix.items))
        # With few items, the other engines first get the time to show that they need no help.
        self.patience = 1 if matrix.item_count > _MANY_ITEMS else _RELUCTANCE
        self._budgets = [_THOROUGH] if thorough else [_LIGHT, _THOROUGH]
        self._race: Race | None = None
        self._is_last = self._deduced_much = self._may_probe_more = False

    def __str__(self) -> str:
        return f"{self.engine} on the simplified parts"

    @property
    def work_left(self) -> float:
        return self._race.work_left if self._race and self._is_last else math.inf

    @property
    def at_least(self) -> bool:
        return not (self._race and self._is_last) or self._race.at_least

    @property
    def bytes(self) -> int:
        return self._race.bytes if self._race else 0

    def steps(self) -> Steps[None]:
        question, self.next_cost, self.patience = self.question, 0, 1
        if (split := (yield from self._split())) is None:
            return
        simpler, parts = split
        chance, counts, pieces = question.chance(), [], []
        remaining = simpler.matrix.option_count
        for part in parts:
            remaining -= part.matrix.option_count
            self._is_last = not remaining and question.verb is not Verb.LIST
            verb = Verb.FIRST if question.lists else question.verb
            subproblem = Subproblem(PreparedMatrix(part.matrix))
            own = Question(verb, subproblem, question.run, question.draws, chance.getrandbits(63))
            found, rows = yield from self._answer(own, part)
            if not found:
                return
            counts.append(found)
            pieces.append(
                (subproblem.prepared, np.append(simpler.numbers[part.numbers], -1), rows, self.engine)
            )
        if question.verb is Verb.COUNT:
            self.found = product(counts)
        elif question.verb is Verb.LIST:
            from dlx.portfolio.products import PartListing, combinations

            listings = [PartListing(prepared, numbers, engine) for prepared, numbers, _, engine in pieces]
            for work, rows in combinations(listings, simpler.forced):
                self.work, self.found = self.work + work, self.found + len(rows)
                self.batches += [rows] if len(rows) else []
                yield
        else:
            self.found = question.draws if question.verb is Verb.SAMPLE else 1
            columns = [numbers[rows] for _, numbers, rows, _ in pieces]
            rows = np.hstack([*columns, np.tile(simpler.forced, (self.found, 1))])
            self.batches.append(np.sort(rows.astype(np.int32), axis=1))

    def _split(self) -> Generator[None, None, tuple[Simplified, Parts] | None]:
        """None if there is no solution."""
        from dlx.transform.parts import Parts
        from dlx.transform.simplify import simplify

        matrix, task = self.question.matrix, self.question.subproblem.task
        while True:
            fixed, per_entry = self._budgets.pop(0)
            simpler = yield from self._counted(simplify(matrix, task, fixed + per_entry * len(matrix.items)))
            if simpler is None:
                return None
            parts = Parts(simpler.matrix, TUNING.tiny_part)
            left = parts.largest / max(simpler.before, 1)
            self._may_probe_more = bool(self._budgets) and not simpler.complete
            if left <= TUNING.decisive_part or not self._may_probe_more:
                break
            self.patience = TUNING.start_patience
        if left > (TUNING.decisive_part if self.question.lists else TUNING.worthwhile_part):
            raise Refusal("simplifying", "it gains too little")
        self.patience = left / 2 + 0.1 if left <= TUNING.decisive_part else TUNING.start_patience
        self._deduced_much = simpler.matrix.option_count <= TUNING.decisive_part * simpler.before
        return simpler, parts

    def _counted(self, steps: Generator[int, None, Simplified | None]) -> Steps[Simplified | None]:
        while True:
            try:
                self.work += next(steps)
            except StopIteration as end:
                simpler: Simplified | None = end.value
                return simpler
            yield

    def _lineup(self, question: Question) -> list[Attempt]:
        attempts = engine_attempts(question)
        cached = next((attempt for attempt in attempts if isinstance(attempt, CachedAttempt)), None)
        if cached and self._deduced_much:  # it makes the same deductions at every node
            cached.patience = 1
        return [Reducing(question, thorough=True), *attempts] if self._may_probe_more else attempts

    def _answer(self, question: Question, part: Part) -> Generator[None, None, tuple[int, Array]]:
        """The count, or else whether there is a solution; and the rows that were asked for."""
        verb, draws = question.verb, np.random.default_rng(question.seed)
        self.work += TUNING.first_try + _SET_UP_PER_ENTRY * len(part.matrix.items)
        yield
        if not part.crumbs and (
            finish := first_try(question.subproblem, question.run, Verb.LIST if verb is Verb.SAMPLE else verb)
        ):
            self.engine = question.run.working
            if finish.rows is None:
                return finish.found, np.zeros((0, 0), np.int32)
            return 1, finish.rows[
                draws.integers(finish.found, size=question.draws) if verb is Verb.SAMPLE else [0]
            ]
        race = self._race = Race(
            question, [CachedAttempt(question)] if part.crumbs else self._lineup(question)
        )
        work, nodes = self.work, self.nodes
        with closing(race.steps()) as steps:
            while race.winner is None:
                race.threads, race.memory_limit = self.threads, self.memory_limit
                next(steps, None)
                self.work, self.nodes, self.engine = work + race.work, nodes + race.nodes, race.engine
                yield
        self._race = None
        if not race.batches:
            return race.found if verb is Verb.COUNT else 0, np.zeros((0, 0), np.int32)
        width = max(rows.shape[1] for rows in race.batches)
        padded = [
            np.pad(rows, ((0, 0), (width - rows.shape[1], 0)), constant_values=-1) for rows in race.batches
        ]
        # Draws of different parts must be paired at random, in whatever order an engine gives them.
        return 1, draws.permutation(np.vstack(padded)) if verb is Verb.SAMPLE else padded[0][:1]
