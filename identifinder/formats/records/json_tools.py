"""Sending a JSON record to the reader of the tool that wrote it."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats import registry
from identifinder.formats.io.source import Source
from identifinder.formats.records import jsonl, leftovers
from identifinder.formats.records.json_fields import (
    TAG_KEYS,
    TEXT_NAMES,
    Record,
    as_records,
    is_span_list,
    shown,
)
from identifinder.formats.spans.tags import UNKNOWN_TAGS, outside_tag

_WRAPPERS = (
    "annotations",
    "data",
    "documents",
    "examples",
    "records",
    "rows",
    "tasks",
    "items",
    "PubTator3",
)


def documents(source: Source, value: Any) -> Iterator[Document]:
    """The document of one record, or those of an object that only wraps a list of records."""
    records = _wrapped(source, value)
    for number, record in enumerate([value] if records is None else records, 1):
        try:
            yield _document(source, {"text": record} if isinstance(record, str) else record)
        except InputError as error:
            place = f" (record {number})" if records else source.place_in_line
            source.reject(InputError(error.cause + place, error.file, error.line))


def documents_of_rows(source: Source, rows: Iterable[Any]) -> Iterator[Document]:
    """The same for a table's rows, most of which are just text."""
    return leftovers.watched(source, _of_rows(source, rows))


def learn_outside_tag(source: Source, lists: Iterable[tuple[str, list[str]]]) -> None:
    """Find how O is spelled, from the first records' lists and their keys."""
    tags = [
        tag
        for key, items in lists
        if key in TAG_KEYS or any(item.startswith("B-") for item in items)
        for tag in items
    ]
    # In JSON, as in spaCy, a hyphen is a tag that is not known.
    if (outside := outside_tag(tags, surely_tags=True)) not in {*UNKNOWN_TAGS, "None"}:
        source.outside_tag = outside


def _of_rows(source: Source, rows: Iterable[Any]) -> Iterator[Document]:
    screen, settings = leftovers.Screen(source), source.settings
    text_key, id_key = settings.text_key or "text", settings.id_key or "id"
    id_types = (str, int) if settings.id_key else (str, int, type(None))
    for row in rows:
        if isinstance(row, Document):
            yield row
        elif (
            type(row) is dict
            and type(text := row.get(text_key)) is str
            and type(row.get(id_key)) in id_types
            and screen.passes(row, text)
        ):
            yield Document(row.pop(text_key), [], row.pop(id_key, None), None, None, row, False)
        else:
            yield from documents(source, row)


def _wrapped(source: Source, value: Any) -> list[Any] | None:
    if not isinstance(value, dict) or source.settings.text_key in value:
        return None
    if isinstance(value.get("data"), dict | str) or any(name in value for name in TEXT_NAMES):
        return None
    if isinstance(rasa := value.get("rasa_nlu_data"), dict):
        examples = as_records(source, "common_examples", rasa.get("common_examples"))
        return [{"entities": [], **example} for example in examples]
    if isinstance(value.get("annotations"), list) and "passages" in value:
        return None  # It is one BioC document.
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
    name = name or _claimant(source, record)
    if source.format == "jsonl":
        source.format = name
    document: Document = tools.get(name, jsonl).document(source, record)
    if not document.labelled and name not in ("label-studio", "prodigy"):
        leftovers.report_labels(source, document)
    return document


def _claimant(source: Source, record: Record) -> str:
    for name, tool in _tools().items():
        if tool.claims(source, record):
            return name
    return "jsonl"


@cache
def _tools() -> dict[str, Any]:
    return {each.name: registry.module(each.reader) for each in registry.FORMATS if each.is_record}
