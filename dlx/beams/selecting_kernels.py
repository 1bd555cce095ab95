"""The inner loop of choosing the states that a beam keeps."""

from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw
from dlx.native.words import GOLDEN, shift_right, wrapping_mul


@kernel
def cheapest_of_equals(records: Array, words: int, slots: Array, kept: Array) -> int:
    """Write the numbers of the records to keep, and return how many. `slots` must be all -1.

    A record is a state of so many words, and then its cost.
    """
    total, mask, count = len(kept), len(slots) - 1, 0
    records, slots, kept = raw((records, slots, kept))
    for record in range(total):
        at, slot = record * (words + 1), 0
        for word in range(words):
            slot = wrapping_mul(slot ^ records[at + word], GOLDEN)
            slot ^= shift_right(slot, 32)
        while slots[slot & mask] >= 0:
            other, different = kept[slots[slot & mask]], 0
            for word in range(words):
                different |= records[at + word] ^ records[other * (words + 1) + word]
            if not different:
                break
            slot += 1
        if slots[slot & mask] < 0:
            slots[slot & mask], kept[count] = count, record
            count += 1
        elif records[at + words] < records[kept[slots[slot & mask]] * (words + 1) + words]:
            kept[slots[slot & mask]] = record
    return count
