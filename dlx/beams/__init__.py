"""Beam searches: they go forward layer by layer, and keep only the most promising states of each."""
