"""The records of a cached search, read as a diagram of all the solutions: to count them, and to draw one."""

import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator

from dlx.arithmetic import product
from dlx.engines.cached.state import NONE

_ENTRY_BYTES = 120  # of a dictionary, with its key


class Diagram:
    """A record's count is that of its own branch and of those before it in the same part."""

    def __init__(self, with_options: bool) -> None:
        self.counts = {NONE: 0}
        self.bytes = 0
        self._branches: dict[int, tuple[int, list[int], list[int]]] | None = {} if with_options else None
        self._last = NONE

    def read(self, words: list[int]) -> None:
        counts, branches, position, first = self.counts, self._branches, 0, self._last
        node = first
        while position < len(words):
            before, part_count, option_count = words[position : position + 3]
            parts = words[position + 3 : (middle := position + 3 + part_count)]
            position, node = middle + option_count, node + 1
            own = counts[parts[0]] if part_count == 1 else product([counts[part] for part in parts])
            counts[node] = counts[before] + own
            if branches is not None:
                branches[node] = before, parts, words[middle:position]
        self._last = node
        self.bytes += (node - first) * (_ENTRY_BYTES + sys.getsizeof(counts.get(node)))
        if branches is not None:
            self.bytes += (node - first) * 2 * _ENTRY_BYTES + 36 * len(words)

    def keep_only(self, nodes: Iterable[int]) -> None:
        """Forget the other counts, unless solutions are to be drawn."""
        if self._branches is None:
            self.counts = {node: self.counts[node] for node in (NONE, *nodes) if node in self.counts}
            self.bytes = sum(_ENTRY_BYTES + sys.getsizeof(count) for count in self.counts.values())

    def branches(self) -> Iterable[tuple[int, tuple[int, list[int], list[int]]]]:
        """By number: the record before it, its parts and its options. Each follows those that it names."""
        assert self._branches is not None
        return self._branches.items()

    def frequencies(self, root: int, uses: Counter[int]) -> Iterator[int]:
        """Add to `uses` the solutions that hold each option. It yields the size of each record."""
        assert self._branches is not None
        counts, around = self.counts, Counter({root: 1})  # the ways to complete a record's solutions
        for node, (before, parts, options) in reversed(self._branches.items()):
            outside = around.pop(node, 0)
            around[before] += outside
            if through := outside * (counts[node] - counts[before]):
                for part in parts:
                    around[part] += through // counts[part]
                for option in options:
                    uses[option] += through
            yield 1 + len(parts) + len(options)

    def draw(self, root: int, chance: random.Random) -> list[int]:
        """A uniform solution of a node that has some."""
        assert self._branches is not None
        counts, solution, nodes = self.counts, [], [root]
        while nodes:
            node = nodes.pop()
            before, parts, options = self._branches[node]
            if before != NONE:
                rank = chance.randrange(counts[node])
                while rank < counts[before]:
                    before, parts, options = self._branches[before]
            solution += options
            nodes += parts
        return solution
