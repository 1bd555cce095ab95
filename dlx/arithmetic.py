"""Arithmetic on counts of any size."""

import math


def product(factors: list[int]) -> int:
    """In pairs of like size, since multiplying a million factors one by one takes quadratic time."""
    while len(factors) > 32:
        factors = [math.prod(factors[k : k + 2]) for k in range(0, len(factors), 2)]
    return math.prod(factors)


def ceil_div(numerator: int, denominator: int) -> int:
    return -(-numerator // denominator)
