"""From a puzzle to the spaces in which its tilings can be searched for."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from math import prod
from typing import TYPE_CHECKING

import dlx
from dlx.driver import Driver
from dlx.queries.first import first_solution
from dlx.runtime import OutOfMemory, UpTo
from dlx.scheduling import Kind
from dlx.spaces import Contest, Searchable, Solution, Space, StatedSpace, Way
from puzzles.boxes.box import Box
from puzzles.checks import shown
from puzzles.compile.cover import BUILDING_PER_ENTRY, Cover
from puzzles.compile.fitting import matrix_bytes
from puzzles.geometry import Shape
from puzzles.model import Puzzle
from puzzles.packing.scaling import Scaling
from puzzles.proofs.disproof import disprove
from puzzles.tiling import Tiling

if TYPE_CHECKING:
    from puzzles.packing.unlisted import UnlistedSpace

_LARGE_MATRIX = 200_000  # entries
_QUICK_PROOFS = 2_000_000  # with no more, the proofs that there is no tiling are tried first
_SMALL_BOARD = 100  # cells; a smaller one is not worth a look at the beam search


class PuzzleSpaces:
    """Keeps what has been worked out about one puzzle. Each part is built when needed, under the limits."""

    def __init__(
        self,
        puzzle: Puzzle,
        max_entries: int,
        cover: Cover | None = None,
        whole: Cover | None = None,
        present: Callable[[Solution], Tiling] | None = None,
    ) -> None:
        """`cover` has the placements on this puzzle's board, and `whole` those before cells were left open.

        Puzzles that differ only in their open cells share the matrix of the `whole`, where they can.
        """
        self.puzzle, self.max_entries = puzzle, max_entries
        self._present = present or partial(Tiling, puzzle=puzzle)
        self.cover = cover or self._new_cover()
        if puzzle.symmetric:
            self.cover.require_symmetric()
        self._whole = whole or self.cover
        self._best: Tiling | None = None  # under the goal "most", once a search has found it
        self._matrices: dict[UpTo, StatedSpace] = {}

    def _new_cover(self) -> Cover:
        """A matrix that is too large is refused now, unless some verb has a way without it."""
        try:
            return Cover.of(self.puzzle, self.max_entries, later=self._has_shortcut)
        except dlx.InputError:
            if self._unlisted is None:
                raise
            return Cover.of(self.puzzle, self.max_entries, later=True)

    def with_placed(self, puzzle: Puzzle) -> PuzzleSpaces:
        """For the same puzzle with more pieces laid. It shares the matrix."""
        return PuzzleSpaces(puzzle, self.max_entries, self.cover, self._whole)

    def with_board(self, puzzle: Puzzle) -> PuzzleSpaces:
        """For the same puzzle on a part of its board. It shares the matrix."""
        if puzzle.goal == "cover":  # what sticks out is another part
            if puzzle.allowed is not None:
                raise dlx.InputError('under the goal "cover", leave cells open before `where`, and not after')
            return PuzzleSpaces(puzzle, self.max_entries)
        cover = Cover(puzzle, partial(self._whole.within, puzzle.board))
        return PuzzleSpaces(puzzle, self.max_entries, cover, self._whole)

    @cached_property
    def keeping_groups(self) -> PuzzleSpaces:
        """For taking apart, where a symmetry may not exchange pieces of different groups."""
        whole = None if self._whole is self.cover else self._whole.keeping_groups
        return PuzzleSpaces(self.puzzle, self.max_entries, self.cover.keeping_groups, whole)

    @cached_property
    def disproof(self) -> str | None:
        for laid in self.puzzle.placed:
            if self.puzzle.needs_own_matrix and laid not in self.cover.layout:
                return f"Piece {shown(laid.piece)} is laid at {list(laid.cells[0])}, where it may not lie."
        try:
            return disprove(self.puzzle, self.cover)
        except (dlx.InputError, OutOfMemory):  # the matrix is too large
            if not self._has_shortcut:
                raise
            return None

    @cached_property
    def has_matrix(self) -> bool:
        """False for a puzzle that can be searched only as a box or on a smaller scale."""
        try:
            return not self._has_shortcut or self.cover.layout is not None
        except (dlx.InputError, OutOfMemory):
            return False

    def searchable(self, run: Driver, up_to: UpTo = None, separable: bool = False) -> Searchable:
        """For a count, a first solution, a listing or an estimate, none of which needs the matrix."""
        if run.engine == "naive":
            return self._naive(up_to, separable)
        # A checkpoint goes on in the space in which it was begun, whichever engine is named.
        if self._has_shortcut and not separable and (run.engine == "auto" or run.checkpointer.upcoming):
            return Contest(self._ways(run, up_to))
        return self.matrix(run, up_to, separable)

    @cached_property
    def digest(self) -> str:
        from puzzles.model.digest import digest_of

        return digest_of(self.puzzle)

    def solve(self, run: Driver, separable: bool = False) -> Tiling | None:
        """Under the goal "most", the search for the best packing has already found one."""
        # With values on the cells, few packings are best, and a search for a second one is long.
        any_will_do = run.engine == "auto" and not separable and (not run.seed or bool(self.puzzle.values))
        if self.puzzle.goal == "most" and any_will_do and not self.disproof:
            self._most_empty(run)
            if self._best is not None and self._best.placements != self.puzzle.placed:
                run.found = 1
                return self._best
        has_rivals = run.engine == "auto" and not separable
        contest = (self._beside_beam(run) or self._beside_one_layer(run)) if has_rivals else None
        searchable = contest or self.searchable(run, None, separable)
        try:
            tiling: Tiling | None = first_solution(searchable, run)
        except dlx.Stopped as stop:
            if self.puzzle.goal == "most":
                stop.best = [] if self._best is None else [(self._best.value or 0, self._best)]
            else:
                stop.best = [(sum(len(laid.cells) for laid in own.placements), own) for _, own in stop.best]
            raise
        return tiling

    def _beside_beam(self, run: Driver) -> Contest | None:
        """A large matrix is slow to build, and the beam search can begin without it."""
        beam = None if self._has_shortcut else self._unlisted
        if beam is None or beam.entries < min(_LARGE_MATRIX, self.max_entries):
            return None
        if beam.entries <= min(_QUICK_PROOFS, self.max_entries) and self.disproof:
            return None
        size = matrix_bytes(min(beam.entries, self.max_entries) // 2, len(self.puzzle.board))
        matrix = Way("matrix", partial(self.matrix, run), BUILDING_PER_ENTRY * beam.entries, size)
        return Contest([Way("beam", partial(beam.view, present=self._present)), matrix])

    def _beside_one_layer(self, run: Driver) -> Contest | None:
        """Covers in which pieces stick out but do not overlap are exact covers, and far easier to find."""
        surplus = self.puzzle.surplus
        if self.puzzle.goal != "cover" or not surplus or self.disproof:
            return None
        flat = self.cover.sparing_space(surplus, most_layers=1).given(self.puzzle.placed)
        one_layer = Way("one layer", partial(flat.view, present=self._present), has_all=False)
        return Contest([one_layer, Way("matrix", partial(self.matrix, run))])

    def matrix(
        self, run: Driver, up_to: UpTo = None, separable: bool = False, levels: bool = False
    ) -> StatedSpace:
        """Where a proof shows that there is no tiling, an empty matrix takes the place of the puzzle's."""
        own = self.keeping_groups if separable else self
        only_separable = None
        if separable:
            from puzzles.disassembly.separable import Separable
            from puzzles.disassembly.shapes import require_slides

            require_slides(self.puzzle)
            only_separable = Separable(self.puzzle, own.cover_for(up_to).layout, run, levels)
        space = own._narrowest(run, up_to)
        return space.view(classes=up_to is not None, filter=only_separable, present=self._present)

    def _narrowest(self, run: Driver, up_to: UpTo) -> StatedSpace:
        puzzle, stored = self.puzzle, run.checkpointer.upcoming
        if puzzle.goal == "cover" and stored and stored.problem == self.stated(run, up_to).fingerprint():
            return self.stated(run, up_to)  # a checkpoint goes on in the space in which it was begun
        if self.disproof:
            return dlx.Problem([], primary=["an item that nothing covers"], symmetries=[]).space
        surplus = puzzle.surplus if puzzle.goal == "cover" else None
        if surplus is not None and surplus < max(len(piece.cells) for piece in puzzle.pieces):
            return self.cover.sparing_space(surplus, 1 + surplus, up_to == "rotation").given(puzzle.placed)
        return self.stated(run, up_to)

    def stated(self, run: Driver, up_to: UpTo = None) -> StatedSpace:
        """The puzzle's own matrix, with the symmetries that `up_to` names. Its labels are placements."""
        if up_to not in self._matrices:
            most_empty = self._most_empty(run)
            if self._best and self.puzzle.has_values:
                space = self.cover.best_space(self._best.placements, rotations_only=up_to == "rotation")
            elif self.cover_for(up_to) is self.cover:
                space = self.cover.space(most_empty, rotations_only=up_to == "rotation")
            else:
                dropped = [cell for cell in self._whole.puzzle.board.cells if cell not in self.puzzle.board]
                # Dropped cells are not spare ones, so the bound is that of the board which is left.
                space = self._whole.space(self.cover.spare(most_empty)).without(dropped)
            self._matrices[up_to] = space.given(self.puzzle.placed)
        return self._matrices[up_to]

    def leaving_open(self, cells: int) -> StatedSpace:
        """The matrix, for a caller who will drop at least so many cells. The goal must not be "most"."""
        return self.cover.space(self.cover.spare(self.puzzle.max_holes, cells)).given(self.puzzle.placed)

    def cover_for(self, up_to: UpTo) -> Cover:
        """The cover whose placements are the options of the matrix."""
        # What is left of a board has its own symmetries.
        return self.cover if up_to or self.puzzle.needs_own_matrix else self._whole

    def _most_empty(self, run: Driver) -> int | None:
        """The most cells that may stay empty. Under the goal "most", it takes a search to know."""
        puzzle = self.puzzle
        if puzzle.goal != "most" or puzzle.max_holes is not None:
            return puzzle.max_holes
        if self._best is None:
            from puzzles.packing.most import best_packing

            found = best_packing(puzzle, self.cover, run, self._may_be_tiled)
            # The best so far has no cost, and may not come apart.
            is_of_use = run.features.isdisjoint(["cheapest", "separable"])
            ((_, self._best),) = found.best() if is_of_use else found.complete()
        return len(puzzle.board) - sum(len(each.cells) for each in self._best.placements)

    def _may_be_tiled(self) -> bool:
        puzzle = self.puzzle
        pieces = tuple(replace(piece, low=0) for piece in puzzle.pieces)
        board = Shape(puzzle.lattice, puzzle.board.array)
        whole = replace(puzzle, board=board, pieces=pieces, goal="tile", symmetric=None)
        return not PuzzleSpaces(whole, self.max_entries).disproof

    @property
    def _has_shortcut(self) -> bool:
        return bool(self._smaller or self._box)

    @cached_property
    def _smaller(self) -> PuzzleSpaces | None:
        """The same puzzle on a smaller scale, whose tilings are given out enlarged."""
        if (scaling := Scaling.of(self.puzzle)) is None:
            return None
        return PuzzleSpaces(
            scaling.small, self.max_entries, present=lambda small: self._present(scaling.enlarged(small))
        )

    @cached_property
    def _unlisted(self) -> UnlistedSpace | None:
        if len(self.puzzle.board) < _SMALL_BOARD:
            return None
        from puzzles.packing.unlisted import UnlistedSpace

        return UnlistedSpace.of(self.puzzle, self.max_entries)

    @cached_property
    def _box(self) -> Box | None:
        return Box.of(self.puzzle)

    def _ways(self, run: Driver, up_to: UpTo) -> list[Way]:
        matrix = Way("matrix", partial(self.matrix, run, up_to))
        if self._smaller:
            return [*self._smaller._ways(run, up_to), matrix._replace(competes=False)]
        if (box := self._box) is None:
            return [matrix]
        skyline = Way("skyline", partial(self._box_space, box, up_to), kind=Kind.SEARCH)
        if box.entries > self.max_entries:
            return [skyline]
        size = matrix_bytes(box.entries, prod(box.sizes))
        return [skyline, matrix._replace(set_up=BUILDING_PER_ENTRY * box.entries, size=size)]

    def _box_space(self, box: Box, up_to: UpTo) -> Space:
        from puzzles.boxes.space import BoxSpace, BoxSymmetries

        symmetries = up_to and BoxSymmetries.of(box, self.puzzle.lattice, self.cover.group, up_to)
        return BoxSpace(box, symmetries).view(classes=up_to is not None, present=self._present)

    def _naive(self, up_to: UpTo, separable: bool) -> Space:
        from puzzles.naive.space import NaiveSpace

        space, only_separable = NaiveSpace(self.puzzle, up_to), None
        if separable:
            from puzzles.disassembly.separable import SeparableOneByOne

            only_separable = SeparableOneByOne(self.puzzle, space.labels)
        return space.view(classes=up_to is not None, filter=only_separable, present=self._present)
