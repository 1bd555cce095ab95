"""Knuth's text and 0/1 tables: reading, refusing, writing, and fuzzing."""

import contextlib
import io
import itertools
import random
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

import dlx
from dlx import Colored, InputError, formats
from dlx.formats import parse
from dlx.limits import Limits

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=250)


def parsed(text, name="f.dlx", **how):
    return formats.parse(text.encode() if isinstance(text, str) else text, name, **how)


def contents(problem):
    return list(problem.primary), list(problem.secondary), problem.bounds, listed(problem)


def listed(problem):
    return [set(option) for option in problem.options.values()]


def npy(array):
    file = io.BytesIO()
    np.save(file, array, allow_pickle=True)
    return file.getvalue()


def brute_force(problem):
    """Every solution, found by trying each set of options."""
    options, primary = list(problem.options.values()), set(problem.primary)
    usable = [k for k, option in enumerate(options) if primary.intersection(option)]
    found = set()
    for size in range(len(usable) + 1):
        for chosen in itertools.combinations(usable, size):
            uses = Counter(use for k in chosen for use in options[k])
            claims = Counter(use.item for use in uses if isinstance(use, Colored)) + uses
            bounds = ((uses[item], *problem.bounds.get(item, (1, 1))) for item in primary)
            within = all(low <= n and (high is None or n <= high) for n, low, high in bounds)
            if within and all(claims[item] <= 1 for item in problem.secondary):
                found.add(chosen)
    return found


DIALECTS = {
    "knuth": "| a comment\na 2:3|b 2|c | x\n\na x:red\n  | b c\nb c x\nb\nb",
    "cover": "// one\na b[2:3] \\\n// two\n c[2:2]\\\n| x // three\na x:red// four\nb \\\nc x\nb\nb\n",
    "miniexact": "< a b:2;3 c:2 >\n[ x ]\na x:red;\nb\n c x; b;b;\n",
    "tight miniexact": "<a b : 2 ; 3 c:2>[x]a x : red;b c x;b;b",
}
EXPECTED = (
    ["a", "b", "c"],
    ["x"],
    {"b": (2, 3), "c": (2, 2)},
    [{"a", Colored("x", "red")}, {"b", "c", "x"}, {"b"}, {"b"}],
)


@pytest.mark.parametrize("name", ["f.dlx", "f.txt", "no ending"])
@pytest.mark.parametrize("dialect", DIALECTS)
def test_all_dialects_say_the_same(dialect, name):
    assert contents(parsed(DIALECTS[dialect], name)) == EXPECTED


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "latin-1"]
)
def test_text_as_people_save_it(encoding, line_end):
    assert formats.decode(f"Café b{line_end}Café{line_end}".encode(encoding), "f") == "Café b\nCafé\n"


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("ペントミノ", "shift_jis"),
        ("箱詰めパズル", "shift_jis"),
        ("立方体", "shift_jis"),
        ("펜토미노", "euc_kr"),
        ("퍼즐 상자", "euc_kr"),
        ("Søren", "cp1252"),
        ("五格骨牌拼图", "gbk"),
        ("Пентамино", "cp1251"),
        ("Łamigłówka", "cp1250"),
        ("Würfel – 6×10", "cp1252"),
    ],
)
def test_a_name_in_a_code_page_of_windows(name, encoding):
    text = f'name = "{name}"\nboard = "2x3"\npieces = "dominoes:any"\n'
    assert formats.decode(text.encode(encoding), "f") == text


@pytest.mark.parametrize("text", ["3×4×5", "x··x\nxxxx", "##··\n####"])
def test_a_short_drawing_in_latin_1_is_not_taken_for_another_script(text):
    assert formats.decode(text.encode("latin-1"), "f", has_words=False) == text


