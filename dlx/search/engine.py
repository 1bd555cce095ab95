"""The part of `Engine` that is the same for all depth-first engines."""

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial

from dlx.model.matrix import Matrix
from dlx.protocol import Engine, EngineAttempt, Question, Verb
from dlx.scheduling import Kind
from dlx.search.attempt import Search
from dlx.search.method import Method
from dlx.subproblem import PreparedMatrix


class SearchEngine(Engine):
    """Supplies a `Cursor`, and gets every verb, threads, checkpoints and clusters for it."""

    verbs = frozenset([Verb.COUNT, Verb.FIRST, Verb.LIST, Verb.SAMPLE])
    follows_order = False
    makes_first_try = False  # whether it may make the first try
    ranks = False  # whether its cursor is a RankedCursor, which can restart

    @abstractmethod
    def set_up(self, matrix: Matrix) -> int:
        """About the work of building a cursor."""

    @abstractmethod
    def make_methods(self, prepared: PreparedMatrix) -> Iterator[Method]:
        """Its ways to search the matrix, the likeliest first. It may raise Refusal in place of the first."""

    def method(self, prepared: PreparedMatrix) -> Method:
        return prepared.kept(self.name, lambda: next(self.make_methods(prepared)))

    def attempts(self, question: Question) -> list[EngineAttempt]:
        return [self.search(question)]

    def search(self, question: Question) -> Search:
        make = Search
        if question.verb is Verb.SAMPLE:
            from dlx.search.sampling import SearchSampler

            make = SearchSampler
        prepared = question.subproblem.prepared
        ordering = prepared.ordering_work if self.follows_order else 0
        methods = partial(self._methods, prepared)
        search = make(self.name, question, self.set_up(prepared.matrix) + ordering, methods)
        search.kind = Kind.SCAN if self.follows_order else Kind.SEARCH
        return search

    def _methods(self, prepared: PreparedMatrix) -> Iterator[Method]:
        yield self.method(prepared)
        others = self.make_methods(prepared)
        next(others)
        yield from others
