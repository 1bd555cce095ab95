"""Arguments as Python code passes them. Whatever has keys, as a dict or a pandas Series, is read by label."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any

import numpy as np

from dlx.errors import InputError


def whole(value: Any, place: str, least: int = 0) -> int:
    if not (type(value) is int or isinstance(value, np.integer)) or value < least:
        raise InputError(f"{place}: expected a whole number from {least} up, got {value!r}")
    return int(value)


def has_keys(values: object) -> bool:
    return callable(getattr(values, "keys", None))


def is_frame(values: object) -> bool:
    """Whether it is a table with named columns. Iterating over one gives only those names."""
    return hasattr(values, "columns") and hasattr(values, "__array__")


def by_label(values: Any, place: str) -> Mapping[Any, Any]:
    """Something that `has_keys`, as a mapping."""
    if isinstance(values, Mapping):
        return values
    _refuse_frame(values, place)
    mapping = dict(values.items())
    if len(mapping) < len(values):
        require_distinct(list(values.keys()), f"{place}: the label")
    return mapping


def listed(values: Any, place: str) -> Sequence[Any]:
    """Any iterable as a sequence. A set is sorted, since its own order changes from run to run."""
    if isinstance(values, (list, tuple)):
        return values
    if isinstance(values, set | frozenset):
        return sorted(values, key=_stable_key)
    if isinstance(values, np.ndarray) and values.ndim == 1:
        return list(values.tolist())
    return list(iterable(values, place))


def iterable(values: Any, place: str) -> Iterable[Any]:
    """The values themselves, if iterating over them gives what the caller must have meant."""
    if not isinstance(values, Iterable):
        raise InputError(f"{place}: expected a list or another iterable, got {values!r}")
    _refuse_frame(values, place)
    if has_keys(values) and not isinstance(values, Mapping) and _is_mask(values):
        raise InputError(
            f"{place}: expected a list, and got a mark for each label. "
            "For the labels that are marked, pass marks.index[marks == 1]"
        )
    return values


def require_distinct(values: Sequence[Any], what: str) -> None:
    if len(set(values)) < len(values):
        raise InputError(f"{what} {Counter(values).most_common(1)[0][0]!r} is declared twice")


def _refuse_frame(values: object, place: str) -> None:
    if is_frame(values):
        raise InputError(
            f"{place}: a DataFrame has several columns, so pass the one that is meant. "
            "For a table of 0 and 1, use Problem.from_matrix"
        )


def _is_mask(series: Any) -> bool:
    """A column of the items 0 and 1 is no mask, as long as its rows are merely numbered."""
    marks, labels = list(series), series.keys()
    if not marks or not all(isinstance(mark, int | float) and mark in (0, 1) for mark in marks):
        return False
    return isinstance(marks[0], bool) or not all(isinstance(label, Integral) for label in labels)


def _stable_key(value: Any) -> tuple[int, Any]:
    if isinstance(value, int):
        return 0, value
    return 1, repr(listed(value, "")) if isinstance(value, frozenset) else repr(value)
