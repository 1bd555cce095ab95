"""JSON files: a packing with the keys of a puzzle file, or the two grids of a hole filling."""

import json
from collections import Counter
from collections.abc import Sequence
from difflib import get_close_matches
from typing import Any

from dlx import InputError
from puzzles.checks import shown

GRIDS = ("game_board", "table")


def is_packing(document: dict[str, Any]) -> bool:
    keys = {key.lower() for key in document}
    return bool(keys & {"board", "pieces"}) and not keys.intersection(GRIDS)


def require_ours(document: dict[str, Any]) -> None:
    """Refuse another tool's file, which has none of our keys, even misspelt."""
    if document and not any(
        get_close_matches(key.lower()[:50], (*GRIDS, "board", "pieces")) for key in document
    ):
        raise InputError(
            "this is no puzzle file that dlx reads: a packing has the keys 'board' and 'pieces', "
            f"a hole filling has 'game_board' and 'table', and this has {shown(list(document))}"
        )


def document_of(text: str) -> dict[str, Any]:
    if not text.strip():
        raise InputError("the file is empty")
    try:
        document = json.loads(text, object_pairs_hook=_without_repeats)
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}, column {error.colno}: not JSON: {_cause(error)}") from None
    except RecursionError:
        raise InputError("brackets are nested too deeply; a grid is a list of lists of 0 and 1") from None
    except ValueError:
        raise InputError("a number has thousands of digits; a grid holds only 0 and 1") from None
    if not isinstance(document, dict):
        raise InputError(
            'expected {"board": ..., "pieces": ...} or {"game_board": [...], "table": [...]}, '
            f"found {shown(document)}"
        )
    return document


def _cause(error: json.JSONDecodeError) -> str:
    """Python's wording, unless the slip is a common one that it does not name."""
    before, after = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip()
    if not after:
        return "the text ends too soon; is a ] or } missing?"
    if before.endswith(",") and after[0] in "]}":
        return f"a comma may not come before {after[0]}"
    if after.startswith(("//", "/*", "#")):
        return "comments are not allowed"
    return error.msg[0].lower() + error.msg[1:].removesuffix(" at")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise InputError(f"the key {shown(key)} is given twice")
    return dict(pairs)


def dumps_holes(grids: Sequence[Sequence[Sequence[int]]], moves: str, share: bool) -> str:
    """The text of a file, one row of a grid to a line."""
    entries = []
    for key, grid in zip(GRIDS, grids, strict=True):
        rows = ",\n".join(f"    {json.dumps(row)}" for row in grid)
        entries.append(f'  "{key}": [\n{rows}\n  ]')
    if moves != "one-sided":
        entries.append(f'  "moves": "{moves}"')
    if share:
        entries.append('  "share": true')
    return "{\n" + ",\n".join(entries) + "\n}\n"
