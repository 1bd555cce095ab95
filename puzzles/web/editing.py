"""What the page asks for without a search: files, sets of pieces, and pictures of what is being edited."""

import re
from dataclasses import replace
from itertools import chain, repeat

import dlx
from puzzles import HoleFilling, Packing, examples, formats, render
from puzzles.checks import integer, listed, one_of, text
from puzzles.compile.rules import RULES
from puzzles.files import burrtools
from puzzles.files.entries import read_pieces
from puzzles.geometry import LATTICES, MOVES, Lattice, sets
from puzzles.geometry.colors import LETTERS
from puzzles.model import Piece
from puzzles.render import palette, panels_of
from puzzles.render.parts import clickable_page
from puzzles.tiling import puzzle_of
from puzzles.web import drafts, sources
from puzzles.web.jobs import Action, Job, Json
from puzzles.web.poses import poses_of
from puzzles.web.wording import for_the_page

# Earlier pages marked a calendar that was saved with no date.
_SAVED_WITH = re.compile(rb"(?m)^\W*# Saved with ")


def catalog(job: Job) -> Json:
    """What the page needs to know before it can start."""
    return {
        "examples": [{"name": name, "title": examples.title(name)} for name in examples.names()],
        "lattices": {name: _lattice(lattice) for name, lattice in LATTICES.items()},
        "colors": [{"letter": letter, "hue": palette.hues(letter)[letter]} for letter in LETTERS],
        "canvas": drafts.CANVAS,
        "mostPieces": drafts.MOST_PIECES,
        "mostBytes": job.limits.request_bytes // 2,  # of a file: base64 and the rest of a request need room
    }


def _lattice(lattice: Lattice) -> Json:
    return {
        "dimensions": lattice.dimensions,
        "checkered": lattice.checkered,
        "pitch": lattice.pitch,
        "unit": lattice.unit,
        "corners": [kind.corners for kind in lattice.kinds],
        "moves": lattice.usual_moves,
        "sets": sets.names(lattice.name),
        "pattern": lattice.pattern.tolist(),
        "rise": lattice.rise,
        "balls": lattice.balls,
        "gridLines": bool(lattice.strips),
        "slides": bool(lattice.slides),
        "rules": [name for name, rule in RULES.items() if not rule.lacks(lattice)],
        "firstCell": lattice.first_cell,
        "square": [lattice.basis[0][0], lattice.basis[1][1]] if lattice.hub else None,  # its rows and columns
        "bars": lattice.has_bars,
    }


def open_source(job: Job) -> Json:
    """A draft to edit; or what a file holds that cannot be edited; or its problems, to choose from."""
    source = drafts.table(job.request.get("source"), "source")
    titles = [] if "draft" in source else _problems(source)
    if source.get("problem") is None and len(titles) > 1:
        return {"problems": titles}
    subject = sources.subject_of(job)
    saved = None if "draft" in source else _SAVED_WITH.search(sources.file_of(source)[0])
    separable = isinstance(subject, Packing) and puzzle_of(subject).separable
    is_settled = saved or separable or (isinstance(subject, Packing) and puzzle_of(subject).left_open)
    return {
        **_opened(subject, bool(job.request.get("withColors"))),
        "savedWith": {"separable": separable} if is_settled else None,
        "problemTitles": titles,
        "warnings": list(map(for_the_page, job.warnings)),
    }


def _opened(subject: formats.Subject, with_colors: bool) -> Json:
    if isinstance(subject, dlx.Problem):
        items = f"{len(subject.primary):,} primary and {len(subject.secondary):,} secondary items"
        return {
            "kind": "matrix",
            "about": f"An exact-cover matrix: {len(subject.options):,} options, {items}.",
        }
    if isinstance(subject, HoleFilling):
        return {"kind": "holes", "about": "Hole filling: the table's pieces fill as many cells as they can."}
    if draft := drafts.draft_of(puzzle_of(subject), with_colors):
        return {"draft": draft}
    about = "The editor cannot hold this puzzle's colors, limit on holes or size, so it is solved as it is."
    return {"kind": "packing", "about": about}


def _problems(source: Json) -> list[str]:
    data, name = sources.file_of(source)
    titles = burrtools.problems(data, name) if formats.format_of(data, name) == "xmpuzzle" else []
    return [title.strip() or f"Problem {number}" for number, title in enumerate(titles, 1)]


def piece_set(job: Job) -> Json:
    """The members of a set, as entries of a draft."""
    lattice = drafts.lattice_of(job.request)
    name = one_of(job.request.get("set"), sets.names(lattice.name))
    pieces = read_pieces(name, lattice, one_of(job.request.get("moves"), MOVES))
    return {"pieces": [drafts.entry_of(piece) for piece in pieces]}


