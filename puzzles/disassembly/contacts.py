"""Steps of the kernel that keep the graphs of `arrays.py` true, and read from them what can move.

A set of pieces can slide a step if it is closed in the graph PUSHES, and away for good if it is closed in
MEETS (Bill Cutler's method). The least closed sets are the *sinks* among the strong components.
"""

from dlx.native.jit import step
from dlx.native.words import lowest, popcount, shift_right, without_lowest, wrapping_add, wrapping_mul
from puzzles.disassembly import arrays
from puzzles.disassembly.arrays import Shapes, SlideScene

_HALF = 1 << (arrays.FIELD_BITS - 1)
_FIELD = (1 << arrays.FIELD_BITS) - 1
_ODD = 0x2545F4914F6CDD1D


@step
def mixed(digest: int, word: int) -> int:
    """A hash, taken a word further. Its upper half is the better."""
    return wrapping_mul(wrapping_add(digest ^ shift_right(digest, 29), word), _ODD)


@step
def has(scene: SlideScene, which: int, piece: int) -> int:
    return shift_right(scene.sets[which * scene.words + (piece >> 6)], piece & 63) & 1


@step
def copy_set(scene: SlideScene, source: int, target: int) -> None:
    for word in range(scene.words):
        scene.sets[target * scene.words + word] = scene.sets[source * scene.words + word]


@step
def _key_of(shapes: Shapes, axis: int, offset: int) -> int:
    key = 0
    for coordinate in range(3):
        value = ((offset + _HALF) & _FIELD) - _HALF
        key += value * shapes.unit_keys[3 * axis + coordinate]
        offset = (offset - value) >> arrays.FIELD_BITS
    return key


@step
def _measure(shapes: Shapes, scene: SlideScene, own: int, other: int, offset: int) -> int:
    """The graphs in which a shape points to another at that offset. Only runs next to each other count."""
    relation = 0
    for axis in range(shapes.axes):
        shift, starts = _key_of(shapes, axis, offset), axis * shapes.shapes
        mine, theirs = shapes.run_starts[starts + own], shapes.run_starts[starts + other]
        scene.meter.work += shapes.run_starts[starts + own + 1] - mine
        forward = backward = _HALF  # the least gaps; wider ones are between lanes
        while mine < shapes.run_starts[starts + own + 1] and theirs < shapes.run_starts[starts + other + 1]:
            gap = shapes.first_key[theirs] + shift - shapes.last_key[mine]
            if gap > 0:
                forward = min(forward, gap)
                mine += 1
            else:
                backward = min(backward, shapes.first_key[mine] - shapes.last_key[theirs] - shift)
                theirs += 1
        pushes = int(forward <= shapes.step_key[axis]) + 2 * int(backward <= shapes.step_key[axis])
        meets = int(forward < _HALF) + 2 * int(backward < _HALF)
        relation |= (pushes << arrays.PUSHES | meets << arrays.MEETS) << (arrays.GRAPHS_PER_AXIS * axis)
    return relation


@step
def relation_at(shapes: Shapes, scene: SlideScene, piece: int, other: int, offset: int) -> int:
    """The graphs in which a piece would point to another, if that lay at this offset from it."""
    pair = scene.shape[piece] * shapes.shapes + scene.shape[other] + 1
    entry = 2 * (shift_right(mixed(wrapping_mul(pair, _ODD), offset), 40) & scene.cache_mask)
    if scene.cache[entry] != offset or shift_right(scene.cache[entry + 1], arrays.RELATION_BITS) != pair:
        scene.cache[entry] = offset
        relation = _measure(shapes, scene, scene.shape[piece], scene.shape[other], offset)
        scene.cache[entry + 1] = pair << arrays.RELATION_BITS | relation
    return int(scene.cache[entry + 1]) & ((1 << arrays.RELATION_BITS) - 1)


@step
def _relate(shapes: Shapes, scene: SlideScene, piece: int, other: int) -> None:
    relation = relation_at(shapes, scene, piece, other, scene.position[other] - scene.position[piece])
    changes = relation ^ scene.relation[piece * scene.capacity + other]
    scene.relation[piece * scene.capacity + other] = relation
    while changes:
        graph, changes = lowest(changes), without_lowest(changes)
        scene.graphs[(graph * scene.capacity + piece) * scene.words + (other >> 6)] ^= 1 << (other & 63)
        scene.graphs[((graph ^ 1) * scene.capacity + other) * scene.words + (piece >> 6)] ^= 1 << (piece & 63)


@step
def update_graphs(shapes: Shapes, scene: SlideScene) -> None:
    """After the members have moved, each by its `shift`. Most have the same, and those pairs stand."""
    size, usual, lead = scene.meter.size, 0, 0
    for member in range(size):  # Boyer and Moore's vote
        usual = usual if lead else scene.shift[member]
        lead += 1 if scene.shift[member] == usual else -1
    for member in range(size):
        if scene.shift[member] != usual:
            scene.meter.work += size
            for other in range(size):
                if scene.shift[other] == usual or (
                    other < member and scene.shift[other] != scene.shift[member]
                ):
                    _relate(
                        shapes, scene, scene.members[min(member, other)], scene.members[max(member, other)]
                    )


@step
def reach(scene: SlideScene, graph: int, piece: int, target: int) -> int:
    """Make a set of what a piece leads to within the part, itself included. Returns how many those are."""
    words, rows = scene.words, graph * scene.capacity
    scene.meter.work += scene.meter.size * words
    if words == 1:  # the usual case, in registers
        part = scene.sets[arrays.PART]
        reached = fresh = 1 << piece
        while fresh and reached != part:
            more = 0
            while fresh:
                more, fresh = more | scene.graphs[rows + lowest(fresh)], without_lowest(fresh)
            fresh = more & part & ~reached
            reached |= fresh
        scene.sets[target] = reached
        return popcount(reached)
    for word in range(words):
        scene.sets[target * words + word] = int(word == piece >> 6) << (piece & 63)
    scene.queue[0], head, count = piece, 0, 1
    while head < count < scene.meter.size:
        for word in range(words):
            more = (
                scene.graphs[(rows + scene.queue[head]) * words + word]
                & scene.sets[arrays.PART * words + word]
            )
            more &= ~scene.sets[target * words + word]
            scene.sets[target * words + word] |= more
            while more:
                scene.queue[count] = 64 * word + lowest(more)
                more, count = without_lowest(more), count + 1
        head += 1
    return count


@step
def next_sink(scene: SlideScene, graph: int) -> int:
    """Put in AHEAD a sink among UNSEEN, and return its size; 0 if none is left.

    Whatever leads to a piece is in no sink but that piece's, so it need not be seen.
    """
    words = scene.words
    for first in range(words):
        while scene.sets[arrays.UNSEEN * words + first]:
            piece = 64 * first + lowest(scene.sets[arrays.UNSEEN * words + first])
            size = reach(scene, graph, piece, arrays.AHEAD)
            reach(scene, graph ^ 1, piece, arrays.BEHIND)
            beyond = 0
            for word in range(words):
                scene.sets[arrays.UNSEEN * words + word] &= ~scene.sets[arrays.BEHIND * words + word]
                beyond |= scene.sets[arrays.AHEAD * words + word] & ~scene.sets[arrays.BEHIND * words + word]
            if not beyond:
                return size
    return 0
