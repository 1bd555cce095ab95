"""The scheduler for the attempts at one request: its progress and checkpoints."""

import logging
import math
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from functools import cached_property

import numpy as np

from dlx.native import cache
from dlx.protocol import Question, Request, SpaceAttempt, Verb
from dlx.runtime import Snapshot, Steps
from dlx.scheduling import Job, Scheduler, policy
from dlx.scheduling.account import Account

log = logging.getLogger("dlx")

_FEW_CLASHES = 64  # for each option of a sparse matrix
_MANY_ITEMS = 250  # a matrix with fewer seldom falls apart


class Portfolio(Scheduler[SpaceAttempt]):
    """Only a count goes by the clock: solutions must repeat."""

    def __init__(self, question: Request, attempts: Iterable[SpaceAttempt]) -> None:
        super().__init__(attempts, question.run.clock.now if question.verb is Verb.COUNT else None)
        self.question, self.engine = question, question.run.engine

    @property
    def job(self) -> Job:
        question = self.question
        return Job(
            wants_one=question.verb is Verb.FIRST,
            has_costs=question.verb is Verb.CHEAPEST,
            is_sparse=self._is_sparse,
            is_large=isinstance(question, Question) and question.matrix.item_count > _MANY_ITEMS,
            has_solution=self.found > 0,
            has_checkpoint=question.run.checkpoint is not None,
        )

    @cached_property
    def _is_sparse(self) -> bool:
        if not isinstance(self.question, Question):
            return False
        matrix = self.question.matrix
        has_few_clashes = matrix.degrees @ matrix.degrees <= _FEW_CLASHES * matrix.option_count
        is_mostly_constraints = 3 * np.count_nonzero(matrix.low) < matrix.item_count
        return bool(has_few_clashes or is_mostly_constraints or matrix.colors.any())

    def enter(self, attempt: SpaceAttempt) -> None:
        # Counted work must repeat, so only the clock may know what is in the cache.
        if self._now and attempt.warm_up and attempt.kernels:
            attempt.must_compile = not cache.has_any(attempt.kernels)
        super().enter(attempt)

    def finish(self, pause: Callable[[], None] | None = None) -> SpaceAttempt:
        """Run to the end, and return the winner. `pause` is called between steps."""
        with closing(self.reported_steps()) as steps:
            for _ in steps:
                if self.winner is None:
                    (pause or self.question.run.check)()
        assert self.winner is not None
        return self.winner

    def reported_steps(self) -> Steps[None]:
        """The steps of the outermost portfolio, which has all the run's means, and keeps its statistics."""
        run = self.question.run
        nodes, self.threads, self.memory_limit = run.nodes, run.threads, run.memory_limit
        self.on_cluster = run.cluster is not None
        try:
            with closing(self.steps()) as steps:
                for _ in steps:
                    run.working, run.nodes = self.engine, nodes + self.nodes
                    yield
        finally:
            self.log_accounts()

    def _settle(self, account: Account[SpaceAttempt]) -> None:
        super()._settle(account)
        self.question.has_solution |= self.found > 0

    def _equip(self, account: Account[SpaceAttempt], threads: int) -> None:
        # Threads blur the counted work, and the draws of a seed should not depend on how many there are.
        if self.question.verb is Verb.SAMPLE and not self._is_ahead(account):
            threads = 1
        super()._equip(account, threads)
        account.attempt.on_cluster = self.on_cluster and self._is_ahead(account)

    def _is_ahead(self, account: Account[SpaceAttempt]) -> bool:
        is_alone = self._all_entered and len(self.accounts) == 1
        return is_alone or policy.is_ahead(account, self.accounts, self.job)

    @property
    def fraction(self) -> float:
        """A lower bound on the time left would show too much progress, and a bar cannot go back."""
        if sure := [account.attempt.fraction for account in self.accounts if policy.is_sure(account)]:
            return max(sure)
        account = self.favourite
        return min(account.attempt.fraction, account.spent / (account.spent + account.time_left + 1)) / 4

    @property
    def stands_still(self) -> bool:
        return not any(account.left_behind for account in self.accounts)

    def snapshot(self) -> Snapshot | None:
        """The best search, the best sweep, the join and the settled counts, since the lead may yet change."""
        if not self.stands_still:
            return None
        accounts = sorted(self.accounts, key=lambda each: (policy.eta(each), -each.attempt.nodes))
        searches = (account.attempt.snapshot() for account in accounts if account.attempt.splits)
        search = next((at for at in searches if at and at.tasks), None)
        others = [account.attempt.snapshot() for account in accounts if not account.attempt.splits]
        others.append(self.question.resumed)  # its layers may not have fitted here
        sweep = next((at for at in others if at and at.layers), None)
        settled = next((at.settled for at in others if at and at.settled), {})
        join = next((at for at in others if at and at.shares), None)
        if other := sweep or join:
            layers, shares = sweep.layers if sweep else None, join.shares if join else None
            return replace(search or Snapshot(other.engine), layers=layers, shares=shares, settled=settled)
        return replace(search or Snapshot(), settled=settled) if search or settled else None

    def log_accounts(self) -> None:
        if not (log.isEnabledFor(logging.DEBUG) and self.stands_still):
            return
        unit = "s" if self._now else "s of counted work"
        for account in sorted(self.accounts, key=lambda account: (not account.finished, -account.spent)):
            verdict = "won" if account.finished else "had no forecast"
            if not account.finished and account.time_left < math.inf:
                verdict = f"was forecast to need {account.time_left / 1e9:.2g} s more"
            if account.spent:
                log.debug(f"{account.attempt} ran for {account.spent / 1e9:.3g} {unit}, and {verdict}")
