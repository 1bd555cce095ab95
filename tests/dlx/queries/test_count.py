"""A count that stops at a limit."""

from itertools import combinations

import pytest
from oracle import dominoes

import dlx


@pytest.mark.parametrize("engine", ["auto", "links", "cached", "naive"])
def test_a_limit(engine):
    floor = dominoes(3, 4)
    assert [floor.count(limit=n, engine=engine) for n in (0, 2, 11, 12, 10**30)] == [0, 2, 11, 11, 11]


@pytest.mark.parametrize("limit", [2, 100_000])
def test_it_stops_a_count_that_would_never_end(limit):
    assert dlx.Problem(combinations(range(60), 2)).count(limit=limit, engine="links") == limit


def test_a_bad_limit():
    with pytest.raises(dlx.InputError, match="limit"):
        dominoes(2, 2).count(limit=-1)
