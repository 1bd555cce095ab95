"""The scheduler's promises, with made-up attempts and a clock that they move themselves."""

import math
import threading

import pytest
from waiting import PATIENCE

import dlx
from dlx.runtime import OutOfMemory, Refusal
from dlx.scheduling import Attempt, Job, Kind, Scheduler, Stage, policy
from dlx.scheduling.policy import FLOOR

MS = 1_000_000
NEVER = 10**12


@pytest.fixture
def races_by_work():
    """Not here, since these tests bring a clock of their own."""


class Clock:
    seconds = 0.0

    def __call__(self):
        return self.seconds


class Fake(Attempt):
    """Needs so many steps of a millisecond, and says that it needs `claim(steps done)` more.

    It counts `counted` milliseconds of work for each.
    """

    def __init__(self, name, steps, claim=None, set_up=0, counted=1.0, failure=None, bytes_per_step=0):
        super().__init__(name, set_up * MS)
        self.length, self.claim = steps, claim or (lambda done: steps - done)
        self.counted, self.failure, self.bytes_per_step = counted, failure, bytes_per_step
        self.done, self.clock = 0, Clock()

    def steps(self):
        self.clock.seconds += self.next_cost / 1e9
        self.work, self.next_cost = self.next_cost, 0
        while self.done < self.length:
            self.done, self.work = self.done + 1, self.work + int(self.counted * MS)
            self.clock.seconds += 0.001
            yield
        if self.failure:
            raise self.failure

    @property
    def work_left(self):
        return self.claim(self.done) * self.counted * MS if self.done else None

    @property
    def at_least(self):
        return False

    @property
    def bytes(self):
        return self.done * self.bytes_per_step


def silent(_):
    return math.inf


class Nest(Attempt):
    """Has a scheduler for each group of attempts, one after another, as the parts of a matrix do."""

    def __init__(self, *groups):
        super().__init__("nest")
        self.groups = groups

    def steps(self):
        for group in self.groups:
            yield from self.delegate(scheduled(*group, clock=self.clock)[0])


def scheduled(*fakes, timed=True, clock=None, job=None, memory_limit=1 << 30):
    class AtJob(Scheduler):
        @property
        def job(self):
            return job or Job()

    clock = clock or Clock()
    for fake in fakes:
        fake.clock = clock
    scheduler = AtJob(fakes, clock if timed else None)
    scheduler.memory_limit = memory_limit
    return scheduler, clock


def promised(steps):
    """In milliseconds, with the start of an attempt and a turn that may be under way."""
    return (steps + 4) / FLOOR + 50


def finishing():
    """It leads for ever."""
    fake = Fake("finishing", NEVER, lambda _: 2)
    fake.stage = Stage.FINISHING
    return fake


def outcome(*fakes, **keywords):
    """The winner's name, and the milliseconds of all together."""
    scheduler, clock = scheduled(*fakes, **keywords)
    for _ in scheduler.steps():
        assert clock.seconds < 200
    return scheduler.winner.name, clock.seconds * 1000


@pytest.mark.parametrize("timed", [True, False])
@pytest.mark.parametrize("rivals", [[1100], [2000, 5000], [NEVER] * 3])
def test_honest_forecasts_waste_little(rivals, timed):
    slow = (Fake(f"slow {k}", steps) for k, steps in enumerate(rivals))
    winner, total = outcome(*slow, Fake("quick", 1000), timed=timed)
    assert winner == "quick" and total < 1150


