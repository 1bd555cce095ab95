"""The steps by which the skyline search uses symmetry, and keeps clear of the places that are reserved."""

from dlx.native.jit import step
from puzzles.boxes.arrays import Skyline


@step
def _write_image(sky: Skyline, motion: int, spot: int) -> None:
    """Put the image of a spot next after it."""
    motions, spots = sky.motions, sky.reserved.spots
    way = spots[4 * spot + 3]
    for axis in range(3):
        source = motions.sources[3 * motion + axis]
        start = spots[4 * spot + source]
        if motions.flips[3 * motion + axis]:
            start = sky.sizes[axis] - start - sky.bricks.lengths[3 * way + source]
        spots[4 * spot + 4 + axis] = start
    spots[4 * spot + 7] = motions.ways[motion * sky.bricks.ways + way]


@step
def write_spot(sky: Skyline, spot: int, place: int, height: int, way: int) -> None:
    spots, stride = sky.reserved.spots, sky.sizes[0] + 1
    spots[4 * spot], spots[4 * spot + 1] = place % stride - 1, place // stride
    spots[4 * spot + 2], spots[4 * spot + 3] = height, way


@step
def _compare(sky: Skyline, first: int, second: int) -> int:
    """Above 0 if the first spot's centre is the higher, or else the further in y or in x."""
    spots, lengths = sky.reserved.spots, sky.bricks.lengths
    own, other = spots[4 * first + 3], spots[4 * second + 3]
    for axis in range(2, -1, -1):
        centre = 2 * spots[4 * first + axis] + lengths[3 * own + axis]
        other_centre = 2 * spots[4 * second + axis] + lengths[3 * other + axis]
        if centre != other_centre:
            return int(centre - other_centre)
    return int(own - other)


@step
def orbit_size(sky: Skyline, spot: int) -> int:
    """0 unless the spot is the one of its orbit to which the brick is held."""
    fixers = 0
    for motion in range(sky.motions.total):
        _write_image(sky, motion, spot)
        ahead = _compare(sky, spot, spot + 1)
        if ahead < 0:
            return 0
        fixers += ahead == 0
    return sky.motions.total // fixers


@step
def _overlap(sky: Skyline, first: int, second: int) -> bool:
    spots, lengths = sky.reserved.spots, sky.bricks.lengths
    for axis in range(3):
        ahead = spots[4 * first + axis] - spots[4 * second + axis]
        if not -lengths[3 * spots[4 * first + 3] + axis] < ahead < lengths[3 * spots[4 * second + 3] + axis]:
            return False
    return True


@step
def release(sky: Skyline, first: int, last: int) -> None:
    for spot in range(first, last):
        sky.reserved.free[sky.bricks.brick_of[sky.reserved.spots[4 * spot + 3]]] += 1


@step
def reserve(sky: Skyline, first: int) -> int:
    """Add the spot after the others, and its orbit. Returns the new number of spots; -1 if they clash."""
    reserved, spot = sky.reserved, first
    for other in range(first):
        if not _compare(sky, first, other):
            return first
    while True:
        brick = sky.bricks.brick_of[reserved.spots[4 * spot + 3]]
        clashes = not reserved.free[brick]
        for other in range(spot):
            clashes = clashes or _overlap(sky, spot, other)
        if clashes:
            release(sky, first, spot)
            return -1
        reserved.free[brick] -= 1
        if not sky.motions.keeps:
            return spot + 1
        _write_image(sky, 0, spot)
        spot += 1
        if not _compare(sky, spot, first):
            return spot
