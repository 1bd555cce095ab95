"""The join engine: tilings by distinct pieces, from a diagram of the board that forgets the pieces.

`board` sorts the items into cells and pieces. `diagram` finds every way to cover the cells, and `halves` cuts
that diagram in two. `joining` matches the sets of pieces of the two halves, for `counting`, `listing` and
`sampling`. See docs/internals/join.md.
"""