@pytest.mark.parametrize("claim", [lambda _: 2, lambda _: 3000, lambda _: NEVER, silent])
@pytest.mark.parametrize("stage", [Stage.WORKING, Stage.FINISHING])
def test_each_has_had_its_floor_at_every_moment(claim, stage):
    boaster = Fake("boaster", NEVER, claim)
    boaster.stage = stage
    others = [Fake(name, NEVER, silent) for name in "abc"]
    scheduler, clock = scheduled(boaster, *others)
    for _ in scheduler.steps():
        assert all(clock.seconds * 1000 <= promised(fake.done) for fake in others)
        if clock.seconds > 4:
            break


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_floors_do_not_multiply_where_schedulers_nest(depth):
    attempt = Fake("best", 20, silent)
    for _ in range(depth):
        attempt = Nest([finishing(), Fake("other", NEVER, silent), attempt])
    winner, total = outcome(finishing(), attempt)
    assert winner == "nest" and total < promised(20 + 4 * depth)


def test_a_nested_attempt_is_not_charged_for_the_time_of_its_rivals():
    class Demoted(Nest):
        @property
        def stage(self):
            return Stage.FINISHING if self.clock.seconds < 2 else Stage.WORKING

    parts = ([finishing(), Fake("best", 15, silent)] for _ in range(2))
    assert outcome(Demoted(*parts), finishing())[1] < 2 * promised(15 + 4)


def test_the_floors_of_nested_attempts_cost_no_more_than_their_sum():
    nest = Nest([finishing(), *(Fake("other", NEVER, silent) for _ in range(9))])
    assert outcome(Fake("honest", 5000), nest)[1] < 5000 * (1 + 20 * FLOOR)


def test_the_leader_has_its_floor_while_rivals_draw_their_shares_in_advance():
    rivals = [Fake("rival", NEVER, silent) for _ in range(2)]
    for rival in rivals:
        rival.kind = Kind.LEARNING
    modest = Fake("modest", 30, lambda _: 20_000)
    assert outcome(modest, *rivals, job=Job(wants_one=True, is_sparse=True))[1] < promised(30)


@pytest.mark.parametrize("own_error", [1e-6, 1e-2, 1e2, 1e6, math.inf])
@pytest.mark.parametrize("rival_claim", [0, 10, 10**4, 10**8])
def test_wrong_forecasts_cost_no_more_than_the_floor_allows(own_error, rival_claim):
    best = Fake("best", 20, lambda done: (21 - done) * own_error)
    rivals = [Fake(f"rival {k}", NEVER, lambda _: rival_claim) for k in range(3)]
    winner, total = outcome(*rivals, best)
    assert winner == "best" and total < promised(20)


def test_a_forecast_that_is_overrun_is_discredited():
    winner, total = outcome(Fake("always nearly done", NEVER, lambda _: 2), Fake("honest", 2000))
    assert winner == "honest" and total < 2 * 2000


def test_a_forecast_of_a_scheduler_allows_for_the_time_that_its_other_attempts_take():
    scheduler, _ = scheduled(Fake("far", 10**6), Fake("farther", 10**7))
    for _ in scheduler.steps():
        if scheduler.elapsed > 500 * MS:  # no forecast is credible yet, so the two share the time
            break
    assert scheduler.work_left > 1.5 * 10**6 * MS


def test_hopeless_forecasts_do_not_choose_a_leader():
    hopeless = Fake("hopeless", NEVER, lambda _: 10**7)
    winner, total = outcome(hopeless, Fake("worse", 300, lambda _: 10**10))
    assert winner == "worse" and total < 2.2 * 300


def test_a_surprise_comes_early_in_a_long_job():
    winner, total = outcome(Fake("steady", 10_000), Fake("lucky", 40, silent))
    assert winner == "lucky" and total < 3 * 40


def test_the_clock_corrects_work_that_is_miscounted():
    winner, total = outcome(Fake("undercounts", 5000, counted=0.3), Fake("quick", 2000))
    assert winner == "quick" and total < 1.15 * 2000


def test_a_short_job_neither_makes_nor_sets_up_a_rival():
    costly = Fake("costly", 1, set_up=50)
    assert outcome(costly, Fake("short", 40))[0] == "short" and costly.work == 0
    scheduler, _ = scheduled(Fake("shorter", 10), Fake("unused", 1000))
    assert list(scheduler.steps()) and len(scheduler.accounts) == 1