@pytest.mark.parametrize("text", ["×", "é", "🟥⬛", "┌─┐■□", "~{ab~}", "+AGE-", "# coding: latin-1\né", ""])
def test_utf_8_is_never_taken_for_another_encoding(text):
    assert formats.decode(text.encode(), "f") == text
    assert formats.decode(("a\n" * 200_000 + text).encode(), "f").endswith(f"a\n{text}")


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "abc".encode("utf-16")[:-1]])
def test_what_is_not_text_is_refused(data):
    with pytest.raises(InputError, match=r"^f: (line|byte) \d"):
        formats.decode(data, "f")


def test_names_that_look_like_syntax():
    problem = parsed("< > a//b x[2] | s\n< > s:\\\na//b x[2]\n")
    assert listed(problem) == [{"<", ">", Colored("s", "\\")}, {"a//b", "x[2]"}]


def test_costs_add_up():
    assert parsed("a b\na |2 b |3\na\nb |1\n").cheapest(2) == [(1, (1, 2)), (5, (0,))]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("| nothing\n\n", "line 1: no items"),
        ("|\na b a", "line 2: item 'a' is declared twice"),
        ("a | a", "line 1: item 'a' is declared twice"),
        ("a | b | c", "line 1: a second separator"),
        ("a b|c", "line 1: bad bounds"),
        ("3:2|a", "line 1: bad bounds"),
        ("0|a", "line 1: bad bounds"),
        ("1:|a", "line 1: bad bounds"),
        ("a[1:x]", "line 1: bad bounds"),
        ("9" * 5000 + "|a", "line 1: bad bounds.*limit"),
        ("a | 2|b", "line 1: item 'b' is secondary"),
        ("a:b", "line 1: bad item name"),
        ("a\n\n| c\nb", "line 4: unknown item 'b'"),
        ("a b\na \\\nb a", "line 2: item 'a' is in this option twice"),
        ("a | x\na x:r x:g", "line 2: item 'x' is in this option twice"),
        ("a\na:r", "line 2: item 'a' is primary"),
        ("a | x\na x:", "line 2: bad color"),
        ("a\na |-1", "line 2: bad cost"),
        ("a\na | why", "line 2: bad cost"),
        ("< a b\na;", "line 2: .*declared twice"),
        ("< a b", "line 1: expected a primary item or '>', found the end"),
        ("< a b >\na\nb\n", "line 2: this option has no ';'"),
        ("< a >\na;\nb;", "line 3: unknown item 'b'"),
        ("a\nb\na |x", "line 2: unknown item 'b'"),
        ("a |x |y", "line 1: a second separator"),
        ("p xc 2 0\n1 0\n2", "line 3: this option has no 0 at its end"),
        ("p xc 2 0\n1\n3 0", "line 2: unknown item '3'"),
        ("p xcc 1 1\n1 -1 0", "line 2: item '1' is primary"),
        ("p xc 999999999 0\n", "line 1: .* items are more than"),
        ("a b\n" + "a\n" * 300_000 + "b b", "line 300002: item 'b' is in this option twice"),
        ("a\n\x1b[2J", r"line 2: unknown item '\\x1b"),
    ],
    ids=lambda text: text[:24],
)
def test_a_fault_in_knuths_text_has_its_line(text, complaint):
    with pytest.raises(InputError, match=f"^f.dlx: {complaint}"):
        parsed(text)


