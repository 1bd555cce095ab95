"""The timings as Markdown tables, and the ladder as a picture."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from harness import Results, Timing

X = ("pentominoes 6×10", "xcover")
_PEERS = ("xcover", "miniexact", "CP-SAT")
_ENGINES = ("links", "bits", "scan", "frontier")


class Target(NamedTuple):
    """The solver should be `speedup` times as fast as X, as a named rival, or as the faster of the peers."""

    problem: str
    solver: str
    speedup: float
    rival: str | tuple[str, str] | None = None


TARGETS = [
    Target("pentominoes 6×10", "links", 1.1, "xcover"),
    Target("pentominoes 6×10", "bits", 6),
    Target("pentominoes 2×5×6", "bits", 6),
    Target("13 queens", "bits", 4),
    Target("Langford 12", "bits", 4),
    Target("two cores", "two threads", 0.85, "two processes"),
    Target("first run", "auto", 2),
    Target("first run", "bits", 2),
    Target("pentominoes 6×10, shuffled", "auto", 12, X),
    *(Target(f"puzzle {box}", "auto", 150, X) for box in ("6×10", "10×6", "5×12", "12×5")),
    Target("3×4×5 up to symmetry", "auto", 3, X),
    Target("Tetris Cube up to rotation", "auto", 0.5, X),
    Target("45 Y pentominoes in 15×15", "auto", 1),
    Target("35 hexominoes in 15×15 with a hole", "auto", 1),
    Target("25 Y pentacubes in 5×5×5", "auto", 1),
    Target("1000 sudokus", "auto", 10),
    Target("any tetrominoes 8×8", "auto", 150, X),
    Target("any tetrominoes 10×10", "auto", 8, X),
    Target("any tetrominoes 12×12", "two-threads", 0.25, X),
    Target("dominoes 12×12, shuffled", "auto", 50, X),
    Target("Y pentominoes 15×15", "auto", 1, X),
    Target("word squares (colors)", "auto", 1),
    Target("edge matching (colors)", "auto", 1),
    Target("two of each tetromino 5×8 (bounds)", "auto", 1),
    Target("two in a line 7×7 (bounds)", "auto", 1),
    Target("366 dates of A-Puzzle-A-Day", "auto", 3, X),
]


def tables(results: Results) -> Iterator[str]:
    made = {"Targets": _targets(results), "Times": _times(results), **_ladder(results), **results.notes}
    for title, (heading, *rows) in made.items():
        if rows:
            yield f"\n### {title}\n"
            yield from (f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows])


def _targets(results: Results) -> list[list[str]]:
    rows = [["Problem", "Solver", "Time", "Against", "Its time", "Speed-up", "Target", ""]]
    for problem, solver, speedup, rival in TARGETS:
        keys = (
            [X]
            if rival == X
            else [(problem, name) for name in ([rival] if isinstance(rival, str) else _PEERS)]
        )
        rivals = {key: results.timings[key] for key in keys if key in results.timings}
        if rivals and (ours := results.timings.get((problem, solver))):
            key, theirs = min(rivals.items(), key=lambda pair: pair[1].seconds)
            ratio = theirs.seconds / ours.seconds
            against = "X" if rival == X else key[1] if theirs.answer else "both peers"
            measured = f"{'' if theirs.answer else 'over '}{ratio:.3g}×"
            verdict = "met" if ours.answer and ratio >= speedup else "missed"
            rows.append(
                [problem, solver, str(ours), against, str(theirs), measured, f"{speedup:g}×", verdict]
            )
    return rows


def _times(results: Results) -> list[list[str]]:
    solvers = ("xcover", "miniexact", *_ENGINES, "auto")
    rows = [["Problem", *solvers, "auto chose", "auto / best"]]
    for problem in dict.fromkeys(name for name, _ in results.timings):
        row = {solver: results.timings.get((problem, solver)) for solver in solvers}
        if (auto := row["auto"]) and auto.answer and auto.answer.engine:
            named = [timing.seconds for engine in _ENGINES if (timing := row[engine])]
            overhead = f"{auto.seconds / min(named):.2f}" if named else ""
            rows.append(
                [problem, *(str(timing or "") for timing in row.values()), auto.answer.engine, overhead]
            )
    return rows


def _rungs(results: Results) -> dict[str, dict[int, Timing]]:
    rungs: dict[str, dict[int, Timing]] = {}
    for (problem, solver), timing in results.timings.items():
        if problem.startswith("ladder "):
            rungs.setdefault(solver, {})[int(problem.split()[1])] = timing
    return rungs


def _ladder(results: Results) -> dict[str, list[list[str]]]:
    rungs = _rungs(results)
    sizes = sorted({size for timings in rungs.values() for size in timings})
    counts = {size: t.answer.count for timings in rungs.values() for size, t in timings.items() if t.answer}

    def nodes(timing: Timing | None) -> str:
        return f"{timing.answer.nodes:,}" if timing and timing.answer and timing.answer.nodes else ""

    def table(rows: Iterable[list[str]]) -> list[list[str]]:
        return [["Pieces", *map(str, sizes)], *(row for row in rows if any(row[1:]))]

    times = [[solver, *(str(timings.get(size, "")) for size in sizes)] for solver, timings in rungs.items()]
    return {
        "Ladder: time": table([["Tilings", *(str(counts.get(size, "")) for size in sizes)], *times]),
        "Ladder: nodes": table(
            [solver, *map(nodes, map(timings.get, sizes))] for solver, timings in rungs.items()
        ),
    }


def plot_ladder(results: Results, path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    matplotlib.rcParams["svg.fonttype"] = "none"
    figure = Figure(figsize=(8.5, 4.2), layout="constrained")
    axes = figure.subplots()
    colors = (
        "#D55E00",
        "#E69F00",
        "#CC79A7",
        "#999999",
        "#555555",
        "#8C6D31",
        "#56B4E9",
        "#0072B2",
        "#009E73",
    )
    for (solver, timings), color, marker in zip(_rungs(results).items(), colors, "v^<sDPooo", strict=False):
        finished = {size: timing.seconds for size, timing in timings.items() if timing.answer}
        axes.plot(
            list(finished), list(finished.values()), marker=marker, color=color, label=solver, markersize=5
        )
    axes.set(yscale="log", xlabel="pentominoes, in a box of 5 rows", ylabel="seconds to count all tilings")
    axes.set_title("A line ends where the next box takes over 10 s", loc="left", fontsize=10)
    axes.grid(alpha=0.25)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(path, metadata={"Date": None})