@pytest.mark.parametrize("failure", [OutOfMemory("too wide"), Refusal("wide", "too wide")])
def test_a_failure_ends_the_job_only_if_no_other_attempt_is_left(failure):
    assert outcome(Fake("wide", 5, failure=failure), Fake("slow", 3000))[0] == "slow"
    with pytest.raises((dlx.Stopped, dlx.InputError), match="too wide"):
        outcome(Fake("wide", 50, failure=failure), Fake("wider", 90, failure=failure))


@pytest.mark.parametrize("times", [(5, 90), (90, 5)])
def test_a_lack_of_memory_is_the_cause_whichever_attempt_fails_last(times):
    failures = OutOfMemory("the memory limit was reached"), Refusal("odd", "it does not suit")
    with pytest.raises(dlx.Stopped, match="memory limit"):
        outcome(*(Fake(str(time), time, failure=own) for time, own in zip(times, failures, strict=True)))


def test_a_large_rival_keeps_its_floor():
    hungry = Fake("hungry", 40, silent, bytes_per_step=1 << 26)
    winner, total = outcome(Fake("sure", 30_000), hungry, memory_limit=64 << 30)
    assert winner == "hungry" and total < promised(40)


def test_a_large_rival_has_no_more_than_its_floor():
    hungry = Fake("hungry", NEVER, lambda _: 6000, bytes_per_step=1 << 24)
    winner, total = outcome(Fake("sure", 5000), hungry)
    assert winner == "sure" and hungry.done < 1.5 * FLOOR * total


def test_an_attempt_leads_while_its_gains_keep_coming():
    class Gaining(Fake):
        def steps(self):
            for _ in super().steps():
                self.gains += self.done <= 500
                yield

    gaining = Gaining("gaining", NEVER, silent)
    assert outcome(gaining, Fake("honest", 300))[0] == "honest" and 500 < gaining.done < 800


def test_under_a_checkpoint_a_long_attempt_that_cannot_be_saved_gives_way(tune):
    tune(policy, MUCH_UNSAVED=100 * MS)
    for has_checkpoint, expected in (False, "unsaved"), (True, "saved"):
        saved = Fake("saved", 2000)
        saved.saves = True
        assert outcome(Fake("unsaved", 1000), saved, job=Job(has_checkpoint=has_checkpoint))[0] == expected


def test_one_that_is_not_ready_gets_no_turn():
    class Waiting(Fake):
        @property
        def ready(self):
            return first.done >= 500

    first = Fake("first", NEVER, silent)
    assert outcome(first, Waiting("waiting", 10))[0] == "waiting" and 500 <= first.done < 560


def test_a_serial_attempt_runs_beside_one_that_has_the_other_threads():
    inside, met = threading.Event(), []

    class Serial(Fake):
        serial = True

        def steps(self):
            for _ in super().steps():
                if threading.current_thread() is not threading.main_thread() and not met:
                    met.append((inside.wait(PATIENCE), self.threads, parallel.threads))
                yield

    class Parallel(Fake):
        def steps(self):
            for _ in super().steps():
                if threading.current_thread() is not threading.main_thread():
                    inside.set()
                yield

    parallel = Parallel("parallel", NEVER, silent)
    scheduler, _ = scheduled(parallel, Serial("serial", 50, silent))
    scheduler.threads = 4
    assert list(scheduler.steps()) and scheduler.winner.name == "serial"
    assert met == [(True, 1, 3)]


def test_loading_its_code_does_not_keep_a_quick_rival_from_its_forecast():
    class SlowToLoad(Fake):
        def steps(self):
            self.clock.seconds += 0.02
            yield
            yield from super().steps()

    winner, time = outcome(Fake("slow", 200), SlowToLoad("quick", 30))
    assert winner == "quick"
    assert time < 100
