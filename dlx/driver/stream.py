"""The solutions of a space one by one, in constant memory: to be handed out, or added to a fold.

Each solution that the search meets passes through up to three queues:

    met        it is dropped unless it stands for its class
    untested   it is dropped unless it passes the filter; listing and testing take turns on the same threads
    unlisted   it waits for the caller

A snapshot has the open tasks and the queues. A test that was under way begins again.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace

import numpy as np

from dlx.driver.driver import Driver
from dlx.driver.questions import begin
from dlx.driver.result import Result
from dlx.driver.testing import Testing
from dlx.errors import Stopped
from dlx.folds import Batch, Fold
from dlx.folds.fold import Accumulator
from dlx.model.matrix import stacked
from dlx.portfolio.listing import Listing
from dlx.runtime import BurnsideTerm, Snapshot, Steps, Tally
from dlx.scheduling import Attempt, Scheduler
from dlx.spaces import Array, Request, Space, Symmetries, Verb

_MOST_UNTESTED = 50_000
_SLOW_BATCH = 64  # handed out between two chances to save or stop, since the caller may be slow with each


class Stream:
    """The three queues of one search. Call either `batches` or `folded`, and only once."""

    def __init__(self, space: Space, symmetries: Symmetries, run: Driver) -> None:
        self.space, self._symmetries, self._run = space, symmetries, run
        self._start = Snapshot()
        self._listing: Listing | None = None  # None if the search has no task left
        self._met: deque[Array] = deque()
        self._testing: Testing | None = None
        self._unlisted: deque[Array] = deque()
        self._accumulator: Accumulator | None = None  # None if the solutions are handed out
        self._found = 0  # those that are handed out or added up, by earlier runs too

    def batches(self, limit: int | None = None, asked: str = "solutions") -> Generator[Array, None, None]:
        """Rows of `self.space`. A checkpoint accounts for a batch once the next is asked for."""
        self._begin(lambda: asked)
        yield from self._flow(limit)

    def folded(self, fold: Fold) -> Result[Tally]:
        self._accumulator = fold.accumulator()
        self._begin(lambda: fold.name)
        try:
            deque(self._flow(None), maxlen=0)
        except Stopped as stop:
            return Result(self._tally(), stop)
        return Result(self._tally())

    def _begin(self, asked: Callable[[], str]) -> None:
        run = self._run
        fresh = Snapshot()
        if run.checkpointer.upcoming is None:
            fresh = replace(self._symmetries.start_of_listing(), engine=run.engine)
        begin(run, asked, self.space, self._symmetries, [BurnsideTerm(snapshot=fresh)])
        start = self._start = run.checkpointer.state.terms[0].snapshot
        if start.engine is None or (space := self.space.resuming(start)) is None:
            raise run.checkpointer.damage()
        self.space, self._found = space, start.found
        run.found, run.fraction = start.found, start.fraction
        if space.filter is not None:
            self._testing = Testing(space.filter.new_predicate, self._accept, space.stated)
            self._testing.in_a_hurry = self._accumulator is None  # the caller may want just one
        if start.tasks:
            open_tasks = Snapshot(start.engine, tasks=start.tasks, fraction=start.fraction, plan=start.plan)
            self._listing = Listing(
                space.portfolio(Request(Verb.LIST, run, seed=run.seed, resumed=open_tasks))
            )
        queues = {"met": self._met.append, "untested": self._test, "unlisted": self._unlisted.append}
        for name, enter in queues.items():
            if name in start.queues:
                enter(start.queues[name])

    def _flow(self, limit: int | None) -> Iterator[Array]:
        run, checkpointer = self._run, self._run.checkpointer
        if self._start.finished or (limit is not None and self._found >= limit):
            return
        run.check()
        with closing(self._rounds()) as rounds:
            try:
                for _ in rounds:
                    yield from self._hand_out(limit)
                    if self._found == limit:
                        checkpointer.note_for_later(0, self._snapshot)
                        return
                    checkpointer.pause(0, self._snapshot)
            except Stopped as stop:
                checkpointer.note_for_later(0, self._snapshot)
                stop.found = self._found
                raise
        checkpointer.note_for_later(0, self._snapshot)

    def _rounds(self) -> Steps[None]:
        """It yields wherever a snapshot can be taken."""
        self._sort_out()
        yield
        if self._testing is None:
            yield from self._search()
        else:
            yield from self._search_and_test(self._testing)

    def _search(self) -> Steps[None]:
        if self._listing is not None:
            with closing(self._listing.rounds()) as rounds:
                for batches in rounds:
                    self._met += batches
                    self._sort_out()
                    yield
        self._listing = None

    def _search_and_test(self, testing: Testing) -> Steps[None]:
        run, feeding = self._run, _Feeding(self._search(), testing, self._run)
        scheduler = Scheduler[Attempt]([feeding, testing], run.clock.now)
        scheduler.threads = run.threads
        scheduler.enter_all()
        with closing(scheduler.steps()) as steps:
            for _ in steps:
                run.nodes = feeding.nodes + testing.nodes
                if run.report_due:
                    at = self._listing.snapshot() if self._listing else Snapshot(fraction=1.0)
                    run.fraction = (at.fraction if at else 0) * (testing.tested + 1) / (testing.arrived + 1)
                yield

    def _sort_out(self) -> None:
        """Rows leave the queue only afterwards, since a stop may come in between."""
        while self._met:
            rows = self._symmetries.representatives(self._met[0], self._start.plan)
            self._met.popleft()
            self._test(rows)

    def _test(self, rows: Array) -> None:
        if self._testing is not None:
            self._testing.add(rows)
        elif len(rows):
            self._accept(rows, None)

    def _accept(self, rows: Array, grades: Array | None) -> None:
        """Each row stands for its class. Unless classes are asked for, that is all of its members."""
        symmetries, as_classes = self._symmetries, self.space.classes
        if self._testing is not None:
            self._testing.in_a_hurry = False
        if self._accumulator is None:
            self._unlisted.append(rows if as_classes else symmetries.members(rows))
        else:
            ways = np.ones(len(rows), np.int64) if as_classes else symmetries.class_sizes(rows)
            self._accumulator.add(Batch(rows, ways, grades))
            self._run.found = self._found = self._start.found + self._accumulator.found

    def _hand_out(self, limit: int | None) -> Iterator[Array]:
        run = self._run
        if self._accumulator is not None:
            run.require_room(self._accumulator.bytes(run.memory_limit), "keeping the counts")
        while self._unlisted and self._found != limit:
            rows = self._unlisted[0][: _SLOW_BATCH if self._testing else None]
            rows = rows if limit is None else rows[: limit - self._found]
            yield rows
            if len(rest := self._unlisted.popleft()[len(rows) :]):
                self._unlisted.appendleft(rest)
            run.found = self._found = self._found + len(rows)
            if self._unlisted and self._found != limit:
                run.checkpointer.pause(0, self._snapshot)

    def _tally(self) -> Tally:
        if self._accumulator is None:
            return Tally(self._found)
        return self._start.tally.merged(self._accumulator.tally())

    def _snapshot(self) -> Snapshot | None:
        at = self._listing.snapshot() if self._listing else Snapshot(self._run.working)
        if at is None:
            return None
        untested = self._testing.untested if self._testing else []
        batches = {"met": list(self._met), "untested": untested, "unlisted": list(self._unlisted)}
        queues = {name: stacked(rows).astype(np.int32) for name, rows in batches.items() if rows}
        return replace(at, plan=self._start.plan, queues=queues).with_tally(self._tally())


class _Feeding(Attempt):
    """Lists ahead of the tests, so that no thread idles beside a long one, and the bar sees further."""

    def __init__(self, search: Steps[None], testing: Testing, run: Driver) -> None:
        super().__init__("listing")
        self._search, self._testing, self._run = search, testing, run

    @property
    def ready(self) -> bool:
        return self._testing.is_expected and self._testing.arrived - self._testing.tested < _MOST_UNTESTED

    def steps(self) -> Steps[None]:
        """It never ends, since the first attempt to end has the answer, and that is for the tests to give."""
        with closing(self._search):
            while True:
                self._run.nodes = self.nodes  # where the search counts them, without the tests'
                try:
                    next(self._search)
                except StopIteration:
                    self._testing.is_expected = False
                self.nodes = self._run.nodes
                yield
