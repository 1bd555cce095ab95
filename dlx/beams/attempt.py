"""The beam for a first solution as an attempt: in any space that can lay out a course, and in a matrix."""

from __future__ import annotations

from abc import abstractmethod
from contextlib import closing
from typing import TYPE_CHECKING

import numpy as np

from dlx.model.matrix import Array
from dlx.protocol import EngineAttempt, Question, Request, SpaceAttempt
from dlx.runtime import TUNING, Metered, Refusal, Steps, prices
from dlx.scheduling import Kind

if TYPE_CHECKING:
    from dlx.beams.course import Course
    from dlx.beams.covering import Moves


class CoveringAttempt(SpaceAttempt):
    """Each better partial solution is a gain, and is left with the request."""

    kind = Kind.HEURISTIC

    def __init__(self, question: Request, set_up: int) -> None:
        super().__init__("beam", question, set_up)
        self.warm_up = TUNING.warm_up

    @property
    def kernels(self) -> str:
        return "dlx.beams"

    @abstractmethod
    def course(self) -> Metered[Course]: ...

    @abstractmethod
    def options(self, moves: Moves) -> Array:
        """The numbers that these moves have in the space."""

    def steps(self) -> Steps[None]:
        from dlx.beams.covering import Covering

        self.next_cost = 0
        course = yield from self.metered(self.course())
        covering = Covering(course, self.question.seed, self._note)

        def search() -> Metered[None]:
            moves = yield from covering.search(lambda: self.memory_limit - course.bytes)
            self.batches.append(self._row(moves))

        with closing(self.metered(search())) as steps:
            for _ in steps:
                self.nodes = covering.nodes
                self.reserve(course.bytes + covering.bytes)
                yield
        self.found = 1

    def _note(self, moves: Moves) -> None:
        self.gains += 1
        self.question.partial = self._row(moves)

    def _row(self, moves: Moves) -> Array:
        return np.sort(self.options(moves))[None]


class MatrixCovering(CoveringAttempt, EngineAttempt):
    def __init__(self, question: Question) -> None:
        super().__init__(question, TUNING.warm_up + prices.SORTED_ENTRY * len(question.matrix.items))
        self._options = np.zeros(0, np.int64)  # of each row of the course

    @property
    def uninterruptible(self) -> bool:
        return not len(self._options) and len(self.question.matrix.items) > TUNING.huge_matrix

    def course(self) -> Metered[Course]:
        from dlx.beams.matrices import course_bytes, course_of, may_have_course

        smaller = self.question.subproblem.restricted()
        if smaller is not None and may_have_course(smaller[0]):
            matrix, numbers = smaller
            self.reserve(course_bytes(matrix))
            if found := (yield from course_of(matrix)):
                self._options = numbers[found[1]]
                return found[0]
        raise Refusal(self.name, "the matrix is nothing like a large tiling")

    def options(self, moves: Moves) -> Array:
        return np.append(self._options[moves[1]], self.question.subproblem.task.chosen).astype(np.int32)
