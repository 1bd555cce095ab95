"""The search algorithms. Importing one of them imports numba."""
