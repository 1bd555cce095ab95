"""The commands, run in this process."""

import gzip
import json
import logging
import os
import re
import socket
import subprocess
import sys
from decimal import Decimal
from importlib.metadata import version
from itertools import product
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from command_line import json_lines, run, run_out_of_time
from folders import ROOT

import dlx
import puzzles
from puzzles import Packing
from puzzles.cli import flags

DOMINOES = "--board 4x4 --pieces dominoes:any"  # 36 tilings, in 9 classes
ENDLESS = "--board 9x10 --pieces one-sided-pentominoes --engine links"
HOLES = {"game_board": [[0, 0, 0], [1, 1, 0], [1, 1, 1]], "table": [[1, 1, 1], [1, 0, 0], [0, 0, 0]]}


def test_version():
    assert run("--version").stdout == f"dlx {version('dlx-puzzles')}\n"


def test_the_sessions_in_the_manual():
    manual = (ROOT / "docs/reference/command-line.md").read_text(encoding="utf-8")
    commands = manual.split("```console\n")[1].split("```")[0].split("$ dlx ")[1:]
    assert commands
    for command in commands:
        arguments, _, printed = command.partition("\n")
        assert run(arguments).stdout == printed


@pytest.mark.parametrize(
    ("extra", "count"),
    [("", 36), ("--up-to symmetry", 9), ("--engine naive", 36), ("--moves fixed", 1), ("--threads 2", 36)],
)
def test_count_prints_the_number_alone(extra, count):
    assert run(f"count {DOMINOES} {extra}").stdout == f"{count}\n"


def test_count_as_json():
    [answer] = json_lines(run(f"count {DOMINOES} --json --engine links").stdout)
    assert answer.pop("nodes") > 0
    assert answer.pop("seconds") >= 0
    assert answer == {"count": "36", "complete": True, "engine": "links"}


def test_a_long_count_is_printed_whole(monkeypatch):
    monkeypatch.setattr(dlx.Problem, "count", lambda *_, **__: 7**6000)
    assert Decimal(run("count -", "a\na\n").stdout) == 7**6000
    assert json.loads(run("count - --json", "a\na\n").stdout)["count"].isdigit()


@pytest.mark.parametrize(
    ("command", "status", "printed"), [("count", 0, "0\n"), ("solve", 1, ""), ("sample", 1, "")]
)
def test_no_solution_comes_with_a_reason(command, status, printed):
    packing = run(f"{command} --board 6x11 --pieces pentominoes", status=status)
    assert packing.stdout == printed
    assert "66" in packing.stderr
    assert "60" in packing.stderr
    matrix = run(f"{command} -", "a lonely\na\n", status=status)
    assert matrix.stdout == printed
    assert "lonely" in matrix.stderr


def test_a_limit_is_no_answer():
    plain = run(f"count {ENDLESS} --time-limit 0.05", status=3)
    assert plain.stdout == ""
    assert "limit" in plain.stderr
    answer = json.loads(run(f"count {ENDLESS} --time-limit 0.05s --json", status=3).stdout)
    assert (answer["count"], answer["complete"]) == (None, False)


@pytest.mark.parametrize(
    ("extra", "expected"), [("", 1), ("--limit 5", 5), ("--all", 36), ("--all --up-to symmetry", 9)]
)
def test_solve_prints_different_tilings(extra, expected):
    lines = run(f"solve {DOMINOES} --json {extra}").stdout.splitlines()
    assert len(lines) == len(set(lines)) == expected
    for tiling in map(json.loads, lines):
        cells = sorted(cell for placement in tiling["placements"] for cell in placement["cells"])
        assert cells == [[row, column] for row in range(4) for column in range(4)]


def test_an_empty_line_parts_drawings_even_of_several_layers():
    drawings = run("solve --board 2x2x2 --pieces dominoes:4 --all").stdout.removesuffix("\n\n").split("\n\n")
    assert len(drawings) == len(set(drawings)) == 9


def test_solutions_of_a_matrix():
    matrix = "a b | x\na x:red\n| skipped\nb x\nb x:red\n"
    assert run("solve -", matrix).stdout == "0: a x:red\n2: b x:red\n"
    assert run("solve - --json", matrix).stdout == '{"options": [0, 2]}\n'


