"""Colors that color-blind readers can tell apart."""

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

_TINTS = (0.0, 0.4, 0.2)


def piece_color(index: int) -> str:
    """The color of a puzzle's `index`th piece: the palette, then tints of it, then the same again."""
    lap, place = divmod(index, len(PIECES))
    return mix(PIECES[place], PAPER, _TINTS[lap % len(_TINTS)])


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
