"""A file that takes results as they are found."""

import os
from contextlib import ExitStack, suppress
from typing import BinaryIO, Self

from dlx.formats import replacing

_CHUNK_CHARACTERS = 1 << 16


class GrowingFile:
    """A text file of whole records. However the search ends, the file gets the records so far.

    If the path is taken, they gather in a draft, which replaces the old file at the end. So the old file
    survives a full disk, and a search that finds nothing. A `resumable` file must keep step with its
    checkpoint: it replaces the old one at the first flush, and every flush reaches the disk.
    """

    def __init__(self, path: str, *, resumable: bool = False) -> None:
        self._path, self._resumable = path, resumable
        self._pending: list[str] = []
        self._pending_characters = 0
        self._draft: BinaryIO | None = None
        self._closing = ExitStack()
        self._is_in_place = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.flush()
        self._closing.close()

    def resume_after(self, length: int) -> None:
        """Keep the first `length` bytes of the file that is there, and go on from those."""
        os.truncate(self._path, length)
        self._is_in_place = True

    def write(self, record: str) -> None:
        self._pending.append(record)
        self._pending_characters += len(record)
        if self._pending_characters >= _CHUNK_CHARACTERS:
            self.flush()

    def flush(self) -> None:
        if not self._pending:
            return
        chunk = "".join(self._pending).encode()
        self._pending, self._pending_characters = [], 0
        if self._is_in_place:
            self._append(chunk)
            return
        self._add_to_draft(chunk)
        if self._resumable or not os.path.exists(self._path):
            self._closing.close()
            self._is_in_place = True

    def _add_to_draft(self, chunk: bytes) -> None:
        if self._draft is None:
            self._draft = self._closing.enter_context(replacing(self._path))
        try:
            self._draft.write(chunk)
            self._draft.flush()
        except OSError:
            with self._closing:  # an error within the block discards the draft
                raise

    def _append(self, chunk: bytes) -> None:
        length = os.path.getsize(self._path)
        try:
            with open(self._path, "ab") as file:
                file.write(chunk)
                file.flush()
                if self._resumable:
                    os.fsync(file.fileno())
        except OSError as error:
            with suppress(OSError):
                os.truncate(self._path, length)  # half a number would pass for a whole one
            error.filename = self._path
            raise
