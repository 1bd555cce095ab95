"""The timings as Markdown tables, and the ladder as a picture."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from harness import Results, Timing

X = ("pentominoes 6×10", "xcover")
_PEERS = ("xcover", "miniexact", "CP-SAT")
_ENGINES = ("links", "bits", "scan", "frontier")


class Comparison(NamedTuple):
    """A solver against X, a named rival, or the fastest of the peers."""

    problem: str
    solver: str = "auto"
    rival: str | tuple[str, str] | None = None


COMPARISONS = [
    Comparison("pentominoes 6×10", "links", "xcover"),
    *(
        Comparison(name, "bits")
        for name in ("pentominoes 6×10", "pentominoes 2×5×6", "13 queens", "Langford 12")
    ),
    Comparison("pentominoes 6×10, shuffled", rival=X),
    *(Comparison(f"puzzle {box}", rival=X) for box in ("6×10", "10×6", "5×12", "12×5")),
    Comparison("word squares (colors)"),
    Comparison("edge matching (colors)"),
    Comparison("two of each tetromino 5×8 (bounds)"),
    Comparison("two in a line 7×7 (bounds)"),
    Comparison("1000 sudokus"),
    Comparison("1000 sudokus", "count_each"),
    Comparison("366 dates of A-Puzzle-A-Day", rival=X),
    Comparison("45 Y pentominoes in 15×15"),
    Comparison("35 hexominoes in 15×15 with a hole"),
    Comparison("25 Y pentacubes in 5×5×5"),
    Comparison("Y hexominoes 23×24", "solve", "count by frontier"),
    Comparison("any tetrominoes 12×12", "two-threads", X),
    Comparison("two cores", "two threads", "two processes"),
    Comparison("first run"),
    Comparison("a whole process", "dlx count", "import numpy"),
    Comparison("a whole process", "dlx count, empty cache", "import numpy"),
    Comparison("dominoes 6×2000", "sequence", "one count"),
    Comparison("recurrence of pentominoes 5×N", rival=X),
    Comparison("dominoes 12×12", "frequencies", "one count"),
    Comparison("dominoes 100×100", rival=X),
    Comparison("a sample of the Aztec diamond of order 30", rival=X),
]


def tables(results: Results) -> Iterator[str]:
    made = {
        "Comparisons": _comparisons(results),
        "Times": _times(results),
        **_ladder(results),
        **results.notes,
    }
    for title, (heading, *rows) in made.items():
        if rows:
            yield f"\n### {title}\n"
            yield from (f"| {' | '.join(row)} |" for row in [heading, ["---"] * len(heading), *rows])


def _comparisons(results: Results) -> list[list[str]]:
    rows = [["Problem", "Solver", "Time", "Against", "Its time", "Speed-up"]]
    for problem, solver, rival in COMPARISONS:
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
            rows.append([problem, solver, str(ours), against, str(theirs), measured])
    return rows


def _times(results: Results) -> list[list[str]]:
    solvers = ("xcover", "miniexact", *_ENGINES, "auto")
    rows = [["Problem", *solvers, "Won by", "auto / best"]]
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
