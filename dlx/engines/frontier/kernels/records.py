"""The inner loops. A record is a state of some words, then its count in 64-bit limbs, the lowest first."""

from typing import NamedTuple

import numpy as np

from dlx.engines.frontier import arrays
from dlx.engines.frontier.arrays import Bumps, Counters, Program, Workspace
from dlx.engines.frontier.kernels.tables import gets_through, passed
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.lanes import load
from dlx.native.widths import LANES
from dlx.native.words import GOLDEN, lowest, shift_right, without_lowest, wrapping_add, wrapping_mul

_WORK_PER_CALL = 1 << 21  # words handled; about 10 ms
_OTHER_ODD = 0xD6E8FEB86659FD93 - (1 << 64)


class RecordShape(NamedTuple):
    """The lengths of a state and a record, and whether there are counters. Constants make faster code."""

    words: int
    stride: int
    counting: bool


@step
def hash_of(records: Array, at: int, words: int) -> int:
    mixed = wrapping_mul(records[at], GOLDEN)
    for word in range(1, words):
        mixed = wrapping_mul(mixed ^ shift_right(mixed, 32) ^ records[at + word], GOLDEN)
    return mixed


@step
def same_state(left: Array, at: int, right: Array, other: int, words: int) -> bool:
    difference = 0
    for word in range(words):
        difference |= left[at + word] ^ right[other + word]
    return difference == 0


@step
def _bump(counters: Counters, bumps: Bumps, index: int, records: Array, source: int, at: int) -> bool:
    for bump in range(bumps.starts[index], bumps.starts[index + 1]):
        field = bumps.field[bump]
        word, shift, bits = at + counters.word[field], counters.shift[field], counters.bits[field]
        value = shift_right(records[word] & bits, shift)
        if not records[source + bumps.flag_word[bump]] & bumps.flag[bump]:
            value += bumps.amount[bump]
        if not bumps.floor[bump] <= value <= counters.high[field]:
            return False
        records[word] = records[word] & ~bits | min(value, counters.cap[field]) << shift
    return True


@step
def make_move(
    program: Program, now: int, move: int, records: Array, source: int, at: int, shape: RecordShape
) -> bool:
    """Write at `at` the state that a move makes of the one at `source`. False if a counter forbids it."""
    words, sets, keeps = shape.words, move * shape.words, (now - program.first) * shape.words
    for word in range(words):
        keep = -1 if shape.counting else program.keeps[keeps + word]
        records[at + word] = (records[source + word] | program.sets[sets + word]) & keep
    if shape.counting:
        counters, place = program.counters, program.places[move]
        if place >= 0 and not _bump(counters, counters.bumps, place, records, source, at):
            return False
        if not _bump(counters, counters.floors, now, records, source, at):
            return False
        for word in range(words):
            records[at + word] &= program.keeps[keeps + word]
    return True


@step
def add_count(others: Array, source: int, records: Array, at: int, shape: RecordShape) -> int:
    """Add the count of one record to that of another, and return the carry."""
    carry = 0
    for limb in range(shape.words, shape.stride):
        addend = others[source + limb]
        partial = wrapping_add(addend, records[at + limb])
        total = records[at + limb] = wrapping_add(partial, carry)
        carry = int((np.uint64(partial) < np.uint64(addend)) | (np.uint64(total) < np.uint64(partial)))
    return carry


@step
def _copy(records: Array, at: int, out: Array, to: int, stride: int) -> None:
    out[to], out[to + 1] = records[at], records[at + 1]  # every record has two words, and most have no more
    for word in range(2, stride):
        out[to + word] = records[at + word]


@step
def _sift(
    program: Program, table: int, workspace: Workspace, first: int, last: int, shape: RecordShape
) -> int:
    """List the states that can make a move of this table."""
    count = 0
    for source in range(first, last, shape.stride):
        moves = passed(program.tables, table, workspace.records, source, shape.words)
        workspace.sources[count], workspace.moves[count] = source, moves
        count += moves != 0
    return count


