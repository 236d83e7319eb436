"""The page on which a person checks what was hidden, and what nearly was."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from identifinder.document import Entity
from identifinder.errors import warn
from identifinder.redaction.finding.finder import COPIES_ONLY
from identifinder.redaction.records import Edit, Redacted
from identifinder.support.files import atomic_write

if TYPE_CHECKING:
    from identifinder.redaction.redactor import Redactor

# The page shows the first records, up to these limits. The counts are of all of them.
MOST_RECORDS, MOST_CHARACTERS = 2_000, 2_000_000
_MORE_RECALL = 3.0
_MOST_LISTED = 200


class Segment(NamedTuple):
    text: str
    label: str = ""
    stand_in: str | None = None  # None if the text stays


class Review:
    def __init__(self, redactor: "Redactor") -> None:
        self._finder = redactor._finder
        self._records = self._characters = 0
        self._counts: Counter[str] = Counter()
        self._shown: list[tuple[object, list[tuple[str, list[Edit]]]]] = []

    def watch(self, results: Iterable[Redacted]) -> Iterator[Redacted]:
        for result in results:
            record = result.record
            texts = [(text, result.edits(place)) for place, text in enumerate(record.texts)]
            self._counts.update(edit.label for _, edits in texts for edit in edits)
            kept = [
                (text[:MOST_CHARACTERS], edits)
                for (text, edits), way in zip(texts, record.ways, strict=True)
                if edits or (way != COPIES_ONLY and text.strip())
            ]
            self._records += bool(kept)
            if kept and len(self._shown) < MOST_RECORDS and self._characters < MOST_CHARACTERS:
                self._shown.append((record.place, kept))
                self._characters += sum(len(text) for text, _ in kept)
            yield result

    def write(self, path: str, passed_over: Iterable[str], attachments: Iterable[str]) -> None:
        from identifinder.support.pages import render

        originals = [text for _, texts in self._shown for text, _ in texts]
        doubts = iter(self._finder.doubts(originals, _MORE_RECALL))
        records = [
            (
                ":".join(map(str, place)) if isinstance(place, tuple) else place,
                [list(_segments(text, edits, next(doubts))) for text, edits in texts],
            )
            for place, texts in self._shown
        ]
        marked = [each for _, texts in records for text in texts for each in text if each.label]
        near = Counter((each.text, each.label) for each in marked if each.stand_in is None)
        hidden = Counter((each.text, each.label) for each in marked if each.stand_in is not None)
        page = render(
            "redaction/review.html",
            records=records,
            record_count=self._records,
            is_cut=len(records) < self._records
            or any(len(t) == MOST_CHARACTERS for t in originals),
            counts=self._counts,
            lists={"Nearly hidden": near, "Hidden": hidden},
            most_listed=_MOST_LISTED,
            passed_over=list(passed_over),
            attachments=list(attachments),
        )
        with atomic_write(path, private=True) as stream:
            stream.write(page.encode())
        warn(f"{path} holds the original text: do not share it with the redacted output")


def _segments(text: str, edits: list[Edit], doubts: list[Entity]) -> Iterator[Segment]:
    """A doubt is shown as far as it is not hidden."""
    position, waiting = 0, doubts[::-1]
    for edit in [*(each for each in edits if each.start < len(text)), None]:
        limit = edit.start if edit else len(text)
        while waiting and waiting[-1].start < limit:
            doubt = waiting[-1]
            start, end = max(doubt.start, position), min(doubt.end, limit)
            if any(map(str.isalnum, text[start:end])):
                yield from (Segment(text[position:start]), Segment(text[start:end], doubt.label))
                position = end
            if doubt.end > limit:
                break
            waiting.pop()
        yield Segment(text[position:limit])
        if edit:
            yield Segment(text[edit.start : edit.end], edit.label, edit.stand_in)
            position = edit.end
