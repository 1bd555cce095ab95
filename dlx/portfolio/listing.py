"""A portfolio in which each solution must come out once, and as soon as it is found.

One attempt at a time is the source, whose solutions come out. The others keep theirs, up to a number. If one
of them ends with all of its own in hand, those that the source has yet to meet come out, and that is all. If
a search proves quicker than the source, it takes over the source's open tasks. So does an attempt that
`streams`, by giving only those of its solutions that lie in them.
"""

import logging
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import replace

import numpy as np

from dlx import limits
from dlx.engines import registry
from dlx.model.matrix import Array, Task
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import Question, SpaceAttempt
from dlx.runtime import TUNING, OutOfMemory, Snapshot, WeightedTask
from dlx.scheduling import policy

log = logging.getLogger("dlx")


class Listing:
    """Lists the solutions of the tasks from which the portfolio resumes."""

    def __init__(self, portfolio: Portfolio) -> None:
        question = portfolio.question
        assert question.resumed is not None
        self._question, self._start = question, question.resumed
        self._portfolio = portfolio
        self._source: SpaceAttempt | None = None  # None until there is a solution
        self._tasks = self._start.tasks  # those of a source that does not split
        self._overflowed: set[SpaceAttempt] = set()
        self._last_handover = 0.0  # in the portfolio's time
        self._over = False

    def snapshot(self) -> Snapshot | None:
        """The tasks that hold all that has not come out."""
        if self._over:
            return Snapshot(self._portfolio.engine)
        accounts = [account for account in self._portfolio.accounts if not account.left_behind]
        if self._source is not None:
            return self._source.snapshot() if any(each.attempt is self._source for each in accounts) else None
        # No solution has come out. Any search will do that has not met one either, or else the start.
        attempts = (account.attempt for account in sorted(accounts, key=policy.eta))
        snapshots = (each.snapshot() for each in attempts if each.splits and not each.batches)
        return next(filter(None, snapshots), self._start)

    def rounds(self) -> Generator[list[Array], None, None]:
        """The solutions of each step."""
        run = self._question.run
        while not self._over:
            portfolio = self._portfolio
            with closing(portfolio.reported_steps()) as steps:
                for _ in steps:
                    found = self._collect() if portfolio.winner is None else self._conclude(portfolio.winner)
                    if run.report_due:
                        run.fraction = (self._source or portfolio).fraction
                    yield found
                    if portfolio.winner is None and len(portfolio.accounts) > 1:
                        self._review()

    def _collect(self) -> list[Array]:
        attempts = [account.attempt for account in self._portfolio.accounts]
        if self._source is not None and self._source not in attempts:
            # Nothing else ends an attempt that has begun to list.
            raise OutOfMemory(f"the {self._source.engine} engine has reached the memory limit")
        if self._source is None and (first := next(filter(self._can_start, attempts), None)):
            self._start_with(first)
        found: list[Array] = []
        for attempt in [attempt for attempt in attempts if attempt.batches]:
            if attempt is self._source:
                found, attempt.batches = attempt.batches, []
                attempt.gains += 1
            elif attempt in self._overflowed or sum(map(len, attempt.batches)) > TUNING.rival_solutions:
                attempt.batches = []
                self._overflowed.add(attempt)
        if self._source is None or self._source.splits:
            return found
        return self._within(self._tasks, found)

    def _start_with(self, source: SpaceAttempt) -> None:
        self._source = source
        if not source.splits:  # it has no tasks to hand over, so no other could give the rest
            for other in self._portfolio.enter_all():
                if other is not source:
                    self._portfolio.withdraw(other)

    def _can_start(self, attempt: SpaceAttempt) -> bool:
        return bool(attempt.batches) and (attempt.splits or not self._question.run.checkpoint)

    def _review(self) -> None:
        portfolio, source = self._portfolio, self._source
        plenty = source is not None and source.found - self._start.found > TUNING.rival_solutions
        for attempt in [account.attempt for account in portfolio.accounts]:
            may_stream = attempt.streams and not self._question.run.checkpoint
            if not attempt.splits and (attempt in self._overflowed or (plenty and not may_stream)):
                portfolio.withdraw(attempt)
            elif source and may_stream and attempt.batches and self._is_quicker(attempt, source):
                log.debug("%s takes over from %s", attempt.engine, source.engine)
                self._tasks = _open_tasks(source).tasks
                self._start_with(attempt)
                return
        if source is None or portfolio.elapsed < 2 * self._last_handover:
            return
        best = portfolio.favourite
        own = next(account for account in portfolio.accounts if account.attempt is source)
        if best.attempt.splits and policy.should_take_over(best, own):
            log.debug("%s takes over from %s", best.attempt.engine, source.engine)
            self._overflowed.add(source)  # it no longer has what came out
            portfolio.withdraw(best.attempt)
            portfolio.enter(self._hand_over(source, best.attempt.engine))
            self._last_handover = portfolio.elapsed

    def _is_quicker(self, rival: SpaceAttempt, source: SpaceAttempt) -> bool:
        accounts = {account.attempt: account for account in self._portfolio.accounts}
        return policy.eta(accounts[rival]) < policy.eta(accounts[source])

    def _hand_over(self, source: SpaceAttempt, engine: str) -> SpaceAttempt:
        """The new source: a search by this engine of all that the old one has left."""
        assert isinstance(self._question, Question)  # only a matrix has several searches
        (self._source,) = registry.attempts(replace(self._question, resumed=_open_tasks(source)), engine)
        self._source.gains = source.gains
        return self._source

    def _conclude(self, winner: SpaceAttempt) -> list[Array]:
        source = self._source
        if source is None or source is winner:
            found = winner.batches if winner.splits else self._within(self._tasks, winner.batches)
        elif winner not in self._overflowed:
            found = self._within(_open_tasks(source).tasks, winner.batches)
        else:
            self._portfolio = Portfolio(self._question, [self._hand_over(source, winner.engine)])
            self._portfolio.enter_all()
            return []
        self._over = True
        return found

    def _within(self, tasks: Sequence[WeightedTask], batches: list[Array]) -> list[Array]:
        if [task for task, _ in tasks] == [Task()]:
            return batches
        return [rows[_belongs(rows, tasks)] for rows in batches]


def _open_tasks(search: SpaceAttempt) -> Snapshot:
    at = search.snapshot()
    assert at is not None and at.tasks  # it has met a solution, and has not ended
    return at


def _belongs(rows: Array, tasks: Iterable[WeightedTask]) -> Array:
    """Which solutions lie in one of the tasks."""
    inside = np.zeros(len(rows), bool)
    for (chosen, excluded, _), _ in tasks:
        limits.check()
        (places,) = (~inside).nonzero()
        for option in reversed(chosen):  # few rows have the last one
            if len(places):
                places = places[(rows[places] == option).any(axis=1)]
        if len(places):
            inside[places] = ~np.isin(rows[places], excluded).any(axis=1)
    return inside
