"""What the project's modules held when they were imported, to tell whether an upgrade has come since."""

import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

STARTED_AT = time.time()

_contents: dict[str, int] = {}  # a hash for each file


class _Observer:
    """It sees each import, and leaves it to the usual finders."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> None:
        if path and name.startswith(("dlx.", "puzzles.")):
            stem = os.path.join(next(iter(path)), name.rpartition(".")[2])
            for file in stem + ".py", os.path.join(stem, "__init__.py"):
                if (content := _content(file)) is not None:
                    _contents.setdefault(file, content)
                    return


def changed_file() -> str | None:
    """One that no longer holds what was imported from it."""
    return next((file for file, content in list(_contents.items()) if _content(file) != content), None)


def _content(file: str) -> int | None:
    with suppress(OSError), open(file, "rb", buffering=0) as source:
        return hash(source.read())
    return None


sys.meta_path.insert(0, _Observer())
