"""One solution."""

from dataclasses import replace

import numpy as np

from dlx.model.matrix import starts_of
from dlx.portfolio.entry import portfolio_for
from dlx.portfolio.first_try import first_try
from dlx.protocol import Question, Verb
from dlx.runtime import Run
from dlx.subproblem import PreparedMatrix, Subproblem


def first_solution(subproblem: Subproblem, run: Run) -> list[int] | None:
    run.check()
    return _of_shuffled(subproblem, run) if run.seed else _first(subproblem, run)


def _first(subproblem: Subproblem, run: Run) -> list[int] | None:
    if finish := first_try(subproblem, run, Verb.FIRST):
        rows = finish.rows
    else:
        batches = (
            portfolio_for(Question(Verb.FIRST, run, seed=run.seed, subproblem=subproblem)).finish().batches
        )
        rows = batches[0] if batches else None
    return None if rows is None else [option for option in rows[0].tolist() if option >= 0]


def _of_shuffled(subproblem: Subproblem, run: Run) -> list[int] | None:
    """With the options in the seed's own order, every engine meets another solution first."""
    if subproblem.starved or (smaller := subproblem.restricted()) is None:
        return None
    matrix, numbers = smaller
    order = np.random.default_rng([abs(run.seed), run.seed < 0]).permutation(matrix.option_count)
    entries, _ = matrix.entries_of(order)
    shuffled = replace(
        matrix,
        starts=starts_of(np.diff(matrix.starts)[order]),
        items=matrix.items[entries],
        colors=matrix.colors[entries],
        amounts=matrix.amounts[entries],
    )
    options = _first(Subproblem(PreparedMatrix(shuffled)), run)
    return None if options is None else [*subproblem.task.chosen, *numbers[order[options]].tolist()]
