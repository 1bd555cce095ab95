"""The engines by name. A new engine is a folder beside this file, and its name here."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module

from dlx.protocol import Engine, EngineAttempt, Question
from dlx.runtime import Refusal

_FOLDERS = ("links", "bits", "scan", "frontier", "join", "weighted", "sat", "cached", "planar")

NAMES = ("auto", *_FOLDERS)
BASELINE = "naive"  # an engine too, but one that `auto` never tries


@cache
def engine(name: str) -> Engine:
    found: Engine = import_module(f"dlx.engines.{name}.engine").ENGINE
    return found


def engines() -> list[Engine]:
    return list(map(engine, _FOLDERS))


def attempts(question: Question, name: str | None = None) -> Iterator[EngineAttempt]:
    """Those of the engine that the user named, or else of every engine that takes the question."""
    name = name or question.run.engine
    for each in map(engine, _FOLDERS if name == "auto" else [name]):
        if not (reason := _refusal(each, question)):
            yield from each.attempts(question)
        elif name != "auto":
            raise Refusal(name, reason)


def _refusal(candidate: Engine, question: Question) -> str | None:
    if question.verb not in candidate.verbs:
        return f"it does not {question.verb.value}"
    return candidate.refusal(question.matrix)
