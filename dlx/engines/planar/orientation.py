"""Kasteleyn's signs: with an odd number of edges running clockwise round each face, no matchings cancel."""

from typing import Any

import networkx as nx
import numpy as np
from networkx.algorithms.planarity import LRPlanarity

from dlx import limits
from dlx.engines.planar.arrays import SkewMatrix
from dlx.engines.planar.graph import Graph, Unsuited
from dlx.runtime import Steps, prices

Rotation = dict[int, list[int]]  # the neighbours of each vertex, clockwise


class _Checked(dict[Any, Any]):
    def __setitem__(self, key: Any, value: Any) -> None:
        limits.check()
        super().__setitem__(key, value)


class _Planarity(LRPlanarity):  # type: ignore[misc]
    """The test is one long call. Each of its passes fills one of these tables, and so obeys the limits."""

    def __init__(self, graph: Any) -> None:
        super().__init__(graph)
        self.lowpt, self.stack_bottom, self.left_ref = _Checked(), _Checked(), _Checked()


def embedded(graph: Graph) -> Rotation:
    whole = nx.empty_graph(graph.size)
    for first in range(0, len(graph.edges), prices.OBJECTS_AT_ONCE):
        limits.check()
        whole.add_edges_from(graph.edges[first : first + prices.OBJECTS_AT_ONCE].tolist())
    embedding = _Planarity(whole).lr_planarity()
    if embedding is None:
        raise Unsuited("its graph is not planar, with all items that may stand alone on one face")
    rotation: Rotation = embedding.get_data()
    return rotation


def kasteleyn_matrix(graph: Graph, rotation: Rotation) -> Steps[SkewMatrix]:
    faces = yield from _faces(graph, rotation)
    along = np.array((yield from _oriented(faces, _spanning_forest(graph))), bool)
    starts, halves = graph.adjacency
    entries = np.where(along[halves], 1, -1) * graph.weights[halves >> 1]
    return SkewMatrix(graph.size, starts, graph.edges.ravel()[halves ^ 1], entries)


def _faces(graph: Graph, rotation: Rotation) -> Steps[list[list[int]]]:
    """The half-edges round each face. One leads from its own vertex to that of its twin."""
    ends = graph.edges.ravel().tolist()
    half_of = {(vertex, ends[half ^ 1]): half for half, vertex in enumerate(ends)}
    following = {}
    for vertex, others in rotation.items():
        for index, other in enumerate(others):
            following[half_of[other, vertex]] = half_of[vertex, others[index - 1]]
        if not vertex % prices.OBJECTS_AT_ONCE:
            yield
    faces = []
    while following:
        half, after = following.popitem()
        faces.append([half])
        while after != half:
            faces[-1].append(after)
            after = following.pop(after)
        if not len(faces) % prices.OBJECTS_AT_ONCE:
            yield
    return faces


def _spanning_forest(graph: Graph) -> list[int]:
    parts = nx.utils.UnionFind()
    forest = []
    for edge, (first, second) in enumerate(graph.edges.tolist()):
        limits.check()
        if parts[first] != parts[second]:
            parts.union(first, second)
            forest.append(edge)
    return forest


def _oriented(faces: list[list[int]], forest: list[int]) -> Steps[list[bool | None]]:
    """Whether each half-edge runs along its edge. The forest's edges run any way.

    The others make a tree of the faces in each part. A leaf's last edge gives that face its parity, and the
    face that is left in the end is the outer one.
    """
    face_of = {half: face for face, halves in enumerate(faces) for half in halves}
    along: list[bool | None] = [None] * len(face_of)
    for edge in forest:
        along[2 * edge], along[2 * edge + 1] = True, False
    undecided = [sum(along[half] is None for half in halves) for halves in faces]
    leaves = [face for face, count in enumerate(undecided) if count == 1]
    for number, face in enumerate(leaves):
        if undecided[face]:
            (last,) = (half for half in faces[face] if along[half] is None)
            along[last] = sum(along[half] is True for half in faces[face]) % 2 == 0
            along[last ^ 1] = not along[last]
            undecided[face] = 0
            undecided[beyond := face_of[last ^ 1]] -= 1
            if undecided[beyond] == 1:
                leaves.append(beyond)
        if not number % prices.OBJECTS_AT_ONCE:
            yield
    return along
