"""MaskTests that show a state to be dead: some item is not covered, and none of its options fits any more.

What an option demands of a state is that certain bits be clear: a way to cover the item. Only the least
demanding ways matter. Demanding less is always safe, since it can only let a dead state live a little longer.
"""

from dlx.engines.frontier.arrays import MaskTests, UndecidedOptions
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.words import popcount


@step
def _shared(ways: Array, first: int, second: int, words: int) -> int:
    total = 0
    for word in range(words):
        total += popcount(ways[first * words + word] & ways[second * words + word])
    return total


@step
def _admit(ways: Array, count: int, most: int, words: int) -> int:
    """Add the way that lies after the others, keeping only the least demanding. Returns their number.

    When there would be too many, the newcomer and the way most like it are relaxed to what both demand.
    """
    size = _shared(ways, count, count, words)
    closest, overlap = 0, -1
    for way in range(count):
        shared = _shared(ways, way, count, words)
        if shared == _shared(ways, way, way, words):
            return count
        if shared > overlap:
            closest, overlap = way, shared
    if count == most and overlap < size:
        size = overlap
        for word in range(words):
            ways[count * words + word] &= ways[closest * words + word]
    kept = 0
    for way in range(count + 1):
        if way == count or _shared(ways, way, count, words) < size:
            for word in range(words):
                ways[kept * words + word] = ways[way * words + word]
            kept += 1
    return kept if size else 0


@step
def _ways(
    options: UndecidedOptions, item: int, now: int, undecided: int, most: int, words: int, ways: Array
) -> int:
    """List the sets of bits of which one must be clear to cover the item; none if it is safe."""
    marks, count = options.marks, 0
    # The last options lie farthest ahead, and are the likeliest to show that the item is safe.
    for index in range(options.column_starts[item + 1] - 1, options.column_starts[item] - 1, -1):
        place = options.column_places[index]
        if place < undecided:
            break
        for word in range(words):
            ways[count * words + word] = 0
        for mark in range(marks.starts[place], marks.starts[place + 1]):
            if marks.field[mark] != item and options.first[marks.field[mark]] <= now:
                ways[count * words + marks.word[mark]] |= marks.forbids[mark]
        count = _admit(ways, count, most, words)
        if not count:
            break
    return count


@kernel
def write_tests(
    options: UndecidedOptions,
    items: Array,
    now: int,
    undecided: int,
    changed: Array,
    most: int,
    ways: Array,
    out: MaskTests,
) -> int:
    """Write the tests that a state must pass after step `now`, and return the number of tables they fill.

    Each item that the `changed` bits can starve gets a run of tests, of which a live state passes one: that
    the item is covered, or that one of its options still fits. One unused test follows each run.
    """
    view, scratch, (masks, wants, used) = raw(options), raw(ways), raw(out)
    words, table, test = len(changed), 0, 0
    for item in items:
        count = _ways(view, item, now, undecided, most, words, scratch)
        affected = 0
        for at in range(count * words):
            affected |= scratch[at] & changed[at % words]
        if not affected:
            continue
        if test + count + 2 > 64:
            table, test = table + 1, 0
        if table == len(out.used):
            return table
        row = (table * 64 + test) * words
        masks[row + view.word[item]] = wants[row + view.word[item]] = view.bits[item]
        for at in range(count * words):
            masks[row + words + at] = scratch[at]
        used[table] |= ~(-2 << count) << test
        test += count + 2
    return table + (test > 0)
