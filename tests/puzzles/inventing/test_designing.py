"""Invented puzzles are held against the naive search and a plain breadth-first search."""

import logging
import threading
from itertools import product

import pytest
import sliding_oracle
from waiting import PATIENCE

import dlx
from puzzles import design, formats, load
from puzzles.geometry.orientations import ways_to_lie
from puzzles.inventing import annealing
from puzzles.inventing.cuts import every_cut
from puzzles.inventing.request import Request

BOARDS = {
    "square": ("5x5", 5, 0),
    "square, with holes": ("4x5", 4, 2),
    "square, in parts": ("###..##/###..##/###...#", 3, 0),
    "hex": ("4x4", 3, 0),
    "triangle": ("3x7", 4, 1),
    "abolo": ("2x2", 3, 0),
    "stick": ("2x2", 3, 0),
    "cube": ("3x3x3", 4, 1),
    "prism": ("2x2x5", 3, 1),
    "sphere": ("2x2x3", 3, 0),
}


def check_rules(packing, cut, volume):
    """Returns the one assembly."""
    puzzle = packing.puzzle
    lattice, shapes = puzzle.lattice, [piece.cells for piece in puzzle.pieces]
    assert len(shapes) == cut and sum(map(len, shapes)) == len(puzzle.board) == volume and not puzzle.optional
    assert all(len(lattice.parts(cells)) == 1 and 3 * cut * len(cells) >= volume for cells in shapes)
    assert len({min(ways_to_lie(lattice, cells, "free")) for cells in shapes}) == cut
    (assembly,) = packing.solutions(up_to="symmetry", engine="naive")
    assert not lattice.slides or sliding_oracle.comes_apart(puzzle, assembly.placements)
    return assembly


def level_of(assembly):
    pieces = [set(each.cells) for each in assembly.placements]
    return sliding_oracle.first_separation(assembly.puzzle.lattice, pieces)[0]


def until(found, *arguments, **settings):
    """The best puzzle once so many have been confirmed, however long that takes."""
    cancel = threading.Event()
    with pytest.raises(dlx.Stopped, match="cancelled") as stop:
        design(
            *arguments,
            highest_level=True,
            time_limit=10 * PATIENCE,
            cancel=cancel,
            progress=lambda progress: progress.found >= found and cancel.set(),
            **settings,
        )
    return stop.value.partial


@pytest.mark.parametrize("name", BOARDS)
def test_a_design_keeps_the_rules_and_reads_back(name):
    (board, cut, holes), lattice = BOARDS[name], name.partition(",")[0]
    whole = Request.read(board, lattice, cut, holes).board
    packing = design(board, cut, holes, lattice=lattice, seed=1, time_limit=10 * PATIENCE)
    assert packing.puzzle.board.cell_set <= whole.cell_set
    check_rules(formats.parse(packing.to_toml().encode(), "designed.toml"), cut, len(whole) - holes)


def test_a_locked_start_is_dropped():
    reports = []
    design(
        "6x6x6", 5, 1, seed=2, time_limit=10 * PATIENCE, progress=reports.append
    )  # its first cut is locked
    assert reports[-1].nodes < 100


def test_a_checkpoint_keeps_a_plain_design(tmp_path):
    first, again = (design("5x5", 4, seed=seed, checkpoint=tmp_path / "tray") for seed in (1, 2))
    assert first.to_toml() == again.to_toml()


