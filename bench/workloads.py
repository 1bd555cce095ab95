"""Quick problems that between them reach every engine and verb. `ablate.py` times them."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import families
import problems
from test_boxes import cut_up, partridge

import dlx
import puzzles

Y, N, T = "pentominoes.Y:any", "pentominoes.N:any", "tetrominoes.T:any"


class Workload(NamedTuple):
    name: str
    make: Callable[[], Any]
    ask: Callable[..., Any]  # of what was made, with the settings; the answer must not depend on luck


def count(problem: Any, **settings: Any) -> Any:
    return problem.count(**settings)


def solve(problem: Any, **settings: Any) -> list[bool]:
    """With three seeds, since a single run is mostly luck."""
    solutions = [problem.solve(seed=seed, **settings) for seed in range(3)]
    if isinstance(problem, dlx.Problem):
        for solution in filter(None, solutions):
            problem.check(solution)
    return [solution is not None for solution in solutions]


def cheapest(problem: Any, **settings: Any) -> list[float]:
    return [cost for cost, _ in problem.cheapest(**settings)]


def most(packing: puzzles.Packing, **settings: Any) -> int:
    return sum(len(laid.cells) for laid in packing.solve(**settings).placements)


def listing(problem: Any, **settings: Any) -> int:
    return sum(1 for _ in itertools.islice(problem.solutions(**settings), 2000))


def sample(problem: Any, **settings: Any) -> int:
    return len(problem.sample(100, seed=1, **settings))


def frequencies(problem: Any, **settings: Any) -> list[int]:
    return sorted(problem.frequencies(**settings).values())


def by_set(packing: puzzles.Packing, **settings: Any) -> list[int]:
    return sorted(packing.count_by_set(**settings).values())


def clues(problem: dlx.Problem, **settings: Any) -> int:
    return problem.given(problem.clues(problem.solve(**settings), **settings)).count(**settings)


def each(problem: dlx.Problem, **settings: Any) -> list[int]:
    return list(problem.count_each(([label] for label in problem.options), **settings))


def filled(holes: puzzles.HoleFilling, **settings: Any) -> int:
    return holes.filled(**settings)


def matrix(ask: Callable[..., Any], family: Callable[..., Any], *arguments: Any, **keys: Any) -> Workload:
    name = " ".join(map(str, [ask.__name__, family.__name__, *arguments, *keys.values()]))
    return Workload(name, family(*arguments).problem, partial(ask, **keys))


def tiling(ask: Callable[..., Any], board: str, *pieces: str, engine: str = "auto", **keys: Any) -> Workload:
    name = " ".join([ask.__name__, board, *pieces[:2], engine])
    return Workload(name, partial(puzzles.Packing, board, list(pieces), **keys), partial(ask, engine=engine))


def box(ask: Callable[..., Any], rows: int, columns: int, pieces: list[str]) -> Workload:
    return tiling(ask, f"{rows}x{columns}", *pieces)


def example(ask: Callable[..., Any], name: str, **keys: Any) -> Workload:
    return Workload(f"{ask.__name__} {name}", partial(puzzles.load, name), partial(ask, **keys))


def workloads() -> list[Workload]:
    return [
        matrix(count, problems.queens, 12),
        matrix(count, problems.two_in_a_line, 7),
        matrix(count, problems.langford, 11, engine="links"),
        matrix(count, problems.packing, "6x10", "pentominoes"),
        matrix(count, problems.packing, "10x10x10", "tetrominoes.I:any"),
        matrix(count, families.graceful, 4, 2),
        matrix(count, families.edge_matching, 7, 7, 7, 1),
        matrix(count, families.coloring, 450, 1090, 3, 5),
        matrix(count, families.tables, 60, 5, 100, 50, 3),
        matrix(count, families.coloring, 200, 480, 3, 1, engine="sat"),
        matrix(count, families.slitherlink, 30, 60, 2),
        matrix(count, families.districts, 23, 4, 4, 1),
        matrix(count, families.partial_tree, 400, 11, 1),
        matrix(count, families.cubic_graph, 80, 1),
        matrix(count, families.planted, 141, 3, 272, 1),
        tiling(count, "6x10", "pentominoes"),
        tiling(count, "5x18", "one-sided-pentominoes"),
        tiling(count, "5x12", "pentominoes", engine="scan"),
        tiling(count, "2x3x10", "pentominoes"),
        tiling(count, "7x10", "pentominoes:any"),
        tiling(count, "9x12", "tetrominoes:any", engine="frontier"),
        tiling(count, "4x4x6", T),
        tiling(count, "30x30", "dominoes:any"),
        tiling(count, "10x10", "tetrominoes.L:any", "tetrominoes.O"),
        box(count, *cut_up(50, 60, 14, 2)),
        box(count, *partridge(5)),
        example(count, "six-piece-burr", separable=True),
        example(count, "interlocking-cube", separable=True),
        example(count, "soma", separable=True),
        example(filled, "holes"),
        matrix(solve, families.sudoku, 5, 345, 2),
        matrix(solve, families.kakuro, 30, 2),
        matrix(solve, problems.queens, 150),
        matrix(solve, families.costas, 13),
        matrix(solve, families.graceful, 4, 3),
        matrix(solve, families.job_shop, 8, 8, 52, 1),
        matrix(solve, families.golfers, 7, 3, 8),
        matrix(solve, families.rota, 30, 60, 7, 1),
        matrix(solve, families.timetable, 50, 5, 8, 1),
        matrix(solve, problems.packing, "10x15", Y),
        matrix(solve, problems.packing, "12x15", "pentominoes:3"),
        tiling(solve, "4x5x5", N),
        tiling(solve, "15x16", Y),
        tiling(solve, "15x15", "hexominoes", "monominoes:15"),
        tiling(solve, "20x38", "heptominoes", "monominoes:4"),
        tiling(solve, "18x20", "pentominoes:6", max_entries=5000),
        box(solve, *cut_up(100, 90, 16, 3)),
        matrix(cheapest, families.rota, 20, 28, 4, 1),
        matrix(cheapest, families.priced_dominoes, 50, 1),
        matrix(cheapest, families.assignment3, 22, 1),
        matrix(cheapest, families.assignment3, 14, 2, k=20),
        matrix(cheapest, families.auction, 40, 400, 1),
        matrix(cheapest, families.vertex_cover, 70, 10, 1),
        matrix(cheapest, families.vertex_cover, 85, 10, 3),
        matrix(cheapest, families.spin_glass, 14, 1),
        matrix(cheapest, families.rota, 8, 7, 2, 1, k=10),
        tiling(most, "9x9", "pentominoes.X:any", "pentominoes.W:any", goal="most"),
        tiling(most, "11x11", "pentominoes.X:any", goal="most"),
        tiling(most, "10x10", "pentominoes.X:any", "pentominoes.W:any", goal="most"),
        tiling(listing, "5x18", "one-sided-pentominoes", engine="join"),
        tiling(listing, "5x12", "pentominoes"),
        matrix(listing, families.slitherlink, 20, 60, 1),
        matrix(listing, problems.queens, 12),
        tiling(sample, "6x10", "pentominoes"),
        tiling(sample, "5x12", "pentominoes", engine="join"),
        tiling(sample, "8x8", "tetrominoes:any"),
        tiling(sample, "8x8", "dominoes:any", engine="planar"),
        matrix(sample, problems.queens, 12),
        matrix(sample, families.partial_tree, 200, 8, 1, engine="cached"),
        tiling(frequencies, "8x8", "tetrominoes:any"),
        tiling(frequencies, "24x24", "dominoes:any"),
        tiling(by_set, "5x8", "pentominoes:0..1"),
        matrix(each, problems.queens, 9),
        matrix(clues, families.sudoku, 3, 81, 1),
    ]
