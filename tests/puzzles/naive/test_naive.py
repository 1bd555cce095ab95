import threading
from functools import cache
from itertools import product

import pytest
from random_packings import as_sets, random_packing

import dlx
from puzzles import Packing
from puzzles.naive import Backtracker

SWITCHES = [{"memo": memo, "skip_symmetric": skip} for memo, skip in product((False, True), repeat=2)]
ENGINES = ["auto", "links", "bits", "scan", "frontier"]


def nodes(packing, **switches):
    backtracker = Backtracker(packing, **switches)
    backtracker.count()
    return backtracker.nodes


@pytest.mark.parametrize("switches", SWITCHES)
@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"board": "2x8", "pieces": "dominoes:any"}, 34),  # Fibonacci
        ({"board": "3x4", "pieces": "dominoes:6"}, 11),  # OEIS A001835
        ({"board": "2x2x2", "pieces": "dominoes:4"}, 9),  # the perfect matchings of a cube
        ({"board": "3x3", "pieces": "monominoes:2..3", "goal": "fit"}, 36 + 84),
        ({"board": "1x7", "pieces": "dominoes:9", "goal": "most"}, 4),
        ({"board": "##?", "pieces": ["#:0..1", "##"]}, 3),
        ({"board": "2x2", "pieces": "###", "goal": "most"}, 1),
    ],
)
def test_known_counts(keys, expected, switches):
    assert Backtracker(Packing(**keys), **switches).count() == expected


@pytest.mark.parametrize("seed", range(0, 160, 20))
def test_the_improvements_change_no_answer(seed):
    for packing in map(random_packing, range(seed, seed + 20)):
        plain = as_sets(Backtracker(packing).solutions())
        assert set(plain.values()) <= {1}
        for switches in SWITCHES:
            assert Backtracker(packing, **switches).count() == len(plain)
        for switches in SWITCHES[1:]:
            assert as_sets(Backtracker(packing, **switches).solutions()) == plain


@pytest.mark.parametrize("pieces", [["####", "###/#..", "###/##.", "###"], "dominoes:8"])
def test_each_improvement_saves_nodes(pieces):
    packing = Packing("4x4", pieces)
    plain = nodes(packing)
    assert nodes(packing, memo=True) < plain
    assert nodes(packing, skip_symmetric=True) < plain / 3


def test_a_full_memo_stops_growing_and_stays_exact():
    packing = Packing("3x4", "dominoes:any")
    backtracker = Backtracker(packing, memo=True)
    assert backtracker.count(memory_limit=5000) == 11
    assert nodes(packing, memo=True) < backtracker.nodes <= nodes(packing)


def test_nodes_are_the_pieces_placed():
    assert nodes(Packing("1x3", ["#", "##"])) == 3 + 2


@cache
def plain_count(seed):
    return Backtracker(random_packing(seed), memo=True).count()


@pytest.mark.parametrize("engine", ENGINES)
def test_every_engine_agrees_with_the_backtracker(engine):
    taken = solvable = 0
    for seed in range(1000, 1120):
        packing, expected = random_packing(seed), plain_count(seed)
        try:
            counts = [packing.count(engine=engine, threads=threads) for threads in (1, 2)]
        except dlx.InputError:
            assert engine not in ("auto", "links")  # which take every problem
            continue
        assert counts == [expected, expected], seed
        taken += 1
        solvable += expected > 0
    assert taken > 80
    assert taken / 3 < solvable < taken


def test_the_same_tilings_are_listed():
    for seed in range(2000, 2100):
        expected = as_sets(random_packing(seed).solutions(engine="naive"))
        for threads in 1, 2:
            assert as_sets(random_packing(seed).solutions(threads=threads)) == expected, (seed, threads)


@pytest.mark.parametrize("up_to", ["rotation", "symmetry"])
def test_the_same_classes_are_counted(up_to):
    reduced = 0
    for seed in range(3000, 3170):
        packing = random_packing(seed)
        classes = packing.count(up_to, engine="naive")
        assert packing.count(up_to) == len(list(packing.solutions(up_to=up_to))) == classes, seed
        reduced += classes < packing.count()
    assert reduced > 10


def test_a_symmetry_keeps_the_drawn_optional_cells_under_every_goal():
    assert Packing("?#/##", ["##", "##"], goal="fit").count("symmetry", engine="naive") == 2


def test_limit_and_laziness():
    backtracker = Backtracker(Packing("30x30", "monominoes:3", goal="fit"))
    assert len(list(backtracker.solutions(5))) == 5
    assert backtracker.nodes == 7
    assert list(backtracker.solutions(0)) == []


def test_a_time_limit_is_not_an_answer():
    with pytest.raises(dlx.Stopped, match="limit"):
        Packing("6x10", "pentominoes").count(engine="naive", time_limit=0.2)


def test_cancel_from_progress_keeps_the_number_found():
    cancel = threading.Event()
    packing = Packing("8x8", "monominoes:20", goal="fit")
    with pytest.raises(dlx.Stopped) as stop:
        packing.count(engine="naive", cancel=cancel, progress=lambda report: report.found and cancel.set())
    assert stop.value.found > 0


def test_the_last_progress_has_the_totals():
    reports = []
    backtracker = Backtracker(Packing("2x4", "dominoes:4"))
    backtracker.count(progress=reports.append)
    last = reports[-1]
    assert (last.engine, last.found, last.nodes, last.fraction) == ("naive", 5, backtracker.nodes, 1)


def test_it_says_what_it_cannot_do(tmp_path):
    backtracker = Backtracker(Packing("1x900", "monominoes:900"))
    with pytest.raises(dlx.InputError, match="checkpoint"):
        backtracker.count(checkpoint=tmp_path / "state")
    with pytest.raises(dlx.InputError, match="up_to"):
        backtracker.count("color")
    with pytest.raises(dlx.InputError, match="more than 400 pieces"):
        backtracker.count()
    with pytest.raises(TypeError, match="timelimit"):
        backtracker.count(timelimit=1)