def test_a_seed_gives_one_puzzle():
    first, again, other = (design("5x5", 4, seed=seed).to_toml() for seed in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("board", "cut", "holes", "reason"),
    [
        ("3x3", 5, 0, "need at least 13 cells, and there are 9"),  # 1 + 2 + 3 + 3 + 4
        ("2x2", 2, 4, "need at least 3 cells, and there are 0"),
        ("###.###.###", 2, 0, "3 separate parts"),
        ("#.#########", 2, 0, "2 separate parts"),
        ("1x10", 3, 0, "always fit in more than one way"),
        (".#./###/.#.//.../.#./...", 3, 0, "no cut has different, connected pieces"),
        ("3x3", 1, 0, "cut: "),
        ("3x3", 2, -1, "holes: "),
        ("##?/###", 2, 0, "no optional cells"),
        ("100x100", 2, 0, "over the limit of 4,096"),
    ],
)
def test_what_cannot_be_had_says_why(board, cut, holes, reason):
    with pytest.raises(dlx.InputError, match=reason):
        design(board, cut, holes)


@pytest.mark.parametrize(("board", "cut", "holes"), [("2x4", 2, 0), ("2x3", 3, 1), ("###.#/##..#", 2, 2)])
def test_every_cut_is_listed_once(board, cut, holes):
    request = Request.read(board, None, cut, holes)
    cells = request.board.cells

    def pieces(owners):
        return frozenset(
            frozenset(c for c, o in zip(cells, owners, strict=True) if o == k) for k in range(cut)
        )

    ways = map(
        pieces, (each for each in product(range(-1, cut), repeat=len(cells)) if each.count(-1) == holes)
    )
    expected = {
        way
        for way in ways
        if all(len(piece) >= request.least and len(request.lattice.parts(piece)) == 1 for piece in way)
    }
    listed = list(map(pieces, every_cut(request)))
    assert len(listed) == len(expected) and set(listed) == expected


def test_a_stop_without_a_puzzle_is_no_answer():
    with pytest.raises(dlx.Stopped, match="time limit") as stop:
        design("4x4x4", 4, highest_level=True, time_limit=0)
    assert stop.value.partial is None and "not proved impossible" in stop.value.__notes__[0]


@pytest.mark.parametrize(
    ("asked", "names"),
    [
        ({"highest_level": True}, "highest_level does not go with a flat lattice"),
        ({"cluster": "tcp://127.0.0.1:1"}, "design does not go with cluster"),
        ({"engine": "links"}, "design does not go with the links engine"),
    ],
)
def test_conflicts(asked, names):
    with pytest.raises(dlx.InputError, match=names):
        design("4x4", 3, **asked)


@pytest.mark.parametrize(("lattice", "board", "volume"), [("cube", "3x4x4", 47), ("prism", "3x2x6", 35)])
def test_the_level_rises(lattice, board, volume, tune):
    tune(report_seconds=0)
    packing = until(3, board, 3, 1, lattice=lattice)
    level = level_of(check_rules(packing, 3, volume))
    assert level >= 3 and f"of level {level}." in packing.puzzle.name


def test_lost_chains_start_again_from_the_best(tune):
    tune(report_seconds=0)
    tune(annealing, _PATIENCE=-1)  # so every chain is lost after every turn
    assert level_of(check_rules(until(3, "3x4x4", 3, 1), 3, 47)) >= 3


def test_a_checkpoint_keeps_the_best_and_goes_on(tmp_path, tune, caplog):
    tune(report_seconds=0)
    path = tmp_path / "cube.checkpoint"
    first = level_of(until(3, "4x4x4", 4, 1, checkpoint=path).solve())
    with caplog.at_level(logging.INFO, "dlx"):
        second = level_of(until(4, "4x4x4", 4, 1, checkpoint=path, seed=5, threads=1).solve())
    shown = [record.args[0] for record in caplog.records if record.msg.startswith("level")]
    assert shown[0] == first < second == shown[-1]
    with pytest.raises(dlx.InputError, match="is for 'design of 4 pieces and 1 hole'"):
        design("4x4x4", 5, checkpoint=path)
    with pytest.raises(dlx.InputError, match="another problem"):
        design("4x4x3", 4, 1, checkpoint=path)


def test_the_bundled_cube_has_the_level_in_its_name():
    cube = load("interlocking-cube")
    assert cube.puzzle.name.endswith(f"level {level_of(check_rules(cube, 4, 63))}")