@pytest.mark.parametrize("name", ["f.csv", "f.tsv", "f.txt", "no ending"])
@pytest.mark.parametrize(
    "text",
    [
        "1,0,1\n0,1,0\n",
        "1;0;1;\n;;;\n0;1;0;\n",
        "sep=;\n1,0;0,0;1,00\n0;1;0",
        "a b\tc;d\te,f\n1\t0\t1\n0\t1\t0\n",
        "\n  1  0 1\n  0  1 0\n\n",
        '"a,b",c,d\n"TRUE", false, True\n0.0, 1.0, 0\n',
        "# a b c\n1.000e+00 0.000e+00 1.000e+00\n0.000e+00 1.000e+00 0.000e+00\n",
        "1,2,3\n1,0,1\n0,1,0\n",
    ],
)
def test_tables_as_people_write_them(text, name):
    problem = parsed(text, name)
    first, second, third = problem.primary
    assert listed(problem) == [{first, third}, {second}]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "the table is empty"),
        ("1,0\n\n0,2\n", "row 3, column 2: expected 0 or 1, found '2'"),
        ("1,0,2\n0,1,0\n", "row 1, column 3"),
        ("1,0,O\n0,1,0\n", "row 1, column 3"),
        ("0.5,0.25\n0,1\n", "row 1, column 1"),
        ("1,0,1\n0,,1\n", "row 2, column 2: expected 0 or 1, found an empty cell"),
        ("a,b,c\n0,1\n", "row 2, column 3: this row has 2 values"),
        ("a,b,a\n0,1,0\n", "row 1, column 3: item 'a' is named twice"),
        ("a,,b\n0,1,0\n1,0,1\n", "row 1, column 2: this column has no name"),
        ("a,b\n1,0\nO,1\n", "row 3, column 1: expected 0 or 1, found 'O'"),
        ("#N/A,0\n1,0\n0,1\n", "row 1, column 1"),
        ("1,0\n# 0,1\n", "row 2, column 1"),
        ("a,b\n1,1,0\n0,0,1\n", "row 2, column 3: this row has 3 values, and the header has 2"),
        ("2,0\n0,1\n", "row 1, column 1"),
        ("O,1\n", "row 1, column 1"),
        ("1,1\n1\n", "row 2, column 2: this row has 1 values"),
        (",a,b\nr,1,\ns,0,1\n", "row 2, column 3"),
        (",1,1\n1,1,0\n", "row 1, column 1: expected 0 or 1, found an empty cell"),
        ('1,"0\n', "row 1: not a table"),
    ],
)
def test_a_fault_in_a_table_has_its_row_and_column(text, complaint):
    with pytest.raises(InputError, match=f"^f.csv: {complaint}"):
        parsed(text, "f.csv")


@pytest.mark.parametrize("name", ["f.csv", "f.txt", "no ending"])
@pytest.mark.parametrize(
    ("text", "items", "labels"),
    [
        ("# two rows, of three\n# each\n1 0 1\n0 1 0\n# the end, at last\n", [0, 1, 2], [0, 1]),
        ("# from numpy\n# a,b,c\n1,0,1\n0,1,0\n", ["a", "b", "c"], [0, 1]),
        ("# by me, you, them\na,b,c\n1,0,1\n0,1,0\n", ["a", "b", "c"], [0, 1]),
        (",0,1,2\n0,1,0,1\n1,0,1,0\n", ["0", "1", "2"], [0, 1]),
        ("\ta\tb\tc\n7\tTrue\tFalse\tTrue\n3\tFalse\tTrue\tFalse\n", ["a", "b", "c"], [7, 3]),
        ("team,0,1,2\nr,1,0,1\ns,0,1,0\n", ["0", "1", "2"], ["r", "s"]),
        ('"","V1","V2","V3"\n"1",1,0,1\n"2",0,1,0\n', ["V1", "V2", "V3"], [1, 2]),
        ('"a" "b" "c"\n"1" 1 0 1\n"2" 0 1 0\n', ["a", "b", "c"], [1, 2]),
        ("   a  b  c\nr  1  0  1\ns  0  1  0\n", ["a", "b", "c"], ["r", "s"]),
        ('"#1",1,0,1\n"x;y",0,1,0\n', [0, 1, 2], ["#1", "x;y"]),
        ("#1,1,0,1\n#2,0,1,0\n", [0, 1, 2], ["#1", "#2"]),
        ("piece,a,b,c\nF,1,0,1\nF,0,1,0\n", ["a", "b", "c"], [0, 1]),
        ("Week 12;;;\n;by us;;\n;;;\nteam;a;b;c\nr;1;;1\ns;;1;\n", ["a", "b", "c"], ["r", "s"]),
        (",Week 12,,,\n,,a,b,c\n,r,1,,1\n,s,,1,\n", ["a", "b", "c"], ["r", "s"]),
        ("1,,1\n,1,\n", [0, 1, 2], [0, 1]),
        ("a\tb\tc\n1\t\t1\n\t1\t\n", ["a", "b", "c"], [0, 1]),
        ("3\n1 0 1\n0 1 0\n", [0, 1, 2], [0, 1]),
    ],
)
def test_tables_as_other_programs_save_them(text, items, labels, name):
    problem = parsed(text, name)
    assert list(problem.primary) == items
    assert dict(problem.options) == {labels[0]: (items[0], items[2]), labels[1]: (items[1],)}


