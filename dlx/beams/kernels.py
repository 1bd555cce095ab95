"""The inner loops of the beam for a first solution.

A state's cost is the length of the border around its open cells, less the rewards of the supplies that it has
used. A candidate's score is its cost, plus a penalty for each cell beside its move that has few moves left.
A move is a root and a row of its trie, and a state is given by where it starts among `states`.
Work is counted in the rows and cells that are looked at.
"""

from dlx.beams.arrays import (
    BORDER,
    BRANCH,
    CANDIDATE,
    COST,
    CURSOR,
    HASH,
    HEAD,
    NEW_COST,
    OPEN,
    ROOT,
    ROW,
    SOURCE,
    TIGHT,
    Board,
    Candidates,
    Tries,
)
from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw, step
from dlx.native.words import shift_right, wrapping_add

_HEAD, _CANDIDATE = len(HEAD), len(CANDIDATE)
_COVERED = -1
_DEAD = 1 << 50
_JITTER_BITS = 8  # of a hash break the ties between scores


@step
def _is_open(states: Array, state: int, cell: int) -> int:
    return int(states[state + _HEAD + (cell >> 6)] >> (cell & 63) & 1)


@step
def _cell_of(tries: Tries, root: int, row: int, k: int) -> int:
    """The root is number -1."""
    return root if k < 0 else int(root + tries.steps[row * tries.width + k])


@step
def _in_stock(board: Board, states: Array, state: int, row: int) -> bool:
    supplies = board.supplies
    for k in range(row * supplies.width, (row + 1) * supplies.width):
        supply = supplies.used[k]
        if supply >= 0 and not states[state + supplies.word[supply]] & supplies.mask[supply]:
            return False
    return True


@step
def _reward(board: Board, row: int) -> int:
    supplies, reward = board.supplies, 0
    for k in range(row * supplies.width, (row + 1) * supplies.width):
        if supplies.used[k] >= 0:
            reward += supplies.rewards[supplies.used[k]]
    return reward


@step
def _hash_after(board: Board, key: int, root: int, row: int) -> int:
    supplies = board.supplies
    for k in range(-1, board.tries.sizes[row]):
        key = wrapping_add(key, board.cells.keys[_cell_of(board.tries, root, row, k)])
    for k in range(row * supplies.width, (row + 1) * supplies.width):
        if supplies.used[k] >= 0:
            key = wrapping_add(key, supplies.keys[supplies.used[k]])
    return key


@step
def _make(board: Board, states: Array, state: int, root: int, row: int, times: int) -> None:
    """Make a move once, or with -1 take it back."""
    supplies = board.supplies
    for k in range(-1, board.tries.sizes[row]):
        cell = _cell_of(board.tries, root, row, k)
        states[state + _HEAD + (cell >> 6)] ^= 1 << (cell & 63)
    for k in range(row * supplies.width, (row + 1) * supplies.width):
        supply = supplies.used[k]
        if supply >= 0:
            states[state + supplies.word[supply]] -= times << supplies.shift[supply]


@step
def _count_moves(board: Board, states: Array, state: int, root: int) -> tuple[int, int]:
    """The moves that can cover a cell, up to plenty; and the work."""
    tries = board.tries
    row, end = tries.starts[tries.of_cell[root]], tries.starts[tries.of_cell[root] + 1]
    count, work = 0, 0
    while row < end and count < board.plenty:
        work += 1
        k = int(tries.shared[row])
        while k < tries.sizes[row] and _is_open(states, state, root + tries.steps[row * tries.width + k]):
            k += 1
        if k < tries.sizes[row]:
            row = tries.skips[row * tries.width + k]
        else:
            count += _in_stock(board, states, state, row)
            row += 1
    return count, work


@step
def _look_ahead(board: Board, states: Array, state: int, root: int, row: int) -> tuple[int, int, int]:
    """What a move does to the cells beside it: their penalty, the tightest of them or -1, and the work."""
    cells, seen = board.cells, board.seen
    penalty, tightest, fewest, work = 0, -1, board.plenty, 0
    seen[0] += 1
    _make(board, states, state, root, row, 1)
    for k in range(-1, board.tries.sizes[row]):
        first = _cell_of(board.tries, root, row, k) * cells.degree
        work += cells.degree
        for place in range(first, first + cells.degree):
            cell = int(cells.beside[place])
            if fewest and _is_open(states, state, cell) and cells.is_required[cell] and seen[cell] != seen[0]:
                seen[cell] = seen[0]
                count, counting = _count_moves(board, states, state, cell)
                work += counting
                penalty += board.penalties[count]
                if count < fewest:
                    tightest, fewest = cell, count
    _make(board, states, state, root, row, -1)
    return penalty if fewest else _DEAD, tightest, work


