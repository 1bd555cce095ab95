"""One layer of the diagram: records are merged into nodes, and the nodes give the records of later layers."""

from dlx.engines.join.arrays import (
    BYTES,
    FIRST_OPTION,
    INSIDE,
    LAYER_SHIFT,
    LAYERS,
    MOST_OPTIONS,
    OPEN,
    OPTION_SHIFT,
    RECORD,
    SET,
    SET_BITS,
    STATE,
    WORDS,
    Edges,
    Fields,
    Layer,
    Options,
)
from dlx.engines.join.kernels.sets import clash
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.words import (
    GOLDEN,
    high_product,
    lowest,
    popcount,
    prefetch,
    shift_right,
    without_lowest,
    wrapping_add,
    wrapping_mul,
)

_OTHER_ODD = -0x3D4D51C2D82B14B1
_AHEAD = 12  # records, for prefetching


@kernel
def lay_out(options: Options, cell: int, layer: Layer) -> None:
    """Fill the tables of the layer of this cell. They are all zero before."""
    cells = min(len(options.near) - cell, 64)
    options, layer = raw(options), raw(layer)
    first, count = options.starts[cell], options.starts[cell + 1] - options.starts[cell]
    words, bytes_used = (count + 63) // 64, 1
    for k in range(count):
        word, bit = k // 64, 1 << k % 64
        for half in range(STATE):
            covered = shift_right(options.states[STATE * (first + k) + half], SET_BITS * half)
            while covered:
                place = 64 * half + lowest(covered)
                layer.fits[(place // 8 * 256 + (1 << place % 8)) * words + word] |= bit
                bytes_used = max(bytes_used, place // 8 + 1)
                covered = without_lowest(covered)
    _complete(layer.fits, bytes_used, words)
    for row in range(256 * bytes_used):
        for word in range(words):
            every = shift_right(-1, max(64 * (word + 1) - count, 0))
            layer.fits[row * words + word] ^= every

    opened = 0
    for place in range(cells):
        near = options.near[cell + place]
        if near & 1 or shift_right(shift_right(near, 63 - place), 1):
            opened |= 1 << place
        later = (near & -2) << place
        layer.neighbours[place // 8 * 256 + (1 << place % 8)] |= later
        while later:
            other = lowest(later)
            layer.neighbours[other // 8 * 256 + (1 << other % 8)] |= 1 << place
            later = without_lowest(later)
    _complete(layer.neighbours, 8, 1)
    layer.facts[FIRST_OPTION], layer.facts[WORDS], layer.facts[BYTES] = first, words, bytes_used
    layer.facts[INSIDE], layer.facts[OPEN] = shift_right(-1, 64 - cells), opened


@step
def _complete(table: Array, byte_count: int, words: int) -> None:
    """From the rows of single bits, those of every byte."""
    for byte in range(byte_count):
        for value in range(1, 256):
            row, rest, bit = 256 * byte + value, 256 * byte + without_lowest(value), value & -value
            for word in range(words):
                table[row * words + word] = (
                    table[rest * words + word] | table[(256 * byte + bit) * words + word]
                )


@step
def _fitting(layer: Layer, low: int, high: int, word: int) -> int:
    """One word of the options that are clear of a state."""
    words, fitting = layer.facts[WORDS], -1
    for byte in range(layer.facts[BYTES]):
        value = low >> 8 * byte if byte < 8 else high >> 8 * byte - SET_BITS
        fitting &= layer.fits[(256 * byte + (value & 255)) * words + word]
    return fitting


@step
def _around(layer: Layer, cells: int) -> int:
    """The neighbours of these cells."""
    table = layer.neighbours
    around: int = (
        table[cells & 255]
        | table[256 + (cells >> 8 & 255)]
        | table[512 + (cells >> 16 & 255)]
        | table[768 + (cells >> 24 & 255)]
        | table[1024 + (cells >> 32 & 255)]
        | table[1280 + (cells >> 40 & 255)]
        | table[1536 + (cells >> 48 & 255)]
        | table[1792 + (cells >> 56 & 255)]
    )
    return around


@step
def _grown(layer: Layer, region: int, free: int) -> int:
    while region != free:
        larger = region | _around(layer, region) & free
        if larger == region:
            break
        region = larger
    return region


@step
def _is_roomy(layer: Layer, sizes: int, covered: int) -> bool:
    """False if some enclosed region has a size that options cannot add up to."""
    free = ~covered & layer.facts[INSIDE]
    reach = covered | covered >> 1
    reach |= reach >> 2
    reach |= reach >> 4
    reach |= reach >> 8
    reach |= reach >> 16
    reach |= reach >> 32
    enclosed = free ^ _grown(layer, free & (~reach | layer.facts[OPEN]), free)
    while enclosed:
        region = _grown(layer, enclosed & -enclosed, enclosed)
        if popcount(region) < 63 and not sizes >> popcount(region) & 1:
            return False
        enclosed ^= region
    return True


@step
def _hash(low: int, key: int) -> int:
    mixed = wrapping_mul(low ^ wrapping_mul(key, _OTHER_ODD), GOLDEN)
    return wrapping_mul(mixed ^ shift_right(mixed, 32), GOLDEN)


@kernel
def merge(
    layer: Layer,
    sizes: int,
    keyed: int,
    records: Array,
    slots: Array,
    spare: Array,
    states: Array,
    out: Edges,
) -> tuple[int, int, int]:
    """Make a node of each state among the records, unless it is plainly dead. `slots` are all zero.

    Returns the numbers of nodes, of edges into them, and of options that fit them.
    """
    count, slot_count, identity = len(records) // RECORD, len(slots), ~SET | keyed
    layer, records, slots, spare, states, out = raw((layer, records, slots, spare, states, out))
    # The first half of `spare` has the state of each record; the second, the records of each state.
    distinct = 0
    for k in range(count):
        ahead = RECORD * min(k + _AHEAD, count - 1)
        prefetch(slots, _slot(records[ahead], records[ahead + 1] & identity, slot_count))
        low, high = records[RECORD * k], records[RECORD * k + 1]
        slot = _slot(low, high & identity, slot_count)
        state = slots[slot] - 1
        while state >= 0 and (states[STATE * state] ^ low) | (states[STATE * state + 1] ^ high) & identity:
            slot = (slot + 1) & (slot_count - 1)
            state = slots[slot] - 1
        if state < 0:
            state, distinct = distinct, distinct + 1
            slots[slot], spare[count + state] = distinct, 0
            states[STATE * state], states[STATE * state + 1] = low, high
        states[STATE * state + 1] &= high
        spare[k] = state
        spare[count + state] += 1

    nodes = edges = moves = 0
    for state in range(distinct):
        low, high, degree = states[STATE * state], states[STATE * state + 1], spare[count + state]
        fitting = 0
        for word in range(layer.facts[WORDS]):
            fitting += popcount(_fitting(layer, low, high, word))
        spare[count + state] = -1
        if fitting and _is_roomy(layer, sizes, low):
            states[STATE * nodes], states[STATE * nodes + 1] = low, high
            out.starts[nodes] = spare[count + state] = edges
            nodes, edges, moves = nodes + 1, edges + degree, moves + fitting
    out.starts[nodes] = edges

    for k in range(count):
        place = spare[count + spare[k]]
        is_alive = place >= 0
        spare[count + spare[k]] = place + is_alive
        place = place if is_alive else edges  # a spare place
        edge = records[RECORD * k + 2]
        out.parents[place], out.options[place] = edge & SET, edge >> OPTION_SHIFT & MOST_OPTIONS - 1
    return nodes, edges, moves


@step
def _slot(low: int, key: int, slot_count: int) -> int:
    return shift_right(_hash(low, key), 24) & (slot_count - 1)  # the highest bits choose the part


@kernel
def expand(
    layer: Layer,
    options: Options,
    fields: Fields,
    due: Array,
    cell: int,
    first_node: int,
    states: Array,
    records: Array,
) -> int:
    """Write a record for each option that fits each state, and return their number."""
    count, written = len(states) // STATE, 0
    layer, options, due, states, records = raw((layer, options, due, states, records))
    for node in range(count):
        low, high = states[STATE * node], states[STATE * node + 1]
        for word in range(layer.facts[WORDS]):
            fitting = _fitting(layer, low, high, word)
            while fitting:
                option = layer.facts[FIRST_OPTION] + 64 * word + lowest(fitting)
                fitting = without_lowest(fitting)
                gain = options.states[STATE * option + 1]
                covered, rest = low | options.states[STATE * option], wrapping_add(high, gain)
                free = ~covered & layer.facts[INSIDE]
                is_alive = (free & ~_around(layer, free) & ~layer.facts[OPEN]) == 0
                is_alive &= not clash(fields, high, gain)
                skipped, covered, beyond = _advanced(covered, shift_right(rest, SET_BITS))
                is_alive &= (rest ^ fields.full) & due[cell + skipped] == 0
                place = RECORD * written
                records[place], records[place + 1] = covered, beyond << SET_BITS | rest & SET
                edge = first_node + node | option << OPTION_SHIFT
                records[place + 2] = edge | (cell + skipped & LAYERS - 1) << LAYER_SHIFT
                written += is_alive
    return written


@step
def _advanced(low: int, high: int) -> tuple[int, int, int]:
    """How many cells at the start of a window are covered, and the window from the next on."""
    if low == -1:
        skipped = lowest(~high)
        return 64 + skipped, high >> skipped, 0
    skipped = lowest(~low)
    return skipped, shift_right(low, skipped) | high << 64 - skipped, high >> skipped


@step
def _bucket(records: Array, place: int, identity: int, parts: int) -> int:
    part = high_product(_hash(records[place], records[place + 1] & identity), parts)
    return int(records[place + 2] >> LAYER_SHIFT) * parts + part


@kernel
def deal(records: Array, keyed: int, parts: int, starts: Array, dealt: Array) -> None:
    """Sort the records by layer and then by part. `starts`, all zero, gets the first word of each bucket."""
    size, buckets, identity = len(records), LAYERS * parts, ~SET | keyed
    records, starts, dealt = raw((records, starts, dealt))
    for place in range(0, size, RECORD):
        starts[_bucket(records, place, identity, parts) + 1] += RECORD
    total = 0
    for bucket in range(1, buckets + 1):
        starts[bucket], total = total, total + starts[bucket]
    for place in range(0, size, RECORD):
        bucket = _bucket(records, place, identity, parts) + 1
        to = starts[bucket]
        dealt[to], dealt[to + 1], dealt[to + 2] = records[place], records[place + 1], records[place + 2]
        starts[bucket] = to + RECORD