def test_a_column_may_stay_empty_for_long():
    rows = ["," * k + "1" + "," * (149 - k) for k in range(150)]
    assert listed(parsed("\n".join(rows), "f.csv")) == [{k} for k in range(150)]


def test_dlx_cpp_announces_its_secondary_columns():
    assert contents(parsed("3 1\n1 0 1\n0 1 0\n", "f.txt")) == ([1, 2], [0], {}, [{0, 2}, {1}])


@pytest.mark.parametrize("name", ["f.xc", "no ending"])
def test_miniexacts_numbers(name):
    problem = parsed("c an xc file\np xcc 2 1\n1 3 -7 0 2\n3 0\nc p\n2 0", name)
    assert contents(problem) == (["1", "2"], ["3"], {}, [{"1", Colored("3", "7")}, {"2", "3"}, {"2"}])
    assert parsed("p xc 3 0\np xc\n3 0\n", name).primary == ("p", "xc", "3", "0")


def test_what_knuths_programs_let_pass():
    assert contents(parsed(":2|a b |x\na x::\nb")) == (
        ["a", "b"],
        ["x"],
        {"a": (0, 2)},
        [{"a", Colored("x", ":")}, {"b"}],
    )


@pytest.mark.parametrize(
    ("text", "name", "complaint", "counts"),
    [
        ("a //b\na //b\na\n", "f.dlx", "line 2: '//b' may begin", {"a // b\na // b\na": 2, "a b\na b\na": 1}),
        ("1 0\n# 1 1\n0 1\n", "f.csv", "row 2.*may be a comment", {"1 0\n0 1": 1, "1 0\n 1 1\n0 1": 2}),
        ("1,0\n#1,1\n0,1\n", "f.csv", "row 2.*may be a comment", {"1,0\n0,1": 1, "1,0\n1,1\n0,1": 2}),
        ("p,1,0\n#q,1,0\nr,0,1", "f.csv", "row 2.*quotes", {"p,1,0\nr,0,1": 1, 'p,1,0\n"#q",1,0\nr,0,1': 2}),
        ("p,x,\n#q,x,\nr,,x", "f.csv", "row 2.*comment", {"p,x,\nr,,x": 1, "p,x,\nq,x,\nr,,x": 2}),
        ("1,,\n,1,\n", "f.csv", "after column 2", {"1,\n,1\n": 1, "1,0,0\n0,1,0\n": 0}),
    ],
)
def test_what_reads_two_ways_is_refused_and_each_meaning_has_a_spelling(text, name, complaint, counts):
    with pytest.raises(InputError, match=complaint):
        parsed(text, name)
    assert {spelling: parsed(spelling, name).count() for spelling in counts} == counts


SUDOKU = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"


@pytest.mark.parametrize("name", ["f.txt", "f.dlx", "f.sdk", "<stdin>"])
@pytest.mark.parametrize(
    "text", [SUDOKU, SUDOKU.replace(".", "0"), f"{SUDOKU}\n{SUDOKU}\n", "\n".join(re.findall(".{9}", SUDOKU))]
)
def test_a_sudoku_is_no_matrix(text, name):
    with pytest.raises(InputError, match="looks like a sudoku"):
        parsed(text, name)


