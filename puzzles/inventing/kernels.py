"""Annealing over the cuts of a solid, toward a high level.

A cut scores by how deep the disassembler's search goes before it parts the pieces or runs out of positions.
So a locked cut with a long way to move ranks near an open one: a single change may open it at the far end.
"""

import math

from dlx.native.jit import kernel, raw, step
from dlx.native.words import lowest
from puzzles.disassembly.arrays import FINISHED, LOAD
from puzzles.disassembly.kernels import moves_to, take_apart
from puzzles.inventing.arrays import HOLE, Bench, Chain, CutBoard, Knife
from puzzles.inventing.changes import change, random_below, random_word

# The terms of the score, in moves
_EARLY_MOVES = 3  # these count twice, since they are the hardest to come by
_POSITIONS_WEIGHT = 0.4  # of the square root of the number of positions
# Most cuts are locked, and more so on a large board. A chain that took them freely would never get back.
_LOCKED_PENALTY, _LOCKED_PENALTY_PER_CELL = 0.5, 1 / 64
_LEAST_LOCKED_DEPTH = 6

_MOST_WORK = 20_000_000  # on one cut; one that takes longer is passed over
_WORK_PER_CELL = 40  # to change a cut and list its runs
_FRACTIONS = 1024


@step
def _list_runs(board: CutBoard, knife: Knife, bench: Bench) -> None:
    """Make the trial's pieces the disassembler's shapes."""
    lanes, shapes, runs = bench.lanes, bench.shapes, 0
    for axis in range(shapes.axes):
        # Each piece first writes to a row of its own, behind the place for all the runs.
        for piece in range(board.pieces):
            bench.ends[piece] = (shapes.axes + piece) * board.cells
        for place in range(axis * board.cells, (axis + 1) * board.cells):
            piece, key = knife.trial[lanes.cells[place]], lanes.keys[place]
            if piece == HOLE:
                continue
            end = bench.ends[piece]
            is_first = end == (shapes.axes + piece) * board.cells
            if is_first or shapes.last_key[end - 1] + lanes.spacing[axis] != key:
                shapes.first_key[end] = key
                end += 1
            shapes.last_key[end - 1], bench.ends[piece] = key, end
        for piece in range(board.pieces):
            for run in range((shapes.axes + piece) * board.cells, bench.ends[piece]):
                shapes.first_key[runs], shapes.last_key[runs] = shapes.first_key[run], shapes.last_key[run]
                runs += 1
            shapes.run_starts[axis * board.pieces + piece + 1] = runs
    for entry in range(bench.scene.cache_mask + 1):  # what was known of the old shapes
        bench.scene.cache[2 * entry + 1] = 0


@step
def _search(bench: Bench, fewest_moves: bool) -> bool:
    """Run the disassembler from the start. Returns whether it came to an end."""
    meter = bench.scene.meter
    meter.phase, meter.row, meter.parts = LOAD, 0, 0
    ending = take_apart(fewest_moves, bench.shapes, bench.scene, bench.states, bench.assembly, _MOST_WORK)
    return ending == FINISHED


@step
def _tolerance(knife: Knife) -> float:
    """A random number that exceeds k with probability 2**-k. Metropolis's rule, without a logarithm."""
    return lowest(random_word(knife)) + random_below(knife, _FRACTIONS) / _FRACTIONS


@step
def _judge(board: CutBoard, bench: Bench, needed: float, to_beat: int) -> tuple[float, int]:
    """The trial's score, and its level. The level is 0 if it is locked, or if neither is high enough."""
    meter = bench.scene.meter
    if not _search(bench, True):
        return -math.inf, 0
    depth = moves_to(bench.states, min(meter.head, meter.states - 1))
    score = depth + min(depth, _EARLY_MOVES) + _POSITIONS_WEIGHT * math.sqrt(meter.states)
    # Few cuts get this far, and only those need to be taken apart to the last piece.
    is_wanted = bench.assembly.apart[0] != 0 and (score >= needed or depth + 1 > to_beat)
    if is_wanted and _search(bench, False) and bench.assembly.apart[0] != 0:
        return score, depth + 1
    if depth < _LEAST_LOCKED_DEPTH:
        return -math.inf, 0
    return score - _LOCKED_PENALTY - _LOCKED_PENALTY_PER_CELL * board.cells, 0


@kernel
def anneal(layout: CutBoard, run: Chain, temperature: float, to_beat: int, budget: int) -> int:
    """Go on for a budget of work, and return 0. Or stop at a trial of a higher level, and return that."""
    board, chain = raw((layout, run))
    knife, meter = chain.knife, chain.bench.scene.meter
    limit = meter.work + budget
    while meter.work < limit:
        for cell in range(board.cells):
            knife.trial[cell] = chain.cut[cell]
        if chain.meter.candidates:  # the first is the cut itself, which has no score yet
            change(board, knife, 1 + random_below(knife, 2))
        _list_runs(board, knife, chain.bench)
        meter.work += _WORK_PER_CELL * board.cells
        chain.meter.candidates += 1
        needed = chain.meter.score - temperature * _tolerance(knife)
        score, level = _judge(board, chain.bench, needed, to_beat)
        if score >= needed:
            chain.meter.score = score
            if level:
                chain.meter.last_open = chain.meter.candidates
            for cell in range(board.cells):
                chain.cut[cell] = knife.trial[cell]
        if level > to_beat:
            return level
    return 0
