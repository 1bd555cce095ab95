"""From the user's items and options to a matrix, checking everything on the way."""

import numbers
from collections import defaultdict
from collections.abc import Container, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from typing import Any

import numpy as np

from dlx.errors import InputError
from dlx.model.arguments import by_label, has_keys, is_frame, listed, require_distinct, whole
from dlx.model.description import Amount, Colored
from dlx.model.matrix import Array, Matrix, owners_of, starts_of

Bounds = Mapping[Any, int | tuple[int, int | None]]

MOST_AMOUNTS = 2_000_000_000  # of one item, in all its options together; engines keep such sums in 32 bits


@dataclass(frozen=True)
class Entries:
    """Options as numbers: option k is items[e] for e in values[starts[k]:starts[k + 1]]."""

    labels: Sequence[Any]
    items: Sequence[Hashable]
    starts: Array
    values: Array
    colors: Array | None = None  # for each entry, 0 or 1 + its place in the palette
    palette: Sequence[Hashable] = ()
    amounts: Array | None = None  # for each entry, how many times it counts; None if all count once

    @cached_property
    def numbers(self) -> dict[Hashable, int]:
        return dict(zip(self.items, count()))

    def number(self, item: Hashable, place: str) -> int:
        try:
            return self.numbers[item]
        except (KeyError, TypeError):
            raise InputError(f"{place}: {item!r} is not an item of this problem") from None

    def numbers_of(self, items: Iterable[Hashable], place: str) -> list[int]:
        return [self.number(item, place) for item in listed(items, place)]

    def option(self, number: int) -> tuple[Hashable, ...]:
        span = slice(self.starts[number], self.starts[number + 1])
        items = [self.items[value] for value in self.values[span].tolist()]
        if self.amounts is not None:
            amounts = self.amounts[span].tolist()
            items = [Amount(item, k) if k > 1 else item for item, k in zip(items, amounts, strict=True)]
        if self.colors is None:
            return tuple(items)
        pairs = zip(items, self.colors[span].tolist(), strict=True)
        return tuple(Colored(item, self.palette[color - 1]) if color else item for item, color in pairs)

    def fault(self, entry: int, cause: str) -> InputError:
        option = int(np.searchsorted(self.starts, entry, side="right")) - 1
        return InputError(f"option {self.labels[option]!r}: item {self.items[self.values[entry]]!r} {cause}")


def _labelled(rows: Any, place: str) -> tuple[Sequence[Any], list[Any]]:
    """The labels, which are the keys or else the positions; and the rows."""
    if has_keys(rows):
        mapping = by_label(rows, place)
        return list(mapping), list(mapping.values())
    rows = list(listed(rows, place))
    return range(len(rows)), rows


def entries_of_options(
    options: Any,
    primary: Iterable[Hashable] | None,
    secondary: Sequence[Hashable],
    bounded: Iterable[Hashable],
) -> Entries:
    """Without `primary`, the `bounded` items are items even if no option has them."""
    labels, rows = _labelled(options, "options")
    if not set(map(type, rows)) <= {list, tuple}:
        rows = [listed(row, f"option {label!r}") for label, row in zip(labels, rows, strict=True)]
    starts = starts_of(np.fromiter(map(len, rows), np.int64, len(rows)))
    flat = list(chain.from_iterable(rows))
    declared = [*listed(() if primary is None else primary, "primary"), *secondary]
    numbers: dict[Hashable, int] = defaultdict(count().__next__)  # an item is numbered when first looked up
    try:
        require_distinct(declared, "item")
        if primary is not None:
            for item in declared:
                numbers[item]
        kinds = set(map(type, flat))
        colors, palette = _take_colors(flat) if Colored in kinds else (None, ())
        amounts = _take_amounts(flat, labels, starts) if Amount in kinds else None
        values = np.fromiter(map(numbers.__getitem__, flat), np.int64, len(flat))
    except TypeError as error:
        named = chain(
            [("primary or secondary", declared)],
            ((f"option {x!r}", row) for x, row in zip(labels, rows, strict=True)),
        )
        place = next((place for place, row in named if not _hashable(tuple(row))), "options")
        raise InputError(f"{place}: items and colors must be hashable ({error})") from None
    if primary is None:
        for item in chain(secondary, bounded):
            numbers[item]
    entries = Entries(labels, list(numbers), starts, values, colors, palette, amounts)
    if primary is not None and len(numbers) > len(declared):
        hint = probable_color(entries.items[len(declared)], secondary)
        cause = "is neither primary nor secondary" + (f": {hint}" if hint else "")
        raise entries.fault(int(np.argmax(values >= len(declared))), cause)
    return entries