@pytest.mark.parametrize(("text", "name", "count"), [("####\n####\n", "f.dlx", 1), ("Buy milk", "f.txt", 0)])
def test_what_is_knuths_text_only_by_chance_needs_its_format_named(text, name, count):
    with pytest.raises(InputError, match="--format dlx"):
        parsed(text, name)
    assert parsed(text, name, format="dlx").count() == count


def test_a_comment_may_touch_its_slashes():
    assert parsed("a b //items\na b //first\n").count() == 1


@pytest.mark.parametrize("ending", [".dlx", ".txt", ".csv"])
@pytest.mark.parametrize("options", [[], [["####"]], [["#a", "x"], ["x"]], [["//b", "a"], ["a"]], [[SUDOKU]]])
def test_what_is_written_is_never_doubted(tmp_path, options, ending):
    problem = dlx.Problem(options, primary=options[0] if options else ["a", "b"])
    problem.write(tmp_path / f"f{ending}")
    assert dlx.read(tmp_path / f"f{ending}").count() == problem.count() == bool(options)


@pytest.mark.parametrize("text", ["####\n####", " .#\n##\n", "XXX\nXXX", "111\n111", "OOO\nOOO", "^v^\nv^v"])
def test_a_drawing_is_no_matrix(text):
    with pytest.raises(InputError, match="--board FILE"):
        parsed(text, "f.txt")


def test_a_drawing_can_be_forced_and_short_names_are_no_drawing():
    assert listed(parsed("####\n####", "f.txt", format="dlx")) == [{"####"}]
    assert listed(parsed("x v\nx\nv", "f.txt")) == [{"x"}, {"v"}]


@pytest.mark.parametrize("name", ["f.dlx", "f.csv", "f.npy"])
def test_reading_obeys_the_limits(name):
    data = {"f.dlx": "a\n" * 2000, "f.csv": "1\n1\n", "f.npy": npy(np.eye(2))}[name]
    with pytest.raises(dlx.Stopped), Limits(0):
        parsed(data, name)


def test_text_that_reads_both_ways_needs_a_format():
    text = "0 1\n0 1\n"
    with pytest.raises(InputError, match="--format"):
        parsed(text, "unnamed")
    assert listed(parsed(text, "unnamed", format="csv")) == [{1}, {1}]
    assert listed(parsed(text, "f.txt")) == [{"0", "1"}]
    assert listed(parsed("0,0 0,1\n0,0 0,1\n0,1\n", "unnamed")) == [{"0,0", "0,1"}, {"0,1"}]


