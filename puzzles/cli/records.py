"""One solution as text or as JSON."""

from __future__ import annotations

import json
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import dlx
from puzzles import render
from puzzles.files.spelling import option_text
from puzzles.tiling import Placement, Tiling

if TYPE_CHECKING:
    from puzzles.disassembly.plan import Disassembly
    from puzzles.formats import Subject

Record = Callable[[Any], str]


class Priced(NamedTuple):
    cost: float
    options: Any  # or a tiling
    optimal: bool  # whether the search was complete
    bound: float | None  # no solution costs less

    @property
    def placements(self) -> tuple[Placement, ...]:
        return tuple(self.options.placements)


class TakenApart(NamedTuple):
    tiling: Tiling
    plan: Disassembly
    is_proved: bool = True  # to be what was asked for

    @property
    def placements(self) -> tuple[Placement, ...]:
        return self.tiling.placements


class Unproved(NamedTuple):
    """What a stopped search leaves: a partial tiling, or under the goal "most" its best packing."""

    tiling: Tiling

    @property
    def placements(self) -> tuple[Placement, ...]:
        return self.tiling.placements


class BestSoFar(NamedTuple):
    """What a stopped search for the best solution has found, and a sentence on what it has not proved."""

    solutions: Sequence[Priced | TakenApart | Unproved]
    caveat: str


def drawable(solution: render.Drawable | TakenApart | Priced | Unproved) -> render.Drawable:
    if isinstance(solution, Unproved):
        return solution.tiling
    if isinstance(solution, Priced):
        return render.Sheet([replace(render.panels_of(solution.options)[0], title=f"cost {solution.cost}")])
    if isinstance(solution, TakenApart):
        return render.Instructions(solution.tiling.puzzle, solution.placements, solution.plan)
    return solution


def record_maker(subject: Subject, as_json: bool) -> Record:
    """What spells out a solution of `subject`: one line of JSON, or lines of text of which none is empty."""
    if not isinstance(subject, dlx.Problem):
        return _tiling_json if as_json else _tilings_text()
    return _options_json if as_json else _options_text(subject)


def _tiling_json(solution: Tiling | TakenApart | Priced | Unproved) -> str:
    more = ""
    if isinstance(solution, Priced):
        proof = {"cost": solution.cost, "optimal": solution.optimal, "bound": solution.bound}
        more = f", {json.dumps(proof)[1:-1]}"
    if isinstance(solution, TakenApart):
        plan = solution.plan
        moves = [{"placements": move.placements, "by": move.by, "away": move.away} for move in plan.moves]
        more = f', "level": {json.dumps(plan.level)}, "moves": {json.dumps(moves)}'
        more += "" if solution.is_proved else ', "complete": false'
    if isinstance(solution, Unproved):
        more = ', "complete": false'
    tiling = solution.options if isinstance(solution, Priced) else getattr(solution, "tiling", solution)
    if (value := getattr(tiling, "value", None)) is not None:  # a hole filling has none
        more = f', "value": {value}{more}'
    return f'{{"placements": {placements_json(solution.placements)}{more}}}'


def placements_json(placements: Sequence[Placement]) -> str:
    return f"[{', '.join([_placement_json(laid.piece, laid.cells) for laid in placements])}]"


@lru_cache(maxsize=2**15)  # a stream of tilings has the same placements again and again
def _placement_json(piece: str, cells: tuple[tuple[int, ...], ...]) -> str:
    return json.dumps({"piece": piece, "cells": cells})


def _tilings_text() -> Record:
    stencils: render.Stencils | None = None

    def record(solution: Tiling | TakenApart | Priced | Unproved) -> str:
        nonlocal stencils
        if type(solution) is Tiling and solution.placements:
            if stencils is None or stencils.puzzle is not solution.puzzle:
                stencils = render.Stencils(solution.puzzle)
            if stencils.are_exact:
                return _without_empty_lines(stencils.text(solution.placements))
        return _without_empty_lines(str(drawable(solution)))

    return record


def _without_empty_lines(text: str) -> str:
    if "\n\n" not in f"\n{text}\n":
        return text
    return "\n".join([line or " " for line in text.split("\n")])


def _options_json(solution: Priced | tuple[int | str, ...]) -> str:
    if isinstance(solution, Priced):
        return json.dumps({"options": solution.options, **solution._asdict()})
    if solution and isinstance(solution[0], str):  # a table's labels
        return json.dumps({"options": solution})
    return f'{{"options": {list(solution)}}}'


def _options_text(problem: dlx.Problem) -> Record:
    line = cache(partial(option_text, problem))

    def record(solution: Priced | tuple[Hashable, ...]) -> str:
        if isinstance(solution, Priced):
            return f"cost {solution.cost}\n{record(solution.options)}"
        return "\n".join(map(line, solution)) or "(no options)"

    return record