def probable_color(item: Hashable, secondary: Container[Hashable]) -> str | None:
    """What to write in place of an item that looks like xcover's way to give a color."""
    name, colon, color = item.rpartition(":") if isinstance(item, str) else ("", "", "")
    if colon and name in secondary and item not in secondary:
        return f"to give {name!r} a color, write dlx.Colored({name!r}, {color!r})"
    return None


def _hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def _take_colors(flat: list[Any]) -> tuple[Array, Sequence[Hashable]]:
    """Replace each Colored in the list by its item."""
    palette: dict[Hashable, int] = defaultdict(count(1).__next__)
    colors = np.array([palette[entry.color] if type(entry) is Colored else 0 for entry in flat])
    flat[:] = [entry.item if type(entry) is Colored else entry for entry in flat]
    return colors, list(palette)


def _take_amounts(flat: list[Any], labels: Sequence[Any], starts: Array) -> Array | None:
    """Replace each Amount in the list by its item."""
    amounts, owners = np.ones(len(flat), np.int64), owners_of(starts)
    for position, entry in enumerate(flat):
        if type(entry) is Amount:
            place = f"option {labels[int(owners[position])]!r}: the amount of {entry.item!r}"
            if isinstance(entry.item, Amount | Colored):
                raise InputError(f"{place}: an amount takes a plain item")
            amounts[position] = min(whole(entry.k, place, 1), MOST_AMOUNTS + 1)  # which `matrix_of` refuses
            flat[position] = entry.item
    return amounts if (amounts > 1).any() else None


def entries_of_arrays(
    starts: Any, values: Any, items: Iterable[Hashable], labels: Sequence[Any] | None
) -> Entries:
    starts, values = _integers(starts, "starts"), _integers(values, "entries")
    items = list(listed(items, "items"))
    if has_keys(labels):
        labels = by_option(range(len(starts) - 1), labels, "labels", required=True)
    if not len(starts) or starts[0] != 0 or starts[-1] != len(values) or (starts[1:] < starts[:-1]).any():
        raise InputError(f"starts: they must rise from 0 to {len(values)}, the number of entries")
    if len(values) and not 0 <= values.min() <= values.max() < len(items):
        raise InputError(f"entries: each must be the position of one of the {len(items)} items")
    if labels is not None and len(labels) != len(starts) - 1:
        raise InputError(f"labels: there are {len(labels)} for {len(starts) - 1} options")
    if not _hashable(tuple(items)):
        raise InputError("items: they must be hashable")
    require_distinct(items, "item")
    return Entries(range(len(starts) - 1) if labels is None else labels, items, starts, values)


def _integers(values: Any, place: str) -> Array:
    array = np.asarray(values)
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise InputError(f"{place}: expected a flat array of integers")
    return array.astype(np.int64)


def entries_of_table(rows: Any) -> Entries:
    """A 0/1 matrix, dense or sparse. Rows and columns are numbered from 0, unless they have labels."""
    labels: Sequence[Any]
    items: Sequence[Hashable]
    places: tuple[Array, ...]
    if hasattr(rows, "tocsr"):
        sparse = rows.tocsr(copy=True)
        sparse.sum_duplicates()
        sparse.eliminate_zeros()
        labels, items = map(range, sparse.shape)
        places, cells = (owners_of(sparse.indptr), sparse.indices), sparse.data
    else:
        labels, items, table = _dense(rows)
        places = np.nonzero(table != 0)
        cells = table[places]
    if (wrong := np.flatnonzero(cells != 1)).size:
        row, column = labels[places[0][wrong[0]]], items[places[1][wrong[0]]]
        raise InputError(f"row {row!r}, column {column!r}: expected 0 or 1, got {cells[wrong].tolist()[0]!r}")
    starts = starts_of(np.bincount(places[0], minlength=len(labels)))
    return Entries(labels, items, starts, places[1].astype(np.int64))


