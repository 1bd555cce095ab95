"""One way from a question to its answer.

The driver alone deals with classes, checkpoints, clusters, limits and progress. A space and a fold know
nothing of those.
"""

from dlx.driver.conflicts import CONFLICTS, Conflict, engines, first_conflict, require_compatible
from dlx.driver.driver import Driver
from dlx.driver.result import Result

__all__ = ["CONFLICTS", "Conflict", "Driver", "Result", "engines", "first_conflict", "require_compatible"]
