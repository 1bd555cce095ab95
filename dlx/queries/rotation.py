"""Which items a conflict cannot do without, from one choice of options that nearly solves it.

If some options satisfy all items of a conflict but one, that item is needed. Adding one of its options, and
taking out those that clash with it, often leaves just one other item short, which is then needed too. And so
on from there. SAT solvers know this as model rotation.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from dlx import limits
from dlx.model.matrix import Matrix, Task


def needed_items(matrix: Matrix, task: Task, options: Iterable[int]) -> set[int]:
    """The task has no solution. The options keep all of its upper bounds."""
    choice = _Choice(matrix, task, options)
    if len(choice.short) != 1:
        return set()
    needed = set(choice.short)
    # A depth-first walk, in which each level is an exchange that is made and later taken back.
    stack = [choice.exchanges(*needed)]
    while stack:
        limits.check()
        if not next(stack[-1], False):
            stack.pop()
        elif len(choice.short) == 1 and choice.short.isdisjoint(needed):
            needed |= choice.short
            stack.append(choice.exchanges(*choice.short))
    return needed


class _Entry(NamedTuple):
    item: int
    color: int
    amount: int


class _Choice:
    """Some options within all upper bounds. `short` has the items that they leave below the lower ones."""

    def __init__(self, matrix: Matrix, task: Task, options: Iterable[int]) -> None:
        self._matrix, self._given, self._excluded = matrix, set(task.chosen), set(task.excluded)
        self._low, self._high = matrix.low.tolist(), matrix.high.tolist()
        for item in task.dropped:
            self._low[item] = self._high[item] = 0
        self._holders: dict[int, dict[int, _Entry]] = defaultdict(dict)  # for each item, by option
        self._totals = [0] * matrix.item_count
        self.short = {item for item, low in enumerate(self._low) if low}
        for option in options:
            self._add(option)

    def exchanges(self, item: int) -> Iterator[bool]:
        """Add each option of the item in turn. It is in place while this waits at a yield."""
        for option in self._matrix.options_of(item).tolist():
            if option in self._excluded or option in self._holders[item]:
                continue
            if (clashing := self._clashing(option)) is None:
                continue
            for other in clashing:
                self._remove(other)
            self._add(option)
            yield True
            self._remove(option)
            for other in clashing:
                self._add(other)

    def _clashing(self, option: int) -> set[int] | None:
        """Options that must go to make room for this one. None if that cannot be done."""
        clashing: set[int] = set()
        for item, color, amount in self._entries(option):
            holders = self._holders[item]
            if amount > self._high[item]:
                return None
            if self._high[item] == 1:
                clashing.update(other for other, own in holders.items() if not color or own.color != color)
                continue
            staying = {other: own.amount for other, own in holders.items() if other not in clashing}
            excess = sum(staying.values()) + amount - self._high[item]
            for other, freed in staying.items():
                if excess <= 0:
                    break
                clashing.add(other)
                excess -= freed
        return clashing if clashing.isdisjoint(self._given) else None

    def _entries(self, option: int) -> Iterator[_Entry]:
        matrix = self._matrix
        span = slice(matrix.starts[option], matrix.starts[option + 1])
        return map(_Entry, *(each[span].tolist() for each in (matrix.items, matrix.colors, matrix.amounts)))

    def _add(self, option: int) -> None:
        for entry in self._entries(option):
            self._holders[entry.item][option] = entry
            self._totals[entry.item] += entry.amount
            if self._totals[entry.item] >= self._low[entry.item]:
                self.short.discard(entry.item)

    def _remove(self, option: int) -> None:
        for item, _, amount in self._entries(option):
            del self._holders[item][option]
            self._totals[item] -= amount
            if self._totals[item] < self._low[item]:
                self.short.add(item)