@step
def _round(
    program: Program,
    now: int,
    table: int,
    workspace: Workspace,
    movers: int,
    end: int,
    bits: int,
    shape: RecordShape,
) -> tuple[int, int, int]:
    """Make one move of each listed state, and merge the results into the records, which reach to `end`.

    Returns how many states have moves left, the new end, and whether a count overflowed. Going by rounds
    spares the processor a guess at how many moves each state has.
    """
    records, slots = workspace.records, workspace.slots
    left = overflow = 0
    for mover in range(movers):
        source, moves = workspace.sources[mover], workspace.moves[mover]
        workspace.sources[left], workspace.moves[left] = source, without_lowest(moves)
        left += without_lowest(moves) != 0
        if make_move(program, now, table * 64 + lowest(moves), records, source, arrays.DRAFT, shape):
            slot = shift_right(hash_of(records, arrays.DRAFT, shape.words), 64 - bits)
            while slots[slot] and not same_state(records, slots[slot], records, arrays.DRAFT, shape.words):
                slot = (slot + 1) & ~(-1 << bits)
            if slots[slot]:
                overflow |= add_count(records, source, records, slots[slot], shape)
            else:
                _copy(records, source, records, end, shape.stride)
                for word in range(shape.words):
                    records[end + word] = records[arrays.DRAFT + word]
                slots[slot] = end
                end += shape.stride
    return left, end, overflow


@step
def _prune(program: Program, sieve: int, records: Array, first: int, last: int, shape: RecordShape) -> int:
    """Keep the states that get through a sieve, and return where they end."""
    runs, end = load(program.runs, LANES * sieve), first
    for at in range(first, last, shape.stride):
        alive = gets_through(program.sieves, sieve, runs, records, at, shape.words)
        _copy(records, at, records, end, shape.stride)
        end += shape.stride * alive
    return end


@step
def _take_step(
    program: Program,
    now: int,
    workspace: Workspace,
    first: int,
    last: int,
    start: int,
    bits: int,
    shape: RecordShape,
) -> int:
    """Step the records `first..last` to `start` and on, with 2**bits slots. Returns where they end."""
    stride, size, index = shape.stride, (last - first) // shape.stride, now - program.first
    limit = start + stride * min(workspace.capacity, 3 << bits - 2)
    for slot in range(1 << bits):
        workspace.slots[slot] = 0
    end = start
    moves = work = 0
    for table in range(program.move_tables[index], program.move_tables[index + 1]):
        movers = _sift(program, table, workspace, first, last, shape)
        work += size
        while movers:
            moves, work = moves + movers, work + movers * stride
            if end + movers * stride > limit or (work > 4 * _WORK_PER_CALL and size > 1):
                return arrays.FULL
            movers, end, overflow = _round(program, now, table, workspace, movers, end, bits, shape)
            if overflow:
                return arrays.CARRY
    for sieve in range(program.sieve_starts[index], program.sieve_starts[index + 1]):
        work += (end - start) // stride
        end = _prune(program, sieve, workspace.records, start, end, shape)
    workspace.tally[arrays.MOVES] += moves
    workspace.tally[arrays.WORK] += work
    workspace.tally[arrays.STATES] += size
    return end


