"""Saving and opening a draft that is no puzzle yet, since it lacks its board or its pieces.

A stand-in takes the place of what is missing while the keys are read and written. The file leaves that key
out, so the command line says that it is missing.
"""

from collections.abc import Mapping
from typing import Any

from dlx.formats import decode
from puzzles import formats
from puzzles.checks import located, one_of
from puzzles.files import toml, toml_layout, writing
from puzzles.files.reading import read_document
from puzzles.geometry import LATTICES
from puzzles.model import Puzzle

Keys = Mapping[str, Any]

_NOTHING: Keys = {"board": {"cells": [], "optional": []}, "pieces": []}  # as a draft has it


def missing_from(draft: Keys) -> list[str]:
    return [key for key, nothing in _NOTHING.items() if draft.get(key) == nothing]


def to_toml(draft: Keys, max_entries: int) -> str:
    missing = missing_from(draft)
    puzzle = _with_stand_ins(draft, missing, max_entries)
    keys = {"lattice": puzzle.lattice.name, **writing.for_people(puzzle), **_wrap_of(draft)}
    return toml_layout.laid_out({key: value for key, value in keys.items() if key not in missing})


def draft_in(data: bytes, name: str, max_entries: int) -> Keys | None:
    """The keys of a TOML file that has only a board or only pieces. None for any other file."""
    if formats.format_of(data, name) != "toml":
        return None
    with located(name):
        document = toml.document_of(decode(data, name))
        stated = {key.lower() for key in document}
        if len(missing := [key for key in _NOTHING if key not in stated]) != 1:
            return None
        keys = writing.spelt_out(_with_stand_ins(document, missing, max_entries))
    return {**keys, **_wrap_of(document), **{key: _NOTHING[key] for key in missing}}


def _with_stand_ins(keys: Keys, missing: list[str], max_entries: int) -> Puzzle:
    with located("lattice"):
        cell = {"cells": [LATTICES[one_of(keys.get("lattice", "square"), LATTICES)].first_cell]}
    stand_ins: Keys = {"board": {"board": cell, "wrap": None}, "pieces": {"pieces": [{"shape": cell}]}}
    for key in missing:
        keys = {**keys, **stand_ins[key]}
    return read_document(keys, max_entries)


def _wrap_of(keys: Keys) -> Keys:
    """It is passed on unread, since the edges of a stand-in cannot be joined on every lattice."""
    return {"wrap": keys["wrap"]} if keys.get("wrap") else {}
