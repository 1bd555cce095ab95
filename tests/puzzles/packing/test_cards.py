"""Cards of challenges, against all the tilings of their puzzle."""

import pytest
from random_packings import random_packing
from stopping import After

import dlx
import puzzles
from puzzles.geometry.lattices import LATTICES
from puzzles.naive.spots import symmetries


def test_cards_of_random_puzzles():
    dealt = 0
    for seed in range(20):
        packing = random_packing(seed, (7, 10))
        cards, every = (
            packing.challenges(3, seed=seed),
            [set(each.placements) for each in packing.solutions()],
        )
        motions, dealt = list(symmetries(packing.puzzle, "free")), dealt + len(cards)
        for card in cards:
            assert (
                [each for each in every if each >= set(card.placed)]
                == [set(card.solution)]
                != [set(card.placed)]
            )
        classes = {frozenset(frozenset(map(each.apply, card.placed)) for each in motions) for card in cards}
        assert len(classes) == len(cards) and cards == sorted(cards, key=lambda card: card.grade)
    assert dealt > 15


@pytest.fixture(scope="module")
def kanoodle():
    packing = puzzles.load("kanoodle")
    return packing, packing.challenges(8, seed=1)


def test_cards_rise_and_hang_together(kanoodle):
    packing, cards = kanoodle
    assert cards == packing.challenges(8, seed=1) != packing.challenges(8, seed=2)
    assert len({card.grade for card in cards}) == len({card.solution for card in cards}) == 8
    for card in cards:
        empty = [cell for each in set(card.solution) - set(card.placed) for cell in each.cells]
        assert len(LATTICES["square"].parts(empty)) == 1 and packing.given(card.placed).count() == 1


def test_stopped_cards_and_clues_are_still_true(kanoodle):
    packing, (card, *_) = kanoodle
    with pytest.raises(dlx.Stopped) as stop:
        packing.challenges(500, cancel=After(2000))
    assert stop.value.partial and all(packing.given(each.placed).count() == 1 for each in stop.value.partial)
    with pytest.raises(dlx.Stopped) as stop:
        packing.problem.clues(card.solution, cancel=After(6))
    assert packing.problem.given(stop.value.partial).count() == 1


def test_the_solid_of_a_card_can_be_put_together():
    """The cube in the middle can get there only before the shell is closed."""
    cage = "###/###/###\n\n###/#.#/###\n\n###/###/###"
    lid, pot = "###/###/###", "###/###/###\n\n###/#.#/###"
    assert puzzles.Packing("3x3x3", [cage, "#"]).challenges() == []
    cards = puzzles.Packing("3x3x3", [f"{cage}:0..1", f"{lid}:0..1", f"{pot}:0..1", "#"]).challenges()
    assert cards and all(len(card.solution) == 3 for card in cards)


def test_dealing_ends_where_only_flawed_cards_are_left():
    """There are endless ways to lift pieces far apart, and few to lift them side by side."""
    assert len(puzzles.Packing("2x24", "##:any").challenges(60, cancel=After(10**6))) == 60
