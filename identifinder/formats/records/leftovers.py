"""Finding labels among the fields that no reader took, lest they pass for plain data."""

import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import Any

from identifinder.document import Document
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source
from identifinder.formats.records.json_fields import (
    LISTS_LABELS,
    NOT_GOLD,
    OF_NAMES,
    OF_SPANS,
    Record,
    is_whole,
    span_keys,
)
from identifinder.formats.records.jsonl import SPAN_KEYS
from identifinder.formats.unknown import CLASS, find_mark

_TAG = r"(?:[BIESLU][-_][A-Za-z][^\s,]*+|[A-Z]{2,}+[-_][BI]\b)"
_IS_TAG = re.compile(_TAG).fullmatch
_TAG_STRING = re.compile(rf"\s*(?:O[\s,]++)*+{_TAG}(?:[\s,]++(?:O|{_TAG}))+\s*|(?:O[\s,]+)+{_TAG}")
_OF_TWEETS = {"hashtags", "urls", "user_mentions", "symbols", "media", "mentions", "cashtags"}
_OF_PLACES = re.compile(r"(?i).*(?:start|begin|(?<![a-z])end|offset).*|from|to|len(?:gth)?")
_OF_LABELS = re.compile("(?i)label|type|tag|kind|class|categor|entit")
_SAMPLE = 20
# A record with none of these keys, and a "text", is text to tag unless it hides labels.
_TELLING_KEYS = frozenset(
    {*SPAN_KEYS, "tokens", "words", "sentences", "answer", "annotation_id"}
    | {"Comments", "annotated_classes", "unlabelled_spans"}
)
_MAY_BE_SCALARS = ("label", "tokens", "words", "sentences")
_CONTAINERS = frozenset({dict, list})
_TIMES_SCREENED = 1_000
_RECORDS_WATCHED = 200
_MAY_BE_LABELS = "record that seems to hold labels, read as unlabelled text"


class Screen:
    """Tells records that are just text. A key that keeps holding no labels is soon trusted."""

    def __init__(self, source: Source) -> None:
        self.plain: set[str] = set()
        self.telling = _TELLING_KEYS.union(filter(None, [source.settings.label_key]))
        self._scalars: set[str] = set()
        self._trusted: set[str] = set()
        self._times: Counter[str] = Counter()

    def passes(self, record: Record, text: str) -> bool:
        is_trusted = self._trusted.issuperset(record)
        for key in self._scalars if is_trusted else self.telling.intersection(record):
            # These may be only the label or the counts of a whole text.
            if key not in _MAY_BE_SCALARS or type(record.get(key)) in _CONTAINERS:
                return False
        if is_trusted:
            return True
        for key in record.keys() - self._trusted:
            if _may_hold_labels(key, record[key], text):
                if record[key] is not text:
                    self._times[key] = -sys.maxsize
                return False
            # Searching a long text for marks costs as much as searching many short ones.
            self._times[key] += 1 + (record[key] is text) * len(text) // 100
            if self._times[key] > _TIMES_SCREENED:
                self._trusted.add(key)
                (self._scalars if key in self.telling else self.plain).add(key)
        return True


def report_labels(source: Source, document: Document) -> None:
    """Refuse an unlabelled record that plainly has labels, and warn of one that may have."""
    for key, value in [("text", document.text), *document.fields.items()]:
        is_plain = value is not document.text and _holds_labels(key, value)
        if is_plain and not (source.settings.format or source.settings.text_key):
            advice = "name it with --label-key, or " * (key != source.settings.label_key)
            advice += "give --format to read the text alone"
            raise source.error(f"{quoted(key)} holds labels in a shape that is not known: {advice}")
        if is_plain or _hints_at_labels(key, value, document.text):
            source.note(_MAY_BE_LABELS, quoted(key))


def watched(source: Source, documents: Iterator[Document]) -> Iterator[Document]:
    """The same documents. The first get the checks that are too slow to give to all."""
    return chain(map(partial(_watch, source), islice(documents, _RECORDS_WATCHED)), documents)


def _watch(source: Source, document: Document) -> Document:
    fields, text = document.fields, document.text
    if document.entities or not fields or source.settings.label_key or source.settings.only_labels:
        return document
    if document.labelled:
        for key in (key for key, value in fields.items() if _holds_labels(key, value)):
            source.note("record with no names, but with labels under another key", quoted(key))
    elif telling := _key_of_one_name(fields, text):
        source.note(_MAY_BE_LABELS, quoted(telling))
    return document


