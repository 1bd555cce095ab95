"""One thread's search of a box."""

from collections.abc import Iterator, Sequence
from math import prod

import numpy as np

from dlx.arithmetic import ceil_div
from dlx.native import Kernel
from dlx.search import Cursor
from dlx.spaces import Array, Task
from puzzles.boxes.arrays import NO_BRICK, UNKEPT, Bricks, Caches, Motions, Reserved, Skyline
from puzzles.boxes.box import Box, Motion

_search = Kernel("puzzles.boxes.kernels", "search")
_lay_at_root = Kernel("puzzles.boxes.kernels", "lay_at_root")

_SUM_WORDS, _FIRST_LINES = 1 << 17, 1 << 12
_WORK_PER_LINE = 400  # the cache of counts grows with the work
_RUNS_PER_ROW = 12  # a skyline with more is as a rule not cached


class SkylineCursor(Cursor):
    """With a `motion`, it finds only the tilings which that keeps."""

    def __init__(self, box: Box, held: int, motion: Motion | None, cache_bytes: int) -> None:
        levels = box.depth + 3
        super().__init__(levels)
        self._box, self._cache_bytes = box, cache_bytes
        bricks = _bricks(box)
        self._left, self._code = bricks.left.copy(), bricks.code.copy()
        most_runs = min(box.floor, (2 * box.depth + 2) * box.sizes[1] + 1)
        first_run, valley, spare, weight, count, spot_counts = np.zeros((6, levels), np.int64)
        is_reserving = int(bool(box.laid or motion))
        spots = np.empty(4 * (min(int(bricks.left.sum()), prod(box.sizes)) * is_reserving + 2), np.int64)
        self._sky = Skyline(
            np.array(box.sizes),
            box.floor,
            np.empty(levels * most_runs + 2, np.int64),
            *(first_run, valley, spare, weight, count),
            np.zeros(2, np.int64),
            bricks,
            _motions(box, held, motion),
            Reserved(is_reserving, spots, spot_counts, bricks.left.copy()),
            _caches(box, bricks.code_words, levels),
        )
        self._found = 0
        self.forget()

    def forget(self) -> None:
        self._cached_work = 0
        self._use_lines(_FIRST_LINES)

    def _use_lines(self, lines: int) -> None:
        sky, caches = self._sky, self._sky.caches
        caches.line.fill(-1)
        counts = np.zeros(lines * (caches.key_words + 1), np.int64)
        self._sky = sky._replace(caches=caches._replace(counts=counts, count_mask=lines - 1))
        self._search, self._lay = _search.bind(self._sky, self.path), _lay_at_root.bind(self._sky)

    @property
    def found(self) -> int:
        return self._found

    def _enter(self, task: Task) -> bool:
        box, sky, ways = self._box, self._sky, len(self._box.ways)
        self._found = 0
        sky.bricks.left[:], sky.bricks.code[:], sky.reserved.free[:] = self._left, self._code, self._left
        for number, spot in enumerate(box.laid):
            sky.reserved.spots[4 * number : 4 * number + 4] = *spot.corner, box.option(spot) % ways
            sky.reserved.free[spot.brick] -= 1
        (width, rows, top), walls = box.sizes, np.arange(box.sizes[1] + 1) * (box.sizes[0] + 1)
        runs = np.column_stack([walls + 1 << 32 | top, walls + width + 1 << 32]).ravel()
        sky.runs[: 2 * rows + 1] = runs[:-1]
        sky.first_run[:2], sky.weight[0], sky.reserved.counts[0] = (0, 2 * rows + 1), 1, len(box.laid)
        sky.spare[0] = prod(box.sizes) - sum(brick.low * prod(brick.ways[0]) for brick in box.bricks)
        corner, way = divmod(max(task.excluded), ways) if task.excluded else (-1, 0)
        sky.root[:] = corner, way + 1
        return bool(sky.spare[0] >= 0) and all(self._lay(*divmod(option, ways)) for option in task.chosen)

    def _advance(self, budget: int) -> None:
        caches = self._sky.caches
        self._cached_work += budget
        if (
            self._cached_work > _WORK_PER_LINE * 4 * caches.count_mask
            and 4 * caches.counts.nbytes < self._cache_bytes
        ):
            self._use_lines(4 * (caches.count_mask + 1))
        self._search(budget)
        self._found += int(self.meter["found"])  # here it cannot overflow
        self.meter["found"] = 0

    def _abandon(self, level: int) -> None:
        super()._abandon(level)
        self._sky.found[: level + 1] = UNKEPT

    def _forks(self) -> Iterator[tuple[int, Task]]:
        """A task excludes only the ways that have been tried at its next corner."""
        chosen, depth, ways = self.task.chosen, int(self.meter["level"]), len(self._box.ways)
        for level, option in enumerate(self.path.option[:depth].tolist()):
            if self.path.left[level]:
                yield level, Task(chosen, tuple(range(option - option % ways, option + 1)))
            chosen += (option,)
        yield depth, Task(chosen, () if depth else self.task.excluded)


