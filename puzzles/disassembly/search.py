"""Driving the kernel: its memory, and what it reports."""

import threading
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from dlx import Stopped
from dlx.native import Kernel
from dlx.runtime import TUNING, Run, prices
from puzzles.disassembly import arrays
from puzzles.disassembly.arrays import Array, Assemblies, Shapes, SlideScene, States
from puzzles.disassembly.groups import groups_can_hold
from puzzles.model import Piece

_take_apart = Kernel("puzzles.disassembly.kernels", "take_apart").varying(lambda: [(False,), (True,)])
_KEPT_BYTES = 1 << 20  # between assemblies; more is given back, for other threads to use


class Separation(NamedTuple):
    """How one part falls in two."""

    members: Array  # its pieces
    shifts: Array  # for each move before the last, a vector for each member; only their differences matter
    leaving: Array  # for each member, whether it leaves
    step: Array  # the direction in which those do


class StateMemory:
    """The bytes that the searches of one run hold for their states, together."""

    def __init__(self, run: Run) -> None:
        self._run, self._held, self._lock = run, 0, threading.Lock()

    def take(self, amount: int, states: int) -> None:
        with self._lock:
            # Asking the system what is free takes longer than most searches.
            is_limited = self._held + amount > _KEPT_BYTES or self._run.settings.get("memory_limit")
            if is_limited and self._held + amount > self._run.memory_limit:
                raise _undecided(
                    f"the memory limit of {self._run.memory_limit / 2**20:,.4g} MiB was reached", states
                )
            self._held += amount

    def give_back(self, amount: int) -> None:
        with self._lock:
            self._held -= amount


class SlideSearch:
    """Takes assemblies apart, on one thread at a time. Its generators yield about every millisecond."""

    def __init__(
        self, shapes: Shapes, pieces: Sequence[Piece], most: int, memory: StateMemory, levels: bool = False
    ) -> None:
        """An assembly has at `most` so many pieces."""
        self._shapes, self._pieces, self._memory, self._levels = shapes, pieces, memory, levels
        self._scene = SlideScene.empty(shapes, most)
        self._states, self._bytes = self._room_for(arrays.FIRST_STATES), 0

    @property
    def nodes(self) -> int:
        return int(self._scene.meter["nodes"])

    def test(self, rows: Array, apart: Array) -> Iterator[None]:
        """For each row of option numbers, set `apart` to whether that assembly comes apart.

        With `levels`, the first number of the level is added. Deciding is quicker, so it comes first.
        """
        for _ in self._events(rows, apart, fewest_moves=False):
            yield
        if self._levels:
            grades = apart[apart > 0]
            for _ in self._events(rows[apart > 0], grades, fewest_moves=True):
                yield
            apart[apart > 0] = grades

    def separations(self, row: Array) -> Iterator[Separation | None]:
        """For an assembly that comes apart, each separation in the fewest moves. None is a pause."""
        scene = self._scene
        for event in self._events(row[None], np.zeros(1, np.int32), fewest_moves=True):
            if event != arrays.PARTED:
                yield None
                continue
            size, way = scene.meter["size"], [scene.meter["head"]]
            while way[-1]:
                way.append(self._states.parent[way[-1]])
            members = scene.members[:size].copy()
            positions = self._states.positions[np.array(way[::-1])[:, None] * size + np.arange(size)]
            axis, graph = divmod(scene.meter["direction"], arrays.GRAPHS_PER_AXIS)
            step = self._shapes.step[axis] * (-1 if graph % 2 else 1)
            leaving = scene.part[members] != scene.meter["part"]
            yield Separation(members, _coordinates(np.diff(positions, axis=0)), leaving, _coordinates(step))

    def _events(self, rows: Array, apart: Array, fewest_moves: bool) -> Iterator[int]:
        meter, kernel = self._scene.meter, _take_apart.specialized(fewest_moves)
        options = np.ascontiguousarray(rows, np.int32).ravel()
        assemblies = Assemblies(options, rows.shape[1], len(rows), apart, fewest_moves and self._levels)
        meter["row"], budget = 0, TUNING.slice // prices.NUMBER + 1
        while (
            event := kernel(self._shapes, self._scene, self._states, assemblies, budget)
        ) != arrays.FINISHED:
            if event == arrays.FULL:
                self._grow()
            elif event == arrays.CLUSTERED:
                apart[meter["row"] - 1] = groups_can_hold(self._parts())
            yield event
        if self._bytes > _KEPT_BYTES:
            self._memory.give_back(self._bytes)
            self._states, self._bytes = self._room_for(arrays.FIRST_STATES), 0

    def _parts(self) -> list[list[Piece]]:
        scene = self._scene
        parts: list[list[Piece]] = [[] for _ in range(scene.meter["parts"])]
        for piece in range(scene.meter["pieces"]):
            parts[scene.part[piece]].append(self._pieces[scene.shape[piece]])
        return parts

    def _room_for(self, states: int) -> States:
        return States.empty(states, self._scene.capacity)

    def _grow(self) -> None:
        old, meter = self._states, self._scene.meter
        amount, states = 2 * old.capacity * 8 * (self._scene.capacity + 4), int(meter["states"])
        self._memory.take(amount, states)
        try:
            new = self._room_for(2 * old.capacity)
        except MemoryError:
            raise _undecided("memory ran out", states) from None
        new.positions[: states * meter["size"]] = old.positions[: states * meter["size"]]
        new.parent[:states], new.digest[:states] = old.parent[:states], old.digest[:states]
        new.slots[: meter["slots"]] = old.slots[: meter["slots"]]
        self._memory.give_back(self._bytes)
        self._states, self._bytes = new, amount


def _undecided(cause: str, states: int) -> Stopped:
    return Stopped(f"{cause} after {states:,} positions of one assembly, which may or may not come apart")


def _coordinates(positions: Array) -> Array:
    half = 1 << (arrays.FIELD_BITS - 2)
    raised = positions[..., None] + half * arrays.FIELDS.sum()  # so that no field is negative
    vectors: Array = raised // arrays.FIELDS % (1 << arrays.FIELD_BITS) - half
    return vectors
