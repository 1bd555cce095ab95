"""Sequences against the count of each board, and recurrences against published ones and further terms."""

import itertools
import json
import random
import threading

import pytest
from click.testing import CliRunner

import dlx
import puzzles
from puzzles.cli import main
from puzzles.families.linear import generating_function

GAPPED = {"shape": {"cells": [[0, 0], [0, 2]]}, "count": "any"}
FAMILIES = [
    ("3xN", "dominoes:any", {}),
    ("Nx4", "tetrominoes:any", {}),
    ("2x2xN", ["trominoes:any", "dominoes:any"], {}),
    ("2xNx2", "dominoes:any", {}),
    ("2xN", "tetrominoes.O:any", {}),
    ("4xN", ["trominoes.L:any", "monominoes:0..1"], {}),
    ("3xN", ["trominoes.L:2..any", "dominoes:1..3", "monominoes:1"], {}),
    ("2xN", ["trominoes:any"], {"goal": "fit"}),
    ("2xN", ["trominoes.L:2", "dominoes:0..1"], {"goal": "fit"}),
    ("3xN", "tetrominoes.T:any", {"goal": "most"}),
    ("3xN", ["#./##:any", GAPPED], {"moves": "fixed"}),
    ("3xN", [GAPPED], {}),
    ("2xN", ["^v:any", "^v^:any"], {"lattice": "triangle"}),
    ("Nx3", ["^v:any", "^:any"], {"lattice": "triangle"}),
    ("Nx3", "trihexes:any", {"lattice": "hex"}),
    ("3xN", "trihexes:any", {"lattice": "hex"}),
    ("Nx4", "trominoes:any", {"wrap": "cylinder"}),
    ("Nx2", ["dominoes:any", "trominoes:any"], {"wrap": "cylinder"}),
    ("2xN", "dominoes:any", {"wrap": "cylinder"}),
    ("4xN", "tetrominoes:any", {"rules": ["apart"]}),
    ("5xN", "dominoes:any", {"rules": ["fault-free"]}),
    ("NxN", "dominoes:any", {}),
]


@pytest.mark.parametrize(("board", "pieces", "keys"), FAMILIES, ids=str)
def test_terms_are_the_counts_of_the_boards(board, pieces, keys):
    boards = [puzzles.Packing(board.replace("N", str(n)), pieces, **keys) for n in range(1, 7)]
    expected = [(n, packing.count(engine="links")) for n, packing in enumerate(boards, 1)]
    assert list(puzzles.sequence(board, pieces, 6, **keys)) == expected


def test_random_pieces():
    for seed in range(8):
        chance = random.Random(seed)
        box = list(itertools.product(range(2), range(3)))
        pieces = [
            {
                "shape": {"cells": chance.sample(box, size)},
                "count": chance.choice(["any", "any", "0..2", "1..any"]),
            }
            for size in chance.sample([1, 2, 3, 4], 2)
        ]
        keys = {"moves": chance.choice(["fixed", "free"]), "goal": chance.choice(["tile", "tile", "fit"])}
        expected = [puzzles.Packing(f"2x{n}", pieces, **keys).count(engine="links") for n in range(1, 7)]
        assert [count for _, count in puzzles.sequence("2xN", pieces, 6, **keys)] == expected, seed
        found = puzzles.recurrence("2xN", pieces, **keys)
        last = found.checked_to + 30
        terms = [count for _, count in puzzles.sequence("2xN", pieces, last, start=0, **keys)]
        assert series(found, last) == terms, seed


def series(found, last):
    terms = []
    for n in range(last + 1):
        own = found.numerator[n] if n < len(found.numerator) else 0
        terms.append(own + sum(c * term for c, term in zip(found.signature, reversed(terms), strict=False)))
    return terms


def test_a_sequence_without_end_passes_from_one_board_to_a_longer():
    fibonacci = [1, 1]
    for n, count in itertools.islice(puzzles.sequence("2xN", "dominoes:any", start=2), 300):
        fibonacci.append(fibonacci[-1] + fibonacci[-2])
        assert count == fibonacci[n]


def test_classes_and_boards_too_wide_to_sweep():
    assert list(puzzles.sequence("NxN", "dominoes:any", 6, start=6, up_to="symmetry")) == [(6, 930)]
    wide = puzzles.sequence("70xN", "dominoes:any", 3, memory_limit=32 << 20)
    assert list(wide) == [(n, puzzles.Packing(f"70x{n}", "dominoes:any").count()) for n in (1, 2, 3)]


def test_terms_come_though_the_long_board_is_too_large():
    terms = puzzles.sequence("2xN", "dominoes:any", max_entries=200)
    assert list(itertools.islice(terms, 3)) == [(1, 1), (2, 2), (3, 3)]


