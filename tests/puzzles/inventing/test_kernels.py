"""The annealer's own levels, before the ordinary verbs confirm them."""

from random import Random

import pytest
import sliding_oracle

from puzzles.inventing.annealing import Annealer
from puzzles.inventing.arrays import HOLE
from puzzles.inventing.cuts import first_cut
from puzzles.inventing.request import Request


@pytest.mark.parametrize(("lattice", "board"), [("cube", "3x3x4"), ("prism", "3x2x6")])
def test_each_level_is_that_of_a_plain_search(lattice, board):
    request = Request.read(board, lattice, 3, 2)
    annealer, levels = Annealer(request, first_cut(request, Random(1)), 1), set()
    for turn in range(24):
        annealer.take_turn(0.15, turn // 12)
        if not annealer.level:
            continue
        owners = dict(zip(request.board.cells, annealer.chain.knife.trial.tolist(), strict=True))
        pieces = {k: {cell for cell in owners if owners[cell] == k} for k in range(3)}
        assert list(owners.values()).count(HOLE) == 2
        assert all(len(request.lattice.parts(cells)) == 1 for cells in pieces.values())
        assert sliding_oracle.first_separation(request.lattice, list(pieces.values()))[0] == annealer.level
        assert len(sliding_oracle.finest_parts(request.lattice, pieces)) == 3
        levels.add(annealer.level)
    assert max(levels) > 1
