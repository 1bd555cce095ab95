"""A set of pieces as words on the command line: `L:2 P "long bar"`, or `-` for no pieces."""

import json
import re
from collections.abc import Sequence
from itertools import groupby

from dlx import InputError
from puzzles.checks import shown

_EMPTY = "-"
_BARE_NAME = r'[^\s:"]+'
_WORD = re.compile(
    rf'(?:(?P<bare>{_BARE_NAME})|(?P<quoted>"(?:[^"\\]|\\.)*"))(?::(?P<copies>[0-9]{{1,7}}))?(?:\s+|\Z)'
)


def spelt_set(names: Sequence[str]) -> str:
    words = []
    for name, same in groupby(names):
        is_plain = re.fullmatch(_BARE_NAME, name) and name.isprintable() and name != _EMPTY
        word = name if is_plain else json.dumps(name, ensure_ascii=not name.isprintable())
        copies = len(list(same))
        words.append(word if copies == 1 else f"{word}:{copies}")
    return " ".join(words) or _EMPTY


def read_set(text: str) -> list[str]:
    """The names, each once for every copy."""
    text = text.strip()
    if text == _EMPTY:
        return []
    names: list[str] = []
    while word := _WORD.match(text):
        try:
            name = word["bare"] or json.loads(word["quoted"])
        except json.JSONDecodeError:
            break
        names += [name] * int(word["copies"] or 1)
        if not (text := text[word.end() :]):
            return names
    raise InputError(f'--set: expected names such as L:2 P "long bar", or - for none, found {shown(text)}')
