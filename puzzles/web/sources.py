"""What a request brings: a puzzle, as the keys of a puzzle file, an example's name or a file's bytes."""

import binascii
from dataclasses import replace

import dlx
from puzzles import Packing, Tiling, examples, formats
from puzzles.checks import boolean, integer, keyed, listed, one_of, table, text
from puzzles.files.reading import read_document, with_placed
from puzzles.formats import Subject
from puzzles.web.jobs import Job, Json


def subject_of(job: Job) -> Subject:
    source, entries = source_of(job), job.limits.entries
    if "keys" in source:
        subject: Subject = Packing.of(read_document(table(source["keys"], "the keys"), entries), entries)
    else:
        subject = _from_file(source, entries)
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


def source_of(job: Job) -> Json:
    return table(job.request.get("source"), "the source")


def _from_file(source: Json, max_entries: int) -> Subject:
    """The page cannot edit it, but may pick one of its problems, and overrule its key `separable`."""
    problem = None if source.get("problem") is None else integer(source["problem"], 1)
    subject = formats.parse(*file_of(source), problem=problem, max_entries=max_entries)
    if isinstance(subject, Packing) and "separable" in source:
        return Packing.of(replace(subject.puzzle, separable=boolean(source["separable"])), max_entries)
    return subject


def file_of(source: Json) -> tuple[bytes, str]:
    """The content and the name of a file. The name is only ever a label: nothing on the disk is opened."""
    if "example" in source:
        example = one_of(source["example"], examples.names())
        return examples.text(example).encode(), examples.file_name(example)
    keys = keyed(source, ("name", "base64"), ("problem", "separable"))
    try:
        return binascii.a2b_base64(text(keys["base64"]), strict_mode=True), text(keys["name"])
    except ValueError:
        raise dlx.InputError("a file is sent as its name and its content in base64") from None


def _cell_count(subject: Subject) -> int:
    if isinstance(subject, dlx.Problem):
        return 0
    if isinstance(subject, Packing):
        puzzle = subject.puzzle
        return len(puzzle.whole_board) + sum(len(piece.cells) for piece in puzzle.pieces)
    return sum(len(row) for grid in (subject.game_board, subject.table) for row in grid)


def tiling_of(job: Job) -> Tiling:
    """The request's `placements`, each checked against its puzzle."""
    puzzle = packing_of(job).puzzle
    placements = listed(job.request.get("placements"), "a list of placements")
    return Tiling(with_placed(replace(puzzle, placed=()), placements).placed, puzzle)
