"""The keys of a packing, its verbs and its limits."""

import pickle
import subprocess
import sys
import threading
from collections import Counter

import pytest
from waiting import PATIENCE

import dlx
import puzzles
from dlx.limits import Limits
from puzzles import Packing, Placement, examples
from puzzles.geometry.forms import ShapeReader


def names(pieces, **keys):
    return [piece.name for piece in Packing("9x9", pieces, **keys).puzzle.pieces]


def test_names_are_unique_and_written_out_only_on_a_clash():
    assert names(["trominoes", "tetrominoes.l", "tetrominoes.O"]) == [
        "I",
        "trominoes.L",
        "tetrominoes.L",
        "O",
    ]
    assert names(["##", {"shape": "#", "name": "a"}, "soma.B", "###"], lattice="cube") == ["C", "a", "B", "D"]
    assert names(["pentominoes.X", {"shape": "#", "name": "X"}]) == ["pentominoes.X", "X"]
    assert names(["pentominoes.X"] * 3) == ["X", "X#2", "X#3"]
    assert names(["One-Sided-Pentominoes.f'", {"shape": "dominoes", "name": 7}]) == ["F'", "7"]
    assert names(["#"] * 28)[-3:] == ["Z", "AA", "AB"]


@pytest.mark.parametrize(
    ("entry", "low", "high"),
    [("##", 1, 1), ("##:2", 2, 2), ("1x2: 0..3", 0, 3), ("dominoes:ANY", 0, None), ("##:2..any", 2, None)],
)
def test_counts(entry, low, high):
    (piece,) = Packing("2x2", entry).puzzle.pieces
    assert (piece.low, piece.high) == (low, high)


def test_the_moves_of_a_piece():
    def ways(pieces, **keys):
        return len(Packing("5x5", pieces, **keys).puzzle.pieces[0].orientations)

    assert ways("tetrominoes.L") == 8
    assert ways("one-sided-tetrominoes.L") == 4
    assert ways("one-sided-tetrominoes.L", moves="Fixed") == 1
    assert ways({"shape": "tetrominoes.L", "moves": "one-sided"}, moves="fixed") == 4
    assert ways("soma.A", lattice="cube") == 12
    assert ways("soma.A", lattice="cube", moves="free") == 24


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"board": "..."}, "^board: it has no cell"),
        ({"pieces": ["##", "..:2"]}, "^pieces, entry 2: it has no cell"),
        ({"pieces": []}, "^pieces: the list is empty"),
        ({"pieces": "pentominos"}, "did you mean 'pentominoes'"),
        ({"pieces": "pentominoes.Q"}, "no member 'Q'; use one of 'F', 'I'"),
        ({"pieces": "hexiamonds"}, 'need lattice = "triangle"'),
        ({"pieces": "soma"}, 'need lattice = "cube"'),
        ({"pieces": "##:many"}, "count: expected a number"),
        ({"pieces": "##:3..1"}, "backwards"),
        ({"pieces": "##:-1"}, "count: expected a number"),
        ({"pieces": {"shape": "##", "count": 1.5}}, "whole number"),
        ({"pieces": {"shape": "##", "cuont": 1}}, "did you mean 'count'"),
        ({"pieces": {"name": "A"}}, "'shape' is missing"),
        ({"pieces": {"shape": "trominoes", "name": "A"}}, "one name cannot serve"),
        ({"pieces": [{"shape": "#", "name": "A"}] * 2}, "2 entries are named 'A'"),
        ({"moves": "onesided"}, "^moves: .* did you mean 'one-sided'"),
        ({"goal": 3}, "^goal: .* 'tile', 'fit', 'most'"),
        ({"lattice": "hexagon"}, "^lattice: .* did you mean 'hex'"),
        ({"placed": [{"piece": "B", "cells": [[0, 0], [0, 1]]}]}, "^placed, entry 1: no piece is named 'B'"),
        ({"placed": [{"piece": "A", "cells": [[0, 0]]}]}, "has 2 cells, not 1"),
        ({"placed": [{"piece": "A", "cells": [[0, 0], [1, 1]]}]}, "cannot lie on these cells"),
        ({"placed": [{"piece": "A", "cells": [[0, 0], [0, -1]]}]}, r"\[0, -1\] is not a cell of the board"),
        (
            {"placed": [{"piece": "A", "cells": [[0, 1], [0, c]]} for c in (0, 2)]},
            "entry 2: .* already covered",
        ),
        (
            {"placed": [{"piece": "A", "cells": [[0, c], [1, c]]} for c in range(3)]},
            "more often than its count",
        ),
        ({"board": "100000x100000"}, "limit"),
        (
            {"board": "1000x1000", "pieces": "octominoes:any"},
            "at least .* entries, over the limit of 50,000,000",
        ),
        ({"pieces": "1000x1000"}, "limit of 100,000 for a piece"),
        ({"pieces": "##:1000000000000"}, "limit"),
        ({"pieces": ["octominoes"] * 1000}, "more different pieces than the limit"),
        ({"board": {"cells": [[k, k] for k in range(5000)]}}, "spread over 25,000,000 positions"),
        ({"max_entries": 0}, "^max_entries"),
    ],
)
def test_bad_input_is_refused_with_place_and_cause(keys, message):
    with pytest.raises(dlx.InputError, match=message):
        Packing(**{"board": "2x3", "pieces": "##:2", **keys})


