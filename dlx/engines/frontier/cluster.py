"""The parts of a layer on the workers of a Dask cluster, which moves them and spills them to disk.

One task splits a group of chunks into a piece for each part, and another does the job on a part's pieces.
Tasks have no side effects, and each new chunk is copied to a second worker before the old layer is let go.
So the death of a worker costs one job, which is done again.

Dask's memory manager keeps one replica of each result, on any worker that has fetched it. So the two copies
of a chunk are separate results, and neither is ever fetched: the task that reads one runs where it lies.
"""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import nullcontext, suppress
from contextvars import Context
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from itertools import chain
from typing import Any, NamedTuple

import dask.base
import numpy as np
from dask.delayed import delayed
from distributed import KilledWorker

from dlx.engines.frontier.layer import Layer, joined
from dlx.engines.frontier.memory import Memory, TooWide
from dlx.engines.frontier.parts import Job, Key, split
from dlx.engines.frontier.sizes import SIZES
from dlx.engines.frontier.stepper import Stepper
from dlx.errors import Stopped
from dlx.model.matrix import Array
from dlx.runtime import TUNING, LayerLost, Steps, StreamedRows, finished
from dlx.runtime.cluster import WORKERS_FAIL, Results, asked, held, require_version

_MOST_TRIES = 5  # at one job, each with parts of half the size
_PARTS_IN_MEMORY = 32  # of one thread of a worker
_TASK_SHARE = 0.4  # of that memory; Dask's own data takes the rest
_UNSTATED_MEMORY = 1 << 31


@dataclass(eq=False)
class RemoteChunk(StreamedRows):
    shape: tuple[int, int]
    copies: list[Any]  # futures, each on a worker of its own

    def slices(self) -> Iterator[Array]:
        yield self._fetched()

    def _fetched(self) -> Array:
        for future in self.copies:
            if future.status == "finished":
                # Outside the limits, since a checkpoint is saved after they have stopped the run.
                with suppress(LayerLost):
                    records: Array = Context().run(asked, future.client, future.result, LayerLost)
                    return records
        raise LayerLost(WORKERS_FAIL)


class _Group(NamedTuple):
    """Chunks that lie on one worker, for one task to read there."""

    worker: str
    futures: list[Any]


