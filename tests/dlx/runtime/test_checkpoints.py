"""A run that is stopped at any point, and resumed in any way, ends on the uninterrupted answer."""

import errno
import os
import random
import shutil
import subprocess
import sys
import textwrap
import threading
import time
import zipfile
from contextlib import suppress
from itertools import islice

import filelock
import pytest
from folders import STORED_FILES, SUPPORT
from oracle import classes, dominoes, queens, random_case, symmetric_case
from stopping import After

import dlx
import puzzles


def finish_listing(**settings):
    reports, report = [], settings.pop("progress")
    rest = list(queens(10).solutions(progress=lambda p: (reports.append(p), report(p)), **settings))
    return reports[0].found + len(set(rest))


STORED = {
    "search": (lambda **settings: queens(12).count(**settings), 14200),
    "sweep": (lambda **settings: dominoes(16, 16).count(**settings), 2444888770250892795802079170816),
    "classes": (
        lambda **settings: puzzles.Packing("6x10", "pentominoes").count("symmetry", **settings),
        2339,
    ),
    "orbits": (
        lambda **settings: puzzles.Packing("8x8", "dominoes:any").count("symmetry", **settings),
        1629189,
    ),
    "listing": (finish_listing, 724),
    # The second release added keys for these.
    "separable": (lambda **settings: puzzles.load("soma").count(separable=True, **settings), 11520),
    "search-and-sweep": (
        lambda **settings: puzzles.Packing("6x10", "tetrominoes:2..4").count(**settings),
        103383794,
    ),
}
# Past the halfway step: by the second release, and by the third, which cuts a sweep elsewhere.
STORED |= dict.fromkeys(
    ["two-layers", "cut-in-the-middle"], (puzzles.Packing("6x10", "tetrominoes:any").count, 2569437089)
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.checkpoint"


def stopped_in_search(path, checks):
    """Settings that cancel once the search proper has made some reports."""
    cancel, seen = threading.Event(), []

    def progress(report):
        seen.append(report.nodes)
        if len(set(seen)) > checks:
            cancel.set()

    return {"checkpoint": path, "cancel": cancel, "progress": progress}


@pytest.fixture
def eager_reports(tune):
    tune(report_seconds=0)


def count_with_stops(problem, path, chance, engines, up_to=None):
    stops = 0
    while True:
        settings = stopped_in_search(path, chance.randint(2, 6 + stops))
        try:
            return problem.count(
                up_to, engine=chance.choice(engines), threads=chance.randint(1, 3), **settings
            ), stops
        except dlx.Stopped:
            stops += 1


@pytest.mark.parametrize(
    "engines", [["links"], ["bits"], ["scan"], ["weighted"], ["auto", "scan", "frontier", "bits"]]
)
def test_counts_resume(engines, path, small_steps, eager_reports):
    with pytest.raises(dlx.Stopped):  # on one thread, since a round of several may reach the end
        queens(9).count(engine=engines[-1], threads=1, **stopped_in_search(path, 2))
    answer, _ = count_with_stops(queens(9), path, random.Random(1), engines)
    assert answer == 352  # OEIS A000170
    assert queens(9).count(checkpoint=path, cancel=After(1)) == 352  # read from the finished file


def test_a_sweep_resumes(path, eager_reports):
    answer, stops = count_with_stops(dominoes(18, 18), path, random.Random(1), ["frontier", "auto"])
    assert answer == 548943583215388338077567813208427340288 and stops > 0  # OEIS A004003


def test_counts_of_classes_resume(tmp_path, small_steps, eager_reports):
    stops = 0
    for seed in range(25):
        case = symmetric_case(seed)
        engines = ["links", "bits", "frontier"]
        answer, more = count_with_stops(
            case.problem(), tmp_path / str(seed), random.Random(seed), engines, "symmetry"
        )
        assert answer == len(classes(case, case.solutions())), case
        stops += more
    assert stops > 10


@pytest.mark.parametrize("threads", [1, 2])
def test_listings_resume(threads, path, small_steps, eager_reports):
    problem, listed, stops = queens(9), [], 0
    while True:
        try:
            listed.extend(problem.solutions(threads=threads, **stopped_in_search(path, 5 + 10 * stops)))
            break
        except dlx.Stopped as stop:
            assert stop.found == len(listed)
            stops += 1
    assert sorted(listed) == sorted(problem.solutions()) and stops > 0
    assert list(problem.solutions(checkpoint=path)) == []


@pytest.mark.parametrize("up_to", [None, "symmetry"])
def test_a_listing_stopped_at_any_check_neither_loses_nor_repeats(up_to, tmp_path, small_steps):
    problem = puzzles.Packing("4x5", "dominoes:any").problem
    for checks in range(1, 200, 23):
        listed, path = [], tmp_path / str(checks)
        with suppress(dlx.Stopped):
            listed.extend(problem.solutions(up_to=up_to, checkpoint=path, cancel=After(checks)))
        listed.extend(problem.solutions(up_to=up_to, checkpoint=path))
        assert len(listed) == len(set(listed)) == problem.count(up_to)


@pytest.mark.parametrize("verb", ["count", "solutions"])
def test_the_first_report_comes_from_the_file_however_long_the_set_up(verb, path, eager_reports):
    def run(**settings):
        answer = getattr(puzzles.Packing("4x4", "dominoes:any"), verb)(up_to="symmetry", **settings)
        return answer if verb == "count" else len(list(answer))

    reports = []
    assert run(checkpoint=path) == 9  # OEIS A316535
    run(checkpoint=path, progress=reports.append)
    assert reports[0].found == 9


def test_a_listing_goes_on_after_its_limit(tmp_path):
    for seed in range(30):
        problem, path = random_case(seed).problem(), tmp_path / str(seed)
        parts = [solution for limit in (1, 3, None) for solution in problem.solutions(limit, checkpoint=path)]
        assert sorted(parts) == random_case(seed).solutions()


def test_an_interrupt_saves(path, eager_reports, tune):
    reports = []
    tune(note_seconds=0)

    def interrupt(report):
        reports.append(report)
        if report.found > 200_000 >= reports[-2].found:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        queens(14).count(checkpoint=path, engine="bits", threads=1, progress=interrupt)
    reports.clear()
    assert queens(14).count(checkpoint=path, progress=reports.append) == 365596
    assert 0 < reports[0].found < 365596


def refused(path, message, run=lambda path: queens(8).count(checkpoint=path)):
    before = path.read_bytes()
    with pytest.raises(dlx.InputError, match=message):
        run(path)
    assert path.read_bytes() == before


def test_wrong_files_are_refused_and_left_alone(path):
    queens(8).count(checkpoint=path)
    good = path.read_bytes()
    refused(path, "another problem", lambda path: queens(7).count(checkpoint=path))
    refused(path, "another problem", lambda path: queens(8).given([0]).count(checkpoint=path))
    refused(path, "not for 'solutions'", lambda path: list(queens(8).solutions(checkpoint=path)))
    with filelock.FileLock(f"{path}.lock"):
        refused(path, "in use")
    for damaged in (b"", b"notes", good[:-9], good[:70] + bytes([good[70] ^ 1]) + good[71:]):
        path.write_bytes(damaged)
        refused(path, "damaged")
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("dlx-checkpoint.json", '{"format": 3}')
    refused(path, "newer version")


def test_a_hint_does_not_change_the_problem(path):
    dominoes(4, 4).count(checkpoint=path)
    assert dominoes(4, 4, order=[(3, 3), (0, 0)]).count(checkpoint=path, cancel=After(1)) == 36


def test_a_full_disk_leaves_the_last_checkpoint(path, monkeypatch, tune, eager_reports):
    with pytest.raises(dlx.Stopped):
        queens(13).count(engine="bits", threads=1, **stopped_in_search(path, 5))
    before = path.read_bytes()

    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    tune(first_save_seconds=0)
    with pytest.warns(UserWarning, match="No space left"):
        assert queens(13).count(checkpoint=path) == 73712
    assert path.read_bytes() == before
    assert not list(path.parent.glob("*.partial"))


def test_a_count_survives_being_killed(path):
    """Saves are made so frequent that a kill often meets one half done. bench/kills.py does many more."""
    script = textwrap.dedent("""
        import os, sys, oracle
        from dlx.runtime.tuning import TUNING as t
        t.first_save_seconds = t.save_seconds = t.note_seconds = t.report_seconds = 0
        t.saving_share, t.round_seconds = 1, 0.005

        def tell(report):
            print(report.found, flush=True)
            if report.found > 250_000:  # the kill is late, and the count must not end
                os._exit(1)

        _, path, threads = sys.argv
        oracle.queens(14).count(checkpoint=path, threads=int(threads), engine="bits", progress=tell)
    """)
    chance, resumed_at = random.Random(1), []
    for threads in "1212":
        command = [sys.executable, "-c", script, path, threads]
        with subprocess.Popen(command, cwd=SUPPORT, stdout=subprocess.PIPE) as run:
            reports = map(int, run.stdout)
            resumed_at.append(next(reports))
            list(islice((found for found in reports if found > resumed_at[-1]), 5))
            time.sleep(chance.uniform(0, 0.005))
            run.kill()
    assert resumed_at == sorted(resumed_at) and 0 < resumed_at[1] < 365596
    assert queens(14).count(checkpoint=path) == 365596  # OEIS A000170


@pytest.mark.parametrize("name", STORED)
def test_files_of_format_1_are_finished(name, path):
    """These files are kept as they were written. Never make them anew."""
    finish, expected = STORED[name]
    shutil.copy(STORED_FILES / "checkpoints" / f"format-1-{name}", path)
    reports = []
    assert finish(checkpoint=path, progress=reports.append) == expected
    assert reports[0].found < expected == reports[-1].found


def stored(name, path):
    return shutil.copy(STORED_FILES / "checkpoints" / name, path)


def test_filters_and_listings_of_format_1_are_finished(path):
    soma, strip = puzzles.load("soma"), puzzles.Packing("3x20", "pentominoes")
    assert soma.count_by_level("symmetry", checkpoint=stored("format-1-levels", path)) == {1: 240}
    assert soma.highest_level(checkpoint=path).disassembly().level[0] == 1
    assert (
        soma.count("symmetry", separable=True, checkpoint=stored("format-1-separable-finished", path)) == 240
    )
    rest = soma.solutions(
        None, "symmetry", separable=True, checkpoint=stored("format-1-separable-listing", path)
    )
    assert len(set(rest)) == 240 - 100
    assert (
        len(list(strip.solutions(None, "symmetry", checkpoint=stored("format-1-listing-of-classes", path))))
        == 1
    )
