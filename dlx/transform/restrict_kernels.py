"""The inner loop of `restrict`."""

from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw


@kernel
def choose_all(
    entries: tuple[Array, ...],
    colored: bool,
    alive: Array,
    room: Array,
    settled: Array,
    chosen: Array,
    choices: int,
) -> bool:
    """Take the first so many of `chosen`, and rule out what no longer fits. False if they clash."""
    options, item_count = len(alive), len(room)
    (starts, items, colors, amounts), chosen, alive, room, settled = raw(
        (entries, chosen, alive, room, settled)
    )
    for item in range(item_count):
        settled[item] = 0
    for choice in range(choices):
        option = chosen[choice]
        if not alive[option]:
            return False
        alive[option] = False
        for entry in range(starts[option], starts[option + 1]):
            item = items[entry]
            if colors[entry] == 0 or colors[entry] != settled[item]:
                room[item] -= amounts[entry]
                settled[item] = colors[entry]
                if room[item] < 0:
                    return False
    for option in range(options):
        signs = 0  # negative if the option would leave an item with negative room
        for entry in range(starts[option], starts[option + 1]):
            item = items[entry]
            if not colored or colors[entry] == 0 or colors[entry] != settled[item]:
                signs |= room[item] - amounts[entry]
        alive[option] &= signs >= 0
    return True
