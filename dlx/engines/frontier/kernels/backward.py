"""The way back through the layers, for the number of solutions that make each move."""

import numpy as np

from dlx.engines.frontier.arrays import FinishingWays, Program
from dlx.engines.frontier.kernels.records import RecordShape, add_count, hash_of, make_move, same_state
from dlx.engines.frontier.kernels.tables import passed
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.words import high_product, lowest, shift_right, without_lowest, wrapping_add, wrapping_mul


@step
def _slot(ways: FinishingWays, records: Array, at: int, words: int) -> int:
    """Where the state at `at` is in the table, or else would be."""
    slot = shift_right(hash_of(records, at, words), 64 - ways.bits)
    while ways.slots[slot] and not same_state(ways.records, ways.slots[slot] - 1, records, at, words):
        slot = (slot + 1) & ~(-1 << ways.bits)
    return slot


@kernel
def enter(finishing: FinishingWays, words: int, first: int, last: int) -> None:
    """Put these records in the table. Those of one state are alike, so any of them will do."""
    ways = raw(finishing)
    for at in range(first * ways.stride, last * ways.stride, ways.stride):
        ways.slots[_slot(ways, ways.records, at, words)] = at + 1


@step
def _add_multiple(total: Array, to: int, factor: int, limbs: Array, at: int, length: int) -> None:
    carry = 0
    for limb in range(length):
        low = wrapping_mul(factor, limbs[at + limb])
        partial = wrapping_add(low, total[to + limb])
        total[to + limb] = whole = wrapping_add(partial, carry)
        carries = int(np.uint64(partial) < np.uint64(low)) + int(np.uint64(whole) < np.uint64(partial))
        carry = wrapping_add(high_product(factor, limbs[at + limb]), carries)


@kernel
def step_back(
    program: Program,
    now: int,
    records: Array,
    stride: int,
    finishing: FinishingWays,
    before: Array,
    uses: Array,
) -> tuple[int, int]:
    """Write in `before` the ways to finish from each of the records' states that has any, given those after.

    Each move's row of `uses` gains the ways to reach a state times the ways to finish after that move.
    Returns the number of records written, and the words handled.
    """
    plan, reaching, ways, out, used = raw(program), raw(records), raw(finishing), raw(before), raw(uses)
    first, last = plan.move_tables[now - plan.first], plan.move_tables[now - plan.first + 1]
    words, shape = plan.words, RecordShape(plan.words, ways.stride, plan.counting)
    limbs, end, work = ways.stride - words, 0, 0
    for source in range(0, len(records), stride):
        draft, live = end + ways.stride, False
        for word in range(ways.stride):
            out[end + word] = reaching[source + word] if word < words else 0
        for table in range(first, last):
            moves = passed(plan.tables, table, out, end, words)
            work += ways.stride
            while moves:
                move, moves = table * 64 + lowest(moves), without_lowest(moves)
                if not make_move(plan, now, move, out, end, draft, shape):
                    continue
                after = ways.slots[_slot(ways, out, draft, words)] - 1
                work += stride
                if after >= 0:
                    live = True
                    add_count(ways.records, after, out, end, shape)
                    row = (move - 64 * first) * limbs
                    for limb in range(min(limbs, stride - words) if row else 0):
                        factor = reaching[source + words + limb]
                        _add_multiple(used, row + limb, factor, ways.records, after + words, limbs - limb)
                        work += 1 + limbs // 8
        end += ways.stride * live
    return end // ways.stride, work
