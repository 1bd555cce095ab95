"""Laying parts out side by side."""

import math
from collections.abc import Sequence

from puzzles.fabrication.request import Sizes
from puzzles.geometry import Point

Box = tuple[float, float, float, float]  # the least x and y, and the greatest


def laid_out(boxes: Sequence[Box], sizes: Sizes) -> tuple[list[Point], Point]:
    """How far to move each box so that they fill about a square; and the size of that, with a margin."""
    gap = 0.3 * sizes.cell
    spans = [(right - left + gap, back - front + gap) for left, front, right, back in boxes]
    room = 1.15 * math.sqrt(sum(width * depth for width, depth in spans))
    shifts: list[Point] = [(0, 0)] * len(boxes)
    x = y = right = back = gap
    for index in sorted(range(len(boxes)), key=lambda index: -round(spans[index][1], 6)):
        width, depth = spans[index]
        if x > gap and x + width > room + gap:
            x, y = gap, back
        shifts[index] = x - boxes[index][0], y - boxes[index][1]
        x += width
        right, back = max(right, x), max(back, y + depth)
    return shifts, (right, back)
