"""The frontier engine's attempt."""

from __future__ import annotations

from contextlib import closing
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from dlx.engines.frontier.sizes import SIZES
from dlx.model.matrix import Matrix
from dlx.protocol import Engine, EngineAttempt, Question, Verb
from dlx.runtime import TUNING, Refusal, Snapshot, Steps, prices, too_large
from dlx.scheduling import Kind

if TYPE_CHECKING:
    from dlx.engines.frontier.layered import LayeredWork


class SweepAttempt(EngineAttempt):
    kind = Kind.SWEEP
    is_plain = True  # unless its states hold more than a count; those are neither saved nor spread
    wants_orders = True  # unless it has an order of its own

    def __init__(self, question: Question) -> None:
        entries = len(question.matrix.items)
        ordering = question.subproblem.prepared.ordering_work
        super().__init__("frontier", question, prices.START + prices.SORTED_ENTRY * entries + ordering)
        self.warm_up = TUNING.slice  # its first layers soon tell
        self.saves = self.is_plain and question.verb is Verb.COUNT
        self.resumes = self.saves and bool(question.resumed and question.resumed.layers)
        if self.resumes:
            self.next_cost = self.warm_up = 0
        self.numbers = np.zeros(0, np.int64)  # the old number of each option that is swept
        self._layered: LayeredWork | None = None

    def steps(self) -> Steps[None]:
        from dlx.engines.frontier.memory import TooWide

        self.work, self.next_cost = self.next_cost, 0
        if (smaller := self.question.subproblem.restricted()) is None:
            return
        matrix, self.numbers = smaller
        layered, run = self._begun(matrix), self.question.run
        if self.question.verb is Verb.COUNT:
            is_copied = self.saves and (run.checkpoint is not None or run.client is not None)
            layered.consumes = not is_copied
        if self.saves:
            layered.client, layered.results, layered.on_cluster = run.client, run.results, self.on_cluster
            layered.task_threads = run.settings.get("threads") or 1
            if run.client is not None and run.engine == self.engine:
                layered.spread_from = 8 * SIZES.least_part
        if self.wants_orders and matrix is self.question.matrix:
            layered.orders = self.question.subproblem.prepared.orders
        try:
            if self.resumes and self.question.resumed and self.question.resumed.layers:
                layered.restore(self.question.resumed.layers)
                self.question.resumed = replace(self.question.resumed, layers=None)
            self._layered, work = layered, layered.work
            with closing(layered.steps()) as steps:
                for _ in steps:
                    self.work += (layered.work - work) // layered.workers
                    self.nodes, work = layered.nodes, layered.work
                    if self.question.verb is Verb.LIST and (layered.count or 0) > TUNING.rival_solutions:
                        raise Refusal(self.engine, f"it lists at most {TUNING.rival_solutions} solutions")
                    yield
                    layered.allow(self.threads, self.memory_limit)
                    layered.on_cluster = self.on_cluster
        except TooWide as short:
            self._layered = None
            raise too_large(self.engine, short.needed, self.question.run.memory_limit) from None
        assert layered.count is not None
        self.found, self.nodes = layered.count, layered.nodes
        self.deliver([options.tolist() for options in layered.solutions], self.numbers)

    def _begun(self, matrix: Matrix) -> LayeredWork:
        question, means = self.question, {"threads": self.threads, "memory_limit": self.memory_limit}
        if question.verb is Verb.COUNT:
            from dlx.engines.frontier.sweep import Sweep

            return Sweep(matrix, list(question.group.items), **means)
        from dlx.engines.frontier.finder import Finder
        from dlx.engines.frontier.sampler import Sampler

        if question.verb is Verb.FIRST:
            return Finder(matrix, list(question.group.items), question.chance(), **means)
        draws = question.draws if question.verb is Verb.SAMPLE else None
        return Sampler(matrix, draws, question.chance(), **means)

    @property
    def work_left(self) -> float | None:
        layered = self._layered
        return layered.work_left / layered.workers if layered and layered.nodes else None

    @property
    def at_least(self) -> bool:
        return self._layered is None or self._layered.at_least

    @property
    def fraction(self) -> float:
        return self._layered.fraction if self._layered else 0.0

    @property
    def peak_bytes(self) -> int:
        return self._layered.peak_bytes if self._layered and not self._layered.client else 0

    @property
    def bytes(self) -> int:
        return self._layered.bytes if self._layered else 0

    def snapshot(self) -> Snapshot | None:
        if not self.saves:
            return None
        stored = self.question.resumed.layers if self.question.resumed else None
        layers = self._layered.snapshot() if self._layered else stored
        return Snapshot(self.engine, layers=layers) if layers else None


class FrontierEngine(Engine):
    name, verbs = "frontier", frozenset([Verb.COUNT, Verb.FIRST, Verb.LIST, Verb.SAMPLE])

    def attempts(self, question: Question) -> list[EngineAttempt]:
        return [SweepAttempt(question)]


ENGINE = FrontierEngine()