def _bricks(box: Box) -> Bricks:
    volumes, room = [prod(brick.ways[0]) for brick in box.bricks], prod(box.sizes)
    left, places, used = [], [], 0
    for brick, volume in zip(box.bricks, volumes, strict=True):
        most = max(room // volume, brick.low)
        left.append(most if brick.high is None else min(brick.high, most))
        bits = 0 if not brick.low and left[-1] == most else left[-1].bit_length()
        used += -used % 64 if used % 64 + bits > 62 else 0
        places.append((used // 64, (bits > 0) << used % 64))
        used += bits
    word, unit = np.array(places).T.copy()
    code = np.zeros(used // 64 + 1, np.int64)
    np.add.at(code, word, unit * left)
    sides = [sorted(brick.ways[0]) for brick in box.bricks]
    if box.sizes[1] == 1:  # then no line runs along a side of 1 that lies across the box
        sides = [[middle, middle, most] for _, middle, most in sides]
    optional = np.subtract(left, [brick.low for brick in box.bricks])
    ways = len(box.ways), _flat([brick for brick, _ in box.ways]), _flat([way for _, way in box.ways])
    return Bricks(
        len(left), _flat(sides), _flat(volumes), _flat(left), optional, code, len(code), word, unit, *ways
    )


def _motions(box: Box, held: int, motion: Motion | None) -> Motions:
    motions = (
        [motion]
        if motion
        else [each for each in box.motions() if held != NO_BRICK and each.bricks[held] == held]
    )
    numbers = {way: number for number, way in enumerate(box.ways)}
    ways = [
        numbers[each.bricks[k], tuple(way[a] for a in each.sources)]
        for each in motions
        for k, way in box.ways
    ]
    sources, flips = _flat([each.sources for each in motions]), _flat([each.flips for each in motions])
    return Motions(len(motions), sources, flips, _flat(ways), held, int(bool(motion)))


def _caches(box: Box, code_words: int, levels: int) -> Caches:
    sum_words, height_bits = max(box.sizes) // 64 + 1, box.sizes[2].bit_length()
    sum_lines = 1 << (_SUM_WORDS // (code_words + sum_words) // 2).bit_length()
    run_bits = height_bits + box.floor.bit_length()
    runs = min(box.floor, _RUNS_PER_ROW if box.sizes[1] == 1 else _RUNS_PER_ROW // 3 * box.sizes[1])
    runs_per_word = 64 // run_bits
    key_words = code_words + ceil_div(runs, runs_per_word)
    sums = np.zeros(sum_lines * (code_words + sum_words), np.int64)
    keys, lines = np.zeros(levels * key_words, np.int64), np.zeros(levels, np.int64)
    return Caches(sums, sum_words, sum_lines - 1, lines, key_words, 0, keys, lines, run_bits, height_bits)


def _flat(values: Sequence[object]) -> Array:
    return np.array(values, np.int64).ravel()
