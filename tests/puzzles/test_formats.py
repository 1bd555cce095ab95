"""`puzzles.load`: telling the formats apart."""

import gzip
import json

import pytest

import dlx
import puzzles
from puzzles import examples, formats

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
    for name, told in [
        (f"f.{format}", None),
        ("f.npy", format.replace("xc", "dlx")),
        ("f", None),
        ("f.txt", None),
    ]:
        (tmp_path / name).write_bytes(data)
        loaded = puzzles.load(tmp_path / name, format=told)
        assert isinstance(loaded, kind)
        assert loaded.count() == 2


@pytest.mark.parametrize("format", ["knuth", "xc", ".dlx"])
def test_a_format_has_one_name(format):
    with pytest.raises(dlx.InputError, match="the formats are toml, json"):
        formats.parse(b"a\na\n", "f", format=format)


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


@pytest.mark.parametrize(
    ("name", "data", "finding"),
    [
        ("notes.txt", b"Dear all,\nthe puzzle is in the attic.\n", ""),
        ("notes", b"Remember the milk\n", "--format dlx"),
        ("a.svg", b'<?xml version="1.0"?>\n<svg width="1">\n<rect/></svg>', "SVG"),
        ("a.svg", b"<svg></svg>", "SVG"),
        ("a.html", b"<!DOCTYPE html>\n<html><p>a; b</p></html>", "web page"),
        ("a.pdf", b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\n", "PDF"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "picture"),
        ("a.stl", b"0 1\n" + bytes(80), "solid to print"),
        ("a.obj", b"v 0 0 1\nv 0 1 0\nv 1 0 0\nf 1 2 3\n", "solid to print"),
        ("a.txt", b"solid cube\r\n facet normal 0 0 1\r\n  outer loop\r\n", "solid to print"),
        ("a.dlx.gz", gzip.compress(b"a\na\n", mtime=0), "gunzip"),
        ("a.xlsx", b"PK\x03\x04\x14\0\0\0", "CSV"),
    ],
)
def test_what_is_no_puzzle_file_is_told_so(name, data, finding):
    with pytest.raises(dlx.InputError, match=f"^{name}: this is no puzzle file.*{finding}.*TOML.*BurrTools"):
        formats.parse(data, name)


def test_a_slip_in_knuths_text_is_not_taken_for_a_note():
    with pytest.raises(dlx.InputError, match="line 3: unknown item 'd'"):
        formats.parse(b"a b c\na b\nd\n", "<stdin>")


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("format", ["toml", "json", "dlx", "csv"])
@pytest.mark.parametrize(
    ("pasted", "words"), [("```text\n{}\n```\n", "Markdown fence"), ("\x1b[1m{}\x1b[0m", "color codes")]
)
def test_what_pasting_leaves_behind_is_named(pasted, words, format, named):
    text = formats.decode(FILES[format][0], "")
    with pytest.raises(dlx.InputError, match=f"line 1 has .*{words}"):
        formats.parse(pasted.format(text).encode(), f"f.{format}" if named else "f")


@pytest.mark.parametrize(
    "text", ['board\xa0= "2x2"\npieces = "##:2"', '{"board":\xa0"2x2"}', "1 0\n0\xa01 1"]
)
def test_a_no_break_space_is_named(text):
    with pytest.raises(dlx.InputError, match="no-break space"):
        formats.parse(text.encode(), "f")


def test_a_packing_in_json():
    keys = {"Board": "2x3", "pieces": [{"shape": "##", "count": 3}], "name": "wall"}
    assert formats.parse(json.dumps(keys).encode(), "f.json").count(engine="naive") == 3
    with pytest.raises(dlx.InputError, match=r"f\.json: the key 'pieces' is missing"):
        formats.parse(b'{"board": "2x3"}', "f.json")
