"""The terms of a node are added up in slots. Those make its table, or are met by the terms of its twin."""

from dlx.engines.join.arrays import FAILED, MATCH, SET, SET_BITS, WORK, Walk
from dlx.engines.join.kernels.walking import begin, is_over, reduced, sift
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.words import GOLDEN, prefetch, shift_right, wrapping_mul

_MATCHED = 1 << 31  # more than any number of ways


@step
def _slot_of(is_direct: bool, walk: Walk, pieces: int) -> int:
    """The place of the ways of a set, or else of a zero. A hash table has the set itself after the ways."""
    if is_direct:
        return pieces >> walk.fields.implied
    slots, size = walk.space.slots, walk.slot_count
    slot = shift_right(wrapping_mul(pieces, GOLDEN), SET_BITS) & size - 2
    while min(slots[slot] + 0, slots[slot + 1] ^ pieces):
        slot = (slot + 2) & size - 1
    return slot


@step
def _tally(is_direct: bool, walk: Walk, node: int) -> tuple[int, int]:
    """Returns the number of different sets, and a set that they all hold."""
    space, touched, common = walk.space, 0, SET
    begin(walk, node)
    while not is_over(walk):
        for k in range(sift(walk, 0)):
            if not is_direct and 3 * touched > walk.slot_count:
                space.meter[FAILED] = 1
                return touched, 0
            pieces = space.sifted[k] & SET
            slot = _slot_of(is_direct, walk, pieces)
            before = space.slots[slot]
            space.slots[slot] = reduced(walk, before + (space.sifted[k] >> SET_BITS))
            if not is_direct:
                space.slots[slot + 1] = pieces
            space.touched[touched] = slot << SET_BITS | pieces
            touched += before == 0
            common &= pieces
    return touched, common if touched else 0


@step
def _clear(walk: Walk, touched: int) -> None:
    for k in range(touched):
        walk.space.slots[walk.space.touched[k] >> SET_BITS] = 0


@step
def _look_ahead(walk: Walk, nodes: Array, place: int, count: int) -> None:
    """Fetch what the walks from some later nodes begin with."""
    heads = walk.graph.heads
    prefetch(heads, nodes[min(place + 8, count - 1)])
    prefetch(walk.graph.links, max(heads[nodes[min(place + 4, count - 1)]] >> SET_BITS, 0))


@kernel
def make_tables(
    is_direct: bool, walk: Walk, nodes: Array, heads: Array, out: Array, words: int, budget: int
) -> tuple[int, int]:
    """Write the tables of the first few nodes to `out`, and their heads, with places that count from there.

    It stops after so many `words`, or after `budget` work. Returns how many nodes and words it has done.
    """
    count, done, written = len(nodes), 0, 0
    walk, nodes, heads, out = raw((walk, nodes, heads, out))
    space = walk.space
    while done < count and written < words and space.meter[WORK] < budget:
        _look_ahead(walk, nodes, done, count)
        touched, common = _tally(is_direct, walk, nodes[done])
        heads[done], out[written] = ~written << SET_BITS | common, touched
        for k in range(touched):
            slot = space.touched[k] >> SET_BITS
            out[written + 1 + k] = space.slots[slot] + 0 << SET_BITS | space.touched[k] & SET
            space.slots[slot] = 0
        done, written = done + 1, written + 1 + touched
    return done, written


@kernel
def join(is_direct: bool, walk: Walk, pairs: Array, budget: int) -> tuple[int, int, int]:
    """Count the solutions through the first few pairs of nodes, until it has done `budget` work.

    Returns how many pairs it has done, and the two digits of their count in base 2**32.
    """
    count, place, low, high = len(pairs), 0, 0, 0
    walk, pairs = raw((walk, pairs))
    space = walk.space
    while place < count and space.meter[WORK] < budget:
        _look_ahead(walk, pairs, place, count)
        _look_ahead(walk, pairs, place + 1, count)
        touched, common = _tally(is_direct, walk, pairs[place])
        begin(walk, pairs[place + 1])
        while touched and not is_over(walk):
            for k in range(sift(walk, common)):
                term = space.sifted[k]
                slot = _slot_of(is_direct, walk, walk.fields.full - (term & SET))
                ways = (term >> SET_BITS) * space.slots[slot]
                low, high = low + (ways & SET), high + (ways >> SET_BITS)
        _clear(walk, touched)
        place += 2
    return place // 2, low, high


@kernel
def match(is_direct: bool, walk: Walk, pairs: Array, out: Array, words: int, budget: int) -> tuple[int, int]:
    """As `join`, but it writes each match to `out`, and also stops after so many `words`.

    Returns how many pairs and words it has done.
    """
    count, place, written = len(pairs), 0, 0
    walk, pairs, out = raw((walk, pairs, out))
    space = walk.space
    while place < count and written < words and space.meter[WORK] < budget:
        touched, common = _tally(is_direct, walk, pairs[place])
        begin(walk, pairs[place + 1])
        while touched and not is_over(walk):
            for k in range(sift(walk, common)):
                pieces = walk.fields.full - (space.sifted[k] & SET)
                slot = _slot_of(is_direct, walk, pieces)
                if 0 < space.slots[slot] < _MATCHED:
                    space.slots[slot] = _MATCHED
                    out[written], out[written + 1], out[written + 2] = pairs[place], pairs[place + 1], pieces
                    written += MATCH
        _clear(walk, touched)
        place += 2
    return place // 2, written
