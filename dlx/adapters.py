"""What the adapters in `puzzles` need of a Problem beyond its verbs. It is not public, and may change."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING

from dlx.problem import Problem
from dlx.runtime.run import Run

if TYPE_CHECKING:
    from collections.abc import Callable

    from dlx.filtering.filtered import Filtered
    from dlx.filtering.testing import Predicate
    from dlx.tallies.prefixes import PrefixCounts


def filtered(
    problem: Problem, name: str, new_predicate: Callable[[], Predicate], classes: bool, run: Run
) -> Filtered:
    """The solutions that pass a test. Their `name` ties a checkpoint to this very test."""
    from dlx.filtering.filtered import Filter, Filtered

    return Filtered(problem._subproblem, run, Filter(name, len(problem.options), new_predicate), classes)


def prefix_counts(problem: Problem, parts: Iterable[Iterable[Hashable]], run: Run) -> PrefixCounts:
    """The counts of the problems that have only the items of the first few parts."""
    from dlx.tallies.prefixes import PrefixCounts

    numbers = problem._statement.entries.numbers
    return PrefixCounts(problem._subproblem, [[numbers[item] for item in part] for part in parts], run)
