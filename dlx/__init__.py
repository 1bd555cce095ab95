"""Exact cover: count, enumerate and sample the solutions of a matrix."""

from dlx.errors import InputError, Stopped
from dlx.formats import read
from dlx.model.description import Amount, Colored
from dlx.model.estimate import Estimate
from dlx.problem import Problem
from dlx.runtime.settings import Progress, Settings

__all__ = [
    "Amount",
    "Colored",
    "Estimate",
    "InputError",
    "Problem",
    "Progress",
    "Settings",
    "Stopped",
    "read",
]