def _dense(rows: Any) -> tuple[Sequence[Any], Sequence[Hashable], Array]:
    """The labels of the rows, those of the columns, and the table."""
    if is_frame(rows):
        labels = list(getattr(rows, "index", range(len(rows))))
        require_distinct(labels, "the row")
        require_distinct(list(rows.columns), "the column")
        return labels, list(rows.columns), np.array(rows, object)
    if has_keys(rows) or not hasattr(rows, "__array__"):
        return _of_rows(*_labelled(rows, "rows"))
    table = np.asarray(rows)
    if table.ndim != 2:
        raise InputError(f"rows: expected a table of 0 and 1 in 2 dimensions, got {table.ndim}")
    return (
        range(len(table)),
        range(table.shape[1]),
        table.astype(object) if table.dtype.kind in "SU" else table,
    )


def _of_rows(labels: Sequence[Any], rows: list[Any]) -> tuple[Sequence[Any], Sequence[Hashable], Array]:
    places = [f"row {label!r}" for label in labels]
    items: Sequence[Hashable]
    if rows and all(map(has_keys, rows)):
        rows = list(map(by_label, rows, places))
        items = list(dict.fromkeys(chain.from_iterable(rows)))
        rows = [[row.get(item, 0) for item in items] for row in rows]
    elif any(map(has_keys, rows)):
        raise InputError("rows: some have labelled columns, and others have not")
    else:
        rows = list(map(listed, rows, places))
        items = range(len(rows[0]) if rows else 0)
    for place, row in zip(places, rows, strict=True):
        if len(row) != len(items):
            raise InputError(f"{place} has {len(row)} columns, but {places[0]} has {len(items)}")
    table = np.array(rows, object) if rows else np.zeros((0, 0))
    if table.ndim != 2:
        raise InputError(f"rows: expected a table of 0 and 1 in 2 dimensions, got {table.ndim}")
    return labels, items, table


def checked_bounds(
    entries: Entries, bounds: Bounds | None, secondary: Array
) -> dict[int, tuple[int, int | None]]:
    """By item number, for the items that are not covered exactly once."""
    if bounds is None:
        return {}
    if not has_keys(bounds):
        raise InputError(f"bounds: expected a mapping from item to n or (low, high), got {bounds!r}")
    checked = {}
    for item, bound in by_label(bounds, "bounds").items():
        number, place = entries.number(item, "bounds"), f"bounds of {item!r}"
        if secondary[number]:
            raise InputError(f"{place}: only a primary item can have bounds")
        low, high = bound if isinstance(bound, tuple | list) and len(bound) == 2 else (bound, bound)
        low = whole(low, place)
        checked[number] = low, None if high is None else whole(high, place, low)
    return {number: bound for number, bound in checked.items() if bound != (1, 1)}


def _is_real(value: object) -> bool:
    return isinstance(value, numbers.Real)


def by_option(labels: Sequence[Any], values: Any, place: str, required: bool = False) -> Sequence[Any]:
    """A value for each option, from a sequence or by label. Silence means 0, unless values are `required`."""
    if has_keys(values):
        mapping = by_label(values, place)
        if unknown := mapping.keys() - set(labels):
            raise InputError(f"{place}: {listed(unknown, place)[0]!r} is not the label of an option")
        values = [mapping.get(label, 0) for label in labels if label in mapping or not required]
    each = listed(values, place)
    if len(each) != len(labels):
        raise InputError(f"{place}: there are {len(each)} for {len(labels)} options")
    return each


