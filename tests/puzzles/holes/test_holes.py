import json
import subprocess
import sys
import threading
from collections import Counter
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy import ndimage

import dlx
from puzzles import HoleFilling, formats
from puzzles.holes import sharing

MOVES = ["free", "one-sided", "fixed"]


def parse(text, name="<input>"):
    return formats.parse(text.encode(errors="replace"), name, format="json")


def grid(drawing, mark):
    return [[mark if char == "#" else 1 - mark for char in row] for row in drawing.split("/")]


def drawn(holes, pieces, **keys):
    return HoleFilling(grid(holes, 0), grid(pieces, 1), **keys)


def groups(mask):
    labels, number = ndimage.label(mask)
    return [frozenset(map(tuple, np.argwhere(labels == k + 1).tolist())) for k in range(number)]


def turnings(cells, moves):
    ways = [list(cells)] + ([[(r, -c) for r, c in cells]] if moves == "free" else [])
    for _ in range(0 if moves == "fixed" else 3):
        ways += [[(c, -r) for r, c in way] for way in ways]
    return {frozenset((r - min(way)[0], c - min(way)[1]) for r, c in way) for way in ways}


def brute_force(board, table, moves, share):
    """The best fillings, each as the set of its pieces' cell sets. Every piece goes anywhere, or nowhere."""
    holes = groups(np.array(board) == 0)
    fillings = {frozenset()}
    for piece in groups(np.array(table) == 1):
        spots = [
            spot
            for hole in holes
            for r, c in hole
            for way in turnings(piece, moves)
            if (spot := frozenset((r + dr, c + dc) for dr, dc in way)) == hole or (share and spot < hole)
        ]
        fillings |= {laid | {spot} for laid in fillings for spot in spots if not any(spot & x for x in laid)}
    covered = {laid: frozenset().union(*laid) for laid in fillings}
    whole = {
        laid: len(cells) for laid, cells in covered.items() if all(h <= cells for h in holes if h & cells)
    }
    most = max(whole.values())
    return most, {laid for laid, size in whole.items() if size == most}


def random_case(seed):
    rng = np.random.default_rng(seed)
    board = rng.random(rng.integers(2, 6, 2)) > 0.45
    table = rng.random(rng.integers(3, 7, 2)) < 0.36
    return board.astype(int).tolist(), table.astype(int).tolist(), MOVES[seed % 3]


def cell_sets(filling):
    return frozenset(frozenset(placement.cells) for placement in filling.placements)


def assert_uses_real_pieces(filling, table, moves):
    assert len(set(filling.sources)) == len(filling.placements)
    pieces = groups(np.array(table) == 1)
    for placement, source in zip(filling.placements, filling.sources, strict=True):
        assert frozenset(source) in pieces
        assert turnings(placement.cells, "fixed") <= turnings(source, moves)


@pytest.mark.parametrize("share", [False, True])
def test_against_brute_force(share):
    several = 0
    for seed in range(90):
        board, table, moves = random_case(seed)
        most, best = brute_force(board, table, moves, share)
        holes = HoleFilling(board, table, moves, share)
        assert holes.filled() == most, seed
        assert cell_sets(holes.solve()) in best
        assert holes.count() == len(best), seed
        fillings = list(holes.solutions())
        assert Counter(map(cell_sets, fillings)) == Counter(best)
        for filling in fillings[:5]:
            assert_uses_real_pieces(filling, table, moves)
        several += len(best) > 1
    assert several > 8


def test_holes_too_large_for_recipes_get_the_same_optimum(monkeypatch):
    monkeypatch.setattr(sharing, "MAX_STATES", 2)
    for seed in range(100, 160):
        board, table, moves = random_case(seed)
        filling = HoleFilling(board, table, moves, share=True).solve()
        assert cell_sets(filling) in brute_force(board, table, moves, share=True)[1], seed
        assert_uses_real_pieces(filling, table, moves)


def test_sharing_does_not_take_the_largest_hole_first():
    holes = drawn("#####.####.####", "##.##.###.#", share=True)
    assert holes.filled() == 8


def test_sharing_on_a_large_board():
    """Bars of 2 and 3, two of each to a hole of 10, fill as many holes as their area allows."""
    board = "/".join(["##########." * 4 + "......", "." * 50] * 25)
    table = "/".join(["##.###." * 7 + ".", "." * 50] * 25)
    assert drawn(board, table).filled() == 0
    assert drawn(board, table, share=True).filled() == 25 * 7 * 5 // 10 * 10


def test_one_large_hole_is_shared_by_many_pieces():
    table = "/".join(["###.##.#." * 8, "#...#...." * 8, "." * 72] * 3)
    filling = drawn("/".join(["#" * 12] * 12), table, share=True).solve()
    assert len(set().union(*cell_sets(filling))) == filling.filled == 144
    assert_uses_real_pieces(filling, grid(table, 1), "one-sided")


def test_pieces_turn_but_do_not_flip():
    filled = [drawn("###/..#", "###/#..", moves=moves).filled() for moves in MOVES]
    assert filled == [4, 0, 0]
    assert [drawn("##", "#/#", moves=moves).filled() for moves in MOVES] == [2, 2, 0]


def test_where_nothing_fits_the_empty_filling_is_the_best():
    for share in False, True:
        holes = drawn("###", "##", share=share)
        assert (holes.solve().placements, holes.count(), len(list(holes.solutions()))) == ((), 1, 1)


def test_counts_beyond_enumeration():
    holes = drawn("#." * 70 + "##." * 30, "#." * 35 + "##." * 10)
    assert holes.count() == comb(70, 35) * comb(30, 10)
    assert len({cell_sets(filling) for filling in holes.solutions(7)}) == 7


