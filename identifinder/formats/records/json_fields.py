"""Taking the text, the id and the spans out of a JSON record, however its tool spells them."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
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
TAG_KEYS = ("ner_tags", "ner", "ner_labels", "entities", "tags", "labels", "label", "bio_tags")
OF_SPANS = re.compile(
    r"(?i)span|annot|denot|label|tag|entit|mention|name|mark|mask|gold|slot"
    r"|(?<![a-z])(?:ents?|ner|pii|phi)(?![a-z])"
)
OF_NAMES = re.compile(r"(?i)entit|mention|denot|(?<![a-z])(?:ner|nes?|pii|phi)(?![a-z])")
# A string that lists spans or tags.
LISTS_LABELS = re.compile(
    r"""\[\s*(?:[\[(]\d+, ?\d+, ?["']|\{.{0,200}["']start|(?:["']O["'], ?)*["']B-)"""
)
# Our own output's copies, a model's guesses, and other layers of annotation.
NOT_GOLD = re.compile(r"(?i)input_|pred|chunk|pos(?![a-z])|relation|alternative_spans")

# The keys of a span's parts, in lower case and without underscores, the likeliest first.
_EDGES = ("{}", "{}offset", "{}char", "{}position", "{}pos", "{}index", "{}idx", "char{}")
_PARTS = (
    [edge.format(name) for name in ("start", "begin") for edge in _EDGES],
    [edge.format("end") for edge in _EDGES],
    [
        *("label", "labels", "type", "entitygroup", "entitytype", "entity", "tag", "tagname"),
        *("labelname", "entitylabel", "category", "class"),
    ],
    ["text", "entityvalue"],
)


@lru_cache(maxsize=256)
def span_keys(keys: tuple[str, ...]) -> tuple[Any, ...]:
    """Which of these keys hold a span's start, end, label and text. A missing one is None."""
    plain = {re.sub(r"[\W_]", "", str(key)).lower(): key for key in reversed(keys)}
    return tuple(next((plain[name] for name in part if name in plain), None) for part in _PARTS)


def find_text_key(source: Source, record: Record, marks: Sequence[Mark] = ()) -> str:
    """The key with a usual name, or that of the one string that holds the quoted spans."""
    if chosen := source.settings.text_key:
        if chosen in record:
            return chosen
        raise source.error(f"the record has no key {chosen!r}; it has {_listed(record)}")
    quotes = [mark.quote for mark in marks[:5] if mark.quote]
    strings = [key for key, value in record.items() if isinstance(value, str) and key != "id"]
    fitting = [key for key in strings if quotes and all(each in record[key] for each in quotes)]
    if len(fitting) == 1 and fitting[0] != "text":
        source.text_key = fitting[0]
        return fitting[0]
    if "text" in record:
        return "text"
    if source.text_key in strings and not any(name in record for name in TEXT_NAMES):
        return source.text_key
    for name in (*TEXT_NAMES, "data", "ner"):  # doccano's and Label Studio's.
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


def as_records(source: Source, key: str, value: object) -> list[Record]:
    for item in (items := as_list(source, key, value)):
        if not isinstance(item, dict):
            raise source.error(f'"{key}" must hold objects, not {shown(item)}')
    return items


def is_span_list(value: object) -> bool:
    """Whether this list holds spans, as opposed to a document's classes or other data."""
    if not isinstance(value, list) or not value:
        return False
    first = value[0]
    if isinstance(first, dict):
        return span_keys(tuple(first))[0] is not None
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
        start, end = as_offset(source, pair[0], item), as_offset(source, pair[1], item)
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
    quote = confidence = value = None
    if isinstance(item, list) and len(item) >= 3:
        start, end, label = item[:3]
    elif isinstance(item, dict):
        start, end, label, quote = map(item.get, span_keys(tuple(item)))
        confidence = item.get("confidence", item.get("score"))
        # Other tools keep a span's text or a synonym under this key.
        value = item.get("value") if item.keys() >= {"text", "label", "value"} else None
        if item.get("entity_type") == "O":  # presidio-research marks text outside names so.
            return
    else:
        raise source.error(f"a span needs a start, an end and a label, not {shown(item)}")
    if not isinstance(confidence, int | float) or not 0 <= confidence <= 1:
        confidence = None
    start, end = as_offset(source, start, item), as_offset(source, end, item)
    quote = quote if isinstance(quote, str) else None
    value = value if isinstance(value, str) else None
    for each in label if isinstance(label, list) and label else [label]:
        yield Mark(start, end, _label(source, each, item), quote, None, confidence, value)


def is_whole(value: object) -> bool:
    """Spreadsheets and data frames turn 12 into "12", 12.0 or "12,0"."""
    return type(value) is int or (
        isinstance(value, str | float)
        and bool(re.fullmatch(r"\s*[0-9]{1,12}(\.0+|,00?)?\s*", str(value)))
    )


def as_offset(source: Source, value: Any, item: object) -> int:
    if not is_whole(value):
        raise source.error(f"the span {shown(item)} needs whole numbers as its start and end")
    return value if type(value) is int else int(float(str(value).replace(",", ".")))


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
