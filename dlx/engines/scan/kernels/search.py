"""The search of the scan engine: always the first uncovered position, with a cache of counts.

The count below a node depends on its state alone. It is the running total when the node is left, less the
total when it was entered, and is cached under the whole state. Counts have `limbs` digits of LIMB_BITS.
"""

from dlx.engines.scan.arrays import LIMB_BITS, NOT_CACHED, CountCache, ScanArrays
from dlx.native.jit import kernel, raw, step
from dlx.native.words import (
    GOLDEN,
    lowest,
    popcount,
    prefetch,
    shift_right,
    without_lowest,
    wrapping_add,
    wrapping_mul,
)
from dlx.search.kernel_steps import passed_over, report_node, report_solution, report_work
from dlx.search.path import DONE, Path

_LIMB = (1 << LIMB_BITS) - 1
_NODE_COST = 45  # in nominal nanoseconds
_HIT, _MISS = 5 * 64, -64  # what each adds to the hit score


@step
def _look_up(scan: ScanArrays, state: int, group: int) -> tuple[int, int]:
    """The group's options that fit, and the traps that are shut."""
    tables, fitting, shut = scan.tables, scan.allowed[group], -1
    for lookup in range(group * tables.lookups, (group + 1) * tables.lookups):
        at = lookup * 512 + 2 * scan.state_bytes[state * 8 + tables.byte[lookup]]
        fitting, shut = fitting & tables.table[at], shut & tables.table[at + 1]
    return fitting, shut


@step
def _first_uncovered(scan: ScanArrays, state: int, words: int) -> int:
    position = 0
    for word in range(words - 1, -1, -1):
        free = ~scan.state[state + word]
        position = 64 * word + lowest(free) if free else position
    return position


@step
def _within_bounds(scan: ScanArrays, state: int) -> bool:
    for k in range(0, 4 * scan.counters, 4):
        unit = scan.ranges[k]
        value = shift_right(scan.state[state + (unit >> 6)], unit & 63) & scan.ranges[k + 1]
        if not scan.ranges[k + 2] <= value <= scan.ranges[k + 3]:
            return False
    return True


@step
def _line_of(scan: ScanArrays, counts: CountCache, level: int, words: int, limbs: int) -> int:
    mixed = 0
    for word in range(level * words, (level + 1) * words):
        mixed = wrapping_mul(mixed ^ shift_right(mixed, 32) ^ scan.state[word], GOLDEN)
    return shift_right(mixed, 64 - counts.line_bits) * (words + limbs)


@step
def _recall(scan: ScanArrays, counts: CountCache, path: Path, level: int, words: int, limbs: int) -> bool:
    """Add the node's count from its line of the cache if it is there; else prepare to put it there."""
    state, line, differs = level * words, scan.line[level], 0
    for word in range(words):
        differs |= counts.cache[line + word] ^ scan.state[state + word]
    for limb in range(limbs):
        counts.before[level * limbs + limb] = counts.total[limb]
        differs |= counts.cache[line + words + limb] * path.meter.listing  # a count cannot list solutions
    counts.hit_score[level] += (_MISS if differs else _HIT) - (counts.hit_score[level] >> 6)
    if differs:
        return False
    carry, weight = 0, path.weight[level]
    for limb in range(limbs):
        digit = counts.cache[line + words + limb]
        if path.meter.probing and digit:
            path.meter.weighted_found += weight * digit
        carry, weight = (carry >> LIMB_BITS) + counts.total[limb] + digit, weight * (_LIMB + 1)
        counts.total[limb] = carry & _LIMB if limb < limbs - 1 else carry
    if carry > _LIMB:
        path.meter.limit = 0
    return True


@step
def _remember(scan: ScanArrays, counts: CountCache, level: int, words: int, limbs: int) -> None:
    line, borrow = scan.line[level], 0
    for word in range(words):
        counts.cache[line + word] = scan.state[level * words + word]
    for limb in range(limbs):
        borrow = (borrow >> LIMB_BITS) + counts.total[limb] - counts.before[level * limbs + limb]
        counts.cache[line + words + limb] = borrow & _LIMB if limb < limbs - 1 else borrow


@step
def _add(scan: ScanArrays, level: int, chosen: int, words: int) -> None:
    """Write the state of the next level."""
    for word in range(words):
        state = wrapping_add(scan.state[level * words + word], scan.tables.addend[chosen * words + word])
        scan.state[(level + 1) * words + word] = state


