"""Lattices, the shapes that lie on them, and the generated sets of pieces."""
