"""Families of boards, such as 4×N: the sequence of their counts, and its recurrence."""

from puzzles.families.recurrences import Recurrence as Recurrence, recurrence as recurrence
from puzzles.families.terms import sequence as sequence
