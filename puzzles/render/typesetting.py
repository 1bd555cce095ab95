"""A line of text as glyphs, for the formats that cannot leave that to a browser.

The line is cut into runs of one direction, and HarfBuzz shapes each in the usual font. What that font
lacks is shaped again in the font of the system that has most of it.
"""

import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from dlx import InputError
from puzzles.checks import shown
from puzzles.geometry import Point
from puzzles.render import fonts
from puzzles.render.fonts import Font, Glyph

_RIGHT_TO_LEFT = {"R", "AL", "AN"}
_UNSEEN = {"Zs", "Cf"}  # the categories of spaces and of joiners


class SetGlyph(NamedTuple):
    glyph: Glyph
    at: Point  # in ems from the middle of the base line; y goes up
    advance: float
    text: str  # what it stands for. Of several glyphs that share characters, the first has them.


class _Cluster(NamedTuple):
    """Characters that are shaped as one, such as a letter with its accents."""

    text: str
    glyphs: list[SetGlyph]  # each at its offset from the pen
    is_missing: bool


@lru_cache(maxsize=512)
def typeset(text: str, outlines_only: bool = False) -> list[SetGlyph]:
    """The glyphs of printable text from left to right. Characters that no font has are refused."""
    clusters = [
        cluster
        for run, is_leftward in _runs(text)
        for cluster in _Shaper(is_leftward, outlines_only).in_any_font(run, fonts.first_font())
    ]
    if missing := "".join(cluster.text for cluster in clusters if cluster.is_missing):
        raise _no_font(text, missing, outlines_only)
    glyphs = [glyph for cluster in clusters for glyph in cluster.glyphs]
    pen = -sum(glyph.advance for glyph in glyphs) / 2
    line = []
    for glyph in glyphs:
        line.append(glyph._replace(at=(pen + glyph.at[0], glyph.at[1])))
        pen += glyph.advance
    return line


def _no_font(text: str, missing: str, outlines_only: bool) -> InputError:
    named = ", ".join(f"{char} (U+{ord(char):04X})" for char in dict.fromkeys(missing))
    what = "an outline to engrave for" if outlines_only else "the characters"
    way_out = "change the text" if outlines_only else "write .svg or .html"
    return InputError(
        f"{shown(text)}: no font on this system has {what} {named}. Install one, such as Noto, or {way_out}"
    )


def _runs(text: str) -> Iterator[tuple[str, bool]]:
    """The stretches of one direction as they stand from left to right, and whether each is read leftward."""
    if _RIGHT_TO_LEFT.isdisjoint(map(unicodedata.bidirectional, text)):
        yield text, False
        return
    from bidi import algorithm

    # The steps of its `get_display`, whose reversed letters would not join up as Arabic must.
    line = algorithm.get_empty_storage()
    line["base_level"] = algorithm.get_base_level(text)
    line["base_dir"] = "LR"[line["base_level"]]
    algorithm.get_embedding_levels(text, line)
    for place, char in enumerate(line["chars"]):
        char["place"] = place
    algorithm.explicit_embed_and_overrides(line, False)
    algorithm.resolve_weak_types(line, False)
    algorithm.resolve_neutral_types(line, False)
    algorithm.resolve_implicit_levels(line, False)
    algorithm.reorder_resolved_levels(line, False)
    for level, chars in groupby(line["chars"], lambda char: char["level"]):
        places = [char["place"] for char in chars]
        run = text[min(places) : max(places) + 1]
        if level % 2:
            yield from ((part, True) for part in reversed(_by_script(run)))
        else:
            yield run, False


def _by_script(run: str) -> list[str]:
    """Hebrew apart from Arabic, since a run is shaped by the rules of its first letter."""
    starts, direction = [0], None
    for place, own in enumerate(map(unicodedata.bidirectional, run)):
        if own in ("R", "AL"):
            if direction not in (None, own):
                starts.append(place)
            direction = own
    return [run[start:end] for start, end in pairwise([*starts, len(run)])]


class _Shaper(NamedTuple):
    is_leftward: bool
    outlines_only: bool

    def in_any_font(self, run: str, first: Font) -> Iterator[_Cluster]:
        """The clusters from left to right, in the `first` font as far as that has them."""
        for is_missing, group in groupby(self._in_font(run, first), lambda cluster: cluster.is_missing):
            clusters = list(group)
            stretch = "".join(each.text for each in (clusters[::-1] if self.is_leftward else clusters))
            if is_missing and (font := self._best_font(stretch)):
                yield from self.in_any_font(stretch, font)
            else:
                yield from clusters

    def _best_font(self, stretch: str) -> Font | None:
        """The plainest of those that have most of it. None if no font has any."""
        best, most = None, 0
        for font in fonts.system_fonts():
            if not any(font.get_nominal_glyph(ord(char)) for char in stretch):
                continue
            found = sum(len(each.text) for each in self._in_font(stretch, font) if not each.is_missing)
            if found > most:
                best, most = font, found
            if most == len(stretch):
                break
        return best

    def _in_font(self, run: str, font: Font) -> Iterator[_Cluster]:
        if not run:
            return
        buffer, em = fonts.shaped(run, font, self.is_leftward), font.face.upem
        end_of = dict(pairwise([*sorted({info.cluster for info in buffer.glyph_infos}), len(run)]))
        shaped = zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
        for start, members in groupby(shaped, lambda pair: pair[0].cluster):
            text = run[start : end_of[start]]
            glyphs: list[SetGlyph] = []
            for info, place in members:
                glyph, offset = Glyph(font, info.codepoint), (place.x_offset / em, place.y_offset / em)
                glyphs.append(SetGlyph(glyph, offset, place.x_advance / em, "" if glyphs else text))
            yield _Cluster(text, glyphs, not self._can_show(text, [each.glyph for each in glyphs]))

    def _can_show(self, text: str, glyphs: list[Glyph]) -> bool:
        if any(glyph.number == 0 for glyph in glyphs):  # the empty box
            return False
        if _UNSEEN.issuperset(map(unicodedata.category, text)):
            return True
        return any(glyph.outline() or (glyph.is_colored and not self.outlines_only) for glyph in glyphs)
