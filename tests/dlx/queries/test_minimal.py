"""Clues and conflicts are minimal, by brute force."""

from dataclasses import replace

import pytest
from oracle import random_case

import dlx
from dlx.queries import minimal
from dlx.queries.first import first_solution


def test_clues_leave_one_solution_and_none_can_be_spared():
    tried = 0
    for seed in range(150):
        case = random_case(seed)
        problem, every = case.problem(), list(map(set, case.solutions()))
        for solution in every[:2]:
            if any(solution < other for other in every):
                with pytest.raises(dlx.InputError, match="another holds all"):
                    problem.clues(solution)
                continue
            clues, tried = set(problem.clues(solution, seed=seed)), tried + 1
            assert [each for each in every if clues <= each] == [solution]
            assert all(sum(clues - {clue} <= each for each in every) > 1 for clue in clues)
    assert tried > 50


def test_a_conflict_has_no_solution_and_nothing_to_spare():
    def is_solvable(case, items):
        others = [item for item in case.primary if item not in items]
        bounds = case.bounds | {item: (0, case.bounds.get(item, (1, 1))[1]) for item in others}
        return bool(replace(case, bounds=bounds).solutions())

    sizes = set()
    for case in map(random_case, range(300)):
        conflict = case.problem().conflict()
        assert (conflict is None) == bool(case.solutions())
        if conflict is not None:
            sizes.add(len(conflict))
            assert not is_solvable(case, conflict)
            assert all(is_solvable(case, set(conflict) - {item}) for item in conflict)
    assert {1, 2, 3} <= sizes


def test_the_items_of_a_long_conflict_are_found_from_one_another(monkeypatch):
    searches = []
    monkeypatch.setattr(
        minimal, "first_solution", lambda *given: searches.append(1) or first_solution(*given)
    )
    cycle = dlx.Problem([[k, (k + 1) % 301] for k in range(301)])
    assert cycle.conflict() == tuple(range(301)) and len(searches) < 5
