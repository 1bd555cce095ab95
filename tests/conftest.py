from dataclasses import asdict

import pytest

from dlx.runtime.tuning import TUNING


@pytest.fixture
def tune():
    """Set fields of the tuning for one test."""
    before = asdict(TUNING)

    def change(**fields):
        assert fields.keys() <= before.keys()
        vars(TUNING).update(fields)

    yield change
    vars(TUNING).update(before)


@pytest.fixture
def small_steps(tune):
    """Send even tiny problems through the scheduler, planning, threads and splitting."""
    tune(
        first_try=0,
        slice=200,
        first_step=600,
        warm_up=2_000,
        compiling=0,
        worth_threads=0,
        round_seconds=0.0005,
        unplanned_solve=400,
        first_estimate=20_000,
    )