def test_the_size_is_exact_before_the_matrix_is_built():
    keys = {"board": ".####/##.##/#####", "pieces": "tetrominoes:any"}
    entries = sum(map(len, Packing(**keys).problem.options.values()))
    Packing(**keys, max_entries=entries)
    with pytest.raises(dlx.InputError, match=f"would have {entries} entries"):
        Packing(**keys, max_entries=entries - 1)


def test_options_are_labelled_by_placement_and_follow_the_long_side():
    problem = Packing("2x3", {"shape": "##", "name": "D", "count": 3}).problem
    assert [placement.cells[0][1] for placement in problem.options] == [0, 0, 0, 1, 1, 1, 2]
    assert set(problem.options[Placement("D", ((0, 0), (1, 0)))]) == {(0, 0), (1, 0), "D"}
    assert Placement("D", ((0, 0), (1, 1))) not in problem.options


def test_a_tiling_is_in_the_users_coordinates_and_solves_the_problem():
    cells = [(-7, 40), (-7, 41), (-6, 40)]
    packing = Packing({"cells": cells}, "trominoes.L")
    tiling = packing.solve()
    assert tiling.placements == (Placement("L", tuple(cells)),)
    packing.problem.check(tiling.placements)
    assert str(tiling).count("L") == 3
    assert pickle.loads(pickle.dumps(tiling)) == tiling


def test_given_takes_placements_and_tables_and_leaves_the_puzzle_as_it_was():
    packing = Packing("2x4", {"shape": "##", "name": "D", "count": 4})
    upright = {"piece": "d", "cells": [[1, 0], [0, 0]]}
    assert packing.given([upright]).count() == packing.given([upright]).given([upright]).count() == 3
    tiling = packing.solve()
    assert list(packing.given(tiling.placements).solutions()) == [tiling]
    assert packing.count() == 5


@pytest.mark.parametrize("goal", ["tile", "fit"])
def test_without_shares_the_matrix(monkeypatch, goal):
    packing = Packing("3x3", "dominoes:4", goal=goal)
    assert packing.without([(0, 0)]).count() == 4
    monkeypatch.delattr(dlx.Problem, "from_arrays")
    assert packing.without([(1, 1)]).count() == 2


@pytest.mark.parametrize(
    ("cells", "message"),
    [([(0, 5)], "not a cell"), ([(0, 0)], "covered by '1'"), ((0, 2), "expected a cell"), ("ab", "a list")],
)
def test_without_refuses_what_is_not_a_free_cell(cells, message):
    with pytest.raises(dlx.InputError, match=message):
        Packing("1x3", "dominoes", placed=[{"piece": "1", "cells": [[0, 0], [0, 1]]}]).without(cells)


