"""The attempt that refutes a problem by weights on its items."""

from itertools import permutations, product

from oracle import random_case

import dlx
from dlx.portfolio.relaxing import Relaxation
from dlx.protocol import Question, Verb
from dlx.runtime import Refusal
from dlx.runtime.run import Run


def test_the_relaxation_refutes_only_what_has_no_solution():
    refuted = 0
    for seed in range(300):
        case = random_case(seed)
        try:
            list(
                Relaxation(Question(Verb.COUNT, Run({}), subproblem=case.problem().space.subproblem)).steps()
            )
        except Refusal:
            continue
        refuted += 1
        assert not case.solutions()
    assert refuted > 30


def test_bars_of_four_do_not_fill_a_cube_of_ten():
    bars = [
        [tuple(map(sum, zip(at, step, strict=True))) for step in product(*map(range, shape))]
        for shape in set(permutations((1, 1, 4)))
        for at in product(*(range(11 - side) for side in shape))
    ]
    reports = []
    assert dlx.Problem(bars).solve(progress=reports.append) is None and reports[-1].engine == "relaxation"
