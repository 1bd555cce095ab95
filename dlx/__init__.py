"""Exact cover: count, enumerate and sample the solutions of a matrix."""

from dlx.description import Colored
from dlx.errors import InputError, Stopped
from dlx.formats import read
from dlx.problem import Problem
from dlx.search.run import Estimate, Progress, Settings

__all__ = ["Colored", "Estimate", "InputError", "Problem", "Progress", "Settings", "Stopped", "read"]
