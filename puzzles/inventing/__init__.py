"""Inventing puzzles: cutting a shape into pieces that go together in only one way."""

from puzzles.inventing.designing import design as design
