"""The comment in which earlier versions of the page saved what are now the keys `without` and `separable`."""

import re
from typing import Any

from dlx import InputError
from puzzles.checks import shown

_OPENING_COMMENTS = re.compile(r"(?:\s*#.*)*")
_SAVED_WITH = re.compile(r"^[ \t]*# Saved with these (?:flags|cells left open):(.*)", re.MULTILINE)


def keys_in_comment(text: str) -> dict[str, Any]:
    """The keys that such a comment at the top of a TOML file stands for. Most files have none."""
    comments = _OPENING_COMMENTS.match(text)
    words = iter(" ".join(_SAVED_WITH.findall(comments[0] if comments else "")).split())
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