@step
def _note_contacts(board: Board, states: Array, state: int, root: int) -> int:
    """For each cell that a move from the root may hold, its open neighbours. Returns the work."""
    tries, cells = board.tries, board.cells
    first, end = tries.near_starts[tries.of_cell[root]], tries.near_starts[tries.of_cell[root] + 1]
    for k in range(first, end):
        cell, count = root + tries.near[k], _COVERED
        if _is_open(states, state, cell):
            count = 0
            for place in range(cell * cells.degree, (cell + 1) * cells.degree):
                count += _is_open(states, state, cells.beside[place])
        board.contacts[cell] = count
    return int(end - first)


@step
def _follow(board: Board, root: int, row: int) -> int:
    """Add up the contacts along a row, from where it leaves the row before, to its first covered step."""
    tries, sums = board.tries, board.sums
    k = int(tries.shared[row])
    while k < tries.sizes[row]:
        contacts = board.contacts[root + tries.steps[row * tries.width + k]]
        if contacts == _COVERED:
            break
        sums[k + 1] = sums[k] + contacts
        k += 1
    return k


@kernel
def expand(
    board: Board, out: Candidates, states: Array, source: int, count: int, threshold: int, budget: int
) -> tuple[int, int, int]:
    """Add to `count` candidates those that score below the threshold, from state number `source` on.

    It stops when the work passes the budget, or the candidates their capacity. Beyond that there must be
    room for the moves of one state. Returns the next source, the count of candidates, and the work.
    """
    total, work = len(states) // board.stride, 0
    board, out, states = raw((board, out, states))
    tries = board.tries
    while source < total and count < out.capacity and work < budget:
        state = source * board.stride
        root = states[state + BRANCH]
        work += _note_contacts(board, states, state, root)
        board.sums[0] = board.contacts[root]
        row, end = tries.starts[tries.of_cell[root]], tries.starts[tries.of_cell[root] + 1]
        while row < end:
            work += 1
            k = _follow(board, root, row)
            if k < tries.sizes[row]:
                row = tries.skips[row * tries.width + k]
                continue
            border = 2 * board.sums[k] + tries.borders[row]
            cost = states[state + COST] + BORDER * border - _reward(board, row)
            if cost < threshold and _in_stock(board, states, state, row):
                key = _hash_after(board, states[state + HASH], root, row)
                score = cost + shift_right(key, 64 - _JITTER_BITS)
                if score < threshold:
                    penalty, tight, looking = _look_ahead(board, states, state, root, row)
                    work += looking
                    if score + penalty < threshold:
                        out.records[2 * count], out.records[2 * count + 1] = key, score + penalty
                        at = count * _CANDIDATE
                        out.moves[at + SOURCE], out.moves[at + ROOT], out.moves[at + ROW] = source, root, row
                        out.moves[at + NEW_COST], out.moves[at + TIGHT] = cost, tight
                        count += 1
            row += 1
        source += 1
    return source, count, work


@kernel
def find_live(board: Board, states: Array, roots: Array, rows: Array, first: int) -> tuple[int, int]:
    """From that one on, the first of these moves that fits the first state and leaves no cell without a move.

    Returns its place, or else their number; and the work.
    """
    total, work = len(rows), 0
    board, states, roots, rows = raw((board, states, roots, rows))
    for place in range(first, total):
        root, row = roots[place], rows[place]
        fits = _in_stock(board, states, 0, row)
        for k in range(-1, board.tries.sizes[row]):
            fits &= _is_open(states, 0, _cell_of(board.tries, root, row, k)) > 0
        work += 1
        if fits:
            penalty, _, looking = _look_ahead(board, states, 0, root, row)
            work += looking
            if penalty < _DEAD:
                return place, work
    return total, work


@kernel
def make_moves(board: Board, moves: Array, before: Array, after: Array) -> None:
    """Write the state of each candidate. It will branch on its tightest cell, or else on its first."""
    total = len(after) // board.stride
    board, moves, before, after = raw((board, moves, before, after))
    cells = board.cells
    for number in range(total):
        at, state = number * _CANDIDATE, number * board.stride
        root, row = moves[at + ROOT], moves[at + ROW]
        for word in range(board.stride):
            after[state + word] = before[moves[at + SOURCE] * board.stride + word]
        _make(board, after, state, root, row, 1)
        after[state + COST] = moves[at + NEW_COST]
        after[state + HASH] = _hash_after(board, after[state + HASH], root, row)
        for k in range(-1, board.tries.sizes[row]):
            after[state + OPEN] -= cells.is_required[_cell_of(board.tries, root, row, k)]
        cursor = after[state + CURSOR]
        while cells.order[cursor] >= 0 and not _is_open(after, state, cells.order[cursor]):
            cursor += 1
        after[state + CURSOR] = cursor
        after[state + BRANCH] = moves[at + TIGHT] if moves[at + TIGHT] >= 0 else cells.order[cursor]
