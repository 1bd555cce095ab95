"""An inquiry into a puzzle."""

from dlx import explain
from puzzles.conflicts import PuzzleDriver
from puzzles.explain.report import Report

HINT_SECONDS = 2.0


class Inquiry(explain.Inquiry):
    driver = PuzzleDriver
    report = Report("unknown")
