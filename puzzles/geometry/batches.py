"""Long work in parts, with the limits checked between them."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

from dlx import limits

Value = TypeVar("Value")

_WORK = 200_000  # numbers handled between two checks
_STEPS = 2_000  # and turns of a loop in Python


def batches(count: int, width: int = 1) -> Iterator[slice]:
    """Slices through `count` rows of `width` numbers each. There is one even if there is no row."""
    size = 1 + _WORK // width
    for start in range(0, max(count, 1), size):
        limits.check()
        yield slice(start, start + size)


def checked(values: Iterable[Value]) -> Iterator[Value]:
    """The values, for a loop over all the cells of a board."""
    return chain.from_iterable(_in_lists(iter(values)))


def _in_lists(values: Iterator[Value]) -> Iterator[list[Value]]:
    while some := list(islice(values, _STEPS)):
        yield some
        limits.check()
