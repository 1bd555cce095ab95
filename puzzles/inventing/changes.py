"""Random changes to a cut. Each keeps the pieces connected, and the number of holes as it is."""

from dlx.native.jit import kernel, raw, step
from dlx.native.words import high_product, shift_right, wrapping_add
from puzzles.disassembly.contacts import mixed
from puzzles.inventing.arrays import HOLE, CutBoard, Knife

_STRIDE = 0x1E3779B97F4A7C15  # odd, so that the generator passes through every word
_TRIES_PER_CELL = 8


@step
def random_word(knife: Knife) -> int:
    knife.random[0] = wrapping_add(knife.random[0], _STRIDE)
    word = mixed(mixed(knife.random[0], 0), 0)
    return word ^ shift_right(word, 32)


@step
def random_below(knife: Knife, bound: int) -> int:
    return high_product(random_word(knife), bound)


@step
def _random_neighbour(board: CutBoard, knife: Knife, cell: int) -> int:
    return int(board.neighbours[cell * board.degree + random_below(knife, board.degree)])


@step
def _can_spare(board: CutBoard, knife: Knife, cell: int) -> bool:
    """Whether the cell's piece would still be large enough and connected without it."""
    piece, others = knife.trial[cell], 0
    for other in range(board.cells):
        stays = int((knife.trial[other] == piece) & (other != cell))
        knife.unseen[other], knife.queue[others] = stays, other
        others += stays
    if others < board.least:
        return False
    knife.unseen[knife.queue[0]] = 0
    head, reached = 0, 1
    while head < reached < others:
        for side in range(board.degree):
            other = board.neighbours[knife.queue[head] * board.degree + side]
            knife.queue[reached] = other  # which is kept only if it is new
            reached += knife.unseen[other]
            knife.unseen[other] = 0
        head += 1
    return reached == others


@step
def _try_change(board: CutBoard, knife: Knife) -> bool:
    """Give a cell to a piece beside it. If that fills a hole, another cell becomes one."""
    cell = random_below(knife, board.cells)
    giver, taker = knife.trial[cell], knife.trial[_random_neighbour(board, knife, cell)]
    if taker in (HOLE, giver):
        return False
    if giver != HOLE:
        is_spare = _can_spare(board, knife, cell)
        knife.trial[cell] = taker if is_spare else giver
        return is_spare
    is_near = random_below(knife, 2)
    hole = _random_neighbour(board, knife, cell) if is_near else random_below(knife, board.cells)
    if knife.trial[hole] == HOLE:
        return False
    knife.trial[cell] = taker
    is_spare = _can_spare(board, knife, hole)
    knife.trial[hole if is_spare else cell] = HOLE
    return is_spare


@kernel
def change(layout: CutBoard, tool: Knife, changes: int) -> None:
    """Make so many changes to the trial, or fewer where hardly any is possible."""
    board, knife = raw((layout, tool))
    for _ in range(_TRIES_PER_CELL * board.cells):
        changes -= _try_change(board, knife)
        if not changes:
            break
