"""Colors that color-blind readers can tell apart."""

from collections.abc import Collection
from functools import lru_cache

# From the schemes of Okabe and Ito and of Paul Tol: twelve that stay apart under simulated protanopia,
# deuteranopia and tritanopia. Outlines and labels carry the same information for those who see no color.
PIECES = (
    "#56b4e9",
    "#e69f00",
    "#009988",
    "#ee3377",
    "#eedd88",
    "#aa4499",
    "#cceeff",
    "#d55e00",
    "#117733",
    "#ffaabb",
    "#332288",
    "#882255",
)
PAPER = "#ffffff"
INK = "#1f2430"
FAINT_INK = "#5d6675"
SHADOW = "#f5f6f9"
EMPTY = "#eef0f4"
EMPTY_EDGE = "#aab1bf"
SOLID = "#4b5261"
UNUSED = "#c9cdd6"
ALARM = "#c1272d"

# For the colors of cells: what a letter means. The letter b may be either black or blue.
HUES = {
    "w": "#ffffff",
    "k": "#15171c",
    "r": "#d7191c",
    "u": "#2156d9",
    "g": "#1a9641",
    "y": "#ffe119",
    "o": "#f58231",
    "p": "#911eb4",
    "c": "#42d4f4",
    "m": "#f032e6",
    "n": "#8a5a2b",
    "s": "#9aa0aa",
}
_HEAT = ("#fff7d1", "#fdc863", "#f1813a", "#c7364a", "#6d1a6b")  # ever darker, so it reads without color too
_TINTS = (0.0, 0.4, 0.2)


def piece_color(index: int) -> str:
    """The color of a puzzle's `index`th piece: the palette, then tints of it, then the same again."""
    lap, place = divmod(index, len(PIECES))
    return mix(PIECES[place], PAPER, _TINTS[lap % len(_TINTS)])


def hues(letters: Collection[str]) -> dict[str, str]:
    """A different color for each letter: the one that it suggests, where it suggests one."""
    meanings = {"d": "k", "l": "w"} if {"d", "l"} <= {letter.lower() for letter in letters} else {}
    is_beside_white = {"w", "k"} & {letter.lower() for letter in letters} == {"w"}
    meanings["b"] = "k" if is_beside_white else "u"
    free, chosen = dict(HUES), {}
    for letter in sorted(letters, key=str.swapcase):
        if (meaning := meanings.get(letter.lower(), letter.lower())) in free:
            chosen[letter] = free.pop(meaning)
    others = sorted(set(letters) - set(chosen))
    spare = [*free.values(), *map(piece_color, range(len(others)))]
    return chosen | dict(zip(others, spare, strict=False))


def heat(share: float) -> str:
    """The color of a share from 0 to 1."""
    place = share * (len(_HEAT) - 1)
    low = min(int(place), len(_HEAT) - 2)
    return mix(_HEAT[low], _HEAT[low + 1], round(place - low, 2))


@lru_cache(maxsize=1024)
def mix(color: str, other: str, share: float) -> str:
    """`color`, moved by `share` of the way to `other`."""
    channels = zip(_channels(color), _channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in channels).hex()


def edge_of(color: str) -> str:
    """The outline of a piece of this color."""
    return mix(color, "#10131a", 0.6)


def ink_on(color: str) -> str:
    """The color of text that can be read on this one."""
    red, green, blue = _channels(color)
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else PAPER


def _channels(color: str) -> bytes:
    return bytes.fromhex(color[1:])
