"""`count --separable --up-to symmetry` on one thread, as the CPU time of a whole process.

With BURRS set to a folder, its `.xmpuzzle` files of one problem are timed in place of our own puzzles, and
checked against the counts that they store. BurrTools is timed too if its `burrTxt` is on the PATH.
"""

import os
import random
import resource
import shutil
import subprocess
import sys
from itertools import product
from pathlib import Path
from typing import Any

import pytest
from harness import RESULTS

import puzzles
from puzzles.geometry.lattices import CUBE
from puzzles.geometry.orientations import ways_to_lie

_FOLDER = os.environ.get("BURRS")
_HEADING = ["Puzzle", "Come apart", "dlx", "BurrTools", "Ratio"]


def six_piece_burrs(sticks: int) -> puzzles.Packing:
    """All the burrs, hollow ones too, that can be made from so many random sticks."""
    rng, whole = random.Random(1), set(product(range(2), range(2), range(6)))
    notchable = sorted(cell for cell in whole if cell[2] in ((1, 2, 3, 4), (2, 3))[cell[0]])
    shapes: dict[Any, set[Any]] = {}
    while len(shapes) < sticks:
        cells = whole - set(rng.sample(notchable, rng.randint(8, 10)))
        if len(CUBE.parts(cells)) == 1:
            shapes[min(ways_to_lie(CUBE, cells, "one-sided"))] = cells
    bar = set(product(range(6), range(1, 5), range(2, 4)))
    bars = [{cell[k:] + cell[:k] for cell in bar} for k in range(3)]

    def mark(cell: tuple[int, ...]) -> str:
        return ".#??"[sum(cell in each for each in bars)]

    layers = ("/".join("".join(mark((a, b, c)) for c in range(6)) for b in range(6)) for a in range(6))
    return puzzles.Packing("//".join(layers), [{"shape": each, "count": "0..1"} for each in shapes.values()])


def _cpu_seconds(*command: str) -> tuple[float, str]:
    """The best of three runs, and the output."""
    times = []
    for _ in range(3):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        output = subprocess.run(command, capture_output=True, text=True, check=True).stdout
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times), output


def _report(benchmark: Any, path: Path, expected: int | None) -> None:
    arguments = "count", str(path), "--separable", "--up-to", "symmetry", "--threads", "1"
    seconds, output = benchmark.pedantic(lambda: _cpu_seconds(sys.executable, "-m", "puzzles", *arguments))
    assert expected in (None, int(output))
    row = [path.stem, f"{int(output):,}", f"{seconds:.2f} s", "", ""]
    if shutil.which("burrTxt"):
        theirs, _ = _cpu_seconds("burrTxt", "-d", "-q", "-r", str(path))
        row[-2:] = f"{theirs:.2f} s", f"{theirs / seconds:.1f}"
    RESULTS.notes.setdefault("Taking apart", [_HEADING]).append(row)


@pytest.mark.skipif(bool(_FOLDER), reason="BURRS names other puzzles")
@pytest.mark.parametrize("name", ["soma", "solid-pentominoes", "six-piece-burrs"])
def test_own_puzzles(benchmark: Any, name: str, tmp_path: Path) -> None:
    packing = six_piece_burrs(11) if name == "six-piece-burrs" else puzzles.load(name)
    assert isinstance(packing, puzzles.Packing)
    packing.write(path := tmp_path / f"{name}.xmpuzzle")
    tilings = packing.solutions(up_to="symmetry")
    _report(benchmark, path, sum(tiling.disassembly() is not None for tiling in tilings))


@pytest.mark.parametrize(
    "path", sorted(Path(_FOLDER).glob("*.xmpuzzle")) if _FOLDER else [], ids=lambda p: p.stem
)
def test_files(benchmark: Any, path: Path) -> None:
    packing = puzzles.load(path)
    assert isinstance(packing, puzzles.Packing)
    stored = packing.puzzle.stored
    _report(benchmark, path, stored and stored.solutions)
