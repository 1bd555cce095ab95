"""Why a puzzle has no solution, and what a designer wants to know about one that has."""

from puzzles.explain.inquiry import explain, why_none
from puzzles.explain.proofs import disprove
from puzzles.explain.report import Report

__all__ = ["Report", "disprove", "explain", "why_none"]
