"""Working on big layers part by part.

States whose keys differ never meet during a job, so the layers are split by that key, and the job is done on
each part alone. Here that lets a part go as soon as it is done; `cluster` spreads the parts over machines.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from dlx.engines.frontier.layer import Layer, fingerprints, joined
from dlx.engines.frontier.memory import Memory
from dlx.engines.frontier.sizes import SIZES
from dlx.engines.frontier.stepper import Stepper
from dlx.model.matrix import Array
from dlx.runtime import Steps, run_all

Job = Callable[..., Steps[Any]]  # from a stepper and a part of each layer, to a layer or a number
Key = Callable[[Array], Array]  # from states to rows of words

_MOST_PARTS = 16  # on one machine, where about three are in flight beside the layer


def part_count(layer: Layer, memory: Memory) -> int:
    """On one machine. Splitting costs some 5% of the time, so it waits until memory matters."""
    words = layer.bytes // 8
    if words < min(SIZES.split_from, memory.limit // 32):
        return 1
    return min(max(words // SIZES.least_part, 1), _MOST_PARTS)


def largest_crowd(layer: Layer) -> float:
    """The words of the records that may share a key, if the parts are to be of about one size."""
    return min(SIZES.crowd_in_part, layer.size * layer.stride / SIZES.crowds)


def in_parts(
    stepper: Stepper, job: Job, key: Key | None, layers: Sequence[Layer], consumes: bool
) -> Steps[list[Any]]:
    """The job's result on each part. Unless it `consumes` the layers, they are whole at every yield."""
    count = max(part_count(layer, stepper.memory) for layer in layers)
    if key is None or count == 1:
        return [(yield from job(stepper, *layers))]
    split_layers = []
    for layer in layers:
        split_layers.append((yield from _rearranged(layer, key, count, stepper)))
        if consumes:
            layer.chunks = []
    results = []
    for _ in range(count):
        results.append((yield from job(stepper, *(parts.pop() for parts in split_layers))))
    return results


def _rearranged(layer: Layer, key: Key, count: int, stepper: Stepper) -> Steps[list[Layer]]:
    """The parts. Their chunks replace the layer's own, a few at a time."""
    parts = [Layer(layer.step, layer.words, []) for _ in range(count)]
    groups = layer.groups(count)
    while groups:
        pieces = yield from split(groups[-1], key, count, stepper.memory, stepper.threads)
        groups.pop()
        for part, piece in zip(parts, pieces, strict=True):
            part.chunks.append(piece)
        layer.chunks = [chunk for own in groups + parts for chunk in own.chunks]
    return parts


def split(layer: Layer, key: Key, count: int, memory: Memory, threads: int) -> Steps[list[Array]]:
    """The records of a layer that is not empty, in so many pieces. Equal keys go to the same one."""

    def pieces_of(records: Array) -> Steps[list[Array]]:
        mixed = fingerprints(key(records[:, : layer.words])) * 0x2545F4914F6CDD1D
        mixed = (mixed ^ mixed >> 31) * 0x2545F4914F6CDD1D
        piece = ((mixed >> 32 & 0x7FFFFFFF) * count >> 31).astype(np.uint16)
        ordered = records.take(np.argsort(piece, kind="stable"), 0, memory.array(*records.shape), "clip")
        yield
        return np.split(ordered, np.cumsum(np.bincount(piece, minlength=count))[:-1])

    def join(pieces: Sequence[Array]) -> Steps[Array]:
        yield
        return joined(pieces, memory)

    by_slice = yield from run_all(list(map(pieces_of, layer.slices())), threads)
    return (yield from run_all(list(map(join, zip(*by_slice, strict=True))), threads))


def merged(parts: Sequence[Layer], factor: int) -> Layer:
    chunks = [chunk for part in parts for chunk in part.chunks]
    samples = [part.sample for part in parts if part.sample is not None]
    return Layer(parts[0].step, parts[0].words, chunks, factor, np.concatenate(samples) if samples else None)
