"""The connected parts of a matrix, by union-find."""

from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step


@step
def _root(parent: Array, item: int) -> int:
    while parent[item] != item:
        parent[item] = parent[parent[item]]
        item = parent[item]
    return item


@kernel
def join(starts: Array, items: Array, parent: Array, option_count: int, item_count: int) -> None:
    """Each item begins as its own parent, and ends with the least item of its part."""
    starts, items, parent = raw((starts, items, parent))
    for option in range(option_count):
        root = _root(parent, items[starts[option]])
        for entry in range(starts[option] + 1, starts[option + 1]):
            other = _root(parent, items[entry])
            parent[max(root, other)] = min(root, other)
            root = min(root, other)
    for item in range(item_count):
        parent[item] = parent[parent[item]]
