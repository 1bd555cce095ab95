"""The links engine: what it takes, and what it costs to set up."""

from collections.abc import Iterator
from functools import partial

from dlx.model.matrix import Matrix
from dlx.protocol import EngineAttempt, Question
from dlx.runtime import prices
from dlx.search.engine import SearchEngine
from dlx.search.method import Method
from dlx.subproblem import PreparedMatrix


class LinksEngine(SearchEngine):
    name, makes_first_try, ranks = "links", True, True

    def set_up(self, matrix: Matrix) -> int:
        return prices.ROUND + prices.ENTRY * len(matrix.items)

    def make_methods(self, prepared: PreparedMatrix) -> Iterator[Method]:
        from dlx.engines.links.cursor import Links

        yield Method(self.name, prepared.matrix.depth, partial(Links, prepared.matrix))

    def attempts(self, question: Question) -> list[EngineAttempt]:
        """On a small matrix, bits goes through much the same tree quicker."""
        small = question.matrix.words < 20_000
        return [] if small and question.run.engine == "auto" else super().attempts(question)


ENGINE = LinksEngine()
