"""Exactly uniform solutions."""

import random
from collections.abc import Iterator

import numpy as np

from dlx.model.matrix import Array
from dlx.portfolio.entry import portfolio_for
from dlx.portfolio.first_try import first_try
from dlx.protocol import Question, Verb
from dlx.runtime import Run
from dlx.subproblem import Subproblem

_ENTRIES_PER_BATCH = 1 << 17  # so that the limits are checked between them
_DRAW_BYTES, _OPTION_BYTES = 60, 40


def sample(subproblem: Subproblem, draws: int, seed: int | None, run: Run) -> Iterator[Array]:
    """Batches of rows."""
    run.check()
    matrix = subproblem.matrix
    fewest = int(matrix.low.sum()) // int(np.diff(matrix.starts).max(initial=1))  # options in a solution
    run.require_room(draws * (_DRAW_BYTES + _OPTION_BYTES * fewest), f"keeping {draws} solutions")
    seed = random.Random(seed).getrandbits(128)
    size = _ENTRIES_PER_BATCH // (subproblem.matrix.depth + 1) + 1
    if finish := first_try(subproblem, run, Verb.LIST):
        chance = np.random.default_rng(seed)
        for first in range(0, draws if finish.found else 0, size):
            assert finish.rows is not None
            yield finish.rows[chance.integers(finish.found, size=min(size, draws - first))]
        return
    for rows in (
        portfolio_for(Question(Verb.SAMPLE, run, draws, seed, subproblem=subproblem)).finish().batches
    ):
        yield from (rows[first : first + size] for first in range(0, len(rows), size))
