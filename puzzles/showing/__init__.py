"""Showing the search: the methods side by side, and one search step by step."""
