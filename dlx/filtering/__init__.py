"""Counting and listing the solutions that pass a test, which may take microseconds or hours for each."""
