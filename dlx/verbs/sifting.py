"""Counting and listing the solutions that pass a test, which may take microseconds or hours for each.

The test must give the same for all the solutions of a class, so one of each is listed and tested. Listing and
testing take turns on the same threads. A checkpoint has the open tasks, and as arrays the solutions that are
listed and not yet accounted for; a test that was under way begins again.
"""

import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np

from dlx.analysis.symmetry import Group
from dlx.errors import Stopped
from dlx.model.matrix import Array
from dlx.portfolio.listing import ListingRace
from dlx.protocol import Question, Verb
from dlx.runtime.checkpointer import Checkpointer
from dlx.runtime.run import Run
from dlx.runtime.state import BurnsideTerm, Snapshot
from dlx.runtime.threads import ThreadGroup
from dlx.runtime.tuning import TUNING
from dlx.subproblem import Subproblem
from dlx.transform.simplify import hopeless
from dlx.verbs.listing import fresh_state, preferred_options

_MOST_CHUNK = 2048  # solutions that a thread takes at once
_MOST_WAITING = 50_000
_BATCH = 64  # handed out between two chances to save or stop, since the caller may be slow with each
_PRUNING_WORK = 5_000_000_000  # at most; where probing finds nothing it soon ends by itself


class Judge(Protocol):
    """The test, for one thread at a time."""

    @property
    def nodes(self) -> int: ...

    def judge(self, rows: Array, passes: Array, /) -> Iterator[None]:
        """Set a byte for each row, yielding every millisecond or so. Rows have options, and -1 anywhere."""


class Sieve(NamedTuple):
    name: str  # of the solutions that pass; it ties a checkpoint to this very test
    options: int  # the stated ones; the fillers after them are of no concern
    new_judge: Callable[[], Judge]


