"""Timing one solver on one problem, with its answer checked."""

import multiprocessing
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

import dlx
from dlx.limits import Limits

_REPEAT_SECONDS = 1.5  # a quick run is repeated for about this long, and its best time kept
_MOST_ROUNDS = 15


@dataclass(frozen=True)
class Answer:
    count: int
    nodes: int | None = None
    engine: str | None = None


@dataclass(frozen=True)
class Timing:
    seconds: float
    answer: Answer | None  # None if it ran past its cap of `seconds`

    def __str__(self) -> str:
        digits = f"{self.seconds * 1000:.3g} ms" if self.seconds < 0.9995 else f"{self.seconds:.3g} s"
        return digits if self.answer else f"past {digits}"


@dataclass
class Results:
    timings: dict[tuple[str, str], Timing] = field(default_factory=dict)  # by problem and solver
    notes: dict[str, list[list[str]]] = field(default_factory=dict)  # further tables, by title


RESULTS = Results()


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    result = call()
    return time.perf_counter() - began, result


def ours(verb: Callable[..., int], **settings: Any) -> Answer:
    """A count on one thread, unless the settings say otherwise."""
    reports: list[dlx.Progress] = []
    count = verb(**{"threads": 1, "progress": reports.append, **settings})
    return Answer(count, reports[-1].nodes, reports[-1].engine)


def measure(
    benchmark: Any, problem: str, solver: str, run: Callable[[], Answer], expected: int | None
) -> Timing:
    """Without `expected`, the count must agree with the other solvers of the problem.

    The first run warms up whatever is compiled or cached. It is the measurement only where it is slow, and
    did not compile. A run may raise dlx.Stopped at its cap.
    """
    began = time.perf_counter()
    try:
        with Limits() as uncompiled:
            answer = run()
    except dlx.Stopped:
        answer = None
    seconds = time.perf_counter() - began
    compiled = seconds - uncompiled.seconds > 0.01
    if answer is not None and (compiled or seconds < _REPEAT_SECONDS):
        rounds = min(max(int(_REPEAT_SECONDS / seconds), 3 if seconds < 1 or compiled else 2), _MOST_ROUNDS)
        answer = benchmark.pedantic(run, rounds=rounds)
        seconds = benchmark.stats["min"]
    else:
        benchmark.disabled = True  # the one run is made, and another would double the wait
        benchmark.pedantic(lambda: None)
        seconds = seconds if answer else round(seconds)
    if answer is not None:
        others = [t.answer.count for (name, _), t in RESULTS.timings.items() if name == problem and t.answer]
        assert all(answer.count == count for count in ([expected] if expected is not None else others))
    timing = RESULTS.timings[problem, solver] = Timing(seconds, answer)
    return timing


class Race(NamedTuple):
    """One problem, and the seconds of `auto` and of a peer in C."""

    name: str
    answer: int
    ours: float
    theirs: float


def built(source: str, folder: Path) -> Path:
    """The program of a C file beside this one."""
    program, path = folder / Path(source).stem, Path(__file__).with_name(source)
    subprocess.run(["cc", "-O3", "-march=native", "-o", program, path], check=True)
    return program


def note_races(title: str, source: str, races: list[Race]) -> None:
    table = RESULTS.notes[title] = [["Problem", "Answer", "auto", source, "Speed-up"]]
    for name, answer, ours, theirs in races:
        times = (str(Timing(seconds, Answer(answer))) for seconds in (ours, theirs))
        table.append([name, f"{answer:,}", *times, f"{theirs / ours:.3g}×"])
    mean = geometric_mean(race.theirs / race.ours for race in races)
    table.append(["Geometric mean", "", "", "", f"{mean:.3g}×"])


def in_child(run: Callable[[], Any], cap: float) -> tuple[float, Any]:
    """The time and result of a call that cannot be interrupted; the cap and None if it takes longer."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(timed(run)))
    child.start()
    theirs.close()  # so that a crash is an error here, not a slow run
    try:
        outcome: tuple[float, Any] = ours.recv() if ours.poll(cap) else (cap, None)
        return outcome
    finally:
        child.kill()
        child.join()