def test_cheapest():
    matrix = "a b\na b |5\na |1\nb |1\n"
    assert run("solve - --cheapest", matrix).stdout == "cost 2\n1: a\n2: b\n"
    both = json_lines(run("solve - --cheapest --limit 3 --json", matrix).stdout)
    proved = {"optimal": True, "bound": 2}
    assert both == [{"options": [1, 2], "cost": 2, **proved}, {"options": [0], "cost": 5, **proved}]


def test_a_stopped_cheapest_prints_the_best_so_far(monkeypatch):
    def cheapest(*_, **__):
        stop = dlx.Stopped("the time limit was reached", 1)
        stop.best, stop.bound = [(5, (0,))], 2
        raise stop

    monkeypatch.setattr(dlx.Problem, "cheapest", cheapest)
    result = run("solve - --cheapest --json", "a b\na b |5\n", status=3)
    assert json_lines(result.stdout) == [{"options": [0], "cost": 5, "optimal": False, "bound": 2}]
    assert "costs 5, and none costs less than 2" in result.stderr


def test_names_cannot_steer_the_terminal():
    assert "\x1b" not in run("solve -", "\x1b(0 [red]\n\x1b(0 [red]\n").output
    assert "\x1b" not in run("solve -", "\x1b(0 a\na\n", status=1).output
    assert "\x1b" not in run("solve '\x1b(0'", status=2).output


def test_a_seed_repeats_a_sample():
    draws = [run(f"sample {DOMINOES} --limit 20 --json --seed {seed}").stdout for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]
    assert len(json_lines(draws[0])) == 20


@pytest.mark.parametrize(
    ("name", "start"),
    [("a.jsonl", b'{"placements"'), ("a.svg", b"<"), ("a.PNG", b"\x89PNG"), ("a.html", b"<!")],
)
@pytest.mark.parametrize("command", ["solve", "sample"])
def test_the_ending_chooses_the_output(command, name, start):
    assert run(f"{command} {DOMINOES} --limit 2 -o {name}").stdout == ""
    assert Path(name).read_bytes().startswith(start)


def test_a_text_file_gets_what_standard_output_would():
    run(f"solve {DOMINOES} --all -o all.txt")
    assert Path("all.txt").read_text() == run(f"solve {DOMINOES} --all").stdout


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("count", "--board"),
        ("count --board 2x2", "--pieces"),
        ("count f.dlx --board 2x2", "--board"),
        ("count pentominoes-6x10 --moves fixed", "--moves"),
        (f"count {DOMINOES} --problem 1", "--problem"),
        ("count missing.toml", "missing.toml: no such file"),
        ("count f.dlx --format csv", "f.dlx: row 2, column 1"),
        ("sample f.dlx --engine naive", "naive"),
        ("count f.dlx --memory-limit lots", "500M"),
        ("count f.dlx --time-limit nan", "10m"),
        (f"count {DOMINOES} --max-entries 10", "limit"),
        ("solve f.dlx --all --limit 2", "not both"),
        ("solve f.dlx --limit 1 --checkpoint c", "a --limit above 1"),
        ("solve holes --cheapest", "a packing or a matrix"),
        ("solve f.dlx -o f.dlx", "would overwrite the source"),
        ("solve f.dlx --all -o a --checkpoint ./a", "would overwrite the checkpoint"),
        ("solve f.dlx -o nowhere/a.txt", "no folder"),
        ("solve f.dlx -o a.svg", "no picture"),
        (f"solve {DOMINOES} -o a.jpg", ".png"),
        (f"solve {DOMINOES} -o a.svg --json", "--json"),
        (f"solve {DOMINOES} -o a.svg --all --checkpoint c", "resumed"),
        (f"sample {DOMINOES} -o a.svg --limit 99999", "--limit"),
        ("solve --board 2x2 --pieces nothing -o f.dlx", "nothing"),
        ("export f.dlx -o a.toml", ".dlx"),
        ("fill f.dlx", "game_board"),
        ("count f.dlx --separable", "packing"),
        ("count f.dlx --wrap torus", "--wrap"),
        ("count f.dlx --without a", "--without"),
        (f"count {DOMINOES} --without 9,9", "not a cell"),
        (f"count {DOMINOES} --separable", "square"),
        (f"solve {DOMINOES} -o a.stl --all", "one solution"),
        (f"solve {DOMINOES} -o a.obj", ".stl"),
        (f"solve {DOMINOES} --cell 5", "--cell"),
        (f"export {DOMINOES} -o a.toml --tray", "--tray"),
        ("export f.dlx -o a.stl", "packing"),
        ("count --board board.txt --pieces soma", "no file board.txt"),
        ("count --board 2x2 --pieces shapes/mine.txt:any", "no file shapes/mine.txt"),
        ("count --board '#\xa0#' --pieces '#'", "no-break space"),
        ("pieces nonominoes", "octominoes"),
        ("examples nothing", "nothing"),
    ],
)
def test_bad_input_is_named_and_harms_no_file(arguments, complaint):
    Path("f.dlx").write_text("a\na\n")
    result = run(arguments, status=2)
    assert complaint in result.stderr
    assert result.stdout == ""
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"f.dlx": "a\na\n"}


