"""What the page must not offer for a puzzle, and why.

The page has no rules of its own for that. Each answer comes from the table of conflicts, or from the check
that would refuse the request.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import dlx
from puzzles import Packing
from puzzles.compile.group import PuzzleGroup
from puzzles.compile.rules import RULES, rules_of
from puzzles.conflicts import require_compatible
from puzzles.fabrication import request as making
from puzzles.files import burrtools, toml
from puzzles.formats import Subject
from puzzles.model import GOALS, MOTIONS, WRAPS, Puzzle
from puzzles.showing.comparing import features_of
from puzzles.web.wording import for_the_page

Checks = Iterator[tuple[str, Callable[[], object]]]

_VERBS = ("sample", "cheapest", "challenges", "count_without_each", "compare", "trace", "separable")
_CALLS = {verb: [verb] for verb in _VERBS} | {"count_by_set": ["count_by_set", "up_to"]}


def refusals(subject: Subject, is_editable: bool) -> dict[str, str]:
    """By verb, and by the setting that a control would make, such as "goal cover"."""
    features = features_of(subject)
    refused = _failing((verb, partial(require_compatible, [*own, *features])) for verb, own in _CALLS.items())
    if not isinstance(subject, Packing):
        return refused
    return refused | _failing(_settings(subject.puzzle) if is_editable else _puzzle_file(subject.puzzle))


def file_refusals(puzzle: Puzzle, tray: bool) -> dict[str, str]:
    """By the action and the ending, such as "pieces-file .svg"."""
    return _failing(_files(puzzle, tray))


def _failing(checks: Checks) -> dict[str, str]:
    reasons = {}
    for name, check in checks:
        try:
            check()
        except dlx.InputError as refusal:
            reasons[name] = for_the_page(str(refusal))
    return reasons


def _settings(puzzle: Puzzle) -> Checks:
    # The page sends values only under the goal "most".
    no_values = {"values": {}, "pieces": tuple(replace(piece, value=None) for piece in puzzle.pieces)}
    for goal in set(GOALS) - {puzzle.goal}:
        yield f"goal {goal}", partial(_check_change, puzzle, {"goal": goal, **no_values})
    for wrap in WRAPS:
        yield f"wrap {wrap}", partial(_check_change, puzzle, {"wrap": wrap})
    for motion in MOTIONS:
        yield f"symmetric {motion}", partial(_check_change, puzzle, {"symmetric": motion})
    for rule in RULES:
        yield f"rule {rule}", partial(_check_change, puzzle, {"rules": puzzle.rules | {rule}})


def _check_change(puzzle: Puzzle, changes: Mapping[str, Any]) -> None:
    changed = replace(puzzle, **changes)
    require_compatible(changed.default_features)
    rules_of(changed)
    if changed.symmetric and "rules" not in changes:  # a rule bears on no symmetry
        PuzzleGroup(changed)


def _puzzle_file(puzzle: Puzzle) -> Checks:
    yield "toml", partial(toml.require_writable, puzzle)


def _files(puzzle: Puzzle, tray: bool) -> Checks:
    for ending in making.ENDINGS:
        yield f"pieces-file {ending}", partial(making.check_loose_pieces, puzzle, ending, tray)
    for ending in making.SOLID_ENDINGS:
        yield f"solution-file {ending}", partial(making.check_solution, puzzle, ending)
    yield "burrtools-file .xmpuzzle", partial(burrtools.dumps, puzzle)
