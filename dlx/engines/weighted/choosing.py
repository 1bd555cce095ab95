"""What to branch on: the item with the least size for its weight, and then its most promising place."""

from dlx.engines.weighted.arrays import CLOSED, NO_PLACE, NO_WORD, BitLayout, Board, Lessons
from dlx.engines.weighted.propagation import VISIT_COST
from dlx.engines.weighted.vectors import NONE_OPEN, SPAN, least_score
from dlx.native.jit import step
from dlx.native.words import (
    lowest,
    next_random,
    popcount,
    shift_right,
    without_lowest,
)

NO_ITEM = -1
_SPANS_COMPARED = 4  # on a huge matrix, looking on for a better item costs more than it saves
_PLACES_COMPARED = 32
_NOISE = 0.3  # in the comparison of places
_GROWTH = 1.004  # of what a failure adds to a weight, so that old failures fade
_HEAVIEST = 1e15


@step
def as_share(bits: int) -> float:
    """A number in [0, 1), from the best bits of a product."""
    return shift_right(bits, 48) / 65536


@step
def _draw(lessons: Lessons) -> float:
    state = lessons.state
    state.random = next_random(state.random)
    return as_share(state.random)


@step
def _add_weight(lessons: Lessons, item: int, gain: float) -> None:
    lessons.weight[item] += gain
    lessons.lightness[item] = 1 / lessons.weight[item]


@step
def _mark_missed(layout: BitLayout, board: Board, lessons: Lessons, item: int, keep: int) -> None:
    """With `keep` -1, mark the options of the item; with 0, wipe the words that they lie in."""
    columns = layout.columns
    start, end = columns.starts[item], columns.starts[item + 1]
    for k in range(start, end):
        lessons.missed[columns.word[k]] = (lessons.missed[columns.word[k]] | columns.mask[k]) & keep
    board.tops.work += VISIT_COST + int(end - start)


@step
def learn(layout: BitLayout, board: Board, lessons: Lessons, failure: int, taken_mark: int) -> None:
    """Add weight to the item that failed, to its variables, and to the items whose moves led there.

    Going back to the last decision, a move is to blame if it killed an option of an item that is blamed.
    """
    state, arcs, blamed = lessons.state, layout.arcs, board.forced  # that queue is empty by now
    blamed[0], count, end = failure, 1, board.tops.trail
    _mark_missed(layout, board, lessons, failure, -1)
    for move in range(board.tops.taken - 1, taken_mark - 1, -1):
        start, missed = board.taken_at[move], 0
        for k in range(start, end):
            missed |= lessons.missed[board.trail_word[k]] & board.trail_dead[k]
        board.tops.work += VISIT_COST + end - start
        end = start
        if missed:
            blamed[count] = board.taken_for[move]
            _mark_missed(layout, board, lessons, blamed[count], -1)
            count += 1
    for k in range(count):
        _mark_missed(layout, board, lessons, blamed[k], 0)
        _add_weight(lessons, blamed[k], state.bump)
    for arc in range(arcs.starts[failure], arcs.starts[failure + 1]):
        _add_weight(lessons, arcs.variable[arc], state.bump)
    state.bump *= _GROWTH
    if state.bump > _HEAVIEST:
        for item in range(layout.items):
            lessons.weight[item] /= _HEAVIEST
            _add_weight(lessons, item, 1 / _HEAVIEST)
        state.bump /= _HEAVIEST


@step
def choose_item(layout: BitLayout, board: Board, lessons: Lessons) -> int:
    """NO_ITEM if none is open."""
    best, least, start, compared = NO_ITEM, NONE_OPEN, lessons.state.window, 0
    for _ in range(0, layout.scanned, SPAN):
        count = min(SPAN, layout.scanned - start)
        key = least_score(board.size, lessons.lightness, start, count)
        board.tops.work += VISIT_COST + (count >> 3)
        if key < least:
            best, least = start + (key & (SPAN - 1)), key
        start = start + SPAN if start + SPAN < layout.scanned else 0
        if best == NO_ITEM:
            lessons.state.window = start
        else:
            compared += 1
            if compared == _SPANS_COMPARED:
                break
    return best


@step
def _choose_color(board: Board, lessons: Lessons, word: int) -> int:
    colors = board.alive[word]
    for _ in range(int(_draw(lessons) * popcount(colors))):
        colors = without_lowest(colors)
    return 64 * word + lowest(colors)


@step
def _rivalry(layout: BitLayout, board: Board, lessons: Lessons, word: int, bit: int) -> float:
    """The product of the sizes of an option's open items, over the square of the weight of all."""
    words = layout.words
    rank, size = words.first_rank[word] + bit, board.size[words.home[word]]
    rivalry, weight = float(size) if size < CLOSED // 2 else 1.0, lessons.weight[words.home[word]]
    start, end = words.guest_starts[rank], words.guest_starts[rank + 1]
    for k in range(start, end):
        size = board.size[words.guests[k]]
        rivalry *= size if size < CLOSED // 2 else 1
        weight += lessons.weight[words.guests[k]]
    board.tops.work += VISIT_COST + 2 * int(end - start)
    return float(rivalry / (weight * weight))


@step
def choose_place(layout: BitLayout, board: Board, lessons: Lessons, item: int) -> int:
    """For a variable, any color. Else an option with few rivals that serves awkward items."""
    if layout.arcs.domain[item] != NO_WORD:
        return _choose_color(board, lessons, layout.arcs.domain[item])
    columns = layout.columns
    best, least, compared = NO_PLACE, 0.0, 0
    for k in range(columns.starts[item], columns.starts[item + 1]):
        word = columns.word[k]
        members = board.alive[word] & columns.mask[k]
        board.tops.work += 2
        while members:
            bit, members = lowest(members), without_lowest(members)
            rivalry = _rivalry(layout, board, lessons, word, bit) * (1 + _NOISE * _draw(lessons))
            if best == NO_PLACE or rivalry < least:
                best, least = 64 * word + bit, rivalry
            compared += 1
            if compared == _PLACES_COMPARED:
                return best
    return best
