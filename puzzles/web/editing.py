"""What the page asks for without a search: files, and pictures of what is being edited."""

from dataclasses import replace

import dlx
from puzzles import HoleFilling, Packing, examples, formats, render
from puzzles.checks import integer, table, text
from puzzles.compile.group import turning_called
from puzzles.compile.rules import RULES
from puzzles.files import burrtools, writing
from puzzles.geometry import LATTICES, Lattice, Shape, sets
from puzzles.geometry.colors import LETTERS
from puzzles.model import MOTIONS, Puzzle
from puzzles.render import palette, panels_of
from puzzles.render.parts import clickable_page
from puzzles.web import offers, sources, unfinished
from puzzles.web.jobs import Action, Job, Json
from puzzles.web.wording import for_the_page

CANVAS = (24, 64, 128)  # the editor's layers, rows and columns, in coordinates
MOST_PIECES = 500  # different ones, in the editor


def catalog(job: Job) -> Json:
    """What the page needs to know before it can start."""
    return {
        "examples": [{"name": name, "title": examples.title(name)} for name in examples.names()],
        "lattices": {name: _lattice(lattice) for name, lattice in LATTICES.items()},
        "colors": list(map(_color, LETTERS)),
        "canvas": CANVAS,
        "mostPieces": MOST_PIECES,
        "mostBytes": job.limits.request_bytes // 2,  # of a file: base64 and the rest of a request need room
    }


def _color(letter: str) -> Json:
    """Unless it `isFixed`, the hue of a letter depends on the other colors of a puzzle."""
    return {"letter": letter, "hue": palette.hues(letter)[letter], "isFixed": letter in palette.HUES}


def _lattice(lattice: Lattice) -> Json:
    return {
        "dimensions": lattice.dimensions,
        "pitch": lattice.pitch,
        "unit": lattice.unit,
        "corners": [kind.corners for kind in lattice.kinds],
        "moves": lattice.usual_moves,
        "sets": sets.names(lattice.name),
        "pattern": lattice.pattern.tolist(),
        "rise": lattice.rise,
        "balls": lattice.balls,
        "slides": bool(lattice.slides),
        "rules": [name for name, rule in RULES.items() if not rule.lacks(lattice)],
        "motions": [name for name in MOTIONS if turning_called(lattice, name) is not None],
        "firstCell": lattice.first_cell,
        "square": [lattice.basis[0][0], lattice.basis[1][1]] if lattice.hub else None,  # its rows and columns
        "bars": lattice.has_bars,
    }


def open_source(job: Job) -> Json:
    """A file's `keys`, to edit; or what it holds that cannot be edited; or its problems, to choose from."""
    source = sources.source_of(job)
    titles = _problems(source)
    if source.get("problem") is None and len(titles) > 1:
        return {"problems": titles}
    keys = unfinished.draft_in(*sources.file_of(source), job.limits.entries)
    opened = {"keys": keys} if keys else _opened(sources.subject_of(job))
    return {**opened, "problemTitles": titles, "warnings": list(map(for_the_page, job.warnings))}


def _opened(subject: formats.Subject) -> Json:
    if isinstance(subject, dlx.Problem):
        items = f"{len(subject.primary):,} primary and {len(subject.secondary):,} secondary items"
        return {
            "kind": "matrix",
            "about": f"An exact-cover matrix: {len(subject.options):,} options, {items}.",
        }
    if isinstance(subject, HoleFilling):
        return {"kind": "holes", "about": "Hole filling: the table's pieces fill as many cells as they can."}
    puzzle = subject.puzzle
    if _can_be_edited(puzzle):
        return {"keys": writing.spelt_out(puzzle)}
    about = "The editor cannot hold this puzzle's colors, limit on holes or size, so it is solved as it is."
    return {"kind": "packing", "about": about, "separable": puzzle.separable}


def _can_be_edited(puzzle: Puzzle) -> bool:
    shapes = [puzzle.whole_board, *(piece.shape for piece in puzzle.pieces)]
    has_own_hues = puzzle.hues and any(shape.colors for shape in shapes)
    if has_own_hues or writing.obstacle(puzzle) or len(puzzle.pieces) > MOST_PIECES:
        return False
    return all(map(_fits_canvas, shapes))


def _fits_canvas(shape: Shape) -> bool:
    cells = shape.moved_to(shape.lattice.with_phase(0))
    return bool(cells.min() >= 0 and (cells < CANVAS[-shape.lattice.dimensions :]).all())


def _problems(source: Json) -> list[str]:
    data, name = sources.file_of(source)
    titles = burrtools.problems(data, name) if formats.format_of(data, name) == "xmpuzzle" else []
    return [title.strip() or f"Problem {number}" for number, title in enumerate(titles, 1)]


def survey(job: Job) -> Json:
    """The puzzle before any search: a picture of its board, and what the page can offer for it.

    On request there is a picture of its `pieces` too. The first `cardPieces` that are laid are marked.
    """
    subject = sources.subject_of(job)
    refusals = offers.refusals(subject, is_editable="keys" in sources.source_of(job))
    if not isinstance(subject, Packing):
        return {
            "picture": None if isinstance(subject, dlx.Problem) else subject.to_svg(),
            "refusals": refusals,
        }
    board, *loose = panels_of(subject)
    puzzle, of_card = subject.puzzle, range(integer(job.request.get("cardPieces", 0), 0))
    return {
        "picture": render.clickable(replace(board, fixed=of_card)),
        "pieces": render.Sheet(loose).to_svg() if job.request.get("pieces") and loose[0].placements else None,
        "hues": board.hues,
        "goal": puzzle.goal,
        "laid": len(puzzle.placed),
        "slides": puzzle.can_be_taken_apart,
        "refusals": refusals,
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
    draft = table(sources.source_of(job).get("keys", {}), "the keys")
    if unfinished.missing_from(draft):
        return {"text": unfinished.to_toml(draft, job.limits.entries)}
    return {"text": sources.packing_of(job).to_toml()}


ACTIONS: dict[str, Action] = {
    "catalog": catalog,
    "open": open_source,
    "survey": survey,
    "picture": picture,
    "toml": toml,
}
