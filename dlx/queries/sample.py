"""Exactly uniform solutions."""

import random
from collections.abc import Iterator
from typing import Any

import numpy as np

from dlx.driver import Driver
from dlx.model.arguments import whole
from dlx.runtime import prices
from dlx.spaces import Array, MatrixSpace, Request, Verb

_DRAW_BYTES, _OPTION_BYTES = 60, 40


def sample(space: MatrixSpace, draws: int, run: Driver) -> list[Any]:
    """Independent solutions; none if there is none. Without a seed in the settings, they are random."""
    solutions: list[Any] = []
    for rows in _batches(space, whole(draws, "k"), run):
        solutions += space.solutions(rows)
        run.found = len(solutions)
        run.check()
    return solutions


def _batches(space: MatrixSpace, draws: int, run: Driver) -> Iterator[Array]:
    run.check()
    matrix = space.subproblem.matrix
    fewest = int(matrix.low.sum()) // int(np.diff(matrix.starts).max(initial=1))  # options in a solution
    run.require_room(draws * (_DRAW_BYTES + _OPTION_BYTES * fewest), f"keeping {draws} solutions")
    seed = random.Random(None if run.settings.get("seed") is None else run.seed).getrandbits(128)
    size = prices.NUMBERS_AT_ONCE // (matrix.depth + 1) + 1  # the limits are checked between batches
    if (finish := space.first_try(run, Verb.LIST)) is None:
        for rows in space.portfolio(Request(Verb.SAMPLE, run, draws, seed)).finish().batches:
            yield from (rows[first : first + size] for first in range(0, len(rows), size))
    elif finish.rows is not None:
        chance = np.random.default_rng(seed)
        for first in range(0, draws, size):
            yield finish.rows[chance.integers(finish.found, size=min(size, draws - first))]
