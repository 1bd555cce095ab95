"""The name under which a kernel is cached."""

import hashlib
import re
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from dlx.native.request import KernelRequest
from dlx.native.signature import Kind
from dlx.native.sources import sources_of


def key_of(request: KernelRequest) -> str:
    """The module, and a digest of all that the machine code depends on, but not of where files lie."""
    spelled = repr(request._replace(kinds=tuple(map(_spelled, request.kinds))))
    digest = hashlib.sha256(spelled.encode() + digest_of(request.module)).hexdigest()
    return f"{request.module.replace('.', '_')}_{digest[:32]}"


@cache
def _spelled(kind: Kind) -> str:
    """Numpy is slow to print a dtype, and the same few recur."""
    return f"({' '.join(map(_spelled, kind))})" if isinstance(kind, tuple) else repr(kind)


@cache
def digest_of(module: str) -> bytes:
    digest = hashlib.sha256(_versions())
    for name, source in sources_of(module).items():
        digest.update(f"{name} {len(source.text)}\n".encode() + source.text)
    return digest.digest()


@cache
def _versions() -> bytes:
    import llvmlite

    others = sys.implementation.cache_tag, object.__basicsize__, np.__version__, llvmlite.__version__
    return repr((numba_version(), others)).encode()


@cache
def numba_version() -> str:
    numba = find_spec("numba")  # importing it to ask would take longer than most searches
    if numba is None or numba.origin is None:
        raise ModuleNotFoundError("No module named 'numba'", name="numba")
    stated = re.search(rb'"version": "(.*?)"', Path(numba.origin).with_name("_version.py").read_bytes())
    return stated[1].decode() if stated else "of an unknown version"
