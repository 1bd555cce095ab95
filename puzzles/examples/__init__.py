"""The bundled puzzles. Each is a file beside this one, and goes by that file's name without the ending."""

import tomllib
from functools import cache
from typing import TYPE_CHECKING

from puzzles.checks import located, one_of

if TYPE_CHECKING:
    from importlib.resources.abc import Traversable


def _folder() -> "Traversable":
    from importlib import resources  # slow to import, and not needed for a user's own file

    return resources.files(__name__)


@cache
def _file_names() -> dict[str, str]:
    found = sorted(file.name for file in _folder().iterdir() if file.name.endswith((".toml", ".json")))
    return {name.rpartition(".")[0]: name for name in found}


def names() -> list[str]:
    return sorted(_file_names())


def file_name(name: str) -> str:
    with located("example"):
        return _file_names()[one_of(name, _file_names())]


def text(name: str) -> str:
    return _folder().joinpath(file_name(name)).read_text(encoding="utf-8")


def title(name: str) -> str:
    if file_name(name).endswith(".json"):
        return "Fill the holes of a board with the pieces on a table"
    return str(tomllib.loads(text(name))["name"])
