"""Choose the scheduler's shares, and see what each of its constants is worth.

    python bench/shares.py FOLDER

The first run records the attempts at each problem into the folder, which takes a quarter of an hour. The rest
is done by replaying them. The families are dealt into two halves. Each half in turn proposes the best class
for each share, and a proposal stands only if it also helps on the other half, which was held out, and makes
the worst row no worse. The attempts of `cheapest` help each other, so their shares cannot be chosen this way.
"""

import math
import pickle
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean, mean
from typing import Any, NamedTuple
from unittest.mock import patch

import families
import problems
import traces

import dlx
import puzzles
from dlx.protocol import Verb
from dlx.scheduling import Kind, policy

CLASSES = {name: getattr(policy, name) for name in ("FLOOR", "SMALL", "MEDIUM", "LARGE", "HALF")}
LEAST_SECONDS = 0.1  # a shorter time counts as this
MOST_SECONDS = 5  # for recording one attempt
MOST_REGRET = 10
MARGIN = 0.01  # a change must lower the loss by so much

# What `sat` gains by finding dead options for other attempts does not show in a replay.
KEPT = {(policy.Situation.REFUTE, Kind.EXTERNAL)}

# For each constant, values with which its rule does nothing, or does much more.
ABLATIONS = {
    "CREDIBLE": (10, 1e18),
    "CLEARLY": (1, 2),
    "LOWER_BOUND": (1, 20),
    "LOOK_AHEAD": (0, 1e18),
}

RING = "/".join(["#" * 15] * 6 + ["#####.....#####"] * 3 + ["#" * 15] * 6)
Y_PENTOMINO, N_PENTOMINO, Y_HEXOMINO = "pentominoes.Y:any", "pentominoes.N:any", "#####/.#...:any"


class Row(NamedTuple):
    verb: Verb
    family: str
    name: str
    make: Callable[[], dlx.Problem]


def bare(verb: Verb, family: Callable[..., problems.Bare], *arguments: Any, shuffle: int = 0) -> Row:
    def make() -> dlx.Problem:
        stated = family(*arguments)
        return (stated.shuffled(shuffle) if shuffle else stated).problem()

    name = " ".join(map(str, [verb.value, family.__name__, *arguments, shuffle]))
    return Row(verb, family.__name__, name, make)


def tiling(verb: Verb, board: str, *pieces: str) -> Row:
    name = " ".join([verb.value, board, *pieces])
    return Row(verb, pieces[0], name, lambda: puzzles.Packing(board, list(pieces)).problem)


def counts() -> Iterator[Row]:
    matrix, puzzle = partial(bare, Verb.COUNT), partial(tiling, Verb.COUNT)
    yield matrix(problems.queens, 14)
    yield matrix(problems.langford, 12)
    yield matrix(problems.word_squares, 4, 900)
    yield matrix(problems.two_in_a_line, 8)
    yield matrix(problems.packing, "10x10x10", "tetrominoes.I:any")
    yield matrix(families.star_battle, 12, 2, 2)
    yield matrix(families.transversals, 14, 1)
    yield matrix(families.word_search, families.NUMBERS, 6, 6)
    yield matrix(families.graceful, 4, 2)
    yield matrix(families.domination, 9, 5)
    yield matrix(families.costas, 10)
    yield matrix(families.quasigroup, 20, 170, 1)
    yield matrix(families.job_shop, 10, 10, 53, 1)
    yield matrix(families.tables, 60, 5, 100, 50, 3)
    yield matrix(families.slitherlink, 30, 60, 2)
    yield matrix(families.districts, 23, 4, 4, 1)
    yield matrix(families.partial_tree, 600, 12, 1)
    yield matrix(families.cubic_graph, 100, 1)
    yield from (matrix(families.edge_matching, 7, 7, colors, 1) for colors in (6, 7))
    yield from (matrix(families.coloring, 450, 1090, 3, seed) for seed in (4, 5))
    yield from (matrix(families.planted, 150, 3, 290, seed) for seed in (1, 2))
    yield puzzle("23x24", Y_HEXOMINO)
    yield puzzle("15x25", Y_PENTOMINO)
    yield puzzle("5x5x5", N_PENTOMINO)
    yield puzzle("18x21", "trominoes.I:any")
    yield puzzle("8x10", "pentominoes:any")
    yield puzzle("3x30", "one-sided-pentominoes")
    yield puzzle("8x8", "pentominoes", "tetrominoes.O")
    yield puzzle("3x4x5", "pentominoes")
    yield puzzle("6x10", "tetrominoes:2..4")
    yield puzzle("4x4x6", "tetrominoes.T:any")


