"""Recording what each attempt at a problem does alone, and replaying that under the real scheduler.

A replay takes milliseconds and is the same every time, so that many policies can be compared on a busy
machine. It leaves out what attempts gain from each other, such as symmetries that one of them has found.
"""

import itertools
import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import NamedTuple

import dlx
from dlx.portfolio.entry import portfolio_for
from dlx.protocol import EngineAttempt, Question, Verb
from dlx.runtime import OutOfMemory, Refusal, Run, Steps
from dlx.scheduling import Attempt, Job, Kind, Scheduler, Stage

MEMORY_LIMIT = 2 << 30
_OVERTIME = 3  # the losers are recorded for so many times as long as the winner
_HOPELESS = 30  # in a count, one that forecasts so many times its time so far gets a sixth as much


class Step(NamedTuple):
    """The CPU time of a step, and the facts that the attempt reported after it."""

    seconds: float
    work: int
    found: int
    gains: int
    next_cost: int
    stage: Stage
    work_left: float | None
    at_least: bool
    errs_either_way: bool
    bytes: int
    peak_bytes: int

    @classmethod
    def of(cls, attempt: Attempt, seconds: float) -> "Step":
        return cls(seconds, *(getattr(attempt, name) for name in cls._fields[1:]))


@dataclass
class Trace:
    name: str
    engine: str | None  # the engine under whose name it runs too, if any
    kind: Kind
    warm_up: int
    steps: list[Step] = field(default_factory=list)  # the first stands for the time before it began
    finished: bool = False
    failed: bool = False
    seconds: float = 0.0


class Recording(NamedTuple):
    job: Job
    traces: list[Trace]


def record(make: Callable[[], dlx.Problem], verb: Verb, most_seconds: float) -> Recording:
    """The attempts of `auto` take even turns, each at a copy of the problem, until one has ended."""
    with Run({"threads": 1, "memory_limit": MEMORY_LIMIT}) as run, ExitStack() as stack:
        portfolio = portfolio_for(Question(verb, run, subproblem=make().space.subproblem))
        attempts = [attempt for attempt in portfolio.enter_all() if attempt.ready]
        running = []
        for name in (attempt.name for attempt in attempts):
            rivals = portfolio_for(Question(verb, run, subproblem=make().space.subproblem)).enter_all()
            attempt = next(each for each in rivals if each.name == name)
            running.append(_Recorder(attempt))
            stack.callback(running[-1].steps.close)
        traces, end = [recorder.trace for recorder in running], most_seconds
        while running := [each for each in running if each.is_running and each.weighed_seconds < end]:
            recorder = min(running, key=lambda each: each.weighed_seconds)
            recorder.step()
            if recorder.trace.finished:
                end = min(end, _OVERTIME * max(recorder.trace.seconds, 0.05))
        return Recording(portfolio.job, traces)


class _Recorder:
    def __init__(self, attempt: EngineAttempt) -> None:
        attempt.memory_limit = MEMORY_LIMIT // 2
        engine = None if attempt.kind in (Kind.COMPOUND, Kind.RELAXING) else attempt.engine
        self.trace = Trace(attempt.name, engine, attempt.kind, attempt.warm_up, [Step.of(attempt, 0)])
        self.steps, self._attempt = attempt.steps(), attempt

    @property
    def is_running(self) -> bool:
        return not (self.trace.finished or self.trace.failed)

    @property
    def weighed_seconds(self) -> float:
        attempt = self._attempt
        if attempt.stage is not Stage.WORKING:  # it would lead, for however long
            return self.trace.seconds / 10
        is_hopeless = (attempt.work_left or 0) > _HOPELESS * attempt.work
        return self.trace.seconds * (6 if is_hopeless and attempt.question.verb is Verb.COUNT else 1)

    def step(self) -> None:
        """Short steps are joined, up to a small part of the time so far."""
        trace, began = self.trace, time.process_time()
        try:
            while True:
                trace.finished = next(self.steps, True) is True
                seconds = time.process_time() - began
                if trace.finished or self._attempt.next_cost or seconds > trace.seconds / 50:
                    break
        except (Refusal, OutOfMemory):
            trace.failed = True
        trace.steps.append(Step.of(self._attempt, time.process_time() - began))
        trace.seconds += trace.steps[-1].seconds


class _Replayed(Attempt):
    """A trace that was cut short goes on for ever, with a forecast that grows with its time."""

    def __init__(self, trace: Trace, replay: "Replay") -> None:
        super().__init__(trace.name)
        self.kind, self.warm_up = trace.kind, trace.warm_up
        self._trace, self._replay = trace, replay
        self._report(trace.steps[0])

    def _report(self, step: Step) -> None:
        self._step = step
        self.work, self.found, self.gains = step.work, step.found, step.gains
        self.next_cost, self.stage = step.next_cost, step.stage

    def steps(self) -> Steps[None]:
        trace = self._trace
        further = () if trace.finished or trace.failed else self._further_steps()
        for step in itertools.chain(trace.steps[1:], further):
            self._replay.seconds += step.seconds
            self._report(step)
            yield
        if trace.failed:
            raise Refusal(self.name, "so it did when it was recorded")

    def _further_steps(self) -> Iterator[Step]:
        last = self._trace.steps[-1]
        for count in itertools.count(1):
            scale = 1 + count / 50
            yield last._replace(
                seconds=self._trace.seconds / 50,
                work=int(last.work * scale),
                work_left=last.work_left and last.work_left * scale,
                next_cost=0,
            )

    @property
    def ready(self) -> bool:
        return self.kind is not Kind.RELAXING or not self._replay.found

    @property
    def work_left(self) -> float | None:
        return self._step.work_left

    @property
    def at_least(self) -> bool:
        return self._step.at_least

    @property
    def errs_either_way(self) -> bool:
        return self._step.errs_either_way

    @property
    def bytes(self) -> int:
        return self._step.bytes

    @property
    def peak_bytes(self) -> int:
        return self._step.peak_bytes


class Replay(Scheduler[Attempt]):
    """Of all the attempts, or of those that a named engine makes."""

    def __init__(self, recording: Recording, engine: str | None = None) -> None:
        traces = [trace for trace in recording.traces if engine in (None, trace.engine)]
        clock = None if recording.job.wants_one else lambda: self.seconds
        super().__init__((_Replayed(trace, self) for trace in traces), clock)
        self.memory_limit, self.seconds, self._job = MEMORY_LIMIT, 0.0, recording.job

    @property
    def job(self) -> Job:
        return self._job._replace(has_solution=self.found > 0)

    def finish(self, most_seconds: float = math.inf) -> float:
        """The seconds until the job is done."""
        for _ in self.steps():
            if self.seconds > most_seconds:
                break
        return self.seconds
