"""Costs as whole multiples of one unit, in which solutions are compared exactly."""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property

import numpy as np

from dlx import limits
from dlx.model.matrix import Array

_TYPICAL_BITS, _LARGEST_BITS = 20, 900  # of the floats; sums of a billion of them stay finite
_CHUNK = 1 << 14


class WholeCosts:
    """The cost of each option in units, as int64 or as Python's integers."""

    def __init__(self, units: Array) -> None:
        self.units = units

    @classmethod
    def of(cls, costs: Sequence[float]) -> tuple["WholeCosts", Fraction]:
        """With their unit. A float counts as the decimal that it prints as, so that 0.1 + 0.2 equals 0.3."""
        if set(map(type, costs)) <= {int} and (whole := np.array(costs)).dtype == np.int64:
            unit = abs(int(np.gcd.reduce(whole))) or 1
            if whole.min() > -1 << 62:
                return cls(whole // unit), Fraction(unit)
        ratios = []
        for start in range(0, len(costs), _CHUNK):
            limits.check()
            ratios += [_ratio(cost) for cost in costs[start : start + _CHUNK]]
        scale = math.lcm(*{below for _, below in ratios})
        scaled = [above * (scale // below) for above, below in ratios]
        unit = math.gcd(*scaled) or 1
        small = max(map(abs, scaled), default=0) // unit < 1 << 62
        return cls(np.array([cost // unit for cost in scaled], np.int64 if small else object)), Fraction(
            unit, scale
        )

    def __getitem__(self, options: Array) -> "WholeCosts":
        return WholeCosts(self.units[options])

    def total(self, options: Sequence[int] | Array) -> int:
        return int(sum(self.units[np.asarray(options, np.int64)].tolist()))

    @cached_property
    def summable(self) -> Array:
        """The units in a type in which no sum of them overflows."""
        fits = int(np.abs(self.units).max(initial=0)) * len(self.units) < 1 << 63
        return self.units if fits else self.units.astype(object)

    @cached_property
    def scale(self) -> int:
        """The units in 1.0 of `floats`: a power of two that brings a typical cost into a solver's range."""
        sizes = np.abs(self.units[self.units != 0])
        if not len(sizes):
            return 1
        typical, largest = int(np.partition(sizes, len(sizes) // 2)[len(sizes) // 2]), int(sizes.max())
        return 1 << max(typical.bit_length() - _TYPICAL_BITS, largest.bit_length() - _LARGEST_BITS, 0)

    @cached_property
    def floats(self) -> Array:
        """For bounds alone. Each is within rounding of its cost."""
        if self.units.dtype == object:
            return np.array([cost / self.scale for cost in self.units.tolist()], float)
        return self.units / float(self.scale)

    def at_least(self, value: float) -> float:
        """The fewest whole units that reach this value of the floats."""
        if math.isinf(value):
            return value
        above, below = value.as_integer_ratio()
        return -(-above * self.scale // below)


def exact_sum(costs: Sequence[float]) -> float:
    """Floats are added as the decimals that they print as, so three times 0.1 is 0.3."""
    if any(isinstance(cost, float) for cost in costs):
        return float(sum(Fraction(*_ratio(cost)) for cost in costs))
    return sum(costs)


def _ratio(cost: float) -> tuple[int, int]:
    return (Decimal(repr(cost)) if isinstance(cost, float) else cost).as_integer_ratio()
