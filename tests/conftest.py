import gc
import os
from types import SimpleNamespace

import pytest

import dlx.clock
from dlx.limits import Limits
from dlx.runtime import machine
from dlx.runtime.tuning import TUNING
from dlx.scheduling import policy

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
    tune(policy, COMPILING=0)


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
