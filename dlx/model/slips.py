"""Items that would be primary only because a secondary item is spelt in another way."""

from collections.abc import Hashable, Sequence

import numpy as np

from dlx.errors import InputError, warn
from dlx.model.encoding import Entries, probable_color
from dlx.wording import likewise

_IF_MEANT = "If it is an item of its own, list all the primary items in `primary`"


def check_implied_primary(entries: Entries, secondary: Sequence[Hashable]) -> None:
    """For a problem without `primary`, in which every item that is not secondary is taken to be primary."""
    declared = set(secondary)
    uses = np.bincount(entries.values, minlength=len(entries.items))
    unused = [item for item in secondary if not uses[entries.numbers[item]]]
    spellings = {_loosely(item): item for item in unused}
    if unused and all(isinstance(item, str) and len(item) == 1 for item in secondary):
        spellings[_loosely("".join(map(str, secondary)))] = unused[0]  # secondary="ab" is two items
    for item in entries.items:
        if hint := probable_color(item, declared):
            raise InputError(f"the item {item!r} reads two ways: {hint}. {_IF_MEANT}")
        if spellings and item not in declared and _loosely(item) in spellings:
            raise InputError(
                f"no option uses the secondary item {spellings[_loosely(item)]!r}, but one uses {item!r}. "
                f"If that is meant to be secondary, put {item!r} in the list `secondary`. {_IF_MEANT}"
            )
    if unused:
        warn(f"no option uses the secondary item {unused[0]!r}{likewise(len(unused))}", stacklevel=3)


def check_bounded(entries: Entries, bounded: Sequence[Hashable]) -> None:
    """For a problem without `primary`, in which a bound alone makes an item."""
    uses = np.bincount(entries.values, minlength=len(entries.items))
    if not (unused := [item for item in bounded if not uses[entries.numbers[item]]]):
        return
    spellings = {_loosely(item): item for item in unused}
    for item in set(entries.items).difference(bounded):
        if _loosely(item) in spellings:
            raise InputError(
                f"bounds: no option uses {spellings[_loosely(item)]!r}, but one uses {item!r}. {_IF_MEANT}"
            )
    warn(f"no option uses the item {unused[0]!r}, which has a bound{likewise(len(unused))}", stacklevel=3)


def _loosely(item: Hashable) -> str:
    """The item's spelling, apart from its type, its case and the spaces around it."""
    return str(item).strip().casefold()
