"""Names as text: safe to print, and shortened to one character a piece."""

import string
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, cycle

from dlx.wording import printable as printable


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
    """One character for each piece, and further ones for copies that touch.

    As long as the letters last, a piece has one from its name, in both cases. Further copies get digits.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self._given = {(name, 0): name for name in names if name in _characters()}
        self._taken = set(self._given.values())
        self._is_alone = len(names) == 1
        self._spare = self._unused()
        for letters in 1, None:  # initials have the first claim
            for name in names:
                if (name, 0) not in self._given:
                    self._give(name, 0, filter(self._is_free, name.rpartition(".")[2][:letters]))
        for name in names:
            self.of(name)

    def of(self, name: str, variant: int = 0) -> str:
        """The character of a piece; each `variant` of it has another."""
        if (name, variant) not in self._given:
            akin = self.of(name).swapcase() + ("" if self._is_alone else "23456789") if variant else ""
            self._give(name, variant, chain((char for char in akin if self._is_unused(char)), self._spare))
        return self._given[name, variant]

    def _give(self, name: str, variant: int, candidates: Iterator[str]) -> None:
        if symbol := next(candidates, None):
            self._given[name, variant] = symbol
            self._taken.add(symbol)

    def _is_unused(self, char: str) -> bool:
        return char.isascii() and char.isalnum() and char not in self._taken

    def _is_free(self, char: str) -> bool:
        return self._is_unused(char) and char.swapcase() not in self._taken

    def _unused(self) -> Iterator[str]:
        yield from filter(self._is_free, _alphabet())
        yield from (char for char in _alphabet() if char not in self._taken)
        yield from cycle(_alphabet())  # past several hundred kinds of piece, characters have to repeat