@step
def _promising(scan: ScanArrays, path: Path, level: int, candidates: int, words: int) -> int:
    """The candidates whose child is not plainly dead.

    Most are, and which ones is unpredictable. So all are looked at in a loop without a branch, where the
    processor overlaps the lookups.
    """
    report_work(path, level, popcount(candidates) * (4 + 2 * scan.tables.lookups))
    first, promising = scan.group_starts[scan.group[level]], 0
    while candidates:
        place, candidates = lowest(candidates), without_lowest(candidates)
        _add(scan, level, first + place, words)
        position = _first_uncovered(scan, (level + 1) * words, words)
        fitting, shut = _look_up(scan, (level + 1) * words, scan.first_group[position])
        scan.glimpsed[level * 64 + place] = fitting
        promising |= int((fitting | scan.unsure[position] != 0) & (shut == 0)) << place
    return promising


@step
def _refill(scan: ScanArrays, path: Path, level: int, words: int) -> int:
    """The promising candidates of the level's next group that has any."""
    candidates = 0
    while not candidates and scan.group[level] < scan.last_group[level]:
        scan.group[level] += 1
        candidates = _promising(scan, path, level, _look_up(scan, level * words, scan.group[level])[0], words)
    return candidates


@step
def _enter(
    scan: ScanArrays, counts: CountCache, path: Path, level: int, fitting: int, words: int, limbs: int
) -> int:
    """The node's first promising candidates; none if it is a solution, dead, or found in the cache."""
    report_node(path, level, _NODE_COST)
    position = _first_uncovered(scan, level * words, words)
    if position == scan.positions:
        if _within_bounds(scan, level * words):
            report_solution(path, level)
            counts.total[0] += 1
        return 0
    path.item[level], scan.line[level] = scan.item_at[position], NOT_CACHED
    unasked = level > path.meter.whole_from
    if unasked:
        line = scan.line[level] = _line_of(scan, counts, level, words, limbs)
        prefetch(counts.cache, line)
        prefetch(counts.cache, line + words)
        # Where hits are rare, the line is fetched while the candidates are looked at. Often there are none.
        unasked = counts.hit_score[level] <= 0
        if not unasked and _recall(scan, counts, path, level, words, limbs):
            return 0
    scan.group[level], scan.last_group[level] = scan.first_group[position], scan.first_group[position + 1] - 1
    candidates = _promising(scan, path, level, fitting, words)
    if scan.group[level] < scan.last_group[level] and not candidates:
        candidates = _refill(scan, path, level, words)
    if candidates and unasked and _recall(scan, counts, path, level, words, limbs):
        return 0
    return candidates


@kernel
def search(
    fixed_words: int, scanner: ScanArrays, count_arrays: CountCache, path_arrays: Path, budget: int
) -> None:
    """For states of `fixed_words` words and counts of one limb, or with 0 for any of either."""
    scan, counts, path = raw((scanner, count_arrays, path_arrays))
    words = fixed_words if fixed_words else scan.words
    limbs = 1 if fixed_words else counts.limbs
    meter = path.meter
    level, meter.limit = meter.level, meter.work + budget
    fitting, _ = _look_up(scan, level * words, scan.first_group[_first_uncovered(scan, level * words, words)])
    while meter.work < meter.limit:
        candidates = _enter(scan, counts, path, level, fitting, words, limbs)
        entered = level
        while True:  # take the next candidate, backing up as far as it takes
            while not candidates:
                if level < entered and scan.line[level] != NOT_CACHED:
                    _remember(scan, counts, level, words, limbs)
                level -= 1
                if level == DONE:
                    meter.level = DONE
                    return
                candidates = path.left[level]
            place, candidates = lowest(candidates), without_lowest(candidates)
            chosen, fitting = (
                scan.group_starts[scan.group[level]] + place,
                scan.glimpsed[level * 64 + place],
            )
            if scan.group[level] < scan.last_group[level] and not candidates:
                candidates = _refill(scan, path, level, words)
            if not (meter.probing and passed_over(path, level)):
                break
        path.left[level], path.option[level] = candidates, scan.option[chosen]
        _add(scan, level, chosen, words)
        level += 1
    meter.level = level
