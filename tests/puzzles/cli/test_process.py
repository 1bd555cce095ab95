"""The command as a process: signals, pipes, terminals, and what it imports."""

import contextlib
import json
import os
import re
import signal
import subprocess
import sys

import psutil
import pytest
from waiting import PATIENCE, until

pty = pytest.importorskip("pty")

DLX = [sys.executable, "-m", "puzzles"]
ENDLESS = ["--board", "9x10", "--pieces", "one-sided-pentominoes", "--engine", "links", "--threads", "1"]


@contextlib.contextmanager
def started(*arguments, **how):
    how = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **how}
    with subprocess.Popen([*DLX, *map(str, arguments)], text=True, **how) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_for(condition, process):
    until(lambda: condition() or process.poll() is not None)
    assert condition(), process.communicate()


def on_terminal(stream, *arguments, interrupt_at=None, **environment):
    """What the command writes to `stream` if that is a terminal. It gets Ctrl-C at `interrupt_at`."""
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm-256color", "NO_COLOR": "", **environment}
    shown = b""
    with started(*arguments, env=environment, **{stream: theirs}) as process, open(ours, "rb", 0) as screen:
        os.close(theirs)
        with contextlib.suppress(OSError):  # how Linux says that the other end is closed
            while chunk := screen.read(4096):
                shown += chunk
                if interrupt_at and re.search(interrupt_at, shown):
                    process.send_signal(signal.SIGINT)
                    interrupt_at = None
        return shown.decode(), process.wait(PATIENCE)


@pytest.mark.parametrize("arguments", ["--help", "count missing.toml", "count -", "fill - --show"])
def test_numba_is_not_imported_without_a_search(arguments):
    holes = json.dumps({"game_board": [[0]], "table": [[1]]})
    command = [sys.executable, "-X", "importtime", *DLX[1:], *arguments.split()]
    stdin = holes if "fill" in arguments else "a\nb\n"
    imports = subprocess.run(command, input=stdin, capture_output=True, text=True).stderr
    assert "puzzles.cli" in imports
    assert "Traceback" not in imports
    assert "numba" not in imports


def test_a_small_count_of_a_file_leaves_the_slow_imports_alone(tmp_path):
    (tmp_path / "floor.toml").write_text('board = "4x4"\npieces = "tetrominoes:any"\n')
    command = [sys.executable, "-X", "importtime", *DLX[1:], "count", "floor.toml", "--engine", "frontier"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)  # it may have to compile
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert run.stdout == "117\n" and "numpy" in imported
    assert not imported & {"numba", "numpy.ma", "networkx", "rich", "PIL", "filelock"}


def test_a_bundled_example_needs_no_decoding():
    command = [sys.executable, "-X", "importtime", *DLX[1:], "count", "soma"]
    assert "chardet" not in subprocess.run(command, capture_output=True, text=True, check=True).stderr


def test_a_closed_pipe_ends_the_run_quietly():
    with started("solve", "--board", "12x12", "--pieces", "dominoes:any", "--all", "--json") as process:
        assert json.loads(process.stdout.readline())["placements"]
        process.stdout.close()
        assert process.wait(PATIENCE) == 0
        assert not re.search("(?i)error|pipe", process.stderr.read())


@pytest.mark.parametrize("no_color", ["", "1"])
def test_color_on_a_terminal_unless_it_is_unwanted(no_color):
    arguments = "solve", "--board", "2x2", "--pieces", "dominoes:2", "--engine", "naive"
    shown, status = on_terminal("stdout", *arguments, NO_COLOR=no_color)
    assert status == 0
    assert ("\x1b[" in shown) == (not no_color)


def test_a_long_run_shows_a_bar_and_ctrl_c_ends_it():
    shown, status = on_terminal(
        "stderr", "count", *ENDLESS, "--time-limit", PATIENCE, interrupt_at=rb"%.* found, .* left"
    )
    assert status == 130
    assert shown.endswith("dlx: interrupted\r\n")
    assert shown.rindex("\x1b[?25h") > shown.rindex("\x1b[?25l")  # the cursor is back


def test_sigterm_saves_the_checkpoint(tmp_path):
    checkpoint = tmp_path / "c"
    with started("count", *ENDLESS, "--checkpoint", checkpoint) as process:
        wait_for(checkpoint.exists, process)
        untouched = checkpoint.read_bytes()
        wait_for(lambda: checkpoint.read_bytes() != untouched, process)  # the search is under way
        earlier, cpu_times = checkpoint.read_bytes(), psutil.Process(process.pid).cpu_times
        worked = cpu_times().user
        wait_for(lambda: cpu_times().user > worked + 0.2, process)  # and has more to save
        process.terminate()
        printed, said = process.communicate(timeout=PATIENCE)
    assert (process.returncode, printed) == (130, "")
    assert "checkpoint" in said
    assert "\x1b" not in said
    assert checkpoint.read_bytes() != earlier


def test_a_stream_survives_interruptions_and_kills(tmp_path):
    """Each of 17 items has two options of its own, so there are 2¹⁷ solutions."""
    matrix, output = tmp_path / "f.dlx", tmp_path / "all.jsonl"
    matrix.write_text("\n".join([" ".join(map(str, range(17))), *(str(k // 2) for k in range(34))]))
    command = "solve", matrix, "--all", "-o", output, "--checkpoint", tmp_path / "c", "--engine", "links"
    output.touch()
    for turn, how in enumerate([signal.SIGINT, signal.SIGKILL], 1):
        with started(*command) as process:
            wait_for(lambda size=turn * 2**21: output.stat().st_size > size, process)
            process.send_signal(how)
            assert process.wait(PATIENCE) in (0, 130, -signal.SIGKILL)
    with started(*command) as process:
        said = process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == 0
    assert re.search("Resuming after [1-9]", said)
    lines = output.read_text().splitlines()
    assert len(lines) == len(set(lines)) == 2**17
    assert all(line.count("{") == 1 and line.count(",") == 16 for line in lines)


def test_a_silent_pipe_does_not_outlast_the_limit():
    with started("count", "-", "--time-limit", 0.1, stdin=subprocess.PIPE) as process:
        assert process.wait(PATIENCE) == 3
