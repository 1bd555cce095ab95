"""A depth-first search as an attempt: it estimates its tree, plans, and works through the tasks."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace

from dlx.protocol import Attempt, Question, Verb
from dlx.runtime.state import Snapshot, WeightedTask
from dlx.runtime.threads import Steps
from dlx.runtime.tuning import TUNING
from dlx.search.evidence import Evidence
from dlx.search.forecast import Gauge, expected_work
from dlx.search.method import Method
from dlx.search.planning import Metered, Planner, Result
from dlx.search.pool import Pool, TaskPool
from dlx.search.tree_estimate import TreeEstimate

log = logging.getLogger("dlx")


class Search(Attempt):
    """Invariant: `found` and the solutions of the open tasks, by their weights, make up the answer."""

    saves = True

    def __init__(
        self, engine: str, question: Question, set_up: int, methods: Callable[[], Iterator[Method]]
    ) -> None:
        super().__init__(engine, question, set_up)
        resumed = question.resumed if question.resumed and question.resumed.tasks else None
        self.tasks = list(resumed.tasks) if resumed else [WeightedTask(question.subproblem.task)]
        self.found, self._fraction_before = (resumed.found, resumed.fraction) if resumed else (0, 0.0)
        self.plan: TreeEstimate | None = None
        if question.verb is Verb.FIRST:
            self.patience = TUNING.search_patience
        self._methods, self.resumes = methods, resumed is not None
        self._evidence = Evidence.of(question)
        self._planner: Planner | None = None
        self._gauge: Gauge | None = None
        self._pool: TaskPool | None = None  # it has the tasks that were taken out of `tasks`
        self._searched = 0  # the work of all threads since the plan was made
        self._broken = False  # some tasks are unaccounted for

    def successor(self, other: Search) -> Search:
        """A search by this engine of all that the other has left."""
        question = replace(self.question, resumed=other.snapshot())
        return type(self)(self.engine, question, 0, self._methods)

    def steps(self) -> Steps[None]:
        methods, verb = self._methods(), self.question.verb
        method = next(methods)
        self.work, self.next_cost = self.work + max(self.next_cost, method.set_up), 0
        if self.question.lists:  # the first solutions should not wait for a plan
            unplanned: float = TUNING.unplanned_solve if verb is Verb.FIRST else TUNING.slice
            if method.matrix.depth > TUNING.deep_search:
                unplanned = math.inf
            if (yield from self._search(method, self._taken(), unplanned)):
                return
        yield from self._make_plan(method, methods)
        assert self.plan is not None
        yield from self._carry_out(self.plan)

    def _carry_out(self, plan: TreeEstimate) -> Steps[None]:
        yield from self._search(plan.method, self._taken())

    def _make_plan(self, method: Method, others: Iterator[Method]) -> Steps[None]:
        question = self.question
        # A held item gives weights to the tasks, which a listing cannot use.
        whole = not self.resumes and question.verb is not Verb.LIST
        planner = self._planner = Planner(question, method, () if whole else self.tasks)
        glance = yield from self._metered(planner.first_estimate())
        if question.verb is Verb.FIRST:
            # A held item shortens the proof that there is no solution, but may put off the first one.
            self.plan = glance
            plain = glance.work / 3 if glance.complete and glance.work < TUNING.long_search else math.inf
            if plain > TUNING.unplanned_solve and (yield from self._search(method, self._taken(), plain)):
                return
        self.next_cost = planner.discovery_work()
        yield
        if planner.discovery_work():  # unless a rival has done it meanwhile
            question.discover()
            log.debug("symmetries found: %d", len(question.group))
            self.work += self.next_cost
        self.next_cost = 0
        self.plan = yield from self._metered(planner.refine(others))
        self.tasks, self._searched = list(self.plan.tasks), 0
        self._gauge = Gauge(self.plan, question.lists)

    def _metered(self, steps: Metered[Result]) -> Steps[Result]:
        with closing(steps):
            while True:
                try:
                    self.work += next(steps)
                except StopIteration as end:
                    result: Result = end.value
                    return result
                yield

    def _taken(self) -> list[WeightedTask]:
        tasks, self.tasks = self.tasks, []
        return tasks

    def _search(self, method: Method, tasks: list[WeightedTask], most_work: float = math.inf) -> Steps[bool]:
        """Returns whether the tasks are done with. If not, what is left of them is back in `tasks`."""
        end, finished, found = self.work + most_work, False, self.found
        pool: TaskPool = Pool(method, tasks, self.question.lists)
        try:
            while not finished and self.work < end:
                self._pool = pool
                if self.on_cluster and isinstance(pool, Pool):
                    pool = self._pool = self._moved_to_cluster(pool, method)
                finished = self._round(pool)
                if self.batches and self.question.verb is Verb.FIRST:
                    return True
                if not finished:
                    yield
                    yield from self._gauged()
            if finished or (self.question.lists and self.found > found):
                self.tasks, self._pool = self.open_tasks(), None
            else:  # a short try is quicker made again than cut into tasks
                self.tasks, self._pool, self.found = tasks, None, found
        finally:
            if self._pool is not None:  # cut short; only a checkpoint will still ask for the tasks
                self._broken |= self.question.run.checkpoint is None
                self.tasks, self._pool = [] if self._broken else self.open_tasks(), None
            pool.close()
        return finished

    def _gauged(self) -> Steps[None]:
        if self._gauge and (budget := self._gauge.budget(self._searched, self._workers)):
            yield from self._metered(self._gauge.look(self._searched, budget, self.open_tasks))

    def _moved_to_cluster(self, pool: Pool, method: Method) -> TaskPool:
        from dlx.search.cluster import ClusterPool

        with closing(pool):
            return ClusterPool(self.question.run.client, method, pool.open_tasks(), self.question.lists)

    def _round(self, pool: TaskPool) -> bool:
        # Short rounds at first, since the race is still being decided.
        threads = self.threads if self._searched > TUNING.worth_threads else 1
        self._broken = isinstance(pool, Pool)
        gain = pool.round(threads, min(self._searched / 4e9, TUNING.round_seconds))
        self._broken = False
        self.found, self.nodes = self.found + gain.found, self.nodes + gain.nodes
        self.work, self._searched = self.work + gain.work // pool.workers, self._searched + gain.work
        self.batches += gain.batches
        self._evidence.record(gain.work, self._searched, self.plan if self._gauge else None)
        return pool.done

    @property
    def _workers(self) -> int:
        return max(self.threads, self._pool.workers if self._pool else 1)

    def open_tasks(self) -> list[WeightedTask]:
        return (self._pool.open_tasks() if self._pool else []) + self.tasks

    @property
    def work_left(self) -> float:
        gauge, planner, evidence = self._gauge, self._planner, self._evidence
        if gauge is not None:
            own = gauge.left(self._searched)
        elif planner and planner.best and planner.best.work and not (planner.outdated or self.next_cost):
            own = expected_work(planner.best)
        else:
            return max(evidence.least_unseen, evidence.least_left) or math.inf
        left = max(min(own, TUNING.endless), evidence.least_left) / self._workers
        return max(left, TUNING.guess_patience * self.work, evidence.least_unseen) if self.guessing else left

    @property
    def guessing(self) -> bool:
        """A probe that was broken off tells only that the tree is much larger than what was seen."""
        source = self._gauge or (self._planner and self._planner.best)
        return not (source and source.complete)

    @property
    def at_least(self) -> bool:
        if self._gauge is not None:
            return self._gauge.at_least or self._evidence.least_left > 0
        return not (self._planner and self._planner.best and self._planner.best.sound)

    @property
    def fraction(self) -> float:
        left = self._gauge.left(self._searched) if self._gauge else math.inf
        before = self._fraction_before
        return before + (1 - before) * self._searched / (self._searched + left + 1)

    def snapshot(self) -> Snapshot | None:
        if self._broken or not (self.resumes or self.nodes):
            return None
        return Snapshot(self.engine, self.found, tuple(self.open_tasks()), fraction=self.fraction)
