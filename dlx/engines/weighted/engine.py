"""The weighted engine: what it takes, and what it costs to set up."""

from collections.abc import Iterator
from functools import partial

from dlx.engines.weighted.arrays import MOST_OPTIONS
from dlx.model.matrix import Matrix
from dlx.protocol import Question, Verb
from dlx.runtime import TUNING, prices
from dlx.scheduling import Kind
from dlx.search.attempt import Search
from dlx.search.engine import SearchEngine
from dlx.search.method import Method
from dlx.subproblem import PreparedMatrix


class WeightedEngine(SearchEngine):
    name, makes_first_try = "weighted", True

    def refusal(self, matrix: Matrix) -> str | None:
        if len(matrix.items) > MOST_OPTIONS:
            return f"it takes at most {MOST_OPTIONS} entries"
        return None

    def set_up(self, matrix: Matrix) -> int:
        return 2 * (prices.ROUND + prices.NUMBER * len(matrix.items))  # the layout, and then a cursor

    def make_methods(self, prepared: PreparedMatrix, sharing: bool = False) -> Iterator[Method]:
        """With `sharing`, each cursor starts from what the others have learned."""
        from dlx.engines.weighted.cursor import SharedWeights, Weighted
        from dlx.engines.weighted.layout import lay_out

        matrix = prepared.matrix
        layout = prepared.kept((self.name, "layout"), partial(lay_out, matrix))
        yield Method(
            self.name, matrix.depth, partial(Weighted, matrix, layout, SharedWeights() if sharing else None)
        )

    def search(self, question: Question) -> Search:
        from dlx.engines.weighted.attempt import LearningSearch

        prepared = question.subproblem.prepared
        if question.verb is Verb.SAMPLE:
            search = super().search(question)
        else:
            methods = partial(self.make_methods, prepared, sharing=True)
            search = LearningSearch(self.name, question, self.set_up(prepared.matrix), methods)
        search.kind, search.warm_up = Kind.LEARNING, TUNING.warm_up
        return search


ENGINE = WeightedEngine()
