"""Compiled kernels on disk, a file for each key. Whatever goes wrong here only costs a compilation."""

import hashlib
import logging
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from dlx import atomic
from dlx.native.request import MachineCode

_CHECKSUM_BYTES = 32

_seen: set[str] = set()
_notices = iter(["compiling kernels; later runs will find them cached"])


def fetch(key: str) -> MachineCode | None:
    for folder in folders():
        with suppress(OSError):
            content = (folder / key).read_bytes()
            checksum, body = content[:_CHECKSUM_BYTES], content[_CHECKSUM_BYTES:]
            if checksum == _checksum(key, body):
                results, _, binary = body.partition(b"\n")
                return MachineCode(results.decode(), binary)
    return None


def announce_compiling() -> None:
    """Once in a process."""
    for notice in _notices:
        logging.getLogger("dlx").info(notice)


def has_any(package: str) -> bool:
    """Whether a kernel of this package has been compiled, if only for an older version."""
    if package in _seen:
        return True
    prefix = package.replace(".", "_") + "_"
    for folder in folders():
        with suppress(OSError):
            if any(name.startswith(prefix) for name in os.listdir(folder)):
                _seen.add(package)
                return True
    return False


def store(key: str, code: MachineCode) -> None:
    body = code.results.encode() + b"\n" + code.binary
    for folder in folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            with atomic.written(folder / key) as file:
                file.write(_checksum(key, body) + body)
            return


def _checksum(key: str, body: bytes) -> bytes:
    return hashlib.sha256(key.encode() + body).digest()


def folders() -> Iterator[Path]:
    """All are read, and the first that allows it is written."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen, "dlx-kernels")
        return
    yield Path(__file__).parent / "__pycache__" / "kernels"
    from platformdirs import user_cache_path

    personal = user_cache_path("dlx-kernels", appauthor=False, opinion=False)
    if personal.is_absolute():  # it is not for a user without a home
        yield personal
