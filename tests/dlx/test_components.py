"""Connected components, against networkx."""

import random

import networkx as nx
import numpy as np
import pytest

from dlx import components
from dlx.components import Components, connected_parts


@pytest.mark.parametrize("seed", range(30))
def test_random_graphs(seed, monkeypatch):
    monkeypatch.setattr(components, "_EDGES_AT_ONCE", 1)
    rng = random.Random(seed)
    size = rng.randrange(1, 80)
    graph = nx.gnm_random_graph(size, rng.randrange(size * 3 // 2), seed)
    expected = sorted(map(sorted, nx.connected_components(graph)))
    assert connected_parts(range(size), graph.neighbors) == expected

    found = Components(size)
    for edges in np.array_split(np.array(graph.edges, int).reshape(-1, 2), 3):
        found.join(*edges.T)
    assert found.members() == expected
    assert all(found.roots[node] == part[0] for part in expected for node in part)


def test_neighbours_that_are_no_nodes_join_nothing():
    assert connected_parts([5, 1, 2, 4], lambda node: [node - 1, node + 1]) == [[5, 4], [1, 2]]
    assert connected_parts([], list) == []


def test_a_long_shuffled_path_takes_few_rounds(monkeypatch):
    checks = []
    monkeypatch.setattr(components.limits, "check", lambda: checks.append(None))
    path = np.random.default_rng(1).permutation(100_000)
    found = Components(len(path))
    found.join(path[:-1], path[1:])
    assert not found.roots.any() and len(checks) < 100
