"""A box as a space, which the skyline searches without a matrix."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import cache, cached_property
from itertools import permutations
from typing import Self

import numpy as np

from dlx.folds import COUNT, Fold
from dlx.runtime import Snapshot, UpTo, finished
from dlx.search import TreeEstimate
from dlx.spaces import Array, Request, Solution, Space, SpaceAttempt, Symmetries, Verb, conjugacy_classes
from puzzles.boxes.box import Box, Motion
from puzzles.boxes.search import Plan, SkylineSearch, plans_for
from puzzles.compile.group import PuzzleGroup
from puzzles.geometry import Lattice


class BoxSpace(Space):
    """Options are numbered as in `Box.option`, once the box is turned as the plan says.

    With `kept_by`, it has only the tilings which that motion keeps.
    """

    def __init__(
        self, box: Box, symmetries: BoxSymmetries | None = None, kept_by: Motion | None = None
    ) -> None:
        self._box, self._symmetries, self._kept_by = box, symmetries, kept_by
        self._plan = plans_for(box, holds=False)[0]  # under which solutions are listed

    def attempts(self, request: Request, fold: Fold) -> Iterable[SpaceAttempt]:
        assert fold is COUNT
        if request.resumed and request.resumed.plan:
            plans = [Plan.of(request.resumed.plan)]
        elif request.verb is Verb.COUNT:
            plans = plans_for(self._box, holds=self._kept_by is None)
        else:
            plans = [self._plan]
        return [SkylineSearch(self._box, request, plans, self._kept_by)]

    def labels(self, rows: Array) -> Iterable[Solution]:
        placement = cache(self._box.turned(self._plan.axes).placement)
        for row in rows:
            yield tuple(sorted(filter(None, map(placement, row[row >= 0].tolist()))))

    def symmetries(self, fold: Fold) -> Symmetries:
        return self._symmetries or BoxSymmetries(self._box, [], "")

    def fingerprint(self) -> str:
        from hashlib import sha256

        box = self._box
        facts = box.sizes, [brick[1:] for brick in box.bricks], list(map(tuple, box.laid)), len(box.origin)
        return sha256(repr(facts).encode()).hexdigest()

    def resuming(self, snapshot: Snapshot) -> Self | None:
        if not (snapshot.tasks or snapshot.queues):
            return self
        held = {plan.held for holds in (False, True) for plan in plans_for(self._box, holds)}
        if snapshot.plan not in {(*axes, brick) for axes in permutations(range(3)) for brick in held}:
            return None
        resumed = copy(self)
        resumed._plan = Plan.of(snapshot.plan)
        return (
            resumed if all(map(self._box.turned(resumed._plan.axes).is_option, snapshot.options())) else None
        )

    def shuffled(self, seed: int) -> Space:
        return BoxSpace(replace(self._box, seed=seed)).view(present=self._present)

    def tree(self, request: Request, engine: str | None) -> TreeEstimate:
        return finished(SkylineSearch(self._box, request, [self._plan]).first_estimate())


class BoxSymmetries(Symmetries):
    """The `motions` are a group of the box's own, less the identity."""

    def __init__(self, box: Box, motions: Sequence[Motion], name: str) -> None:
        self._box, self._motions, self._name = box, motions, name

    @classmethod
    def of(cls, box: Box, lattice: Lattice, group: PuzzleGroup, up_to: UpTo) -> BoxSymmetries:
        """Only the puzzle's own symmetries make classes. A box does not see its marks, such as `?` cells."""
        turnings, size = {symmetry.turning for symmetry in group.symmetries}, lattice.dimensions
        _, *every = box.motions(rotations_only=up_to == "rotation")
        motions = [
            each for each in every if lattice.symmetry_of(each.matrix[-size:, -size:].tolist()) in turnings
        ]
        narrowed = "" if motions == every else f" {[motion.code for motion in motions]}"
        return cls(box, motions, f"up to {up_to}{narrowed}")

    @property
    def name(self) -> str:
        return self._name

    def conjugacy_classes(self) -> list[tuple[int, list[int]]]:
        faces = np.array([range(6), *(motion.faces for motion in self._motions)])
        return [(size, self._motions[row - 1].code) for size, row in conjugacy_classes(faces)]

    def kept_by(self, symmetry: list[int], fold: Fold) -> tuple[Space, Fold]:
        motion = next(each for each in self._motions if each.code == symmetry)
        return BoxSpace(self._box, kept_by=motion), fold

    def start_of_listing(self) -> Snapshot:
        return replace(super().start_of_listing(), plan=plans_for(self._box, self._may_hold)[0].code)

    @cached_property
    def _may_hold(self) -> bool:
        """A held brick leaves one tiling of each class under all the box's motions, not under fewer."""
        return bool(self._motions) and 1 + len(self._motions) == len(list(self._box.motions()))

    def representatives(self, rows: Array, plan: tuple[int, ...]) -> Array:
        if not self._motions:
            return rows
        axes, held = Plan.of(plan)
        box, motions = self._box.turned(axes), [motion.turned(axes) for motion in self._motions]
        firsts: Array = rows[[box.comes_first(row[row >= 0].tolist(), motions, held) for row in rows]]
        return firsts
