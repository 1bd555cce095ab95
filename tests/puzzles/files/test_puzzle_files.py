"""Puzzle files, TOML and BurrTools: reading, writing, and surviving anything."""

import gzip
import random
from contextlib import suppress

import pytest
import tiling_oracle as oracle
from agreement import assert_agrees
from hypothesis import given, settings, strategies as st

import puzzles
from dlx import InputError, Stopped
from dlx.limits import Limits
from puzzles import Packing, examples, formats
from puzzles.files import burrtools

fuzz = settings(max_examples=250, derandomize=True, deadline=None, database=None)


def parse_toml(text, name, **how):
    return formats.parse(text.encode(errors="replace"), name, format="toml", **how)


def parse_burrtools(data, name, problem=None, **how):
    return formats.parse(data, name, format="xmpuzzle", problem=problem, **how)


def essence(packing):
    puzzle = packing.puzzle
    board = puzzle.board
    labels = {cell: label for cell, label in puzzle.labels.items() if cell in board}
    cells = board.lattice, board.cells, board.optional, board.colors, labels
    return *cells, puzzle.pieces, puzzle.goal, puzzle.placed, puzzle.name, puzzle.wrap, puzzle.rules


def reread(packing):
    return parse_toml(packing.to_toml(), "written.toml")


@pytest.mark.parametrize(
    "keys",
    [
        {"board": {"cells": [[-7, 40], [-7, 41]]}, "pieces": "dominoes"},
        {"board": {"cells": [[0, 0], [10**9, 1]]}, "pieces": {"shape": {"cells": [[0, 0], [900, 900]]}}},
        {"board": "v^", "lattice": "triangle", "pieces": {"shape": {"cells": [[0, 0], [900, 901]]}}},
        {"board": {"cells": [[0, -1], [0, 1]]}, "lattice": "hex", "pieces": ["trihexes", "# . #:0..2"]},
        {"board": "2x3", "lattice": "cube", "pieces": "soma"},
        {"board": "4x4", "pieces": "dominoes:any", "wrap": "torus", "rules": ["apart", "fault-free"]},
        {"board": "2x2", "colors": "bw/#b", "pieces": {"shape": "##", "colors": "b#", "count": 2}},
        {"board": "2x2x2", "pieces": {"shape": "soma.A", "colors": "r./gg//../.#", "group": 3}},
        {"board": "../.#/.#", "labels": '.\n. a"""\\\n. 1/2', "pieces": "#"},
        {"board": {"cells": [[5, 5], [5, 6], [6, 6]]}, "labels": "a b/. c", "pieces": "#"},
        {"board": " # #\n# #", "lattice": "hex", "colors": " a b\nb a", "labels": "p q/r s", "pieces": "#"},
        {"board": "v^v", "lattice": "triangle", "pieces": {"shape": "v^", "colors": "ab"}, "colors": "aba"},
        {"board": "v^v//v^v", "lattice": "prism", "pieces": ["diamonds", "v^//v."]},
        {"board": "##/##//#", "lattice": "sphere", "pieces": ["dominoes", "#//#"]},
        {"board": "2x3", "pieces": ["tetrominoes.J", "tetrominoes.Z"], "moves": "fixed"},
        {"board": "3x30", "pieces": "one-sided-pentominoes"},
        {"board": "1x1", "name": 'a "b" \\ \n\x7f\x1b ü 𝔸', "pieces": {"shape": "#", "name": " '''\t"}},  # noqa: RUF001
    ],
)
def test_odd_puzzles_read_back_from_toml(keys):
    assert essence(reread(Packing(**keys))) == essence(Packing(**keys))


def test_a_piece_in_two_parts_is_written_so_that_it_needs_no_warning(recwarn):
    reread(Packing("1x3", {"shape": {"cells": [[0, 0], [0, 2]]}}))
    assert not recwarn


def test_reading_a_long_file_obeys_the_limits():
    text = f'pieces = "#"\nboard = {{cells = {[[0, k] for k in range(30_000)]}}}'
    with pytest.raises(Stopped), Limits(0):
        parse_toml(text, "p.toml")
    with pytest.raises(InputError, match="not valid TOML"):
        parse_toml("= " + text, "p.toml")


