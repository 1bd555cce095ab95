"""The comment in which earlier versions of the page saved what are now the keys `without` and `separable`."""

import re
from typing import Any

from dlx import InputError
from puzzles.checks import shown

_OPENING_COMMENTS = re.compile(r"(?:\s*#.*)*")
_SAVED_WITH = re.compile(r"^[ \t]*# Saved with these (?:flags|cells left open):(.*)", re.MULTILINE)
_NONE_OPEN = "# Saved with no cell left open"


def with_saved_flags(document: dict[str, Any], text: str) -> dict[str, Any]:
    """The keys of a TOML file, and those that such a comment at its top stands for. Most files have none."""
    opening = _OPENING_COMMENTS.match(text)
    comments = opening[0] if opening else ""
    saved = _keys_of(" ".join(_SAVED_WITH.findall(comments)))
    stated = {key.lower() for key in document}
    if twice := stated.intersection(saved):
        raise InputError(
            f"{min(twice)!r} is both a key and a flag in the comment '# Saved with'; delete the flag"
        )
    if _NONE_OPEN in comments and "without" not in stated:
        saved.setdefault("without", [])
    return document | saved


def _keys_of(flags: str) -> dict[str, Any]:
    words = iter(flags.split())
    keys: dict[str, Any] = {}
    for word in words:
        if word == "--separable":
            keys["separable"] = True
        elif word == "--without" and (cell := next(words, None)):
            if cell not in keys.setdefault("without", []):  # two open cells could have one label
                keys["without"].append(cell)
        else:
            raise InputError(
                f"the comment '# Saved with' has {shown(word)}, but may hold only --without CELL and "
                "--separable; write keys in its place"
            )
    return keys
