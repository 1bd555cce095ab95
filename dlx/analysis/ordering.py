"""Orders of the items in which a sweep stays narrow.

Items that often share an option are near each other. The strongest of those ties rebuild the board, if
there is one, and distances from its corners give rows, diagonals and layers. A greedy order serves matrices
of no such shape. The candidates are ranked by how much is undecided at each cut.
"""

import heapq
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from dlx import limits
from dlx.components import Components
from dlx.model.matrix import Array, Matrix, starts_of

_CANDIDATES = 4
_CORNERS = 8  # of a box
_CLOSEST = 8  # how many of an item's ties may be to neighbours
_SMALL = 16  # a part with fewer items is narrow in any breadth-first order
_REACH = 24  # in a longer option, an entry is tied only to so many that follow it
_PAIRS_AT_ONCE = 1 << 21

Graph = list[list[int]]


class Ties(NamedTuple):
    """How many options hold both `item` and `other`: each pair both ways round, ascending by `item`."""

    size: int
    item: Array
    other: Array
    weight: Array

    def among(self, items: Array) -> "Ties":
        """The ties between these ascending items, renumbered from 0."""
        first, last = np.searchsorted(self.item, [items, items + 1])
        starts = starts_of(last - first)
        own = np.arange(starts[-1]) + np.repeat(first - starts[:-1], last - first)
        other = np.searchsorted(items, self.other[own]).clip(max=len(items) - 1)
        inside = items[other] == self.other[own]
        item = np.repeat(np.arange(len(items)), last - first)
        return Ties(len(items), item[inside], other[inside], self.weight[own[inside]])

    def totals(self, values: Array) -> Array:
        return np.bincount(self.item, values, self.size)

    def lists(self, values: Array) -> Graph:
        flat, starts = values.tolist(), starts_of(np.bincount(self.item, minlength=self.size)).tolist()
        return [flat[first:last] for first, last in pairwise(starts)]


def sweep_orders(matrix: Matrix) -> list[Array]:
    """A few distinct permutations of the items, best first, with the hubs last.

    A hint whose rows are no longer than a square's is returned alone.
    """
    return limits.interruptible(lambda: _sweep_orders(matrix), 4 * len(matrix.items))


def hubs(matrix: Matrix) -> Array:
    """Which items stay open throughout any sweep."""
    return _hubs(matrix, _ties(matrix))


def _sweep_orders(matrix: Matrix) -> list[Array]:
    ties = _ties(matrix)
    is_hub = _hubs(matrix, ties)
    local, last = np.flatnonzero(~is_hub), np.flatnonzero(is_hub)
    if not len(local):
        return [last]
    ties = ties.among(local)
    near = _neighbours(ties, matrix.degrees[local])
    orders = []
    if matrix.order is not None:
        hint = np.asarray(matrix.order, np.int64)
        orders.append(np.searchsorted(local, hint[~is_hub[hint]]))
    if not (orders and _bandwidth(near, orders[0]) ** 2 <= len(local)):
        orders = _ranked(ties, orders + _orders_by_parts(ties, near))
    return [np.concatenate([local[order], last]) for order in orders]


