"""Bytes from files, text from bytes, and writes that cannot leave half a file."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from dlx import atomic, limits
from dlx.errors import InputError

PathLike = str | os.PathLike[str]

MAX_BYTES = 2**31
MAX_ENTRIES = 50_000_000

ENDINGS = {
    ".dlx": "dlx",
    ".xc": "dlx",
    ".xcc": "dlx",
    ".mcc": "dlx",
    ".txt": "dlx",
    ".csv": "csv",
    ".tsv": "tsv",
    ".npy": "npy",
}
READ_ENDINGS = {**ENDINGS, ".ec": "ec", ".mps": "mps", ".lp": "lp"}  # those three are not written
DELIMITERS = {"csv": ",", "tsv": "\t"}

# What Notepad, PowerShell and Excel write in the West, and the other common code pages of Windows.
_WESTERN = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_WORLDWIDE = (*_WESTERN, "cp1250", "cp1251", "cp932", "cp949", "gb18030")
_NOT_IN_TEXT = bytes(range(9)).decode()


def read_bytes(source: PathLike | BinaryIO) -> bytes:
    """All that a file or an open binary stream holds."""
    if not isinstance(source, str | os.PathLike):
        return _read_within_limit(source, "the input")
    try:
        with open(source, "rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_BYTES:
                raise _too_big(os.fspath(source))
            return _read_within_limit(file, os.fspath(source))
    except OSError as error:
        raise InputError(f"{source}: cannot be read: {error.strerror or error}") from None


def _read_within_limit(file: BinaryIO, name: str) -> bytes:
    chunks, size = [], 0
    while chunk := _next_chunk(file):
        chunks.append(chunk)
        size += len(chunk)
        if size > MAX_BYTES:
            raise _too_big(name)
    return b"".join(chunks)


def _next_chunk(file: BinaryIO) -> bytes:
    """What has arrived. A pipe may stay silent for long, so the wait for it obeys the limits."""
    limits.check()
    if not isinstance(file, io.BufferedReader) or file.seekable():
        return file.read(2**24)
    import select

    try:
        while not select.select([file], [], [], 0.05)[0]:
            limits.check()
    except (OSError, ValueError):  # Windows cannot wait for a pipe in this way
        return limits.waited_for(lambda: file.read1(2**20), daemon=False)
    return file.read1(2**20)


def _too_big(name: str) -> InputError:
    return InputError(f"{name}: larger than the limit of {MAX_BYTES >> 30} GiB for a file")


def decode(data: bytes, name: str, *, has_words: bool = True) -> str:
    """The text in `data`, with every line ended by "\\n". `name` is the file's, for messages.

    A code page is told by its words. Without any, as in a drawing, '··' would pass for a Korean letter.
    """
    import chardet  # it takes 0.1 s to load, which a bundled example is spared

    candidates = _WORLDWIDE if has_words else _WESTERN
    encoding = chardet.detect(data, max_bytes=MAX_BYTES, include_encodings=candidates)["encoding"] or "utf-8"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        raise InputError(f"{name}: byte {error.start + 1}: not {encoding} text; save it as UTF-8") from None
    # Files that were joined have marks in the middle, and DOS programs end a file with Ctrl-Z.
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    for line_end in ("\r\r\n", "\r\n", "\r"):
        text = text.replace(line_end, "\n")
    if places := [place for place in map(text.find, _NOT_IN_TEXT) if place >= 0]:
        line, byte = text.count("\n", 0, min(places)) + 1, ord(text[min(places)])
        raise InputError(f"{name}: line {line}: not a text file (it has the byte {byte:#04x})")
    return text


def blocks_of_lines(text: str) -> Iterator[str]:
    """The text in parts of whole lines, which a line end would join again. The limits hold between them."""
    start, size = 0, 1 << 10  # small at first, for those who want only the first lines
    while (end := text.find("\n", start + size)) >= 0:
        yield text[start:end]
        limits.check()
        start, size = end + 1, min(2 * size, 1 << 17)
    yield text[start:]


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` if the block ends well, and otherwise vanishes."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device must stay what it is
            with open(path, "wb") as file:
                yield file
        else:
            with atomic.written(path) as draft:
                yield draft
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from None


def too_many_entries(place: str, max_entries: int) -> InputError:
    return InputError(f"{place}: the matrix is past the limit of {max_entries} entries (see --max-entries)")