@kernel
def advance(
    words: int,
    stride: int,
    counting: bool,
    program: Program,
    workspace: Workspace,
    size: int,
    now: int,
    stop: int,
    ceiling: int,
) -> tuple[int, int, int, int]:
    """Take `size` records, which follow the draft, from step `now` toward `stop` or `ceiling` records.

    The first three are constants, the shape of a record. A length of 0 stands for any, which is slower.
    Returns why it stopped, the step reached, and the place and number of the records.
    """
    plan, room = raw(program), raw(workspace)
    shape = RecordShape(words if words else program.words, stride if stride else workspace.stride, counting)
    first, other = shape.stride, shape.stride * (1 + workspace.capacity)
    spare, until = arrays.SLOTS, room.tally[arrays.WORK] + _WORK_PER_CALL
    while now < stop and 0 < size <= ceiling and room.tally[arrays.WORK] < until:
        bits = 4
        while 1 << bits < min(spare * size, arrays.SLOTS * workspace.capacity):
            bits += 1
        end = _take_step(plan, now, room, first, first + size * shape.stride, other, bits, shape)
        if end == arrays.FULL and 3 << bits - 2 < workspace.capacity:
            spare *= 2
        elif end < 0:
            return end, now, first, size
        else:
            now, size = now + 1, (end - other) // shape.stride
            first, other = other, first
    return arrays.PAUSED, now, first, size


@kernel
def trace(
    program: Program, now: int, records: Array, size: int, stride: int, links: Array
) -> tuple[int, int]:
    """List the moves of the first `size` records as (record, place), and write their results after those.

    Stops before `links` might overflow. Returns the number of records done and of moves.
    """
    plan, states, out = raw(program), raw(records), raw(links)
    first, last = plan.move_tables[now - plan.first], plan.move_tables[now - plan.first + 1]
    shape, made = RecordShape(plan.words, stride, True), 0
    for record in range(size):
        if 2 * (made + 64 * (last - first)) > len(links):
            return record, made
        for table in range(first, last):
            moves = passed(plan.tables, table, states, record * stride, plan.words)
            while moves:
                move, moves = table * 64 + lowest(moves), without_lowest(moves)
                if make_move(plan, now, move, states, record * stride, (size + made) * stride, shape):
                    out[2 * made], out[2 * made + 1] = record, plan.places[move]
                    made += 1
    return size, made


@kernel
def deal(records: Array, stride: int, mask: Array, cursors: Array, out: Array) -> None:
    """Send each record to the bucket that its masked state picks. With an empty `out`, only count them."""
    source, bits, ends, target = raw(records), raw(mask), raw(cursors), raw(out)
    for at in range(0, len(records), stride):
        mixed = wrapping_mul(source[at] & bits[0], _OTHER_ODD)
        for word in range(1, len(mask)):
            mixed = wrapping_mul(mixed ^ shift_right(mixed, 29) ^ source[at + word] & bits[word], _OTHER_ODD)
        mixed = wrapping_mul(mixed ^ shift_right(mixed, 32), _OTHER_ODD)
        bucket = shift_right(mixed, 33) * len(cursors) >> 31
        if len(out):
            _copy(source, at, target, ends[bucket] * stride, stride)
        ends[bucket] += 1


@kernel
def pair_up(left: Array, right: Array, stride: int, words: int, slots: Array, digits: Array) -> None:
    """Add to `digits`, in base 2**32 and with carries put off, the products of the counts of equal states.

    `slots` is a table of zeros, a power of two of them and more than `left` has records.
    """
    ours, theirs, table, total = raw(left), raw(right), raw(slots), raw(digits)
    last, halves = len(slots) - 1, 2 * (stride - words)
    for at in range(0, len(left), stride):
        slot = shift_right(hash_of(ours, at, words), 32) & last
        while table[slot]:
            slot = (slot + 1) & last
        table[slot] = at + 1
    for other in range(0, len(right), stride):
        slot = shift_right(hash_of(theirs, other, words), 32) & last
        while table[slot]:  # a state may be there more than once
            at, slot = table[slot] - 1, (slot + 1) & last
            if same_state(ours, at, theirs, other, words):
                for high in range(halves):
                    for low in range(halves):
                        product = wrapping_mul(
                            _half(ours, at + words, high), _half(theirs, other + words, low)
                        )
                        total[high + low] += product & 0xFFFFFFFF
                        total[high + low + 1] += shift_right(product, 32)


@step
def _half(records: Array, at: int, index: int) -> int:
    return int(records[at + (index >> 1)] >> 32 * (index & 1) & 0xFFFFFFFF)
