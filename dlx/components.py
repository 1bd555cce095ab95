"""Connected components: of a matrix's items, of a board's cells, or of any other graph."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from dlx import limits

Node = TypeVar("Node", bound=Hashable)
Numbers = NDArray[np.integer[Any]]

_EDGES_AT_ONCE = 1 << 18


class Components:
    """The components of the nodes 0..count-1, as edges are added. `roots[node]` is the least of its own."""

    def __init__(self, count: int) -> None:
        self.roots: NDArray[np.int64] = np.arange(count)

    def join(self, first: Numbers, second: Numbers) -> None:
        """Add an edge from each node of `first` to the node in the same place of `second`."""
        size = max(_EDGES_AT_ONCE, len(self.roots))
        for start in range(0, len(first), size):
            self._join_some(first[start : start + size], second[start : start + size])

    def _join_some(self, first: Numbers, second: Numbers) -> None:
        """In a round, each root hangs itself on the least root beside it. Two rounds halve the roots."""
        while True:
            limits.check()
            first, second = self.roots[first], self.roots[second]
            apart = first != second
            if not apart.any():
                return
            first, second = first[apart], second[apart]
            np.minimum.at(self.roots, np.maximum(first, second), np.minimum(first, second))
            while ((above := self.roots[self.roots]) != self.roots).any():
                limits.check()
                self.roots = above

    def members(self) -> list[list[int]]:
        """The nodes of each component, ascending. The components are in the order of their least nodes."""
        by_root: dict[int, list[int]] = {}
        for node, root in enumerate(self.roots.tolist()):
            by_root.setdefault(root, []).append(node)
        return list(by_root.values())


def connected_parts(nodes: Iterable[Node], neighbours: Callable[[Node], Iterable[Node]]) -> list[list[Node]]:
    """The components, in the order of `nodes`. Neighbours that are not among the nodes are left out."""
    numbers = {node: number for number, node in enumerate(dict.fromkeys(nodes))}
    first, second = [], []
    for node, number in numbers.items():
        limits.check()
        for other in neighbours(node):
            if other in numbers:
                first.append(number)
                second.append(numbers[other])
    components = Components(len(numbers))
    components.join(np.array(first, np.int64), np.array(second, np.int64))
    named = list(numbers)
    return [[named[number] for number in part] for part in components.members()]
