"""The frontier engine: counts and samples solutions without visiting them.

It decides the options in the order of a sweep, and keeps only the number of ways to reach each state of the
items that are still open. `schedule` orders the options, `layout` gives the state its bits, `program` turns
steps and their pruning into tables, and `stepper` takes a `layer` through them with the `kernels`.
A big layer goes in `parts`, here or on a `cluster`.

`layered` has the one loop that goes forward, and `tracks` says which layers it keeps. On it stand the plain
`sweep`, the `sampler`, the `finder`, and the sweeps for `totals`, `frequencies` and `prefixes`.
"""