def test_a_stray_line_does_not_pass_for_a_problem_without_options():
    with pytest.raises(InputError, match="--format"):
        parsed("[[1, 0], [0, 1]]", "unnamed")
    assert listed(parsed("a b", "f.dlx")) == []


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [bool, "u1", ">i4", "f2", float, complex])
def test_npy_of_any_layout(dtype, order):
    data = npy(np.array([[1, 0, 1], [0, 1, 1]], dtype, order=order))
    assert listed(parsed(data, "no ending")) == [{0, 2}, {1, 2}]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (npy(np.array([[1, None]])), "pickled"),
        (npy(np.array([["1"]])), "type <U1"),
        (npy(np.ones(3)), "shape"),
        (npy(np.array([[1, 0], [np.nan, 1]])), "row 2, column 1"),
        (npy(np.eye(3))[:-1], "damaged"),
        (npy(np.empty((0, 10**12))), "limit"),
        (b"1,0\n", "not a .npy file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_npy(data, complaint):
    with pytest.raises(InputError, match=f"^f.npy: .*{complaint}"):
        parsed(data, "f.npy")


@pytest.mark.parametrize(
    ("name", "data"), [("f.dlx", "a b\na b\nb\n"), ("f.csv", "1,1\n0,1"), ("f.npy", npy(np.tri(2)))]
)
def test_the_limit_on_entries(name, data):
    assert len(parsed(data, name, max_entries=3).options) == 2
    with pytest.raises(InputError, match="limit of 2 entries"):
        parsed(data, name, max_entries=2)


NAMES = [
    "a",
    "1",
    1,
    0,
    (0, 1),
    "0,1",
    "#0",
    "two words",
    "é",
    "|",
    "x:y",
    "<",
    "a[1:2]",
    "//",
    "b\\",
    "",
    "=1",
]
NAMES += ["quite-a-long-name", "line\nbreak", None, "true", "sep=;", '"']


def random_problem(rng, plain):
    items = rng.sample(NAMES, rng.randint(1, 5))
    secondary = [] if plain else [item for item in items if rng.random() < 0.35]
    primary = [item for item in items if item not in secondary]
    ranges = [(0, 0), (0, 1), (2, 2), (1, 3), (0, None), (2, None)]
    bounds = {} if plain else {item: rng.choice(ranges) for item in primary if rng.random() < 0.4}

    def use(item):
        return Colored(item, rng.choice(["r", "red", 1, "1", ":"])) if item in secondary else item

    options = [
        [rng.choice([item, use(item)]) for item in items if rng.random() < 0.45]
        for _ in range(rng.randint(0, 7))
    ]
    return dlx.Problem(options, primary, secondary, bounds)


@pytest.mark.parametrize("ending", [".dlx", ".csv", ".tsv", ".npy"])
def test_what_is_written_reads_back_with_the_same_solutions(tmp_path, ending):
    rng, path, solvable = random.Random(1), tmp_path / f"f{ending}", 0
    for _ in range(200 if ending == ".dlx" else 80):
        problem = random_problem(rng, plain=ending != ".dlx")
        problem.write(path)
        expected = brute_force(problem)
        assert brute_force(dlx.read(path)) == expected
        if ending in (".dlx", ".npy"):  # odd names can make a table look like DLX
            assert brute_force(parsed(path.read_bytes(), "no ending")) == expected
        solvable += bool(expected)
    assert solvable > 20


def test_knuths_limits_are_kept_and_the_old_names_recorded(tmp_path):
    options = [["a long name", Colored("x", "red")], ["b", Colored("x", "a")]]
    dlx.Problem(options, secondary=["x"], bounds={"b": (0, 2)}, costs=[3, 0]).write(tmp_path / "f.dlx")
    assert (tmp_path / "f.dlx").read_text().split("\n")[1:] == [
        "| #0 is item 'a long name'",
        "| x:b is color 'red'",
        "#0 0:2|b | x",
        "#0 x:b |3",
        "b x:a |0",
        "",
    ]


def test_a_derived_problem_keeps_its_count(tmp_path):
    pairs = dlx.Problem(list(itertools.combinations(range(8), 2)))
    pairs.given([0]).without([6, 7]).write(tmp_path / "f.dlx")
    assert dlx.read(tmp_path / "f.dlx").count() == 3


def test_a_table_needs_no_column_for_an_item_that_rules_out_nothing(tmp_path):
    bounds = {"any": (0, None)}
    dlx.Problem([["any", "a"], ["any", "b"]], bounds=bounds).write(tmp_path / "f.csv")
    assert (tmp_path / "f.csv").read_text() == "a,b\n1,0\n0,1\n"
    with pytest.raises(InputError, match="bounds"):  # here the first option may be chosen or not
        dlx.Problem([["any"], ["a"]], bounds=bounds).write(tmp_path / "f.csv")


def test_a_name_is_not_written_as_a_formula(tmp_path):
    dlx.Problem([["=A1", "b"]]).write(tmp_path / "f.csv")
    assert (tmp_path / "f.csv").read_text() == "'=A1,b\n1,1\n"


@pytest.mark.parametrize(
    ("name", "options", "extras", "what"),
    [
        ("f.csv", [["a", "x"]], {"secondary": ["x"]}, "secondary items"),
        ("f.tsv", [["a", Colored("x", 1)]], {"secondary": ["x"]}, "colors"),
        ("f.npy", [["a"]], {"bounds": {"a": 2}}, "bounds"),
        ("f.csv", [["a"]], {"costs": [1]}, "costs"),
        ("f.dlx", [["a"], ["a"]], {"costs": [1, 0.5]}, "cost 0.5"),
        ("f.dlx", [["a", Colored("x", k)] for k in range(200)], {"secondary": ["x"]}, "200 colors"),
        ("f.toml", [["a"]], {}, ".dlx"),
    ],
)
def test_what_a_format_cannot_hold_is_named_and_the_old_file_stays(tmp_path, name, options, extras, what):
    path = tmp_path / name
    path.write_text("precious")
    with pytest.raises(InputError, match=re.escape(what)):
        dlx.Problem(options, **extras).write(path)
    assert path.read_text() == "precious"
    assert list(tmp_path.iterdir()) == [path]


def test_files_that_cannot_be_opened(tmp_path):
    with pytest.raises(InputError, match=r"f\.dlx: cannot be read"):
        dlx.read(tmp_path / "f.dlx")
    with pytest.raises(InputError, match=r"f\.dlx: cannot be written"):
        dlx.Problem([["a"]]).write(tmp_path / "missing" / "f.dlx")


def read_or_refuse(data):
    for format in (None, "dlx", "csv", "npy"):
        with contextlib.suppress(InputError):
            assert isinstance(parsed(data, "f", format=format), dlx.Problem)


FRAGMENTS = [*'ab01 2|:\n\n\\<>[];,."\t-²', "//", " | ", "a:b", "true", "9" * 18, "\r", "\x85", "sep=", "#"]
FRAGMENTS += ["p xc 1 1\n", "2 1\n", ",,"]


@seeded
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30).map("".join) | st.binary(max_size=40))
def test_fuzz_from_nothing(data):
    read_or_refuse(data)


