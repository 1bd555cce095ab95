"""Whether some options are a solution, decided on the user's own values, apart from every engine."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from dlx.errors import InputError
from dlx.model.description import Colored, amount_of, item_of


def check_cover(
    options: Mapping[Any, Sequence[Hashable]],
    needs: Mapping[Hashable, tuple[int, int | None]],
    secondary: Iterable[Hashable],
    spare: int | None,
) -> None:
    """`options` are the chosen ones by label, and `needs` the bounds of every primary item."""
    users: dict[Hashable, list[tuple[Any, Hashable]]] = defaultdict(list)
    for label, option in options.items():
        if not any(item_of(entry) in needs for entry in option):
            raise InputError(f"option {label!r} has no primary item, so it is never chosen")
        for entry in option:
            users[item_of(entry)].append((label, entry))
    for item, (low, high) in needs.items():
        times = sum(amount_of(entry) for _, entry in users.get(item, ()))
        if times < low or (high is not None and times > high):
            wanted = low if low == high else f"at least {low}" if times < low else f"at most {high}"
            raise InputError(f"item {item!r} is covered {times} times, and must be covered {wanted}")
    uncovered = 0
    for item in secondary:
        uncovered += item not in users
        for label, entry in users.get(item, [])[1:]:
            first_label, first_entry = users[item][0]
            if not isinstance(entry, Colored) or entry != first_entry:
                raise InputError(f"options {first_label!r} and {label!r} clash on item {item!r}")
    if spare is not None and uncovered > spare:
        raise InputError(f"{uncovered} secondary items are uncovered, and at most {spare} may be")
