"""`puzzles.load`: telling the formats apart."""

import gzip
import json

import pytest

import dlx
import puzzles
from puzzles import examples

XML = """<?xml version="1.0"?><puzzle version="2"><gridType type="0"/><colors/>
<shapes><voxel x="2" y="1" z="1" type="0">##</voxel><voxel x="2" y="2" z="1" type="0">####</voxel></shapes>
<problems><problem><shapes><shape id="0" count="2"/></shapes><result id="1"/></problem></problems></puzzle>"""
FILES = {  # each has two solutions
    "toml": (b'# two dominoes\nboard="2x2"\npieces = "dominoes:2"\n', puzzles.Packing),
    "json": (json.dumps({"game_board": [[0, 1, 0]], "table": [[1]]}).encode(), puzzles.HoleFilling),
    "xmpuzzle": (gzip.compress(XML.encode()), puzzles.Packing),
    "XMPUZZLE": (XML.encode(), puzzles.Packing),
    "dlx": (b"a=1 puzzle\na=1 puzzle\na=1\npuzzle\n", dlx.Problem),
    "xc": (b"<puzzle a> puzzle a; puzzle; a;", dlx.Problem),
    "csv": ("a,b\n1,1\n1,0\n0,1\n".encode("utf-16"), dlx.Problem),
}


@pytest.mark.parametrize("format", FILES)
def test_the_format_is_told_by_ending_by_name_or_by_content(tmp_path, format):
    data, kind = FILES[format]
    for name, told in [(f"f.{format}", None), ("f.npy", format), ("f", None), ("f.txt", None)]:
        (tmp_path / name).write_bytes(data)
        loaded = puzzles.load(tmp_path / name, format=told)
        assert isinstance(loaded, kind)
        assert loaded.count() == 2


def test_a_file_wins_over_an_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = examples.names()[0]
    assert not isinstance(puzzles.load(name), dlx.Problem)
    (tmp_path / name).write_text("a\na\n")
    assert isinstance(puzzles.load(name), dlx.Problem)


@pytest.mark.parametrize(
    ("source", "how", "complaint"),
    [
        ("pentominos-6x10", {}, "no such file.*did you mean pentominoes-6x10"),
        (".", {}, "folder"),
        ("pentominoes-6x10", {"format": "yaml"}, "unknown format 'yaml'"),
        ("pentominoes-6x10", {"problem": 2}, "no problem 2"),
        ("pentominoes-6x10", {"max_entries": 100}, "limit"),
    ],
)
def test_what_cannot_be_loaded(source, how, complaint):
    with pytest.raises(dlx.InputError, match=complaint):
        puzzles.load(source, **how)
