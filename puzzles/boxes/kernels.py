"""A search that fills a box from the floor up.

The state is a skyline: runs of equal height along the floor, whose rows lie end to end between walls of full
height. Invariant: all below it is filled, and nothing above. At the start of a valley, the brick that covers
the first empty cell must have its corner there, so each way of each brick is one branch.
"""

from dlx.native.jit import kernel, raw, step
from dlx.search.kernel_steps import passed_over, report_node, report_solution, report_work
from dlx.search.path import DONE, Path
from puzzles.boxes.arrays import HEIGHT, UNKEPT, Skyline
from puzzles.boxes.pruning_kernels import can_fill, is_sum, look_up, store, sums_of_sides
from puzzles.boxes.symmetry_kernels import orbit_size, release, reserve, write_spot

_NODE_COST, _VISIT_COST, _LOOK_UP_COST = 25, 4, 60
_FULL, _DEAD = -1, -2


@step
def _choose(sky: Skyline, level: int) -> int:
    """The run to branch on: the narrowest valley; or with several rows, the first of the lowest.

    Each valley's width and each gap under the top must be a sum of sides.
    """
    runs, top, sums = sky.runs, int(sky.sizes[2]), sums_of_sides(sky)
    best, least, gap, top_volume = _FULL, 1 << 62, top + 1, 0
    for k in range(sky.first_run[level] + 1, sky.first_run[level + 1] - 1):
        height, width = runs[k] & HEIGHT, (runs[k] >> 32) - (runs[k - 1] >> 32)
        if not is_sum(sky, sums, top - height):
            return _DEAD
        if 0 < top - height <= gap:
            gap, top_volume = top - height, (top - height) * width + top_volume * (top - height == gap)
        if runs[k - 1] & HEIGHT > height < runs[k + 1] & HEIGHT:
            if not is_sum(sky, sums, width):
                return _DEAD
            score = width if sky.sizes[1] == 1 else height
            if score < least:
                best, least = k, score
    if best == _FULL:
        return _FULL
    width = (runs[best] >> 32) - (runs[best - 1] >> 32)
    depth = min(runs[best - 1] & HEIGHT, runs[best + 1] & HEIGHT) - (runs[best] & HEIGHT)
    return int(best) if can_fill(sky, width, depth, gap, top_volume) else _DEAD


@step
def _append(sky: Skyline, end: int, run_end: int, height: int) -> int:
    if sky.runs[end - 1] & HEIGHT == height:
        end -= 1
    sky.runs[end] = run_end << 32 | height
    return end + 1


@step
def _raise(sky: Skyline, level: int, place: int, height: int, way: int) -> bool:
    """Write the next level's skyline, with a brick at this corner. False unless it lies flat there."""
    runs, lengths, source = sky.runs, sky.bricks.lengths, sky.first_run[level]
    end = last = sky.first_run[level + 1]
    for row in range(lengths[3 * way + 1]):
        while source < last and runs[source] >> 32 <= place:
            runs[end] = runs[source]
            end, source = end + 1, source + 1
        far = place + lengths[3 * way]
        if source == last or runs[source] & HEIGHT != height or runs[source] >> 32 < far:
            return False
        if runs[end - 1] >> 32 < place:
            end = _append(sky, end, place, height)
        end = _append(sky, end, far, height + lengths[3 * way + 2])
        source += runs[source] >> 32 == far
        end = _append(sky, end, runs[source] >> 32, runs[source] & HEIGHT)
        source, place = source + 1, place + sky.sizes[0] + 1
        if row + 1 < lengths[3 * way + 1] and runs[end - 1] >> 32 > place:  # the next row is full there
            return False
    for k in range(source, last):
        runs[end + k - source] = runs[k]
    sky.first_run[level + 2] = end + last - source
    return True


@step
def _use(sky: Skyline, brick: int, copies: int) -> None:
    bricks = sky.bricks
    bricks.left[brick] -= copies * (bricks.unit[brick] != 0)
    bricks.code[bricks.word[brick]] -= copies * bricks.unit[brick]


@step
def _lay(sky: Skyline, level: int, place: int, height: int, way: int) -> bool:
    """Make the next level, if a brick that is left may lie so."""
    bricks, reserved, brick, weight = sky.bricks, sky.reserved, sky.bricks.brick_of[way], 1
    is_optional = bricks.left[brick] <= bricks.optional[brick]
    spare = sky.spare[level + 1] = sky.spare[level] - is_optional * bricks.volume[brick]
    if spare < 0 or not _raise(sky, level, place, height, way):
        return False
    spots = reserved.counts[level]
    if brick == sky.motions.held or reserved.is_used:
        write_spot(sky, spots, place, height, way)
        if reserved.is_used:
            spots = reserve(sky, spots)
        else:
            weight = orbit_size(sky, spots)
        if spots < 0 or not weight:
            return False
    reserved.counts[level + 1], sky.weight[level + 1] = spots, sky.weight[level] * weight
    _use(sky, brick, 1)
    return True


