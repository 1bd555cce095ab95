"""The weighted search: take a place, and when all below it is done, strike it out and choose anew.

A restart goes back only as far as the `floor`, the first level below which no solution has been reported and
no branch given away. So whatever is searched twice holds no solution, and counts stay exact.
"""

from dlx.engines.weighted.arrays import NO_PLACE, NO_WORD, Beliefs, BitLayout, Board, Decisions, Lessons
from dlx.engines.weighted.belief import likely_place
from dlx.engines.weighted.choosing import NO_ITEM, choose_item, choose_place, learn
from dlx.engines.weighted.propagation import NO_FAILURE, kill, option_in, propagate, size_offset, undo
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.words import lowest, popcount
from dlx.search.kernel_steps import passed_over, report_work
from dlx.search.path import DONE, NOTHING, Path

_NODE_COST = 60
_SHORTEST_RUN = 30  # in failures
_PERSISTENCE = 20  # see _is_near_its_end
_GUIDED_FAILURES = 3  # after so many, the beliefs have led the run astray, and the weights take over


@kernel
def set_up(layout_arrays: BitLayout, board_arrays: Board, alive: Array) -> None:
    """Stand at the root, given the room of each item and which options are alive."""
    layout, board, alive = raw((layout_arrays, board_arrays, alive))
    words, columns, arcs, tops = layout.words, layout.columns, layout.arcs, board.tops
    for word in range(words.option_words):
        bits = 0
        for rank in range(words.first_rank[word], words.first_rank[word + 1]):
            bits |= int(alive[words.option_at[rank]]) << (rank - words.first_rank[word])
        board.alive[word] = bits
    for item in range(layout.items):
        size = size_offset(layout, item, board.room[item])
        if layout.slack[item] < layout.high[item]:
            for k in range(columns.starts[item], columns.starts[item + 1]):
                size += popcount(board.alive[columns.word[k]] & columns.mask[k])
        board.size[item], board.forced[tops.forced] = size, item
        tops.forced += size <= 1
        if arcs.domain[item] != NO_WORD:
            colors = (columns.color_base[item + 1] - columns.color_base[item]) & 63
            board.alive[arcs.domain[item]] = (1 << colors) - 1 if colors else -1
    for table in range(layout.items):
        # Only a table that still needs an option ensures that its variables get a color.
        if arcs.starts[table] < arcs.starts[table + 1] and board.room[table]:
            board.stale[tops.stale] = table
            board.is_stale[table] = 1
            tops.stale += 1
            for arc in range(arcs.starts[table], arcs.starts[table + 1]):
                board.size[arcs.variable[arc]] = popcount(board.alive[arcs.domain[arcs.variable[arc]]])


@step
def _report_solution(layout: BitLayout, board: Board, path: Path, level: int) -> None:
    meter = path.meter
    meter.found += 1
    if meter.probing:
        meter.weighted_found += path.weight[level]
    if meter.listing:
        for k in range(path.levels):
            option = option_in(layout, board.taken[k]) if k < board.tops.taken else NOTHING
            path.buffer[meter.rows * path.levels + k] = option
        meter.rows += 1
        if meter.rows == path.capacity:
            meter.limit = 0


@step
def _spare_place(layout: BitLayout, board: Board, decisions: Decisions, level: int) -> int:
    """An option that may be added although no item needs it."""
    for word in range(decisions.spent_words[level], layout.words.option_words):
        board.tops.work += 1
        if board.alive[word]:
            decisions.spent_words[level] = word
            return 64 * word + lowest(board.alive[word])
    return NO_PLACE


@step
def _decide(board: Board, decisions: Decisions, path: Path, level: int, place: int, ways: int) -> None:
    decisions.place[level], path.left[level] = place, 1
    decisions.trail_mark[level], decisions.taken_mark[level] = board.tops.trail, board.tops.taken
    decisions.share[level] = decisions.unexplored[level] / ways
    decisions.unexplored[level + 1] = 1
    decisions.struck_until[level + 1] = decisions.struck_until[level]
    decisions.spent_words[level + 1] = decisions.spent_words[level]


