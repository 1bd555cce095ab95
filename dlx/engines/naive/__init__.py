"""Backtracking as people first write it, as a baseline. It takes part only when it is named."""
