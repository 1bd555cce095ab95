"""Compiling every kernel ahead of its use, by solving small problems that between them need all."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from itertools import product

import numpy as np

import dlx
from dlx.native.handle import other_variants
from dlx.repair import attempt as repair
from dlx.runtime import Run, finished, machine
from dlx.spaces import Task
from dlx.transform.simplify import simplify
from puzzles.boxes.arrays import NO_BRICK
from puzzles.boxes.box import Box, Spot
from puzzles.boxes.cursor import SkylineCursor
from puzzles.inventing import design
from puzzles.inventing.annealing import Annealer
from puzzles.inventing.request import Request
from puzzles.packing import Packing

_EXERCISES_SHARE = 0.6  # of the time


def compile_all(
    progress: Callable[[dlx.Progress], object] | bool | None = None, in_background: bool = False
) -> None:
    """`in_background` it leaves room for others: one kernel at a time, and no rare variants."""
    threads = ThreadPoolExecutor(1 if in_background else machine.cores())
    with Run({"progress": progress}) as run:
        try:
            futures = [threads.submit(copy_context().run, exercise) for exercise in _exercises()]
            _await_all([future.result for future in futures], run, 1.0 if in_background else _EXERCISES_SHARE)
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
        _await_all([] if in_background else other_variants(), run, 1.0)


def _await_all(waits: list[Callable[[], object]], run: Run, end: float) -> None:
    start = run.fraction
    for done, wait in enumerate(waits, 1):
        wait()
        run.fraction = start + (end - start) * done / len(waits)
        run.report()


def _exercises() -> Iterator[Callable[[], object]]:
    """Each kernel is reached by one that names its engine or calls it, since `auto` goes by the clock."""
    box, floor = partial(Packing, "3x20", "pentominoes"), partial(Packing, "10x10", "dominoes:any")
    wide = partial(Packing, "9x8", "tetrominoes:any")
    yield partial(Packing("6x10", "pentominoes").sample, 1)  # as a newcomer to the page soon does
    for engine in "scan", "bits", "links", "weighted":
        yield partial(box().count, engine=engine)
    for sparse in _tables(), dlx.Problem([[k // 2] for k in range(4)]):
        yield partial(sparse.count, engine="weighted")
    yield _lay_a_brick
    yield lambda: finished(simplify(box().problem.space.subproblem.matrix, Task(), budget=0))
    yield lambda: list(box().solutions(up_to="symmetry"))
    yield Packing("10x12", "pentominoes:2", max_entries=5000).solve  # which leaves only the beam search
    yield repair.compile_kernel
    yield partial(box().problem.solve_each, [[]])
    yield Packing("11x11", ["###/.#.:any", "##./.##:any", "##/#./##:any"], goal="most", moves="fixed").solve
    yield partial(wide().count, engine="frontier")
    yield partial(box().count, engine="join")
    yield partial(box().solve, engine="join")
    yield partial(floor().sample, 1, engine="cached")
    for engine in "frontier", "planar":
        yield partial(floor().sample, 1, engine=engine)
        yield partial(floor().frequencies, engine=engine)
    yield partial(dlx.Problem([[k // 2] for k in range(600)]).sample, 1)  # which falls into parts
    yield partial(Packing("2x2x2", "dominoes:4").count, separable=True)
    yield _anneal_briefly


def _lay_a_brick() -> None:
    box = Box.of(Packing("12x12", "6x6:4").puzzle)
    assert box is not None
    cursor = SkylineCursor(box, NO_BRICK, None, cache_bytes=0)
    cursor.start(Task(chosen=(box.option(Spot(0, (0, 0, 0), box.ways[0][1])),)))
    cursor.advance(1)


def _anneal_briefly() -> None:
    """`design` would go on until a time limit, so this calls its kernels without it."""
    design("2x3", 2)
    Annealer(Request.read("1x1x3", None, 2, 0), np.array([0, 1, 1], np.int64), seed=0).take_turn(1.0, 0)


def _tables() -> dlx.Problem:
    """Neighbours in a row, which must differ in color."""
    pairs = [pair for pair in product(range(3), repeat=2) if pair[0] != pair[1]]
    options = [[k, *map(dlx.Colored, "abcde"[k : k + 2], pair)] for k in range(4) for pair in pairs]
    return dlx.Problem(options, secondary="abcde")
