"""Why a puzzle has no solution, and what a designer wants to know about one that has.

This package asks what can be asked of any matrix. Packings and hole fillings add their own questions.
"""

from puzzles.explain.report import Report as Report
from puzzles.explain.subjects import explain, why_none as why_none

__all__ = ["explain"]
