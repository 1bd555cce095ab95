"""CaDiCaL as an attempt. It forbids each solution that it finds, until it proves that none is left."""

import math
import sys
from collections.abc import Callable
from contextlib import closing
from typing import Any

import numpy as np

from dlx.engines.sat.clauses import ClauseEncoder, clause_estimate
from dlx.model.matrix import Array, Matrix, Task
from dlx.protocol import EngineAttempt, Question, Verb
from dlx.runtime import TUNING, OutOfMemory, Refusal, Steps, ThreadGroup, prices
from dlx.scheduling import Kind, Stage
from dlx.transform.restrict import residue

# In nominal nanoseconds.
_CONFLICT_COST, _PROPAGATION_COST = 12_000, 80
_CLAUSE_BYTES = 150
_QUESTIONS_PER_CALL, _FEW_CONFLICTS = 20, 50
_FEW = 16  # solutions; beside other engines it gives up then: a search is better at finding more


class ClauseLearning(EngineAttempt):
    kind = Kind.EXTERNAL
    holds_gil = True

    def __init__(self, engine: str, question: Question) -> None:
        self._clauses = clause_estimate(question.matrix)
        # Only a count goes by the clock. The other verbs must count the same work on every run.
        importing = question.verb is Verb.COUNT and "pysat.solvers" not in sys.modules
        set_up = prices.START + prices.OBJECT * self._clauses + (prices.LIBRARY if importing else 0)
        super().__init__(engine, question, set_up)
        self.warm_up = TUNING.warm_up
        self._solver: Any = None
        self._threads = ThreadGroup()
        self._conflicts_per_call = _FEW_CONFLICTS

    @property
    def kernels(self) -> None:
        return None

    @property
    def bytes(self) -> int:
        return 0 if self._solver is None else _CLAUSE_BYTES * self._clauses

    def steps(self) -> Steps[None]:
        from pysat.solvers import Cadical195

        self.work, self.next_cost = self.work + prices.START, 0
        if _CLAUSE_BYTES * self._clauses > self.memory_limit:
            raise OutOfMemory("the clauses of the sat engine would pass the memory limit")
        smaller = self.question.subproblem.restricted()
        if smaller is None:
            return
        with Cadical195() as self._solver, closing(self._threads):
            # Each call would try the lucky assignments anew. The stable mode finds a model sooner.
            self._solver.configure({"lucky": 0, "stabilizeonly": int(self.question.verb is Verb.FIRST)})
            yield from self._load(smaller[0])
            yield from self._enumerate(*smaller)

    def _aside(self, call: Callable[[], Any]) -> Any:
        """On the main thread, python-sat meets Ctrl-C by jumping out of C++, which can corrupt the heap."""
        results = []
        self._threads.round([lambda: results.append(call())])
        return results[0]

    def _load(self, matrix: Matrix) -> Steps[None]:
        batches = ClauseEncoder(matrix).batches()

        def load_some() -> bool:
            """Returns whether there may be more."""
            end = self.work + TUNING.slice
            for batch in batches:
                for clause in batch:
                    self._solver.add_clause(clause)
                self.work += prices.OBJECT * len(batch)
                if self.work >= end:
                    return True
            return False

        while self._aside(load_some):
            yield

    def _enumerate(self, matrix: Matrix, numbers: Array) -> Steps[None]:
        question, has_rivals = self.question, self.question.run.engine != self.engine
        optional = ~matrix.holding(matrix.low == matrix.high)  # no other can be added to a solution
        kept: list[list[int]] = []
        seen = np.zeros(matrix.option_count, bool)
        while (chosen := (yield from self._next_model(matrix.option_count))) is not None:
            solution = np.flatnonzero(chosen)
            self._require_solution(numbers[solution])
            self.found += 1
            if self.gains or not question.has_solution:  # it was the first to meet one
                self.gains += 1
            if question.verb is Verb.FIRST:
                return self.deliver([solution.tolist()], numbers)
            seen |= chosen
            if has_rivals and self.found > _FEW:
                yield from self._find_dead(seen, numbers)
                raise Refusal(self.engine, "there are too many solutions to forbid one by one")
            if question.verb is Verb.LIST and not has_rivals:
                self.deliver([solution.tolist()], numbers)
            elif question.verb is not Verb.COUNT:
                kept.append(solution.tolist())
            self._solver.add_clause(
                [*(-1 - solution).tolist(), *(1 + np.flatnonzero(optional & ~chosen)).tolist()]
            )
            yield
        if question.verb is Verb.SAMPLE and kept:
            kept = question.chance().choices(kept, k=question.draws)
        self.deliver(kept, numbers)

    def _find_dead(self, seen: Array, numbers: Array) -> Steps[None]:
        """Ask about each option that no solution has had. It goes on only while most answers are no."""
        solver, dead, waiting = self._solver, list[int](), np.flatnonzero(~seen).tolist()
        self.question.chance().shuffle(waiting)
        asked = 0

        def ask_some() -> None:
            nonlocal asked
            for option in (waiting.pop() for _ in range(min(len(waiting), _QUESTIONS_PER_CALL))):
                if not seen[option]:
                    solver.conf_budget(_FEW_CONFLICTS)
                    verdict, asked = solver.solve_limited([option + 1]), asked + 1
                    if verdict:
                        seen[self._model(len(seen))] = True
                    elif verdict is not None:
                        solver.add_clause([-option - 1])
                        dead.append(option)

        self.stage = Stage.PREPARING
        while waiting and 2 * len(dead) >= asked - _QUESTIONS_PER_CALL // 2:
            self._metered_call(ask_some)
            self.work += prices.ROUTINE * _QUESTIONS_PER_CALL
            yield
        if not waiting:
            self.question.dead = tuple(sorted(numbers[dead].tolist()))

    def _next_model(self, options: int) -> Steps[Array | None]:
        """Which options it holds. None if there is no model."""
        while (verdict := self._call()) is None:
            yield
        if not verdict:
            return None
        return self._model(options)

    def _model(self, options: int) -> Array:
        model = np.array(self._solver.get_model()[:options], np.int64)
        chosen = np.zeros(options, bool)
        chosen[: len(model)] = model > 0  # it leaves out the last variables if no clause has them
        self.work += prices.ENTRY * options
        return chosen

    def _metered_call(self, call: Callable[[], Any]) -> Any:
        solver, before = self._solver, self._solver.accum_stats()
        result = self._aside(call)
        gains = {name: count - before[name] for name, count in solver.accum_stats().items()}
        self.work += (
            prices.ROUND + _CONFLICT_COST * gains["conflicts"] + _PROPAGATION_COST * gains["propagations"]
        )
        self.nodes += gains["decisions"]
        self._clauses += gains["conflicts"] // 16  # most of what it learns, it forgets again
        return result

    def _call(self) -> bool | None:
        """The solver cannot be interrupted, so each call gets a number of conflicts that takes a moment."""
        self._solver.conf_budget(self._conflicts_per_call)
        before = self.work
        verdict: bool | None = self._metered_call(self._solver.solve_limited)
        work = self.work - before
        if verdict is None:
            wanted = min(self.work / 4, TUNING.long_turn)
            self._conflicts_per_call = math.ceil(self._conflicts_per_call * min(wanted / work, 2))
        return verdict

    def _require_solution(self, options: Array) -> None:
        """Check a model against the matrix itself, by means that owe nothing to the clauses."""
        matrix, task = self.question.matrix, self.question.subproblem.task
        left = residue(matrix, Task((*task.chosen, *options.tolist()), task.excluded, task.dropped))
        if left is None or (left.room > matrix.high - matrix.low).any():
            raise Refusal(self.engine, "its solver gave a model that is no solution")
