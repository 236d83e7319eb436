"""Telling whether a sentence is part of the text that is labelled already."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable
from itertools import accumulate

_PIECE = re.compile(r"\w+|\S")
_SORTED_LENGTH = 48


def squeezed(text: str) -> str:
    return "".join(text.split())


class LabelledText:
    """White space plays no part, since a labelled file may have other tokens and sentences."""

    def __init__(self, texts: Iterable[str]) -> None:
        pieces = [piece for text in texts for piece in _PIECE.findall(text)]
        self._text = "".join(pieces)
        edges = list(accumulate(map(len, pieces), initial=0))
        self._is_edge = bytearray(len(self._text) + 1)
        for edge in edges:
            self._is_edge[edge] = True
        # A suffix array of the places where a word starts.
        self._starts = array("q", sorted(edges, key=self._opening))

    def __contains__(self, text: str) -> bool:
        """The text must be ``squeezed``."""
        opening = text[:_SORTED_LENGTH]
        first = bisect_left(self._starts, opening, key=self._opening)
        for place in range(first, len(self._starts)):
            start = self._starts[place]
            if not self._text.startswith(opening, start):
                break
            if self._text.startswith(text, start) and self._is_edge[start + len(text)]:
                return True
        return False

    def _opening(self, start: int) -> str:
        return self._text[start : start + _SORTED_LENGTH]