def checked_costs(labels: Sequence[Any], costs: Any) -> list[float] | None:
    if costs is None:
        return None
    costs = by_option(labels, costs, "costs")
    for number, cost in enumerate(costs):
        if not (_is_real(cost) and abs(cost) < 1e300):
            expected = "a number strictly between -1e300 and 1e300"
            raise InputError(f"cost of option {labels[number]!r}: expected {expected}, got {cost!r}")
    return [cost.item() if isinstance(cost, np.generic) else cost for cost in costs]


def checked_weights(labels: Sequence[Any], weights: Any) -> list[int]:
    values = by_option(labels, weights, "weights")
    for number, weight in enumerate(values):
        if not isinstance(weight, numbers.Integral | np.bool_):
            raise InputError(f"weight of option {labels[number]!r}: expected a whole number, got {weight!r}")
    return list(map(int, values))


def matrix_of(
    entries: Entries,
    secondary: Array,
    bounds: dict[int, tuple[int, int | None]],
    order: Iterable[Hashable] | None,
) -> tuple[Matrix, Array]:
    """The matrix, and the options that have no primary item."""
    starts, values, colors, amounts = entries.starts, entries.values, entries.colors, entries.amounts
    owners = owners_of(starts)
    if colors is not None:
        if (wrong := (colors > 0) & ~secondary[values]).any():
            raise entries.fault(int(wrong.argmax()), "has a color, but is not secondary")
        colors = _colors_within_items(values, colors)
    low, high = (~secondary).astype(np.int64), np.ones(len(secondary), np.int64)
    supply = np.bincount(values, amounts, len(low))
    if amounts is not None:
        if (wrong := (amounts > 1) & secondary[values]).any():
            raise entries.fault(int(wrong.argmax()), "has an amount, but is not primary")
        if supply.max() > MOST_AMOUNTS:
            item = entries.items[int(supply.argmax())]
            raise InputError(f"item {item!r}: its amounts add up to more than the limit of {MOST_AMOUNTS:,}")
    for number, (least, most) in bounds.items():  # cut down to what can happen, so that they fit a word
        total = int(supply[number])
        low[number] = min(least, total + 1)
        high[number] = max(low[number], total if most is None else min(most, total))
    hint = None if order is None else _completed(entries.numbers_of(order, "order"), len(low))

    unusable = np.flatnonzero(np.bincount(owners[~secondary[values]], minlength=len(starts) - 1) == 0)
    if unusable.size:  # they keep their numbers, and get an item that nothing may cover
        values = np.insert(values, starts[unusable], len(low))
        colors = None if colors is None else np.insert(colors, starts[unusable], 0)
        amounts = None if amounts is None else np.insert(amounts, starts[unusable], 1)
        starts = starts + starts_of(np.bincount(unusable, minlength=len(starts) - 1))
        hint = None if hint is None else np.append(hint, len(low))
        low, high = np.append(low, 0), np.append(high, 0)
    matrix = Matrix.build(starts, values, low, high, colors=colors, amounts=amounts, order=hint)
    twice = np.flatnonzero(
        (matrix.items[1:] == matrix.items[:-1]) & (matrix.owners[1:] == matrix.owners[:-1])
    )
    if twice.size:
        label, item = entries.labels[int(matrix.owners[twice[0]])], entries.items[matrix.items[twice[0]]]
        raise InputError(f"option {label!r}: item {item!r} appears twice")
    return matrix, unusable


def _colors_within_items(items: Array, colors: Array) -> Array:
    colored, span = colors > 0, int(colors.max()) + 1
    pairs, ranks = np.unique(items[colored] * span + colors[colored], return_inverse=True)
    within = np.zeros_like(colors)
    within[colored] = ranks - np.searchsorted(pairs, items[colored] * span) + 1
    return within


def _completed(order: list[int], items: int) -> Array:
    """The order, followed by the items that it leaves out."""
    return np.array(list(dict.fromkeys(chain(order, range(items)))), np.int64)
