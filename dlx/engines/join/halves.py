"""The diagram cut in two, where as many paths lead to a node as lead on from it.

A lower node that an edge crosses into is a *middle* node. It gets a twin in the upper half, which takes those
edges. Every solution then passes through exactly one pair of a middle node and its twin.
"""

import math
from typing import NamedTuple

import numpy as np

from dlx.engines.join.arrays import LAST_LINK, SET_BITS
from dlx.engines.join.board import Board, Unsuited
from dlx.engines.join.diagram import PASSES, Diagram
from dlx.engines.join.effort import Effort
from dlx.engines.join.sizes import SIZES
from dlx.model.digest import digest
from dlx.model.matrix import Array, starts_of
from dlx.native import Kernel
from dlx.runtime import Steps, run_all

_count_paths, _count_links, _link = (Kernel(PASSES, name) for name in ("count_paths", "count_links", "link"))

_RUNS = 8  # of pairs in a share
_MANY = 2.0**100  # paths or uses; a float32 has room for it
_NODE_BYTES, _LINK_BYTES = 45, 8


class Halves(NamedTuple):
    board: Board
    starts: Array  # for each node, the place of its first link
    links: Array
    most_links: int  # of one node
    ends: tuple[int, int]  # the empty board and the full one, which have no links
    pairs: Array  # a row for each middle node and its twin; the one with fewer paths comes first
    wanted: list[Array]  # the nodes that deserve tables, in groups by their uses, the most used first
    most_terms: int  # that those tables can have
    shares: int  # into which the pairs are divided
    bound: int  # on the count

    @property
    def bytes(self) -> int:
        return sum(array.nbytes for array in (self.starts, self.links, self.pairs, *self.wanted))

    @property
    def name(self) -> str:
        """Two with the same name have the same solutions in each share."""
        return digest(
            list(self.board.name.encode()), self.pairs.ravel(), [self.shares, _RUNS, len(self.links)]
        )

    def pairs_in(self, shares: range) -> Array:
        """A share has a few runs of pairs from all over, so that any share is much like the others."""
        bits = self.shares.bit_length() - 1
        numbers = np.arange(shares.start, shares.stop)
        reversed_numbers = (numbers[:, None] >> np.arange(bits) & 1) @ (1 << np.arange(bits))[::-1]
        runs = (reversed_numbers[:, None] + self.shares * np.arange(_RUNS)).ravel()
        firsts, ends = (np.array([runs, runs + 1]) * len(self.pairs)) // (self.shares * _RUNS)
        starts = starts_of(ends - firsts)
        places = np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], ends - firsts)
        pairs: Array = self.pairs[places]
        return pairs


class _Cut(NamedTuple):
    is_upper: Array
    paths: Array  # for each node, to the end of its own half
    whole_paths: float


class _Links(NamedTuple):
    """The twins come after the other nodes, in the order of their middle nodes."""

    starts: Array
    links: Array
    most: int  # of one node
    middles: Array
    uses: Array  # for each node but the twins, the paths to it from the middle


def halves_of(board: Board, effort: Effort) -> Steps[Halves | None]:
    """None if there is no way to cover the cells."""
    diagram = Diagram(board, effort)
    yield from diagram.build()
    if not diagram.nodes:
        return None
    effort.hold(diagram.bytes + _NODE_BYTES * diagram.nodes + _LINK_BYTES * diagram.edges)
    cut = yield from _cut(diagram, effort.threads)
    linked = yield from _linked(diagram, cut.is_upper)
    ends = 0, diagram.nodes - 1
    del diagram
    pairs, shares = _pairs(linked, cut.paths)
    yield

    linked.uses[list(ends)] = 0
    wanted = (linked.uses >= SIZES.least_uses).nonzero()[0].astype(np.uint32)
    most_terms = int(np.minimum(cut.paths[wanted], board.sets).sum(dtype=float) * 1.001) + len(wanted)
    groups = _by_uses(wanted, linked.uses[wanted])
    bound = 2 * int(cut.whole_paths) * int(board.gains.max() >> SET_BITS)  # twice, for the rounding
    return Halves(
        board, linked.starts, linked.links, linked.most, ends, pairs, groups, most_terms, shares, bound
    )


def _cut(diagram: Diagram, threads: int) -> Steps[_Cut]:
    """Along an edge the paths above grow and those below shrink, so no edge leads back to the upper half."""
    above, below = np.zeros(diagram.nodes), np.zeros(diagram.nodes)
    above[0] = below[-1] = 1
    forward = diagram.passed(lambda run: _count_paths(run, True, above))
    backward = diagram.passed(lambda run: _count_paths(run, False, below), backward=True)
    yield from run_all([forward, backward], threads if diagram.edges > SIZES.part else 1)
    if not math.isfinite(whole_paths := float(above[-1])):
        raise Unsuited("its diagram has too many paths")
    is_upper = (above <= below).view(np.uint8)
    is_upper[0], is_upper[-1] = True, False
    paths = np.minimum(above, below, out=above).clip(max=_MANY, out=above)
    return _Cut(is_upper, paths.astype(np.float32), whole_paths)


def _linked(diagram: Diagram, is_upper: Array) -> Steps[_Links]:
    nodes = diagram.nodes
    degrees, crossing = np.zeros(nodes, np.uint32), np.zeros(nodes, np.uint32)
    lower_uses = np.zeros(nodes, np.float32)
    yield from diagram.passed(lambda run: _count_links(run, is_upper, degrees, crossing, lower_uses))
    middles = crossing.nonzero()[0]
    all_degrees = np.append(degrees, crossing[middles])
    starts = np.cumsum(all_degrees, dtype=np.uint32) | np.uint32(LAST_LINK)
    twins, uses = crossing, np.append(lower_uses, np.ones(len(middles), np.float32))
    twins[middles] = nodes + np.arange(len(middles))
    links = np.empty(diagram.edges, np.int64)
    yield from diagram.passed(lambda run: _link(run, is_upper, twins, starts, uses, links), backward=True)
    starts &= ~np.uint32(LAST_LINK)  # the two ends still have it
    return _Links(starts, links, int(all_degrees.max()), middles, uses[:nodes])


def _pairs(linked: _Links, paths: Array) -> tuple[Array, int]:
    """The pairs, and a power of 2 for the number of shares."""
    middles, first_twin = linked.middles, len(paths)
    twin_starts = linked.starts[first_twin:].astype(np.int64)
    crossed = paths[linked.links[twin_starts[0] :] >> SET_BITS]
    twin_paths = np.add.reduceat(crossed, twin_starts - twin_starts[0], dtype=float)
    pairs = np.column_stack([middles, first_twin + np.arange(len(middles))]).astype(np.uint32)
    is_swapped = twin_paths < paths[middles]
    pairs[is_swapped] = pairs[is_swapped, ::-1]
    shares = (twin_paths.sum() + paths[middles].sum(dtype=float)) / SIZES.paths_per_share
    return pairs, 1 << int(max(min(shares, SIZES.most_shares, len(pairs) // _RUNS), 1)).bit_length() - 1


def _by_uses(nodes: Array, uses: Array) -> list[Array]:
    """Within a group the uses differ by less than a factor of 2, so few of its nodes lead to each other."""
    ranks = -np.frexp(np.minimum(uses, _MANY))[1].astype(np.int8)
    order = np.argsort(ranks, kind="stable")
    return np.split(nodes[order], np.diff(ranks[order]).nonzero()[0] + 1)
