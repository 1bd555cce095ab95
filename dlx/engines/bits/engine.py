"""The bits engine: what it takes, and what it costs to set up."""

from collections.abc import Iterator
from functools import partial

from dlx.engines.bits.cursor import Bits
from dlx.model.matrix import Matrix
from dlx.search.engine import SearchEngine
from dlx.search.method import Method
from dlx.subproblem import PreparedMatrix


class BitsEngine(SearchEngine):
    name, makes_first_try, ranks = "bits", True, True

    def refusal(self, matrix: Matrix) -> str | None:
        return Bits.refusal(matrix)

    def set_up(self, matrix: Matrix) -> int:
        fresh_memory = 25 * max(matrix.words - (1 << 18), 0)
        return 60_000 + 2 * matrix.words + fresh_memory + 5 * len(matrix.items) + 300 * matrix.colored_entries

    def make_methods(self, prepared: PreparedMatrix) -> Iterator[Method]:
        yield Method(self.name, prepared.matrix.depth, partial(Bits, prepared.matrix))


ENGINE = BitsEngine()
