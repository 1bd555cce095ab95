"""A search that splits what is left into independent parts, and solves no part twice.

The cache is Knuth's idea in DLX6, and the parts are those of model counters such as sharpSAT. A part is
known by its live options and by the room in its items, and keys are compared in full. The kernel does no
arithmetic on counts. For each branch that has solutions it writes a record

    the node's previous record (or NONE), the number of parts, the number of options, the parts, the options

and the last record of a part is its *node*. Together they are a diagram of all the solutions.
"""

from dlx.engines.cached.state import FINISHED, HASH, HEADER, LENGTH, MISSING, NODE, NONE, KeyTable, PartStack
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.words import GOLDEN, lowest, popcount, shift_right, without_lowest, wrapping_add, wrapping_mul
from dlx.transform.simplify.candidates import CONTRADICTION, PAUSED, Candidates
from dlx.transform.simplify.kernels import binds, deduce, drop, need, take, undo

_LOOK_COST = 4  # in nominal nanoseconds, of an entry or an option
_OPTIONAL = 1 << 30  # the branches that an item counts for if it needs nothing


@step
def _gather(live: Candidates, stack: PartStack, part: int, seed: int, stamp: int, end: int) -> int:
    """Add the seed's part to the options in `scratch[:end]`, and choose its pivot. Returns the new end."""
    live.option_stamp[seed], live.scratch[end] = stamp, seed
    position, end = end, end + 1
    pivot, best, has_counted, looks = -1, 1 << 62, 0, 0
    while position < end:
        option = live.scratch[position]
        position += 1
        looks += live.starts[option + 1] - live.starts[option]
        for entry in range(live.starts[option], live.starts[option + 1]):
            item = live.item[entry]
            if live.item_stamp[item] == stamp:
                continue
            live.item_stamp[item] = stamp
            if not binds(live, item):
                continue
            has_counted |= stack.counted[item]
            branches = live.size[item] + 1 - need(live, item) if need(live, item) > 0 else _OPTIONAL
            score = branches - (stack.rank[item] << 32)
            if score < best or (score == best and item < pivot):
                pivot, best = item, score
            looks += live.size[item]
            for cell in range(live.first[item], live.first[item] + live.size[item]):
                other = live.owner[live.cells[cell]]
                if live.option_stamp[other] != stamp:
                    live.option_stamp[other], live.scratch[end] = stamp, other
                    end += 1
    stack.pivot[part], stack.has_counted[part] = pivot, has_counted
    live.tally.work += _LOOK_COST * looks
    return end


@step
def _split(live: Candidates, stack: PartStack, level: int) -> None:
    """Find the parts that the branch on this level leaves."""
    begin, end = 0, live.option_count
    if level:
        begin, end = stack.begin[stack.part[level - 1]], stack.end[stack.part[level - 1]]
    live.tally.stamp += 1
    part, filled, dead = stack.first_part[level], begin, end
    for position in range(begin, end):
        option = stack.options[position]
        if not live.alive[option]:
            dead -= 1
            live.scratch[dead] = option
        elif live.option_stamp[option] != live.tally.stamp:
            stack.begin[part] = filled
            filled = stack.end[part] = _gather(live, stack, part, option, live.tally.stamp, filled)
            part += 1
    for position in range(begin, end):
        stack.options[position] = live.scratch[position]
    stack.part[level], stack.first_part[level + 1] = stack.first_part[level], part


@step
def _mark(table: KeyTable, key: int, position: int, bits: int) -> None:
    if not table.spread[position]:
        table.keys[key + HEADER + table.keys[key + LENGTH]] = position
        table.keys[key + LENGTH] += 1
    table.spread[position] |= bits


@step
def _write_key(live: Candidates, stack: PartStack, table: KeyTable, part: int, key: int) -> None:
    table.keys[key + LENGTH] = 0
    for position in range(stack.begin[part], stack.end[part]):
        option = stack.options[position]
        _mark(table, key, live.item_count + (option >> 5), 1 << (option & 31))
        if stack.has_counted[part]:
            for entry in range(live.starts[option], live.starts[option + 1]):
                item = live.item[entry]
                if stack.counted[item] and binds(live, item):  # then its room is not 0
                    _mark(table, key, item, min(live.room[item], (1 << 32) - 1))
    digest = 0
    for k in range(key + HEADER, key + HEADER + table.keys[key + LENGTH]):
        word = table.keys[k] = table.keys[k] << 32 | table.spread[table.keys[k]]
        mixed = wrapping_mul(word ^ shift_right(word, 29), GOLDEN)
        digest = wrapping_add(digest, wrapping_mul(mixed ^ shift_right(mixed, 32), GOLDEN))
    table.keys[key + HASH], table.keys[key + NODE] = digest ^ shift_right(digest, 32), MISSING
    live.tally.work += _LOOK_COST * (stack.end[part] - stack.begin[part])


