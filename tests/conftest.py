import pytest

from dlx.runtime.tuning import TUNING
from dlx.scheduling import policy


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
        unplanned_solve=400,
        first_estimate=20_000,
    )
    tune(policy, FIRST_STEP=600, COMPILING=0)
