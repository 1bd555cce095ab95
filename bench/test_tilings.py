"""Tilings by distinct pieces, beside the plain join in halves.c. It needs a C compiler. Counts are checked.

With LONG=1 it adds two rows on which halves.c takes 3 and 20 minutes.
"""

import os
import shutil
import subprocess
from functools import partial
from pathlib import Path
from typing import Any

import pytest
from harness import Race, built, note_races, timed

import puzzles


def trimmed(rows: int, columns: int, *gaps: int) -> str:
    """A box less the first cells of its first rows. A negative gap is at the end of the last row."""
    lines = ["#" * columns] * rows
    for row, gap in enumerate(gaps):
        if gap > 0:
            lines[row] = "." * gap + lines[row][gap:]
        else:
            lines[-1] = lines[-1][:gap] + "." * -gap
    return "\n".join(lines)


ONE_SIDED, BOTH = ["one-sided-pentominoes"], ["tetrominoes", "pentominoes"]
FOURTEEN = [f"one-sided-pentominoes.{name}" for name in [*"FILNPTUVWXYZ", "F'", "L'"]]
FIFTEEN = ["pentominoes", *(f"tetrominoes.{name}" for name in "LTS")]
TILINGS = {
    "one-sided pentominoes 5×18": ("5x18", ONE_SIDED, 2746512),
    "one-sided pentominoes, lopsided 6×16": (trimmed(6, 16, 3, 1, -2), ONE_SIDED, 9078668),
    "14 pentominoes, lopsided 8×9": (trimmed(8, 9, 2), FOURTEEN, 8188),
    "15 pieces, lopsided 6×13": (trimmed(6, 13, 3, 2, -1), FIFTEEN, 37874131),
    "tetrominoes and pentominoes 5×16": ("5x16", BOTH, 2095598836),
    "pentominoes and a square 8×8": ("8x8", ["pentominoes", "tetrominoes.O"], 129168),
}
if os.environ.get("LONG"):
    TILINGS["one-sided pentominoes 9×10"] = "9x10", ONE_SIDED, 41761732
    TILINGS["tetrominoes and pentominoes 8×10"] = "8x10", BOTH, 13544006752


def _input_of(packing: puzzles.Packing) -> str:
    """Its cells are numbered along the shorter side."""
    placements = list(packing.problem.options)
    height, width = (max(cell[axis] for laid in placements for cell in laid.cells) + 1 for axis in (0, 1))
    down, across = (width, 1) if width <= height else (1, height)
    names = sorted({laid.piece for laid in placements})
    lines = [[min(width, height), len(names), len(placements)]]
    for laid in placements:
        cells = [row * down + column * across for row, column in laid.cells]
        lines.append([names.index(laid.piece), len(cells), *cells])
    return "\n".join(" ".join(map(str, line)) for line in lines)


def _ours(board: str, pieces: list[str]) -> int:
    return puzzles.Packing(board, pieces).count(threads=1, memory_limit=2 << 30)


def _race(program: Path, name: str) -> Race:
    board, pieces, expected = TILINGS[name]
    ours, count = min(timed(partial(_ours, board, pieces)) for _ in range(2))
    text = _input_of(puzzles.Packing(board, pieces))
    theirs, done = timed(lambda: subprocess.run([program], input=text, capture_output=True, text=True))
    assert count == int(done.stdout) == expected
    return Race(name, count, ours, theirs)


@pytest.mark.skipif(not shutil.which("cc"), reason="the peer is in C")
def test_tilings(benchmark: Any, tmp_path: Path) -> None:
    program = built("halves.c", tmp_path)
    races = benchmark.pedantic(lambda: [_race(program, name) for name in TILINGS])
    note_races("Tilings by distinct pieces", "halves.c", races)
