"""Loops over the cells of a board obey the limits."""

import threading

import pytest

import dlx
from dlx.limits import Limits
from puzzles.geometry.batches import checked


@pytest.mark.parametrize("size", [0, 1, 2000, 4001])
def test_all_values_come_in_order(size):
    assert list(checked(range(size))) == list(range(size))


def test_a_stop_ends_the_loop_soon():
    cancel, last = threading.Event(), 0
    with pytest.raises(dlx.Stopped), Limits(cancel=cancel):
        for value in checked(range(10**6)):
            cancel.set()
            last = value
    assert last < 10_000
