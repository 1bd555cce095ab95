"""What follows from taking or striking out a place, and how it is undone.

Killing bits only puts them on the trail, which is also the queue of sizes to lower. So the inner loops have
no branch that depends on the data: they write past the top of a stack, and then raise the top by 0 or 1.
"""

from dlx.engines.weighted.arrays import CLOSED, MOST_OPTIONS, NO_PLACE, NO_WORD, BitLayout, Board
from dlx.engines.weighted.vectors import met
from dlx.native.jit import step
from dlx.native.words import lowest, popcount, without_lowest

NO_FAILURE = -1

# In nominal nanoseconds, with the undoing included.
_WORD_COST = 2
VISIT_COST = 10  # of a column, an option or a place on the trail
_MOVE_COST = 25  # of taking a place, or revising a table


@step
def kill(board: Board, top: int, word: int, mask: int) -> int:
    """Returns the new top of the trail."""
    alive = board.alive[word]
    board.alive[word] = alive & ~mask
    board.trail_word[top], board.trail_dead[top] = word, alive & mask
    return top + int(alive & mask != 0)


@step
def _kill_column(layout: BitLayout, board: Board, top: int, column: int) -> int:
    columns = layout.columns
    start, end = columns.starts[column], columns.starts[column + 1]
    for k in range(start, end):
        top = kill(board, top, columns.word[k], columns.mask[k])
    board.tops.work += VISIT_COST + _WORD_COST * int(end - start)
    return top


@step
def _purify(layout: BitLayout, board: Board, top: int, item: int, color: int) -> int:
    """Kill the item's options but for those of one color, whose words are a subsequence of the item's."""
    columns = layout.columns
    start, end, spared = columns.starts[item], columns.starts[item + 1], columns.color_base[item] + color
    at, stop = int(columns.starts[spared]), int(columns.starts[spared + 1])
    for k in range(start, end):
        hit = int((columns.word[at] == columns.word[k]) & (at < stop))
        top = kill(board, top, columns.word[k], columns.mask[k] & ~(columns.mask[at] & -hit))
        at += hit
    board.tops.work += VISIT_COST + 3 * _WORD_COST * int(end - start)
    return top


@step
def size_offset(layout: BitLayout, item: int, room: int) -> int:
    """An item's size, less its options that are alive."""
    need = room - layout.slack[item]
    if need <= 0:
        return CLOSED
    if layout.largest[item] > 1:
        need = (need - 1) // layout.largest[item] + 1
    return int(1 - min(need, MOST_OPTIONS + 1))


@step
def _add_room(layout: BitLayout, board: Board, item: int, amount: int) -> None:
    room = board.room[item]
    board.size[item] += size_offset(layout, item, room + amount) - size_offset(layout, item, room)
    board.room[item] = room + amount


@step
def option_in(layout: BitLayout, place: int) -> int:
    return int(layout.words.option_at[layout.words.first_rank[place >> 6] + (place & 63)])


@step
def _close_items(layout: BitLayout, board: Board, place: int, change: int) -> None:
    """Or reopen them, where rivals are listed."""
    words = layout.words
    rank = words.first_rank[place >> 6] + (place & 63)
    board.size[words.home[place >> 6]] += change * (words.home[place >> 6] < layout.items)
    for k in range(words.guest_starts[rank], words.guest_starts[rank + 1]):
        board.size[words.guests[k]] += change


@step
def _kill_rivals(layout: BitLayout, board: Board, place: int) -> None:
    rivals, rank, top = layout.rivals, layout.words.first_rank[place >> 6] + (place & 63), board.tops.trail
    start, end = rivals.starts[rank], rivals.starts[rank + 1]
    for k in range(start, end):
        top = kill(board, top, rivals.word[k], rivals.mask[k])
    board.tops.trail = top
    board.tops.work += _WORD_COST * int(end - start)


