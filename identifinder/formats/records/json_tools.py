"""Sending a JSON record to the reader of the tool that wrote it."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats import registry
from identifinder.formats.io.source import Source
from identifinder.formats.records import jsonl
from identifinder.formats.records.json_fields import TEXT_NAMES, is_span_list, shown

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
    tools = _tools()
    name = source.settings.format
    if name not in tools:
        name = "spacy" if isinstance(record, list) else None
    if name != "spacy" and not isinstance(record, dict):
        raise source.error(f"expected a JSON object, not {shown(record)}")
    name = name or next((name for name in tools if tools[name].claims(source, record)), "jsonl")
    if source.format == "jsonl":
        source.format = name
    document: Document = tools.get(name, jsonl).document(source, record)
    return document


@cache
def _tools() -> dict[str, Any]:
    return {each.name: registry.module(each.reader) for each in registry.FORMATS if each.is_record}
