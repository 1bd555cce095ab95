"""See which steering constants the solvers miss.

    python bench/ablate.py [PATTERN]

For each constant whose `path:name` matches, it finds the workloads that reach it, and times a few of them
with the constant changed. Every answer is checked. It needs `fork`, and takes half an hour for all.
"""

import gc
import math
import os
import re
import sys
import time
from collections import defaultdict
from functools import partial
from itertools import chain
from statistics import geometric_mean
from typing import Any

import altering

altering.install()

from constants import Constant  # noqa: E402
from harness import in_child  # noqa: E402
from workloads import Workload, workloads  # noqa: E402

EXTREMES = 0, 1000  # one of these switches a rule off, or takes a price away
MODERATE = 0.25, 4
MOST_WORKLOADS = 4  # for one constant
NOTICED, NOISE_SECONDS = 1.2, 0.005  # a run is slower if it takes so many times as long, and so much more
REPEATS = 2  # for which it must be slower each time
WORST = 3.0  # a run is stopped when it has taken so many times as long
STALE_SECONDS = 10  # after that, the usual time is measured again
COMPILING_SECONDS = 120


class Trials:
    """Each run of a workload is made in a child process, which starts from the same state every time."""

    def __init__(self, workload: Workload) -> None:
        self.workload = workload
        altering.reads.clear()
        altering.set_kernels_aside()
        self._answer = self._ask(workload.make())
        altering.note_kernels()
        self.reads = altering.reads.copy()
        self._problem = workload.make()
        self._usual: dict[bool, tuple[float, float]] = {}  # for a constant of a kernel or not; and since when

    def interest_in(self, constant: Constant) -> int:
        """How busy it keeps the package of the constant."""
        return sum(n for k, n in self.reads.items() if _package(altering.STEERING[k]) == _package(constant))

    def slowdown(self, constant: Constant, factor: float) -> float:
        """The time with the constant changed, over the usual. A slower run is repeated beside a usual one."""
        ratios: list[float] = []
        for _ in range(REPEATS):
            usual = self._usual_seconds(constant, anew=bool(ratios))
            seconds = self._seconds(constant, factor, WORST * usual)
            ratios.append((seconds + NOISE_SECONDS) / (usual + NOISE_SECONDS))
            if ratios[-1] < NOTICED or seconds >= WORST * usual:
                break
        return min(ratios)

    def _usual_seconds(self, constant: Constant, anew: bool) -> float:
        seconds, since = self._usual.get(constant.is_compiled, (0, -math.inf))
        if anew or time.monotonic() > since + STALE_SECONDS:
            seconds = self._seconds(constant, 1, COMPILING_SECONDS)
            self._usual[constant.is_compiled] = seconds, time.monotonic()
        return seconds

    def _seconds(self, constant: Constant, factor: float, cap: float) -> float:
        """The cap if the run is stopped or fails."""
        compiling = COMPILING_SECONDS if constant.is_compiled else 0
        try:
            _, outcome = in_child(partial(self._run, constant, factor, cap), 2 * cap + compiling)
        except EOFError:
            return cap
        if outcome is None:
            return cap
        seconds, answer = outcome
        if answer != self._answer:
            print(f"WRONG ANSWER to {self.workload.name} with {factor} times {constant}")
            return cap
        return float(min(seconds, cap))

    def _run(self, constant: Constant, factor: float, cap: float) -> tuple[float, Any]:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())  # an extreme value may well crash it
        if factor != 1:
            altering.alter(constant, factor)
        if constant.is_compiled:  # a first run compiles and loads the kernels
            self._ask(self.workload.make(), time_limit=2 * cap)
        began = time.process_time()
        answer = self._ask(self._problem, time_limit=cap)
        return time.process_time() - began, answer

    def _ask(self, problem: Any, **settings: Any) -> Any:
        return self.workload.ask(problem, threads=1, memory_limit=1 << 30, **settings)


def _package(constant: Constant) -> str:
    return constant.path.rpartition("/")[0].removesuffix("/kernels")


def chosen(constant: Constant, everything: list[Trials]) -> list[Trials]:
    """Of those that reach it: the ones that use it most, and the ones that keep its package busiest."""
    number = altering.STEERING.index(constant)
    reaching = [each for each in everything if each.reads[number]]
    by_reads = sorted(reaching, key=lambda each: -each.reads[number])
    by_package = sorted(reaching, key=lambda each: -each.interest_in(constant))
    in_turn = dict.fromkeys(chain.from_iterable(zip(by_package, by_reads, strict=True)))
    return list(in_turn)[:MOST_WORKLOADS]


def is_missed(constant: Constant, factor: float, trials: list[Trials]) -> bool:
    """It prints the mean slowdown, or the first that is noticed."""
    ratios = []
    for each in trials:
        ratios.append(each.slowdown(constant, factor))
        if ratios[-1] >= NOTICED:
            print(f"    x{factor}: {ratios[-1]:.1f} on {each.workload.name[:50]}")
            return True
    print(f"    x{factor}: not missed, {geometric_mean(ratios):.2f} on {len(ratios)}")
    return False


def verdict(constant: Constant, trials: list[Trials]) -> str:
    if not trials:
        return "not reached"
    if not all(is_missed(constant, factor, trials) for factor in EXTREMES):
        return "dispensable"
    return "tight" if any(is_missed(constant, factor, trials) for factor in MODERATE) else "loose"


def main() -> None:
    time.perf_counter = time.process_time  # so that the scheduler is not misled by a busy machine
    pattern, verdicts = "".join(sys.argv[1:2]), defaultdict(list)
    everything = [Trials(workload) for workload in workloads()]
    altering.reload_kernels()
    gc.freeze()  # or a child would spend its time copying pages for the collector
    # Those of kernels come last, since each change of one is compiled.
    for constant in sorted(altering.STEERING, key=lambda each: each.is_compiled):
        if re.search(pattern, f"{constant.path}:{constant.name}"):
            print(constant, flush=True)
            word = verdict(constant, chosen(constant, everything))
            print("   ", word, flush=True)
            verdicts[word].append(constant)
    print(", ".join(f"{len(constants)} {word}" for word, constants in verdicts.items()))


if __name__ == "__main__":
    main()
