"""The number of solutions and the time to count them, from the first moments of a count."""

import math
from contextlib import closing

from dlx.driver import Driver
from dlx.model.estimate import Estimate
from dlx.portfolio.portfolio import Portfolio
from dlx.runtime import TUNING, OutOfMemory, Run, finished
from dlx.scheduling import policy
from dlx.search.tree_estimate import TreeEstimate
from dlx.spaces import Contender, Request, Searchable, Space, Verb

_LARGEST = 10**300


def estimate(searchable: Searchable, run: Driver) -> Estimate:
    run.check()
    if isinstance(searchable, Space) and (finish := searchable.first_try(run, Verb.COUNT)):
        return _exact(finish.found, run, run.seconds if run.nodes else 0.0)
    portfolio = searchable.portfolio(Request(Verb.COUNT, run, seed=run.seed))
    end = run.seconds + TUNING.estimate_seconds * 0.7
    try:
        with closing(portfolio.reported_steps()) as steps:
            for _ in steps:
                if portfolio.winner is not None:
                    return _exact(portfolio.found, run, run.seconds)
                run.check()
                if run.seconds > end:
                    break
            best, at_least = portfolio.favourite, portfolio.at_least
            seconds, nodes, engine = best.time_left / 1e9, best.attempt.nodes, best.attempt.engine
            nodes_in_all = nodes * (1 + best.time_left / best.spent) if nodes else 0.0
    except OutOfMemory:  # of the one engine that was named, and then no time is enough
        return Estimate(*_solutions(_probed(searchable, portfolio)), math.inf, math.inf, run.engine)
    # A forecast that is not sure errs upward too, but seldom by so much.
    seconds = run.seconds + (seconds / 2 if at_least else seconds)
    solutions = _solutions(_probed(searchable, portfolio), portfolio.found)
    return Estimate(*solutions, nodes_in_all, seconds, engine, at_least=at_least)


def _exact(found: int, run: Run, seconds: float) -> Estimate:
    return Estimate(found, found, found, run.nodes, seconds, run.working)


def _best_tree(searchable: Searchable, portfolio: Portfolio) -> TreeEstimate:
    """The tree of the search that is forecast to end first, in any of the spaces."""
    accounts = sorted((account for account in portfolio.accounts if account.spent), key=policy.eta)
    if isinstance(searchable, Space):
        engine = next((account.attempt.engine for account in accounts if account.attempt.splits), None)
        return searchable.tree(portfolio.question, engine)
    for attempt in (account.attempt for account in accounts):
        if isinstance(attempt, Contender) and attempt.space and attempt.portfolio:
            return _best_tree(attempt.space, attempt.portfolio)
    return searchable.ways[0].build().tree(portfolio.question, None)


def _probed(searchable: Searchable, portfolio: Portfolio) -> TreeEstimate:
    """The best tree, after probes for the rest of the time."""
    run, tree = portfolio.question.run, _best_tree(searchable, portfolio)
    end = run.seconds + TUNING.estimate_seconds * 0.3
    while tree.tasks and tree.work < math.inf and (left := end - run.seconds) > TUNING.estimate_seconds / 20:
        finished(tree.extend(int(left * 4e8), enough=math.inf, overrun=3))
    return tree


def _solutions(tree: TreeEstimate, known: int = 0) -> tuple[int | None, int | None, int | None]:
    """The estimate, and its interval. So many solutions are `known` to exist."""
    found = tree.found
    if not 0 < found < math.inf:
        least = max(math.ceil(min(tree.found_at_least or found, _LARGEST)), known) or None
        return least, least, None
    # The probes' results are skewed, so the interval is a factor either way.
    factor = math.exp(min(3 * tree.error("found"), 10))
    low, middle, high = (min(found * scale, _LARGEST) for scale in (1 / factor, 1, factor))
    least = max(known, 1)
    return max(round(middle), least), max(int(low), least), max(math.ceil(high), least + 1)
