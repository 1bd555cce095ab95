"""The naive engine, against every subset of the options."""

from oracle import classes, random_case, symmetric_case

import dlx


def test_random_matrices():
    for seed in range(60):
        case = random_case(seed)
        assert sorted(case.problem().solutions(engine="naive")) == case.solutions(), seed
        assert case.problem().count(engine="naive") == len(case.solutions()), seed


def test_classes():
    for seed in range(10):
        case = symmetric_case(seed)
        expected = len(classes(case, case.solutions()))
        assert case.problem().count("symmetry", engine="naive") == expected, seed
        assert len(list(case.problem().solutions(up_to="symmetry", engine="naive"))) == expected, seed


def test_its_nodes_are_the_sets_of_options_that_do_not_clash():
    reports = []
    dlx.Problem(["a", "b", "ab"]).count(engine="naive", progress=reports.append)
    assert reports[-1].nodes == 4
