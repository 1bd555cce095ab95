"""Short searches from the root, for where a complete one sinks into a region without a solution.

Each tries the options in a seeded random order that favours those whose items were left uncovered in
earlier ones, so that awkward pieces go in first.
"""

from itertools import count

import numpy as np

from dlx.protocol import EngineAttempt, Question
from dlx.runtime import TUNING, Steps, prices, run_all
from dlx.scheduling import Kind
from dlx.search.cursor import RankedCursor
from dlx.search.method import Method


class Restarts(EngineAttempt):
    kind = Kind.HEURISTIC

    def __init__(self, question: Question, method: Method) -> None:
        super().__init__("restarts", question, prices.ENTRY * len(question.matrix.items))
        self.engine, self._method = method.engine, method
        self._over = False

    def __str__(self) -> str:
        return f"{self.engine} with restarts"

    def steps(self) -> Steps[None]:
        self.work, self.next_cost = self.next_cost, 0
        yield from self._restarts(0, TUNING.worth_threads if self.threads > 1 else 1 << 62)
        if not self._over:
            threads = self.threads
            yield from run_all([self._restarts(1 + k, 1 << 62, threads) for k in range(threads)], threads)
        del self.batches[1:]

    def _restarts(self, stream: int, most_work: int, threads: int = 1) -> Steps[None]:
        matrix, task = self.question.matrix, self.question.subproblem.task
        chance = np.random.default_rng(
            [abs(self.question.seed), stream] if stream else abs(self.question.seed)
        )
        trouble = np.zeros(matrix.item_count)
        ranking_work = prices.NUMBER * len(matrix.items)
        with self._method.lent() as cursor:
            assert isinstance(cursor, RankedCursor)
            for restart in count(1):
                priority = np.add.reduceat(trouble[matrix.items], matrix.starts[:-1])
                cursor.ranking = np.argsort(chance.random(matrix.option_count) - priority)
                cursor.start(task, listing=True)
                self.work += ranking_work // threads
                # In lengths of 1, 2, 1, 4, 1, 2, 1, 8 and so on.
                for _ in range((1 + ranking_work // TUNING.slice) * (restart & -restart)):
                    self._over |= cursor.advance(TUNING.slice) or cursor.found > 0
                    self.work += TUNING.slice // threads
                    if cursor.found:
                        self.batches.append(cursor.solutions()[:1])
                    if self._over:
                        return
                    yield
                self.nodes += cursor.nodes
                if self.work > most_work:
                    return
                entries, _ = matrix.entries_of(cursor.taken())
                covered = np.bincount(matrix.items[entries], minlength=matrix.item_count)
                trouble = 0.9 * trouble + (covered < matrix.low)
