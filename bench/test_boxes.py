"""Boxes of rectangles, beside the plain search in skyline.c. It needs a C compiler. Counts are checked."""

import random
import shutil
import subprocess
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from harness import Race, built, note_races, timed

import puzzles

SQUARED_SQUARE = 2, 4, 6, 7, 8, 9, 11, 15, 16, 17, 18, 19, 24, 25, 27, 29, 33, 35, 37, 42, 50  # Duijvestijn's


def partridge(order: int) -> tuple[int, int, list[str]]:
    side = order * (order + 1) // 2
    return side, side, [f"{k}x{k}:{k}" for k in range(1, order + 1)]


def cut_up(rows: int, columns: int, pieces: int, seed: int) -> tuple[int, int, list[str]]:
    """The largest part is cut in two at random, again and again."""
    chance, parts = random.Random(seed), [sorted((rows, columns))]
    while len(parts) < pieces:
        parts.sort(key=lambda part: part[0] * part[1])
        short, long = parts.pop()
        cut = chance.randint(long // 4, long // 2)
        parts += [sorted((short, cut)), sorted((short, long - cut))]
    return rows, columns, [f"{a}x{b}:{count}" for (a, b), count in Counter(map(tuple, parts)).items()]


BOXES = {
    "count partridge 7": partridge(7),
    "solve partridge 8": partridge(8),
    "count the squared square 112": (112, 112, [f"{side}x{side}" for side in SQUARED_SQUARE]),
    "count 12 rectangles in 40×40": cut_up(40, 40, 12, 1),
    "count 14 rectangles in 50×60": cut_up(50, 60, 14, 2),
    "count 16 rectangles in 100×90": cut_up(100, 90, 16, 3),
}


def _ours(verb: str, rows: int, columns: int, pieces: list[str]) -> int:
    packing = puzzles.Packing(f"{rows}x{columns}", pieces)
    return packing.count(threads=1) if verb == "count" else int(packing.solve() is not None)


def _race(program: Path, name: str) -> Race:
    verb, (rows, columns, pieces) = name.split()[0], BOXES[name]
    ours, count = min(timed(partial(_ours, verb, rows, columns, pieces)) for _ in range(2))
    theirs, said = timed(lambda: subprocess.check_output([program, verb, str(rows), str(columns), *pieces]))
    assert count == int(said)
    return Race(name, count, ours, theirs)


@pytest.mark.skipif(not shutil.which("cc"), reason="the peer is in C")
def test_boxes(benchmark: Any, tmp_path: Path) -> None:
    program = built("skyline.c", tmp_path)
    races = benchmark.pedantic(lambda: [_race(program, name) for name in BOXES])
    note_races("Boxes", "skyline.c", races)
