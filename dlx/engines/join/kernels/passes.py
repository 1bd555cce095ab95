"""Passes over the edges of the diagram, a run of nodes at a time. Parents come before their children."""

from dlx.engines.join.arrays import LAST_LINK, SET_BITS, Edges
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw


@kernel
def mark_parents(edges: Edges, is_alive: Array) -> None:
    count = len(edges.starts) - 1
    edges, is_alive = raw((edges, is_alive))
    for k in range(count):
        if is_alive[edges.first_node + k]:
            for edge in range(edges.starts[k], edges.starts[k + 1]):
                is_alive[edges.parents[edge]] = 1


@kernel
def compact(edges: Edges, is_alive: Array, numbers: Array, first_number: int) -> tuple[int, int]:
    """Move the live nodes and their edges together, and number them anew. Returns how many there are."""
    count = len(edges.starts) - 1
    edges, is_alive, numbers = raw((edges, is_alive, numbers))
    nodes = kept = 0
    for k in range(count):
        if is_alive[edges.first_node + k]:
            numbers[edges.first_node + k] = first_number + nodes
            first, last = edges.starts[k], edges.starts[k + 1]
            edges.starts[nodes] = kept
            nodes += 1
            for edge in range(first, last):
                edges.parents[kept], edges.options[kept] = numbers[edges.parents[edge]], edges.options[edge]
                kept += 1
    edges.starts[nodes] = kept
    return nodes, kept


@kernel
def count_paths(edges: Edges, forward: bool, paths: Array) -> None:
    """Add the paths to the parents to those of their children, or the other way round."""
    count = len(edges.starts) - 1
    edges, paths = raw((edges, paths))
    for k in range(count):
        node = edges.first_node + k
        for edge in range(edges.starts[k], edges.starts[k + 1]):
            if forward:
                paths[node] += paths[edges.parents[edge]]
            else:
                paths[edges.parents[edge]] += paths[node]


@kernel
def count_links(edges: Edges, is_upper: Array, degrees: Array, crossing: Array, uses: Array) -> None:
    """Going forward: the links of each node, and the edges that cross the middle into it.

    The `uses` of a lower node are the paths to it from the middle.
    """
    count = len(edges.starts) - 1
    edges, is_upper, degrees, crossing, uses = raw((edges, is_upper, degrees, crossing, uses))
    for k in range(count):
        node = edges.first_node + k
        if is_upper[node]:
            degrees[node] = edges.starts[k + 1] - edges.starts[k]
            continue
        for edge in range(edges.starts[k], edges.starts[k + 1]):
            parent = edges.parents[edge]
            if is_upper[parent]:
                crossing[node] += 1
            else:
                degrees[parent] += 1
                uses[node] += uses[parent]
        uses[node] += crossing[node] > 0


@kernel
def link(edges: Edges, is_upper: Array, twins: Array, ends: Array, uses: Array, links: Array) -> None:
    """Going backward: write the links of each node from its end down, and find the upper nodes' uses."""
    count = len(edges.starts) - 1
    edges, is_upper, twins, ends, uses, links = raw((edges, is_upper, twins, ends, uses, links))
    for k in range(count):
        node = edges.first_node + k
        for edge in range(edges.starts[k], edges.starts[k + 1]):
            parent = edges.parents[edge] + 0
            if is_upper[parent]:
                owner, other = node if is_upper[node] else twins[node] + 0, parent
                uses[parent] += uses[owner]
            else:
                owner, other = parent, node
            end = ends[owner]  # with LAST_LINK until the first is written
            ends[owner] = (end & ~LAST_LINK) - 1
            links[ends[owner]] = other << SET_BITS | end & LAST_LINK | edges.options[edge]
