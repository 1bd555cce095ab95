"""Opening any file that holds a puzzle or a matrix."""

from __future__ import annotations

import os
import re
from pathlib import PurePath
from typing import TYPE_CHECKING, TypeAlias

import dlx.formats
from dlx import InputError
from dlx.formats import MAX_ENTRIES, UnknownFormat, debris_named, decode, read_bytes
from puzzles import examples
from puzzles.checks import keyed, located
from puzzles.packing import Packing

if TYPE_CHECKING:
    from puzzles.holes import HoleFilling
    from puzzles.model import Puzzle

Subject: TypeAlias = "Packing | HoleFilling | dlx.Problem"

ENDINGS = {".toml": "toml", ".json": "json", ".xmpuzzle": "xmpuzzle", **dlx.formats.ENDINGS}
READ_ENDINGS = ENDINGS | dlx.formats.READ_ENDINGS
FORMATS = tuple(dict.fromkeys(READ_ENDINGS.values()))

_KINDS = (
    "These are read: a puzzle in TOML or JSON, a BurrTools file, Knuth's DLX text, MPS, LP "
    "and a table of 0 and 1. --format NAME forces one, and the drawing of a board goes with --board FILE"
)

_XML = r"\s*<(\?xml|!--|!DOCTYPE|puzzle(\s+\w+=|>))"
_JSON = r'\s*(```\w*\s*)?\{\s*["}]'
_TOML = (
    r"""(?m)^[ \t]*(["']?(board|pieces)["']?(\.\w+)?[ \t\xa0]*=[ \t\xa0]*["'“\[{0-9]"""
    r"""|\[+(board|pieces)\]|\w+ = ["'\[{])"""
)


def load(
    source: str | os.PathLike[str],
    *,
    format: str | None = None,
    problem: int | None = None,
    max_entries: int = MAX_ENTRIES,
) -> Subject:
    """The packing, hole filling or bare matrix in a file, or in the bundled example of that name.

    The format is told from the file's ending, or else from its content. `problem` picks one of a
    BurrTools file's several problems, counting from 1.
    """
    name = os.fspath(source)
    if os.path.exists(name) and not os.path.isdir(name):
        return parse(read_bytes(name), name, format=format, problem=problem, max_entries=max_entries)
    if name.lower() in examples.names():
        text, name = examples.text(name.lower()), examples.file_name(name.lower())
        if name.endswith(".toml") and format is None and problem is None:
            return _from_toml(text, name, max_entries)
        return parse(text.encode(), name, format=format, problem=problem, max_entries=max_entries)
    if os.path.isdir(name):
        raise InputError(f"{name}: this is a folder, not a file")
    from difflib import get_close_matches

    close = get_close_matches(name, examples.names(), n=1)
    advice = f"did you mean {close[0]}?" if close else "`dlx examples` lists them"
    raise InputError(f"{name}: no such file, and no such example ({advice})")


def parse(
    data: bytes,
    name: str,
    *,
    format: str | None = None,
    problem: int | None = None,
    max_entries: int = MAX_ENTRIES,
) -> Subject:
    """As `load`, for the bytes of a file called `name`. No path is opened."""
    format = format_of(data, name) if format is None else _known(format, name)
    if format == "xmpuzzle":
        from puzzles.files import burrtools

        return _packing(burrtools.read(data, name, problem, max_entries), name, max_entries)
    if problem not in (None, 1):
        raise InputError(f"{name}: there is no problem {problem}: a file of this format holds only one")
    if format in ("toml", "json"):
        text = decode(data, name)
        with debris_named(text):
            return (_from_toml if format == "toml" else _from_json)(text, name, max_entries)
    try:
        return dlx.formats.parse(data, name, format, max_entries=max_entries)
    except UnknownFormat as error:
        raise InputError(f"{error.finding}. {_KINDS}") from None


def _from_toml(text: str, name: str, max_entries: int) -> Packing:
    from puzzles.files import toml

    return _packing(toml.parse(text, name, max_entries), name, max_entries)


def _packing(puzzle: Puzzle, name: str, max_entries: int) -> Packing:

    with located(name):
        return Packing.of(puzzle, max_entries)


def _from_json(text: str, name: str, max_entries: int) -> Packing | HoleFilling:
    from puzzles.files import json
    from puzzles.files.reading import read_document
    from puzzles.holes import HoleFilling

    with located(name):
        document = json.document_of(text)
        if not json.is_packing(document):
            json.require_ours(document)
            return HoleFilling(**keyed(document, json.GRIDS, ("moves", "share")))
        puzzle = read_document(document, max_entries)
    return _packing(puzzle, name, max_entries)


def _known(format: str, name: str) -> str:
    if format.lower() not in FORMATS:
        raise InputError(f"{name}: unknown format {format!r}: the formats are {', '.join(FORMATS)}")
    return format.lower()


def _is_packed_xml(data: bytes) -> bool:
    """Damaged data passes, so that the reader can say what is wrong with it."""
    import zlib

    try:
        start = zlib.decompressobj(wbits=31).decompress(data[:100_000], 1000)
    except zlib.error:
        return True
    return not start or re.match(rb"\W*<", start) is not None


def format_of(data: bytes, name: str) -> str | None:
    """The format of a puzzle, or None for anything else, which `dlx` tells apart."""
    ending = PurePath(name).suffix.lower()
    if ending in READ_ENDINGS and ending != ".txt":  # editors add that ending to any text
        return READ_ENDINGS[ending]
    if data.startswith(b"\x1f\x8b"):
        return "xmpuzzle" if _is_packed_xml(data) else None
    try:
        text = decode(data, name)
    except InputError:
        return None
    if re.match(_XML, text) and re.search(r"<puzzle[\s>]", text):
        return "xmpuzzle"
    if text[:14].lower() == "<!doctype html":  # its script may look like TOML
        return None
    if re.match(_JSON, text):
        return "json"
    return "toml" if "=" in text and re.search(_TOML, text[:1_000_000]) else None