@pytest.mark.parametrize(
    ("kind", "text", "value"),
    [
        (flags.SIZE, "1000", 1000),
        (flags.SIZE, "500M", 500 * 2**20),
        (flags.SIZE, "1.5 GiB", 3 * 2**29),
        (flags.SIZE, "2gb", 2 * 10**9),
        (flags.TIME, ".5", 0.5),
        (flags.TIME, "2h", 7200),
        (flags.NUMBER, "2e8", 200_000_000),
    ],
)
def test_units(kind, text, value):
    assert kind(text) == value


def test_notices_always_show_and_details_when_verbose(monkeypatch):
    def count(*_, **__):
        logging.getLogger("dlx").info("compiling")
        logging.getLogger("dlx").debug("chose")
        return 1

    monkeypatch.setattr(dlx.Problem, "count", count)
    assert run("count - --verbose", "a\na\n").stderr == "compiling\nchose\n"
    assert run("count -", "a\na\n").stderr == "compiling\n"


@pytest.mark.filterwarnings("default")
def test_a_warning_is_one_plain_line():
    result = run("count -", "a | x\nx\na\n")
    assert result.stdout == "1\n"
    assert result.stderr.startswith("dlx: warning: ")


def test_fill():
    Path("holes.json").write_text(json.dumps(HOLES))
    assert run("fill holes.json").stdout == "0\n"
    assert run("fill holes.json --moves free").stdout == "4\n"
    number, *drawing = run("fill holes.json --moves free --show").stdout.splitlines()
    assert number == "4"
    assert len(drawing) >= 3
    answer = json.loads(run("fill holes.json --moves free --json").stdout)
    assert answer["filled"] == 4
    assert answer["placements"][0]["cells"] == [[0, 0], [0, 1], [0, 2], [1, 2]]
    shared = json.dumps({"game_board": [[0, 0]], "table": [[1, 0, 1]]})
    assert [run(f"fill - {flag}", shared).stdout for flag in ("", "--share")] == ["0\n", "2\n"]


def test_estimate():
    guess = json.loads(run(f"estimate {DOMINOES} --json").stdout)
    assert 18 <= guess["low"] <= guess["solutions"] <= guess["high"] <= 72
    assert guess["seconds"] >= 0


def test_an_estimate_that_met_no_solution_does_not_say_zero(monkeypatch):
    guess = dlx.Estimate(solutions=None, low=None, high=None, nodes=10**30, seconds=1e20, engine="bits")
    monkeypatch.setattr(dlx.Problem, "estimate", lambda *_, **__: guess)
    assert "no probe met one" in run("estimate -", "a\na\n").stdout
    assert json.loads(run("estimate - --json", "a\na\n").stdout)["solutions"] is None


def test_an_estimate_of_none_gives_the_reason():
    result = run("estimate mutilated-chessboard --json")
    assert json.loads(result.stdout).items() >= {"solutions": 0, "high": 0, "seconds": 0}.items()
    assert "checkerboard" in result.stderr


