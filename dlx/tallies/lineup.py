"""The portfolio for a question that no one engine's verb answers."""

from collections.abc import Callable, Mapping

from dlx.engines import registry
from dlx.portfolio.portfolio import Portfolio
from dlx.protocol import EngineAttempt, Question, SpaceAttempt, Verb
from dlx.runtime import Refusal
from dlx.search.engine import SearchEngine


def lineup(
    question: Question,
    verb: str,
    by_search: Callable[[SearchEngine], EngineAttempt],
    by_name: Mapping[str, Callable[[], EngineAttempt]],
) -> list[EngineAttempt]:
    """Any engine that searches can take part, and those others that are named."""
    run, attempts = question.run, []
    for engine in registry.engines() if run.engine == "auto" else [registry.engine(run.engine)]:
        searches = isinstance(engine, SearchEngine) and Verb.LIST in engine.verbs
        reason = (
            engine.refusal(question.matrix) if searches or engine.name in by_name else f"it does not {verb}"
        )
        if not reason and engine.attempts(question):
            attempts.append(by_search(engine) if isinstance(engine, SearchEngine) else by_name[engine.name]())
        elif reason and run.engine != "auto":
            raise Refusal(engine.name, reason)
    return attempts


def winner(question: Question, attempts: list[EngineAttempt]) -> SpaceAttempt:
    run, portfolio = question.run, Portfolio(question, attempts)

    def pause() -> None:
        run.found = portfolio.found
        if run.report_due:
            run.fraction = portfolio.fraction
        run.check()

    run.check()
    first = portfolio.finish(pause)
    run.found = first.found
    return first
