"""Packing the columns into frames."""

from dlx.engines.bits.frames import BLOCK, CLOSED, SLOT, Frames
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.widths import KEY_BITS
from dlx.native.words import extract, lowest, popcount, shift_right, without_lowest


@step
def score_of(bits: Frames, item: int) -> int:
    need = bits.room[item] - bits.slack[item]
    if bits.largest[item] > 1:
        need = -(-need // bits.largest[item])
    return (1 - min(need, 1 << 24)) << KEY_BITS if need > 0 else CLOSED


@step
def _seat(bits: Frames, row: int, slot: int, column: int, score: int) -> None:
    bits.slot_of[row + column], bits.column_in[row + slot], bits.score[row + slot] = (
        slot,
        column,
        score + slot,
    )


@step
def _finish_frame(bits: Frames, frame: int, options: int, needy: int, used: int, alive: int) -> None:
    bits.words[frame], bits.needy[frame], bits.used[frame] = (options + 63) >> 6, needy, used
    for slot in range(used, used + BLOCK):
        bits.score[frame * bits.stride + slot] = CLOSED
    for word in range(bits.words[frame]):
        bits.alive[alive + word] = shift_right(-1, max(64 * (word + 1) - options, 0))
    if options <= 64:
        for place in range(64):
            bits.clash[place] = 0


@kernel
def first_frame(arrays: Frames, alive: Array, order: Array, ordered: int) -> None:
    """Pack the options that are alive: in the given order if `ordered`, else by number."""
    bits, joins = raw(arrays), raw(arrays.columns.joins)
    count = 0
    for k in range(len(alive)):
        option = bits.option_at[count] = raw(order)[k] if ordered else k
        count += raw(alive)[option]
    needy = bits.frame[0] = bits.word_root[0] = 0
    for column in range(bits.columns.total):
        bits.slot_of[column] = bits.stride - 1
        if column < bits.items and score_of(bits, column) != CLOSED:
            _seat(bits, 0, needy, column, score_of(bits, column))
            needy += 1
    used = needy
    for column in range(bits.columns.total):
        if column >= bits.items or 0 < bits.room[column] <= bits.slack[column]:
            _seat(bits, 0, used, column, CLOSED)
            used += 1
    _finish_frame(bits, 0, count, needy, used, 0)
    for k in range(bits.words[0] * bits.stride):
        bits.store[k] = 0
    for k in range(count):
        option = bits.option_at[k]
        for entry in range(joins.starts[option], joins.starts[option + 1]):
            bits.store[(k >> 6) * bits.stride + bits.slot_of[joins.values[entry]]] |= 1 << (k & 63)


@step
def _keep_columns(bits: Frames, frame: int, alive: int, general: bool) -> tuple[int, int]:
    """Seat the columns that still matter in the next frame, with their old slots in `scratch`."""
    old, new = frame * bits.stride, (frame + 1) * bits.stride
    if general:  # a color may kill a column that is left out
        for column in range(bits.items, bits.columns.total):
            bits.slot_of[new + column] = bits.stride - 1
    needy = 0
    for slot in range(bits.needy[frame]):
        bits.scratch[needy] = slot
        needy += bits.score[old + slot] < CLOSED // 2
    used = needy
    if bits.has_optional:
        for slot in range(0 if general else bits.needy[frame], bits.used[frame]):
            members = 0
            for word in range(bits.words[frame]):
                members |= (
                    bits.store[(bits.first_row[frame] + word) * bits.stride + slot] & bits.alive[alive + word]
                )
            bits.scratch[used] = slot
            used += (members != 0) & (bits.score[old + slot] >= CLOSED // 2)
    for slot in range(used):
        was = old + bits.scratch[slot]
        _seat(bits, new, slot, bits.column_in[was], min(bits.score[was] & ~SLOT, CLOSED))
    return needy, used


@step
def repack(bits: Frames, frame: int, alive: int, general: bool) -> None:
    """Make the next frame out of what is alive in this one."""
    needy, used = _keep_columns(bits, frame, alive, general)
    stride, store = bits.stride, bits.store
    old_row = bits.first_row[frame]
    new_row = bits.first_row[frame + 1] = old_row + bits.words[frame]
    for slot in range(used):
        store[new_row * stride + slot] = 0
    packed = 0
    for word in range(bits.words[frame]):
        mask = bits.alive[alive + word]
        source, target, shift = (old_row + word) * stride, (new_row + (packed >> 6)) * stride, packed & 63
        if shift + popcount(mask) >= 64:
            for slot in range(used):
                piece = extract(store[source + bits.scratch[slot]], mask)
                store[target + slot] |= piece << shift
                store[target + stride + slot] = shift_right(shift_right(piece, 1), 63 - shift)
        elif mask:
            for slot in range(used):
                store[target + slot] |= extract(store[source + bits.scratch[slot]], mask) << shift
        while mask:
            bits.option_at[new_row * 64 + packed] = bits.option_at[(old_row + word) * 64 + lowest(mask)]
            mask, packed = without_lowest(mask), packed + 1
    _finish_frame(bits, frame + 1, packed, needy, used, alive)