@pytest.mark.parametrize("command", ["count", "solve --all"])
def test_an_exported_matrix_is_not_taken_up_to_symmetry(command):
    run(f"export {DOMINOES} -o f.dlx")
    result = run(f"{command} f.dlx --up-to symmetry", status=2)
    assert not result.stdout
    assert "no geometry" in result.stderr


def test_explain():
    assert "66" in run("explain --board 6x11 --pieces pentominoes").stdout
    assert json.loads(run(f"explain {DOMINOES} --json").stdout)["verdict"] == "solvable"


@pytest.mark.parametrize("ending", ["dlx", "csv", "tsv", "npy", "toml", "xmpuzzle"])
def test_an_export_has_the_same_count(ending):
    run(f"export --board 2x2x2 --pieces dominoes:any -o f.{ending}")
    assert run(f"count f.{ending}").stdout == "9\n"


def test_an_example_is_listed_and_printed_as_a_file():
    assert "pentominoes-6x10  " in run("examples").stdout
    assert run("solve - --json", run("examples pentominoes-6x10").stdout).stdout.count('"piece"') == 12


def test_serve_hands_over_its_flags(monkeypatch):
    monkeypatch.setattr(
        "puzzles.web.serve", lambda port, open_browser, announce: announce((port, open_browser))
    )
    assert run("serve --port 8000 --no-browser").stdout == "(8000, False)\n"


@pytest.mark.parametrize("name", ["all.jsonl", "all.txt"])
def test_resuming_cuts_off_what_the_checkpoint_does_not_count(name):
    command, path = f"solve {DOMINOES} --all -o {name} --checkpoint c", Path(name)
    run(command)
    whole = path.read_bytes()
    path.write_bytes(whole + whole[:150])
    run(command)
    assert path.read_bytes() == whole
    path.write_bytes(whole[:-1])
    assert "36 solutions, but this file has 35" in run(command, status=2).stderr
    assert path.read_bytes() == whole[:-1]


def test_a_refused_checkpoint_spares_the_output():
    run(f"solve {DOMINOES} --all -o all.txt --checkpoint c")
    before = Path("all.txt").read_bytes()
    run("solve --board 2x4 --pieces dominoes:any --all -o all.txt --checkpoint c", status=2)
    run(f"solve {DOMINOES} --all -o all.txt --checkpoint c --json", status=2)
    assert Path("all.txt").read_bytes() == before


def test_board_and_pieces_may_name_files():
    Path("board.txt").write_text("####\r\n####\r\n", encoding="utf-16")
    Path("pieces").write_text("AAAB\nABBB\n")
    Path("bar.txt").write_text("##\n")
    assert run("count --board board.txt --pieces pieces").stdout == "4\n"
    assert run("count --board board.txt --pieces bar.txt:any").stdout == "5\n"
    Path("arch.txt").write_text("x··x\nxxxx\n", encoding="cp1252")
    assert run("count --board arch.txt --pieces 1x1:6").stdout == "1\n"
    assert "overwrite" in run("solve --board board.txt --pieces pieces -o board.txt", status=2).stderr
    for name in "2x2", "dominoes":
        Path(name).write_text("#")
    assert run("count --board 2x2 --pieces dominoes:2").stdout == "2\n"


def test_flags_add_to_a_puzzle_and_never_overrule_it():
    Path("p.toml").write_text('board = "2x4"\npieces = "dominoes:any"\nlabels = "a b c d/e f g h"')
    Path("ring.toml").write_text(Path("p.toml").read_text() + '\nwrap = "cylinder"')
    assert run("count p.toml --wrap cylinder").stdout == run("count ring.toml").stdout == "9\n"
    assert run("count p.toml --without A --without 1,0").stdout == "3\n"
    assert run("count --board 5x6 --pieces dominoes:any --rule fault-free").stdout == "6\n"
    assert "overrule" in run("count ring.toml --wrap torus", status=2).stderr


