"""Small kernels for the tests of the compiler, the cache and the loader."""

from dlx.native.jit import kernel, raw
from dlx.native.words import popcount


@kernel
def ones(word):
    return popcount(word)


@kernel
def mixed(doubled, fields, grid, record, weight, large):
    grid[1, 2] = fields.values[fields.inner[0]] + len(fields.values)
    record.calls += 1
    return weight * (2 if doubled else 1), fields.inner[1], large, grid.shape[0] - 9


@kernel
def element(values, index):
    return raw(values)[index]


@kernel
def mistaken(word):
    return word.missing
