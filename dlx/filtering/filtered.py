"""One count or listing of the solutions that pass a test.

The test must give the same for all the solutions of a class, so one of each is listed and tested. Listing and
testing take turns on the same threads. A checkpoint has the open tasks, and as arrays the solutions that are
listed and not yet accounted for; a test that was under way begins again.
"""

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.errors import Stopped
from dlx.filtering.testing import Predicate, Testing
from dlx.model.matrix import Array, stacked
from dlx.portfolio.entry import portfolio_for
from dlx.portfolio.listing import Listing
from dlx.protocol import Question, Verb
from dlx.runtime import BurnsideTerm, Run, Snapshot, Steps
from dlx.runtime.checkpointer import Checkpointer
from dlx.scheduling import Attempt, Scheduler
from dlx.subproblem import Subproblem
from dlx.tallies.totals import Totals, digits_of, keeping_weights
from dlx.transform.simplify import hopeless
from dlx.verbs.listing import fresh_state, preferred_options

_MOST_WAITING = 50_000
_BATCH = 64  # handed out between two chances to save or stop, since the caller may be slow with each
_PRUNING_WORK = 5_000_000_000  # at most; where probing finds nothing it soon ends by itself


class Filter(NamedTuple):
    name: str  # of the solutions that pass; it ties a checkpoint to this very test
    options: int  # the stated ones; the fillers after them are of no concern
    new_predicate: Callable[[], Predicate]
    stated: Callable[[Array], Array] = lambda rows: rows  # as the predicate numbers their options


class _Feeding(Attempt):
    """Lists ahead of the tests, so that no thread idles beside a long one, and the bar sees further."""

    def __init__(self, question: Question, testing: Testing, receive: Callable[[Array], None]) -> None:
        super().__init__("listing")
        self.listing, self._run = Listing(portfolio_for(question)), question.run
        self._testing, self._receive = testing, receive
        self.in_transit = False  # while rows may be neither in a task nor waiting

    @property
    def ready(self) -> bool:
        return self._testing.is_expected and self._testing.arrived - self._testing.tested < _MOST_WAITING

    def steps(self) -> Steps[None]:
        with closing(self.listing.rounds()) as rounds:
            while True:
                self.in_transit, self._run.nodes = True, self.nodes
                batches, self.nodes = next(rounds, None), self._run.nodes
                self._testing.is_expected = batches is not None
                for batch in batches or ():
                    self._receive(batch)
                self.in_transit = False
                yield


