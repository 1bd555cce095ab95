"""Stopping a search once it has come far enough."""

import pytest
from oracle import After

import dlx


def stopped(verb, is_far_enough):
    """Ever later, until its best is that far. Waiting for a kernel also uses checks up."""
    for checks in (300 << k for k in range(9)):
        with pytest.raises(dlx.Stopped) as stop:
            verb(cancel=After(checks))
        if stop.value.best and is_far_enough(stop.value.best[0][0]):
            break
    return stop.value
