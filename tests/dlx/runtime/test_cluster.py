"""A real Dask cluster of two worker processes, on 127.0.0.1 only."""

import itertools
import os
import socket
import threading
import time
import zipfile
from types import SimpleNamespace

import dask.config
import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster
from oracle import queens
from waiting import PATIENCE, until

import dlx
import puzzles
from dlx.engines.frontier.cluster import Workers
from dlx.engines.frontier.layer import Layer
from dlx.engines.frontier.sizes import SIZES
from dlx.engines.join.cluster import ClusterJoin
from dlx.search import cluster


@pytest.fixture(scope="module")
def client():
    local = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp://",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
    )
    # By default, a killed worker that takes 15 s to start again is given up.
    patient = dask.config.set({"distributed.deploy.lost-worker-timeout": "1h"})
    with patient, local, Client(local, set_as_default=False) as client:
        yield client


@pytest.fixture(autouse=True)
def no_hurry(tune):
    """A slow machine is not a lost scheduler, and a quick one still reports in mid-run."""
    tune(connect_seconds=PATIENCE, silence_seconds=PATIENCE, report_seconds=0)


def test_count_by_address_and_list_by_client(client):
    assert queens(13).count(cluster=client.scheduler.address) == 73712
    assert sorted(queens(11).solutions(cluster=client)) == sorted(queens(11).solutions())


def test_a_join_goes_on_when_a_job_is_lost(client, monkeypatch):
    submit, jobs = ClusterJoin._submit, []

    def lossy(*arguments):
        jobs.append(submit(*arguments))
        if len(jobs) == 3:
            jobs[-1].cancel()
        return jobs[-1]

    monkeypatch.setattr(ClusterJoin, "_submit", lossy)
    packing = puzzles.Packing("5x18", "one-sided-pentominoes")
    assert packing.count(engine="join", cluster=client) == 2746512
    assert len(jobs) > 3


def test_tables_of_counts(client, monkeypatch, tune):
    tune(first_try=0)
    pools, start = [], cluster.ClusterPool.__init__
    monkeypatch.setattr(cluster.ClusterPool, "__init__", lambda *given: pools.append(1) or start(*given))
    tray, floor = puzzles.Packing("5x5", "pentominoes:0..1"), puzzles.Packing("3x7", "tetrominoes:any")
    for verb in (
        tray.count_by_set,
        lambda **settings: floor.count_without_each([(0, 0), (1, 3)], **settings),
        lambda **settings: floor.count_without_each([(1, 3)], up_to="symmetry", **settings),
    ):
        pools.clear()
        assert verb(engine="bits", cluster=client) == verb() and pools


def test_a_worker_killed_in_mid_run(client):
    victims = list(client.run(os.getpid).values())[:1]

    def kill(report):
        if report.found and victims:
            psutil.Process(victims.pop()).kill()

    assert queens(15).count(cluster=client, engine="bits", progress=kill) == 2279184  # OEIS A000170
    assert not victims


def test_a_checkpoint_moves_from_the_cluster_to_one_machine(client, tmp_path):
    cancel = threading.Event()
    with pytest.raises(dlx.Stopped) as stop:
        queens(15).count(
            cluster=client,
            checkpoint=tmp_path / "run",
            cancel=cancel,
            progress=lambda p: p.found and cancel.set(),
        )
    assert 0 < stop.value.found < 2279184
    assert queens(15).count(checkpoint=tmp_path / "run") == 2279184


def test_another_version_is_refused(client):
    with pytest.raises(dlx.InputError, match=r"has dlx-puzzles .*, and this is version 0\.0"):
        cluster._shift(None, [], False, 1, "0.0")


def test_what_stays_on_one_machine_is_refused(client):
    with pytest.raises(dlx.InputError, match="one machine"):
        queens(5).count(cluster=client, engine="cached")
    with pytest.raises(dlx.InputError, match="only for a plain count"):
        list(queens(5).solutions(cluster=client, engine="frontier"))


FLOOR, FLOOR_TILINGS = puzzles.Packing("8x8", "tetrominoes:any"), 19077209438  # OEIS A263425


@pytest.fixture
def jobs(monkeypatch, tune):
    """Small layers go to the cluster. Before its nth job there, the sweep calls `jobs[n]`, if it is set."""
    tune(SIZES, least_part=1 << 9, crowds=4)
    tune(census_seconds=0.2, note_seconds=0, first_save_seconds=0)
    calls, in_parts = {"done": 0}, Workers.in_parts

    def counted(*arguments):
        calls["done"] += 1
        calls.pop(calls["done"], int)()
        return in_parts(*arguments)

    monkeypatch.setattr(Workers, "in_parts", counted)
    return calls


@pytest.mark.parametrize("crowds", [1, 10**4], ids=["each part meets itself", "two layers meet"])
def test_a_sweep_agrees_with_a_search(client, jobs, crowds, tune):
    tune(SIZES, least_part=8, crowds=crowds)
    for board in "4x6", "#####./######/######/######/#.....":
        floor, done = puzzles.Packing(board, "tetrominoes:any"), jobs["done"]
        assert floor.count(engine="frontier", cluster=client, threads=2) == floor.count(engine="links") > 0
        assert jobs["done"] > done