class Filtered:
    """It keeps `run.found`, and `listed`: how many there are, passing or not."""

    def __init__(self, subproblem: Subproblem, run: Run, condition: Filter, classes: bool) -> None:
        self._subproblem, self._run, self._filter, self._classes = subproblem, run, condition, classes
        self._group = subproblem.group(whole=classes)
        self._images = _images(self._group, condition.options)
        self.listed = self._found = 0
        self._ready: deque[Array] = deque()  # to be handed out
        self._testing = Testing(condition.new_predicate, self._accept, condition.stated)
        self._feeding: _Feeding | None = None
        self._lists = self._is_graded = False
        self._totals: Totals | None = None
        self.grades = Counter[int]()
        self.best = np.zeros((0, 0), np.int32)  # a row of the highest grade

    def count(self) -> int:
        deque(self._batches("count", None), 0)
        return self._found

    def count_by_grade(self) -> None:
        """It keeps `grades` and `best`, also where it is stopped."""
        self._is_graded = True
        deque(self._batches("count by grade", None), 0)

    def count_by(self, weights: Sequence[int]) -> dict[int, int]:
        """As `tallies.weights.count_by`. It saves no checkpoint."""
        self._totals = Totals(digits_of(weights, self._subproblem.matrix.option_count))
        self._group = keeping_weights(self._group, self._totals.digits)
        self._images = _images(self._group, self._filter.options)
        try:
            self.count()
        except Stopped as stop:
            stop.partial = self._totals.counts()
            raise
        return self._totals.counts()

    def solutions(self, limit: int | None) -> Generator[Array, None, None]:
        """Sorted rows, padded with -1. A checkpoint accounts for a batch once the next is asked for."""
        return self._batches("solutions", limit)

    def _batches(self, verb: str, limit: int | None) -> Generator[Array, None, None]:
        subproblem, run = self._subproblem, self._run
        fresh = fresh_state(_pruned(subproblem, self._group), run, self._group)
        # The second term has no weight. Once the run is finished, it keeps `listed`.
        checkpointer = Checkpointer(run, replace(fresh, terms=(*fresh.terms, BurnsideTerm(weight=0))))
        question = f"{verb}, {self._filter.name}, {'listed' if self._classes else 'all, and tested'}"
        with checkpointer.opened(subproblem.fingerprint, question, self._group.items):
            self._resume(checkpointer)
            self._lists = self._testing.in_a_hurry = verb == "solutions"  # the caller may want just one
            with closing(self._rounds(checkpointer)) as rounds:
                try:
                    for _ in rounds:
                        self._keep_statistics()
                        yield from self._hand_out(limit, checkpointer)
                        if limit is not None and self._found >= limit:
                            return self._note(checkpointer)
                        checkpointer.pause(0, self._snapshot)
                except Stopped as stop:
                    self._note(checkpointer)
                    stop.found = self._found
                    raise
            checkpointer.note(1, Snapshot(run.working, self.listed))
            end = self._snapshot() if self._is_graded else Snapshot(run.working, self._found)
            return checkpointer.note(0, end and replace(end, tasks=()))

    def _keep_statistics(self) -> None:
        run, feeding, testing = self._run, self._feeding, self._testing
        run.nodes = testing.nodes + (feeding.nodes if feeding else 0)
        if run.report_due:
            at = feeding.listing.snapshot() if feeding and testing.is_expected else Snapshot(fraction=1.0)
            run.fraction = (at.fraction if at else 0) * (testing.tested + 1) / (testing.arrived + 1)

    def _hand_out(self, limit: int | None, checkpointer: Checkpointer) -> Iterator[Array]:
        while self._ready and (limit is None or self._found < limit):
            rows = self._ready[0][: _BATCH if limit is None else min(_BATCH, limit - self._found)]
            yield rows
            if len(rest := self._ready.popleft()[len(rows) :]):
                self._ready.appendleft(rest)
            self._run.found = self._found = self._found + len(rows)
            if self._found != limit:
                checkpointer.pause(0, self._snapshot)

    def _rounds(self, checkpointer: Checkpointer) -> Steps[None]:
        """It yields wherever a snapshot can be taken."""
        run, preferred = self._run, preferred_options(self._subproblem, checkpointer)
        start = replace(checkpointer.state.terms[0].snapshot, found=0, layers=None)
        self._testing.is_expected = bool(start.tasks)
        if start.tasks:
            question = Question(Verb.LIST, run, seed=run.seed, resumed=start, subproblem=self._subproblem)
            self._feeding = _Feeding(question, self._testing, partial(self._receive, preferred))
        yield
        attempts = filter(None, [self._feeding, self._testing])
        scheduler = Scheduler[Attempt](attempts, self._run.clock.now)
        scheduler.threads = run.threads
        scheduler.enter_all()
        yield from scheduler.steps()

    def _receive(self, preferred: Array, batch: Array) -> None:
        rows = _stated(batch[self._group.least_images(batch, preferred)], self._filter.options)
        self._testing.add(rows)
        self.listed += int(self._weights(rows).sum())

    def _accept(self, rows: Array, grades: Array) -> None:
        self._testing.in_a_hurry = False
        if self._lists:
            self._ready.append(np.sort(rows, axis=1) if self._classes else self._orbits(rows))
            return
        weights = self._weights(rows)
        self._run.found = self._found = self._found + int(weights.sum())
        if self._totals:
            self._totals.add(rows, weights)
            self._run.require_room(self._totals.bytes(self._run.memory_limit), "keeping the counts")
        if self._is_graded:
            if grades.max() > max(self.grades, default=0):
                self.best = rows[[grades.argmax()]]
            self.grades.update({int(each): int(weights[grades == each].sum()) for each in np.unique(grades)})

    def _weights(self, rows: Array) -> Array:
        """For how many solutions each stands."""
        if self._classes or not rows.size:
            return np.ones(len(rows), np.int64)
        rows, fixers = np.sort(rows, axis=1), np.ones(len(rows), np.int64)
        for images in self._images[1:]:
            (maybe,) = (rows == images[rows[:, -1:]]).any(axis=1).nonzero()
            fixers[maybe] += (np.sort(images[rows[maybe]], axis=1) == rows[maybe]).all(axis=1)
        return len(self._images) // fixers

    def _orbits(self, rows: Array) -> Array:
        """All the solutions of these classes, class by class."""
        images = np.sort(self._images[:, rows].swapaxes(0, 1), axis=2).reshape(
            len(rows) * len(self._images), -1
        )
        return images[np.sort(np.unique(images, axis=0, return_index=True)[1])] if rows.size else rows

    def _note(self, checkpointer: Checkpointer) -> None:
        if self._run.checkpoint is not None:
            checkpointer.note(0, self._snapshot())

    def _snapshot(self) -> Snapshot | None:
        feeding = self._feeding
        at = feeding.listing.snapshot() if feeding else Snapshot(self._run.working)
        if at is None or (feeding and feeding.in_transit):
            return None
        arrays = {
            "waiting": stacked(self._testing.untested),
            "ready": stacked(self._ready),
            "listed": np.array([self.listed]),
        }
        if self._is_graded:
            arrays |= {"best": self.best, "grades": np.array([*self.grades.items()], np.int64).reshape(-1, 2)}
        return replace(at, found=self._found, layers=arrays)

    def _resume(self, checkpointer: Checkpointer) -> None:
        if len(checkpointer.state.terms) != 2:
            raise checkpointer.damage()
        start, finish = (term.snapshot for term in checkpointer.state.terms)
        self._run.found = self._found = start.found
        self.listed = finish.found
        if (arrays := start.layers) is None:
            return
        names = {"waiting", "ready", "listed", *(["best", "grades"] if self._is_graded else [])}
        grades, self.best = arrays.get("grades", np.zeros((0, 2))), arrays.get("best", self.best)
        if set(arrays) != names or arrays["listed"].shape != (1,) or grades.shape[1:] != (2,):
            raise checkpointer.damage()
        self.grades.update(dict(grades.tolist()))
        for rows in arrays["waiting"], arrays["ready"], self.best:
            is_table = rows.ndim == 2 and rows.dtype == np.int32
            if not is_table or ((rows < -1) | (rows >= self._filter.options)).any():
                raise checkpointer.damage()
        self._testing.add(arrays["waiting"])
        self._ready.extend([arrays["ready"]] if len(arrays["ready"]) else [])
        self.listed = int(arrays["listed"][0])


def _pruned(subproblem: Subproblem, group: Group) -> Subproblem:
    """Without the options that are plainly in no solution; of interlocking pieces, that is nearly all."""
    marks = hopeless(subproblem.matrix, subproblem.task, _PRUNING_WORK)
    if marks is None:
        return subproblem
    marks = np.asarray(marks[group.options].any(axis=0))  # whole orbits, so that the group stays
    marks[list(subproblem.task.excluded)] = False
    return subproblem._replace(task=subproblem.task.narrowed(excluded=tuple(marks.nonzero()[0].tolist())))


def _images(group: Group, options: int) -> Array:
    """Of each stated option, and in a last column of -1."""
    return np.hstack([group.options[:, :options], np.full((len(group), 1), -1)]).astype(np.int32)


def _stated(rows: Array, options: int) -> Array:
    """The rows without their fillers, and no wider than they need be."""
    is_stated = (rows >= 0) & (rows < options)
    columns = is_stated.any(axis=0)
    return np.where(is_stated[:, columns], rows[:, columns], -1).astype(np.int32, order="C")
