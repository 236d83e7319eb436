"""Prodigy's JSONL. Only what an annotator accepted is gold."""

from typing import Any

from identifinder.document import Document
from identifinder.formats.io.source import Source
from identifinder.formats.records import jsonl
from identifinder.formats.records.json_fields import Record, as_list
from identifinder.formats.spans.policy import PARTLY_ANNOTATED, uncovered

_ANSWERS = ("accept", "reject", "ignore")
_VIEWS_WITHOUT_SPANS = ("classification", "choice", "text", "text_input")


def claims(source: Source, record: Record) -> bool:
    return record.get("answer") in _ANSWERS and "entities" not in record


def document(source: Source, record: Record) -> Document:
    spans = as_list(source, "spans", record.pop("spans", None) or [])
    answer = record.get("answer", "accept")
    if answer != "accept" or (not spans and record.get("_view_id") in _VIEWS_WITHOUT_SPANS):
        source.note("Prodigy row without accepted spans, kept as unlabelled text", str(answer))
        return jsonl.document_from(source, record, None)
    objects = [span for span in spans if isinstance(span, dict)]
    for span in objects:
        _add_offsets(span, record.get("tokens"))
    yes_or_no = _judges_single_spans(record, objects)
    record["spans"] = [s for s in spans if not isinstance(s, dict) or _is_accepted(s)]
    result = jsonl.document_from(source, record, "spans")
    if yes_or_no:
        source.note(PARTLY_ANNOTATED)
        result.unlabelled_spans = uncovered(result.text, [(0, len(result.text))], result.entities)
    return result


def _is_accepted(span: Record) -> bool:
    return bool(span.get("answer", "accept") == "accept")


def _judges_single_spans(record: Record, spans: list[Record]) -> bool:
    """Whether a yes/no recipe made the row, which then says nothing of the rest of its text."""
    if "_view_id" in record:
        return record["_view_id"] in ("ner", "spans", "classification")
    scored = len(spans) == 1 and "score" in spans[0] and "token_start" not in spans[0]
    return scored or any("answer" in span for span in spans)


def _add_offsets(span: Record, tokens: Any) -> None:
    first, last = span.get("token_start"), span.get("token_end")  # Both are inclusive.
    if "start" in span or not (isinstance(tokens, list) and type(first) is type(last) is int):
        return
    covered = tokens[span["token_start"] : span["token_end"] + 1]
    if covered and isinstance(covered[0], dict) and isinstance(covered[-1], dict):
        span["start"], span["end"] = covered[0].get("start"), covered[-1].get("end")
