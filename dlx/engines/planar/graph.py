"""A matrix as a graph whose perfect matchings are its solutions: items are vertices, and options edges."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dlx.model.matrix import Array, Matrix, starts_of

NO_OPTION = -1


class Unsuited(Exception):
    """The matrix is no planar matching. The message says why."""


@dataclass(frozen=True, eq=False)
class Graph:
    """Vertices are numbered in the order of elimination. Several links may join the same two."""

    size: int
    links: Array  # two vertices each
    options: Array  # what each link stands for, or NO_OPTION

    @cached_property
    def _merged(self) -> tuple[Array, Array, Array]:
        keys = self.links.min(axis=1) * self.size + self.links.max(axis=1)
        return np.unique(keys, return_inverse=True, return_counts=True)

    @cached_property
    def edges(self) -> Array:
        """The distinct pairs, the lower vertex first."""
        return np.column_stack(np.divmod(self._merged[0], max(self.size, 1)))

    @property
    def edge_of_link(self) -> Array:
        return self._merged[1]

    @property
    def weights(self) -> Array:
        """How many links each edge has."""
        return self._merged[2]

    @cached_property
    def adjacency(self) -> tuple[Array, Array]:
        """Where each vertex starts in a list of half-edges, and that list. Edge e has 2e and 2e + 1."""
        ends = self.edges.ravel()
        return starts_of(np.bincount(ends, minlength=self.size)), np.argsort(ends, kind="stable")

    @cached_property
    def widths(self) -> Array:
        """For each vertex, how many from there on have a neighbour no later than it."""
        earliest = np.arange(self.size)
        np.minimum.at(earliest, self.edges[:, 1], self.edges[:, 0])
        return np.cumsum(np.bincount(earliest, minlength=self.size)) - np.arange(self.size)

    @cached_property
    def bits(self) -> int:
        """Twice the number of matchings has no more bits than this, by Hadamard's inequality."""
        squares = np.bincount(self.edges.ravel(), np.repeat(self.weights, 2) ** 2.0, self.size)
        return int(np.log2(np.maximum(squares, 1)).sum() / 4) + 3


def vertex_items(matrix: Matrix) -> Array:
    """Which items are vertices. Raises Unsuited unless the others restrict nothing."""
    vertices: Array = (matrix.low > 0) | (matrix.high < matrix.supply)
    everywhere = vertices & (matrix.degrees == matrix.option_count) & (matrix.high > 1)
    if everywhere.any():  # such as a piece with as many copies as a tiling needs
        rest = vertices & ~everywhere
        held = np.bincount(matrix.owners, rest[matrix.items], matrix.option_count)
        if matrix.exact[rest].all() and (held == 2).all() and not matrix.traits.any():
            pairs = rest.sum() // 2
            vertices &= ~(everywhere & (matrix.low <= pairs) & (pairs <= matrix.high))
    own = vertices[matrix.items]
    held = np.bincount(matrix.owners[own], minlength=matrix.option_count)
    if ((held < 1) | (held > 2)).any():
        raise Unsuited("not every option covers one or two items")
    if (matrix.high[vertices] > 1).any() or matrix.traits[own].any():
        raise Unsuited("an item has colors, or may be covered more than once")
    return vertices


def graph_of(matrix: Matrix, order: Array) -> tuple[Graph, Graph]:
    """The edges of a matrix in which every option fits, and apart its loops: the ways to cover one item."""
    is_vertex = vertex_items(matrix)
    items = order[is_vertex[order]]
    vertex = np.zeros(matrix.item_count, np.int64)
    vertex[items] = np.arange(len(items))
    own = is_vertex[matrix.items]
    ends, starts = (
        vertex[matrix.items[own]],
        np.searchsorted(matrix.owners[own], range(matrix.option_count + 1)),
    )
    links = np.column_stack([ends[starts[:-1]], ends[starts[1:] - 1]])
    optional = np.flatnonzero(matrix.low[items] <= 0)
    links = np.vstack([links, np.column_stack([optional, optional])])
    options = np.append(np.arange(matrix.option_count), np.full(len(optional), NO_OPTION))
    loop = links[:, 0] == links[:, 1]
    return Graph(len(items), links[~loop], options[~loop]), Graph(len(items), links[loop], options[loop])


def with_apex(graph: Graph, loops: Graph) -> Graph:
    """The loops as edges to one last vertex. That is planar if they all lie on one face."""
    spokes = np.column_stack([loops.links[:, 0], np.full(len(loops.links), graph.size)])
    return Graph(graph.size + 1, np.vstack([graph.links, spokes]), np.append(graph.options, loops.options))


def with_triangles(graph: Graph, loops: Graph, around: list[int]) -> Graph:
    """The loops as edges to a chain of triangles, given their vertices in the order around the apex.

    Whichever of those edges a matching takes, the rest of the chain can be matched in just one way (Fisher).
    """
    corners = graph.size + np.arange(3 * len(around)).reshape(-1, 3)
    outward, back, onward = corners.T
    partner = np.zeros(graph.size, np.int64)
    partner[around] = outward
    beside = np.append(np.arange(graph.size), np.repeat(around, 3))
    sides = [(outward, back), (back, onward), (onward, outward), (onward[:-1], back[1:])]
    if len(beside) % 2:
        sides.append((onward[-1:], np.array([len(beside)])))
        beside = np.append(beside, around[-1])
    spokes = loops.links[:, 0], partner[loops.links[:, 0]]
    links = np.vstack([graph.links, *map(np.column_stack, [spokes, *sides])])
    options = np.full(len(links), NO_OPTION)
    options[: len(graph.links) + len(loops.links)] = np.append(graph.options, loops.options)
    return Graph(len(beside), np.argsort(np.argsort(beside, kind="stable"))[links], options)
