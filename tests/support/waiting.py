"""Tests wait for a state, and never for a length of time."""

import time

# Seconds after which something hangs. It is the time limit of work that must end, on however slow a machine.
PATIENCE = 120


def until(condition):
    """Wait for something that another thread or process brings about."""
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.005)
