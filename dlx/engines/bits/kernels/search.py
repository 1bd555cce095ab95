"""The search of the bits engine. Choosing is a population count, and only a few scores need undoing.

`general` is a constant in each kernel. It adds colors, bounds, and options without an exact item.
"""

from dlx.engines.bits.frames import BLOCK, CLOSED, SLOT, Frames
from dlx.engines.bits.kernels.one_word import search_one_word
from dlx.engines.bits.kernels.packing import repack, score_of
from dlx.native import lanes
from dlx.native.jit import kernel, raw, step
from dlx.native.widths import KEY_BITS, LANES
from dlx.native.words import lowest, popcount
from dlx.search.kernel_steps import passed_over, report_node, report_solution, report_work
from dlx.search.path import ANY_ITEM, DONE, NOTHING, Path

_NODE_COST = 100  # in nominal nanoseconds, beside the words that a node reads
_REPACKING = 12 * 16  # costs as much as 12 nodes, in the sixteenths of `branch_size`


@step
def _choose(bits: Frames, frame: int, alive: int, start: int, general: bool) -> int:
    """The least of score and population over the needy columns, going round from the block at `start`.

    Unless it is general, it settles for the first forced move. The next node goes on from there, so one round
    serves a whole chain of them.
    """
    stride, words = bits.stride, bits.words[frame]
    first, scores = bits.first_row[frame] * stride, frame * stride
    least = lanes.filled(CLOSED)
    slot = start
    while True:
        low = high = lanes.filled(0)
        word = 0
        while word < words:
            at, mask = first + word * stride + slot, bits.alive[alive + word]
            low = lanes.add_common_bits(low, lanes.load(bits.store, at), mask)
            high = lanes.add_common_bits(high, lanes.load(bits.store, at + LANES), mask)
            word += 1
        least = lanes.keep_least(least, low, lanes.load(bits.score, scores + slot))
        least = lanes.keep_least(least, high, lanes.load(bits.score, scores + slot + LANES))
        slot = slot + BLOCK if slot + BLOCK < bits.needy[frame] else 0
        if slot == start or (not general and lanes.least(least) < 2 << KEY_BITS):
            break
    return lanes.least(least)


@step
def _next_place(bits: Frames, level: int, general: bool) -> int:
    """The place of the first option alive in the level's column. It is kept out of the later branches."""
    frame, slot, alive = bits.frame[level], bits.slot[level], level * bits.widest
    for word in range(bits.words[frame]):
        members = bits.alive[alive + word]
        if not general or slot != ANY_ITEM:
            members &= bits.store[(bits.first_row[frame] + word) * bits.stride + slot]
        if members:
            bits.alive[alive + word] ^= 1 << lowest(members)
            return word * 64 + lowest(members)
    return NOTHING


@step
def _count(bits: Frames, row: int, option: int, sign: int, killed: int) -> int:
    """Take up room in the option's counted items, or give it back. Those now full are added to `scratch`."""
    counts = bits.columns.counts
    for k in range(counts.starts[option], counts.starts[option + 1]):
        item = bits.item[counts.values[k]]
        slot = bits.slot_of[row + item]
        bits.room[item] -= sign * bits.amount[counts.values[k]]
        bits.score[row + slot] = score_of(bits, item) + slot
        bits.scratch[killed] = slot
        killed += bits.room[item] == 0
    return killed


@step
def _fits(bits: Frames, option: int) -> bool:
    counts, fits = bits.columns.counts, True
    for k in range(counts.starts[option], counts.starts[option + 1]):
        fits &= bits.amount[counts.values[k]] <= bits.room[bits.item[counts.values[k]]]
    return fits


@step
def _kill(bits: Frames, level: int, option: int, general: bool) -> int:
    """Give the next level what survives the option. Returns how many slots in `scratch` it closes."""
    frame = bits.frame[level]
    kills, row, alive = bits.columns.kills, frame * bits.stride, level * bits.widest
    killed = 0
    if not general or option != NOTHING:
        for k in range(kills.starts[option], kills.starts[option + 1]):
            bits.scratch[killed] = bits.slot_of[row + kills.values[k]]
            killed += 1
    closed = killed
    if general and option != NOTHING:
        killed = _count(bits, row, option, 1, killed)
    for word in range(bits.words[frame]):
        dead, at = 0, (bits.first_row[frame] + word) * bits.stride
        for k in range(killed):
            dead |= bits.store[at + bits.scratch[k]]
        bits.alive[alive + bits.widest + word] = bits.alive[alive + word] & ~dead
    return closed


