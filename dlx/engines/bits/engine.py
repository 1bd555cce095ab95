"""The bits engine: what it takes, and what it costs to set up."""

from collections.abc import Iterator
from functools import partial

from dlx.engines.bits.cursor import Bits
from dlx.model.matrix import Matrix
from dlx.runtime import prices
from dlx.search.engine import SearchEngine
from dlx.search.method import Method
from dlx.subproblem import PreparedMatrix

_WORDS_IN_CACHE = 1 << 18  # of the processor


class BitsEngine(SearchEngine):
    name, makes_first_try, ranks = "bits", True, True

    def refusal(self, matrix: Matrix) -> str | None:
        return Bits.refusal(matrix)

    def set_up(self, matrix: Matrix) -> int:
        per_word = 2 if matrix.words <= _WORDS_IN_CACHE else prices.NUMBER
        entries = prices.NUMBER * len(matrix.items) + prices.SORTED_ENTRY * matrix.colored_entries
        return per_word * matrix.words + entries

    def make_methods(self, prepared: PreparedMatrix) -> Iterator[Method]:
        yield Method(self.name, prepared.matrix.depth, partial(Bits, prepared.matrix))


ENGINE = BitsEngine()
