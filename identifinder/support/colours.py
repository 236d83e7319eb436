"""A colour for each label, the same on a terminal and in a page."""

import zlib
from typing import NamedTuple


class Colour(NamedTuple):
    ansi: int
    hue: int

    @property
    def css(self) -> str:
        """Translucent, so that it suits light and dark pages."""
        return f"hsl({self.hue} 85% 55% / .3)"


_ANSI = (36, 35, 32, 33, 34, 31, 96, 95, 92, 93, 94, 91)
_HUES = (190, 290, 125, 48, 225, 5, 25, 325, 85, 160, 255, 65)
_COLOURS = tuple(map(Colour, _ANSI, _HUES))
_USUAL_LABELS = ("PER", "ORG", "LOC", "DAT", "TIM", "MON", "MIS", "PERCENT")


def colour_of(label: str) -> Colour:
    """It depends on the label alone, so that it never varies."""
    for name in (label.upper(), label[:3].upper()):
        if name in _USUAL_LABELS:
            return _COLOURS[_USUAL_LABELS.index(name)]
    return _COLOURS[zlib.crc32(label.encode(errors="replace")) % len(_COLOURS)]


class Palette(dict[str, Colour]):
    """Gives each label its usual colour or, if another has taken that, one that is still free."""

    def __missing__(self, label: str) -> Colour:
        taken = set(self.values()) if len(self) < len(_COLOURS) else set()
        self[label] = next(c for c in (colour_of(label), *reversed(_COLOURS)) if c not in taken)
        return self[label]