def test_a_stopped_sweep_leaves_nothing_on_the_workers(client, jobs):
    earlier, cancel = set(client.who_has()), threading.Event()
    jobs[3] = cancel.set
    with pytest.raises(dlx.Stopped) as kept:
        FLOOR.count(engine="frontier", cluster=client, cancel=cancel)
    until(lambda: set(client.who_has()) <= earlier)
    assert "cancelled" in str(kept.value)


def test_a_sequence(client, jobs):
    terms = puzzles.sequence("7xN", "tetrominoes:any", 4, engine="frontier", cluster=client.scheduler.address)
    assert list(terms) == [(1, 0), (2, 0), (3, 0), (4, 9157)]  # OEIS A230031
    assert jobs["done"] > 2


def test_a_leading_sweep_that_is_short_of_memory_moves(client, jobs):
    assert FLOOR.count(cluster=client) == FLOOR_TILINGS
    assert not jobs["done"]
    assert FLOOR.count(cluster=client, memory_limit=700_000) == FLOOR_TILINGS
    assert jobs["done"]


@pytest.fixture
def lighter(client):
    """One worker, while the other holds ballast. Dask's memory manager drops replicas from the fuller one."""
    client.wait_for_workers(2)
    light, heavy = client.nthreads()
    ballast = client.submit(np.ones, 50_000_000, workers=[heavy], pure=False)
    assert ballast.exception() is None
    yield light
    ballast.release()


@pytest.mark.parametrize("victims", [1, 2])
def test_a_sweep_outlives_its_workers(client, jobs, lighter, victims):
    FLOOR.count(engine="frontier", cluster=client)
    needed = jobs["done"]
    pids = client.run(os.getpid, workers=[lighter] if victims == 1 else None).values()

    def kill():
        time.sleep(2.5)  # Dask's memory manager drops spare replicas every 2 s
        for pid in pids:
            psutil.Process(pid).kill()

    jobs[needed + 3] = kill
    assert FLOOR.count(engine="frontier", cluster=client) == FLOOR_TILINGS
    assert (jobs["done"] > 2 * needed + 1) == (victims == 2)  # with one copy left, it does not begin again


def holders_after_tidying(client, layers):
    """For each chunk, the workers of each copy, once Dask's memory manager has dropped all that it will."""
    copies = [chunk.copies for layer in layers for chunk in layer.chunks]
    while True:
        client.amm.run_once()
        holders = client.who_has([future for own in copies for future in own])
        if all(len(workers) == 1 for workers in holders.values()):
            return [[holders[future.key][0] for future in own] for own in copies]


def test_copies_stay_apart_under_the_memory_manager(client, jobs, lighter, monkeypatch):
    assert client.amm.running()
    in_parts, seen = Workers.in_parts, []

    def watched(workers, job, key, layers):
        results = yield from in_parts(workers, job, key, layers)
        made = [result for result in results if isinstance(result, Layer)]
        seen.extend(holders_after_tidying(client, [*layers, *made]))
        return results

    monkeypatch.setattr(Workers, "in_parts", watched)
    assert FLOOR.count(engine="frontier", cluster=client) == FLOOR_TILINGS
    assert len(seen) > 20
    assert all(len(set(workers)) == 2 for workers in seen)


@pytest.mark.parametrize("places", ["here, cluster, here", "cluster, cluster, cluster"])
def test_a_sweep_moves_by_its_checkpoint(client, jobs, places, tmp_path):
    *stops, last = [{"cluster": client} if place == "cluster" else {} for place in places.split(", ")]
    settings, nodes = {"engine": "frontier", "checkpoint": tmp_path / "run"}, 0
    for place in stops:
        cancel, reports = threading.Event(), []

        def watch(report, reports=reports, cancel=cancel, enough=nodes + 20_000):
            reports.append(report.nodes)
            if report.nodes > enough:
                cancel.set()

        with pytest.raises(dlx.Stopped, match="cancelled"):
            FLOOR.count(**settings, **place, cancel=cancel, progress=watch)
        assert min(filter(None, reports)) >= nodes
        nodes = reports[-1]
    assert FLOOR.count(**settings, **last) == FLOOR_TILINGS


def test_a_checkpoint_too_large_for_this_machine_is_kept(client, tmp_path):
    cancel, path = threading.Event(), tmp_path / "run"
    with pytest.raises(dlx.Stopped):
        FLOOR.count(
            engine="frontier",
            checkpoint=path,
            cancel=cancel,
            progress=lambda p: p.nodes > 1e5 and cancel.set(),
        )
    with pytest.raises(dlx.Stopped, match="past the memory limit"):
        FLOOR.count(engine="frontier", checkpoint=path, memory_limit=100_000)
    with pytest.raises(dlx.Stopped, match="time limit"):
        FLOOR.count(checkpoint=path, memory_limit=100_000, time_limit=0.3)
    assert "0/0/reaching_0.npy" in zipfile.ZipFile(path).namelist()
    assert FLOOR.count(checkpoint=path, memory_limit=100_000, cluster=client) == FLOOR_TILINGS