def test_samples_reach_every_best_filling():
    holes = drawn("#.#.#.##", "#.##")
    assert Counter(map(cell_sets, holes.sample(60, seed=1))).keys() == set(map(cell_sets, holes.solutions()))
    assert holes.estimate().solutions == 3


def test_a_huge_winding_hole():
    snake = np.zeros((301, 301), dtype=int)
    snake[::2] = snake[1::4, -1] = snake[3::4, 0] = 1
    assert HoleFilling(1 - snake, np.rot90(snake)).filled() == snake.sum()


def test_filling_loads_neither_numba_nor_highs():
    program = (
        "import sys, puzzles; holes = puzzles.HoleFilling([[0, 0]], [[1], [1]]); str(holes.solve());"
        "print(holes.filled(), 'numba' in sys.modules, 'highspy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == [
        "2",
        "False",
        "False",
    ]


def test_a_hard_optimum_stops_at_the_limit_and_on_cancel():
    rng = np.random.default_rng(5)
    holes = HoleFilling(rng.random((70, 70)) > 0.5, rng.random((70, 70)) < 0.35, share=True)
    with pytest.raises(dlx.Stopped, match="limit"):
        holes.filled(time_limit=0.1)
    cancel = threading.Event()
    with pytest.raises(dlx.Stopped, match="cancel"):
        holes.filled(cancel=cancel, progress=lambda _: cancel.set())


def test_refusals(tmp_path):
    holes = drawn("##", "##")
    with pytest.raises(dlx.InputError, match="as they lie"):
        holes.count("symmetry")
    with pytest.raises(dlx.InputError, match="naive"):
        holes.count(engine="naive")
    with pytest.raises(dlx.InputError, match=r"only as \.json"):
        holes.write(tmp_path / "holes.toml")
    with pytest.raises(dlx.InputError, match="limit of 4,000,000"):
        HoleFilling([[0] * 2001] * 2000, [[1]])


@pytest.mark.parametrize("keys", [{}, {"moves": "free", "share": True}])
def test_written_files_read_back(tmp_path, keys):
    holes = drawn("##.##.###/.......#.", "##.#.#", **keys)
    holes.write(tmp_path / "holes.json")
    again = parse((tmp_path / "holes.json").read_text())
    assert [getattr(again, key) for key in ("game_board", "table", "moves", "share")] == [
        getattr(holes, key) for key in ("game_board", "table", "moves", "share")
    ]
    holes.write(tmp_path / "holes.dlx")
    assert dlx.read(tmp_path / "holes.dlx").count() == holes.count()


def test_a_file_may_set_the_rules():
    text = '{"game_board": [[false, 0.0]], "table": [[true, 0, 1.0]], "share": true}'
    assert (parse(text).filled(), parse(text.replace(": true", ": false")).filled()) == (2, 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (" ", "the file is empty"),
        ('{"game_board": [[0]],\n "table": [[1],]}', "line 2, column 1[56]: .*comma"),
        ('{"game_board": [[0]], "table": [[1]]', "ends too soon"),
        ('// note\n{"game_board": [[0]]}', "line 1, column 1: .*comments"),
        ("[[0]]", "expected {"),
        ('{"game_board": [[0]]}', "'table' is missing"),
        ('{"gameboard": [[0]], "table": [[1]]}', "did you mean 'game_board'"),
        ('{"table": [[0]], "table": [[1]]}', "'table' is given twice"),
        ('{"game_board": [[0, 1], [0]], "table": [[1]]}', "game_board, row 1: its length is 1"),
        ('{"game_board": [[0]], "table": [[1, 2]]}', "table, row 0, column 1: expected 0 or 1, found 2"),
        ('{"game_board": [[NaN]], "table": [[1]]}', "game_board, row 0, column 0"),
        ('{"game_board": [["0"]], "table": [[1]]}', "found '0'"),
        ('{"game_board": [0, 1], "table": [[1]]}', "game_board, row 0: expected a list"),
        ('{"game_board": [[]], "table": [[1]]}', "game_board: it has no cells"),
        ('{"game_board": [[0]], "table": [[1]], "moves": "fre"}', "moves: .*did you mean 'free'"),
        ('{"game_board": [[0]], "table": [[1]], "share": "no"}', "share: expected true or false"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param("[" + "1" * 5000 + "]", "digits", id="long"),
    ],
)
def test_errors_name_the_file_the_place_and_the_cause(text, message):
    with pytest.raises(dlx.InputError, match=f"^holes.json: .*{message}"):
        parse(text, "holes.json")


def read_or_refuse(text):
    try:
        holes = parse(text, "fuzz.json")
    except dlx.InputError as error:
        assert str(error).startswith("fuzz.json: ")
        assert str(error).isprintable()
    else:
        assert 0 <= holes.filled() <= sum(map(sum, holes.table))


SCALARS = st.none() | st.booleans() | st.integers(-1, 2) | st.floats() | st.text(max_size=3)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=3), max_leaves=8)
GRIDS = st.lists(st.lists(st.integers(0, 1), min_size=2, max_size=2), max_size=3) | VALUES


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(
    st.fixed_dictionaries({"game_board": GRIDS, "table": GRIDS}, optional={"moves": VALUES, "share": VALUES})
)
def test_fuzzed_values(document):
    read_or_refuse(json.dumps(document))


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.integers(0, 70), st.integers(0, 4), st.text('[]{},:"01-e.\\u\x1b\n', max_size=4))
def test_fuzzed_text(start, length, insert):
    text = '{"game_board": [[0, 1], [0, 0]], "table": [[1, 1], [0, 1]], "share": false}'
    read_or_refuse(text[:start] + insert + text[start + length :])
