"""Why a puzzle has no solution, and what a designer wants to know about one that has."""

from puzzles.explain.inquiry import explain
from puzzles.explain.inquiry import why_none as why_none
from puzzles.explain.proofs import disprove as disprove
from puzzles.explain.report import Report as Report

__all__ = ["explain"]