def first_solutions() -> Iterator[Row]:
    matrix, puzzle = partial(bare, Verb.FIRST), partial(tiling, Verb.FIRST)
    for shuffle in range(3):
        yield matrix(families.euler_square, 8, shuffle=shuffle)
        yield matrix(families.costas, 14, shuffle=shuffle)
        yield matrix(families.graceful, 4, 3, shuffle=shuffle)
        yield matrix(families.golfers, 7, 3, 9, shuffle=shuffle)
        yield matrix(families.job_shop, 10, 10, 59, 1, shuffle=shuffle)
        yield matrix(problems.packing, "15x15", Y_PENTOMINO, shuffle=shuffle)
        yield matrix(problems.packing, "5x5x5", N_PENTOMINO, shuffle=shuffle)
        yield matrix(problems.packing, RING, "hexominoes", shuffle=shuffle)
    yield matrix(families.job_shop, 10, 10, 58, 1)
    yield matrix(families.sudoku, 6, 680, 1)
    yield matrix(families.kakuro, 30, 2)
    yield matrix(families.coloring, 350, 800, 3, 1)
    yield matrix(families.edge_matching, 7, 7, 7, 2)
    yield matrix(families.planted, 165, 3, 320, 3)
    yield matrix(families.domination, 11, 5)
    yield puzzle("23x24", Y_HEXOMINO)
    yield puzzle("20x21", Y_HEXOMINO)
    yield puzzle("15x25", Y_PENTOMINO)
    yield puzzle("5x5x7", N_PENTOMINO)


class Case(NamedTuple):
    row: Row
    recording: traces.Recording
    best: float  # the seconds of the best named engine

    @property
    def regret(self) -> float:
        """The time of `auto` over that of the best engine."""
        return max(traces.Replay(self.recording).finish(MOST_REGRET * self.best) / self.best, 1)

    def meets(self, situation: policy.Situation) -> bool:
        jobs = (self.recording.job._replace(has_solution=met) for met in (False, True))
        return situation in map(policy.situation, jobs)


def load(folder: Path) -> list[Case]:
    """The rows that some attempt finishes. Those that the folder lacks are recorded first."""
    folder.mkdir(exist_ok=True)
    cases = []
    for row in [*counts(), *first_solutions()]:
        path = folder / "".join(letter if letter.isalnum() else "-" for letter in row.name)[-100:]
        if not path.exists():
            print("recording", row.name, flush=True)
            traces.record(row.make, row.verb, LEAST_SECONDS)  # which loads the kernels
            path.write_bytes(pickle.dumps(traces.record(row.make, row.verb, MOST_SECONDS)))
        recording = pickle.loads(path.read_bytes())
        if engines := {trace.engine for trace in recording.traces if trace.finished}:
            best = min(traces.Replay(recording, engine).finish() for engine in engines)
            cases.append(Case(row, recording, max(best, LEAST_SECONDS)))
    return cases


def loss(cases: list[Case]) -> float:
    """The mean logarithm of the regret, with more weight on the worst rows."""
    logs = [math.log(case.regret) for case in cases]
    return mean(each + each**2 / 4 for each in logs) if logs else 0.0


def worst(cases: list[Case]) -> float:
    return max(case.regret for case in cases)


def summary(cases: list[Case]) -> str:
    return f"geometric mean {geometric_mean(case.regret for case in cases):.2f}, worst {worst(cases):.1f}"


def choose_shares(situation: policy.Situation, cases: list[Case]) -> None:
    """Change the policy's table, one share at a time."""
    names = sorted({case.row.family for case in cases})
    halves = [[case for case in cases if case.row.family in names[first::2]] for first in (0, 1)]
    table = policy.SHARES[situation]

    def judged(kind: Kind, share: float, judge: Callable[[list[Case]], float], rows: list[Case]) -> float:
        with patch.dict(table, {kind: share}):
            return judge(rows)

    for kind in (kind for kind in Kind if (situation, kind) not in KEPT):
        for known, held_out in halves, halves[::-1]:
            proposal = min(CLASSES.values(), key=partial(judged, kind, judge=loss, rows=known))
            helps = all(
                judged(kind, proposal, loss, half) < loss(half) - MARGIN for half in (known, held_out)
            )
            if helps and judged(kind, proposal, worst, cases) <= worst(cases):
                table[kind] = proposal


def main() -> None:
    cases = load(Path(sys.argv[1]))
    for case in cases:
        print(f"{case.regret:5.2f}  {case.row.name[:100]}")
    print("as it stands:", summary(cases))
    for name, values in ABLATIONS.items():
        for value in values:
            with patch.object(policy, name, value):
                print(f"with {name} = {value:g}:", summary(cases))
    class_names = {share: name for name, share in CLASSES.items()}
    for situation, table in policy.SHARES.items():
        if own := [case for case in cases if case.meets(situation)]:
            choose_shares(situation, own)
            shares = ", ".join(f"{kind.name} {class_names[share]}" for kind, share in table.items())
            print(f"{situation.name}: {shares}; {summary(own)}")


if __name__ == "__main__":
    main()
