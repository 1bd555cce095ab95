"""Numbers, times and users' own values, as they are written in a sentence."""

import reprlib
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import SupportsInt

_UNPRINTABLE = {"Cc", "Cs", "Cn", "Zl", "Zp"}
_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}
_SPANS = (("years", 365.25 * 86400), ("days", 86400), ("h", 3600), ("min", 60))


def counted(number: SupportsInt, noun: str) -> str:
    return f"{int(number)} {noun}{'' if int(number) == 1 else 's'}"


def first_few(words: Sequence[str], most: int, separator: str = ", ") -> str:
    listed = separator.join(words[:most])
    return f"{listed} and {len(words) - most} more" if len(words) > most else listed


def likewise(total: int) -> str:
    """For the end of a sentence about the first of so many cases."""
    return f" (and so for {total - 1} more)" if total > 1 else ""


def rounded(number: int) -> str:
    return f"{number:,}" if number < 10**15 else f"{Decimal(number):.3g}"


def duration(seconds: float) -> str:
    for unit, length in _SPANS:
        if seconds >= 2 * length:
            return f"{seconds / length:.3g} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.2g} s"


def shown(value: object) -> str:
    """A value as it is quoted in a message: short, and with no control character."""
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = 60
    try:
        return brief.repr(value)
    except ValueError:  # Python refuses to print a very long int
        return "a huge number"


def printable(text: str) -> str:
    """The text with control characters spelt out, so that it can neither steer a terminal nor break XML."""
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_control(char) else char for char in text)


def _is_control(char: str) -> bool:
    return unicodedata.category(char) in _UNPRINTABLE or unicodedata.bidirectional(char) in _REORDERING
