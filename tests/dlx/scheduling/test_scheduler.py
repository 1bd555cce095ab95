"""The scheduler's promises, with made-up attempts and a clock that they move themselves."""

import math
import threading

import pytest

import dlx
from dlx.runtime import floors
from dlx.runtime.attempt import Attempt, OutOfMemory, Refusal
from dlx.runtime.scheduler import Scheduler

MS = 1_000_000
NEVER = 10**12
FLOOR = 2  # percent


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


def scheduled(*fakes, timed=True, **percent):
    clock = Clock()
    for fake in fakes:
        fake.clock = clock
    table = {fake.name: FLOOR for fake in fakes} | percent
    scheduler = Scheduler(fakes, lambda: table, clock if timed else None)
    scheduler.memory_limit = 1 << 30
    return scheduler, clock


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
@pytest.mark.parametrize("preferred", [False, True])
def test_each_has_had_its_floor_at_every_moment(claim, preferred):
    boaster, percent = Fake("boaster", NEVER, claim), {"a": 1, "b": 5, "c": 30}
    boaster.preferred = preferred
    others = [Fake(name, NEVER, silent) for name in percent]
    scheduler, clock = scheduled(boaster, *others, **percent)
    for _ in scheduler.steps():
        owed = clock.seconds * 1000 - 2 * 50  # a turn may be under way
        assert all(fake.done + 3 >= percent[fake.name] / 100 * owed for fake in others)
        if clock.seconds > 8:
            break


@pytest.mark.parametrize("own_error", [1e-6, 1e-2, 1e2, 1e6, math.inf])
@pytest.mark.parametrize("rival_claim", [0, 10, 10**4, 10**8])
def test_wrong_forecasts_cost_no_more_than_the_floor_allows(own_error, rival_claim):
    best = Fake("best", 100, lambda done: (101 - done) * own_error)
    rivals = [Fake(f"rival {k}", NEVER, lambda _: rival_claim) for k in range(3)]
    winner, total = outcome(*rivals, best)
    assert winner == "best" and total < 1.05 * 100 / (FLOOR / 100)


def test_a_forecast_that_is_overrun_is_discredited():
    winner, total = outcome(Fake("always nearly done", NEVER, lambda _: 2), Fake("honest", 2000))
    assert winner == "honest" and total < 1.5 * 2000


def test_hopeless_forecasts_do_not_choose_a_leader():
    hopeless = Fake("hopeless", NEVER, lambda _: 10**7)
    winner, total = outcome(hopeless, Fake("worse", 300, lambda _: 10**10))
    assert winner == "worse" and total < 2.2 * 300


def test_a_surprise_comes_early_in_a_long_job():
    winner, total = outcome(Fake("steady", 10_000), Fake("lucky", 150, silent))
    assert winner == "lucky" and total < 3 * 150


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


def test_only_the_leader_may_take_much_memory():
    hungry = Fake("hungry", 10**6, bytes_per_step=1 << 22)
    assert outcome(Fake("leader", 20_000), hungry)[0] == "leader"
    assert 0 < hungry.bytes < (1 << 30) / 4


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
                    met.append((inside.wait(60), self.threads, parallel.threads))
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


def test_no_set_of_floors_promises_more_than_all_the_time():
    tables = [*floors.ENGINES.values(), floors.UNPRICED, floors.PRICED]
    for table in [*tables, floors.FILTERING, floors.MOST, floors.SEQUENCE]:
        assert min(table.values()) > 0 and sum(table.values()) <= 100
