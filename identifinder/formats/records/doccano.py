"""doccano's JSONL, in the shapes of releases 1.0 to 1.8."""

from identifinder.document import Document
from identifinder.formats.io.source import Source
from identifinder.formats.records import jsonl
from identifinder.formats.records.json_fields import Record, is_span_list
from identifinder.formats.spans.policy import PERHAPS_UNANNOTATED

_SPAN_KEYS = ("entities", "label", "labels", "annotations")
_OTHER_TOOLS_KEYS = tuple(key for key in jsonl.SPAN_KEYS if key not in _SPAN_KEYS)


def claims(source: Source, record: Record) -> bool:
    entities = record.get("entities")
    if isinstance(entities, list):
        first = entities[0] if entities else None
        return "Comments" in record or (isinstance(first, dict) and "start_offset" in first)
    if any(record.get(key) for key in _OTHER_TOOLS_KEYS):
        return False
    return any(record.get(key) == [] or is_span_list(record.get(key)) for key in _SPAN_KEYS)


def document(source: Source, record: Record) -> Document:
    keys = [source.settings.label_key] if source.settings.label_key else _SPAN_KEYS
    key = next((key for key in keys if is_span_list(record.get(key))), None)
    # The other keys would mark our output as doccano's, and relations name ids that are gone.
    if comments := record.pop("Comments", None):
        record["comments"] = comments
    if record.pop("relations", None):
        source.note("document whose relations between spans were left out")
    if key is None:
        key = next((key for key in keys if record.get(key) == []), None)
        if key and not source.settings.keep_empty:
            # An export holds the texts that nobody has reached yet, and does not mark them.
            source.note(PERHAPS_UNANNOTATED)
            if key == "entities":
                del record[key]
            key = None
    return jsonl.document_from(source, record, key, usual_unit="utf-16")
