"""A real Dask cluster of two worker processes, on 127.0.0.1 only."""

import os
import socket
import threading

import psutil
import pytest
from distributed import Client, LocalCluster
from oracle import queens

import dlx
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
    with local, Client(local, set_as_default=False) as client:
        yield client


def test_count_by_address_and_list_by_client(client):
    assert queens(13).count(cluster=client.scheduler.address) == 73712
    assert sorted(queens(11).solutions(cluster=client)) == sorted(queens(11).solutions())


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


def test_frontier_stays_on_one_machine(client):
    with pytest.raises(dlx.InputError, match="one machine"):
        queens(5).count(cluster=client, engine="frontier")


def test_an_unreachable_scheduler(tune):
    tune(connect_seconds=0.5)
    with socket.socket() as deaf:  # our own port, bound but not listening
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(dlx.InputError, match="no Dask scheduler answers"):
            queens(5).count(cluster=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.parametrize("settings", [{"time_limit": 0.3}, {}])
def test_a_scheduler_that_accepts_and_stays_silent(settings, tune):
    tune(connect_seconds=60 if settings else 0.3)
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
    tune(silence_seconds=1, report_seconds=0)
    thaw = threading.Event()
    failing = Failing(client, thaw.wait if freezes else close_connection)

    def fail(report):
        failing.failed |= report.found > 0 if in_mid_run else report.engine == "bits" and path.exists()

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