@step
def _strike(board: Board, decisions: Decisions, level: int) -> None:
    place = decisions.struck[decisions.struck_until[level]] = decisions.place[level]
    decisions.struck_until[level] += 1
    decisions.unexplored[level] -= decisions.share[level]
    board.tops.trail = kill(board, board.tops.trail, place >> 6, 1 << (place & 63))


@step
def _is_near_its_end(decisions: Decisions, level: int) -> bool:
    """Whether this run, at its latest pace, would end within a multiple of what all runs have taken."""
    run, done = decisions.state, 0.0
    for k in range(level, run.floor, -1):
        done = (done + 1 - decisions.unexplored[k]) * decisions.share[k - 1]
    done /= decisions.unexplored[run.floor]
    gain, cost = done - run.done, run.failures - run.reviewed
    run.done, run.reviewed = done, run.failures
    return bool(cost * (1 - done) < _PERSISTENCE * gain * run.barren)


@step
def _restarts(decisions: Decisions, level: int) -> bool:
    """Runs have lengths of 1, 2, 1, 4, 1, 2, 1, 8 and so on, in units that repay the way down."""
    run = decisions.state
    if run.failures < max(run.length, _SHORTEST_RUN + (level >> 2)) or level <= run.floor:
        return False
    if _is_near_its_end(decisions, level):
        run.length = run.failures + (run.failures >> 1)
        return False
    run.runs += 1
    run.length = (_SHORTEST_RUN + (level >> 2)) * (run.runs & -run.runs)
    run.failures, run.reviewed, run.done = 0, 0, 0
    return True


@kernel
def search(
    layout_arrays: BitLayout,
    board_arrays: Board,
    decision_arrays: Decisions,
    lesson_arrays: Lessons,
    belief_arrays: Beliefs,
    path_arrays: Path,
    budget: int,
) -> None:
    layout, board, decisions = raw((layout_arrays, board_arrays, decision_arrays))
    lessons, beliefs, path = raw((lesson_arrays, belief_arrays, path_arrays))
    meter, tops, run, guidance = path.meter, board.tops, decisions.state, beliefs.state
    level, place, meter.limit = meter.level, run.pending, meter.work + budget
    while meter.work < meter.limit:
        taken = tops.taken
        failure, place, ways = propagate(layout, board, place), NO_PLACE, 2
        meter.nodes += tops.taken - taken  # the options that are forced count too
        item = choose_item(layout, board, lessons) if failure == NO_FAILURE else NO_ITEM
        if failure != NO_FAILURE:
            learn(layout, board, lessons, failure, decisions.taken_mark[level - 1] if level else tops.taken)
            run.failures += 1
            run.barren += 1
        elif item != NO_ITEM:
            ways, tops.serving = board.size[item], item
            if guidance.on and run.failures < _GUIDED_FAILURES:
                place = likely_place(layout, board, beliefs)
            else:
                place = choose_place(layout, board, lessons, item)
        else:
            if layout.has_optional:
                place = _spare_place(layout, board, decisions, level)
            if place == NO_PLACE:
                _report_solution(layout, board, path, level)
                run.floor, guidance.wanted, guidance.on = level, 0, 0
                run.barren, run.failures, run.reviewed, run.done = 0, 0, 0, 0
        report_work(path, level, _NODE_COST + tops.work)
        guidance.credit += tops.work
        tops.work = 0

        restarting = False
        if place != NO_PLACE:
            _decide(board, decisions, path, level, place, ways)
            if not (meter.probing and passed_over(path, level)):
                level += 1
                continue
            place = NO_PLACE
        else:
            level -= 1
            while level != DONE and not path.left[level]:
                level -= 1
            if level == DONE:
                break
            run.floor = min(run.floor, level)
            restarting = not meter.probing and _restarts(decisions, level)
        if restarting:
            level, guidance.salt, guidance.tips = run.floor, lessons.state.random, 0
            guidance.on = guidance.wanted and guidance.credit > 0
        undo(layout, board, decisions.trail_mark[level], decisions.taken_mark[level])
        if not restarting:
            _strike(board, decisions, level)
    meter.level, run.pending = level, place
