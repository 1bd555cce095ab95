"""Matrices in other tools' files: Knuth's text with its dialects, and tables of 0 and 1."""

from dlx.formats.files import decode, read_bytes, replacing

MAX_ENTRIES = 50_000_000

__all__ = ["MAX_ENTRIES", "decode", "read_bytes", "replacing"]