@step
def _take(layout: BitLayout, board: Board, place: int) -> int:
    """Returns an item that the option overfills, or NO_FAILURE."""
    entries, tops = layout.entries, board.tops
    board.taken[tops.taken] = place
    board.taken_at[tops.taken], board.taken_for[tops.taken] = tops.trail, tops.serving
    tops.taken += 1
    tops.work += _MOVE_COST
    if layout.rivals.listed:
        _close_items(layout, board, place, CLOSED)
        _kill_rivals(layout, board, place)
        return NO_FAILURE
    option, top, failure = option_in(layout, place), tops.trail, NO_FAILURE
    for entry in range(entries.starts[option], entries.starts[option + 1]):
        item, color = int(entries.item[entry]), int(entries.color[entry])
        if color:
            if layout.arcs.domain[item] != NO_WORD:
                top = kill(board, top, layout.arcs.domain[item], ~(1 << (color - 1)))
                continue
            board.room[item] -= 1
            if board.room[item] == 0:  # later uses of the color go below 0
                top = _purify(layout, board, top, item, color)
            continue
        if layout.high[item] == 1:
            board.size[item] += CLOSED
        else:
            _add_room(layout, board, item, 0 - entries.amount[entry])  # negating would keep it unsigned
            if board.room[item] < 0:
                failure = item
            if board.room[item]:
                continue
        top = _kill_column(layout, board, top, item)
    tops.trail = kill(board, top, place >> 6, 1 << (place & 63))
    return failure


@step
def _give_back(layout: BitLayout, board: Board, place: int) -> None:
    if layout.rivals.listed:
        _close_items(layout, board, place, -CLOSED)
        return
    entries, option = layout.entries, option_in(layout, place)
    for entry in range(entries.starts[option], entries.starts[option + 1]):
        item = int(entries.item[entry])
        if entries.color[entry]:
            board.room[item] += layout.arcs.domain[item] == NO_WORD
        elif layout.high[item] == 1:
            board.size[item] -= CLOSED
        else:
            _add_room(layout, board, item, entries.amount[entry])


@step
def _kill_colors(layout: BitLayout, board: Board, top: int, word: int, dead: int) -> int:
    """A variable has lost colors, and so their options die."""
    variable, left = layout.words.home[word], board.alive[word]
    if without_lowest(dead) and left and not without_lowest(left):
        return _purify(layout, board, top, variable, lowest(left) + 1)
    while dead:
        top = _kill_column(layout, board, top, layout.columns.color_base[variable] + lowest(dead) + 1)
        dead = without_lowest(dead)
    return top


@step
def _settle(layout: BitLayout, board: Board) -> int:
    """Lower the sizes by what is new on the trail. Stops at the first item that fails, and returns it."""
    words, tops = layout.words, board.tops
    settled, top, forced, least, work = tops.settled, tops.trail, tops.forced, 1, 0
    while settled < top and least > 0:
        word, dead = board.trail_word[settled], board.trail_dead[settled]
        settled += 1
        home = words.home[word]
        least = board.size[home] - popcount(dead)
        board.size[home], board.forced[forced] = least, home
        forced += least <= 1
        work += VISIT_COST
        if layout.words.option_words <= word:
            top = _kill_colors(layout, board, top, word, dead)
            continue
        board.stale[tops.stale & board.ring_mask] = home
        tops.stale += 1 - board.is_stale[home]
        board.is_stale[home] = 1
        dead &= words.shared[word]
        while dead:
            rank = words.first_rank[word] + lowest(dead)
            dead = without_lowest(dead)
            for k in range(words.guest_starts[rank], words.guest_starts[rank + 1]):
                item = words.guests[k]
                size = board.size[item] - 1
                board.size[item], board.forced[forced] = size, item
                forced += size <= 1
                least = min(least, size)
                work += _WORD_COST
    tops.settled, tops.trail, tops.forced = settled, top, forced
    tops.work += work
    while least <= 0:
        forced -= 1
        if board.size[board.forced[forced]] <= 0:
            return int(board.forced[forced])
    return NO_FAILURE


