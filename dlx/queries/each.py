"""Many small problems on one matrix. One kernel tries them in turn, and the hard ones go the usual way."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import islice

import numpy as np

from dlx.driver import Driver
from dlx.engines.bits.cursor import Bits
from dlx.model.matrix import Array
from dlx.portfolio.lineup import quickest_search
from dlx.queries.count import count
from dlx.queries.first import first_solution
from dlx.runtime import Run, Steps, prices, run_all
from dlx.search.method import Method
from dlx.spaces import MatrixSpace
from dlx.subproblem import Subproblem

Chosen = Sequence[int]  # all the options that a small problem holds, those of the whole included


def solve_each(whole: Subproblem, givens: Iterable[Chosen], run: Driver) -> Iterator[tuple[Array, Array]]:
    """Batches of rows, each with whether it is a solution."""
    for chunk, found, rows in _tried(whole, givens, run, 1, listing=True):
        for number in np.flatnonzero(found < 0).tolist():
            with run.aside(threads=1) as own:
                options = first_solution(MatrixSpace(whole).holding(chunk[number]), own)
            found[number] = options is not None
            if options:
                rows[number, : len(options)] = options
        yield np.sort(rows, axis=1), found > 0


def count_each(whole: Subproblem, givens: Iterable[Chosen], limit: int | None, run: Driver) -> Iterator[int]:
    enough = 1 << 62 if limit is None else min(limit, 1 << 62)
    for chunk, found, _ in _tried(whole, givens, run, enough, listing=False):
        for chosen, known in zip(chunk, found.tolist(), strict=True):
            yield known if known >= 0 else count_up_to(limit, MatrixSpace(whole).holding(chosen), run)


def count_up_to(limit: int | None, space: MatrixSpace, run: Driver) -> int:
    with run.aside() as own:
        return count(space, own, limit)


def _tried(
    whole: Subproblem, givens: Iterable[Chosen], run: Run, enough: int, listing: bool
) -> Iterator[tuple[Sequence[Chosen], Array, Array]]:
    """Chunks of the givens, with what a first try finds of each, or -1; and if `listing`, a solution."""
    engine = None if whole.starved or (listing and run.seed) else quickest_search(whole.prepared, run.engine)
    method = engine.method(whole.prepared) if engine and engine.name == "bits" else None
    givens, width = iter(givens), whole.matrix.depth * listing
    size = min(prices.NUMBERS_AT_ONCE // (width + 1) + 1, prices.OBJECTS_AT_ONCE)
    run.check()
    while chunks := list(filter(None, (list(islice(givens, size)) for _ in range(run.threads)))):
        results = [
            (each, np.full(len(each), -1), np.full((len(each), width), -1, np.int32)) for each in chunks
        ]
        jobs = [_job(method, whole, *result, enough, run) for result in results if method]
        with closing(run_all(jobs, run.threads if jobs else 1)) as steps:
            for _ in steps:
                run.check()
        run.working = "bits" if jobs else run.working
        yield from results
        run.check()


def _job(
    method: Method,
    whole: Subproblem,
    chunk: Sequence[Chosen],
    found: Array,
    rows: Array,
    enough: int,
    run: Run,
) -> Steps[None]:
    with method.lent() as cursor:
        assert isinstance(cursor, Bits)
        yield from cursor.try_each(whole.task, chunk, enough, found, rows)
        run.nodes += cursor.nodes
