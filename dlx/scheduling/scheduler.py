"""Attempts at one job take turns, as the policy decides, and the first to end has the answer."""

import logging
import math
from collections.abc import Iterable
from contextlib import closing
from functools import partial
from typing import Generic

from dlx import limits
from dlx.runtime import TUNING, OutOfMemory, Refusal, Steps, ThreadGroup
from dlx.scheduling import policy
from dlx.scheduling.account import Account, AnyAttempt, Clock
from dlx.scheduling.attempt import Attempt
from dlx.scheduling.policy import Claim, Job, Moment, Standings

log = logging.getLogger("dlx")


class Scheduler(Attempt, Generic[AnyAttempt]):
    """It is an attempt itself, so that schedulers nest.

    It takes each of the `attempts` only when that could have a turn. Without a clock it goes by counted
    work, so that the same attempt wins every time.
    """

    def __init__(self, attempts: Iterable[AnyAttempt], now: Clock | None = None) -> None:
        super().__init__("auto")
        self.accounts: list[Account[AnyAttempt]] = []
        self.leader: Account[AnyAttempt] | None = None
        self.winner: AnyAttempt | None = None
        self.elapsed = 0.0  # the time of its turns
        self._age = 0.0  # the same, plus the time that it has waited for the schedulers around it
        self._unmade, self._now = iter(attempts), now
        self._all_entered = False
        self._shortage = ""  # what the last attempt that ran out of memory said
        self._threads = ThreadGroup()

    @property
    def job(self) -> Job:
        """What it knows of the job."""
        return Job()

    def enter(self, attempt: AnyAttempt) -> None:
        attempt.threads = self.threads  # its forecast may depend on them
        self.accounts.append(Account(attempt, self._now))

    def enter_all(self) -> list[AnyAttempt]:
        """Make the rest at once, and return all the attempts."""
        while (attempt := self._next_unmade()) is not None:
            self.enter(attempt)
        return [account.attempt for account in self.accounts]

    def withdraw(self, attempt: AnyAttempt) -> None:
        """Between steps, even in its own turn."""
        for account in [account for account in self.accounts if account.attempt is attempt]:
            self.accounts.remove(account)
            account.close()

    def steps(self) -> Steps[None]:
        with closing(self._threads):
            try:
                while self.winner is None:
                    yield from self._next_turn()
                    yield
            finally:
                for account in self.accounts:
                    account.close()

    def _next_turn(self) -> Steps[None]:
        (first, *others), claim = self._in_order()
        cost = first.attempt.next_cost
        if cost > TUNING.warm_up and cost != self.next_cost:
            self.next_cost = cost  # a scheduler around this one must know of a long step beforehand
            return
        self.next_cost = 0
        length = policy.turn_length(first, claim)
        if beside := self._companions(first, others):
            self._round([first, *beside], length)
        else:
            yield from self._turn(first, length)
        for account in (first, *beside):
            self._settle(account)

    def _in_order(self) -> tuple[list[Account[AnyAttempt]], Claim]:
        """Those that may run, the most urgent first, and the claim of that one. If none is ready, all may."""
        while True:
            for account in self.accounts:
                account.note_gains(self.elapsed)
            moment = Moment(self.elapsed, self._age, self.leader, self.memory_limit)
            standings = Standings(self._ready, self.job, moment)
            self.leader, urgencies = standings.leader, standings.urgencies
            order = sorted(urgencies, key=urgencies.__getitem__)
            if order and (self._all_entered or urgencies[order[0]] <= standings.newcomer):
                return order, urgencies[order[0]].claim
            if self._all_entered:
                return self.accounts, Claim.NONE
            if (attempt := self._next_unmade()) is not None:
                self.enter(attempt)

    @property
    def _ready(self) -> list[Account[AnyAttempt]]:
        return [account for account in self.accounts if account.attempt.ready]

    def _next_unmade(self) -> AnyAttempt | None:
        attempt = next(self._unmade, None)
        self._all_entered = attempt is None
        return attempt

    def _companions(
        self, first: Account[AnyAttempt], others: list[Account[AnyAttempt]]
    ) -> list[Account[AnyAttempt]]:
        """Those that use the threads which a serial attempt leaves. All but the last are serial too."""
        if not (self._now and first.attempt.serial) or first.attempt.uninterruptible:
            return []
        chosen: list[Account[AnyAttempt]] = []
        for account in others:
            attempt = account.attempt
            if len(chosen) + 1 == self.threads or (chosen and not chosen[-1].attempt.serial):
                break
            if account.spent and not (attempt.next_cost or attempt.holds_gil or attempt.uninterruptible):
                chosen.append(account)
        return chosen

    def _turn(self, account: Account[AnyAttempt], length: float) -> Steps[None]:
        """It yields between the steps. If it is kept waiting there, the turn is over."""
        attempt, end = account.attempt, self._age + length
        self._equip(account, self.threads)
        while True:
            work, nodes = attempt.work, attempt.nodes
            self._move_on(account.step(), [account])
            self.work += attempt.work - work
            self.nodes += attempt.nodes - nodes
            if not account.can_go_on(end - self._age):
                return
            yield
            if account not in self.accounts or self._age >= end:
                return

    def _round(self, accounts: list[Account[AnyAttempt]], length: float) -> None:
        """The first has its turn, and the others run beside it for as long."""
        first = accounts[0]
        spent, work = first.spent, first.attempt.work
        nodes = sum(each.attempt.nodes for each in accounts)
        running = True

        def time_left(account: Account[AnyAttempt]) -> float:
            return spent + length - first.spent if account is first else TUNING.slice

        def run(account: Account[AnyAttempt], threads: int) -> None:
            nonlocal running
            try:
                account.step(threads / self.threads)
                while running and account.can_go_on(time_left(account)):
                    account.step(threads / self.threads)
            finally:
                if account is first or account.finished:
                    running = False

        threads = [1 if each.attempt.serial else self.threads - len(accounts) + 1 for each in accounts]
        for account, own in zip(accounts, threads, strict=True):
            self._equip(account, own)
        self._threads.round([partial(run, *pair) for pair in zip(accounts, threads, strict=True)])
        accounts[-1].attempt.threads = self.threads
        self._move_on(first.spent - spent, accounts)
        self.work += first.attempt.work - work
        self.nodes += sum(each.attempt.nodes for each in accounts) - nodes

    def _move_on(self, time: float, working: list[Account[AnyAttempt]]) -> None:
        self.elapsed += time
        self._age += time
        for account in self.accounts:
            if account not in working:
                account.attempt.wait(time)

    def wait(self, time: float) -> None:
        self._age += time
        for account in self.accounts:
            account.attempt.wait(time)

    @property
    def nests(self) -> bool:
        return self.winner is None

    @property
    def slack(self) -> float:
        waiting = self._ready if self._all_entered else [*self._ready, None]
        return min((policy.floor_due(each, self._age) for each in waiting), default=math.inf) - self._age

    def _equip(self, account: Account[AnyAttempt], threads: int) -> None:
        others = sum(other.attempt.bytes for other in self.accounts if other is not account)
        room = min(self.memory_limit - others, account.attempt.bytes + limits.memory_left())
        account.attempt.threads, account.attempt.memory_limit = threads, max(room, 1)

    def _settle(self, account: Account[AnyAttempt]) -> None:
        attempt, failure = account.attempt, account.failure
        if self.winner is not None:
            return
        if account.finished:
            self.winner, self.engine, self.found = attempt, attempt.engine, attempt.found
        elif failure is not None:
            if self.enter_all() == [attempt]:
                # If memory stopped an attempt that suits the job, that is the cause, whichever fails last.
                if self._shortage and isinstance(failure, Refusal):
                    raise OutOfMemory(self._shortage)
                raise failure
            is_news = isinstance(failure, OutOfMemory) and account.spent > 1e9
            reason = str(failure) or f"{attempt.engine} ran out of memory"
            if not isinstance(failure, Refusal):
                self._shortage = reason
            log.log(logging.INFO if is_news else logging.DEBUG, "%s; the other engines go on", reason)
            self.withdraw(attempt)
        elif account in self.accounts:
            account.end_turn()
            self.found = max(self.found, attempt.found)
            self.engine = self.favourite.attempt.engine

    @property
    def favourite(self) -> Account[AnyAttempt]:
        """The attempt that is likeliest to win, as things stand."""
        return policy.favourite(self.accounts, self.job)

    @property
    def work_left(self) -> float:
        """The favourite is taken to get no larger a part of the time than it has had so far."""
        if not (self.work and (favourite := self.favourite).spent):
            return math.inf
        return favourite.time_left * self.work / favourite.spent

    @property
    def at_least(self) -> bool:
        return not (self.accounts and policy.is_sure(self.favourite))

    @property
    def errs_either_way(self) -> bool:
        return bool(self.accounts) and self.favourite.attempt.errs_either_way

    @property
    def bytes(self) -> int:
        return sum(account.attempt.bytes for account in self.accounts)
