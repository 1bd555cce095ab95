"""Attempts at one question take turns, and keep their state in between. The first to end has the answer.

The leader is the one that can hope to end soonest, and gets most of the time. For each of its turns the
others earn a share, which shrinks as they fall behind, but never to nothing.
"""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace

from dlx.portfolio.lane import Lane
from dlx.protocol import Attempt, OutOfMemory, Question, Refusal, Verb
from dlx.runtime.state import Snapshot
from dlx.runtime.threads import Steps
from dlx.runtime.tuning import TUNING
from dlx.search.attempt import Search

log = logging.getLogger("dlx")


class Race(Attempt):
    """It is an attempt itself, so that races nest. Only a count goes by the clock: solutions must repeat."""

    def __init__(self, question: Question, attempts: Iterable[Attempt], timed: bool | None = None) -> None:
        super().__init__(question.run.engine, question)
        self.lanes: list[Lane] = []
        self.winner: Attempt | None = None
        self.pinned: Attempt | None = None  # this one leads, whatever the forecasts say
        self.spent = 0.0
        self._timed = question.verb is Verb.COUNT if timed is None else timed
        self._favourite: Lane | None = None
        self._skeptical, self._reckoned = False, 0.0
        for attempt in attempts:
            self.enter(attempt)

    def enter(self, attempt: Attempt) -> None:
        self.lanes.append(Lane(attempt, self._timed, len(self.question.matrix.items)))

    def withdraw(self, attempt: Attempt) -> None:
        """Between steps, even in its own turn."""
        for lane in [lane for lane in self.lanes if lane.attempt is attempt]:
            self.lanes.remove(lane)
            lane.close()

    def finish(self, pause: Callable[[], None] | None = None) -> Attempt:
        """Run as the outermost race to the end, and return the winner. `pause` is called between steps."""
        with closing(self.reported_steps()) as steps:
            for _ in steps:
                if self.winner is None:
                    (pause or self.question.run.check)()
        assert self.winner is not None
        return self.winner

    def reported_steps(self) -> Steps[None]:
        """The steps of the outermost race, which has all the run's means, and keeps its statistics."""
        run = self.question.run
        nodes, self.threads, self.memory_limit = run.nodes, run.threads, run.memory_limit
        self.on_cluster = run.cluster is not None
        try:
            with closing(self.steps()) as steps:
                for _ in steps:
                    run.working, run.nodes = self.engine, nodes + self.nodes
                    yield
        finally:
            self._log_standing()

    def steps(self) -> Steps[None]:
        try:
            while self.winner is None:
                leader = self._leader()
                owed = [lane for lane in self.lanes if lane is not leader and self._is_due(lane)]
                lane = max(owed, key=lambda lane: lane.credit, default=leader)
                length = min(lane.credit if owed else max(lane.spent / 5, TUNING.slice), TUNING.longest_turn)
                before = lane.spent
                yield from self._turn(lane, length)
                self._settle_accounts(lane, leader, lane.spent - before)
            yield  # for a last look at the others, before they are closed
        finally:
            for lane in self.lanes:
                lane.close()

    def _leader(self) -> Lane:
        pinned = (lane for lane in self.lanes if lane.attempt is self.pinned)
        return next(pinned, None) or min(self.lanes, key=self._hope)

    def _hope(self, lane: Lane) -> float:
        if self._would_compile(lane):
            return max(lane.hope(self._skeptical), TUNING.worth_compiling)
        at_risk = self.question.run.checkpoint is not None and not lane.attempt.saves
        return lane.hope(self._skeptical) * (
            TUNING.unsaved_handicap if at_risk and lane.spent > TUNING.unsaved_work else 1
        )

    def _would_compile(self, lane: Lane) -> bool:
        """Where one engine had to be compiled, so will the next. A short race spares itself that."""
        long_shot = lane.attempt.patience < math.inf or lane.attempt.least_race > 0
        return self._timed and long_shot and not lane.spent and self.question.run.has_compiled

    def _is_due(self, rival: Lane) -> bool:
        if self._would_compile(rival) and self.spent < TUNING.worth_compiling:
            return False
        if rival.credit < max(rival.attempt.next_cost, TUNING.slice * (1 if rival.spent else 5)):
            return False
        return rival.attempt.bytes < min(TUNING.rival_bytes, self.memory_limit / 8)

    def _turn(self, lane: Lane, length: float) -> Steps[None]:
        attempt = lane.attempt
        self._equip(lane)
        work, nodes = self.work - attempt.work, self.nodes - attempt.nodes
        try:
            for _ in lane.turn(length):
                self.work, self.nodes = work + attempt.work, nodes + attempt.nodes
                self.found = max(self.found, attempt.found)
                yield
                if lane not in self.lanes:
                    return
        except (Refusal, OutOfMemory, MemoryError) as reason:
            if len(self.lanes) == 1:
                raise
            level = logging.INFO if isinstance(reason, OutOfMemory) and lane.spent > 1e9 else logging.DEBUG
            log.log(level, "%s; the other engines go on", reason or f"{attempt.engine} ran out of memory")
            self.withdraw(attempt)
        self.work, self.nodes = work + attempt.work, nodes + attempt.nodes
        if lane.finished:
            self.winner, self.engine = attempt, attempt.engine
            self.found, self.batches = attempt.found, attempt.batches

    def _equip(self, lane: Lane) -> None:
        attempt = lane.attempt
        # Threads blur the counted work, and the draws of a seed should not depend on how many there are.
        decided = lane.spent >= 0.75 * self.spent and (lane.spent > 20 * TUNING.slice or len(self.lanes) == 1)
        if decided or self.question.verb is not Verb.SAMPLE:
            attempt.threads = self.threads
        attempt.on_cluster |= self.on_cluster and decided
        others = sum(other.attempt.bytes for other in self.lanes if other is not lane)
        attempt.memory_limit = self.memory_limit - others

    def _settle_accounts(self, lane: Lane, leader: Lane, time: float) -> None:
        self.spent += time
        if self.winner is not None:
            return
        if self.spent > 1.25 * self._reckoned:  # what one attempt learns can change the others' forecasts
            self._reckoned = self.spent
            for each in self.lanes:
                each.reckon()
        best = self._favourite = min(
            self.lanes, key=lambda lane: (not lane.spent, lane.forecast, -lane.spent)
        )
        self.engine = best.attempt.engine
        self._skeptical = self._timed and any(each.trusted for each in self.lanes)
        if lane is not leader:
            lane.credit -= time
            return
        least = TUNING.least_share / len(self.lanes) / min(max(math.sqrt(self.spent / 1e9), 1), 8)
        most = TUNING.rival_share if self.pinned is None else TUNING.rival_share / 2
        lead = leader.hope(self._skeptical)
        for rival in self.lanes:
            if rival is not leader:
                claim = rival.forecast if rival.spent else rival.hope(self._skeptical)
                share = max(most * (lead / claim if claim > lead else 1) ** 2, least)
                if rival is best and self.spent > 1e9 and leader.attempt.patience < math.inf:
                    # The others' chances are spread over a long run, so that it makes headway from the start.
                    share = max(share, min(TUNING.headway * self.spent / (claim + 1), 4))
                ceiling = max(rival.attempt.next_cost, 2 * TUNING.longest_turn)
                rival.credit = min(rival.credit + share * time, ceiling)

    @property
    def favourite(self) -> Lane:
        """The one with the best forecast."""
        return self._favourite if self._favourite in self.lanes else self.lanes[0]

    @property
    def work_left(self) -> float:
        return self.favourite.forecast * (self.work / self.spent if self.spent and self.work else 1)

    @property
    def at_least(self) -> bool:
        return self.favourite.overran or self.favourite.attempt.at_least

    @property
    def fraction(self) -> float:
        """A lower bound on the time left would show too much progress, and a bar cannot go back."""
        sure = (lane.attempt.fraction for lane in self.lanes if not (lane.overran or lane.attempt.at_least))
        lane = self.favourite
        return max(
            sure, default=min(lane.attempt.fraction, lane.spent / (lane.spent + lane.forecast + 1)) / 4
        )

    @property
    def bytes(self) -> int:
        return sum(lane.attempt.bytes for lane in self.lanes)

    @property
    def stands_still(self) -> bool:
        return not any(lane.left_behind for lane in self.lanes)

    def snapshot(self) -> Snapshot | None:
        """The best search and the best sweep, so that neither is lost if the lead changes."""
        if not self.stands_still:
            return None
        search = sweep = None
        for lane in sorted(self.lanes, key=lambda lane: (lane.forecast, -lane.attempt.nodes)):
            if search is None or not isinstance(lane.attempt, Search):
                at = lane.attempt.snapshot()
                search = search or (at if at and at.tasks else None)
                sweep = sweep or (at if at and at.layers else None)
        return replace(search, layers=sweep.layers) if search and sweep else search or sweep

    def _log_standing(self) -> None:
        if log.isEnabledFor(logging.DEBUG):
            unit = "s" if self._timed else "s of counted work"
            for lane in sorted(self.lanes, key=lambda lane: (not lane.finished, -lane.spent)):
                verdict = "won" if lane.finished else "had no forecast"
                if not lane.finished and lane.forecast < math.inf:
                    verdict = f"was forecast to need {lane.forecast / 1e9:.2g} s more"
                if lane.spent:
                    log.debug(f"{lane.attempt} ran for {lane.spent / 1e9:.3g} {unit}, and {verdict}")
