"""The terms of a node are added up in slots. Those make its table, or are met by the terms of its twin.

A kernel may pause in the middle of a node or a pair. The next call must then begin with that same one.
"""

from dlx.engines.join.arrays import (
    COMMON,
    FAILED,
    IDLE,
    MATCH,
    MEETING,
    SET,
    SET_BITS,
    STAGE,
    TALLYING,
    TOUCHED,
    Walk,
)
from dlx.engines.join.kernels.walking import begin, goes_on, is_over, is_paused, reduced, sift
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
def _tally(is_direct: bool, walk: Walk, node: int) -> bool:
    """False if it is paused."""
    space, meter = walk.space, walk.space.meter
    if meter[STAGE] == IDLE:
        begin(walk, node)
        meter[STAGE], meter[TOUCHED], meter[COMMON] = TALLYING, 0, SET
    touched, common = meter[TOUCHED], meter[COMMON]
    while goes_on(walk):
        for k in range(sift(walk, 0)):
            if not is_direct and 3 * touched > walk.slot_count:
                meter[FAILED] = 1
                return False
            pieces = space.sifted[k] & SET
            slot = _slot_of(is_direct, walk, pieces)
            before = space.slots[slot]
            space.slots[slot] = reduced(walk, before + (space.sifted[k] >> SET_BITS))
            if not is_direct:
                space.slots[slot + 1] = pieces
            space.touched[touched] = slot << SET_BITS | pieces
            touched += before == 0
            common &= pieces
    meter[TOUCHED], meter[COMMON] = touched, common
    return is_over(walk)


@step
def _is_meeting(is_direct: bool, walk: Walk, first: int, second: int) -> bool:
    """Tally the first node of a pair, and begin the walk from the second. False if it is paused before."""
    meter = walk.space.meter
    if meter[STAGE] != MEETING and _tally(is_direct, walk, first):
        meter[STAGE] = MEETING
        if meter[TOUCHED]:
            begin(walk, second)
    return bool(meter[STAGE] == MEETING)


@step
def _clear(walk: Walk) -> None:
    space = walk.space
    for k in range(space.meter[TOUCHED]):
        space.slots[space.touched[k] >> SET_BITS] = 0
    space.meter[STAGE] = IDLE


@step
def _look_ahead(walk: Walk, nodes: Array, place: int, count: int) -> None:
    """Fetch what the walks from some later nodes begin with."""
    heads = walk.graph.heads
    prefetch(heads, nodes[min(place + 8, count - 1)])
    prefetch(walk.graph.links, max(heads[nodes[min(place + 4, count - 1)]] >> SET_BITS, 0))


@kernel
def make_tables(
    is_direct: bool, walk: Walk, nodes: Array, heads: Array, out: Array, done: int, written: int, words: int
) -> tuple[int, int]:
    """Write the tables of the next few nodes to `out`, and their heads, with places that count from there.

    It also stops after so many `words`. Returns how many nodes are `done` and words `written` by then.
    """
    count = len(nodes)
    walk, nodes, heads, out = raw((walk, nodes, heads, out))
    space = walk.space
    while done < count and written < words and not is_paused(walk):
        _look_ahead(walk, nodes, done, count)
        if not _tally(is_direct, walk, nodes[done]):
            break
        touched = space.meter[TOUCHED]
        heads[done], out[written] = ~written << SET_BITS | (space.meter[COMMON] if touched else 0), touched
        for k in range(touched):
            slot = space.touched[k] >> SET_BITS
            out[written + 1 + k] = space.slots[slot] + 0 << SET_BITS | space.touched[k] & SET
            space.slots[slot] = 0
        space.meter[STAGE] = IDLE
        done, written = done + 1, written + 1 + touched
    return done, written


@kernel
def join(is_direct: bool, walk: Walk, pairs: Array) -> tuple[int, int, int]:
    """Count the solutions through the first few pairs of nodes.

    Returns how many pairs it has done, and the two digits in base 2**32 of what this call has counted.
    """
    count, place, low, high = len(pairs), 0, 0, 0
    walk, pairs = raw((walk, pairs))
    space = walk.space
    while place < count and not is_paused(walk):
        _look_ahead(walk, pairs, place, count)
        _look_ahead(walk, pairs, place + 1, count)
        if not _is_meeting(is_direct, walk, pairs[place], pairs[place + 1]):
            break
        while goes_on(walk):
            for k in range(sift(walk, space.meter[COMMON])):
                term = space.sifted[k]
                slot = _slot_of(is_direct, walk, walk.fields.full - (term & SET))
                ways = (term >> SET_BITS) * space.slots[slot]
                low, high = low + (ways & SET), high + (ways >> SET_BITS)
        if is_over(walk):
            _clear(walk)
            place += 2
    return place // 2, low, high


@kernel
def match(is_direct: bool, walk: Walk, pairs: Array, out: Array, words: int) -> tuple[int, int]:
    """As `join`, but it writes each match to `out`, and also stops after so many `words`.

    Returns how many pairs and words it has done.
    """
    count, place, written = len(pairs), 0, 0
    walk, pairs, out = raw((walk, pairs, out))
    space = walk.space
    while place < count and written < words and not is_paused(walk):
        if not _is_meeting(is_direct, walk, pairs[place], pairs[place + 1]):
            break
        while goes_on(walk):
            for k in range(sift(walk, space.meter[COMMON])):
                pieces = walk.fields.full - (space.sifted[k] & SET)
                slot = _slot_of(is_direct, walk, pieces)
                if 0 < space.slots[slot] < _MATCHED:
                    space.slots[slot] = _MATCHED
                    out[written], out[written + 1], out[written + 2] = pairs[place], pairs[place + 1], pieces
                    written += MATCH
        if is_over(walk):
            _clear(walk)
            place += 2
    return place // 2, written
