"""Attempts at one job take turns, and the first to end has the answer.

The leader is the preferred attempt, or else the one with the least eta, if that is credible. The next turn
goes to

1. an attempt that has had less than its floor, a fixed share of the time so far;
2. else a rival that has had less than its share of the time that the job is expected to take;
3. else the leader.

A rival's share is its floor, or more if its eta is near the leader's or it is about to have one. Without a
leader, the attempts divide the time by their shares. Rule 1 is the promise: whatever the forecasts say, an
attempt that would end alone in T, its first step included, ends within about T / floor.
"""

import logging
import math
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from enum import IntEnum
from functools import partial
from typing import Generic

from dlx.runtime.account import Account, AnyAttempt, Clock
from dlx.runtime.attempt import Attempt, OutOfMemory
from dlx.runtime.threads import Steps, ThreadGroup
from dlx.runtime.tuning import TUNING

log = logging.getLogger("dlx")


class Claim(IntEnum):
    """Why an attempt should have the next turn, the strongest reason first."""

    BELOW_FLOOR = 1
    BELOW_SHARE = 2
    LEADS = 3
    NONE = 4


Floors = Mapping[str, float]  # in percent, by the name of the attempt
Urgency = tuple[Claim, float]  # with the time at which its turn is due


class Scheduler(Attempt, Generic[AnyAttempt]):
    """It is an attempt itself, so that schedulers nest.

    It takes each of the `attempts` only when that could have a turn. Without a clock it goes by counted
    work, so that the same attempt wins every time.
    """

    def __init__(
        self, attempts: Iterable[AnyAttempt], floors: Callable[[], Floors], now: Clock | None = None
    ) -> None:
        super().__init__("auto")
        self.accounts: list[Account[AnyAttempt]] = []
        self.leader: Account[AnyAttempt] | None = None
        self.winner: AnyAttempt | None = None
        self.elapsed = 0.0
        self._unmade, self._floors, self._now = iter(attempts), floors, now
        self._all_entered = False
        self._threads = ThreadGroup()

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
                    first, *others = self._in_order()
                    if first.attempt.next_cost > TUNING.warm_up:  # a scheduler around this one must know
                        self.next_cost = first.attempt.next_cost
                        yield
                        self.next_cost = 0
                        if first not in self.accounts:
                            continue
                    if beside := self._companions(first, others):
                        self._round([first, *beside])
                    else:
                        yield from self._turn(first)
                    for account in (first, *beside):
                        self._settle(account)
                    yield
            finally:
                for account in self.accounts:
                    account.close()

    def _in_order(self) -> list[Account[AnyAttempt]]:
        """Those that may run, the most urgent first. If none is ready, all may.

        The next attempt to be made ranks as a rival that is about to take its first step.
        """
        while True:
            urgencies, horizon = self._urgencies()
            order = sorted(urgencies, key=urgencies.__getitem__)
            due = TUNING.first_step / TUNING.rival_share
            unmade = Claim.BELOW_SHARE if due <= horizon else Claim.NONE, due
            if (order and urgencies[order[0]] <= unmade) or (attempt := self._next_unmade()) is None:
                return order or self.accounts
            self.enter(attempt)

    def _next_unmade(self) -> AnyAttempt | None:
        attempt = next(self._unmade, None)
        self._all_entered = attempt is None
        return attempt

    def _urgencies(self) -> tuple[dict[Account[AnyAttempt], Urgency], float]:
        """Of those that may run; and the time that the job is expected to take."""
        etas = {account: self._eta(account) for account in self.accounts if account.attempt.ready}
        preferred = next((account for account in etas if account.attempt.preferred), None)
        credible = [account for account in etas if etas[account] <= TUNING.credible * self.elapsed]
        leader = self.leader = preferred or min(credible, key=etas.__getitem__, default=None)
        least = math.inf if leader is None else 0 if preferred else etas[leader]
        horizon = self.elapsed + min(least, TUNING.look_ahead) if leader else math.inf
        urgencies, floors = {}, self._floors()
        for account, eta in etas.items():
            floor, charge = floors[account.attempt.name] / 100, account.charged_after_step
            if account.attempt.work_left is None:
                closeness = 0.0 if preferred else 1.0
            else:
                closeness = ((least + 1) / (eta + 1)) ** 2 if leader else 0
            share = max(floor, TUNING.rival_share * closeness)
            if leader and account is not leader and leader.is_sure and self._is_large(account):
                continue
            if charge <= floor * self.elapsed:
                urgencies[account] = Claim.BELOW_FLOOR, charge / floor
            elif account is leader:
                urgencies[account] = Claim.LEADS, 0
            else:
                claim = Claim.BELOW_SHARE if charge <= share * horizon else Claim.NONE
                urgencies[account] = claim, charge / share
        return urgencies, horizon

    def _eta(self, account: Account[AnyAttempt]) -> float:
        return account.eta

    def _is_large(self, account: Account[AnyAttempt]) -> bool:
        return account.attempt.bytes > min(TUNING.rival_bytes, self.memory_limit / 8)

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

    def _turn(self, account: Account[AnyAttempt]) -> Steps[None]:
        """It yields between the steps."""
        attempt, end = account.attempt, account.spent + _turn_length(account)
        self._equip(account, self.threads)
        while True:
            work, nodes = attempt.work, attempt.nodes
            self.elapsed += account.step()
            self.work, self.nodes = self.work + attempt.work - work, self.nodes + attempt.nodes - nodes
            if not account.can_go_on(end):
                return
            yield
            if account not in self.accounts:
                return

    def _round(self, accounts: list[Account[AnyAttempt]]) -> None:
        """The first has its turn, and the others run beside it for as long."""
        first, end = accounts[0], accounts[0].spent + _turn_length(accounts[0])
        spent, work, nodes = first.spent, first.attempt.work, sum(each.attempt.nodes for each in accounts)
        running = True

        def run(account: Account[AnyAttempt], threads: int) -> None:
            nonlocal running
            try:
                account.step(threads / self.threads)
                while running and account.can_go_on(
                    end if account is first else account.spent + TUNING.slice
                ):
                    account.step(threads / self.threads)
            finally:
                running = running and account is not first and not account.finished

        threads = [1 if each.attempt.serial else self.threads - len(accounts) + 1 for each in accounts]
        for account, own in zip(accounts, threads, strict=True):
            self._equip(account, own)
        self._threads.round([partial(run, *pair) for pair in zip(accounts, threads, strict=True)])
        accounts[-1].attempt.threads = self.threads
        self.elapsed, self.work = self.elapsed + first.spent - spent, self.work + first.attempt.work - work
        self.nodes += sum(each.attempt.nodes for each in accounts) - nodes

    def _equip(self, account: Account[AnyAttempt], threads: int) -> None:
        others = sum(other.attempt.bytes for other in self.accounts if other is not account)
        account.attempt.threads, account.attempt.memory_limit = threads, max(self.memory_limit - others, 1)

    def _settle(self, account: Account[AnyAttempt]) -> None:
        attempt, failure = account.attempt, account.failure
        if self.winner is not None:
            return
        if account.finished:
            self.winner, self.engine, self.found = attempt, attempt.engine, attempt.found
        elif failure is not None:
            if self.enter_all() == [attempt]:
                raise failure
            level = (
                logging.INFO if isinstance(failure, OutOfMemory) and account.spent > 1e9 else logging.DEBUG
            )
            log.log(
                level, "%s; the other engines go on", str(failure) or f"{attempt.engine} ran out of memory"
            )
            self.withdraw(attempt)
        elif account in self.accounts:
            account.end_turn()
            self.found, self.engine = max(self.found, attempt.found), self.favourite.attempt.engine

    @property
    def favourite(self) -> Account[AnyAttempt]:
        """Of those that have run, the one with the least eta, credible or not."""
        return min(self.accounts, key=lambda each: (not each.spent, self._eta(each), -each.spent))

    @property
    def work_left(self) -> float:
        return self.favourite.eta * self.work / self.elapsed if self.work else math.inf

    @property
    def at_least(self) -> bool:
        return not (self.accounts and self.favourite.is_sure)

    @property
    def bytes(self) -> int:
        return sum(account.attempt.bytes for account in self.accounts)


def _turn_length(account: Account[AnyAttempt]) -> float:
    """Turns grow with the time spent, so that choosing costs little."""
    return max(TUNING.slice, min(account.spent / 5, TUNING.longest_turn))
