"""A short name for all that a puzzle states, which is the same in every process."""

import hashlib
from collections.abc import Mapping, Set
from dataclasses import Field, fields, is_dataclass

import numpy as np

from puzzles.geometry import Lattice
from puzzles.model.puzzle import Puzzle


def digest_of(puzzle: Puzzle) -> str:
    return hashlib.sha256(repr(_plain(puzzle)).encode()).hexdigest()


def _plain(value: object) -> object:
    """Lists in place of all else, since an array prints only in part, and a set in any order."""
    if isinstance(value, Lattice):
        return value.name, value.phase
    if is_dataclass(value):
        # Without those at their defaults, so that a field can be added and checkpoints still resume.
        stated = (field.name for field in fields(value) if not _is_default(value, field))
        return [(name, _plain(getattr(value, name))) for name in stated]
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, Mapping | Set):
        members = value.items() if isinstance(value, Mapping) else value
        return sorted(repr(_plain(member)) for member in members)
    return list(map(_plain, value)) if isinstance(value, tuple | list) else value


def _is_default(owner: object, field: Field[object]) -> bool:
    value = getattr(owner, field.name)
    return type(value) is type(field.default) and value == field.default
