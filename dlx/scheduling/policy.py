"""Whose turn it is. Attempts report facts, and everything that is decided from them is decided here.

The next turn goes to

1. an attempt that has had less than `FLOOR` of the time so far;
2. else a rival that has had less than its share of the time that the job is expected to take;
3. else the leader.

Without a leader, the attempts divide the time by their shares. Rule 1 is the promise: whatever the forecasts
say, an attempt that would end alone in T ends within about T / FLOOR. Times are in nanoseconds.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Generic, NamedTuple

from dlx.runtime import TUNING
from dlx.scheduling.account import Account, AnyAttempt
from dlx.scheduling.attempt import Kind, Stage

FLOOR = 0.005  # of the time of the outermost scheduler, for each attempt however deeply it is nested
SMALL, MEDIUM, LARGE, HALF = 0.03, 0.1, 0.3, 0.5  # the classes of shares

CREDIBLE = 100  # an eta of more than so many times the time so far says nothing
CLEARLY = 1.5  # an attempt must be so many times quicker than another to take over from it
LOWER_BOUND = 4  # an attempt is taken to need so many times a mere lower bound, or so many times its delay
PATIENCE = 0.25  # after a gain, an attempt leads until it has spent this part of its time without another
LAST_GAIN = 4  # after that, its share is so many times as large until another attempt has a gain
LOOK_AHEAD = 60e9  # rivals draw their shares of so much in advance, so that a surprise comes early
COMPILING = 180e6  # is added to a first step that must compile, so that a short job does without it
MUCH_MEMORY = 1 << 28  # bytes; a rival that holds so many, or an eighth of the limit, has only its floor
MUCH_UNSAVED = 10e9  # an attempt that a checkpoint cannot keep is at risk once it has run for so long
WORTH_THE_RISK = 8  # and then leads only if it is so many times quicker than the others


class Job(NamedTuple):
    """What is known of the job that the attempts are at."""

    wants_one: bool = False  # any one solution ends it
    has_costs: bool = False
    is_sparse: bool = False  # a choice rules out few options, or over two thirds of the items are optional
    is_large: bool = False  # it has so many items that it may well fall apart
    has_solution: bool = False  # some attempt has met one
    has_checkpoint: bool = False


@dataclass(frozen=True)
class Moment(Generic[AnyAttempt]):
    """Where a scheduler stands before a turn."""

    elapsed: float  # the time of its turns
    age: float  # the same, plus the time that it has waited for the schedulers around it
    leader: Account[AnyAttempt] | None  # in the last turn
    memory_limit: int


class Situation(Enum):
    """The sorts of job that favour different kinds of attempts."""

    COUNT = auto()  # also a listing or a sample
    REFUTE = auto()  # a count of a sparse matrix that has met no solution: nearly all of a search fails
    SOLVE = auto()
    SOLVE_SPARSE = auto()
    CHEAPEST = auto()


# An attempt with a true forecast needs no share, since it leads when it is the best. These are the kinds that
# often win without one. Any other has only its floor. bench/shares.py checks the table, and proposes changes.
SHARES = {
    Situation.COUNT: {Kind.COMPOUND: SMALL, Kind.SWEEP: MEDIUM},
    Situation.REFUTE: {
        Kind.LEARNING: MEDIUM,
        Kind.EXTERNAL: MEDIUM,
        Kind.COMPOUND: SMALL,
        Kind.RELAXING: SMALL,
        Kind.SWEEP: SMALL,
    },
    Situation.SOLVE: {
        Kind.SEARCH: LARGE,
        Kind.HEURISTIC: LARGE,
        Kind.SCAN: MEDIUM,
        Kind.SWEEP: SMALL,
        Kind.LEARNING: MEDIUM,
        Kind.COMPOUND: SMALL,
    },
    Situation.SOLVE_SPARSE: {
        Kind.LEARNING: LARGE,
        Kind.EXTERNAL: MEDIUM,
        Kind.SEARCH: SMALL,
        Kind.HEURISTIC: SMALL,
    },
    Situation.CHEAPEST: {
        Kind.EXTERNAL: HALF,  # so that no job takes much more than twice as long as by HiGHS alone
        Kind.SEARCH: MEDIUM,
        Kind.SWEEP: HALF,
        Kind.RELAXING: SMALL,
        Kind.HEURISTIC: SMALL,
        Kind.COMPOUND: SMALL,
    },
}


class Claim(IntEnum):
    """Why an attempt should have the next turn, the strongest reason first."""

    BELOW_FLOOR = 1
    BELOW_SHARE = 2
    LEADS = 3
    NONE = 4


class Urgency(NamedTuple):
    """The least is the most urgent."""

    claim: Claim
    due: float = 0  # the time at which the claim arises


def situation(job: Job) -> Situation:
    if job.has_costs:
        return Situation.CHEAPEST
    if job.wants_one:
        return Situation.SOLVE_SPARSE if job.is_sparse else Situation.SOLVE
    return Situation.REFUTE if job.is_sparse and not job.has_solution else Situation.COUNT


def eta(account: Account[AnyAttempt]) -> float:
    """The time that an attempt is taken to need still; infinite if that is unknown."""
    lower_bound = max(account.overrun, account.forecast if _has_lower_bound(account) else 0)
    return max(account.forecast, LOWER_BOUND * lower_bound)


def is_sure(account: Account[AnyAttempt]) -> bool:
    """Whether its forecast can be relied on."""
    return not account.attempt.at_least and LOWER_BOUND * account.overrun <= account.forecast


def should_take_over(rival: Account[AnyAttempt], source: Account[AnyAttempt]) -> bool:
    """Whether a rival should finish the open tasks of the source, where only one of them may give results."""
    return is_sure(rival) and CLEARLY * eta(rival) < eta(source) < TUNING.endless


def favourite(accounts: Sequence[Account[AnyAttempt]], job: Job) -> Account[AnyAttempt]:
    """Of those that have run, the one with the least eta, credible or not."""
    return min(accounts, key=lambda each: (not each.spent, _weighed_eta(each, job), -each.spent))


def is_ahead(account: Account[AnyAttempt], accounts: Sequence[Account[AnyAttempt]], job: Job) -> bool:
    """Whether it has shown itself the favourite, so that it may have a cluster."""
    return account.spent > 2 * TUNING.warm_up and account is favourite(accounts, job)


def floor_due(account: Account[AnyAttempt] | None, age: float) -> float:
    """The age of its scheduler at which an attempt is owed a step. None stands for one that is not yet made.

    An attempt with a scheduler nested in it is owed a step whenever an attempt of that scheduler is.
    """
    if account is None:
        return TUNING.slice / FLOOR
    if account.attempt.nests:
        return age + account.attempt.slack
    return (_charged_after_step(account) - account.passed_on) / FLOOR


def turn_length(account: Account[AnyAttempt], claim: Claim) -> float:
    """Turns grow with the time spent, so that choosing costs little."""
    if claim is Claim.BELOW_FLOOR:
        return TUNING.slice
    return max(TUNING.slice, min(account.spent / 5, TUNING.long_turn))


def _has_lower_bound(account: Account[AnyAttempt]) -> bool:
    return account.attempt.at_least and not account.attempt.errs_either_way


def _expected_time(leader: Account[AnyAttempt]) -> float:
    """A search whose probes were broken off knows nothing of its end, however often it probes again."""
    if leader.attempt.kind is Kind.SEARCH and _has_lower_bound(leader):
        return max(leader.time_left, LOWER_BOUND * leader.spent)
    return leader.time_left


def _weighed_eta(account: Account[AnyAttempt], job: Job) -> float:
    """Its eta, weighed by the risk that its work is lost: in a crash, or because it runs out of memory."""
    excess = max(account.attempt.peak_bytes / account.attempt.memory_limit, 1)
    return eta(account) * excess**2 * (WORTH_THE_RISK if _is_at_risk(account, job) else 1)


def _is_at_risk(account: Account[AnyAttempt], job: Job) -> bool:
    return job.has_checkpoint and not account.attempt.saves and account.spent > MUCH_UNSAVED


def _has_gained(account: Account[AnyAttempt]) -> bool:
    return account.attempt.gains > 0


def _keeps_gaining(account: Account[AnyAttempt]) -> bool:
    """While results keep coming, the caller may soon have all that it wants."""
    return account.since_gain < PATIENCE * account.spent + 2 * TUNING.warm_up


def _charged_after_step(account: Account[AnyAttempt]) -> float:
    attempt = account.attempt
    step = max(attempt.next_cost, TUNING.slice)
    if account.spent:
        return account.charged + step
    return step + attempt.warm_up + (COMPILING if attempt.must_compile else 0)


class Standings(Generic[AnyAttempt]):
    """How the attempts that are ready stand before a turn: who leads, and how urgent a turn is for each."""

    def __init__(self, ready: Sequence[Account[AnyAttempt]], job: Job, moment: Moment[AnyAttempt]) -> None:
        self._job, self._moment = job, moment
        self._etas = {account: _weighed_eta(account, job) for account in ready}
        table = SHARES[situation(job)]
        self._shares = {account: table.get(account.attempt.kind, FLOOR) for account in ready}
        self._horizon = moment.elapsed  # the time that the job is expected to take
        self.leader = self._choose_leader()
        self.urgencies = {account: self._urgency(account) for account in ready}

    @property
    def newcomer(self) -> Urgency:
        """The urgency of making another attempt."""
        if (due := floor_due(None, self._moment.age)) <= self._moment.age:
            return Urgency(Claim.BELOW_FLOOR, due)
        return self._by_share(TUNING.slice / SMALL)

    def _choose_leader(self) -> Account[AnyAttempt] | None:
        """By stage, else by gains, else by eta. The shares and the horizon depend on which it was."""
        gainers = sorted(filter(_has_gained, self._etas), key=lambda each: each.gained_at, reverse=True)
        if leader := self._furthest_on():
            # A stage may last long, and the caller may stop the run and take the gains so far.
            kept = {each: LAST_GAIN * self._shares[each] for each in gainers}
            self._shares = dict.fromkeys(self._shares, FLOOR) | kept
            return leader
        if leader := next(filter(_keeps_gaining, gainers), None):
            self._favour_quicker_rivals(leader)
            return leader
        self._favour_the_untried()
        if leader := self._quickest():
            self._horizon += min(_expected_time(leader), LOOK_AHEAD)
            return leader
        self._horizon = math.inf
        if gainers:
            self._shares[gainers[0]] *= LAST_GAIN
        return None

    def _furthest_on(self) -> Account[AnyAttempt] | None:
        """The attempt whose stage says more than any forecast. Several at one stage take long turns."""
        staged = filter(self._stage_counts, self._etas)
        return min(
            staged, key=lambda each: (-each.attempt.stage, each.spent // TUNING.long_turn), default=None
        )

    def _stage_counts(self, account: Account[AnyAttempt]) -> bool:
        stage = account.attempt.stage
        if stage is Stage.SIMPLIFYING:
            return self._job.is_large
        return stage is not Stage.WORKING and not _is_at_risk(account, self._job)

    def _quickest(self) -> Account[AnyAttempt] | None:
        """The leader stays unless another is clearly quicker, or two close ones would both run to the end."""
        etas = {each: eta for each, eta in self._etas.items() if eta <= CREDIBLE * self._moment.elapsed}
        if self._moment.leader in etas:
            etas[self._moment.leader] /= CLEARLY
        return min(etas, key=etas.__getitem__, default=None)

    def _favour_quicker_rivals(self, lister: Account[AnyAttempt]) -> None:
        """A listing is led by the attempt that gives solutions, though a rival may have them all sooner."""
        if situation(self._job) is Situation.COUNT and self._etas[lister] < TUNING.endless:
            for account, eta in self._etas.items():
                if eta * CLEARLY < self._etas[lister] and account.attempt.kind is Kind.SWEEP:
                    self._shares[account] = LARGE

    def _favour_the_untried(self) -> None:
        """An attempt that is about to have a forecast may yet prove the quickest."""
        for account in self._etas:
            if account.attempt.work_left is None:
                self._shares[account] = max(self._shares[account], SMALL)

    def _urgency(self, account: Account[AnyAttempt]) -> Urgency:
        due = floor_due(account, self._moment.age)
        if due <= self._moment.age:
            return Urgency(Claim.BELOW_FLOOR, due)
        if account is self.leader:
            # While the rivals draw their shares in advance, it has half as much as all of them.
            share = max(sum(self._shares.values()) / 2, FLOOR)
            return min(self._by_share(_charged_after_step(account) / share), Urgency(Claim.LEADS))
        if self._holds_too_much(account):
            return Urgency(Claim.NONE, due)
        return self._by_share(self._share_due(account))

    def _share_due(self, rival: Account[AnyAttempt]) -> float:
        """The time of the job at which its share pays for its next step."""
        charged, share = _charged_after_step(rival), self._shares[rival]
        learns = rival.attempt.kind is Kind.LEARNING
        if not rival.spent:
            if learns and share > SMALL:  # where learning pays, it pays even in a short job
                charged -= rival.attempt.warm_up
        elif rival.attempt.work_left is None:  # it is set up, and a little more will give a forecast
            charged -= min(rival.first_step, rival.charged)
            share = LARGE if learns else share  # it must learn before it can forecast
        return charged / share

    def _holds_too_much(self, rival: Account[AnyAttempt]) -> bool:
        much = min(MUCH_MEMORY, self._moment.memory_limit / 8)
        return self.leader is not None and is_sure(self.leader) and rival.attempt.bytes > much

    def _by_share(self, due: float) -> Urgency:
        return Urgency(Claim.BELOW_SHARE if due <= self._horizon else Claim.NONE, due)