@step
def _starves(bits: Frames, level: int, place: int) -> bool:
    """Whether the next level has a needy column without options. Most do, and this is the quickest test.

    The option at `place` counts as alive meanwhile, so that its own columns are not empty.
    """
    frame, alive = bits.frame[level], (level + 1) * bits.widest
    stride, words = bits.stride, bits.words[frame]
    first, scores, none = bits.first_row[frame] * stride, frame * stride, lanes.filled(0)
    bits.alive[alive + (place >> 6)] ^= 1 << (place & 63)
    empty = 0
    for slot in range(0, bits.needy[frame], BLOCK):
        low = lanes.or_common(none, lanes.load(bits.score, scores + slot), ~SLOT)
        high = lanes.or_common(none, lanes.load(bits.score, scores + slot + LANES), ~SLOT)
        for word in range(words):
            at, mask = first + word * stride + slot, bits.alive[alive + word]
            low = lanes.or_common(low, lanes.load(bits.store, at), mask)
            high = lanes.or_common(high, lanes.load(bits.store, at + LANES), mask)
        empty |= lanes.any_zero(low, high)
    bits.alive[alive + (place >> 6)] ^= 1 << (place & 63)
    return empty != 0


@step
def _uncommit(bits: Frames, level: int, option: int, general: bool) -> None:
    kills, row = bits.columns.kills, bits.frame[level] * bits.stride
    for k in range(kills.starts[option], kills.starts[option + 1]):
        bits.score[row + bits.slot_of[row + kills.values[k]]] -= CLOSED
    if general:
        _count(bits, row, option, -1, 0)


@step
def _learn_branch_size(bits: Frames, level: int, nodes: int) -> None:
    size = 16 * (nodes - bits.nodes_before[level]) / bits.branches[level]
    bits.branch_size[level] += (int(size) - bits.branch_size[level]) >> 3


@step
def _descend(bits: Frames, path: Path, level: int, general: bool) -> int:
    """Back up to the deepest level that has a branch left, and take that. Returns the new level."""
    while level != DONE:
        frame = bits.frame[level]
        while path.left[level]:
            path.left[level] -= 1
            place = _next_place(bits, level, general)
            option = NOTHING if place == NOTHING else bits.option_at[bits.first_row[frame] * 64 + place]
            fits = not general or option == NOTHING or _fits(bits, option)
            if not fits or (path.meter.probing and passed_over(path, level)):
                continue
            closed = _kill(bits, level, option, general)
            is_forced = bits.branches[level] == 1  # in a chain of forced moves, _choose finds the dead ends
            if not general and not is_forced and _starves(bits, level, place):
                report_node(path, level + 1, _NODE_COST // 2 + ((bits.needy[frame] * bits.words[frame]) >> 2))
                continue
            for k in range(closed):
                bits.score[frame * bits.stride + bits.scratch[k]] += CLOSED
            path.option[level], bits.frame[level + 1] = option, frame
            return level + 1
        if bits.branches[level] and not path.meter.probing:
            _learn_branch_size(bits, level, path.meter.nodes)
        level -= 1
        if level != DONE and path.option[level] != NOTHING:
            _uncommit(bits, level, path.option[level], general)
    return DONE


@step
def _enter(bits: Frames, path: Path, level: int, general: bool) -> None:
    """Choose what to branch on, and repack if subtrees on this level have been large enough for that."""
    frame, alive = bits.frame[level], level * bits.widest
    words = bits.words[frame]
    start = bits.slot[level - 1] & -BLOCK if level and not general else 0
    best = _choose(bits, frame, alive, start, general)
    report_node(path, level, _NODE_COST + ((bits.needy[frame] * (words + 1)) >> 1))
    path.left[level], bits.branches[level] = max(best >> KEY_BITS, 0), 0
    if best < 1 << KEY_BITS:
        return
    options = 0
    for word in range(words):
        options += popcount(bits.alive[alive + word])
    if best >= CLOSED // 2:  # nothing is needed, but what is alive may be added
        path.item[level] = bits.slot[level] = ANY_ITEM
        path.left[level] = options + (options > 0)
        if not options:
            report_solution(path, level)
        return
    item = path.item[level] = bits.column_in[frame * bits.stride + (best & SLOT)]
    bits.nodes_before[level], bits.branches[level] = path.meter.nodes, path.left[level]
    fewer = (options + 63) >> 6
    saving = (words - fewer) * path.left[level] * bits.branch_size[level]
    if fewer * 4 <= words * 3 and saving >= _REPACKING * words:
        repack(bits, frame, alive, general)
        frame = bits.frame[level] = frame + 1
        report_work(path, level, _NODE_COST + options + bits.used[frame] * (words + 2))
    bits.slot[level] = bits.slot_of[frame * bits.stride + item]


@kernel
def search(general: bool, frames: Frames, path_arrays: Path, budget: int) -> None:
    bits, path = raw((frames, path_arrays))
    meter, word_root = path.meter, bits.word_root[0]
    level, meter.limit = meter.level, meter.work + budget
    while meter.work < meter.limit:
        if not general and word_root:
            level = search_one_word(bits, path, word_root, level)
            if level > word_root:
                break
            bits.branches[level] = 0
        else:
            _enter(bits, path, level, general)
        level = _descend(bits, path, level, general)
        if level == DONE:
            break
        word_root = level if bits.words[bits.frame[level]] == 1 else 0
        bits.taken[level] = 0
    meter.level, bits.word_root[0] = level, word_root
