"""What a request brings: a puzzle, as an example's name, a file's bytes or a draft; and a tiling of it."""

import binascii
from dataclasses import replace

import dlx
from puzzles import Packing, Tiling, examples, formats
from puzzles.checks import integer, keyed, listed, one_of, text
from puzzles.files.reading import with_placed
from puzzles.formats import Subject
from puzzles.tiling import puzzle_of
from puzzles.web.drafts import read_draft, read_placement, table
from puzzles.web.jobs import Job, Json


def subject_of(job: Job) -> Subject:
    source, entries = table(job.request.get("source"), "source"), job.limits.entries
    if "draft" in source:
        subject: Subject = read_draft(table(source["draft"], "draft"), entries)
    else:
        problem = None if source.get("problem") is None else integer(source["problem"], 1)
        subject = formats.parse(*file_of(source), problem=problem, max_entries=entries)
    if (cells := _cell_count(subject)) > job.limits.cells:
        raise dlx.InputError(
            f"{cells:,} cells are over this page's limit of {job.limits.cells:,}; use `dlx solve`"
        )
    return subject


def packing_of(job: Job) -> Packing:
    subject = subject_of(job)
    if not isinstance(subject, Packing):
        raise dlx.InputError("this needs a board and pieces")
    return subject


def file_of(source: Json) -> tuple[bytes, str]:
    """The content and the name of a file. The name is only ever a label: nothing on the disk is opened."""
    if "example" in source:
        example = one_of(source["example"], examples.names())
        return examples.text(example).encode(), examples.file_name(example)
    keys = keyed(source, ("name", "base64"), ("problem",))
    try:
        return binascii.a2b_base64(text(keys["base64"]), strict_mode=True), text(keys["name"])
    except ValueError:
        raise dlx.InputError("a file is sent as its name and its content in base64") from None


def _cell_count(subject: Subject) -> int:
    if isinstance(subject, dlx.Problem):
        return 0
    if isinstance(subject, Packing):
        return len(puzzle_of(subject).board) + sum(len(piece.cells) for piece in puzzle_of(subject).pieces)
    return sum(len(row) for grid in (subject.game_board, subject.table) for row in grid)


def tiling_of(job: Job) -> Tiling:
    """The request's `placements`, each checked against its puzzle."""
    puzzle = puzzle_of(packing_of(job))
    placements = map(read_placement, listed(job.request.get("placements"), "a list of placements"))
    return Tiling(with_placed(replace(puzzle, placed=()), list(placements)).placed, puzzle)
