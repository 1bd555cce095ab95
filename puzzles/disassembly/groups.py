"""Groups: pieces of one group need not be parted, though only so many copies of a piece may be in each."""

from collections import Counter
from collections.abc import Iterable, Sequence

from dlx import limits
from puzzles.model import Piece


def sure_group(piece: Piece) -> int:
    """The piece's only group, if all its copies may be in it; otherwise 0."""
    if len(piece.groups) != 1:
        return 0
    ((group, most),) = piece.groups.items()
    return group if most is None or (piece.high is not None and most >= piece.high) else 0


def group_bits(piece: Piece) -> int:
    """Pieces that share a group share a bit."""
    return sum({1 << group % 63 for group in piece.groups})


def groups_can_hold(parts: Iterable[Sequence[Piece]]) -> bool:
    """Whether each part of two pieces or more can be given a group, without too many copies in any."""
    clusters = [part for part in parts if len(part) > 1]
    choices = [set.intersection(*(set(piece.groups) for piece in part)) for part in clusters]
    # Each entry is one way to place the clusters so far: the copies taken, by piece and limited group.
    ways: set[frozenset[tuple[tuple[str, int], int]]] = {frozenset()}
    for cluster, groups in zip(clusters, choices, strict=True):
        further = set()
        for way in ways:
            limits.check()
            for group in groups:
                taken = Counter(dict(way))
                taken.update((piece.name, group) for piece in cluster if piece.groups[group] is not None)
                if all(taken[piece.name, group] <= (piece.groups[group] or 0) for piece in cluster):
                    further.add(frozenset(taken.items()))
        ways = further
    return bool(ways)
