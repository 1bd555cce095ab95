"""Backtracking as people first write it: a baseline for the engines, and an oracle to test them against."""

from puzzles.naive.backtracker import Backtracker

__all__ = ["Backtracker"]