@step
def _is_spread(table: KeyTable, stored: int, key: int) -> bool:
    keys = table.keys
    if keys[stored + HASH] != keys[key + HASH] or keys[stored + LENGTH] != keys[key + LENGTH]:
        return False
    for k in range(stored + HEADER, stored + HEADER + keys[stored + LENGTH]):
        if table.spread[keys[k] >> 32] != keys[k] & 0xFFFFFFFF:
            return False
    return True


@step
def _look_up(live: Candidates, stack: PartStack, table: KeyTable, part: int) -> int:
    """Where the part's key is stored. One that is new is added, with its node MISSING."""
    key = stack.cursor.stored
    _write_key(live, stack, table, part, key)
    slot = table.keys[key + HASH] & table.mask
    while table.slots[slot] and not _is_spread(table, table.slots[slot], key):
        slot = (slot + 1) & table.mask
    for k in range(key + HEADER, key + HEADER + table.keys[key + LENGTH]):
        table.spread[table.keys[k] >> 32] = 0
    if not table.slots[slot]:
        table.slots[slot] = key
        stack.cursor.stored += HEADER + table.keys[key + LENGTH]
        stack.cursor.entries += 1
    return int(table.slots[slot])


@step
def _option_after(live: Candidates, item: int, option: int) -> int:
    following = live.option_count
    for cell in range(live.first[item], live.first[item] + live.size[item]):
        if option < live.owner[live.cells[cell]] < following:
            following = live.owner[live.cells[cell]]
    return following


@step
def _takes_one(live: Candidates, item: int) -> bool:
    return bool(live.room[item] == 1 and need(live, item) == 1)


@step
def _open(live: Candidates, stack: PartStack, level: int, part: int) -> None:
    """Branch on the pivot if it takes exactly one option; else on its first option, or on an item of that."""
    pivot = stack.pivot[part]
    option = stack.options[stack.begin[part]] if pivot < 0 else _option_after(live, pivot, -1)
    item = pivot if pivot >= 0 and _takes_one(live, pivot) else -1
    if pivot >= 0 and need(live, pivot) <= 0:
        for entry in range(live.starts[option], live.starts[option + 1]):
            other = live.item[entry]
            if _takes_one(live, other) and (item < 0 or live.size[other] < live.size[item]):
                item = other
    stack.item[level], stack.option[level] = item, option if item < 0 else -1
    stack.tried[level], stack.width[level] = 0, 2 if item < 0 else live.size[item]
    stack.trail_from[level], stack.last_record[level] = live.tally.trail, NONE
    stack.cursor.nodes += 1


@step
def _branch(live: Candidates, stack: PartStack, level: int) -> None:
    if stack.item[level] >= 0:
        stack.option[level] = _option_after(live, stack.item[level], stack.option[level])
    if stack.item[level] < 0 and stack.tried[level]:
        drop(live, stack.option[level])
    else:
        take(live, stack.option[level])
    stack.tried[level] += 1
    stack.cursor.deducing = 1


@step
def _record(live: Candidates, stack: PartStack, table: KeyTable, level: int) -> None:
    cursor, records = stack.cursor, table.records
    start, parts = cursor.written, stack.first_part[level + 1] - stack.first_part[level]
    end = start + 3 + parts
    for k in range(parts):
        records[start + 3 + k] = stack.node[stack.first_part[level] + k]
    if stack.with_options:
        for k in range(stack.trail_from[level], live.tally.trail):
            if live.trail[k] < 0:
                records[end] = ~live.trail[k]
                end += 1
    records[start], records[start + 1] = stack.last_record[level], parts
    records[start + 2] = end - start - 3 - parts
    cursor.written, cursor.branches = end, cursor.branches + 1
    stack.last_record[level] = cursor.branches