def test_pieces():
    assert "pentominoes " in run("pieces").stdout
    assert set("ILOST") <= set(run("pieces Tetrominoes").stdout)
    run("pieces trihexes -o set.svg")
    assert Path("set.svg").read_text().startswith("<svg")


def test_separable_solutions_come_with_their_moves():
    two = "--board 1x2x2 --pieces dominoes:2 --separable"
    [answer] = json_lines(run(f"solve {two} --json").stdout)
    assert answer["level"] == [1]
    assert [(move["away"], len(move["placements"]), len(move["by"])) for move in answer["moves"]] == [
        (True, 1, 3)
    ]
    assert run(f"solve {two} --all").stdout.count("\n\n") == 2
    run(f"solve {two} -o steps.html")
    assert "<script" in Path("steps.html").read_text()
    sealed = "--board 3x3x3 --pieces '###/###/###//###/#.#/###//###/###/###' --pieces '#' --separable"
    assert "no assembly comes apart" in run(f"solve {sealed}", status=1).stderr


def test_a_file_that_stores_fewer_solutions_than_assemblies_gets_a_note():
    run("export --board 2x2x2 --pieces dominoes:4 -o p.xmpuzzle")
    text = gzip.decompress(Path("p.xmpuzzle").read_bytes()).decode()
    assert not run("count p.xmpuzzle").stderr
    stored = re.sub(r"<problem\b[^>]*>", '<problem state="2" assemblies="2" solutions="1">', text)
    Path("p.xmpuzzle").write_text(stored)
    assert "--separable" in run("count p.xmpuzzle").stderr
    assert "--separable" not in run("count p.xmpuzzle --separable").stderr


@pytest.mark.parametrize("command", ["solve", "export"])
def test_solids_have_the_size_that_is_asked_for(command):
    pytest.importorskip("manifold3d")
    run(f"{command} --board 1x1x1 --pieces '#' -o a.stl --cell 2cm --clearance 1")
    triangles = np.frombuffer(Path("a.stl").read_bytes()[84:], [("n", "3f4"), ("v", "(3,3)f4"), ("a", "u2")])
    assert np.ptp(triangles["v"].reshape(-1, 3), axis=0) == pytest.approx([18] * 3)


def test_color_by_changes_the_picture():
    for way in "piece", "orientation":
        run(f"solve --board 3x3 --pieces dominoes:4 --without 1,1 -o {way}.svg --color-by {way}")
    assert Path("piece.svg").read_text() != Path("orientation.svg").read_text()


def test_the_labels_of_a_table_name_its_options():
    table = "team,a,b\nearly,1,0\nlate,0,1\n"
    assert run("solve -", table).stdout == "early: a\nlate: b\n"
    assert run("solve - --json", table).stdout == '{"options": ["early", "late"]}\n'


def test_the_limit_covers_reading():
    result = run("count - --time-limit 0 --json", "a\nb\n", status=3)  # read to its end, it is bad input
    assert json.loads(result.stdout)["engine"] is None


@pytest.mark.parametrize("error", [RuntimeError("oops"), EOFError("oops")])
def test_an_internal_error_never_passes_for_no_solution(monkeypatch, error):
    monkeypatch.setattr(dlx.Problem, "solve", Mock(side_effect=error))
    assert "oops" in run("solve -", "a\na\n", status=70).stderr


def test_an_estimate_says_where_it_is_a_lower_bound(monkeypatch):
    guess = Mock(solutions=1, low=1, high=None, nodes=1, seconds=30.0, engine="bits", at_least=True)
    monkeypatch.setattr(dlx.Problem, "estimate", lambda *_, **__: guess)
    assert "at least 30 s" in run("estimate -", "a\na\n").stdout
    assert json.loads(run("estimate - --json", "a\na\n").stdout)["at_least"] is True


def test_a_b_file_has_plain_line_ends_and_a_refusal_spares_it():
    run("sequence --board 2xN --pieces dominoes:any --to 3 -o b.txt")
    run("sequence --board 2xN --pieces dominos --to 3 -o b.txt", status=2)
    assert Path("b.txt").read_bytes() == b"1 1\n2 2\n3 3\n"
    run("sequence --board 2xN --pieces dominoes:any --to 1 -o b.jsonl")
    assert json_lines(Path("b.jsonl").read_text()) == [{"n": 1, "count": "1"}]


