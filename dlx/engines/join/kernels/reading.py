"""The solutions behind the matches of a join."""

from dlx.engines.join.arrays import LAST_LINK, MATCH, MOST_OPTIONS, SET, SET_BITS, Fields, Graph, Reading
from dlx.engines.join.kernels.sets import clash
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step

_SECOND_HALF = 1 << SET_BITS


@kernel
def read(
    graph: Graph,
    fields: Fields,
    starts: Array,
    ends: tuple[int, int],
    matches: Array,
    at: Reading,
    width: int,
    rows: Array,
    budget: int,
) -> tuple[int, int]:
    """Search depth first from a match's first node for its set, and on from its second for the other pieces.

    It writes the options of each solution as a row, which is full of -1 before. Returns the number of rows
    and the links tried. It is done when `at.place` is past the last match, with an empty stack.
    """
    count, room = len(matches) // MATCH, len(rows) // width
    graph, starts, matches, at, rows = raw((graph, starts, matches, at, rows))
    match, level, written, tried = at.place[0], at.place[1], 0, 0
    while written < room and tried < budget and (level or match < count):
        tried += 1
        if level == 0:
            node, taken = matches[MATCH * match], fields.full - matches[MATCH * match + 2]
            match += 1
        elif at.options[level - 1] & LAST_LINK:
            level -= 1
            continue
        else:
            link = at.options[level - 1] = graph.links[at.links[level - 1]]
            at.links[level - 1] += 1
            gain = graph.gains[link & MOST_OPTIONS - 1]
            if clash(fields, at.taken[level - 1], gain):
                continue
            node, taken = link >> SET_BITS, at.taken[level - 1] + (gain & SET)
        if _is_end(ends, node) and taken == fields.full:
            node, taken = matches[MATCH * match - 2], matches[MATCH * match - 1] | _SECOND_HALF
        if not _is_end(ends, node):
            at.links[level], at.options[level], at.taken[level] = starts[node], 0, taken
            level += not clash(fields, taken, graph.heads[node])
        elif taken == fields.full | _SECOND_HALF:
            place = written * width
            for k in range(level):
                option = at.options[k] & MOST_OPTIONS - 1
                if at.numbers[option] >= 0:
                    rows[place] = option
                    place += 1
            written += 1
    at.place[0], at.place[1] = match, level
    return written, tried


@step
def _is_end(ends: tuple[int, int], node: int) -> bool:
    return node == ends[0] or node == ends[1]
