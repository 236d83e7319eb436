"""Dataturks' export, whose spans end on their last character and not after it."""

from identifinder.document import Document
from identifinder.formats.io.source import Source
from identifinder.formats.records import jsonl
from identifinder.formats.records.json_fields import Record, as_offset, as_records, shown


def claims(source: Source, record: Record) -> bool:
    notes = record.get("annotation")
    if "content" not in record or not isinstance(notes, list):
        return False
    return not notes or (isinstance(notes[0], dict) and "points" in notes[0])


def document(source: Source, record: Record) -> Document:
    if record.get("annotation") is None:
        return jsonl.document_from(source, record, None)
    spans = []
    for note in as_records(source, "annotation", record["annotation"]):
        for point in as_records(source, "points", note.get("points")):
            end = as_offset(source, point.get("end"), point) + 1
            if note.get("label"):
                spans.append({**point, "end": end, "label": note["label"]})
            else:
                source.note("span without a label dropped", shown(point.get("text")))
    record["annotation"] = spans
    return jsonl.document_from(source, record, "annotation")