def test_a_named_set_is_written_by_name():
    assert Packing("6x10", "pentominoes:any").to_toml() == 'board = "6x10"\npieces = "pentominoes:any"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('board = "2x2"\npeices = "dominoes"', "unknown key 'peices'; did you mean 'pieces'"),
        ('board = "2x2"', "'pieces' is missing"),
        ("board = 2x2", "not valid TOML.*line 1"),
        ("board = “2x2”", "straight quotes"),
        ('pieces = "#"\nboard = """\n##\n#o\n"""', r"board: line 2, column 2 .* \(line 4 of the file\)"),
        ('[[pieces]]\nshape = "#"\nboard = "1x1"', r"move it above the first \[\[pieces\]\]"),
        ('board = "2x2"\npieces = "#"\nmax_entries = 1', "unknown key"),
        ("board = " + "[" * 5000, "not valid TOML"),
        ("board = " + "9" * 5000, "not valid TOML"),
        ('pieces = "#"\nboard = 0x' + "f" * 5000, "board: expected a size"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_bad_toml_names_the_file_the_place_and_the_cause(text, message):
    with pytest.raises(InputError, match=f"^p.toml: .*{message}"):
        parse_toml(text, "p.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_toml_as_windows_saves_it(tmp_path, encoding):
    text = 'name = "Café"\r\npieces = "Dominoes:any"\r\nboard = """\r\n  # # #  \r\n  # · ·\r\n"""\r\n'
    (tmp_path / "p.toml").write_bytes(text.encode(encoding))
    puzzle = puzzles.load(tmp_path / "p.toml").puzzle
    assert (puzzle.name, puzzle.board.cells) == ("Café", ((0, 0), (0, 1), (0, 2), (1, 0)))


def voxel(cells, optional=()):
    z, y, x = (range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))
    box = [(layer, row, column) for layer in z for row in y for column in x]
    marks = ["#+"[cell in optional] + str(cells[cell] or "") if cell in cells else "_" for cell in box]
    return f'<voxel x="{len(x)}" y="{len(y)}" z="{len(z)}" type="0">{"".join(marks)}</voxel>'


def xml(shapes, problems, grid=0):
    return (
        f'<?xml version="1.0"?>\n<puzzle version="2"><gridType type="{grid}"/><colors/>'
        f"<shapes>{shapes}</shapes><problems>{problems}</problems><comment>Café</comment></puzzle>"
    ).encode("latin-1")


def colored_case(seed):
    """A random puzzle with all that BurrTools has, and the file of it."""
    rng = random.Random(seed)
    case = oracle.random_case(seed, "cube")
    case.goal, case.entries = "tile", case.entries[:3]
    corner = [min(axis) for axis in zip(*case.board, strict=True)]
    cells = [tuple(a - b for a, b in zip(cell, corner, strict=True)) for cell in case.board]
    case.board = {cell: sum(cell) % 2 * (seed % 3) for cell in cells}
    case.optional = set(rng.choice([cells[:0], cells[:2], cells[-3:]]))
    case.pairs = {pair for pair in ((1, 1), (1, 2), (2, 1), (2, 2)) if rng.random() < 0.6}
    listed = ""
    for number, entry in enumerate(case.entries):
        entry.name, entry.moves, entry.high = "ABC"[number], "one-sided", min(entry.high or 2, 2)
        entry.cells = {cell: rng.choice([0, 0, 0, 1, 2]) for cell in entry.cells}
        listed += f'<shape id="{number + 1}" min="{entry.low}" max="{entry.high}"/>'
    holes = rng.choice([0, 1, 9])
    case.max_holes = holes if any(entry.low != entry.high for entry in case.entries) else None
    pairs = "".join(f'<pair piece="{piece - 1}" result="{result - 1}"/>' for piece, result in case.pairs)
    parts = f'<shapes>{listed}</shapes><result id="0"/><bitmap>{pairs}</bitmap>'
    problem = f'<problem maxHoles="{holes}">{parts}</problem>'
    shapes = voxel(case.board, case.optional) + "".join(voxel(entry.cells) for entry in case.entries)
    return case, xml(shapes, problem)


def test_burrtools_colors_ranges_and_holes_against_brute_force():
    for seed in range(40):
        case, data = colored_case(seed)
        if len(oracle.tilings(case)) <= 200:
            packing = parse_burrtools(gzip.compress(data), "p.xmpuzzle")
            assert_agrees(packing, case)
            again = parse_burrtools(burrtools.dumps(packing.puzzle), "again.xmpuzzle")
            assert set(again.solutions()) == set(packing.solutions())


CUBE_AND_ROD = (
    '<voxel x="2" y="2" z="2" type="0">########</voxel><voxel x="3" y="1" z="1" name="rod">_##</voxel>'
)
FOUR_RODS = '<problem name="four"><shapes><shape id="1" count="4"/></shapes><result id="0"/></problem>'
ONE_ROD = '<problem name="one"><shapes><shape id="1"/></shapes><result id="1"/></problem>'
RODS = xml(CUBE_AND_ROD, FOUR_RODS)


def test_a_file_of_several_problems_lists_them():
    data = xml(CUBE_AND_ROD, FOUR_RODS + ONE_ROD)
    assert burrtools.problems(data, "p") == ["four", "one"]
    assert [parse_burrtools(data, "p", problem).count() for problem in (1, 2)] == [9, 1]
    for problem in (None, 0, 3):
        with pytest.raises(InputError, match=r"--problem N:\n  1: 'four'\n  2: 'one'"):
            parse_burrtools(data, "p", problem)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (xml(CUBE_AND_ROD, FOUR_RODS, grid=3), "rhombic"),
        (xml(CUBE_AND_ROD, FOUR_RODS, grid=4), "octahedra"),
        (xml(CUBE_AND_ROD, ""), "no problem"),
        (RODS.replace(b'version="2"', b'version="3"'), "version 3"),
        (RODS.replace(b'result id="0"', b'result id="4294967295"'), "no result"),
        (RODS.replace(b'shape id="1"', b'shape id="2"'), "uses shape 2"),
        (RODS.replace(b'count="4"', b'count="x"'), "'count' of <shape>: expected a whole number"),
        (RODS.replace(b'count="4"', b'min="4" max="3"'), "'max' of <shape>: 3 is too small"),
        (RODS.replace(b"_##", b"_#+"), r"shape 1: a piece has '\+' cells"),
        (RODS.replace(b"_##", b"_#?"), r"shape 1: character 3 .* '\?'"),
        (RODS.replace(b"_##", b"_##64"), "color '64'"),
        (RODS.replace(b"_##", b"___"), "no cell"),
        (RODS.replace(b'x="3"', b'x="3000000000"'), "3,000,000,000 positions, but it lists 3"),
        (RODS[:-4], "not valid XML.*line 2"),
        (b"<svg/>", "not a BurrTools file"),
        (gzip.compress(RODS)[:-20], "cut short"),
        (b'<!DOCTYPE puzzle [<!ENTITY a "b">]><puzzle>&a;</puzzle>', "entities"),
        (gzip.compress(b" " * (1 << 20)) * 65, "larger than the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_burrtools_files_are_refused_by_name(data, message):
    with pytest.raises(InputError, match=f"^p.xmpuzzle: .*{message}"):
        parse_burrtools(data, "p.xmpuzzle")


@pytest.mark.parametrize("ending", [".toml", ".xmpuzzle", ".dlx"])
@pytest.mark.parametrize(
    "keys",
    [
        {"board": "###?/###?/##??", "pieces": "trominoes:any"},
        {"board": "2x5", "pieces": ["###/.#.", "##./.##"], "goal": "fit"},
        {"board": "2x2x2", "pieces": ["soma.A:0..2", "soma.B:0..2"], "name": "<Café>"},
    ],
)
def test_a_written_file_has_the_same_count(tmp_path, keys, ending):
    packing = Packing(**keys)
    packing.write(tmp_path / f"p{ending}")
    assert puzzles.load(tmp_path / f"p{ending}").count() == packing.count() > 0


@pytest.mark.parametrize(
    ("packing", "ending", "message"),
    [
        (Packing("2x2", "trihexes", lattice="hex"), ".xmpuzzle", "the hex lattice"),
        (Packing("2x2", "#", goal="most"), ".xmpuzzle", 'goal "most"'),
        (Packing("2x2", "#", placed=[{"piece": "A", "cells": [[0, 0]]}]), ".xmpuzzle", "placed pieces"),
        (Packing("2x3", "tetrominoes.L", moves="one-sided"), ".xmpuzzle", "one-sided moves of piece 'L'"),
        (Packing("2x2x2", "soma.A", moves="free"), ".xmpuzzle", "free moves of piece 'A'"),
        (Packing("2x2", "#", name="\x1b"), ".xmpuzzle", "control characters"),
        (parse_burrtools(RODS.replace(b"##<", b"##1<"), "p"), ".toml", "colors"),
        (Packing("2x2", "#"), ".doc", "names no format"),
    ],
)
def test_what_a_format_cannot_hold_is_refused_and_the_old_file_kept(tmp_path, packing, ending, message):
    path = tmp_path / f"p{ending}"
    path.write_text("old")
    with pytest.raises(InputError, match=message):
        packing.write(path)
    assert path.read_text() == "old"


def test_toml_cannot_hold_a_limit_on_holes():
    data = RODS.replace(b"########", b"++++++++").replace(b'count="4"', b'min="0" max="4"')
    with pytest.raises(InputError, match="maxHoles"):
        parse_burrtools(data.replace(b'name="four"', b'maxHoles="2"'), "p").to_toml()


def mutations(samples, scraps):
    """One of the samples, with a few stretches of it replaced by scraps."""

    def mutate(sample, edits):
        for position, length, scrap in edits:
            start = position % (len(sample) + 1)
            sample = sample[:start] + scrap + sample[start + length :]
        return sample

    edits = st.lists(st.tuples(st.integers(0, 1000), st.integers(0, 3), scraps), min_size=1, max_size=3)
    return st.builds(mutate, st.sampled_from(samples), edits)


WORDS = [
    *"#.?^v/ \n:x019-\"'[]{},=",
    "..",
    "any",
    "soma",
    "diamonds",
    "trihexes.1",
    "2x2",
    "2x1x2",
    "# #",
    "^v",
]
texts = st.lists(st.sampled_from(WORDS), max_size=5).map("".join) | st.text(max_size=3)
KEYS = ["shape", "cells", "bits", "width", "count", "name", "moves", "piece"]
values = st.recursive(
    texts | st.integers(-1, 3) | st.integers() | st.floats() | st.booleans() | st.none(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=3),
    max_leaves=8,
)


@fuzz
@given(
    mutations(
        [examples.text(name) for name in ("kanoodle", "hexiamonds", "tetrahexes", "tetris-cube")], texts
    )
)
def test_damaged_toml_is_refused_or_is_a_puzzle_that_reads_back(text):
    try:
        packing = parse_toml(text, "p.toml", max_entries=100_000)
    except InputError as error:
        assert str(error).startswith("p.toml: ")
    else:
        assert essence(reread(packing)) == essence(packing)


@fuzz
@given(
    st.sampled_from(["board", "pieces", "placed", "name", "goal"]),
    values,
    st.sampled_from([None, *oracle.BOARDS]),
)
def test_any_value_of_any_key_is_refused_or_is_a_puzzle(key, value, lattice):
    keys = {"board": "2x2", "pieces": "1x2", "lattice": lattice, key: value}
    try:
        packing = Packing(**keys, max_entries=100_000)
    except InputError:
        return
    assert essence(reread(packing)) == essence(packing)


@fuzz
@given(
    mutations(
        [RODS, colored_case(4)[1], gzip.compress(RODS, mtime=0)],
        st.binary(max_size=2) | texts.map(str.encode),
    )
)
def test_damaged_burrtools_files_raise_nothing_but_input_errors(data):
    with suppress(InputError):
        assert parse_burrtools(data, "p.xmpuzzle", max_entries=100_000).problem.primary
