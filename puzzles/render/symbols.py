"""Names as text: safe to print, and shortened to one character a piece."""

import string
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle

_UNPRINTABLE = {"Cc", "Cs", "Cn", "Zl", "Zp"}
_REORDERING = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI"}


def printable(text: str) -> str:
    """The text with control characters spelt out, so that it can neither steer a terminal nor break XML."""
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_control(char) else char for char in text)


def shortened(text: str, length: int) -> str:
    """The text, printable, and cut off if it is longer than that."""
    return printable(text if len(text) <= length else text[: length - 1] + "…")


def columns_of(text: str) -> int:
    """How wide printable text is in a terminal."""
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(char) in "WF") for char in text if not unicodedata.combining(char)
    )


def _is_control(char: str) -> bool:
    return unicodedata.category(char) in _UNPRINTABLE or unicodedata.bidirectional(char) in _REORDERING


@cache
def _alphabet() -> str:
    """Characters one column wide, the plainest first. `.`, `#`, `?` and `+` mean cells without a piece."""
    latin_greek_cyrillic = map(chr, (*range(0xC0, 0x250), *range(0x3B1, 0x3CA), *range(0x430, 0x460)))
    accented = "".join(filter(str.isalpha, latin_greek_cyrillic))
    return string.ascii_uppercase + string.ascii_lowercase + string.digits + "@$%&*=~<>()[]{}!/" + accented


@cache
def _characters() -> frozenset[str]:
    return frozenset(_alphabet())


class Symbols:
    """One character for each piece, and further ones for copies that touch."""

    def __init__(self, names: Sequence[str], *, in_one_case: bool = False) -> None:
        """`in_one_case` avoids c beside C, which look alike in a picture, for as long as it can."""
        self._in_one_case = in_one_case
        self._given = {(name, 0): name for name in names if name in _characters()}
        self._taken = set(self._given.values())
        self._spare = self._unused()
        for name in names:
            self.of(name)

    def of(self, name: str, variant: int = 0) -> str:
        """The character of a piece; each `variant` of it has another."""
        if (name, variant) not in self._given:
            initial = name.rpartition(".")[2][:1]
            likely = (char for char in (initial, initial.swapcase()) if self._is_free(char))
            symbol = self._given[name, variant] = next(likely, None) or next(self._spare)
            self._taken.add(symbol)
        return self._given[name, variant]

    def _is_free(self, char: str) -> bool:
        is_confusing = self._in_one_case and char.swapcase() in self._taken
        return char.isascii() and char.isalnum() and char not in self._taken and not is_confusing

    def _unused(self) -> Iterator[str]:
        yield from filter(self._is_free, _alphabet() if self._in_one_case else "")
        yield from (char for char in _alphabet() if char not in self._taken)
        yield from cycle(_alphabet())  # past several hundred kinds of piece, characters have to repeat
