"""Taking the text, the id and the spans out of a JSON record, however its tool spells them."""

import re
from collections.abc import Iterable
from typing import Any

from identifinder.document import Span
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source
from identifinder.formats.spans.offsets import Mark

Record = dict[str, Any]

TEXT_NAMES = (
    *("text", "full_text", "content", "contents", "body", "sentence", "document", "article"),
    *("abstract", "paragraph", "message", "review", "comment", "tweet", "utterance", "texto"),
)
START_KEYS = ("start", "start_offset", "begin", "start_char")
_END_KEYS = ("end", "end_offset", "end_char")
_LABEL_KEYS = ("label", "labels", "type", "entity_group", "entity", "tag")


def find_text_key(source: Source, record: Record) -> str:
    if chosen := source.settings.text_key:
        if chosen in record:
            return chosen
        raise source.error(f"the record has no key {chosen!r}; it has {_listed(record)}")
    if "text" in record:
        return "text"
    strings = [key for key, value in record.items() if isinstance(value, str)]
    for name in (*TEXT_NAMES, "data"):
        for key in strings:
            if key.strip().lower() == name:
                return key
    cause = f'the record has no "text": name the key with --text-key (it has {_listed(record)})'
    raise source.error(cause)


def take_string(source: Source, record: Record, key: str) -> str:
    text = record.pop(key)
    if not isinstance(text, str):
        raise source.error(f'"{key}" must be a string, not {shown(text)}')
    return text


def take_id(source: Source, record: Record) -> str | int | None:
    """An id of any other type stays among the fields."""
    key = source.settings.id_key or "id"
    if source.settings.id_key and key not in record:
        raise source.error(f"the record has no key {key!r}; it has {_listed(record)}")
    if record.get(key) is None or type(record[key]) in (str, int):
        id: str | int | None = record.pop(key, None)
        return id
    return None


def as_list(source: Source, key: str, value: object) -> list[Any]:
    if not isinstance(value, list):
        raise source.error(f'"{key}" must be a list, not {shown(value)}')
    return value


def is_span_list(value: object) -> bool:
    """Whether this list holds spans, as opposed to a document's classes or other data."""
    if not isinstance(value, list) or not value:
        return False
    first = value[0]
    if isinstance(first, dict):
        return any(key in first for key in START_KEYS)
    return isinstance(first, list) and len(first) > 1 and not isinstance(first[1], list | dict)


def parse_marks(source: Source, items: Iterable[object]) -> list[Mark]:
    return [mark for item in items for mark in _marks(source, item)]


def parse_offsets(source: Source, key: str, items: object, length: int) -> list[Span]:
    """A list of ``[start, end]`` or of objects with those keys, in order and within the text."""
    spans = []
    previous = 0
    for item in as_list(source, key, items):
        pair = [item.get("start"), item.get("end")] if isinstance(item, dict) else item
        if not isinstance(pair, list) or len(pair) != 2:
            raise source.error(f'"{key}" must hold [start, end] pairs, not {shown(item)}')
        start, end = _offset(source, pair[0], item), _offset(source, pair[1], item)
        if not previous <= start <= end <= length:
            cause = f'[{start}, {end}] in "{key}" is out of order, overlaps or leaves the text'
            raise source.error(cause)
        if start < end:
            spans.append((start, end))
        previous = end
    return spans


def shown(value: object) -> str:
    return "null" if value is None else quoted(value)


def _marks(source: Source, item: object) -> Iterable[Mark]:
    quote = confidence = None
    if isinstance(item, list) and len(item) >= 3:
        start, end, label = item[:3]
    elif isinstance(item, dict):
        start, end = _first(item, START_KEYS), _first(item, _END_KEYS)
        label = _first(item, _LABEL_KEYS)
        quote, confidence = item.get("text"), _first(item, ("confidence", "score"))
    else:
        raise source.error(f"a span needs a start, an end and a label, not {shown(item)}")
    if not isinstance(confidence, int | float) or not 0 <= confidence <= 1:
        confidence = None
    start, end = _offset(source, start, item), _offset(source, end, item)
    quote = quote if isinstance(quote, str) else None
    for each in label if isinstance(label, list) and label else [label]:
        yield Mark(start, end, _label(source, each, item), quote, None, confidence)


def _first(item: Record, keys: Iterable[str]) -> Any:
    for key in keys:
        if key in item:
            return item[key]
    return None


def _offset(source: Source, value: object, item: object) -> int:
    if type(value) is int:
        return value
    # Spreadsheets and data frames turn 12 into "12" or 12.0.
    if isinstance(value, str | float) and re.fullmatch(r" *[0-9]{1,12}(\.0)? *", str(value)):
        return int(float(value))
    raise source.error(f"the span {shown(item)} needs whole numbers as its start and end")


def _label(source: Source, value: object, item: object) -> str:
    if isinstance(value, str):
        return value
    if type(value) is not int:
        raise source.error(f"the span {shown(item)} has no label")
    names = source.settings.id_labels or ()
    if not 0 <= value < len(names):
        cause = f"the label {value} is an integer: list the labels from 0 on with --id-labels"
        raise source.error(cause)
    return names[value]


def _listed(record: Record) -> str:
    return ", ".join(quoted(key, 30) for key in list(record)[:12]) or "no keys"
