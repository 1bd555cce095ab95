"""The bits search once all that is alive fits in one word, as at most nodes it does.

A node is then just two words, the options alive and the options taken, and there is nothing to undo:
a column is closed when it meets an option that is taken.
"""

from dlx.engines.bits.frames import CLOSED, SLOT, Frames
from dlx.native import lanes
from dlx.native.jit import step
from dlx.native.widths import KEY_BITS, LANES
from dlx.native.words import lowest
from dlx.search.kernel_steps import passed_over, report_node, report_solution
from dlx.search.path import Path

_NODE_COST = 22  # in nominal nanoseconds, beside the words that a node reads


@step
def _choose(bits: Frames, columns: int, scores: int, needy: int, alive: int, taken: int) -> int:
    least = lanes.filled(CLOSED)
    for slot in range(0, needy, LANES):
        words = lanes.load(bits.store, columns + slot)
        counts = lanes.add_common_bits(lanes.where_common(words, taken, CLOSED >> KEY_BITS), words, alive)
        least = lanes.keep_least(least, counts, lanes.load(bits.score, scores + slot))
    return lanes.least(least)


@step
def _clash(bits: Frames, columns: int, scores: int, option: int) -> int:
    kills, dead = bits.columns.kills, 0
    for k in range(kills.starts[option], kills.starts[option + 1]):
        dead |= bits.store[columns + bits.slot_of[scores + kills.values[k]]]
    return dead


@step
def search_one_word(bits: Frames, path: Path, root: int, level: int) -> int:
    """Search below `root`, from the node at `level`. Returns `root` when finished, else where it paused."""
    frame, meter = bits.frame[root], path.meter
    row, needy = bits.first_row[frame], bits.needy[frame]
    columns, scores = row * bits.stride, frame * bits.stride
    alive, taken = bits.alive[level * bits.widest], bits.taken[level]
    while True:
        best = _choose(bits, columns, scores, needy, alive, taken)
        report_node(path, level, _NODE_COST + (needy >> 1))
        slot, left = best & SLOT, best >> KEY_BITS
        if best >= CLOSED // 2:
            report_solution(path, level)
            left = 0
        path.item[level], bits.slot[level] = bits.column_in[scores + slot], slot

        while True:  # take the next branch, backing up as far as it takes
            if not left:
                if level == root:
                    path.left[root] = 0
                    return root
                level -= 1
                left, slot = path.left[level], bits.slot[level]
                alive, taken = bits.alive[level * bits.widest], bits.taken[level]
                continue
            place = lowest(bits.store[columns + slot] & alive)
            left, alive = left - 1, alive ^ 1 << place
            if not (meter.probing and passed_over(path, level)):
                break
        option = path.option[level] = bits.option_at[row * 64 + place]
        path.left[level], bits.alive[level * bits.widest], bits.taken[level] = left, alive, taken
        if not bits.clash[place]:
            bits.clash[place] = _clash(bits, columns, scores, option)
        alive, taken, level = alive & ~bits.clash[place], taken | 1 << place, level + 1
        if meter.work >= meter.limit:
            bits.alive[level * bits.widest], bits.taken[level] = alive, taken
            return level
