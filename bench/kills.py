"""Kill checkpointed counts at random moments, resume them, and check where they end.

Usage: python bench/kills.py [KILLS]
"""

import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path

# The counts are from Polyform Puzzler, Scott Kurowski and OEIS A263425.
COUNTS = {
    "--board 3x4x5 --pieces pentominoes --up-to symmetry --engine links": 3940,
    "tetris-cube --up-to rotation": 9839,
    "--board 12x12 --pieces tetrominoes:any": 13664822582333502156627512,
    "--board 5x18 --pieces one-sided-pentominoes --up-to symmetry": 686628,
}


def count_with_kills(arguments: str, kills: int, chance: random.Random) -> tuple[int, int, int]:
    """The count, the kills that it took, and how many of them found the checkpoint further on."""
    with tempfile.TemporaryDirectory() as folder:
        checkpoint, saved, progressed = Path(folder, "run"), b"", 0
        command = [
            sys.executable,
            "-m",
            "puzzles",
            "count",
            *arguments.split(),
            "--checkpoint",
            str(checkpoint),
        ]
        for killed in range(kills + 1):
            with subprocess.Popen(
                [*command, "--threads", chance.choice("123")], stdout=subprocess.PIPE
            ) as run:
                while not checkpoint.exists() and run.poll() is None:
                    time.sleep(0.01)
                saved = saved or checkpoint.read_bytes()
                with suppress(subprocess.TimeoutExpired):
                    return (
                        int(run.communicate(timeout=chance.uniform(0.3, 3) if killed < kills else None)[0]),
                        killed,
                        progressed,
                    )
                run.kill()
            before, saved = saved, checkpoint.read_bytes()
            progressed += saved != before
    raise AssertionError("the last run is never killed")


def main(kills: int) -> None:
    chance, counts = random.Random(1), cycle(COUNTS.items())
    while kills:
        arguments, expected = next(counts)
        count, killed, progressed = count_with_kills(arguments, min(kills, 13), chance)
        print(f"{arguments}: {count} after {killed} kills, {progressed} of them past a new save", flush=True)
        if count != expected:
            sys.exit(f"wrong: it should be {expected}")
        kills -= killed


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 50)
