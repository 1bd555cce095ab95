"""One solution as text or as JSON."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import dlx
from puzzles import render
from puzzles.files.spelling import option_text
from puzzles.model import Placement, as_data
from puzzles.tiling import Tiling

if TYPE_CHECKING:
    from puzzles.disassembly.plan import Disassembly
    from puzzles.formats import Subject


class Record(NamedTuple):
    """A solution, and what else is known of it."""

    solution: Any  # a tiling, a filling, or the labels of some options
    facts: Mapping[str, object] = {}  # further fields of its JSON
    plan: Disassembly | None = None

    @property
    def title(self) -> str | None:
        return f"cost {self.facts['cost']}" if "cost" in self.facts else None

    @property
    def picture(self) -> render.Drawable:
        if self.plan is not None:
            return render.Instructions(self.solution.puzzle, self.solution.placements, self.plan)
        if self.title is not None:
            return render.Sheet([replace(render.panels_of(self.solution)[0], title=self.title)])
        plain: render.Drawable = self.solution
        return plain


class BestSoFar(NamedTuple):
    """What a stopped search for the best solution has found, and a sentence on what it has not proved."""

    records: Sequence[Record]
    caveat: str


Speller = Callable[[Record], str]


def speller_for(subject: Subject, as_json: bool) -> Speller:
    """What spells out a solution of `subject`: one line of JSON, or lines of text of which none is empty."""
    if isinstance(subject, dlx.Problem):
        return _options_json if as_json else partial(_options_text, cache(partial(option_text, subject)))
    return _tiling_json if as_json else _tilings_text()


def _tiling_json(record: Record) -> str:
    solution, facts, plan = record
    if plan is not None:
        moves = [{"placements": move.placements, "by": move.by, "away": move.away} for move in plan.moves]
        facts = {"level": plan.level, "moves": moves, **facts}
    if isinstance(solution, Tiling) and solution.value is not None:
        facts = {"value": solution.value, **facts}
    more = f", {json.dumps(facts)[1:-1]}" if facts else ""
    return f'{{"placements": {placements_json(solution.placements)}{more}}}'


def placements_json(placements: Sequence[Placement]) -> str:
    return f"[{', '.join(map(_placement_json, placements))}]"


@lru_cache(maxsize=2**15)  # a stream of tilings has the same placements again and again
def _placement_json(placement: Placement) -> str:
    return json.dumps(as_data(placement))


def _tilings_text() -> Speller:
    stencils: render.Stencils | None = None

    def text(record: Record) -> str:
        nonlocal stencils
        picture = record.picture
        if type(picture) is Tiling and picture.placements:
            if stencils is None or stencils.puzzle is not picture.puzzle:
                stencils = render.Stencils(picture.puzzle)
            if stencils.are_exact:
                return _without_empty_lines(stencils.text(picture.placements))
        return _without_empty_lines(str(picture))

    return text


def _without_empty_lines(text: str) -> str:
    if "\n\n" not in f"\n{text}\n":
        return text
    return "\n".join([line or " " for line in text.split("\n")])


def _options_json(record: Record) -> str:
    return json.dumps({"options": record.solution, **record.facts})


def _options_text(line: Callable[[Any], str], record: Record) -> str:
    lines = "\n".join(map(line, record.solution)) or "(no options)"
    return lines if record.title is None else f"{record.title}\n{lines}"
