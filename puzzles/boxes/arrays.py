"""What the skyline kernels work on."""

from typing import NamedTuple

from dlx.native.arrays import Array

HEIGHT = (1 << 32) - 1  # a run is its end, above its height
UNKEPT = 1 << 40  # a count that is too large to cache, or is not that of a whole subtree
NO_BRICK = -1


class Bricks(NamedTuple):
    total: int
    sides: Array  # three for each, ascending; a flat one has its shorter side twice
    volume: Array
    left: Array  # copies
    optional: Array  # so many of them may stay out
    code: Array  # `left` in a few words, less the bricks that never run out
    code_words: int
    word: Array  # where each is in the code
    unit: Array  # 0 if it is not
    ways: int
    brick_of: Array  # each way
    lengths: Array  # three for each way


class Motions(NamedTuple):
    """Either a brick is held to the highest place of each orbit, or one motion must keep the tilings."""

    total: int
    sources: Array  # three for each
    flips: Array
    ways: Array  # the image of each way under each
    held: int
    keeps: int  # whether the first motion must keep the tilings


class Reserved(NamedTuple):
    """The places that are taken, if some are before the skyline reaches them: by `placed`, or by a motion."""

    is_used: int
    spots: Array  # x, y, z and way
    counts: Array  # of spots, on each level
    free: Array  # copies of each brick that have no spot


class Caches(NamedTuple):
    sums: Array  # lines of a code, and the lengths that its bricks add up to, as bits
    sum_words: int
    sum_mask: int
    counts: Array  # lines of a key, and the number of ways to finish
    key_words: int
    count_mask: int
    keys: Array  # of each level
    line: Array  # of each level; -1 if it is not to be stored
    run_bits: int
    height_bits: int


class Skyline(NamedTuple):
    sizes: Array
    floor: int  # its length, with the walls
    runs: Array  # a stack of skylines
    # For each level:
    first_run: Array
    valley: Array  # no run before this one holds the corner
    spare: Array  # the volume that the bricks which must still be laid leave
    weight: Array  # of the tilings below, by the held brick
    found: Array  # those below
    root: Array  # a corner at which to branch first, or -1; and the first way to try there
    bricks: Bricks
    motions: Motions
    reserved: Reserved
    caches: Caches
