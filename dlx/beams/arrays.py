"""What the kernels of the beam for a first solution work on."""

from typing import NamedTuple

from dlx.native.arrays import Array

BORDER = 1024  # the cost of a border between an open cell and one that is not

# The words of a state: these, then a bit for each open cell, and then what is left of each supply.
COST, HASH, BRANCH, CURSOR, OPEN = HEAD = range(5)
# The words of a candidate: the state that it comes from, its move, and what that leads to.
SOURCE, ROOT, ROW, NEW_COST, TIGHT = CANDIDATE = range(5)


class Tries(NamedTuple):
    """For each cell, the moves that cover it, as sorted rows of the steps from that root to the other cells.

    Cells that have the same rows share a trie. All tables are flat, and those by row have `width` columns.
    """

    of_cell: Array
    starts: Array  # where the rows of each trie start
    width: int
    steps: Array
    sizes: Array  # the steps of each row
    shared: Array  # how many of them it has in common with the row before
    skips: Array  # for each step, the next row that does not begin with the same steps up to there
    borders: Array  # for each row, the part of the change in cost that is the same in every state
    near_starts: Array  # for each trie, where its steps start among
    near: Array  # the different steps of each trie


class Cells(NamedTuple):
    degree: int
    beside: Array  # so many neighbours for each cell; a missing one is a cell that is never open
    is_required: Array
    order: Array  # the required cells, and then -1
    keys: Array  # random words, which are added up to hash a state


class Supplies(NamedTuple):
    width: int
    used: Array  # so many supplies for each row, or -1
    word: Array  # of each supply's counter in a state
    shift: Array
    mask: Array
    keys: Array
    rewards: Array  # for using one


class Candidates(NamedTuple):
    capacity: int
    records: Array  # for each, its hash and its score
    moves: Array  # and the words of a CANDIDATE


class Board(NamedTuple):
    """All that the kernels know of a problem, and room for their notes."""

    tries: Tries
    cells: Cells
    supplies: Supplies
    stride: int  # the words of a state
    plenty: int  # a cell with so many moves left is not tight
    penalties: Array  # for a cell with each lesser number
    contacts: Array  # a note for each cell
    sums: Array  # and for each step of a row
    seen: Array  # for each cell, the last check that has looked at it. Cell 0 counts the checks.
