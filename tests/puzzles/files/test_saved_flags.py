"""The keys `without` and `separable`, and the comment in which earlier pages saved them."""

import json
import shlex

import pytest
from command_line import run
from folders import STORED_FILES

import dlx
from puzzles import Packing, formats

STORED = STORED_FILES / "puzzle_files"
SHELL = "###/###/###//###/#.#/###//###/###/###"  # a cube inside it cannot leave
RATTLE = {"board": "3x3x3", "pieces": [SHELL, "#"], "separable": True}


def from_toml(text):
    return formats.parse(text.encode(), "p.toml")


@pytest.mark.parametrize(
    ("name", "count"), [("2-date", 92), ("3-date", 92), ("3-no-date", 3), ("3-come-apart", 0)]
)
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_files_that_earlier_pages_saved_open_with_their_flags(name, count, encoding, line_end):
    text = (STORED / f"page-{name}.toml").read_text(encoding="utf-8")
    packing = formats.parse(text.replace("\n", line_end).encode(encoding), "saved.txt")
    assert packing.count() == count
    assert "#" not in packing.to_toml().splitlines()[0]
    assert from_toml(packing.to_toml()).count() == count


def test_the_flags_that_the_page_told_users_to_add_change_nothing():
    path = shlex.quote(str(STORED / "page-3-date.toml"))
    assert run(f"count {path} --without Dec --without 25").stdout == "92\n"


@pytest.mark.parametrize(
    ("start", "cause"),
    [
        ("# Saved with these flags: --without", "'--without'"),
        ("# Saved with these flags: --wrap torus", "'--wrap'"),
        ("# Saved with these flags: --without 5,5", "not a cell"),
        ("# Saved with these flags: --without 0,0\nwithout = [[1, 1]]", "both a key and a flag"),
        ('separable = "false"', "true or false"),
        ('without = [[0, 0]]\nplaced = [{piece = "dominoes", cells = [[0, 0], [0, 1]]}]', "left open"),
    ],
)
def test_what_cannot_be_meant_is_refused(start, cause):
    with pytest.raises(dlx.InputError, match=cause):
        from_toml(f'{start}\nboard = "2x3"\npieces = "dominoes:any"')


def test_without_is_a_key_in_every_form():
    keys = {"board": "3x4", "pieces": "dominoes:5", "goal": "fit", "without": [[0, 0], [2, 3]]}
    packing = Packing(**keys)
    forms = packing, formats.parse(json.dumps(keys).encode(), "p.json"), from_toml(packing.to_toml())
    assert [form.count() for form in forms] == [5, 5, 5]


def test_open_cells_keep_their_labels_colors_and_marks():
    whole = Packing("?##/###", "dominoes:any", colors="ab#/##a", labels="x y z\nY 1 2")
    opened = whole.without(["x", (0, 1)]).without(["2"])
    assert 'without = ["x", [0, 1], "2"]\n' in opened.to_toml()
    assert opened.to_toml().replace('without = ["x", [0, 1], "2"]\n', "") == whole.to_toml()


def test_an_open_edge_does_not_move_the_seam():
    ring = Packing("2x5", "dominoes:any", wrap="cylinder").without([(0, 4), (1, 4)])
    assert from_toml(ring.to_toml()).count() == 5  # those of a 2×4 strip; joined, it would have 9


def test_separable_is_the_default_of_the_verbs():
    for packing in Packing(**RATTLE), from_toml(Packing(**RATTLE).to_toml()):
        assert (packing.count(), packing.solve(), list(packing.solutions())) == (0, None, [])
        assert packing.count_by_set() == {}
        assert packing.count(separable=False) == 1
        assert packing.solve(separable=False) is not None


def test_separable_is_the_default_of_the_commands():
    rattle = json.dumps(RATTLE)
    counted = run("count -", rattle)
    assert counted.stdout == "0\n"
    assert "no assembly comes apart" in counted.stderr
    assert run("count - --no-separable", rattle).stdout == "1\n"
    run("solve -", rattle, status=1)
    run("solve - --no-separable", rattle)
    slab = json.dumps({"board": "1x2x2", "pieces": "dominoes:2", "lattice": "cube", "separable": True})
    assert run("count - --by-level", slab).stdout == "1 2\n"
    assert "level" in json.loads(run("solve - --highest-level --json", slab).stdout)


def test_a_matrix_file_cannot_hold_separable(tmp_path):
    with pytest.raises(dlx.InputError, match="separable does not go with a matrix file"):
        Packing(**RATTLE).write(tmp_path / "rattle.dlx")
