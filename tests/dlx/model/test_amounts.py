"""Options that count several times toward an item, under every engine and verb, against every subset."""

import random
from collections import Counter
from contextlib import nullcontext, suppress
from functools import cache
from itertools import combinations

import pytest

import dlx
from dlx import Amount, Colored
from dlx.engines.registry import NAMES
from dlx.runtime import Refusal

SEEDS = range(24)


@cache
def case(seed):
    """Options and bounds. Exchanging the items 0 and 1 is a symmetry."""
    chance = random.Random(seed)
    scale = chance.choice([3, 3, 9, 300, 10**8])
    options = []
    for _ in range(chance.randint(2, 5)):
        items = chance.sample(range(4), chance.randint(1, 3))
        amounts = {item: chance.choice([1, chance.randint(1, scale)]) for item in items}
        color = [Colored("x", chance.randrange(2))] * (seed % 2 and chance.random() < 0.5)
        for image in (0, 1, 2, 3), (1, 0, 2, 3):
            options.append([Amount(image[item], k) for item, k in amounts.items()] + color)
    some = totals(option for option in options if chance.random() < 0.5)
    bounds = {}
    for item in 0, 2, 3:
        total = some[item]
        bounds[item] = chance.choice(
            [(total, total), (0, total), (total, None), (total // 2, total + 1), (1, 1)]
        )
    return options, {**bounds, 1: bounds[0]}


def totals(options):
    return sum(
        (Counter({e.item: e.k for e in option if isinstance(e, Amount)}) for option in options), Counter()
    )


def solutions(options, bounds):
    subsets = (each for size in range(len(options) + 1) for each in combinations(range(len(options)), size))
    found = []
    for subset in subsets:
        total = totals(options[k] for k in subset)
        colors = {entry for k in subset for entry in options[k] if isinstance(entry, Colored)}
        within = (low <= total[i] and (high is None or total[i] <= high) for i, (low, high) in bounds.items())
        if len(colors) <= 1 and all(within):
            found.append(subset)
    return sorted(found)


@cache
def solved(seed):
    options, bounds = case(seed)
    costs = [random.Random(seed * 99 + k).randint(0, 20) for k in range(len(options))]
    problem = dlx.Problem(options, range(4), ["x"], bounds, costs, symmetries=[{0: 1, 1: 0}])
    return problem, solutions(options, bounds), costs


@pytest.mark.parametrize("engine", [*NAMES, "naive"])
def test_every_engine(engine, tune):
    tune(first_try=0)
    answered = 0
    for seed in SEEDS:
        problem, expected, _ = solved(seed)
        with suppress(Refusal):
            assert problem.count(engine=engine) == len(expected), seed
            assert problem.solve(engine=engine) in (expected or [None]), seed
            if engine not in ("cached", "planar"):
                assert sorted(problem.solutions(engine=engine)) == expected, seed
            answered += 1
    assert answered >= {"planar": 0, "sat": 8, "scan": 12, "join": 10}.get(engine, len(SEEDS))


@pytest.mark.parametrize("engine", ["auto", "links"])
def test_cheapest(engine):
    for seed in SEEDS:
        problem, expected, costs = solved(seed)
        ranking = sorted(sum(costs[k] for k in each) for each in expected)
        assert [cost for cost, _ in problem.cheapest(3, engine=engine)] == ranking[:3], seed


def test_the_other_verbs():
    for seed in SEEDS:
        problem, expected, costs = solved(seed)
        assert problem.count_by(costs) == Counter(sum(costs[k] for k in each) for each in expected), seed
        assert +Counter(problem.frequencies()) == Counter(k for each in expected for k in each), seed
        assert problem.count_each([[0]]) == [sum(0 in each for each in expected)], seed
        assert set(problem.sample(3, seed)) <= set(expected), seed
        images = problem.space.statement.prepared.generators[0].options
        classes = {min(each, tuple(sorted(images[list(each)].tolist()))) for each in expected}
        assert problem.count("symmetry") == len(classes), seed
        for subset in combinations(problem.options, 2):
            with nullcontext() if subset in expected else pytest.raises(dlx.InputError):
                problem.check(subset)


def test_a_conflict_is_minimal():
    for seed in range(4 * len(SEEDS)):
        options, bounds = case(seed)
        conflict = dlx.Problem(options, range(4), ["x"], bounds).conflict()

        def is_solvable(needed, options=options, bounds=bounds):
            return solutions(options, {i: (low * (i in needed), high) for i, (low, high) in bounds.items()})

        if conflict is not None:
            assert not is_solvable(conflict), seed
            assert all(is_solvable(set(conflict) - {item}) for item in conflict), seed


@pytest.mark.filterwarnings("ignore:option")
def test_a_file_keeps_the_amounts(tmp_path):
    for seed in SEEDS:
        problem, expected, _ = solved(seed)
        problem.write(tmp_path / "a.dlx")
        assert sorted(dlx.read(tmp_path / "a.dlx").solutions()) == expected, seed
    lookalike = dlx.Problem([[Amount("a", 2)], ["a=2"], ["a=2"]], bounds={"a": 2})
    lookalike.write(tmp_path / "b.dlx")
    assert dlx.read(tmp_path / "b.dlx").count() == 2
    with pytest.raises(dlx.InputError, match="cannot hold amounts"):
        dlx.Problem([[Amount("a", 2)], ["a"]]).write(tmp_path / "a.csv")


def test_a_whole_name_comes_before_an_amount():
    problem = dlx.formats.parse(b"3|a a=2\na=2\na=3\na=1\n", "a.dlx")
    assert list(problem.options.values()) == [("a=2",), (Amount("a", 3),), ("a",)]


@pytest.mark.parametrize(
    ("word", "cause"),
    [("a=0", "bad amount"), ("a=x", "bad amount"), ("x=2", "secondary"), ("b=2", "unknown")],
)
def test_bad_amounts_in_a_file(word, cause):
    with pytest.raises(dlx.InputError, match=f"line 2: .*{cause}"):
        dlx.formats.parse(f"a c | x\nc {word}\n".encode(), "a.dlx")


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (Amount("a", 0), "amount of 'a'"),
        (Amount("a", 1.5), "amount of 'a'"),
        (Amount("a", 10**30), "limit"),
        (Amount("x", 2), "not primary"),
        (Amount(Colored("x", 1), 2), "plain item"),
    ],
)
def test_bad_amounts(entry, cause):
    with pytest.raises(dlx.InputError, match=cause):
        dlx.Problem([["b", entry]], ["a", "b"], ["x"])


def test_a_symmetry_must_keep_the_amounts():
    with pytest.raises(dlx.InputError, match="not an option"):
        dlx.Problem(
            [[Amount("a", 2), "b"], ["a", "c"], ["b"], ["b"]],
            bounds={"a": 2, "b": 2},
            symmetries=[{"a": "b", "b": "a"}],
        )


def test_a_checkpoint_knows_the_amounts(tmp_path):
    def count(*amounts):
        return dlx.Problem([[Amount("a", k)] for k in amounts], bounds={"a": 4}).count(
            checkpoint=tmp_path / "c"
        )

    assert count(1, 2, 3) == count(1, 2, 3) == 1
    with pytest.raises(dlx.InputError):
        count(2, 2, 2)
