"""A puzzle as an exact-cover problem: an item for each cell and each piece, an option for each placement."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

import dlx
from dlx.spaces import StatedSpace
from puzzles.compile.extras import Contacts, ExtraItems, Stains, each_once
from puzzles.compile.fitting import Fitter, sweep_axes
from puzzles.compile.group import PuzzleGroup, PuzzleSymmetry
from puzzles.compile.overlapping import Overlapper
from puzzles.compile.placements import Numbers, Placements
from puzzles.compile.rules import rules_of
from puzzles.geometry import Integers, Shape
from puzzles.geometry.batches import batches
from puzzles.model import Placement, Puzzle

BUILDING_PER_ENTRY = 150  # nominal nanoseconds
_LARGEST_TOTAL = 1 << 28  # the engines add a few amounts in 32 bits


class Cover:
    """What the puzzles on one board share, whichever pieces are laid on it. Parts are built when needed."""

    def __init__(self, puzzle: Puzzle, lay_out: Callable[[], Placements], keep_groups: bool = False) -> None:
        self.puzzle = puzzle
        self._lay_out, self._keep_groups = lay_out, keep_groups
        self._spaces: dict[tuple[int | None, bool], StatedSpace] = {}
        self._sparing_spaces: dict[tuple[int, int, bool], StatedSpace] = {}
        self._rules = rules_of(puzzle)
        self._pieces = [index for index, piece in enumerate(puzzle.pieces) if piece.high != 0]

    @classmethod
    def of(cls, puzzle: Puzzle, max_entries: int, later: bool = False) -> Cover:
        """A matrix that is too large is refused at once; or `later`, when it is needed."""
        fitter = partial(Overlapper if puzzle.goal == "cover" else Fitter, puzzle, max_entries)
        return cls(puzzle, (lambda: fitter().lay_out()) if later else fitter().lay_out)

    @cached_property
    def keeping_groups(self) -> Cover:
        """For taking apart: the same placements, with only the symmetries that keep the pieces' groups."""
        return Cover(self.puzzle, lambda: self.layout, keep_groups=True)

    @cached_property
    def fitting(self) -> Placements:
        """All the placements that fit, before a rule or `where` strikes any."""
        return self._lay_out()

    @cached_property
    def layout(self) -> Placements:
        layout, allowed = self.fitting, self.puzzle.allowed
        for passes in filter(None, (rule.passes for rule in self._rules)):
            layout = layout.keeping([passes(self._contacts, cells) for cells in layout.cells])
        if allowed is None:
            return layout
        marks = np.array([placement in allowed for placement in layout], bool)
        return layout.keeping(np.split(marks, np.cumsum(list(map(len, layout.cells)))[:-1]))

    @cached_property
    def group(self) -> PuzzleGroup:
        kept = None if self.puzzle.allowed is None else self.layout
        return PuzzleGroup(self.puzzle, self._keep_groups, kept)

    def require_symmetric(self) -> PuzzleSymmetry:
        """The motion that `symmetric` names. It is refused unless it keeps the puzzle."""
        return self.group.motion

    @cached_property
    def costs(self) -> list[float]:
        return self.layout.by_piece([1 if piece.cost is None else piece.cost for piece in self.puzzle.pieces])

    @cached_property
    def worths(self) -> list[int]:
        """Of each placement under the goal "most", in the units of `Puzzle.worths`."""
        worths, layout = self.puzzle.worths, self.layout
        of_pieces = layout.by_piece([worths.pieces[piece.name] for piece in layout.pieces])
        if not worths.cells:
            return of_pieces
        values = np.array([worths.cells[cell] for cell in layout.board.cells], object)
        of_cells = np.concatenate([values[cells].sum(axis=1) for cells in layout.cells])
        return list(of_cells + np.array(of_pieces, object))

    def within(self, board: Shape) -> Placements:
        return self.fitting.within(board)

    def space(self, most_empty: int | None, rotations_only: bool = False) -> StatedSpace:
        """The matrix in which at most that many cells stay empty, with all symmetries or the rotations."""
        key = most_empty, rotations_only
        if key not in self._spaces:
            costs = self._stated_costs  # first, since it refuses a matrix that is too large
            self._spaces[key] = self.build(most_empty, self.group.generators(rotations_only), costs)
        return self._spaces[key]

    def best_space(self, best: Sequence[Placement], rotations_only: bool) -> StatedSpace:
        """With values, the matrix of the packings that are as good as one of the greatest worth."""
        from puzzles.compile.knapsack import Knapsack

        # The bounds must be symmetric, which pieces that are laid need not be.
        knapsack = Knapsack(replace(self.puzzle, placed=()), self.layout)
        worth = self.puzzle.worths.total(best)
        most_empty = len(self.puzzle.board) - knapsack.least_area(worth)
        generators, copies = self.group.generators(rotations_only), knapsack.copies_within(worth)
        return self.build(most_empty, generators, self._stated_costs, copies=copies, as_good_as=best)

    def sparing_space(self, surplus: int, most_layers: int, rotations_only: bool = False) -> StatedSpace:
        """Under the goal "cover", the covers that have at most so many pieces on a cell.

        Each cell of a piece that sticks out, lies on an optional cell or overlaps uses up one of the pieces'
        `surplus`. So no cover has more than 1 + `surplus` layers, or a placement that wastes more.
        """
        key = surplus, most_layers, rotations_only
        if key not in self._sparing_spaces:
            generators = self.group.generators(rotations_only)
            space = self.build(None, generators, self._stated_costs, most_layers=most_layers)
            too_wasteful = np.flatnonzero(self._wastes > surplus).tolist()
            self._sparing_spaces[key] = space.avoiding([self.layout[option] for option in too_wasteful])
        return self._sparing_spaces[key]

    @cached_property
    def _wastes(self) -> Integers:
        """For each placement, how many cells of its piece do not lie on a cell that must be covered."""
        sizes = {piece.name: len(piece.cells) for piece in self.puzzle.pieces}
        needed = self.puzzle.board.cell_set - self.puzzle.optional
        wastes = [sizes[each.piece] - len(needed.intersection(each.cells)) for each in self.layout]
        return np.array(wastes, np.int64)

    @property
    def _waste_in_one_layer(self) -> int | None:
        """Where a cover needs every copy of every piece, its placements waste just the surplus."""
        puzzle, surplus = self.puzzle, self.puzzle.surplus
        if surplus is None:
            return None
        can_be_spared = (piece.low != piece.high and len(piece.cells) <= surplus for piece in puzzle.pieces)
        return None if any(can_be_spared) else surplus

    @property
    def _stated_costs(self) -> list[float] | None:
        return self.costs if any(piece.cost is not None for piece in self.layout.pieces) else None

    def build(
        self,
        most_empty: int | None,
        generators: list[PuzzleSymmetry],
        costs: Sequence[float] | None = None,
        *,
        copies: Sequence[tuple[int, int]] | None = None,
        as_good_as: Sequence[Placement] | None = None,
        most_layers: int | None = None,
    ) -> StatedSpace:
        """`costs` has one for each placement. `copies` has bounds for each piece, in place of its own count.

        With a packing of the greatest worth, the solutions are those that are as good.
        Under the goal "cover", at most `most_layers` pieces lie on a cell.
        """
        puzzle, arrays, items = self.puzzle, self._arrays, self._items
        bounds: dict[Hashable, tuple[int, int | None]] = {}
        optional = [cell for cell in puzzle.board.cells if cell in puzzle.optional] if puzzle.optional else []
        if puzzle.goal == "cover":
            bounds, optional = dict.fromkeys(puzzle.board.cells, (1, most_layers)), []
            bounds.update(dict.fromkeys(puzzle.optional, (0, None)))
        for extra in self._extras:
            bounds.update(dict.fromkeys(extra.items, extra.bounds))
        bounds.update((piece.name, puzzle.copies(piece)) for piece in puzzle.pieces if piece.high != 0)
        bounds.update((puzzle.pieces[k].name, copies[k]) for k in self._pieces if copies)
        sweep = np.lexsort(puzzle.board.array.T[sweep_axes(puzzle)[::-1]])
        problem = dlx.Problem.from_arrays(
            *arrays,
            items,
            labels=self.layout,
            secondary=optional,
            bounds=bounds,
            costs=costs,
            order=[*self._named(sweep), *items[len(sweep) :]],
            symmetries=[self._item_images(symmetry) for symmetry in generators],
            spare=self.spare(most_empty) if optional else None,
        )
        space = problem.space if as_good_as is None else self._as_good_as(as_good_as, problem.space)
        if most_layers == 1 and (waste := self._waste_in_one_layer):
            space = space.with_total(self._wastes, waste)  # or a search would see too late what it has wasted
        return space.kept_by(self._item_images(self.require_symmetric())) if puzzle.symmetric else space

    def _as_good_as(self, best: Sequence[Placement], space: StatedSpace) -> StatedSpace:
        """No best packing has a placement of negative worth but those that all must have."""
        worths, own = np.array(self.worths, object), [self.puzzle.worths.total([each]) for each in best]
        gains, losses = sum(worth for worth in own if worth > 0), sum(worth < 0 for worth in own)
        if gains >= _LARGEST_TOTAL:
            raise dlx.InputError(
                "the values have too many digits to tell all the best packings from the others; "
                "round them to about 7 digits, or ask for just one packing"
            )
        space = space.with_total(worths.clip(0, gains + 1).astype(np.int64), gains)
        return space.with_total((worths < 0).astype(np.int64), losses) if (worths < 0).any() else space

    def spare(self, most_empty: int | None, left_open: int = 0) -> int | None:
        """The bound on empty cells to pass on. One that the areas imply is worth its cost only when tight."""
        puzzle = self.puzzle
        least_area = sum(puzzle.copies(piece)[0] * len(piece.cells) for piece in puzzle.pieces)
        implied = max(len(puzzle.board) - left_open - least_area, 0)
        spare = most_empty
        if implied <= (len(puzzle.board) // 3 if most_empty is None else most_empty):
            # Each hole is a step in every solution listed, and a burr has more holes than pieces.
            hollow = self._keep_groups and implied > sum(piece.low for piece in puzzle.pieces)
            spare = None if hollow else implied
        return spare if spare is not None and spare < len(puzzle.optional) else None

    @cached_property
    def _extras(self) -> list[ExtraItems]:
        stains = [Stains(self.puzzle)] if any(piece.colors for piece in self.puzzle.pieces) else []
        return [*stains, *(rule.items(self._contacts) for rule in self._rules if rule.items)]

    @cached_property
    def _contacts(self) -> Contacts:
        return Contacts(self.puzzle)

    @cached_property
    def _items(self) -> list[Hashable]:
        names = [self.puzzle.pieces[index].name for index in self._pieces]
        return [*self.puzzle.board.cells, *names, *(item for extra in self._extras for item in extra.items)]

    @cached_property
    def _arrays(self) -> tuple[Integers, Numbers]:
        """Where each option starts, and the items of all of them."""
        lengths, entries = [np.zeros(1, dtype=np.int64)], [np.zeros(0, dtype=np.int32)]
        for rows in self._rows():
            if self._extras or self.puzzle.goal == "cover":
                lengths.append((rows >= 0).sum(axis=1))
                entries.append(rows[rows >= 0])
            else:
                lengths.append(np.full(len(rows), rows.shape[1]))
                entries.append(rows.ravel())
        return np.concatenate(lengths).cumsum(), np.concatenate(entries)

    def _rows(self) -> Iterator[Numbers]:
        """Blocks of options, a row each: the cells, the piece, and then any extra items or -1."""
        for item, index in enumerate(self._pieces, len(self.puzzle.board)):
            for batch in batches(*self.layout.cells[index].shape):
                cells, ways = self.layout.cells[index][batch], self.layout.ways[index][batch]
                own = each_once(cells[..., None]) if self.puzzle.goal == "cover" else cells
                columns: list[Numbers | Integers] = [own, np.full((len(cells), 1), item)]
                first = len(self.puzzle.board) + len(self._pieces)
                for extra in self._extras:
                    held = extra.held(index, cells, ways)
                    columns.append(np.where(held < 0, -1, held + first))
                    first += len(extra.items)
                yield np.concatenate(columns, axis=1, dtype=np.int32)

    def _named(self, numbers: Integers) -> list[Hashable]:
        names: list[Hashable] = []
        for batch in batches(len(numbers)):
            names += map(self._items.__getitem__, numbers[batch].tolist())
        return names

    def _item_images(self, symmetry: PuzzleSymmetry) -> dict[Hashable, Hashable]:
        items = {index: item for item, index in enumerate(self._pieces, len(symmetry.cells))}
        numbers = [symmetry.cells, np.array([items[symmetry.pieces[index]] for index in items], dtype=int)]
        for extra in self._extras:
            numbers.append(np.array(extra.images(symmetry), dtype=int) + sum(map(len, numbers)))
        targets = self._named(np.concatenate(numbers))
        images: dict[Hashable, Hashable] = {}
        for batch in batches(len(targets)):
            images.update(zip(self._items[batch], targets[batch], strict=True))
        return images
