"""Telling the first solution of each class."""

from dlx.native.arrays import Array
from dlx.native.jit import kernel, raw

_NONE = 1 << 62


@kernel
def least_images(images: Array, preferred: Array, rows: Array, least: Array, marks: Array) -> None:
    """`images` has a row for each symmetry, the identity first, and `marks` two zeros for each option.

    Of two sets of one size, the first is the one with the least option that the other lacks.
    """
    image_of, is_preferred, options, mark = raw((images, preferred, rows, marks))
    count, width, tick = len(preferred), len(rows) // len(least), 0
    for row in range(len(least)):
        first, end = row * width, (row + 1) * width
        while first < end and options[first] < 0:
            first += 1
        for at in range(first, end):
            mark[2 * options[at]] = row + 1
        least[row] = True
        for symmetry in range(count, len(images), count):
            tick, gained, competes = tick + 1, _NONE, False
            for at in range(first, end):
                image = image_of[symmetry + options[at]]
                mark[2 * image + 1] = tick
                competes |= is_preferred[image]
                gained = min(gained, _NONE if mark[2 * image] == row + 1 else image)
            at = first
            while at < end and mark[2 * options[at] + 1] == tick:
                at += 1
            if competes and at < end and gained < options[at]:
                least[row] = False
                break