def test_as_a_process_stars_are_cells_and_terms_end_in_a_line_feed():
    """Both matter on Windows."""
    Path("board.txt").write_text("##\n##\n")
    for arguments, printed in [
        ("count --board board.txt --pieces ** --pieces ##", "4" + os.linesep),
        ("sequence --board 2xN --pieces dominoes:any --to 2", "1 1\n2 2\n"),
    ]:
        command = [sys.executable, "-m", "puzzles", *arguments.split(), "--engine", "naive"]
        assert subprocess.run(command, capture_output=True).stdout == printed.encode()


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        said = run(f"serve --no-browser --port {taken.getsockname()[1]}", status=2).stderr
    assert "it is in use" in said


def test_a_tiling_as_data_is_what_solve_prints():
    assert json_lines(run("solve soma --json").stdout) == [puzzles.load("soma").solve().to_dict()]


def test_another_tools_json_is_no_puzzle_file():
    Path("other.json").write_text('{"type": "PuzzleFile", "shapes": []}')
    assert "no puzzle file" in run("count other.json", status=2).stderr
    Path("slip.json").write_text('{"gameboard": [[0]], "tabel": [[1]]}')
    assert "did you mean 'game_board'" in run("count slip.json", status=2).stderr


def test_a_stopped_search_for_the_most_prints_its_best_packing():
    pieces = "--pieces '###/.#.:any' --pieces '##./.##:any' --moves fixed"
    result = run_out_of_time(
        f"solve --board 40x40 {pieces} --goal most --json", lambda out: out and json.loads(out)["placements"]
    )
    covered = 4 * len(json.loads(result.stdout)["placements"])
    assert f"covers {covered} cells, and is not proved" in result.stderr and "0 found" not in result.stderr


def test_export_draws_the_unsolved_puzzle(tmp_path):
    for source, (ending, start) in product(
        ["soma", "holes"], {"png": b"\x89PNG", "pdf": b"%PDF", "html": b"<!"}.items()
    ):
        run(f"export {source} -o puzzle.{ending}")
        assert (tmp_path / f"puzzle.{ending}").read_bytes().startswith(start)
    run("solve soma --limit 2 -o two.pdf")
    assert (tmp_path / "two.pdf").read_bytes().startswith(b"%PDF")


def test_the_flags():
    assert (
        run("count dominoes-8x8 --symmetric quarter-turn").stdout
        == f"{Packing('8x8', '##:any', symmetric='quarter-turn').count()}\n"
    )
    assert run("count --board 3x3 --pieces ##:any --without 1,1 --symmetric half-turn").stdout == "2\n"
    assert "is not one" in run("count holes --symmetric mirror", status=2).stderr


def test_a_stopped_solve_prints_its_fullest_partial_tiling():
    """No rectangle is tiled by W pentominoes, and without the matrix nothing can show that."""
    puzzle = "--board 20x20 --pieces pentominoes.W:any --max-entries 1000"
    result = run_out_of_time(f"solve {puzzle} --json", bool)
    [part] = json_lines(result.stdout)
    assert part["complete"] is False
    assert f"no solution: it covers {5 * len(part['placements'])} of the 400 cells" in result.stderr


def test_frequencies_of_cells(tmp_path):
    puzzle = "frequencies --board 1x4 --pieces 1x2 --goal fit --cells"
    assert run(puzzle).stdout == "1 0,0\n2 0,1\n2 0,2\n1 0,3\n"
    assert json_lines(run(f"{puzzle} --json").stdout)[1] == {"cell": [0, 1], "count": "2"}
    run(f"{puzzle} -o heat.svg")
    assert (tmp_path / "heat.svg").read_text().count(">67%</text>") == 2
    assert "not a packing" in run("frequencies - --cells", "a b\na b\n", status=2).stderr


def test_the_most_is_printed_with_its_value():
    assert json.loads(run("solve --board 3x3 --pieces dominoes:any --goal most --json").stdout)["value"] == 8
