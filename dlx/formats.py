"""Matrices in other tools' files: Knuth's text with its dialects, and tables of 0 and 1.

`read_bytes`, `decode` and `replacing` serve the readers and writers of `puzzles` as well.
"""

import os

from dlx.files.recognition import UnknownFormat as UnknownFormat, debris_named as debris_named
from dlx.files.storage import (
    ENDINGS,
    MAX_ENTRIES,
    READ_ENDINGS as READ_ENDINGS,
    PathLike,
    decode,
    read_bytes,
    replacing,
)
from dlx.model.matrix import Task
from dlx.problem import Problem
from dlx.spaces import StatedSpace
from dlx.spaces.statement import Statement

__all__ = ["ENDINGS", "MAX_ENTRIES", "decode", "parse", "read", "read_bytes", "replacing"]


def read(path: PathLike, format: str | None = None, *, max_entries: int = MAX_ENTRIES) -> Problem:
    """The problem in a file. Its `format` (such as dlx, csv or mps) is told from the ending or content."""
    return parse(read_bytes(path), os.fspath(path), format, max_entries=max_entries)


def parse(data: bytes, name: str, format: str | None = None, *, max_entries: int = MAX_ENTRIES) -> Problem:
    """As `read`, for the bytes of a file called `name`."""
    from dlx.files.reading import contents_of

    return Problem.over(StatedSpace(Statement(*contents_of(data, name, format, max_entries)), Task()))
