"""Two Dask workers against two threads, and a simulation of many more cores.

Usage: python bench/scaling.py. It needs the cluster extra, and listens on 127.0.0.1 only.
"""

import heapq
import random
import time
from contextlib import closing
from functools import partial

import problems
from distributed import Client, LocalCluster
from harness import timed

import dlx
import puzzles
from dlx.engines import registry
from dlx.model.matrix import Task
from dlx.protocol import Question, Verb
from dlx.runtime.run import Run
from dlx.runtime.state import WeightedTask
from dlx.search.method import Method
from dlx.search.planning import Planner
from dlx.search.pool import Pool
from dlx.search.sampling import branches
from dlx.search.tree_estimate import TreeEstimate

QUEENS, QUEENS_COUNT = 17, 95815104  # OEIS A000170
TIMED_TASKS = 1000


def compare_with_threads() -> float:
    """Returns the time that Dask needs for each call."""
    local = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )
    with local, Client(local) as client:
        problems.queens(14).problem().count(engine="bits", cluster=client)  # warms the workers up
        count = partial(problems.queens(QUEENS).problem().count, engine="bits")
        workers, by_workers = timed(partial(count, cluster=client))
        calls, _ = timed(lambda: client.gather([client.submit(abs, k) for k in range(500)]))
    threads, by_threads = timed(partial(count, threads=2))
    assert by_workers == by_threads == QUEENS_COUNT
    print(f"{QUEENS} queens: threads {threads:.1f} s, workers {workers:.1f} s, {threads / workers:.0%}")
    return calls / 500


def task_length(method: Method, task: Task) -> float:
    with closing(Pool(method, [WeightedTask(task)])) as pool:
        began = time.perf_counter()
        while not pool.done:
            pool.round()
        return time.perf_counter() - began


def planned(problem: dlx.Problem) -> TreeEstimate:
    question = Question(Verb.COUNT, Run({"engine": "scan"}), subproblem=problem.space.subproblem)
    planner = Planner(question, registry.engine("scan").method(question.subproblem.prepared))
    sum(planner.first_estimate())
    sum(planner.refine(iter(())))
    return planner.best


def simulate(per_call: float) -> None:
    """Tasks go from one queue to the next free core, one call at a time. No task is split again."""
    problem = puzzles.Packing("9x10", "one-sided-pentominoes").problem
    planned(problem)  # warms it up
    planning, plan = timed(partial(planned, problem))
    tasks = [task for task, _ in plan.tasks]
    while len(tasks) < 30_000:
        tasks = [branch for task in tasks for branch, _ in branches(problem.space.subproblem.matrix, task)]
    chance = random.Random(1)
    measured = [task_length(plan.method, task) for task in chance.sample(tasks, TIMED_TASKS)]
    lengths = chance.choices(measured, k=len(tasks))
    print(f"one-sided pentominoes 9×10: {len(tasks)} tasks, of which {TIMED_TASKS} were timed")
    print(f"{sum(lengths):.0f} s in all, the longest {max(lengths):.2f} s")
    print(f"planning {planning:.2f} s, each call to Dask {per_call * 1000:.1f} ms")
    for cores in (64, 1024):
        speedups = []
        for cost in (0, per_call):
            free = [planning] * cores
            for number, length in enumerate(lengths):
                heapq.heapreplace(free, max(free[0], planning + number * cost) + length)
            speedups.append((planning + sum(lengths)) / max(free))
        print(f"simulated on {cores} cores: {speedups[0]:.0f}×, with the calls {speedups[1]:.0f}×")


if __name__ == "__main__":
    simulate(compare_with_threads())
