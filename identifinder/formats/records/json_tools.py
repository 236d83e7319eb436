"""Sending a JSON record to the reader of the tool that wrote it."""

from collections.abc import Callable, Iterator
from typing import Any

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.io.source import Source
from identifinder.formats.records import (
    doccano,
    hugging_face,
    jsonl,
    label_studio,
    prodigy,
    spacy_pairs,
)
from identifinder.formats.records.json_fields import TEXT_NAMES, is_span_list, shown

_READERS: dict[str, Callable[[Source, Any], Document]] = {
    "jsonl": jsonl.document,
    "label-studio": label_studio.document,
    "doccano": doccano.document,
    "prodigy": prodigy.document,
    "spacy": spacy_pairs.document,
    "hugging-face": hugging_face.document,
}
_WRAPPERS = ("annotations", "data", "documents", "examples", "records", "rows", "tasks", "items")


def documents(source: Source, value: Any) -> Iterator[Document]:
    """The document of one record, or those of an object that only wraps a list of records."""
    records = _wrapped(source, value)
    for number, record in enumerate([value] if records is None else records, 1):
        try:
            yield _document(source, {"text": record} if isinstance(record, str) else record)
        except InputError as error:
            place = f" (record {number})" if records else source.place_in_line
            source.reject(InputError(error.cause + place, error.file, error.line))


def _wrapped(source: Source, value: Any) -> list[Any] | None:
    if not isinstance(value, dict) or source.settings.text_key in value:
        return None
    if isinstance(value.get("data"), dict | str) or any(name in value for name in TEXT_NAMES):
        return None
    for key in _WRAPPERS:
        records = value.get(key)
        if isinstance(records, list) and records and isinstance(records[0], dict | list):
            is_pair = isinstance(records[0], list) and isinstance(next(iter(records[0]), 0), str)
            if is_pair or not is_span_list(records):
                return [record for record in records if record is not None]
    return None


def _document(source: Source, record: Any) -> Document:
    forced = source.settings.format
    tool = forced if forced in _READERS and forced != "jsonl" else _tool(source, record)
    if tool != "spacy" and not isinstance(record, dict):
        raise source.error(f"expected a JSON object, not {shown(record)}")
    if source.format == "jsonl":
        source.format = tool
    return _READERS[tool](source, record)


def _tool(source: Source, record: Any) -> str:
    if not isinstance(record, dict):
        return "spacy" if isinstance(record, list) else "jsonl"
    if isinstance(record.get("data"), dict) and "text" not in record:
        return "label-studio"
    if prodigy.recognises(record):
        return "prodigy"
    if hugging_face.recognises(source, record):
        return "hugging-face"
    return "doccano" if doccano.recognises(record) else "jsonl"
