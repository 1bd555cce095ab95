"""From separations to moves that can be played in one scene: who moves, and where parts are put down.

A *box* is the least and the greatest coordinates of some cells. The *room* of a part is a list of boxes that
hold all that it will ever touch. A part that leaves goes just so far that its room clears the other's.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from dlx import limits
from puzzles.disassembly.arrays import Array
from puzzles.disassembly.plan import Disassembly, Move
from puzzles.disassembly.search import Separation
from puzzles.model import Placement

_MARGIN = 1  # cells left free between parts
_LEAST_STEPS = 2  # so that a part which is clear already is still seen to leave


class _Stage(NamedTuple):
    """One separation, in coordinates in which no part has yet been put away."""

    moves: list[Move]  # all but the last
    box: Array  # of those
    leaving: tuple[int, ...]
    leaving_box: Array
    staying: tuple[int, ...]
    staying_box: Array
    step: Array


def staged(placements: Sequence[Placement], separations: Sequence[Separation]) -> Disassembly:
    """A part's separation must come before those of its halves."""
    cells = [np.array(placement.cells) for placement in placements]
    boxes = np.array([(each.min(axis=0), each.max(axis=0)) for each in cells])
    weights = np.array([len(each) for each in cells])
    stages = [_play(separation, boxes, weights) for separation in separations]
    rooms: dict[frozenset[int], Array] = {}
    backwards: list[Move] = []
    for stage in reversed(stages):
        limits.check()
        leaving = rooms.pop(frozenset(stage.leaving), stage.leaving_box[None])
        staying = rooms.pop(frozenset(stage.staying), stage.staying_box[None])
        by = _steps_to_clear(leaving, staying, stage.step) * stage.step
        way_out = _hull(np.array([stage.leaving_box, stage.leaving_box + by]))
        rooms[frozenset(stage.leaving + stage.staying)] = np.vstack(
            [[stage.box, way_out], leaving + by, staying]
        )
        backwards += [Move(stage.leaving, tuple(by.tolist()), away=True), *reversed(stage.moves)]
    return Disassembly(tuple(reversed(backwards)))


def _play(separation: Separation, boxes: Array, weights: Array) -> _Stage:
    """Of the two sides of each move the lighter is moved, and its `boxes` with it."""
    members = separation.members

    def lighter(side: Array, by: Array) -> tuple[Array, Array]:
        return (side, by) if 2 * weights[members[side]].sum() <= weights[members].sum() else (~side, -by)

    moves, seen = [], [_hull(boxes[members])]
    for shifts in separation.shifts:
        side = (shifts != shifts[0]).any(axis=1)
        side, by = lighter(side, shifts[side][0] - shifts[0])
        boxes[members[side]] += by
        seen.append(_hull(boxes[members]))
        moves.append(Move(tuple(members[side].tolist()), tuple(by.tolist())))
    side, step = lighter(separation.leaving, separation.step)
    leaving, staying = members[side], members[~side]
    return _Stage(
        moves,
        _hull(np.array(seen)),
        tuple(leaving.tolist()),
        _hull(boxes[leaving]),
        tuple(staying.tolist()),
        _hull(boxes[staying]),
        step,
    )


def _hull(boxes: Array) -> Array:
    return np.array([boxes[:, 0].min(axis=0), boxes[:, 1].max(axis=0)])


def _steps_to_clear(leaving: Array, staying: Array, step: Array) -> int:
    """The fewest steps after which no box of one room is near one of the other.

    The first box of a room holds its part as it is now, and those two must have passed each other.
    """
    # For each pair of boxes and each axis, the displacements between which they are near.
    low = (staying[None, :, 0] - leaving[:, None, 1] - _MARGIN).reshape(-1, 3)
    high = (staying[None, :, 1] - leaving[:, None, 0] + _MARGIN).reshape(-1, 3)
    low, high = np.where(step < 0, -high, low), np.where(step < 0, -low, high)
    along = step != 0
    in_line = ((low <= 0) & (high >= 0))[:, ~along].all(axis=1)
    firsts = (-(-low[:, along] // abs(step[along]))).max(axis=1)
    lasts = (high[:, along] // abs(step[along])).min(axis=1)
    steps = max(_LEAST_STEPS, int(lasts[0]) + 1)
    for first, last in sorted(zip(firsts[in_line].tolist(), lasts[in_line].tolist(), strict=True)):
        if first <= steps <= last:
            steps = last + 1
    return steps
