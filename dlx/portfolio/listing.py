"""A race in which each solution must come out once, and as soon as it is found.

One attempt at a time is the source, whose solutions come out. The others keep theirs, up to a number. If one
of them ends with all of its own in hand, those that the source has yet to meet come out, and that is all. If
a search proves quicker than the source, it takes over the source's open tasks.
"""

from __future__ import annotations

import logging
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing

import numpy as np

from dlx import limits
from dlx.model.matrix import Array
from dlx.portfolio.entry import race_for
from dlx.portfolio.race import Race
from dlx.protocol import Attempt, Question
from dlx.runtime.state import Snapshot, WeightedTask
from dlx.runtime.tuning import TUNING
from dlx.search.attempt import Search

log = logging.getLogger("dlx")


class ListingRace:
    """Lists the solutions of the tasks in `question.resumed`."""

    def __init__(self, question: Question) -> None:
        assert question.resumed is not None
        self._question, self._start = question, question.resumed
        self._race = race_for(question)
        self._source: Attempt | None = None  # None until there is a solution
        self._overflowed: set[Attempt] = set()
        self._last_solution = self._last_handover = 0.0  # when, in the race's time
        self._over = False

    def snapshot(self) -> Snapshot | None:
        """The tasks that hold all that has not come out."""
        if self._over:
            return Snapshot(self._race.engine)
        if not self._race.stands_still:
            return None
        if self._source is not None:
            return self._source.snapshot()
        # No solution has come out. Any search will do that has not met one either.
        lanes = sorted(self._race.lanes, key=lambda lane: lane.forecast)
        searches = (lane.attempt for lane in lanes if isinstance(lane.attempt, Search))
        return next((search.snapshot() for search in searches if not search.batches), None)

    def rounds(self) -> Generator[list[Array], None, None]:
        """The solutions of each step."""
        run = self._question.run
        while not self._over:
            race = self._race
            with closing(race.reported_steps()) as steps:
                for _ in steps:
                    found = self._collect() if race.winner is None else self._conclude(race.winner)
                    if run.report_due:
                        run.fraction = (self._source or race).fraction
                    yield found
                    if race.winner is None:
                        self._review()

    def _collect(self) -> list[Array]:
        attempts = [lane.attempt for lane in self._race.lanes]
        if self._source is not None and self._source not in attempts:
            raise MemoryError  # nothing else ends an attempt that has begun to list
        if self._source is None and (first := next(filter(self._can_start, attempts), None)):
            self._source = first
            for other in attempts if not isinstance(first, Search) else ():  # it has no tasks to hand over
                if other is not first:
                    self._race.withdraw(other)
        found: list[Array] = []
        for attempt in attempts:
            if attempt is self._source and attempt.batches:
                found, attempt.batches = attempt.batches, []
                self._last_solution = self._race.spent
            elif attempt in self._overflowed or sum(map(len, attempt.batches)) > TUNING.rival_solutions:
                attempt.batches = []
                self._overflowed.add(attempt)
        return found if isinstance(self._source, Search) else self._within(self._start.tasks, found)

    def _can_start(self, attempt: Attempt) -> bool:
        return bool(attempt.batches) and (isinstance(attempt, Search) or not self._question.run.checkpoint)

    def _review(self) -> None:
        race, source = self._race, self._source
        if len(race.lanes) == 1:
            return
        plenty = source is not None and source.found - self._start.found > TUNING.rival_solutions
        for lane in list(race.lanes):
            if not isinstance(lane.attempt, Search) and (plenty or lane.attempt in self._overflowed):
                race.withdraw(lane.attempt)
        if not isinstance(source, Search):
            return
        # While solutions keep coming, the caller may soon have all that it wants.
        flowing = race.spent - self._last_solution < race.spent / 4 + 20 * TUNING.slice
        race.pinned = source if flowing else None
        best = race.favourite
        if (
            isinstance(best.attempt, Search)
            and not best.attempt.at_least
            and race.spent > 2 * self._last_handover
        ):
            own = next(lane.forecast for lane in race.lanes if lane.attempt is source)
            if 1.3 * best.forecast < own < TUNING.endless:
                self._hand_over(source, best.attempt)

    def _hand_over(self, source: Search, rival: Search) -> None:
        log.debug("%s takes over from %s", rival.engine, source.engine)
        self._source = rival.successor(source)
        self._overflowed.add(source)  # what came out is no longer in its hand
        self._race.withdraw(rival)
        self._race.enter(self._source)
        self._race.pinned, self._last_handover = self._source, self._race.spent

    def _conclude(self, winner: Attempt) -> list[Array]:
        source = self._source
        if source is None or source is winner:
            found = (
                winner.batches
                if isinstance(winner, Search)
                else self._within(self._start.tasks, winner.batches)
            )
        elif winner not in self._overflowed:
            assert isinstance(source, Search)
            found = self._within(source.open_tasks(), winner.batches)
        else:
            assert isinstance(source, Search) and isinstance(winner, Search)
            self._source = winner.successor(source)
            self._race = Race(self._question, [self._source])
            return []
        self._over = True
        return found

    def _within(self, tasks: Sequence[WeightedTask], batches: list[Array]) -> list[Array]:
        if [task for task, _ in tasks] == [self._question.subproblem.task]:
            return batches
        return [rows[_belongs(rows, tasks)] for rows in batches]


def _belongs(rows: Array, tasks: Iterable[WeightedTask]) -> Array:
    """Which solutions lie in one of the tasks."""
    inside = np.zeros(len(rows), bool)
    for (chosen, excluded, _), _ in tasks:
        limits.check()
        has_all = np.isin(rows, chosen).sum(axis=1) == len(set(chosen))
        inside |= has_all & ~np.isin(rows, excluded).any(axis=1)
    return inside
