"""The naive engine: it counts, solves and lists, in plain Python."""

from dlx.engines.naive.search import Move, NaiveSearch
from dlx.protocol import Engine, EngineAttempt, Question, Verb
from dlx.runtime import TUNING, Steps, prices


class Backtracking(EngineAttempt):
    @property
    def kernels(self) -> None:
        return None

    def steps(self) -> Steps[None]:
        question = self.question
        if (smaller := question.subproblem.restricted()) is None:
            return
        matrix, numbers = smaller
        search, pause = NaiveSearch(matrix), 0
        for move in search.moves():
            self.work += prices.OBJECT + prices.ENTRY * matrix.option_count
            self.nodes += move is Move.TAKEN
            self.found += move is Move.SOLVED
            if move is Move.SOLVED and question.lists:
                self.deliver([search.chosen], numbers)
                if question.verb is Verb.FIRST:
                    return
            if self.batches or self.work >= pause:
                pause = self.work + TUNING.slice
                yield


class NaiveEngine(Engine):
    name = "naive"
    verbs = frozenset([Verb.COUNT, Verb.FIRST, Verb.LIST])

    def attempts(self, question: Question) -> list[EngineAttempt]:
        return [Backtracking(self.name, question)]


ENGINE = NaiveEngine()
