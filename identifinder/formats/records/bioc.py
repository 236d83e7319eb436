"""A BioC document: passages, and annotations whose offsets count from the document's start."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from identifinder.document import Document
from identifinder.formats.io.source import Source
from identifinder.formats.records.json_fields import Record, as_offset, as_records, shown, take_id
from identifinder.formats.spans.offsets import Mark, in_code_points
from identifinder.formats.spans.policy import PERHAPS_UNANNOTATED, settle_fragments

_WIDEST_GAP = 100


class _Passage(NamedTuple):
    offset: int
    text: str
    marks: list[Mark]


def claims(source: Source, record: Record) -> bool:
    passages = record.get("passages")
    first = passages[0] if isinstance(passages, list) and passages else None
    return isinstance(first, dict) and "offset" in first


def document(source: Source, record: Record) -> Document:
    passages: list[_Passage] = []
    annotations: list[list[Mark]] = []
    _gather(source, record, passages, annotations)
    pieces, length = [], 0
    for offset, text, marks in passages:
        gap = offset - length if 0 < offset - length <= _WIDEST_GAP else int(length > 0)
        # Each passage has its own offset, so one that counts bytes can be converted alone.
        for mark, moved in zip(marks, in_code_points(source, text, marks), strict=True):
            mark.start, mark.end = moved.start + length + gap, moved.end + length + gap
        pieces.append("\n" * gap + text)
        length += gap + len(text)
    infons = record.get("infons")
    fields = infons if isinstance(infons, dict) else {}
    result = Document("".join(pieces), id=take_id(source, record), fields=fields)
    result.entities, result.unlabelled_spans = settle_fragments(source, result.text, annotations)
    if not annotations and not source.settings.keep_empty:
        source.note(PERHAPS_UNANNOTATED)
        result.labelled = False
    return result


def _gather(
    source: Source, part: Record, passages: list[_Passage], annotations: list[list[Mark]]
) -> None:
    """Add the texts within a document, a passage or a sentence, and mark them."""
    first = len(passages)
    has_text = isinstance(part.get("text"), str) and part["text"]
    if has_text:
        offset = as_offset(source, part.get("offset"), part["text"])
        passages.append(_Passage(offset, part["text"], []))
    notes = as_records(source, "annotations", part.get("annotations") or [])
    for key in ("passages", "sentences"):
        for inner in as_records(source, key, part.get(key) or []):
            if has_text:  # Its sentences only repeat it.
                notes = notes + as_records(source, "annotations", inner.get("annotations") or [])
            else:
                _gather(source, inner, passages, annotations)
    within = passages[first:]
    for note in notes:
        if not (marks := list(_marks(source, note))):
            source.note("annotation without a location left out", line=note.get("_line"))
            continue
        for mark in marks:
            index = bisect_right(within, mark.start, key=lambda passage: passage.offset) - 1
            if index < 0:
                raise source.error(f"the offset {mark.start} is before its passage", mark.line)
            mark.start -= within[index].offset
            mark.end -= within[index].offset
            within[index].marks.append(mark)
        annotations.append(marks)


def _marks(source: Source, note: Record) -> Iterator[Mark]:
    locations = as_records(source, "locations", note.get("locations") or [])
    key, infons, quote = source.settings.label_key or "type", note.get("infons"), note.get("text")
    label = infons.get(key) if isinstance(infons, dict) else None
    for location in locations:
        if not isinstance(label, str):
            cause = f"the annotation of {shown(quote)} has no infon {key!r}: see --label-key"
            raise source.error(cause, note.get("_line"))
        start, length = (as_offset(source, location.get(k), location) for k in ("offset", "length"))
        whole = quote if isinstance(quote, str) and quote and len(locations) == 1 else None
        yield Mark(start, start + length, label, whole, note.get("_line"))
