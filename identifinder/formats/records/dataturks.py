"""Dataturks' export, whose spans end on their last character and not after it."""

from identifinder.document import Document
from identifinder.formats.io.source import Source
from identifinder.formats.records import jsonl
from identifinder.formats.records.json_fields import Record, as_list, is_whole, shown


def claims(source: Source, record: Record) -> bool:
    notes = record.get("annotation")
    if "content" not in record or not isinstance(notes, list):
        return False
    return not notes or (isinstance(notes[0], dict) and "points" in notes[0])


def document(source: Source, record: Record) -> Document:
    if record.get("annotation") is None:
        return jsonl.document_from(source, record, None)
    spans = []
    for note in as_list(source, "annotation", record["annotation"]):
        if not isinstance(note, dict):
            raise source.error(f'"annotation" must hold objects, not {shown(note)}')
        for point in as_list(source, "points", note.get("points")):
            if not isinstance(point, dict) or not is_whole(point.get("end")):
                raise source.error(f"the span {shown(point)} needs a whole number as its end")
            if note.get("label"):
                spans.append({**point, "end": int(float(point["end"])) + 1, "label": note["label"]})
            else:
                source.note("span without a label dropped", shown(point.get("text")))
    record["annotation"] = spans
    return jsonl.document_from(source, record, "annotation")
