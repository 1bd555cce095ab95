"""Many small searches in one call."""

from dlx.engines.bits.frames import Frames, Givens
from dlx.engines.bits.kernels.packing import first_frame
from dlx.engines.bits.kernels.search import search
from dlx.native.jit import kernel, raw, step
from dlx.search.path import DONE, NOTHING, Path
from dlx.transform.restrict_kernels import choose_all

_BETWEEN_LOOKS = 5_000  # the work after which it looks whether enough are found


@step
def _try(general: bool, frames: Frames, path: Path, givens: Givens, number: int) -> int:
    """The solutions of one, or -1 if the budget ends before it does and before enough are found."""
    flat, meter = raw(givens), path.meter
    for option in range(len(givens.alive)):
        givens.alive[option] = givens.first_alive[option]
    for item in range(frames.items):
        raw(frames.room)[item] = flat.first_room[item]
    size = flat.starts[number + 1] - flat.starts[number]
    for k in range(size):
        flat.chosen[k] = flat.options[flat.starts[number] + k]
    if not choose_all(
        givens.entries, givens.colored, givens.alive, frames.room, givens.settled, givens.chosen, size
    ):
        return 0
    first_frame(frames, givens.alive, givens.chosen, 0)
    meter.level, meter.found, meter.rows, end = 0, 0, 0, meter.work + givens.budget
    while meter.level != DONE and meter.found < givens.enough:
        if meter.work > end:
            return -1
        search(general, frames, path, _BETWEEN_LOOKS)
    if meter.listing and meter.found:
        row = number * givens.width
        for k in range(size):
            flat.rows[row + k] = flat.chosen[k]
        for level in range(path.levels):
            if raw(path.buffer)[level] != NOTHING:
                flat.rows[row + size] = raw(path.buffer)[level]
                size += 1
    return int(min(meter.found, givens.enough))


@kernel
def try_each(general: bool, frames: Frames, path: Path, givens: Givens, first: int, budget: int) -> int:
    """Returns the number at which to go on."""
    end, number = path.meter.work + budget, first
    while number < len(givens.found) and path.meter.work < end:
        givens.found[number] = _try(general, frames, path, givens, number)
        path.meter.work += len(givens.entries[1])
        number += 1
    return number