def test_samples_are_seeded_tilings():
    packing = Packing("2x4", "dominoes:any")
    drawn = packing.sample(60, seed=1)
    assert drawn == packing.sample(60, seed=1)
    assert set(drawn) == set(packing.solutions())


def test_a_proof_answers_without_a_search_and_still_reports_and_checks():
    script = """
import sys, dlx, puzzles
reports = []
for board, pieces in ("6x11", "pentominoes"), ("14x15", "hexominoes"):
    packing = puzzles.Packing(board, pieces)
    assert packing.count(progress=reports.append) == 0 and reports.pop().found == 0
    assert packing.solve() is None and not list(packing.solutions(up_to="symmetry"))
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=PATIENCE)
    for settings in ({"engine": "warp"}, {"threads": -1}, {"up_to": "mirror"}):
        with pytest.raises(dlx.InputError):
            Packing("6x11", "pentominoes").count(**settings)


def test_the_search_for_the_most_cells_obeys_limits():
    packing = Packing("30x30", "pentominoes.W:any", goal="most")
    cancel = threading.Event()
    cancel.set()
    with pytest.raises(dlx.Stopped):
        packing.count(cancel=cancel)
    with pytest.raises(dlx.Stopped, match="limit") as stop:
        packing.solve(time_limit=0.1)
    assert stop.value.found == 0


def test_the_most_cells_where_a_coloring_rules_out_all():
    board = "\n".join(["." + "#" * 7, *["#" * 8] * 6, "#" * 7 + "."])
    assert len(Packing(board, "dominoes:any", goal="most").solve().placements) == 30


def test_the_naive_engine_lists_but_does_not_sample():
    packing = Packing("2x3", "dominoes:3")
    assert packing.count(engine="naive") == 3
    assert packing.solve(engine="naive") in set(packing.solutions())
    assert set(packing.solutions(engine="naive")) == set(packing.solutions())
    with pytest.raises(dlx.InputError, match="naive"):
        packing.sample(1, engine="naive")


def test_a_puzzle_shows_itself_with_names_as_text():
    picture = Packing("2x3", {"shape": "##", "name": "<b>", "count": 3})._repr_svg_()
    assert picture.startswith("<svg")
    assert "<b>" not in picture


@pytest.mark.parametrize("name", examples.names())
def test_every_example_loads_and_only_one_is_provably_impossible(name):
    example = puzzles.load(name)
    assert examples.title(name)
    if isinstance(example, Packing):
        assert (example.spaces.disproof is None) == (name != "mutilated-chessboard")
    else:
        assert example.filled() > 0


def test_a_picture_in_letters_holds_the_pieces_and_a_solution_can_be_pasted_back():
    packing = Packing("4x5", [f"pentominoes.{letter}" for letter in "LPTY"])
    picture = str(packing.solve())
    assert Packing(picture, picture).count() == packing.count() == 4
    assert [piece.name for piece in Packing("4x5", picture).puzzle.pieces] == list("LPTY")
    assert packing.given(picture).count() == 1


def test_laid_pieces_may_be_drawn():
    packing = Packing("2x4", {"name": "X", "shape": "##", "count": 4})
    assert packing.given("X/X").count() == packing.given(["X...", "X..."]).count() == 3
    assert packing.given("XXXX").count() == 1
    for drawing, message in [
        ("XX/XX", "several ways"),
        ("YY", "no piece is named 'Y'"),
        ("X.X", "cannot lie"),
    ]:
        with pytest.raises(dlx.InputError, match=f"^placed: .*{message}"):
            packing.given(drawing)


def test_a_set_of_one_piece_names_that_piece():
    laid = [{"piece": "Dominoes", "cells": [[0, 0], [1, 0]]}]
    assert Packing("2x4", "dominoes:4", placed=laid).count() == 3
    with pytest.raises(dlx.InputError, match="'trominoes' is 2 pieces"):
        Packing("2x3", "trominoes", placed=[{"piece": "trominoes", "cells": []}])


def test_a_set_of_cells_is_one_shape():
    square, domino = {(0, 0), (0, 1), (1, 0), (1, 1)}, {(0, 0), (0, 1)}
    assert Packing(square, {"shape": domino, "count": 2}).count() == 2
    assert Packing(square, square).count() == 1


def test_cells_are_left_open_by_label_or_by_coordinates():
    packing = Packing("2x3", "dominoes:2", labels="Jan Feb Mar\n1 2 3")
    for cells in ["jan", 1], ["JAN", "1"], ["0,0", (1, 0)]:
        assert packing.without(cells).count() == 2
    with pytest.raises(dlx.InputError, match="did you mean 'Jan'"):
        packing.without(["Jann"])


SEALED = "3x3x3", ["###/###/###//###/#.#/###//###/###/###", "#"]


@pytest.mark.parametrize("engine", [None, "naive"])
def test_a_sealed_cube_fits_and_never_comes_out(engine):
    sealed, loose = Packing(*SEALED), Packing("2x2x2", "dominoes:4")
    assert sealed.solve().disassembly() is None
    assert sealed.count(separable=True, engine=engine) == 0
    assert sealed.solve(separable=True, engine=engine) is None
    assert loose.count(separable=True, engine=engine) == 9
    assert len(list(loose.solutions(up_to="symmetry", separable=True, engine=engine))) == 2
    assert loose.without([(0, 0, 0), (0, 0, 1)]).count(separable=True, engine=engine) == 0
    grouped = Packing("3x3x3", [{"shape": shape, "group": 1} for shape in SEALED[1]])
    assert grouped.count(separable=True, engine=engine) == 1
    with pytest.raises(dlx.InputError, match="square"):
        Packing("1x3", "dominoes").count(separable=True, engine=engine)


def test_the_naive_engine_refuses_classes_of_grouped_pieces():
    grouped = Packing("1x1x2", {"shape": "#", "count": 2, "group": 1})
    assert grouped.count("symmetry", separable=True) == 1
    with pytest.raises(dlx.InputError, match="groups"):
        grouped.count("symmetry", separable=True, engine="naive")


def test_the_limits_of_a_listing_do_not_bind_its_caller():
    cancel = threading.Event()
    tilings = Packing("2x8", "dominoes:any").solutions(cancel=cancel)
    next(tilings)
    cancel.set()
    assert Packing("2x2", "dominoes:2").count() == 2
    with pytest.raises(dlx.Stopped, match="cancel"):
        list(tilings)


@pytest.mark.parametrize("verb", ["count", "solve", "estimate"])
def test_the_limit_covers_building(verb, monkeypatch):
    packing = Packing("6x10", "pentominoes")
    monkeypatch.delattr(dlx.Problem, "from_arrays")
    with pytest.raises(dlx.Stopped, match="limit of 0 s"):
        getattr(packing, verb)(time_limit=0)


@pytest.mark.parametrize("board", ["##/##", [[1, 1]], {"cells": [[0, 0], [0, 1]]}])
def test_reading_a_board_obeys_the_limits(board):
    with pytest.raises(dlx.Stopped), Limits(0):
        ShapeReader(None, 10, is_board=True).read(board)


def test_a_packing_is_counted_by_piece_or_by_set():
    floor = puzzles.Packing("3x4", ["trominoes:any", "dominoes:any"])
    tilings = [Counter(placement.piece for placement in tiling.placements) for tiling in floor.solutions()]
    assert floor.count_by("L") == floor.count_by("trominoes.L") == Counter(own["L"] for own in tilings)
    assert floor.count_by("trominoes") == {0: 11, 2: len(tilings) - 11 - 23, 4: 23}
    assert puzzles.Packing("4x4", "dominoes:any").count_by("dominoes") == {8: 36}
    assert puzzles.Packing("3x3", "dominoes:any").count_by("dominoes") == {}
    with pytest.raises(dlx.InputError, match="did you mean 'dominoes'"):
        floor.count_by("dominos")


def test_a_packing_has_a_frequency_for_each_of_its_placements():
    floor = puzzles.Packing("3x3", "dominoes:any")
    assert list(floor.frequencies().values()) == [0] * 12
    assert list(floor.without([(1, 1)]).frequencies().values()) == [1] * 8
