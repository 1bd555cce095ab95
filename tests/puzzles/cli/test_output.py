"""What -o may replace, and what it leaves when a search stops or the disk fills."""

import json
import os
import signal
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest
from command_line import json_lines, run

import dlx
import puzzles
from puzzles.cli.growing import GrowingFile

DOMINOES = "--board 2x4 --pieces dominoes:any"
SEQUENCE = "sequence --board 2xN --pieces dominoes:any"
WRITERS = [
    f"solve {DOMINOES} --all",
    f"sample {DOMINOES} --seed 1",
    f"frequencies {DOMINOES}",
    f"{SEQUENCE} --to 6",
]
TOML = 'board = "2x2"\npieces = "dominoes:any"\n'
PUZZLES = {
    "toml": TOML.encode(),
    "json": json.dumps({"board": "2x2", "pieces": "dominoes:any"}).encode(),
    "holes": json.dumps({"game_board": [[0]], "table": [[1]]}, indent=1).encode("utf-16"),
    "knuth": b"a b c\na b\nc\nb c\n",
}


@pytest.mark.parametrize("command", WRITERS)
@pytest.mark.parametrize("ending", [".toml", ".XMPUZZLE", ".dlx", ".csv", ".npy"])
def test_results_do_not_go_by_the_name_of_a_puzzle(command, ending):
    path = Path(f"other{ending}")
    path.write_text(TOML)
    assert "dlx export" in run(f"{command} -o {path}", status=2).stderr
    assert path.read_text() == TOML


@pytest.mark.parametrize("kind", PUZZLES)
@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((command, "other.txt") for command in WRITERS),
        (WRITERS[0], "other"),
        (f"challenges {DOMINOES}", "other.json"),
        ("pieces trominoes", "other.txt"),
        (f"export {DOMINOES}", "other.html"),
    ],
)
def test_a_puzzle_is_spared_under_any_name(command, name, kind):
    Path(name).write_bytes(PUZZLES[kind])
    assert "holds a puzzle" in run(f"{command} -o {name}", status=2).stderr
    assert Path(name).read_bytes() == PUZZLES[kind]


@pytest.mark.parametrize("name", ["results.txt", "results.json"])
def test_results_replace_results(name):
    Path("matrix.dlx").write_bytes(PUZZLES["knuth"])
    for command in [
        *WRITERS,
        "solve matrix.dlx --all",
        "solve --board 5x2 --pieces pentominoes.I:2",
        WRITERS[0],
    ]:
        run(f"{command} -o {name}")
        assert Path(name).read_text().strip() == run(command + " --json" * ("json" in name)).stdout.strip()
    assert sorted(os.listdir()) == ["matrix.dlx", name]


@contextmanager
def disk_with_room_for(size):
    resource = pytest.importorskip("resource")
    before, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.mark.parametrize(
    ("command", "name"),
    [
        (f"{SEQUENCE} --to 40", "old.txt"),
        (f"solve {DOMINOES} --all", "old.jsonl"),
        (f"solve {DOMINOES}", "old.svg"),
        (f"frequencies {DOMINOES}", "old.txt"),
        ("export pentominoes-3x20", "old.dlx"),
    ],
)
def test_a_full_disk_spares_the_old_file(command, name):
    run(f"{command} -o {name}")
    Path(name).write_text("old\n")
    with disk_with_room_for(100):
        refusal = run(f"{command} -o {name}", status=2).stderr
    assert name in refusal
    assert Path(name).read_text() == "old\n" and os.listdir() == [name]


def test_a_full_disk_leaves_whole_lines_in_a_new_file():
    whole = run(f"{SEQUENCE} --to 40").stdout
    with disk_with_room_for(100):
        run(f"{SEQUENCE} --to 40 -o new.txt", status=2)
    kept = Path("new.txt").read_text()
    assert kept == whole[: whole.rindex("\n", 0, 100) + 1]


def test_a_stop_keeps_the_records_so_far():
    Path("old.txt").write_text("old\n")
    with pytest.raises(KeyboardInterrupt), GrowingFile("old.txt") as file:
        file.write("1 1\n")
        file.flush()
        assert Path("old.txt").read_text() == "old\n"
        file.write("2 2\n")
        raise KeyboardInterrupt
    assert Path("old.txt").read_text() == "1 1\n2 2\n" and os.listdir() == ["old.txt"]


@pytest.fixture
def stopped_with_a_best(monkeypatch):
    """Each search for a best solution finds one, and then its time is up."""
    tiling = puzzles.Packing("2x4", "dominoes:any", goal="most").solve()

    def stopped(*_, **__):
        stop = dlx.Stopped("the time limit was reached")
        stop.best, stop.bound = [(8, tiling)], 3
        dlx.limits._in_force.get().time_limit = 0
        raise stop

    def lazily_stopped(*_, **__):
        yield stopped()

    monkeypatch.setattr(puzzles.Packing, "solve", stopped)
    monkeypatch.setattr(puzzles.Packing, "cheapest", stopped)
    monkeypatch.setattr(puzzles.Packing, "solutions", lazily_stopped)


@pytest.mark.usefixtures("stopped_with_a_best")
@pytest.mark.parametrize("best", ["--goal most", "--cheapest", "--goal most --limit 2"])
def test_a_stopped_search_for_the_best_draws_it(best):
    for name, start in {"x.png": b"\x89PNG", "x.pdf": b"%PDF", "x.svg": b"<svg", "x.jsonl": b'{"pl'}.items():
        assert "ot proved" in run(f"solve {DOMINOES} {best} -o {name}", status=3).stderr
        assert start in Path(name).read_bytes()[:100]
    assert "ot proved" in Path("x.svg").read_text()
    [line] = json_lines(Path("x.jsonl").read_text())
    assert len(line["placements"]) == 4 and line.get("complete", line.get("optimal")) is False


@pytest.mark.usefixtures("stopped_with_a_best")
def test_a_stopped_search_for_the_best_makes_its_solids():
    pytest.importorskip("manifold3d")
    run(f"solve {DOMINOES} --goal most -o x.3mf", status=3)
    assert zipfile.is_zipfile("x.3mf")


@pytest.mark.parametrize("command", ["solve --all", "frequencies"])
def test_json_tells_apart_the_ways_in_which_colors_lie(command):
    puzzle = 'board = "1x2"\npieces = [{shape = "##", colors = "ab"}]\n'
    printed = json_lines(run(f"{command} - --json", puzzle).stdout)
    laid = [each["placements"][0] if "placements" in each else each for each in printed]
    assert sorted(each["colors"] for each in laid) == [[1, 2], [2, 1]]