@step
def _revise(layout: BitLayout, board: Board, table: int) -> None:
    """Kill the colors that no option of the table gives any more (as in Compact-Table)."""
    arcs, words = layout.arcs, layout.words
    first, count = arcs.starts[table], arcs.starts[table + 1] - arcs.starts[table]
    at, span = arcs.support_starts[table], words.starts[table + 1] - words.starts[table]
    stride, work = arcs.support_starts[table + 1] - at, _MOVE_COST + span
    if span > 1:
        stride //= span
    for word in range(words.starts[table], words.starts[table + 1]):
        alive = board.alive[word]
        if alive:
            lane = at
            for k in range(count):
                supported = board.supported[k]
                for color in range(0, arcs.width[first + k], 4):
                    supported |= met(arcs.supports, lane, alive) << color
                    lane += 4
                board.supported[k] = supported
            work += count + (stride >> 2)
        at += stride
    top = board.tops.trail
    for k in range(count):
        top = kill(board, top, arcs.domain[arcs.variable[first + k]], ~board.supported[k])
        board.supported[k] = 0
    board.tops.trail = top
    board.tops.work += work + 2 * count


@step
def first_place(layout: BitLayout, board: Board, item: int) -> int:
    """Of an item that has an option alive."""
    columns = layout.columns
    k = int(columns.starts[item])
    while not board.alive[columns.word[k]] & columns.mask[k]:
        k += 1
    board.tops.work += _WORD_COST * (k - int(columns.starts[item]))
    return int(64 * columns.word[k] + lowest(board.alive[columns.word[k]] & columns.mask[k]))


@step
def propagate(layout: BitLayout, board: Board, place: int) -> int:
    """Take the place, if any, and make all forced moves. Returns an item that fails, or NO_FAILURE."""
    tops, served, revised, failure = board.tops, 0, 0, NO_FAILURE
    if place >> 6 >= layout.words.option_words:
        tops.trail, place = kill(board, tops.trail, place >> 6, ~(1 << (place & 63))), NO_PLACE
    while True:
        if place != NO_PLACE:
            failure, place = _take(layout, board, place), NO_PLACE
        if failure == NO_FAILURE:
            failure = _settle(layout, board)
        while failure == NO_FAILURE and place == NO_PLACE and served < tops.forced:
            item = board.forced[served]
            served += 1
            if board.size[item] == 1 and layout.arcs.domain[item] == NO_WORD:
                place, tops.serving = first_place(layout, board, item), item
            elif board.size[item] < 1:
                failure = item
        if place != NO_PLACE:
            continue
        while revised < tops.stale and (failure != NO_FAILURE or tops.settled == tops.trail):
            table = board.stale[revised & board.ring_mask]
            revised += 1
            board.is_stale[table] = 0
            if failure == NO_FAILURE and board.size[table] < CLOSED // 2:
                _revise(layout, board, table)
        if failure != NO_FAILURE or tops.settled == tops.trail:
            tops.forced = tops.stale = 0
            return failure


@step
def undo(layout: BitLayout, board: Board, trail_mark: int, taken_mark: int) -> None:
    words, tops = layout.words, board.tops
    for k in range(tops.settled, tops.trail):
        board.alive[board.trail_word[k]] |= board.trail_dead[k]
    for k in range(trail_mark, tops.settled):
        word, dead = board.trail_word[k], board.trail_dead[k]
        board.alive[word] |= dead
        board.size[words.home[word]] += popcount(dead)
        dead &= words.shared[word]
        while dead:
            rank = words.first_rank[word] + lowest(dead)
            dead = without_lowest(dead)
            for guest in range(words.guest_starts[rank], words.guest_starts[rank + 1]):
                board.size[words.guests[guest]] += 1
    for k in range(taken_mark, tops.taken):
        _give_back(layout, board, board.taken[k])
    tops.trail = tops.settled = trail_mark
    tops.taken = taken_mark
