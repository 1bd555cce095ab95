"""Adding sets of pieces."""

from dlx.engines.join.arrays import SET, Fields
from dlx.native.jit import step
from dlx.native.words import wrapping_add


@step
def clash(fields: Fields, first: int, second: int) -> bool:
    """Whether the sets in the lower halves of two words together have too many of some piece."""
    biased = (second & SET) + fields.bias
    return (first ^ biased ^ wrapping_add(first, biased)) & fields.carries != 0
