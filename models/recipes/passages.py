"""Cut documents into passages of a few sentences, and passages into words."""

import re
from collections.abc import Iterator

LIMIT = 900
_WORD = re.compile(r"['’][sS]\b|[^\W_]+|\S")
# Best first: a paragraph's end, a sentence's end, any space.
_BREAKS = [re.compile(rf"(?s).+{end}") for end in (r"\n\n", r"[a-z]{3}[.!?]\"? (?=[A-Z\"])", r" ")]
_AFTER_HEADING = re.compile(r"(?<![.!?\"”])\n\n")


def passages(text: str) -> Iterator[tuple[int, int]]:
    """Spans that cover the text. A heading ends its passage, or it would run into a name."""
    start = 0
    for stop in [*(heading.end() for heading in _AFTER_HEADING.finditer(text)), len(text)]:
        while start < stop:
            end = min(stop, start + LIMIT)
            if end < stop:
                cuts = (pattern.match(text, start, end) for pattern in _BREAKS)
                end = next((cut.end() for cut in cuts if cut), end)
            if text[start:end].strip():
                yield start, end
            start = end


def words(text: str, start: int, end: int) -> list[tuple[int, int]]:
    return [word.span() for word in _WORD.finditer(text, start, end)]