@seeded
@given(
    st.sampled_from([*map(str.encode, DIALECTS.values()), b"a;b\n1;0\n", npy(np.eye(2, dtype=bool))]),
    st.lists(
        st.tuples(st.integers(0, 132), st.integers(0, 3), st.sampled_from(FRAGMENTS).map(str.encode)),
        max_size=3,
    ),
)
def test_fuzz_by_damaging_good_files(data, edits):
    for place, length, patch in edits:
        place %= len(data) + 1
        data = data[:place] + patch + data[place + length :]
    read_or_refuse(data)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("team,Mon,Tue\na,x,\nb,,x\nc,x,x", {"a": ("Mon",), "b": ("Tue",), "c": ("Mon", "Tue")}),
        ("x,y\n1,0\n0,1", {0: ("x",), 1: ("y",)}),
        ("x,y\nx,\n,X", {0: ("x",), 1: ("y",)}),
        ("y,x\nx,\n,x", {0: ("y",), 1: ("x",)}),
        (",x,y\nx,x,\ny,,x\nz,x,x", {"x": ("x",), "y": ("y",), "z": ("x", "y")}),
        ("x,,x\n,x,", {0: (0, 2), 1: (1,)}),
        ("x,0\n0,x", {0: (0,), 1: (1,)}),
        ("a,x,\nb,,x", {"a": (0,), "b": (1,)}),
        ("Rota,,\nwho,Mon,Tue\na,x,\nx,,x\nb,x,x", {"a": ("Mon",), "x": ("Tue",), "b": ("Mon", "Tue")}),
    ],
)
def test_an_x_is_1_but_in_a_header_or_among_labels(text, options):
    assert dict(parse(text.encode(), "marks.csv").options) == options