def test_a_stop_leaves_the_terms_so_far():
    cancel, terms = threading.Event(), []
    with pytest.raises(dlx.Stopped) as stop:
        for n, count in puzzles.sequence("2xN", "dominoes:any", cancel=cancel):
            terms.append(count)
            if n == 5:
                cancel.set()
                assert (
                    puzzles.Packing("2x2", "dominoes:any").count() == 2
                )  # its limits do not bind the caller
    assert (terms, stop.value.found) == ([1, 2, 3, 5, 8], 5)
    with pytest.raises(dlx.Stopped):
        puzzles.recurrence("9xN", "pentominoes:any", time_limit=0.05)


@pytest.mark.parametrize(
    ("board", "pieces", "keys", "signature", "start", "proved"),
    [
        ("4xN", "dominoes:any", {}, (1, 5, 1, -1), 4, True),
        ("3xN", "dominoes:any", {}, (0, 4, 0, -1), 4, True),
        ("2xN", ["dominoes:any", "trominoes.L:any"], {}, (2, 0, 1), 3, True),
        ("3xN", "tetrominoes.O:any", {}, (), 1, True),
        ("2xN", "dominoes:40", {}, (), 41, True),
        ("1xN", ["dominoes:any", "monominoes:0..1"], {}, (0, 2, 0, -1), 4, False),
        ("1xN", ["dominoes:30..any"], {}, (0, 1), 61, False),
        ("2xN", "dominoes:any", {"up_to": "symmetry"}, (1, 2, -1, 0, -1, -1), 9, False),
    ],
)
def test_recurrences(board, pieces, keys, signature, start, proved):
    found = puzzles.recurrence(board, pieces, **keys)
    assert (found.signature, found.start, found.proved) == (signature, start, proved)
    last = found.checked_to + 3
    assert series(found, last) == [
        count for _, count in puzzles.sequence(board, pieces, last, start=0, **keys)
    ]


def test_a_recurrence_with_coefficients_of_many_words():
    terms = [3**200 * (5**90) ** n + n for n in range(9)]
    denominator = (1, -2 - 5**90, 1 + 2 * 5**90, -(5**90))
    assert generating_function(terms, 3)[1] == denominator
    assert generating_function([1, 2, 4, 8, 17], 1) is None


@pytest.mark.parametrize(
    ("call", "fault"),
    [
        (lambda: puzzles.sequence("0xN", "dominoes:any"), "'0xN' has no cell"),
        (lambda: puzzles.sequence("4x4", "dominoes:any"), "a size with an N"),
        (lambda: puzzles.sequence("4xN", "dominoes:any", 2, start=3), "to"),
        (lambda: puzzles.sequence("4xN", "dominoes:any", 10**12), "limit"),
        (lambda: puzzles.sequence("4xN", "dominos:any"), "dominoes"),
        (lambda: puzzles.sequence("4xN", "dominoes:any", engine="fast"), "engine"),
        (lambda: puzzles.sequence("4xN", "dominoes:any", checkpoint="here"), "checkpoint"),
        (lambda: puzzles.recurrence("NxN", "dominoes:any"), "a single N"),
    ],
)
def test_bad_input_is_refused_at_once(call, fault):
    with pytest.raises(dlx.InputError, match=fault):
        call()


def printed(command):
    result = CliRunner().invoke(main, command.split())
    assert result.exit_code == 0, result.output
    return result.stdout.splitlines()


def test_the_commands(tmp_path):
    strip = "--board 4xN --pieces dominoes:any"
    assert printed(f"sequence {strip} --from 0 --to 3") == ["0 1", "1 1", "2 5", "3 11"]
    assert printed(f"sequence {strip} --recurrence") == [
        "order 4",
        "signature 1, 5, 1, -1",
        "from 4",
        "generating function (1 - x^2) / (1 - x - 5*x^2 - x^3 + x^4)",
        "proved",
    ]
    assert json.loads(*printed(f"sequence {strip} --recurrence --json"))["signature"] == ["1", "5", "1", "-1"]
    assert printed("count --board 4x6 --pieces tetrominoes:any --by T") == ["0 1337", "2 596", "4 70"]
    floor = "frequencies --board 2x3 --pieces dominoes:any"
    assert [line[0] for line in printed(floor) if line.endswith(" 0,0 1,0")] == ["2"]
    records = list(map(json.loads, printed(f"{floor} --json")))
    assert [record["count"] for record in records if record["cells"] == [[0, 1], [1, 1]]] == ["1"]
    printed(f"{floor} -o {tmp_path / 'heat.svg'}")
    assert "<svg" in (tmp_path / "heat.svg").read_text()


def test_the_commands_on_a_bare_matrix(tmp_path):
    path = tmp_path / "small.dlx"
    path.write_text("a b | x\na x\nb\na b\n")
    assert printed(f"count {path} --by x") == ["0 1", "1 1"]
    assert json.loads(printed(f"frequencies {path} --json")[2]) == {"option": 2, "count": "1"}