def additions(job: Job) -> Json:
    """The members of a set, with their usual moves, beside the `pieces` that a draft has.

    Each comes with the index of its `twin`, a piece that can lie in just the same ways, and with whether
    any piece `resembles` it in shape.
    """
    lattice = drafts.lattice_of(job.request)
    name = one_of(job.request.get("set"), sets.names(lattice.name))
    entries = (drafts.table(entry, "a piece") for entry in listed(job.request.get("pieces"), "a list"))
    shapes = [(drafts.read_shape(entry, lattice), one_of(entry.get("moves"), MOVES)) for entry in entries]
    present = [Piece("", lattice, shape.cells, moves, colors=shape.colors) for shape, moves in shapes]
    members = read_pieces(name, lattice, lattice.usual_moves)
    sizes = {len(member.cells) for member in members}
    rivals = [(index, piece) for index, piece in enumerate(present) if len(piece.cells) in sizes]
    twins = {piece.orientation_set: index for index, piece in reversed(rivals)}
    ways = {way for _, piece in rivals for way in replace(piece, moves=lattice.usual_moves).orientations}
    return {
        "members": [
            {
                "piece": drafts.entry_of(member),
                "twin": twins.get(member.orientation_set),
                "resembles": member.orientations[0] in ways,
            }
            for member in members
        ]
    }


def thumbnails(job: Job) -> Json:
    """A picture of each piece of a draft, in the color that it has in a tiling."""
    lattice = drafts.lattice_of(job.request)
    cells = listed(job.request.get("shapes"), "a list of shapes")
    colors = chain(listed(job.request.get("colors", ()), "a list of colors"), repeat(None))
    shapes = [drafts.read_shape({"cells": own, "colors": next(colors)}, lattice) for own in cells]
    if sum(len(shape.cells) for shape in shapes) > job.limits.cells:
        raise dlx.InputError(f"the pieces have more than {job.limits.cells:,} cells")
    return {"pictures": [render.thumbnail(lattice, shape, index) for index, shape in enumerate(shapes)]}


def poses(job: Job) -> Json:
    """Each way in which a piece may lie, with its picture and the pose that each motion leads to."""
    lattice, index = drafts.lattice_of(job.request), integer(job.request.get("index"), 0)
    shape, moves = drafts.read_shape(job.request, lattice), one_of(job.request.get("moves"), MOVES)
    if len(shape.cells) > job.limits.cells // 20:
        raise dlx.InputError("this piece is too large to lay by hand")
    return {
        "poses": [
            {**way._asdict(), "leads": leads, "picture": render.thumbnail(lattice, way, index)}
            for way, leads in poses_of(lattice, shape, moves)
        ]
    }


def view(job: Job) -> Json:
    """The puzzle before any search: a packing's board with the pieces laid on it, ready for more."""
    subject = sources.subject_of(job)
    if isinstance(subject, Packing):
        return {"picture": render.clickable(panels_of(subject)[0])}
    return {"picture": None if isinstance(subject, dlx.Problem) else subject.to_svg()}


def survey(job: Job) -> Json:
    """As `view`, with what the page can offer for the puzzle, and on request a picture of its `pieces`."""
    subject = sources.subject_of(job)
    if not isinstance(subject, Packing):
        return view(job)
    board, *loose = panels_of(subject)
    lattice = puzzle_of(subject).lattice
    return {
        "picture": render.clickable(board),
        "pieces": render.Sheet(loose).to_svg() if job.request.get("pieces") and loose[0].placements else None,
        "hues": board.hues,
        "goal": puzzle_of(subject).goal,
        "laid": len(puzzle_of(subject).placed),
        "solid": lattice.dimensions == 3,
        "slides": bool(lattice.slides) and not puzzle_of(subject).wrap,
    }


def picture(job: Job) -> Json:
    """To save: the tiling of these `placements`; or else the puzzle and its pieces, over any `remark`."""
    subject = sources.subject_of(job)
    if isinstance(subject, dlx.Problem):
        raise dlx.InputError("a bare matrix has no picture")
    if remark := text(job.request.get("remark") or ""):
        return {"picture": clickable_page(subject, remark)}
    return {"picture": (sources.tiling_of(job) if job.request.get("placements") else subject).to_svg()}


def toml(job: Job) -> Json:
    return {"text": sources.packing_of(job).to_toml()}


ACTIONS: dict[str, Action] = {
    "catalog": catalog,
    "open": open_source,
    "set": piece_set,
    "additions": additions,
    "thumbnails": thumbnails,
    "poses": poses,
    "view": view,
    "survey": survey,
    "picture": picture,
    "toml": toml,
}