def _pair_keys(matrix: Matrix) -> Iterator[Array]:
    sizes = np.diff(matrix.starts)
    for size in np.flatnonzero(np.bincount(sizes)).tolist():
        left, gap = np.nonzero(np.arange(size)[:, None] + np.arange(1, min(size, _REACH)) < size)
        starts = matrix.starts[:-1][sizes == size]
        stride = max(1, _PAIRS_AT_ONCE // max(1, len(left)))
        for first in range(0, len(starts), stride):
            limits.check()
            rows = matrix.items[np.arange(size)[:, None] + starts[first : first + stride]].astype(np.int64)
            yield ((rows * matrix.item_count)[left] + rows[left + gap + 1]).ravel()


def _ties(matrix: Matrix) -> Ties:
    size = matrix.item_count
    if size * size <= 16 * len(matrix.items):
        table = np.zeros((size, size), np.int64)
        for keys in _pair_keys(matrix):
            table += np.bincount(keys, minlength=size * size).reshape(size, size)
        table += table.T
        item, other = np.nonzero(table)
        return Ties(size, item, other, table[item, other].astype(float))
    none = np.zeros(0, np.int64)
    batches = [(none, none), *(np.unique(keys, return_counts=True) for keys in _pair_keys(matrix))]
    keys, counts = map(np.concatenate, zip(*batches, strict=True))
    keys, where = np.unique(np.append(keys, keys % size * size + keys // size), return_inverse=True)
    return Ties(size, keys // size, keys % size, np.bincount(where, np.tile(counts, 2), len(keys)))


def _hubs(matrix: Matrix, ties: Ties) -> Array:
    """Which items have options all over the matrix, as a piece has and a cell has not."""
    unlimited: Array = (matrix.low == 0) & (matrix.high >= matrix.supply) & (matrix.high > 1)
    if not len(ties.item):
        return unlimited
    # An item's spread is the share of the matrix that its ties would cover if they were even.
    mass = ties.totals(ties.weight)
    lumpiness = ties.totals(ties.weight**2 / mass[ties.other]) * mass.sum()
    spread = mass**2 / np.maximum(lumpiness, 1e-9)
    by_spread = np.argsort(spread)
    typical = spread[by_spread[np.searchsorted(np.cumsum(mass[by_spread]), mass.sum() / 2)]]
    return np.asarray(unlimited | (spread > typical**0.6))


def _neighbours(ties: Ties, degrees: Array) -> Ties:
    """The ties for which no third item is nearer to both ends: on a board, the adjacent cells."""
    strength = ties.weight / (degrees[ties.item] + degrees[ties.other] - ties.weight)
    ranked = np.argsort(ties.item - strength / 2, kind="stable")
    rank = np.arange(len(ranked)) - np.searchsorted(ties.item, ties.item)
    close, rank = ranked[rank < _CLOSEST], rank[rank < _CLOSEST]
    item, other = ties.item[close], ties.other[close]
    others, strengths = np.full((ties.size, _CLOSEST), -1), np.zeros((ties.size, _CLOSEST))
    others[item, rank], strengths[item, rank] = other, strength[close]
    direct, own = np.ones(len(close), bool), strength[close]
    for column in range(_CLOSEST - 1):
        tried = np.flatnonzero(direct & (strengths[item, column] > own))
        via, end = others[item[tried], column], other[tried]
        second_leg = (strengths[end] * (others[end] == via[:, None])).sum(axis=1)
        direct[tried] = second_leg <= own[tried]
    item, other = item[direct], other[direct]
    keys = np.sort(np.append(item * ties.size + other, other * ties.size + item))
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return Ties(ties.size, keys // ties.size, keys % ties.size, np.ones(len(keys)))


def _positions(order: Array) -> Array:
    positions = np.empty(len(order), np.int64)
    positions[order] = np.arange(len(order))
    return positions


def _bandwidth(near: Ties, order: Array) -> int:
    positions = _positions(order)
    return int((positions[near.item] - positions[near.other]).max(initial=0))


def _cost(ties: Ties, order: Array) -> float:
    """About the logarithm of a sweep's work. An item has most entropy when half its ties are cut."""
    limits.check()
    positions = _positions(order)
    by_cut = np.argsort(ties.item * ties.size + positions[ties.other])
    weight, cut, end = ties.weight[by_cut], positions[ties.other[by_cut]], positions[ties.item]
    mass = ties.totals(weight)
    after = (np.cumsum(weight) - (np.cumsum(mass) - mass)[ties.item]) / mass[ties.item]
    before = after - weight / mass[ties.item]
    change = (np.sqrt(np.abs(after * (1 - after))) - np.sqrt(np.abs(before * (1 - before)))) * (cut < end)
    entropy = np.cumsum(np.bincount(cut, change, ties.size) - np.bincount(end, change, ties.size))
    return float(np.logaddexp.reduce(entropy))


def _ranked(ties: Ties, orders: list[Array]) -> list[Array]:
    """The cheapest few. Orders of equal cost are as a rule mirror images, so only the first is kept."""
    by_cost: dict[float, Array] = {}
    for order in {order.tobytes(): order for order in orders}.values():
        by_cost.setdefault(round(_cost(ties, order), 4), order)
    return [by_cost[cost] for cost in sorted(by_cost)[:_CANDIDATES]]


def _distances(graph: Graph, source: int) -> dict[int, int]:
    """The distance of all that can be reached, in breadth-first order."""
    distances, queue = {source: 0}, [source]
    for item in queue:
        further = distances[item] + 1
        for other in graph[item]:
            if other not in distances:
                distances[other] = further
                queue.append(other)
    return distances


def _orders_by_parts(ties: Ties, near: Ties) -> list[Array]:
    """Orders that finish each independent part before they start the next."""
    graph = ties.lists(ties.other)
    small: list[int] = []
    choices = []
    components = Components(ties.size)
    components.join(ties.item, ties.other)
    for part in components.members():
        if len(part) < _SMALL:
            *_, farthest = _distances(graph, part[0])
            small.extend(_distances(graph, farthest))
        else:
            items = np.array(part)
            own = ties.among(items)
            choices.append([items[order] for order in _ranked(own, _candidates(own, near.among(items)))])
    return [
        np.concatenate([np.array(small, np.int64), *(orders[rank % len(orders)] for orders in choices)])
        for rank in range(max(map(len, choices), default=1))
    ]


def _candidates(ties: Ties, near: Ties) -> list[Array]:
    graph = near.lists(near.other)
    if len(_distances(graph, 0)) < ties.size:
        near, graph = ties, ties.lists(ties.other)
    fields = _corner_distances(graph, near)
    return [*_by_coordinates(fields), _greedy(ties, int(fields[0].argmin()))]


def _field(graph: Graph, source: int) -> Array:
    limits.check()
    distances = _distances(graph, source)
    field = np.empty(len(graph), np.int64)
    field[list(distances)] = list(distances.values())
    return field


def _corner_distances(graph: Graph, near: Ties) -> list[Array]:
    """The distances from each of a few corners, of which the first two are far apart."""
    blunt = near.totals(near.weight) / (near.size + 1)  # below 1: it only breaks ties

    def from_farthest(field: Array) -> Array:
        return _field(graph, int((field - blunt).argmax()))

    fields = [from_farthest(_field(graph, 0))]
    fields.append(from_farthest(fields[0]))
    middle = np.flatnonzero(np.abs(fields[0] - fields[1]) <= 1)
    peaks = np.zeros(near.size, bool)  # a corner is farther than its neighbours from some place
    for field in _field(graph, int(middle[blunt[middle].argmax()])), from_farthest(np.minimum(*fields)):
        peaks |= near.totals(field[near.other] - blunt[near.other] > field[near.item] - blunt[near.item]) == 0
    while len(fields) < _CORNERS and (apart := np.min(fields, axis=0) * peaks).any():
        fields.append(from_farthest(apart))
    return fields


def _by_coordinates(fields: list[Array]) -> list[Array]:
    """In a box, the difference of the distances from two adjacent corners is a coordinate."""
    origin = fields[0]
    axes = sorted((origin - field for field in fields[1:]), key=np.max)
    orders = [np.lexsort((origin, minor, major)) for major in axes for minor in axes[:3]]
    return orders + [np.lexsort((origin, minor, major))[::-1] for major in axes[-2:] for minor in axes[:1]]


def _greedy(ties: Ties, start: int) -> Array:
    """Always the item that brings the fewest new ones into reach; among equals, the longest in reach.

    Where the ties are almost a tree, the latest is taken instead, so that one branch is finished first.
    """
    seniority = -1 if len(ties.item) < 3 * ties.size else 1
    graph = ties.lists(ties.other)
    unreached = [len(others) for others in graph]
    since: dict[int, int] = {}
    order: dict[int, None] = {}
    heap = [(0, 0, start)]
    while heap:
        item = heapq.heappop(heap)[2]
        if item in order:
            continue
        order[item] = None
        limits.check()
        changed: set[int] = set()
        for reached in item, *graph[item]:
            if reached not in since:
                since[reached] = len(since)
                changed.update(graph[reached], [reached])
                for other in graph[reached]:
                    unreached[other] -= 1
        for other in changed:
            if other in since and other not in order:
                heapq.heappush(heap, (unreached[other], seniority * since[other], other))
    return np.array(list(order))
