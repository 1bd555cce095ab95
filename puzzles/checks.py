"""Checks on the values that people write, with messages that name the place and the cause."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np

from dlx import InputError
from dlx.wording import shown as shown

Word = TypeVar("Word", bound=str)


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put `place` in front of the message of any input error raised inside."""
    try:
        yield
    except InputError as error:
        error.args = (f"{place}: {error}",)
        raise


def advice(word: object, known: Collection[str]) -> str:
    """The end of a sentence about an unknown word: the nearest known one, or else the first few."""
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in known}
    if isinstance(word, str) and (near := get_close_matches(word[:100].casefold(), spellings, n=1)):
        return f"did you mean {shown(spellings[near[0]])}?"
    return "use one of " + ", ".join(map(shown, list(known)[:20])) + (", ..." if len(known) > 20 else "")


def one_of(value: object, words: Collection[Word]) -> Word:
    """The word that `value` spells, in any case."""
    for word in words:
        if isinstance(value, str) and value.strip().casefold() == word.casefold():
            return word
    raise InputError(f"{shown(value)} is unknown; {advice(value, words)}")


def keyed(table: Mapping[Any, Any], required: Sequence[str], optional: Sequence[str] = ()) -> dict[str, Any]:
    """The table with its keys in lower case, once they are found to be the right ones."""
    known = (*required, *optional)
    checked: dict[str, Any] = {}
    for key, value in table.items():
        word = key.lower() if isinstance(key, str) else key
        if word not in known:
            raise InputError(f"unknown key {shown(key)}; {advice(key, known)}")
        if word in checked:
            raise InputError(f"the key {word!r} is given twice")
        checked[word] = value
    for key in required:
        if key not in checked:
            raise InputError(f"the key {key!r} is missing")
    return checked


def integer(value: object, low: int, high: int | None = None) -> int:
    if type(value) is not int and (isinstance(value, bool) or not isinstance(value, Integral)):
        raise InputError(f"expected a whole number, found {shown(value)}")
    number = int(value)
    if number < low:
        raise InputError(f"{shown(number)} is too small: the least is {low:,}")
    if high is not None and number > high:
        raise InputError(f"{shown(number)} is too large: the limit is {high:,}")
    return number


def boolean(value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"expected true or false, without quotes, found {shown(value)}")
    return bool(value)


def listed(value: object, what: str) -> list[Any]:
    """The members of a list, or of anything that Python code would pass in its place."""
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, str | bytes) or _is_labelled(value) or not isinstance(value, Collection | Iterator):
        raise InputError(f"expected {what}, found {shown(value)}")
    return list(value)


def _is_labelled(value: Any) -> bool:
    """Whether a list of its members would lose something: the keys of a table, or of a pandas Series."""
    if isinstance(value, Mapping) or hasattr(value, "columns"):
        return True
    keys = value.keys() if hasattr(value, "keys") else ()
    return not all(isinstance(key, Integral) for key in keys)


def table(value: object, what: str) -> Mapping[Any, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"expected {what} as a table, found {shown(value)}")
    return value


def text(value: object) -> str:
    if type(value) is int and 0 <= value < 10**18:
        return str(value)  # a name such as 7 needs no quotes
    if not isinstance(value, str):
        raise InputError(f"expected text in quotes, found {shown(value)}")
    try:
        value.encode()
    except UnicodeEncodeError:
        raise InputError(f"{shown(value)} is not valid Unicode") from None
    return value


def real(value: Any) -> float:
    """A whole number stays one."""
    is_number = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_number and abs(value) < 1e300):
        raise InputError(f"expected a number strictly between -1e300 and 1e300, found {shown(value)}")
    return int(value) if isinstance(value, Integral) else float(value)
