"""A local search for a first solution, which repairs the broken bounds one at a time."""
