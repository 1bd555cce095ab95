"""A depth-first search as an attempt: it estimates its tree, plans, and works through the tasks."""

import logging
import math
from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import closing

from dlx.model.matrix import Task
from dlx.protocol import EngineAttempt, Question, Request, SpaceAttempt, Verb
from dlx.runtime import TUNING, Snapshot, Steps, WeightedTask
from dlx.scheduling import Kind
from dlx.search.forecast import Forecast, expected_work
from dlx.search.method import Method
from dlx.search.planning import Planner
from dlx.search.pool import Pool, TaskPool
from dlx.search.tree_estimate import TreeEstimate

log = logging.getLogger("dlx")


class TreeSearch(SpaceAttempt):
    """A search of any space that has cursors. It gets threads, forecasts, snapshots and clusters here.

    Invariant: `found` and the solutions of the open tasks, by their weights, make up the answer.
    """

    kind = Kind.SEARCH
    saves = splits = True

    def __init__(
        self, engine: str, question: Request, set_up: int, methods: Callable[[], Iterator[Method]], root: Task
    ) -> None:
        super().__init__(engine, question, set_up)
        resumed = question.resumed if question.resumed and question.resumed.tasks else None
        self.tasks = list(resumed.tasks) if resumed else [WeightedTask(root)]
        self.found, self._fraction_before = (resumed.found, resumed.fraction) if resumed else (0, 0.0)
        self.plan: TreeEstimate | None = None
        self._methods, self.resumes = methods, resumed is not None
        self._forecast: Forecast | None = None
        self._pool: TaskPool | None = None  # it has the tasks that were taken out of `tasks`
        self._searched = 0  # the work of all threads since the plan was made
        self._broken = False  # some tasks are unaccounted for

    def steps(self) -> Steps[None]:
        methods, verb = self._methods(), self.question.verb
        method = next(methods)
        self.work, self.next_cost = self.work + max(self.next_cost, method.set_up), 0
        if self.question.lists:  # the first solutions should not wait for a plan
            unplanned: float = TUNING.warm_up if verb is Verb.FIRST else TUNING.slice
            if method.depth > TUNING.deep_search:
                unplanned = math.inf
            if (yield from self._search(method, self._taken(), unplanned)):
                return
        yield from self._make_plan(method, methods)
        assert self.plan is not None
        yield from self._carry_out(self.plan)

    def _carry_out(self, plan: TreeEstimate) -> Steps[None]:
        yield from self._search(plan.method, self._taken())

    @abstractmethod
    def _make_plan(self, method: Method, others: Iterator[Method]) -> Steps[None]:
        """Choose among the methods, and set `plan` and `_forecast`."""

    def _best_estimate(self) -> TreeEstimate | None:
        """Of the plans that it has looked at so far."""
        return None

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
                    yield from self._update_forecast()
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

    def _update_forecast(self) -> Steps[None]:
        if self._forecast and (budget := self._forecast.budget(self._searched, self._workers)):
            yield from self.metered(self._forecast.look(self._searched, budget, self.open_tasks))

    def _moved_to_cluster(self, pool: Pool, method: Method) -> TaskPool:
        from dlx.search.cluster import ClusterPool

        with closing(pool):
            return ClusterPool(self.question.run.client, method, pool.open_tasks(), self.question.lists)

    def _round(self, pool: TaskPool) -> bool:
        # Short rounds at first, since another attempt may yet take the lead.
        threads = self.threads if self._searched > TUNING.worth_threads else 1
        self._broken = isinstance(pool, Pool)
        gain = pool.round(threads, min(self._searched / 4e9, TUNING.round_seconds))
        self._broken = False
        self.found += gain.found
        self.nodes += gain.nodes
        self.work += gain.work // pool.workers
        self._searched += gain.work
        self.batches += gain.batches
        return pool.done

    @property
    def _workers(self) -> int:
        return max(self.threads, self._pool.workers if self._pool else 1)

    def open_tasks(self) -> list[WeightedTask]:
        return (self._pool.open_tasks() if self._pool else []) + self.tasks

    @property
    def work_left(self) -> float | None:
        plan = self._best_estimate()
        if self._forecast is not None:
            left = self._forecast.left(self._searched)
        elif plan is not None and plan.work:
            left = expected_work(plan)
        else:
            return None
        return min(left, TUNING.endless) / self._workers

    @property
    def at_least(self) -> bool:
        if self._forecast is not None:
            return self._forecast.at_least
        plan = self._best_estimate()
        return not (plan and plan.sound)

    @property
    def errs_either_way(self) -> bool:
        """Random probes do, unless one was broken off."""
        estimate = self._forecast or self._best_estimate()
        return estimate is not None and estimate.complete

    @property
    def fraction(self) -> float:
        left = self._forecast.left(self._searched) if self._forecast else math.inf
        before = self._fraction_before
        return before + (1 - before) * self._searched / (self._searched + left + 1)

    def snapshot(self) -> Snapshot | None:
        if self._broken or not (self.resumes or self.nodes):
            return None
        return Snapshot(self.engine, self.found, tuple(self.open_tasks()), fraction=self.fraction)


class Search(TreeSearch, EngineAttempt):
    """An engine's search of a matrix. It plans the order of the items, and which item to hold."""

    def __init__(
        self, engine: str, question: Question, set_up: int, methods: Callable[[], Iterator[Method]]
    ) -> None:
        super().__init__(engine, question, set_up, methods, question.subproblem.task)
        self._planner: Planner | None = None

    def _make_plan(self, method: Method, others: Iterator[Method]) -> Steps[None]:
        question = self.question
        # A held item gives weights to the tasks, which a listing cannot use.
        whole = not self.resumes and question.verb is not Verb.LIST
        planner = self._planner = Planner(question, method, () if whole else self.tasks)
        first = yield from self.metered(planner.first_estimate())
        if question.verb is Verb.FIRST:
            # A held item shortens the proof that there is no solution, but may put off the first one.
            self.plan = first
            plain = first.work if first.complete else math.inf
            if plain > TUNING.warm_up and (yield from self._search(method, self._taken(), plain)):
                return
        self.next_cost = planner.discovery_work()
        yield
        if planner.discovery_work():  # unless a rival has done it meanwhile
            question.discover()
            log.debug("symmetries found: %d", len(question.group))
            self.work += self.next_cost
        self.next_cost = 0
        self.plan = yield from self.metered(planner.refine(others))
        self.tasks, self._searched = list(self.plan.tasks), 0
        self._forecast = Forecast(self.plan, question.lists)

    def _best_estimate(self) -> TreeEstimate | None:
        if self._planner is None or self._planner.outdated or self.next_cost:
            return None
        return self._planner.best