class _Station:
    """A judge, and the rows that it is at. It takes more at once for as long as they prove quick."""

    def __init__(self, judge: Judge) -> None:
        self.judge = judge
        self.rows: Array | None = None
        self._chunk = 1

    def work(self, waiting: deque[Array], done: deque[tuple[Array, Array]], until_one_passes: bool) -> None:
        end = time.perf_counter() + TUNING.round_seconds
        while time.perf_counter() < end and (self.rows is not None or self._take(waiting)):
            assert self.rows is not None
            if next(self._steps, True) is None:
                self._chunk = max(1, self._chunk // 2)
                continue
            done.append((self.rows, self._passes.astype(bool)))
            self.rows = None
            if until_one_passes and self._passes.any():
                return

    def _take(self, waiting: deque[Array]) -> bool:
        try:
            rows = waiting.popleft()
        except IndexError:
            return False
        if len(rows) > self._chunk:
            waiting.appendleft(rows[self._chunk :])
        self.rows = rows[: self._chunk]
        self._chunk = min(2 * self._chunk, _MOST_CHUNK)
        self._passes = np.zeros(len(self.rows), np.uint8)
        self._steps = self.judge.judge(self.rows, self._passes)
        return True


class Sifting:
    """One count or listing. It keeps `run.found`, and `listed`: how many there are, passing or not."""

    def __init__(self, subproblem: Subproblem, run: Run, sieve: Sieve, classes: bool) -> None:
        self._subproblem, self._run, self._sieve, self._classes = subproblem, run, sieve, classes
        self._group = subproblem.group(whole=classes)
        self._images = _images(self._group, sieve.options)
        self.listed = self._found = 0
        self._waiting: deque[Array] = deque()  # for their test
        self._stations: list[_Station] = []
        self._judged: deque[tuple[Array, Array]] = deque()
        self._ready: deque[Array] = deque()  # to be handed out
        self._race: ListingRace | None = None
        self._arriving = False  # while rows may be neither in a task nor waiting
        self._arrived = self._tested = self._listing_nodes = 0

    def count(self) -> int:
        deque(self._batches("count", None), 0)
        return self._found

    def solutions(self, limit: int | None) -> Generator[Array, None, None]:
        """Sorted rows, padded with -1. A checkpoint accounts for a batch once the next is asked for."""
        return self._batches("solutions", limit)

    def _batches(self, verb: str, limit: int | None) -> Generator[Array, None, None]:
        subproblem, run = self._subproblem, self._run
        fresh = fresh_state(_pruned(subproblem, self._group), run, self._group)
        # The second term has no weight. Once the run is finished, it keeps `listed`.
        checkpointer = Checkpointer(run, replace(fresh, terms=(*fresh.terms, BurnsideTerm(weight=0))))
        question = f"{verb}, {self._sieve.name}, {'listed' if self._classes else 'all, and tested'}"
        with checkpointer.opened(subproblem.prepared.stated, subproblem.task, question, self._group.items):
            self._resume(checkpointer)
            with closing(self._rounds(checkpointer, verb == "solutions")) as rounds:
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
            return checkpointer.note(0, Snapshot(run.working, self._found))

    def _keep_statistics(self) -> None:
        run = self._run
        run.nodes = self._listing_nodes + sum(station.judge.nodes for station in self._stations)
        if run.report_due:
            listed = 1.0 if self._race is None else (self._race.snapshot() or Snapshot()).fraction
            run.fraction = listed * (self._tested + 1) / (self._arrived + 1)

    def _hand_out(self, limit: int | None, checkpointer: Checkpointer) -> Iterator[Array]:
        while self._ready and (limit is None or self._found < limit):
            rows = self._ready[0][: _BATCH if limit is None else min(_BATCH, limit - self._found)]
            yield rows
            if len(rest := self._ready.popleft()[len(rows) :]):
                self._ready.appendleft(rest)
            self._run.found = self._found = self._found + len(rows)
            if self._found != limit:
                checkpointer.pause(0, self._snapshot)

    def _rounds(self, checkpointer: Checkpointer, listing: bool) -> Generator[None, None, None]:
        """It yields wherever a snapshot can be taken."""
        run, preferred = self._run, preferred_options(self._subproblem, checkpointer)
        start = replace(checkpointer.state.terms[0].snapshot, found=0, layers=None)
        if start.tasks:
            self._race = ListingRace(Question(Verb.LIST, self._subproblem, run, seed=run.seed, resumed=start))
        yield
        with (
            closing(ThreadGroup()) as threads_,
            closing(self._race.rounds() if self._race else _nothing()) as source,
        ):
            testing = 0.0  # how long the last round of tests took
            while self._race is not None or self._tested < self._arrived:
                # Listing runs ahead, so that no thread idles beside a long test, and the bar sees further.
                end = time.perf_counter() + testing / 2
                while self._race is not None and self._arrived - self._tested < _MOST_WAITING:
                    self._receive(source, preferred)
                    yield
                    if time.perf_counter() >= end:
                        break
                began = time.perf_counter()
                self._test(threads_, listing)
                testing = time.perf_counter() - began
                yield

    def _receive(self, source: Iterator[list[Array]], preferred: Array) -> None:
        self._arriving, self._run.nodes = True, self._listing_nodes
        batches, self._listing_nodes = next(source, None), self._run.nodes
        if batches is None:
            self._race = None
        for batch in batches or ():
            rows = _stated(batch[self._group.least_images(batch, preferred)], self._sieve.options)
            if len(rows):
                self._waiting.append(rows)
                self._arrived += len(rows)
                self.listed += self._weight(rows)
        self._arriving = False

    def _test(self, threads_: ThreadGroup, listing: bool) -> None:
        wanted = min(self._run.threads, self._arrived - self._tested)
        self._stations += [_Station(self._sieve.new_judge()) for _ in range(wanted - len(self._stations))]
        stations = sorted(self._stations, key=lambda station: station.rows is None)[:wanted]
        hurry = listing and not self._found  # the caller may want just one
        shifts = [partial(station.work, self._waiting, self._judged, hurry) for station in stations]
        try:
            if len(shifts) > 1:
                threads_.round(shifts)
            elif shifts:
                shifts[0]()
        finally:
            self._account(listing)

    def _account(self, listing: bool) -> None:
        while self._judged:
            rows, passes = self._judged.popleft()
            self._tested += len(rows)
            if not passes.any():
                continue
            if listing:
                self._ready.append(
                    np.sort(rows[passes], axis=1) if self._classes else self._orbits(rows[passes])
                )
            else:
                self._run.found = self._found = self._found + self._weight(rows[passes])

    def _weight(self, rows: Array) -> int:
        """For how many solutions these stand."""
        if self._classes or not rows.size:
            return len(rows)
        rows, fixers = np.sort(rows, axis=1), np.ones(len(rows), np.int64)
        for images in self._images[1:]:
            (maybe,) = (rows == images[rows[:, -1:]]).any(axis=1).nonzero()
            fixers[maybe] += (np.sort(images[rows[maybe]], axis=1) == rows[maybe]).all(axis=1)
        return int((len(self._images) // fixers).sum())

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
        at = Snapshot(self._run.working) if self._race is None else self._race.snapshot()
        if at is None or self._arriving:
            return None
        begun = [station.rows for station in self._stations if station.rows is not None]
        arrays = {
            "waiting": _stacked([*begun, *self._waiting]),
            "ready": _stacked(list(self._ready)),
            "listed": np.array([self.listed]),
        }
        return replace(at, found=self._found, layers=arrays)

    def _resume(self, checkpointer: Checkpointer) -> None:
        if len(checkpointer.state.terms) != 2:
            raise checkpointer.damage()
        start, finish = (term.snapshot for term in checkpointer.state.terms)
        self._run.found = self._found = start.found
        self.listed = finish.found
        if (arrays := start.layers) is None:
            return
        if set(arrays) != {"waiting", "ready", "listed"} or arrays["listed"].shape != (1,):
            raise checkpointer.damage()
        for rows, queue in (arrays["waiting"], self._waiting), (arrays["ready"], self._ready):
            if (
                rows.ndim != 2
                or rows.dtype != np.int32
                or ((rows < -1) | (rows >= self._sieve.options)).any()
            ):
                raise checkpointer.damage()
            queue.extend([rows] if len(rows) else [])
        self.listed, self._arrived = int(arrays["listed"][0]), len(arrays["waiting"])


def _pruned(subproblem: Subproblem, group: Group) -> Subproblem:
    """Without the options that are plainly in no solution; of interlocking pieces, that is nearly all."""
    marks = hopeless(subproblem.matrix, subproblem.task, _PRUNING_WORK)
    if marks is None:
        return subproblem
    marks = np.asarray(marks[group.options].any(axis=0))  # whole orbits, so that the group stays
    marks[list(subproblem.task.excluded)] = False
    return subproblem._replace(task=subproblem.task.narrowed(excluded=tuple(marks.nonzero()[0].tolist())))


def _nothing() -> Generator[list[Array], None, None]:
    yield from ()


def _images(group: Group, options: int) -> Array:
    """Of each stated option, and in a last column of -1."""
    return np.hstack([group.options[:, :options], np.full((len(group), 1), -1)]).astype(np.int32)


def _stated(rows: Array, options: int) -> Array:
    """The rows without their fillers, and no wider than they need be."""
    is_stated = (rows >= 0) & (rows < options)
    columns = is_stated.any(axis=0)
    return np.where(is_stated[:, columns], rows[:, columns], -1).astype(np.int32, order="C")


def _stacked(batches: list[Array]) -> Array:
    width = max((rows.shape[1] for rows in batches), default=0)
    padded = [np.pad(rows, ((0, 0), (width - rows.shape[1], 0)), constant_values=-1) for rows in batches]
    return np.vstack([np.zeros((0, width), np.int32), *padded])
