"""Cut documents into the unwrapped passages, and the words, that other taggers do best on."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from benchmarks.convention.mentions import Mention

LIMIT = 900
_PARAGRAPH = re.compile(r"\S(?:(?!\n\s*\n|\n\t).)*", re.DOTALL)
# "U.S.", "AT&T" and "O'Neil" are one word each, and "'s" is apart.
_WORD = re.compile(r"(?:[A-Z]\.)+|['’][sS]\b|[^\W_]+(?:['’](?![sS]\b)[^\W_]+|&[^\W_]+)*|\S")
# Best first: a sentence's end, any space.
_BREAKS = [re.compile(rf".+{end}") for end in (r"[a-z]{3}[.!?]\"? (?=[A-Z\"])", r" ")]


class Passage(NamedTuple):
    text: str
    origins: list[int]  # of each character, in the document

    def placed(self, mentions: Iterable[Mention]) -> list[Mention]:
        """The passage's spans as spans of the document."""
        return [(self.origins[a], self.origins[b - 1] + 1, label) for a, b, label in mentions]


def passages(document: str) -> Iterator[Passage]:
    for paragraph in _PARAGRAPH.finditer(document):
        runs = re.finditer(r"\S+", paragraph[0])
        origins = [paragraph.start() + i for run in runs for i in range(run.start(), run.end() + 1)]
        text, start = " ".join(paragraph[0].split()), 0
        while start < len(text):
            end = min(len(text), start + LIMIT)
            if end < len(text):
                cuts = (pattern.match(text, start, end) for pattern in _BREAKS)
                end = next((cut.end() for cut in cuts if cut), end)
            yield Passage(text[start:end].rstrip(), origins[start:end])
            start = end


def words(text: str) -> list[tuple[int, int]]:
    return [word.span() for word in _WORD.finditer(text)]