@step
def _take_back(sky: Skyline, level: int, way: int) -> None:
    _use(sky, sky.bricks.brick_of[way], -1)
    release(sky, sky.reserved.counts[level], sky.reserved.counts[level + 1])


@step
def _fits(sky: Skyline, way: int, width: int, height: int) -> bool:
    lengths = sky.bricks.lengths
    is_small = (lengths[3 * way] <= width) & (height + lengths[3 * way + 2] <= sky.sizes[2])
    return bool(is_small & (sky.bricks.left[sky.bricks.brick_of[way]] > 0))


@step
def _enter(sky: Skyline, path: Path, level: int) -> None:
    meter, runs = path.meter, sky.first_run[level + 1] - sky.first_run[level]
    report_node(path, level, _NODE_COST + _VISIT_COST * (runs + sky.bricks.total))
    valley = sky.valley[level] = _choose(sky, level)
    path.left[level], sky.found[level], sky.caches.line[level] = 0, valley == _FULL, -1
    if valley == _FULL:
        report_solution(path, level)
        meter.found += 0 if meter.listing else sky.weight[level] - 1
    elif valley != _DEAD:
        path.item[level] = (sky.runs[valley] & HEIGHT) * sky.floor + (sky.runs[valley - 1] >> 32)
        path.left[level] = sky.bricks.ways
        if level == 0 and sky.root[0] >= 0:
            path.item[0], path.left[0] = sky.root[0], sky.bricks.ways - sky.root[1]
            sky.valley[0] = sky.first_run[0] + 1
            while sky.runs[sky.valley[0]] >> 32 <= sky.root[0] % sky.floor:
                sky.valley[0] += 1
        elif not (meter.probing or sky.motions.keeps):
            report_work(path, level, _LOOK_UP_COST)
            known = look_up(sky, level)
            if known == 0 or (known > 0 and not meter.listing):
                path.left[level], sky.found[level] = 0, known
                meter.found += known * sky.weight[level]


@step
def _descend(sky: Skyline, path: Path, level: int) -> int:
    """Back up to the deepest level that has a branch left, and take that. Returns the new level."""
    ways = sky.bricks.ways
    while True:
        if path.left[level]:
            run, place = sky.runs[sky.valley[level]], sky.runs[sky.valley[level] - 1] >> 32
            width, height = (run >> 32) - place, run & HEIGHT
            for way in range(ways - path.left[level], ways):
                if _fits(sky, way, width, height) and _lay(sky, level, place, height, way):
                    if path.meter.probing and passed_over(path, level):
                        _take_back(sky, level, way)
                        continue
                    path.left[level], path.option[level] = ways - way - 1, path.item[level] * ways + way
                    return level + 1
        if sky.caches.line[level] >= 0 and sky.found[level] < UNKEPT:
            store(sky, level)
        level -= 1
        if level == DONE:
            return DONE
        _take_back(sky, level, path.option[level] - path.item[level] * ways)
        if sky.found[level + 1]:
            below = sky.found[level + 1] * (sky.weight[level + 1] // sky.weight[level])
            sky.found[level] = min(sky.found[level] + below, UNKEPT)


@kernel
def search(skyline: Skyline, path_arrays: Path, budget: int) -> None:
    sky, path = raw((skyline, path_arrays))
    meter = path.meter
    level, meter.limit = meter.level, meter.work + budget
    while meter.work < meter.limit and level != DONE:
        _enter(sky, path, level)
        level = _descend(sky, path, level)
    meter.level = level


@kernel
def lay_at_root(skyline: Skyline, corner: int, way: int) -> bool:
    sky = raw(skyline)
    place, height = corner % sky.floor, corner // sky.floor
    if not (_fits(sky, way, sky.floor, height) and _lay(sky, 0, place, height, way)):
        return False
    sky.first_run[0], sky.first_run[1] = sky.first_run[1], sky.first_run[2]
    sky.spare[0], sky.weight[0] = sky.spare[1], sky.weight[1]
    sky.reserved.counts[0] = sky.reserved.counts[1]
    return True
