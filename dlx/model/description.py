"""A problem in plain Python values, for the writers of files."""

from collections.abc import Container, Hashable
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Colored:
    """A secondary item with a color. Options that give it the same color may share it."""

    item: Hashable
    color: Hashable


@dataclass(frozen=True, slots=True)
class Amount:
    """A primary item toward whose bounds an option counts k times."""

    item: Hashable
    k: int


def item_of(entry: Hashable) -> Hashable:
    return entry.item if isinstance(entry, Colored | Amount) else entry


def amount_of(entry: Hashable) -> int:
    return entry.k if isinstance(entry, Amount) else 1


def unused_name(name: str, taken: Container[Hashable]) -> str:
    while name in taken:
        name += "'"
    return name


class Description(NamedTuple):
    items: tuple[Hashable, ...]  # the primary ones, then the secondary
    secondary: tuple[Hashable, ...]
    bounds: dict[Hashable, tuple[int, int | None]]  # of the primary items that are not (1, 1)
    options: list[tuple[Hashable, ...]]
    costs: list[float] | None  # whole costs are ints
