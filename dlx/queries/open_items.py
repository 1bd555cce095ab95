"""The count for each of many choices of items to leave uncovered.

A filler option stands for each member of each group, so one fold over the larger matrix has all the counts.
For one group they are the frequencies of the fillers. For several, the fillers' weights tell the choice.
A count for each choice in turn competes with that.
"""

import hashlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from operator import add, mul

import numpy as np

from dlx.driver import Driver, Result
from dlx.driver.folding import folded
from dlx.errors import InputError
from dlx.folds import Fold
from dlx.folds.frequencies import Frequencies
from dlx.folds.weights import ByWeight
from dlx.runtime import TUNING, Run, Snapshot, Steps, Tally
from dlx.spaces import MatrixSpace, Request, SpaceAttempt, StatedSpace, Verb
from dlx.subproblem import PreparedMatrix, Subproblem

_MOST_CHOICES, _CHOICE_BYTES = 5_000_000, 800

Groups = Sequence[Sequence[frozenset[int]]]
Choice = tuple[int, ...]  # a place in each group


def choices_of(groups: Sequence[Sequence[frozenset[object]]], run: Run) -> list[Choice]:
    """Those whose members share nothing, the last group changing fastest. Each union comes once."""
    by_union: dict[frozenset[object], Choice] = {frozenset(): ()}
    for group in groups:
        if (size := len(by_union) * len(group)) > _MOST_CHOICES:
            raise InputError(f"the groups give {size:,} choices or more, over the limit of {_MOST_CHOICES:,}")
        run.require_room(_CHOICE_BYTES * size, f"keeping {size:,} counts")
        before, by_union = by_union, {}
        for union, choice in before.items():
            run.check()
            for place, member in enumerate(group):
                if union.isdisjoint(member):
                    by_union.setdefault(union | member, (*choice, place))
    return list(by_union.values())


def count_without_each(
    space: StatedSpace, named: Sequence[Sequence[frozenset[Hashable]]], choices: Sequence[Choice], run: Driver
) -> Result[dict[Choice, int]]:
    """The items in the groups must take one option at most. Stopped, it has lower bounds for some choices."""
    plain, groups = space.subproblem, _numbered(space, named)
    filled = _filled(plain, groups)
    first_filler = plain.matrix.option_count
    fold: Fold
    if len(groups) == 1:
        fold = Frequencies(filled)
        choice_of = {first_filler + choice[0]: choice for choice in choices}
    else:
        radices = list(accumulate(map(len, groups[:-1]), mul, initial=1))
        weights = [k * radix for group, radix in zip(groups, radices, strict=True) for k in range(len(group))]
        fold = ByWeight.of([0] * first_filler + weights, filled.matrix)
        choice_of = {sum(map(mul, choice, radices)): choice for choice in choices}
    result = folded(_Filled(filled, plain, groups, choice_of), fold, run)
    counts = result.value.counts
    known = (key for key in choice_of if key in counts or result.stop is None)
    return Result({choice_of[key]: counts.get(key, 0) for key in known}, result.stop)


def counter_of_choices(
    space: StatedSpace, named: Sequence[Sequence[frozenset[Hashable]]], run: Driver
) -> Callable[[Iterable[Choice], int | None], Iterator[int]]:
    """For a caller who decides as it goes. The result counts each of some choices, up to a limit."""
    from dlx.queries.each import count_each

    filled = _filled(space.subproblem, _numbered(space, named))
    firsts = list(accumulate(map(len, named[:-1]), initial=space.subproblem.matrix.option_count))

    def counts(choices: Iterable[Choice], limit: int | None) -> Iterator[int]:
        givens = ([*filled.task.chosen, *map(add, firsts, choice)] for choice in choices)
        return count_each(filled, givens, limit, run)

    return counts


def _numbered(space: StatedSpace, named: Sequence[Sequence[frozenset[Hashable]]]) -> Groups:
    numbers = space.statement.entries.numbers
    return [[frozenset(numbers[item] for item in member) for member in group] for group in named]


def _filled(plain: Subproblem, groups: Groups) -> Subproblem:
    """With an exact item for each group, and an option that holds it for each of the group's members."""
    matrix = plain.prepared.stated
    fillers = [
        [*sorted(member), item] for item, group in enumerate(groups, matrix.item_count) for member in group
    ]
    sizes, entries = np.array(list(map(len, fillers))), np.fromiter(chain.from_iterable(fillers), np.int64)
    return Subproblem.of(PreparedMatrix(matrix.extended(sizes, entries, [(1, 1)] * len(groups))), plain.task)


class _Filled(MatrixSpace):
    """The matrix with its fillers. Only the keys in `choice_of` are wanted."""

    def __init__(
        self, filled: Subproblem, plain: Subproblem, groups: Groups, choice_of: Mapping[int, Choice]
    ) -> None:
        super().__init__(filled)
        self.plain, self.groups, self.choice_of = plain, groups, choice_of

    def fingerprint(self) -> str:
        return hashlib.sha256(f"{super().fingerprint()} {list(self.choice_of.values())}".encode()).hexdigest()

    def attempts(self, request: Request, fold: Fold) -> Iterable[SpaceAttempt]:
        at_once = super().attempts(request, fold) if request.run.engine == "auto" else []
        return [*at_once, _CountEach(request, self)]


class _CountEach(SpaceAttempt):
    saves = True

    def __init__(self, request: Request, space: _Filled) -> None:
        super().__init__("each", request)
        self._space = space
        self._counts = dict(request.resumed.settled if request.resumed else {})
        self.found, self._done = sum(self._counts.values()), 0  # the choices that this run has counted

    @property
    def work_left(self) -> float | None:
        left = len(self._space.choice_of) - len(self._counts)
        if self._done:
            return self.work * left / self._done
        own = self._child.work_left if self._child else None
        return own and (self.work + own) * left

    @property
    def at_least(self) -> bool:
        return not self._done

    def steps(self) -> Steps[None]:
        for key, choice in self._space.choice_of.items():
            if key not in self._counts:
                self._counts[key] = yield from self._count(choice)
                self.found += self._counts[key]
                self._done += 1
                yield

    def _count(self, choice: Choice) -> Steps[int]:
        run, (prepared, task) = self.question.run, self._space.plain
        members = (group[place] for group, place in zip(self._space.groups, choice, strict=True))
        dropped = tuple(set(task.dropped).union(*members))
        space = MatrixSpace(Subproblem.of(prepared, task._replace(dropped=dropped)))
        self.work += TUNING.first_try
        if finish := space.first_try(run, Verb.COUNT):
            self.engine = run.working
            return finish.found
        portfolio = space.portfolio(Request(Verb.COUNT, run, seed=run.seed))
        yield from self.delegate(portfolio)
        return portfolio.found

    def tally(self) -> Tally:
        return Tally(self.found, self._counts)

    def snapshot(self) -> Snapshot | None:
        return Snapshot(settled=dict(self._counts))
