"""Exact cover: count, enumerate and sample the solutions of a matrix."""

from dlx.errors import InputError, Stopped

__all__ = ["InputError", "Stopped"]
