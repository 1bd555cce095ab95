"""MPS, LP and `.ec` files."""

import random
from itertools import product

import pytest

import dlx
from dlx.formats import parse

MPS = """NAME T
ROWS
 N  COST
 E  A
 L  B
COLUMNS
    M1  'MARKER'  'INTORG'
    X  COST  4  A  1
    X  B  2
    Y  COST  3  A  1
    Z  COST  -1  B  1
    M2  'MARKER'  'INTEND'
RHS
    R  A  1  B  2
BOUNDS
 UP BD  X  1
 UP BD  Y  1
 UP BD  Z  1
ENDATA
"""


def lp(rows, objective="minimize x + y", kinds="binary\n x y"):
    return parse(f"{objective}\nsubject to\n{rows}\n{kinds}\nend\n".encode(), "a.lp")


@pytest.mark.parametrize("saved", [MPS.encode(), MPS.replace("\n", "\r\n").encode("utf-8-sig")])
def test_mps(saved):
    assert parse(saved, "a.mps").cheapest(9) == [(2, ("Y", "Z")), (3, ("Y",)), (4, ("X",))]


@pytest.mark.parametrize("seed", range(12))
def test_random_programs_against_every_assignment(seed):
    chance, names = random.Random(seed), "uvwxyz"
    rows = [
        ({name: chance.randint(1, 4) for name in chance.sample(names, 3)}, sign, chance.randint(-1, 12) / 2)
        for sign in chance.choices(["<=", ">=", "="], [3, 2, 1], k=2)
    ]
    costs = {name: chance.randint(1, 9) for name in names}

    def spelt(terms):
        return " + ".join(f"{factor} {name}" for name, factor in terms.items())

    def holds(chosen, terms, sign, bound):
        total = sum(terms.get(name, 0) for name in chosen)
        return {"<=": total <= bound, ">=": total >= bound, "=": total == bound}[sign]

    subsets = ([name for name in marks if name] for marks in product(*((name, "") for name in names)))
    expected = sorted(5 + sum(map(costs.get, each)) for each in subsets if all(holds(each, *r) for r in rows))
    text = "\n".join(f"r{k}: {spelt(terms)} {sign} {bound}" for k, (terms, sign, bound) in enumerate(rows))
    problem = lp(text, f"minimize {spelt(costs)} + 5", f"binary\n {' '.join(names)}")
    assert problem.count() == len(expected)
    assert [cost for cost, _ in problem.cheapest(2)] == expected[:2]


def test_the_best_of_a_model_that_maximizes_is_the_cheapest():
    with pytest.warns(UserWarning, match="maximizes"):
        assert lp("c: x + y <= 1", "maximize 2 x + 3 y").cheapest() == [(-3, ("y",))]


@pytest.mark.parametrize(
    ("read", "cause"),
    [
        (lambda: lp("a: x + y = 1\nb: x - y >= 0"), "row 'b': the coefficient of 'y' is -1"),
        (lambda: lp("a: 1.5 x + y = 1"), "row 'a'.* 1.5"),
        (lambda: lp("a: x + y = 1", kinds="binary\n x"), "column 'y' is not binary"),
        (
            lambda: lp("a: x + y = 1", kinds="general\n x y"),
            "column 'x' is not binary: it goes from 0 to inf",
        ),
        (lambda: lp("a: x + y = 1", "minimize [ x * y ] / 2"), "quadratic"),
        (lambda: lp("a: x + 1e-12 y = 1"), "ignored"),
        (lambda: lp("a: x = 1\na: y = 1"), "name"),
        (lambda: parse(MPS.replace("X  B  2", "X  Q  2").encode(), "a.mps"), "row name"),
        (lambda: parse(MPS[:-30].encode(), "a.mps"), "cut off"),
        (lambda: parse(b"what is this\nend\n", "a.lp"), "cannot read"),
        (lambda: parse(MPS.encode(), "a.mps", max_entries=3), "limit of 3 entries"),
        (lambda: parse(b"s 1 2\ns 1\n", "a.ec"), "p ec 3"),
        (lambda: parse(b"p ec 2\ns 1 3\n", "a.ec"), "line 2: unknown item '3'"),
        (lambda: parse(b"p ec 2\n1 2\n", "a.ec"), "line 2: expected an option"),
        (lambda: parse(b"p ec 2 2\ns 1 2\n", "a.ec"), "promises 2 options"),
    ],
)
def test_refusals(read, cause):
    with pytest.raises(dlx.InputError, match=cause):
        read()


@pytest.mark.parametrize("name", ["a.ec", "a.txt", "<stdin>"])
def test_ec(name):
    assert parse(b"c three items\np ec 3\ns 1\ns 2\nc more\ns 3\ns 1 2\ns 2 3\n", name).count() == 3


@pytest.mark.parametrize("row", ["x + y <= -1", "x + y = 1.5"])
def test_a_row_that_no_sum_fits_is_named_as_the_reason(row):
    text = f"min\n obj: x + z + 1\nst\n c: {row}\nbinary\n x y z\nend\n"
    problem = parse(text.encode(), "f.lp")
    assert problem.count() == 0
    assert problem.explain().proof == "No option covers the item 'c (no sum fits its bounds)'."
