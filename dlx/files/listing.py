"""Items and options as a text file lists them, checked as they arrive so that an error has a line."""

import re
from array import array
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dlx import limits
from dlx.errors import InputError
from dlx.files.storage import too_many_entries
from dlx.model.encoding import MOST_AMOUNTS, Bounds, Entries
from dlx.model.matrix import Array
from dlx.wording import shown

MAX_DIGITS = 18
_NUMBER = re.compile(r"[0-9]+")
_BLOCK = 1 << 18  # entries that are turned into arrays at a time


class Contents(NamedTuple):
    """What a file says."""

    entries: Entries
    secondary: Sequence[Hashable] = ()
    bounds: Bounds | None = None
    costs: Sequence[float] | None = None


class _Uses(dict[str, int]):
    """A number for each word of the options. One that is no item's name is looked into when first met."""

    def __init__(self, admit: Callable[[str], int]) -> None:
        self._admit = admit

    def __missing__(self, word: str) -> int:
        number = self[word] = self._admit(word)
        return number


class Listing:
    """Declare all items, the primary first, then add options. The reader keeps `line` up to date."""

    def __init__(self, name: str, max_entries: int) -> None:
        self.name, self.max_entries, self.line = name, max_entries, 1
        self._items: list[str] = []
        self._primary_count = 0
        self._bounds: dict[str, tuple[int, int]] = {}
        self._uses = _Uses(self._admit)
        self._item_of_use, self._color_of_use, self._amount_of_use = array("q"), array("q"), array("q")
        self._amounts: dict[int, int] = {}  # by entry, of those that count more than once
        self._palette: dict[str, int] = {}
        self._costs: dict[int, int] = {}
        self._starts, self._values, self._colors = array("q", [0]), array("q"), array("q")
        self._words: list[str] = []  # of the options that are not in the arrays yet
        self._lines: list[int] = []  # of the same options

    def error(self, cause: str) -> InputError:
        return InputError(f"{self.name}: line {self.line}: {cause}")

    def number(self, digits: str, what: str) -> int:
        """The whole number in `digits`, which are part of `what`."""
        if not _NUMBER.fullmatch(digits):
            raise self.error(f"bad {what}: {shown(digits)} is not a whole number of 0 or more")
        if len(digits) > MAX_DIGITS:
            raise self.error(f"bad {what}: the limit is {MAX_DIGITS} digits")
        return int(digits)

    def declare(self, item: str, *, secondary: bool, bounds: tuple[str, str] | None = None) -> None:
        limits.check()
        if not item or ":" in item or "|" in item:
            raise self.error(f"bad item name {shown(item)}: it may not be empty, or hold ':' or '|'")
        if item in self._uses:
            raise self.error(f"item {shown(item)} is declared twice")
        if secondary and bounds:
            raise self.error(f"item {shown(item)} is secondary, and only primary items have bounds")
        self._uses[item] = self._new_use(len(self._items), 0)
        self._items.append(item)
        self._primary_count += not secondary
        if bounds:
            self._bound(item, *bounds)

    def _bound(self, item: str, least: str, most: str) -> None:
        what = f"bounds for item {shown(item)}"
        low, high = self.number(least, what), self.number(most, what)
        if high < max(low, 1):
            raise self.error(f"bad {what}: the upper bound, {high}, must be at least {max(low, 1)}")
        self._bounds[item] = low, high

    def _new_use(self, item: int, color: int, amount: int = 1) -> int:
        self._item_of_use.append(item)
        self._color_of_use.append(color)
        self._amount_of_use.append(amount)
        return len(self._item_of_use) - 1

    def _admit(self, word: str) -> int:
        item, _, digits = word.rpartition("=")
        if ":" in word or item not in self._names:
            return self._admit_colored(word)
        if self._uses[item] >= self._primary_count:
            raise KeyError(word, f"item {shown(item)} is secondary, and only primary items have amounts")
        if not (_NUMBER.fullmatch(digits) and len(digits) <= MAX_DIGITS and 1 <= int(digits) <= MOST_AMOUNTS):
            raise KeyError(
                word, f"bad amount in {shown(word)}: write a whole number from 1 to {MOST_AMOUNTS:,}"
            )
        return self._new_use(self._uses[item], 0, int(digits))

    @cached_property
    def _names(self) -> set[str]:
        return set(self._items)

    def _admit_colored(self, word: str) -> int:
        item, _, color = word.partition(":")
        if item not in self._names:
            raise KeyError(word, f"unknown item {shown(item)}: the list at the top does not have it")
        if self._uses[item] < self._primary_count:
            raise KeyError(word, f"item {shown(item)} is primary, and only secondary items have colors")
        if not color or (":" in color and color != ":"):
            raise KeyError(word, f"bad color in {shown(word)}: write item:color")
        return self._new_use(self._uses[item], self._palette.setdefault(color, len(self._palette) + 1))

    def add(self, words: list[str], cost: int | None = None) -> None:
        """Add the option whose items are `words`, each `name`, `name:color` or `name=amount`."""
        if cost is not None:
            self._costs[len(self._starts) - 1] = cost
        self._words += words
        self._lines.append(self.line)
        self._starts.append(self._starts[-1] + len(words))
        if len(self._words) >= _BLOCK:
            self.settle()

    def settle(self) -> None:
        """Check the options that have gathered, and move them to the arrays."""
        words, lines, self._words, self._lines = self._words, self._lines, [], []
        owners = np.repeat(np.arange(len(lines)), np.diff(self._starts[-len(lines) - 1 :]))
        if (room := self.max_entries - len(self._values)) < len(words):
            raise too_many_entries(f"{self.name}: line {lines[owners[room]]}", self.max_entries)
        try:
            uses = np.fromiter(map(self._uses.__getitem__, words), np.int64, len(words))
        except KeyError as fault:
            self.line = lines[owners[words.index(fault.args[0])]]
            raise self.error(fault.args[1]) from None
        items = _numbers(self._item_of_use)[uses]
        pairs = np.sort(owners * len(self._items) + items)
        for pair in pairs[1:][pairs[1:] == pairs[:-1]][:1].tolist():
            owner, item = divmod(pair, len(self._items))
            self.line = lines[owner]
            raise self.error(f"item {shown(self._items[item])} is in this option twice")
        amounts = _numbers(self._amount_of_use)[uses]
        for entry in np.flatnonzero(amounts > 1).tolist():
            self._amounts[len(self._values) + entry] = int(amounts[entry])
        self._values.frombytes(items.tobytes())
        if self._primary_count < len(self._items):
            self._colors.frombytes(_numbers(self._color_of_use)[uses].tobytes())

    def contents(self) -> Contents:
        if not self._items:
            raise self.error("no items: the first line that is not a comment should list them")
        self.settle()
        options = range(len(self._starts) - 1)
        starts, values = _numbers(self._starts), _numbers(self._values)
        colors = _numbers(self._colors) if self._palette else None
        amounts = None
        if self._amounts:
            amounts = np.ones(len(values), np.int64)
            amounts[list(self._amounts)] = list(self._amounts.values())
        entries = Entries(options, self._items, starts, values, colors, list(self._palette), amounts)
        costs = [self._costs.get(option, 0) for option in options] if self._costs else None
        return Contents(entries, self._items[self._primary_count :], self._bounds, costs)


def _numbers(values: "array[int]") -> Array:
    return np.frombuffer(values, np.int64)


def first_repeat(names: list[str]) -> str | None:
    seen = set()
    for name in names:
        if name in seen:
            return name
        seen.add(name)
    return None