@kernel
def search(candidates: Candidates, part_stack: PartStack, key_table: KeyTable, limit: int) -> None:
    """Go on until the work reaches the limit, or the keys or the records need more space."""
    live, stack, table = raw((candidates, part_stack, key_table))
    cursor = stack.cursor
    level = cursor.level
    while (
        live.tally.work < limit
        and cursor.stored <= table.capacity
        and 2 * cursor.entries <= table.mask
        and cursor.written <= table.record_capacity
    ):
        failed = False
        if cursor.deducing:
            outcome = deduce(live, limit)
            if outcome == PAUSED:
                break
            cursor.deducing, failed = 0, outcome == CONTRADICTION
            if not failed:
                _split(live, stack, level)
        elif stack.part[level] > stack.first_part[level]:
            failed = stack.node[stack.part[level] - 1] == NONE
        part = stack.part[level]
        if not failed and part < stack.first_part[level + 1]:
            key = _look_up(live, stack, table, part)
            if table.keys[key + NODE] != MISSING:
                stack.node[part] = table.keys[key + NODE]
                stack.part[level] += 1
                continue
            level += 1
            stack.key[level] = key
            _open(live, stack, level, part)
        else:
            if not failed:
                _record(live, stack, table, level)
            if level == 0:
                level = FINISHED
                break
            undo(live, stack.trail_from[level])
            if stack.tried[level] == stack.width[level]:
                if stack.key[level]:
                    table.keys[stack.key[level] + NODE] = stack.last_record[level]
                level -= 1
                stack.node[stack.part[level]] = stack.last_record[level + 1]
                stack.part[level] += 1
                continue
        _branch(live, stack, level)
    cursor.level = level


@kernel
def measure(part_stack: PartStack, finished: Array) -> None:
    """Write the finished share of the tree.

    It takes all branches of a node to be alike, and a part to weigh the square of its size.
    """
    stack, share, current = raw(part_stack), 0.0, 1.0
    for level in range(stack.cursor.level):
        part = stack.part[level]
        each = current / _weight(stack, stack.first_part[level], stack.first_part[level + 1])
        current = each * _weight(stack, part, part + 1) / stack.width[level + 1]
        share += each * _weight(stack, stack.first_part[level], part) + current * (stack.tried[level + 1] - 1)
    raw(finished)[0] = share


@step
def _weight(stack: PartStack, first: int, last: int) -> int:
    weight = 0
    for part in range(first, last):
        size = stack.end[part] - stack.begin[part]
        weight += size * size
    return weight


@kernel
def rehash(key_table: KeyTable, stored: int) -> None:
    table, key = raw(key_table), 1
    while key < stored:
        slot = table.keys[key + HASH] & table.mask
        while table.slots[slot]:
            slot = (slot + 1) & table.mask
        table.slots[slot] = key
        key += HEADER + table.keys[key + LENGTH]


@kernel
def eliminate(
    rows: Array, degrees: Array, ranks: Array, item_count: int, done: int, budget: int
) -> tuple[int, int]:
    """Rank items by least-degree elimination, in a graph given as rows of bits.

    An item's neighbours become a clique as it goes. Those that go last separate the others.
    Returns how many are ranked, and the work.
    """
    rows, degrees, ranks = raw((rows, degrees, ranks))
    words, work = (item_count + 63) >> 6, 0
    while done < item_count and work < budget:
        item, least = 0, 1 << 62
        for other in range(item_count):
            if not ranks[other] and degrees[other] < least:
                item, least = other, degrees[other]
        done += 1
        ranks[item] = done
        for word in range(words):
            bits = rows[item * words + word]
            while bits:
                other, degree = word << 6 | lowest(bits), 0
                bits = without_lowest(bits)
                if other != item:
                    for k in range(words):
                        rows[other * words + k] |= rows[item * words + k]
                        degree += popcount(rows[other * words + k])
                    rows[other * words + (item >> 6)] &= ~(1 << (item & 63))
                    degrees[other] = degree - 1
        work += item_count + least * words
    return done, work


@kernel
def connect(candidates: Candidates, rows: Array, degrees: Array) -> None:
    """The graph for `eliminate`: two items that bind are neighbours if a live option holds both."""
    live, rows, degrees = raw((candidates, rows, degrees))
    words = (live.item_count + 63) >> 6
    for item in range(live.item_count):
        degrees[item] = binds(live, item)
    for item in range(live.item_count):
        if degrees[item]:
            for cell in range(live.first[item], live.first[item] + live.size[item]):
                option = live.owner[live.cells[cell]]
                for entry in range(live.starts[option], live.starts[option + 1]):
                    other = live.item[entry]
                    rows[item * words + (other >> 6)] |= min(degrees[other], 1) << (other & 63)
            degrees[item] = 0
            for k in range(words):
                degrees[item] += popcount(rows[item * words + k])