def _key_of_one_name(fields: Record, text: str) -> str | None:
    """Where a record that is itself a span has its label, or one that is a name has that name."""
    places = [fields[key] for key in fields if _OF_PLACES.fullmatch(key)]
    places = [place[0] if isinstance(place, list) and place else place for place in places]
    is_span = (
        sum(is_whole(place) and len(str(place)) <= len(str(len(text))) for place in places) > 1
    )
    for key, value in fields.items():
        is_name = isinstance(value, str) and len(value) > 1 and value in text
        if (is_span and _OF_LABELS.search(key)) or (is_name and OF_NAMES.search(key)):
            return None if NOT_GOLD.match(key) else key
    return None


def _may_hold_labels(key: str, value: object, text: str) -> bool:
    tags = re.split("[ ,]+", value) if isinstance(value, str) and "O" in value[:50] else value
    # Bare labels count too, and so do tags that are all O, for they say that there are no names.
    if isinstance(tags, list) and "O" in tags and all(str(tag).isupper() for tag in tags):
        return len(tags) > 1
    return _holds_labels(key, value) or _hints_at_labels(key, value, text)


def _holds_labels(key: object, value: Any) -> bool:
    if isinstance(value, str):
        is_listed = LISTS_LABELS.match(value) and OF_SPANS.search(str(key))
        return bool(is_listed or _TAG_STRING.fullmatch(value)) and not NOT_GOLD.match(str(key))
    if not isinstance(value, dict | list) or NOT_GOLD.match(str(key)):
        return False
    if isinstance(value, dict):
        if str(key).endswith("entities") and value.keys() & {*_OF_TWEETS, "annotations"}:
            return False
        if _is_span(value) or (OF_SPANS.search(str(key)) and _has_offsets(value)):
            return True
        return any(_holds_labels(*item) for item in value.items())
    kinds = [type(item) for item in value[:4]]
    if kinds[:3] in ([int, int, str], [str, int, int]) and OF_SPANS.search(str(key)):
        return True
    return _has_tags(value) or any(_holds_labels(key, item) for item in value[:_SAMPLE])


def _is_span(item: dict[str, Any]) -> bool:
    start, _, label, _ = span_keys(tuple(item))
    places = [item.get(key) for key in (start or "offset", "span", "offsets", "position", "range")]
    places = [place[0] if isinstance(place, list) and place else place for place in places]
    places = [place.get("start") if isinstance(place, dict) else place for place in places]
    return label is not None and any(type(p) is not float and is_whole(p) for p in places)


def _has_offsets(value: object) -> bool:
    """Whether these are spans by label, and perhaps by name: ``{"PER": {"Ada": [[0, 2]]}}``."""
    if isinstance(value, dict):
        return any(map(_has_offsets, value.values()))
    first = value[0] if isinstance(value, list) and value else None
    pairs = first.values() if isinstance(first, dict) else [first]
    return any(isinstance(pair, list) and [*map(type, pair)] == [int, int] for pair in pairs)


def _has_tags(items: list[Any]) -> bool:
    """Whether these are tags, or tokens that each have one: ``["Ada", "B-PER"]``."""
    rows = [[*item.values()] if isinstance(item, dict) else item for item in items[:200]]
    rows = [row if isinstance(row, list) else [row] for row in rows]
    tagged = [any(isinstance(cell, str) and _IS_TAG(cell) for cell in row) for row in rows]
    pairs = list(zip(tagged, rows, strict=True))
    return any(tagged) and len(rows) > 1 and all(tag or "O" in row for tag, row in pairs)


def _hints_at_labels(key: str, value: object, text: str) -> bool:
    """Whether this may be marked-up text, names without offsets, or spans of a strange shape."""
    if NOT_GOLD.match(key) or (isinstance(value, dict) and value.keys() & _OF_TWEETS):
        return False
    if isinstance(value, str):
        return ("<" in value or "[" in value) and find_mark(value) is not None
    if not isinstance(value, dict | list):
        return False
    is_class = re.fullmatch(CLASS, key) is not None
    if is_class and _has_offsets(value):
        return True
    if (is_class or OF_NAMES.search(key)) and any(
        len(each) > 1 and each in text for each in _strings(value)
    ):
        return True
    items = value[:_SAMPLE] if isinstance(value, list) else ()
    return any(isinstance(item, dict) and _may_be_span(item, text) for item in items)


def _may_be_span(item: dict[str, Any], text: str) -> bool:
    parts = [*item.items(), *(p for v in item.values() if isinstance(v, dict) for p in v.items())]
    numbers = [key for key, value in parts if type(value) is int and 0 <= value <= len(text)]
    words = {key: value for key, value in parts if isinstance(value, str) and key != "id"}
    if len(numbers) > 1 and any(re.search("(?i)start|begin|from|offset", key) for key in numbers):
        return any(word not in text for word in words.values())
    return any(map(OF_NAMES.search, words)) and any(word in text for word in words.values())


def _strings(value: object) -> Iterable[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in [*value, *value.values()] if isinstance(value, dict) else value[:_SAMPLE]:
            yield from _strings(item)
