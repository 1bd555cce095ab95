"""The search for the highest level: chains of annealing at several temperatures, which trade places."""

import math
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import NoReturn

import numpy as np

from dlx import limits
from dlx.arithmetic import ceil_div
from dlx.native import Kernel
from dlx.native.arrays import Array
from dlx.runtime import TUNING, ThreadGroup
from puzzles.disassembly.arrays import FIELDS, Assemblies, Shapes, SlideScene, States
from puzzles.disassembly.shapes import lanes_of, require_slides
from puzzles.inventing.arrays import CHAIN, Bench, BoardLanes, Chain, Knife
from puzzles.inventing.judging import Candidate
from puzzles.inventing.notebook import Notebook
from puzzles.inventing.request import Request

_anneal = Kernel("puzzles.inventing.kernels", "anneal")

_COLDEST, _HOTTEST = 0.15, 0.23  # a loss of this much halves the chance that a change is taken
_FEWEST_CHAINS = 4
_PATIENCE = 500_000  # a chain that stays locked for so many candidates starts again from the best puzzle
_SLICES = 20  # of work for each chain in a round
_MOST_STATES = 4096  # a cut with more positions before its first separation is passed over


class Annealer:
    """A chain with its kernel."""

    def __init__(self, request: Request, cut: Array, seed: int) -> None:
        meter = np.zeros(1, CHAIN)[0]
        meter["score"] = -math.inf
        self.chain = Chain(meter, cut.copy(), Knife.of(cut, seed), _bench(request))
        self.level = 0  # of its trial, if the last turn ended at a record
        self.candidates = 0  # in the last turn
        self._kernel = _anneal.bind(request.layout, self.chain)

    @property
    def score(self) -> float:
        return float(self.chain.meter["score"])

    @property
    def is_lost(self) -> bool:
        return bool(self.chain.meter["candidates"] - self.chain.meter["last_open"] > _PATIENCE)

    def take_turn(self, temperature: float, to_beat: int) -> None:
        before = int(self.chain.meter["candidates"])
        self.level = self._kernel(temperature, to_beat, _SLICES * TUNING.slice)
        self.candidates = int(self.chain.meter["candidates"]) - before


def raise_level(notebook: Notebook) -> NoReturn:
    """Improve on the notebook's puzzle until the run is stopped."""
    request, run, random = notebook.request, notebook.run, notebook.random
    assert notebook.best is not None
    require_slides(notebook.best.packing.puzzle)
    chains = run.threads * ceil_div(_FEWEST_CHAINS, run.threads)
    temperatures = np.geomspace(_COLDEST, _HOTTEST, chains).tolist()
    limits.require_memory(chains * _bytes_for_a_chain(request), f"annealing in {chains} chains")
    sound = [cut for cut in notebook.cuts if not Candidate(request, cut).flaws]
    starts = islice(cycle(sound or [notebook.best.cut]), chains)
    ladder = [Annealer(request, cut, random.getrandbits(63)) for cut in starts]  # from cold to hot

    def work(thread: int, to_beat: int) -> None:
        for rung in range(thread, chains, run.threads):
            ladder[rung].take_turn(temperatures[rung], to_beat)

    with closing(ThreadGroup()) as threads:
        while True:
            notebook.pause([each.chain.cut.copy() for each in ladder])
            threads.round([partial(work, thread, notebook.best.level) for thread in range(run.threads)])
            run.nodes += sum(each.candidates for each in ladder)
            for each in sorted(ladder, key=lambda each: -each.level):
                if each.level > notebook.best.level:
                    notebook.offer(Candidate(request, each.chain.knife.trial))
            for rung, each in enumerate(ladder):
                if each.is_lost:
                    ladder[rung] = Annealer(request, notebook.best.cut, random.getrandbits(63))
            _exchange(ladder, temperatures, random)


def _exchange(ladder: list[Annealer], temperatures: list[float], random: Random) -> None:
    """Parallel tempering: a chain with a better score moves to the colder rung, and seldom the other way."""
    for cold in reversed(range(len(ladder) - 1)):
        hot = cold + 1
        gain = (ladder[hot].score - ladder[cold].score) * (1 / temperatures[cold] - 1 / temperatures[hot])
        if gain >= 0 or random.random() < 2**gain:
            ladder[cold], ladder[hot] = ladder[hot], ladder[cold]


def _bytes_for_a_chain(request: Request) -> int:
    """Roughly: its states, and its runs."""
    return 8 * (request.pieces + 4) * (_MOST_STATES + 2 * len(request.board))


def _bench(request: Request) -> Bench:
    cells, pieces, slides = request.board.array, request.pieces, request.lattice.slides
    axes = list(lanes_of(request.lattice, cells, cells - cells[0]))
    lanes = BoardLanes(
        cells=np.concatenate([np.argsort(each.keys) for each in axes]).astype(np.int64),
        keys=np.concatenate([np.sort(each.keys) for each in axes]),
        spacing=np.array([each.spacing for each in axes], np.int64),
    )
    zeros = partial(np.zeros, dtype=np.int64)
    shapes = Shapes(
        options=pieces,
        shape=np.arange(pieces, dtype=np.int64),
        position=zeros(pieces),
        shapes=pieces,
        group=zeros(pieces),
        group_bits=zeros(pieces),
        axes=len(axes),
        step=np.array(slides) @ FIELDS,
        step_key=np.array([each.step_key for each in axes]),
        unit_keys=np.concatenate([each.unit_keys for each in axes]),
        run_starts=zeros(len(axes) * pieces + 1),
        first_key=zeros((len(axes) + pieces) * len(cells)),
        last_key=zeros((len(axes) + pieces) * len(cells)),
    )
    assembly = Assemblies(np.arange(pieces, dtype=np.int32), pieces, 1, np.zeros(1, np.int32), True)
    scene, states = SlideScene.empty(shapes, pieces), States.empty(_MOST_STATES, pieces)
    return Bench(lanes, shapes, scene, states, assembly, zeros(pieces))
