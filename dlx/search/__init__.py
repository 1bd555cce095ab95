"""What the depth-first searches share. The names here are all that it takes to make a new kind of one."""

from dlx.search.attempt import TreeSearch
from dlx.search.cursor import Cursor
from dlx.search.forecast import Forecast, expected_work
from dlx.search.method import Method
from dlx.search.planning import successive_halving
from dlx.search.tree_estimate import TreeEstimate

__all__ = [
    "Cursor",
    "Forecast",
    "Method",
    "TreeEstimate",
    "TreeSearch",
    "expected_work",
    "successive_halving",
]
