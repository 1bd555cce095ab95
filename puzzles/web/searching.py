"""The searches that the page asks for: each is a call or two of the public API."""

from dataclasses import astuple
from hashlib import sha256
from itertools import islice
from typing import Any

import dlx
from puzzles import Packing, Tiling, render
from puzzles.checks import integer
from puzzles.files.spelling import digits, option_text
from puzzles.formats import Subject
from puzzles.model import as_data
from puzzles.render.parts import clickable_page
from puzzles.web.jobs import Action, Job, Json
from puzzles.web.sources import packing_of, subject_of, tiling_of

_LAST_PAGE = 100_000
_MOST_LINES = 2000  # of a bare matrix's solution


def solution(job: Job) -> Json:
    """The solution with this `index`, or None after the last.

    Number 0 comes from `solve`, which finds one sooner than `solutions` does. The others are those of
    `solutions`, whose order repeats, without that one: the page sends back its key as `first`.
    """
    subject, index = subject_of(job), integer(job.request.get("index", 0), 0, _LAST_PAGE)
    if index == 0:  # under the goal "most", a stop has the best so far
        seeks_most = isinstance(subject, Packing) and subject.puzzle.goal == "most"
        job.on_stop = lambda stop: shown(subject, stop.best[0][1]) if stop.best and seeks_most else {}
        return shown(subject, subject.solve(**job.settings))
    first = job.request.get("first")
    listed = subject.solutions(index + 1, **job.settings)
    others = (found for found in listed if _key(found) != first)
    return shown(subject, next(islice(others, index - 1, None), None))


def random_solution(job: Job) -> Json:
    subject = subject_of(job)
    return shown(subject, next(iter(subject.sample(1, **job.settings)), None))


def separable_solution(job: Job) -> Json:
    packing = packing_of(job)
    return shown(packing, packing.solve(separable=True, **job.settings))


def cheapest(job: Job) -> Json:
    packing = packing_of(job)

    def first(best: list[tuple[float, Tiling]]) -> Json:
        return {**shown(packing, best[0][1]), "cost": best[0][0]} if best else {"solution": None}

    job.on_stop = lambda stop: first(stop.best)
    return first(packing.cheapest(**job.settings))


def count(job: Job) -> Json:
    subject, up_to = subject_of(job), job.request.get("upTo")
    if up_to is None:
        return {"count": digits(subject.count(**job.settings))}
    if not isinstance(subject, Packing):
        raise dlx.InputError("counting up to symmetry needs a board and pieces")
    return {"count": digits(subject.count(up_to, **job.settings))}


def hint(job: Job) -> Json:
    """One more piece of a tiling that has the pieces laid so far: the one on the first open cell."""
    packing = packing_of(job)
    if (tiling := packing.solve(**job.settings)) is None:
        return {"solvable": False}
    more = set(tiling.placements).difference(packing.puzzle.placed)
    first = min(more, key=lambda laid: laid.cells, default=None)
    return {"solvable": True, "placement": first and as_data(first)}


def disassembly(job: Job) -> Json:
    """How the tiling of these `placements` comes apart; with no `model` if it does not."""
    tiling = tiling_of(job)
    if (plan := tiling.disassembly(**job.settings)) is None:
        return {"model": None}
    return {"model": render.viewer_model(tiling.puzzle, tiling.placements, plan), "level": plan.level}


def shown(subject: Subject, found: Any) -> Json:
    if found is None:
        return {"solution": None}
    if isinstance(subject, dlx.Problem):
        lines = [option_text(subject, label) for label in found[:_MOST_LINES]]
        lines += [f"and {len(found) - _MOST_LINES:,} more options"] if len(found) > _MOST_LINES else []
        return {"solution": {"key": _key(found), "text": "\n".join(lines) or "(no options)"}}
    covered = sum(len(laid.cells) for laid in found.placements)
    sizes: dict[str, object] = {"pieces": len(found.placements), "cells": covered}
    if isinstance(found, Tiling) and found.puzzle.has_values:
        sizes["value"] = found.value
    views = _details(found) if isinstance(found, Tiling) else {"picture": found.to_svg()}
    return {"solution": {"key": _key(found), **views, **sizes}}


def _details(tiling: Tiling) -> Json:
    """Its placements, a picture that can be clicked, and for a solid what the viewer needs."""
    solid = tiling.puzzle.lattice.dimensions == 3 and tiling.placements
    return {
        "picture": clickable_page(tiling),
        "placements": list(map(as_data, tiling.placements)),
        "model": render.viewer_model(tiling.puzzle, tiling.placements) if solid else None,
    }


def _key(found: Any) -> str:
    """Equal for equal solutions, and only for those."""
    parts = found if isinstance(found, tuple) else sorted(map(astuple, found.placements))
    return sha256(repr(parts).encode()).hexdigest()


ACTIONS: dict[str, Action] = {
    "solution": solution,
    "random": random_solution,
    "separable": separable_solution,
    "cheapest": cheapest,
    "count": count,
    "hint": hint,
    "disassembly": disassembly,
}
