"""The search of the bits engine. Choosing is a population count, and only a few scores need undoing.

`general` is a constant in each kernel. It adds colors, bounds, and options without an exact item.
"""

from collections.abc import Callable
from functools import cache

from dlx.engines import lanes
from dlx.engines.bits.frames import BLOCK, CLOSED, SLOT, Frames, repack, score_of
from dlx.engines.bits.one_word import search_one_word
from dlx.engines.jit import kernel, raw, step
from dlx.engines.lanes import KEY_BITS, LANES
from dlx.engines.path import (
    ANY_ITEM,
    DONE,
    NOTHING,
    Path,
    passed_over,
    report_node,
    report_solution,
    report_work,
)
from dlx.engines.words import lowest, popcount


@step
def _choose(bits: Frames, frame: int, alive: int) -> int:
    """The least of score and population over the needy columns."""
    stride, words = bits.stride, bits.words[frame]
    first, scores = bits.first_row[frame] * stride, frame * stride
    least = lanes.filled(CLOSED)
    slot = 0
    while slot < bits.needy[frame]:
        low = high = lanes.filled(0)
        word = 0
        while word < words:
            at, mask = first + word * stride + slot, bits.alive[alive + word]
            low = lanes.add_common_bits(low, lanes.load(bits.store, at), mask)
            high = lanes.add_common_bits(high, lanes.load(bits.store, at + LANES), mask)
            word += 1
        least = lanes.keep_least(least, low, lanes.load(bits.score, scores + slot))
        least = lanes.keep_least(least, high, lanes.load(bits.score, scores + slot + LANES))
        slot += BLOCK
    return lanes.least(least)


@step
def _next_option(bits: Frames, level: int, general: bool) -> int:
    """The first option alive in the level's column. It is kept out of the later branches."""
    frame, slot, alive = bits.frame[level], bits.slot[level], level * bits.widest
    for word in range(bits.words[frame]):
        row, members = bits.first_row[frame] + word, bits.alive[alive + word]
        if not general or slot != ANY_ITEM:
            members &= bits.store[row * bits.stride + slot]
        if members:
            bits.alive[alive + word] ^= 1 << lowest(members)
            return int(bits.option_at[row * 64 + lowest(members)])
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
def _commit(bits: Frames, level: int, option: int, general: bool) -> None:
    """Close the option's columns, and give the next level what survives it."""
    frame = bits.frame[level + 1] = bits.frame[level]
    kills, row, alive = bits.columns.kills, frame * bits.stride, level * bits.widest
    killed = 0
    if option != NOTHING:
        for k in range(kills.starts[option], kills.starts[option + 1]):
            slot = bits.scratch[killed] = bits.slot_of[row + kills.values[k]]
            bits.score[row + slot] += CLOSED
            killed += 1
        if general:
            killed = _count(bits, row, option, 1, killed)
    for word in range(bits.words[frame]):
        dead, at = 0, (bits.first_row[frame] + word) * bits.stride
        for k in range(killed):
            dead |= bits.store[at + bits.scratch[k]]
        bits.alive[alive + bits.widest + word] = bits.alive[alive + word] & ~dead


@step
def _uncommit(bits: Frames, level: int, option: int, general: bool) -> None:
    kills, row = bits.columns.kills, bits.frame[level] * bits.stride
    for k in range(kills.starts[option], kills.starts[option + 1]):
        bits.score[row + bits.slot_of[row + kills.values[k]]] -= CLOSED
    if general:
        _count(bits, row, option, -1, 0)


@step
def _next_branch(bits: Frames, path: Path, level: int, general: bool) -> int:
    """Back up to the deepest level that has a branch left, and put that on the path. Returns the level."""
    while True:
        while path.left[level]:
            path.left[level] -= 1
            option = path.option[level] = _next_option(bits, level, general)
            fits = not general or option == NOTHING or _fits(bits, option)
            if fits and not (path.meter.surveying and passed_over(path, level)):
                return level
        level -= 1
        if level == DONE:
            return DONE
        if path.option[level] != NOTHING:
            _uncommit(bits, level, path.option[level], general)


@step
def _enter(bits: Frames, path: Path, level: int, general: bool) -> None:
    """Choose what to branch on, and repack if that pays."""
    frame, alive = bits.frame[level], level * bits.widest
    words = bits.words[frame]
    best = _choose(bits, frame, alive)
    report_node(path, level, 45 + ((bits.needy[frame] * (words + 1)) >> 2))
    path.left[level] = max(best >> KEY_BITS, 0)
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
    if ((options + 63) >> 6) * 4 <= words * 3:
        repack(bits, frame, alive, general)
        frame = bits.frame[level] = frame + 1
        report_work(path, level, 40 + options + bits.used[frame] * (words + 2))
    bits.slot[level] = bits.slot_of[frame * bits.stride + item]


@cache
def search_kernel(general: bool) -> Callable[[Frames, Path, int, int], int]:
    @kernel
    def search(frames: Frames, path_arrays: Path, budget: int, word_root: int) -> int:
        """`word_root` is the level at which search_one_word took over, or 0. Returns its new value."""
        bits, path = raw((frames, path_arrays))
        meter = path.meter
        level, meter.limit = meter.level, meter.work + budget
        while meter.work < meter.limit:
            if not general and word_root:
                level = search_one_word(bits, path, word_root, level)
                if level > word_root:
                    break
            else:
                _enter(bits, path, level, general)
            level = _next_branch(bits, path, level, general)
            if level == DONE:
                break
            _commit(bits, level, path.option[level], general)
            level += 1
            word_root = level if bits.words[bits.frame[level]] == 1 else 0
            bits.taken[level] = 0
        meter.level = level
        return word_root

    return search
