"""Stopping a run at a point that does not depend on the machine's speed."""

import threading

import pytest

import dlx
from dlx import limits


class After(threading.Event):
    """Cancels after so many checks. Those that are made while a kernel compiles do not count."""

    def __init__(self, checks):
        super().__init__()
        self.checks = checks

    def is_set(self):
        if not limits.clock().is_paused:
            self.checks -= 1
        return self.checks < 0


def stopped(verb, is_far_enough):
    """Cancel the verb ever later, until the cost of its best solution is far enough."""
    for checks in (300 << k for k in range(9)):
        with pytest.raises(dlx.Stopped) as stop:
            verb(cancel=After(checks))
        if stop.value.best and is_far_enough(stop.value.best[0][0]):
            break
    return stop.value
