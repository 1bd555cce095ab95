"""Refusing a file to write before any work is spent on it."""

import os
import re
import warnings
from collections.abc import Iterable
from pathlib import PurePath

import dlx.formats
from puzzles import formats

MaybePath = str | os.PathLike[str] | None

# Results are written to these too, so only the content of such a file tells that it holds a puzzle.
_SHARED_ENDINGS = (".txt", ".json")
_TELLING_BYTES = 1 << 18
_KEY_OF_A_PUZZLE = rb'(?i)"(board|pieces|game_board)"\s*:'


def ending_of(path: str | None) -> str:
    return PurePath(path or "").suffix.lower()


def check_distinct(sources: Iterable[str], **written: MaybePath) -> None:
    """Refuse to write one of a command's files over another."""
    roles = {_identity(path): "source" for path in sources}
    for role, path in written.items():
        if path is not None and (other := roles.setdefault(_identity(path), role)) != role:
            raise dlx.InputError(f"{path}: the {role} would overwrite the {other}")


def _identity(path: str | os.PathLike[str]) -> object:
    return os.stat(path)[1:3] if os.path.exists(path) else os.path.realpath(path)  # inode and device


def check_results(path: str | None, sources: Iterable[str] = (), checkpoint: MaybePath = None) -> None:
    """Refuse a path that cannot take results, or where they would take the place of a puzzle."""
    check_distinct(sources, checkpoint=checkpoint, output=path)
    if path is None:
        return
    check_writable(path)
    ending = ending_of(path)
    if ending in formats.READ_ENDINGS and ending not in _SHARED_ENDINGS:
        raise dlx.InputError(
            f"{path}: a {ending} file holds a puzzle or a matrix, which only `dlx export` writes. "
            "Results go to a file such as .txt, .jsonl or .png"
        )
    if os.path.isfile(path) and os.access(path, os.R_OK) and _holds_puzzle(path):
        raise dlx.InputError(f"{path}: this file holds a puzzle, which would be lost; name another file")


def _holds_puzzle(path: str) -> bool:
    with open(path, "rb") as file:
        start = file.read(_TELLING_BYTES)
    if len(start) == _TELLING_BYTES:
        start = start[: start.rfind(b"\n")]
    found = formats.format_of(start, "")
    if found == "json":  # as our own JSON lines are. Without its zeros, UTF-16 reads as ASCII.
        return re.search(_KEY_OF_A_PUZZLE, start.replace(b"\0", b"")) is not None
    return found is not None or _is_knuths_text(start)


def _is_knuths_text(data: bytes) -> bool:
    if len(set(data.splitlines()) - {b""}) < 3:  # a drawing of upright bars reads as items and options
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            dlx.formats.parse(data, "", "dlx")
    except dlx.InputError:
        return False
    return True


def check_writable(path: str) -> None:
    folder = os.path.dirname(path) or "."
    if not path or os.path.isdir(path):
        raise dlx.InputError(f"{path}: cannot be written: it is a folder")
    if not os.path.isdir(folder):
        raise dlx.InputError(f"{path}: cannot be written: there is no folder {folder}")
    if not os.access(path if os.path.exists(path) else folder, os.W_OK):
        raise dlx.InputError(f"{path}: cannot be written: permission denied")
