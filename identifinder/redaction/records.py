"""The unit of redaction: some texts that belong together, and what became of them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import msgspec
import numpy as np

from identifinder.document import Span
from identifinder.redaction.finding.finder import Secrets

# What opens a word in the tokens of SentencePiece and of GPT-2. WordPiece marks the other pieces.
_WORD_MARKS = ("▁", "Ġ")


class Record(msgspec.Struct, gc=False):
    """A document, a row or a mail. What is hidden in one of its texts is hidden in them all.

    Attributes:
        ways: For each text ``SEARCHED``, ``COPIES_ONLY``, or the class of the whole of it.
        place: Where a reviewer finds it.
        payload: Whatever its maker needs to put it together again.
    """

    texts: Sequence[str]
    ways: Sequence[int]
    place: Any = None
    payload: Any = None


class Edit(NamedTuple):
    start: int
    end: int
    label: str
    stand_in: str

    @property
    def is_mask(self) -> bool:
        return self.stand_in[0] == "*" and len(self.stand_in) == self.end - self.start


class Batch:
    """The texts of many records with their stand-ins put in, all in one pass."""

    def __init__(self, found: Secrets, stand_ins: list[str], labels: Sequence[str]) -> None:
        self._found, self._stand_ins, self._labels = found, stand_ins, labels
        text, (starts, ends, _) = found.text, found.spans.T
        pieces = [""] * (2 * len(stand_ins) + 1)
        kept = zip([0, *ends.tolist()], [*starts.tolist(), len(text)], strict=True)
        pieces[::2], pieces[1::2] = [text[start:end] for start, end in kept], stand_ins
        redacted = "".join(pieces)
        sizes = np.fromiter(map(len, stand_ins), np.int64, len(stand_ins))
        self._firsts = np.searchsorted(starts, found.offsets)
        offsets = found.offsets + np.append(0, np.cumsum(sizes - (ends - starts)))[self._firsts]
        self.texts = [redacted[start : stop - 1] for start, stop in pairwise(offsets.tolist())]

    def edits(self, text: int) -> list[Edit]:
        return self._edits[self._firsts[text] : self._firsts[text + 1]]

    @cached_property
    def _edits(self) -> list[Edit]:
        starts, ends, labels = self._found.spans.T
        shifts = np.repeat(self._found.offsets[:-1], np.diff(self._firsts))
        named = map(self._labels.__getitem__, labels.tolist())
        columns = (starts - shifts).tolist(), (ends - shifts).tolist(), named, self._stand_ins
        return list(map(Edit._make, zip(*columns, strict=True)))


class Redacted(msgspec.Struct, gc=False):
    record: Record
    texts: list[str]
    batch: Batch
    first: int  # of its texts in the batch

    def edits(self, text: int) -> list[Edit]:
        return self.batch.edits(self.first + text)


class Moves:
    """Where the offsets of a text go. One inside a hidden span goes to an end of its stand-in."""

    def __init__(self, edits: list[Edit]) -> None:
        edits = [edit for edit in edits if not edit.is_mask]
        self._starts, self._ends = [edit.start for edit in edits], [edit.end for edit in edits]
        growth = (len(edit.stand_in) - edit.end + edit.start for edit in edits)
        self._shifts = list(accumulate(growth, initial=0))

    def span(self, start: int, end: int) -> tuple[int, int]:
        first, stop = bisect_right(self._ends, start), bisect_left(self._starts, end)
        if first < stop:
            start, end = min(start, self._starts[first]), max(end, self._ends[stop - 1])
        return start + self._shifts[first], end + self._shifts[max(first, stop)]


def spread(tokens: Sequence[str], edits: list[Edit]) -> list[str]:
    """The tokens, each with its share of the stand-ins in ``laid_out``. None is left empty."""
    starts, ends = zip(*laid_out(tokens)[1], strict=True)
    result = list(tokens)
    for edit in reversed(edits):
        places = range(bisect_right(ends, edit.start), bisect_left(starts, edit.end))
        words = edit.stand_in.split()
        for number, place in enumerate(places):
            start, end = max(starts[place], edit.start), min(ends[place], edit.end)
            if edit.is_mask:
                part = edit.stand_in[start - edit.start : end - edit.start]
            else:
                stop = None if place == places[-1] else number + 1
                part = " ".join(words[number:stop]) or words[-1]
            token, origin = result[place], ends[place] - len(tokens[place])
            result[place] = token[: start - origin] + part + token[end - origin :]
    return result


def laid_out(tokens: Sequence[str]) -> tuple[str, list[Span]]:
    """The tokens as one text, and where each is in it. The pieces of a word lose their marks."""
    if len(tokens) == 1:
        return tokens[0], [(0, len(tokens[0]))]
    marks_words = any(token.startswith(_WORD_MARKS) for token in tokens)
    pieces: list[str] = []
    spans, end = [], 0
    for token in tokens:
        if marks_words:
            is_word = token.startswith(_WORD_MARKS)
            piece = token[is_word:]
        else:
            is_word = not (token.startswith("##") and token[2:].isalnum())
            piece = token if is_word else token[2:]
        pieces.append(" " * (is_word and bool(pieces)) + piece)
        end += len(pieces[-1])
        spans.append((end - len(piece), end))
    return "".join(pieces), spans
