"""What is asked of the compiling process, and what it answers."""

from typing import NamedTuple

from dlx.native.signature import Kind
from dlx.native.target import Target

LINKED = "dlx_linked"


class KernelRequest(NamedTuple):
    module: str
    function: str
    constants: tuple[int | bool, ...]
    kinds: tuple[Kind, ...]
    target: Target


class Unavailable(Exception):
    """The quick way to a kernel, by a compiling process and our own linking, does not work here."""


class MachineCode(NamedTuple):
    results: str  # the kind of each, in parentheses if they make a tuple
    binary: bytes  # an object file, whose one function is named by `symbol`


def symbol(key: str) -> str:
    return f"kernel_{key}"


def link_check(key: str) -> str:
    """The name of a word in the object file, which the linker sets to the address of `LINKED`."""
    return f"linked_{key}"
