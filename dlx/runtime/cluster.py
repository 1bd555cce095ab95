"""The connection to a Dask cluster. Dask would wait for ever on a silent scheduler, so no call is direct."""

import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from typing import Any
from weakref import WeakSet

from dlx.errors import InputError, Stopped
from dlx.limits import Result, waited_for
from dlx.runtime.tuning import TUNING

_DASK = ("dask", "distributed")
MOST_LOSSES = 20  # of jobs in a row, after which a run is stopped
WORKERS_FAIL = "the cluster's workers keep dying or falling silent; they may have too little memory"


def asked(client: Any, call: Callable[[], Result], failure: type[Exception] = Stopped) -> Result:
    """The result of a call to Dask. Where that may fail for a worker's sake, name another `failure`."""
    try:
        if client.status != "running":
            raise OSError("the connection is closed")
        return waited_for(call, TUNING.silence_seconds)
    except (InputError, Stopped):
        raise
    except Exception as error:  # Dask's errors have no common base
        if failure is not Stopped:
            raise failure(WORKERS_FAIL) from error
        raise Stopped(f"the cluster's scheduler was lost: {error or type(error).__name__}") from error


def held(value: Result) -> Result:
    """As a task's result, a value reaches each worker once, and unlike scattered data it outlives them."""
    return value


class Results:
    """What a cluster keeps for one run. When that ends it is all let go, whatever still refers to it.

    Otherwise the traceback of a stop would keep it there for as long as the caller keeps the exception.
    """

    def __init__(self) -> None:
        self._futures: WeakSet[Any] = WeakSet()

    def add(self, futures: list[Any]) -> list[Any]:
        self._futures.update(futures)
        return futures

    def close(self) -> None:
        for future in list(self._futures):
            future.release()


def dismissed(call: Callable[[], object]) -> None:
    """Tidy up, but wait only for a moment: the scheduler may be gone."""

    def tidy() -> None:
        with suppress(Exception):
            call()

    thread = threading.Thread(target=tidy, daemon=True)
    thread.start()
    thread.join(0.5)


def connect(cluster: Any) -> Any:
    """A client for the `cluster` setting. If that was an address, the caller must close it."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('cluster: this needs the cluster extra: pip install ".[cluster]"') from None
    client, wait = cluster, TUNING.connect_seconds
    try:
        if isinstance(cluster, str):
            client = waited_for(lambda: Client(cluster, timeout=wait, set_as_default=False), 2 * wait)
        waited_for(client.nthreads, 2 * wait)
        _require_same_versions(client)
    except BaseException as error:
        if client is not cluster:
            dismissed(client.close)
        if isinstance(error, InputError | Stopped) or not isinstance(error, Exception):
            raise
        # Dask's errors have no common base, and one of another version may fail in any way.
        raise InputError(
            f"cluster: no Dask scheduler answers at {cluster}, or it is not of version "
            f"{version('distributed')}: {error or type(error).__name__}"
        ) from error
    return client


def _require_same_versions(client: Any) -> None:
    wait = TUNING.connect_seconds
    # Dask compares its own versions without pickling anything, so this works where they differ.
    everyone = waited_for(client.get_versions, 2 * wait)
    for name in _DASK:
        require_version("the scheduler", name, everyone["scheduler"]["packages"].get(name), version(name))
    with suppress(TimeoutError):
        waited_for(lambda: client.wait_for_workers(1, timeout=wait), 2 * wait)
    for worker, theirs in waited_for(client.get_versions, 2 * wait)["workers"].items():
        for name in _DASK:
            require_version(f"worker {worker}", name, theirs["packages"].get(name), version(name))
    # A function of the standard library, since a worker may not have this package at all.
    versions = waited_for(lambda: client.run(version, "dlx-puzzles", on_error="return"), 2 * wait)
    if not versions:
        raise InputError("cluster: the scheduler has no workers")
    for worker, theirs in versions.items():
        if not isinstance(theirs, OSError):  # one that has just died does no harm
            found = theirs if isinstance(theirs, str) else None
            require_version(f"worker {worker}", "dlx-puzzles", found, version("dlx-puzzles"))


def require_version(who: str, package: str, theirs: str | None, ours: str) -> None:
    if theirs != ours:
        has = f"does not have {package}" if theirs is None else f"has {package} {theirs}"
        raise InputError(f"cluster: {who} {has}, and this is version {ours}")
