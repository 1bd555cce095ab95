"""A walk from a node to the tables beyond it, which gives the terms of all the node's paths.

It takes several nodes off its stack at a time, so that what it will need is fetched from memory well before.
The nodes with tables are its *leaves*. Numbers of ways are taken modulo a number below 2**31, and the meter
notes whether that ever changed one.
"""

from dlx.engines.join.arrays import (
    AT_ONCE,
    FAILED,
    HEIGHT,
    LAST_LINK,
    LEAF,
    LEAVES,
    MOST_OPTIONS,
    READ,
    REDUCED,
    SET,
    SET_BITS,
    VISITS,
    WALKED,
    WORK,
    Walk,
)
from dlx.engines.join.kernels.sets import clash
from dlx.engines.join.kernels.sifting import fitting, store_packed
from dlx.native.jit import step
from dlx.native.lanes import filled, load
from dlx.native.widths import LANES
from dlx.native.words import popcount, prefetch

_PER_NODE = 15  # nominal nanoseconds; a term takes 2


@step
def reduced(walk: Walk, ways: int) -> int:
    """From 1 to the modulus, since no ways would look like an empty slot."""
    if ways > walk.modulus:
        walk.space.meter[REDUCED] = 1
        return (ways - 1) % walk.modulus + 1
    return ways


@step
def begin(walk: Walk, node: int) -> None:
    stack, meter = walk.space.stack, walk.space.meter
    stack[0], stack[1] = node, 1 << SET_BITS
    meter[HEIGHT], meter[LEAVES], meter[LEAF], meter[READ], meter[WALKED] = 2, 0, 0, 0, 0


@step
def is_over(walk: Walk) -> bool:
    meter = walk.space.meter
    return bool(meter[HEIGHT] == 0 and meter[LEAF] == meter[LEAVES])


@step
def is_paused(walk: Walk) -> bool:
    meter = walk.space.meter
    return bool(meter[WORK] >= walk.budget or meter[FAILED])


@step
def goes_on(walk: Walk) -> bool:
    return not is_over(walk) and not is_paused(walk)


@step
def sift(walk: Walk, taken: int) -> int:
    """Put the next terms into `sifted`, but for those that clash with `taken`. Returns their number."""
    meter, count = walk.space.meter, 0
    while count < walk.sifted_size and goes_on(walk):
        if meter[LEAF] == meter[LEAVES]:
            _find_leaves(walk, taken)
        count = _read_leaves(walk, taken, count)
        if meter[WALKED] > walk.longest:
            meter[FAILED] = 1
    return count


@step
def _find_leaves(walk: Walk, taken: int) -> None:
    graph, fields, space = walk.graph, walk.fields, walk.space
    stack, leaves, inner = space.stack, space.leaves, space.inner
    height, found, visits = space.meter[HEIGHT], 0, 0
    while height and found < 2 * AT_ONCE:
        top, height, opened = height, max(height - 2 * AT_ONCE, 0), 0
        for place in range(height, top, 2):
            head, path = graph.heads[stack[place]], stack[place + 1]
            start, fits = head >> SET_BITS, not clash(fields, path + taken, head)
            prefetch(graph.terms, max(~start, 0))
            prefetch(graph.links, max(start, 0))
            leaves[found], leaves[found + 1] = ~start, path
            inner[opened], inner[opened + 1] = start, path
            found += 2 * (fits & (start < 0))
            opened += 2 * (fits & (start >= 0))
        visits += (top - height) // 2
        for place in range(0, opened, 2):
            start, path, link = inner[place], inner[place + 1], 0
            while not link & LAST_LINK:
                link, start = graph.links[start], start + 1
                gain = graph.gains[link & MOST_OPTIONS - 1]
                prefetch(graph.heads, link >> SET_BITS)
                stack[height] = link >> SET_BITS
                stack[height + 1] = (path >> SET_BITS) * (gain & ~SET) + (path & SET) + (gain & SET)
                height += 2 * (not clash(fields, path + taken, gain))
        if _PER_NODE * visits > walk.budget:
            break
    terms = 0
    for leaf in range(0, found, 2):
        prefetch(graph.terms, leaves[leaf] + 8)
        terms += graph.terms[leaves[leaf]]
    meter = space.meter
    meter[HEIGHT], meter[LEAVES], meter[LEAF] = height, found, 0
    meter[WALKED] += visits + terms
    meter[VISITS] += visits + terms
    meter[WORK] += _PER_NODE * visits + 2 * terms


@step
def _read_leaves(walk: Walk, taken: int, count: int) -> int:
    terms, space, carries = walk.graph.terms, walk.space, filled(walk.fields.carries)
    leaf, found, read = space.meter[LEAF], space.meter[LEAVES], space.meter[READ]
    while leaf < found and count < walk.sifted_size:
        table, path = space.leaves[leaf], space.leaves[leaf + 1]
        biased, used = filled((path & SET) + taken + walk.fields.bias), filled(path & SET)
        left, before = min(terms[table] - read, walk.sifted_size), count
        place, read = table + 1 + read, read + left
        while left > 0:
            some = load(terms, place)
            passed = fitting(some, biased, carries) & ~(-1 << min(left, LANES))
            store_packed(space.sifted, count, some, used, load(space.shuffles, LANES * passed))
            count, place, left = count + popcount(passed), place + LANES, left - LANES
        if path >> SET_BITS > 1:
            for k in range(before, count):
                ways = reduced(walk, (space.sifted[k] >> SET_BITS) * (path >> SET_BITS))
                space.sifted[k] = ways << SET_BITS | space.sifted[k] & SET
        if read == terms[table]:
            leaf, read = leaf + 2, 0
    space.meter[LEAF], space.meter[READ] = leaf, read
    return count