def set_status(client, status, workers):
    """Pause the workers as if they were short of memory, or let them run; and wait until it is known."""

    def change(dask_worker):
        dask_worker.memory_manager.memory_pause_fraction = 1e-6 if status == "paused" else 0.8

    def is_known():
        known = client.scheduler_info()["workers"]
        return all(known[address]["status"] == status for address in workers)

    client.run(change, workers=workers)
    until(is_known)


@pytest.fixture
def workers(client):
    """The addresses of the two workers, which run again after the test."""
    client.wait_for_workers(2)
    addresses = sorted(client.nthreads())
    yield addresses
    set_status(client, "running", addresses)


def test_a_paused_worker_is_passed_over_until_it_runs_again(client, jobs, workers):
    earlier = set(client.who_has())  # the cluster is shared with other tests
    paused, holders = workers[:1], []
    set_status(client, "paused", paused)

    def resume_once_records_are_sent(_):
        if not holders:
            holders.extend(address for address, keys in client.has_what().items() if set(keys) - earlier)
            if holders:
                set_status(client, "running", paused)

    count = FLOOR.count(engine="frontier", cluster=client, progress=resume_once_records_are_sent)
    assert count == FLOOR_TILINGS and holders == workers[1:]


def test_workers_that_cannot_spill_are_a_clear_stop(client, jobs, workers, tmp_path, monkeypatch):
    def pause_for_long():
        set_status(client, "paused", workers)
        hurried = SimpleNamespace(
            perf_counter=itertools.count(time.perf_counter(), PATIENCE / 5).__next__, sleep=time.sleep
        )
        monkeypatch.setattr("dlx.engines.frontier.cluster.time", hurried)

    jobs[3] = pause_for_long
    with pytest.raises(dlx.Stopped, match="out of memory, and its disk is full"):
        FLOOR.count(engine="frontier", cluster=client, checkpoint=tmp_path / "run")
    assert "0/0/reaching_0.npy" in zipfile.ZipFile(tmp_path / "run").namelist()
    assert FLOOR.count(engine="frontier", checkpoint=tmp_path / "run") == FLOOR_TILINGS


def test_an_unreachable_scheduler(tune):
    tune(connect_seconds=0.5)
    with socket.socket() as deaf:  # our own port, bound but not listening
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(dlx.InputError, match="no Dask scheduler answers"):
            queens(5).count(cluster=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.parametrize("settings", [{"time_limit": 0.3}, {}])
def test_a_scheduler_that_accepts_and_stays_silent(settings, tune):
    tune(connect_seconds=PATIENCE if settings else 0.3)
    with (
        socket.create_server(("127.0.0.1", 0)) as mute,
        pytest.raises(dlx.Stopped if settings else dlx.InputError),
    ):
        queens(5).count(cluster=f"tcp://127.0.0.1:{mute.getsockname()[1]}", **settings)


class Failing:
    """A client whose scheduler fails in the given way, once `failed` is set."""

    def __init__(self, client, failure):
        self.client, self.failure, self.failed = client, failure, False

    def __getattr__(self, name):
        if self.failed and name in ("submit", "nthreads", "cancel"):
            return lambda *_, **__: self.failure()
        return getattr(self.client, name)


def close_connection():
    raise RuntimeError("as Dask's ClosedClientError, this is no OSError")


@pytest.mark.parametrize("in_mid_run", [False, True])
@pytest.mark.parametrize("freezes", [False, True])
def test_a_lost_scheduler_is_a_stop_with_the_checkpoint_saved(client, freezes, in_mid_run, tune, tmp_path):
    thaw = threading.Event()
    failing = Failing(client, thaw.wait if freezes else close_connection)

    def fail(report):
        failing.failed |= report.found > 0 if in_mid_run else report.engine == "bits" and path.exists()
        if failing.failed and freezes:
            tune(silence_seconds=0.2)

    path = tmp_path / "run"
    with pytest.raises(dlx.Stopped, match="scheduler was lost") as stop:
        queens(14).count(cluster=failing, engine="bits", checkpoint=path, progress=fail)
    thaw.set()
    reports = []
    assert queens(14).count(checkpoint=path, progress=reports.append) == 365596
    assert reports[0].found == stop.value.found >= in_mid_run


def test_another_version_of_dask_is_refused(client, monkeypatch):
    versions = client.get_versions()
    versions["scheduler"]["packages"]["distributed"] = "2021.1.0"
    monkeypatch.setattr(client, "get_versions", lambda: versions)
    with pytest.raises(dlx.InputError, match=r"the scheduler has distributed 2021\.1\.0"):
        queens(5).count(cluster=client)