class Workers:
    """Does the jobs of one stepper."""

    def __init__(self, client: Any, results: Results, stepper: Stepper, threads: int) -> None:
        self._client, self._stepper, self._version = client, stepper, version("dlx-puzzles")
        self._results, self._threads = results, threads  # the threads of each task
        make = partial(Stepper, stepper.layout, threads=threads, prunes=stepper.prunes)
        self._make = asked(client, partial(client.submit, held, make, pure=False))
        results.add([self._make])
        self._workers: dict[str, Any] = {}
        self._trouble: tuple[object, float] = None, 0  # and since when

    def upload(self, layer: Layer) -> Steps[None]:
        """Move a layer there from here, or from a file."""
        if layer.sample is not None:
            return
        chunks, samples = [], []
        for number, records in enumerate(layer.slices()):
            chunks.append(RemoteChunk(records.shape, (yield from self._scattered(records, number))))
            samples.append(_sample(replace(layer, chunks=[records]), len(records) / layer.size))
        if chunks:
            layer.chunks, layer.sample = chunks, np.concatenate(samples)

    def _scattered(self, records: Array, turn: int) -> Steps[list[Any]]:
        """To two workers that run, in turn. One that has just paused or died refuses."""
        copies, scatter = [], partial(self._client.scatter, [records], hash=False)
        for _ in range(_MOST_TRIES):
            running = yield from self._census()
            for address in _in_turn(running, turn)[:2]:
                with suppress(OSError):
                    copies += self._results.add(asked(self._client, partial(scatter, [address]), OSError))
            yield
            if copies:
                return copies
        raise Stopped(WORKERS_FAIL)

    def in_parts(self, job: Job, key: Key | None, layers: Sequence[Layer]) -> Steps[list[Any]]:
        for layer in layers:
            yield from self.upload(layer)
        for tries in range(_MOST_TRIES):
            with suppress(KilledWorker, CancelledError, OSError, TooWide):
                return (yield from self._try(job, key, layers, tries))
            yield from self._census()  # which stops the run if the scheduler was at fault
        raise Stopped(WORKERS_FAIL)

    def _try(self, job: Job, key: Key | None, layers: Sequence[Layer], tries: int) -> Steps[list[Any]]:
        copies = [future for layer in layers for chunk in layer.chunks for future in chunk.copies]
        holders, running = yield from self._located(copies)
        workers = self._workers.values()
        room = min((own["memory_limit"] or _UNSTATED_MEMORY) // own["nthreads"] for own in workers)
        threads = sum(own["nthreads"] for own in workers)
        largest = max(layer.bytes for layer in layers)
        count = max(largest * _PARTS_IN_MEMORY // room, min(2 * threads, largest // 8 // SIZES.least_part), 1)
        groups = [_groups(layer, count, holders, running) for layer in layers]

        shells = [Layer(layer.step, layer.words, []) for layer in layers]
        work = partial(_work, job, shells, int(room * _TASK_SHARE), self._version)
        if key is None:  # then any grouping of the one layer will do
            (parts,) = groups
            outputs = [_results(work, 2, self._make, len(parts), own.futures, on=own.worker) for own in parts]
        else:
            count <<= tries
            by_layer = [self._pieces(own, layers[0].words, key, count) for own in groups]
            outputs = [_results(work, 2, self._make, count, *part) for part in zip(*by_layer, strict=True)]
        return (yield from self._computed(outputs))

    def _pieces(self, groups: list[_Group], words: int, key: Key, count: int) -> list[list[Any]]:
        """For each of `count` parts, the tasks that give its records."""
        task = partial(_split, words, key, count, self._threads)
        by_group = [_results(task, count, group.futures, on=group.worker) for group in groups]
        return [list(pieces) for pieces in zip(*by_group, strict=True)]

    def _computed(self, outputs: list[list[Any]]) -> Steps[list[Any]]:
        """The result of each part, from the two outputs of its `_work`."""
        compute = partial(self._client.compute, list(chain(*outputs)), optimize_graph=False)
        futures = self._results.add(asked(self._client, compute, OSError))
        try:
            yield from self._awaited(futures[1::2])
            reports = asked(self._client, partial(self._client.gather, futures[1::2]), OSError)
            results = [result for result, _, _ in reports]
            if isinstance(results[0], Layer):
                copies = yield from self._copied(futures[::2])
                for (result, shape, _), own in zip(reports, copies, strict=True):
                    result.chunks = [RemoteChunk(shape, own)]
        finally:
            futures.clear()  # or a traceback would keep their tasks running
        self._stepper.tally += sum(tally for _, _, tally in reports)
        return results

    def _copied(self, futures: list[Any]) -> Steps[list[list[Any]]]:
        """For each result, a copy on the worker that made it and one on another. The result itself can go."""
        yield from self._awaited(futures)
        holders, running = yield from self._located(futures)
        copies = []
        for turn, future in enumerate(futures):
            if not holders[future.key]:
                raise OSError("a worker is lost")
            home = holders[future.key][0]
            others = _in_turn([worker for worker in running if worker != home], turn)
            submit = partial(self._client.submit, held, future, pure=False)
            calls = [partial(submit, workers=[worker]) for worker in [home, *others[:1]]]
            copies.append(self._results.add([asked(self._client, call, OSError) for call in calls]))
        yield from self._awaited(chain(*copies))
        return copies

    def _located(self, futures: list[Any]) -> Steps[tuple[dict[Any, list[str]], list[str]]]:
        """The living workers that hold each result, by its key; and the workers that run."""
        extant = [future for future in futures if future.status == "finished"]
        listed = asked(self._client, partial(self._client.who_has, extant), OSError)
        running = yield from self._census()
        holders = {
            future.key: [worker for worker in listed.get(future.key, ()) if worker in self._workers]
            for future in futures
        }
        return holders, running

    def _awaited(self, futures: Iterable[Any]) -> Steps[None]:
        """Raises OSError if a worker is lost meanwhile, and else any error of the tasks."""
        workers, census = set(self._workers), time.perf_counter() + TUNING.census_seconds
        for future in futures:
            while not future.done():
                time.sleep(TUNING.round_seconds / 10)
                yield
                if time.perf_counter() > census:
                    yield from self._census()
                    census = time.perf_counter() + TUNING.census_seconds
                if not workers <= self._workers.keys():
                    raise OSError("a worker is lost")
            if future.status == "error":
                raise asked(self._client, future.exception, OSError)
            if future.status != "finished":
                raise CancelledError

    def _census(self) -> Steps[list[str]]:
        """The workers that run. Dask would wait for ever for a first one, and for one that cannot spill."""
        while True:
            workers = asked(self._client, partial(self._client.scheduler_info, n_workers=-1))["workers"]
            paused = [address for address, own in workers.items() if own["status"] == "paused"]
            trouble = [(address, workers[address]["metrics"]["spilled_bytes"]) for address in paused]
            if trouble != self._trouble[0] or (workers and not paused):
                self._trouble = trouble, time.perf_counter()
            elif time.perf_counter() > self._trouble[1] + TUNING.silence_seconds:
                full = f"worker {min(paused, default='')} is out of memory, and its disk is full or unused"
                raise Stopped(full if paused else "the cluster has no workers left")
            self._workers = workers
            if running := [address for address in workers if address not in paused]:
                return running
            time.sleep(TUNING.round_seconds)
            yield


def _in_turn(workers: list[str], turn: int) -> list[str]:
    """The workers, beginning with a different one at each turn."""
    first = turn % len(workers) if workers else 0
    return workers[first:] + workers[:first]


def _groups(layer: Layer, count: int, holders: dict[Any, list[str]], running: list[str]) -> list[_Group]:
    """A copy of each chunk, on a worker that runs if there is one, in about so many groups of one size."""
    by_worker: defaultdict[str, list[RemoteChunk]] = defaultdict(list)
    for chunk in filter(len, layer.chunks):
        places = [(worker, future) for future in chunk.copies for worker in holders[future.key]]
        if not places:
            raise LayerLost(WORKERS_FAIL)
        worker, future = min(places, key=lambda place: place[0] not in running)
        by_worker[worker].append(RemoteChunk(chunk.shape, [future]))
    groups = []
    for worker, chunks in by_worker.items():
        share = replace(layer, chunks=chunks)
        for group in share.groups(math.ceil(count * share.size / layer.size)):
            groups.append(_Group(worker, [chunk.copies[0] for chunk in group.chunks]))
    return groups


def _results(task: Callable[..., Any], count: int, *arguments: Any, on: str | None = None) -> list[Any]:
    """The `count` results of a task, which runs `on` that worker or else on any."""
    with dask.base.annotate(workers=[on]) if on else nullcontext():
        together = delayed(task, nout=count)(*arguments)
    # They are taken out of the task's tuple first of all, or each might read all of it from the disk.
    with dask.base.annotate(priority=1):
        return list(together)


def _split(words: int, key: Key, count: int, threads: int, chunks: list[Array]) -> list[Array]:
    return finished(split(Layer(0, words, chunks), key, count, Memory(1 << 62), threads))


def _work(
    job: Job,
    shells: list[Layer],
    limit: int,
    ours: str,
    make: Callable[..., Stepper],
    part_count: int,
    *pieces: list[Array],
) -> tuple[Array | None, tuple[Layer | int, object, Array]]:
    """The records, which stay here; and for the caller the rest of the result, their shape and the tally."""
    require_version("a worker that joined late", "dlx-puzzles", version("dlx-puzzles"), ours)
    stepper, records = make(Memory(limit)), None
    parts = [replace(shell, chunks=list(own)) for shell, own in zip(shells, pieces, strict=True)]
    result = finished(job(stepper, *parts))
    if isinstance(result, Layer):
        records = joined([Layer.initial(result.words).chunks[0][:0], *result.chunks], stepper.memory)
        result = replace(result, chunks=[], sample=_sample(result, 1 / part_count))
    return records, (result, getattr(records, "shape", None), stepper.tally)


def _sample(part: Layer, share: float) -> Array:
    return part.some_states(min(part.size, 1 + int(share * SIZES.crowd_sample)))
