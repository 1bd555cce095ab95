import gc
import os
import signal
from types import SimpleNamespace

import pytest

import dlx.clock
from dlx.driver import testing
from dlx.limits import Limits
from dlx.runtime import machine, threads
from dlx.runtime.tuning import TUNING
from dlx.scheduling import policy
from dlx.scheduling.account import Account
from dlx.search import pool

LEAST_STEP_SECONDS = 5e-5  # what Python itself takes for a step

# Hundreds of processes import the project, and each would otherwise compile all of its modules anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def pytest_collection_modifyitems(items):
    """The long tests come first, so that no worker is left with one when the others have finished."""
    items.sort(key=lambda item: not item.get_closest_marker("long"))


def pytest_collection_finish():
    gc.freeze()  # or every full collection would walk through all the libraries and tests


@pytest.fixture(autouse=True)
def fixed_machine(monkeypatch):
    """The same cores and memory everywhere. Asking the system also takes as long as a small count."""
    monkeypatch.setattr(machine, "cores", lambda: 2)
    monkeypatch.setattr(machine, "free_memory", lambda: 4 << 30)


@pytest.fixture(autouse=True)
def races_by_work(monkeypatch):
    """The attempts of a count go by the clock. Here that shows their counted work, so the same one wins."""
    monkeypatch.setattr(Account, "_time", lambda account: account.attempt.work)
    monkeypatch.setattr(policy, "COMPILING", 0)


@pytest.fixture(autouse=True)
def rounds_by_steps(monkeypatch):
    """Threads look at the clock after each step. Here it moves only then, by the length of a step."""
    now = 0.0

    def look():
        nonlocal now
        now += max(TUNING.slice / 1e9, LEAST_STEP_SECONDS)
        return now

    for module in pool, testing, threads:
        monkeypatch.setattr(module, "time", SimpleNamespace(perf_counter=look))


@pytest.fixture
def tune(monkeypatch):
    """Set fields of the tuning, or of another table of settings, for one test."""

    def change(table=TUNING, /, **fields):
        for name, value in fields.items():
            monkeypatch.setattr(table, name, value)

    return change


@pytest.fixture
def small_steps(tune):
    """Send even tiny problems through the scheduler, planning, threads and splitting."""
    tune(
        first_try=0,
        slice=200,
        warm_up=2_000,
        worth_threads=0,
        round_seconds=0.0005,
        first_estimate=20_000,
    )


@pytest.fixture
def counted_time(monkeypatch):
    """For budgets of seconds: the clock goes by the checks of the limits, which come every millisecond."""
    now, check = 0.0, Limits.check

    def counted_check(*arguments, **keywords):
        nonlocal now
        now += 0.001
        check(*arguments, **keywords)

    monkeypatch.setattr(Limits, "check", counted_check)
    monkeypatch.setattr(dlx.clock, "time", SimpleNamespace(perf_counter=lambda: now))


@pytest.fixture
def ctrl_c():
    """For a test that sends SIGINT to its own process."""
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    gc.disable()  # an interrupt is lost if it meets a callback of the collector, such as that of hypothesis
    yield
    gc.enable()
    signal.signal(signal.SIGINT, earlier)
