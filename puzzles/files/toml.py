"""Puzzle files: the keys of a `Packing`, in TOML."""

import tomllib
from collections.abc import Mapping
from functools import partial

from dlx import InputError
from dlx.formats import MAX_ENTRIES
from dlx.limits import waited_for
from puzzles.checks import located
from puzzles.files.reading import OPTIONAL_KEYS, read_document
from puzzles.files.saved_flags import with_saved_flags
from puzzles.geometry.rows import DrawingError
from puzzles.model import Puzzle

_LONG = 100_000  # characters, which take tomllib a tenth of a second
_ONLY_AT_THE_TOP = {"board", *OPTIONAL_KEYS} - {"name", "moves", "colors"}


def parse(text: str, name: str, max_entries: int = MAX_ENTRIES) -> Puzzle:
    with located(name):
        try:
            return read_document(document_of(text), max_entries)
        except DrawingError as error:
            lines = [number for number, line in enumerate(text.split("\n"), 1) if error.line in line]
            if len(lines) == 1:
                raise InputError(f"{error} (line {lines[0]} of the file)") from None
            raise


def document_of(text: str) -> Mapping[str, object]:
    try:
        document = tomllib.loads(text) if len(text) < _LONG else waited_for(partial(tomllib.loads, text))
    except tomllib.TOMLDecodeError as error:
        curly = '; write straight quotes ("), not curly ones' if any(mark in text for mark in "“”‘’") else ""  # noqa: RUF001
        raise InputError(f"not valid TOML: {error}{curly}") from None
    except (RecursionError, ValueError):
        raise InputError("not valid TOML: brackets are nested too deeply, or a number is too long") from None
    for table in ("pieces", "placed"):
        if isinstance(entries := document.get(table), list):
            _refuse_top_keys(entries, table)
    return with_saved_flags(document, text)


def _refuse_top_keys(entries: list[object], table: str) -> None:
    """In TOML, a key that follows a heading such as [[pieces]] belongs to that entry."""
    for entry in entries:
        if isinstance(entry, dict) and (strays := entry.keys() & _ONLY_AT_THE_TOP):
            advice = f"move it above the first [[{table}]]"
            raise InputError(f"{min(strays)!r} stands inside an entry of {table!r}; {advice}")


def dumps(puzzle: Puzzle) -> str:
    from puzzles.files import toml_layout, writing  # most runs write nothing, and need not import tomlkit

    require_writable(puzzle)
    return toml_layout.laid_out(writing.for_people(puzzle))


def require_writable(puzzle: Puzzle) -> None:
    from puzzles.files import writing

    if obstacle := writing.obstacle(puzzle):
        raise InputError(f"a TOML puzzle file cannot hold {obstacle}")
