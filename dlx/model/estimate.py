"""What `estimate` returns."""

from typing import NamedTuple


class Estimate(NamedTuple):
    """`solutions` most likely lies within `low..high`, and is exact where those are equal.

    All three are None if no probe met a solution. `high` alone is None if the probes found no end.
    """

    solutions: int | None
    low: int | None
    high: int | None
    nodes: float
    seconds: float
    engine: str
    at_least: bool = False  # whether `seconds` is only a lower bound
