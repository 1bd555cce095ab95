"""The steps by which the skyline search tells that a skyline is dead, or that it has met it before."""

from dlx.native.arrays import Array
from dlx.native.jit import step
from dlx.native.words import GOLDEN, shift_right, wrapping_mul
from puzzles.boxes.arrays import HEIGHT, Skyline


@step
def _hash(words: Array, first: int, count: int) -> int:
    digest = 0
    for k in range(first, first + count):
        digest = wrapping_mul(digest ^ shift_right(digest, 29) ^ words[k], GOLDEN)
    return shift_right(digest, 36)


@step
def _agree(first: Array, at: int, second: Array, there: int, count: int) -> bool:
    different = 0
    for k in range(count):
        different |= first[at + k] ^ second[there + k]
    return different == 0


@step
def _shifted(sums: Array, at: int, word: int, length: int) -> int:
    """One word of the sums, each made so much longer."""
    source, shift = word - (length >> 6), length & 63
    bits = sums[at + source] << shift if source >= 0 else 0
    return bits | shift_right(shift_right(sums[at + source - 1], 1), 63 - shift) if source > 0 else bits


@step
def sums_of_sides(sky: Skyline) -> int:
    """Where the cache has the lengths that a line through the bricks which are left can add up to."""
    bricks, sums, words = sky.bricks, sky.caches.sums, sky.caches.sum_words
    line = (_hash(bricks.code, 0, bricks.code_words) & sky.caches.sum_mask) * (bricks.code_words + words)
    at = line + bricks.code_words
    if sums[at] and _agree(sums, line, bricks.code, 0, bricks.code_words):
        return at
    for k in range(bricks.code_words):
        sums[line + k] = bricks.code[k]
    for word in range(words):
        sums[at + word] = word == 0
    for brick in range(bricks.total):
        for _ in range(min(bricks.left[brick], 64 * words // bricks.sides[3 * brick])):
            for word in range(words - 1, -1, -1):
                bits = sums[at + word]
                for side in range(3 * brick, 3 * brick + 3):
                    bits |= _shifted(sums, at, word, bricks.sides[side])
                sums[at + word] = bits
    return at


@step
def is_sum(sky: Skyline, sums: int, length: int) -> bool:
    return bool(sky.caches.sums[sums + (length >> 6)] >> (length & 63) & 1)


@step
def can_fill(sky: Skyline, width: int, depth: int, gap: int, top_volume: int) -> bool:
    """Whether the small bricks are enough for a valley, and the thin ones for the least gap under the top."""
    bricks, area, volume = sky.bricks, 0, 0
    for brick in range(bricks.total):
        least, middle, most = (
            bricks.sides[3 * brick],
            bricks.sides[3 * brick + 1],
            bricks.sides[3 * brick + 2],
        )
        upright = (middle if middle <= width else least if least <= width else 0) * min(most, depth)
        area += bricks.left[brick] * max(upright, most * min(middle, depth) if most <= width else 0)
        volume += bricks.left[brick] * bricks.volume[brick] if least <= gap else 0
    return area >= width * depth and volume >= top_volume


@step
def look_up(sky: Skyline, level: int) -> int:
    """The number of ways to finish, or -1 if it is not known. Keys are compared in full."""
    caches, bricks = sky.caches, sky.bricks
    keys, key = caches.keys, level * caches.key_words
    for k in range(caches.key_words):
        keys[key + k] = bricks.code[k] if k < bricks.code_words else 0
    word, shift = bricks.code_words, 0
    for k in range(sky.first_run[level], sky.first_run[level + 1] - 1):  # the last is always the same
        if shift + caches.run_bits > 64:
            word, shift = word + 1, 0
        if word == caches.key_words:
            return -1
        keys[key + word] |= (sky.runs[k] >> 32 << caches.height_bits | sky.runs[k] & HEIGHT) << shift
        shift += caches.run_bits
    line = (_hash(keys, key, caches.key_words) & caches.count_mask) * (caches.key_words + 1)
    if _agree(caches.counts, line, keys, key, caches.key_words):
        return int(caches.counts[line + caches.key_words])
    caches.line[level] = line
    return -1


@step
def store(sky: Skyline, level: int) -> None:
    caches, line = sky.caches, sky.caches.line[level]
    for k in range(caches.key_words):
        caches.counts[line + k] = caches.keys[level * caches.key_words + k]
    caches.counts[line + caches.key_words] = sky.found[level]
