"""The number of solutions and the time to count them, from the first moments of a count."""

import math
from contextlib import closing

from dlx.model.estimate import Estimate
from dlx.portfolio.entry import portfolio_for
from dlx.portfolio.first_try import first_try
from dlx.portfolio.lineup import quickest_search
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import Question, Verb
from dlx.runtime import TUNING, OutOfMemory, Run
from dlx.scheduling import policy
from dlx.search.planning import Planner
from dlx.search.tree_estimate import TreeEstimate
from dlx.subproblem import Subproblem

_LARGEST = 10**300


def estimate(subproblem: Subproblem, run: Run) -> Estimate:
    run.check()
    if finish := first_try(subproblem, run, Verb.COUNT):
        return _exact(finish.found, run, run.seconds if run.nodes else 0.0)
    question = Question(Verb.COUNT, run, seed=run.seed, subproblem=subproblem)
    portfolio, end = portfolio_for(question), run.seconds + TUNING.estimate_seconds * 0.7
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
        return Estimate(*_solutions(_probed(portfolio, question)), math.inf, math.inf, run.engine)
    # A forecast that is not sure errs upward too, but seldom by so much.
    seconds = run.seconds + (seconds / 2 if at_least else seconds)
    solutions = _solutions(_probed(portfolio, question), portfolio.found)
    return Estimate(*solutions, nodes_in_all, seconds, engine, at_least=at_least)


def _exact(found: int, run: Run, seconds: float) -> Estimate:
    return Estimate(found, found, found, run.nodes, seconds, run.working)


def _probed(portfolio: Portfolio, question: Question) -> TreeEstimate:
    """The best search's tree, after probes for the rest of the time."""
    run, prepared = question.run, question.subproblem.prepared
    searches = (account for account in portfolio.accounts if account.attempt.splits and account.spent)
    best = min(searches, key=policy.eta, default=None)
    engine = quickest_search(prepared, best.attempt.engine if best else "auto", ranked=best is None)
    assert engine is not None
    planner = Planner(question, engine.method(prepared))
    for _ in planner.first_estimate():
        run.check()
    tree = planner.best
    assert tree is not None
    end = run.seconds + TUNING.estimate_seconds * 0.3
    while tree.tasks and tree.work < math.inf and (left := end - run.seconds) > TUNING.estimate_seconds / 20:
        for _ in tree.extend(int(left * 4e8), enough=math.inf, overrun=3):
            run.check()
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
