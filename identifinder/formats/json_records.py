"""Reading any JSON file: each record goes to the reader of the tool that wrote it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import msgspec

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats import json_values, jsonl, limits
from identifinder.formats.findings import quoted
from identifinder.formats.source import Source

# A record with none of these keys, and a "text", is simply text to tag.
_TELLING_KEYS = frozenset(
    {"entities", "ents", "spans", "label", "labels", "annotations", "tokens", "words", "answer"}
)


def read(source: Source) -> Iterator[Document]:
    records = _Records(source)
    if json_values.is_json_lines(source):
        return _read_lines(source, records)
    return (each for value in json_values.spread_values(source) for each in records.read(value))


def _read_lines(source: Source, records: "_Records") -> Iterator[Document]:
    settings = source.settings
    text_key, id_key = settings.text_key or "text", settings.id_key or "id"
    is_plain = _TELLING_KEYS.union(filter(None, [settings.label_key])).isdisjoint
    decode = msgspec.json.Decoder().decode
    shallow = 2 * limits.JSON_DEPTH
    for source.line, line in enumerate(source.lines(), 1):
        try:
            try:
                record = decode(line)
            except (ValueError, RecursionError):
                if not line.strip("\ufeff\x1a").strip():
                    continue
                record = json_values.parse_json(source, line)
            may_be_deep = len(line) > shallow
            del line
            # Tagging a large file spends its time here, so this case takes no further calls.
            if type(record) is dict and type(record.get(text_key)) is str and is_plain(record):
                id = record.get(id_key)
                if type(id) is str or type(id) is int or (id is None and not settings.id_key):
                    text = record.pop(text_key)
                    record.pop(id_key, None)
                    if record and may_be_deep:
                        json_values.check_depth(source, record)
                    yield Document(text, [], id, None, None, record, False)
                    continue
            if may_be_deep:
                json_values.check_depth(source, record)
        except InputError as error:
            source.reject(error)
        else:
            yield from records.read(record)


class _Records:
    def __init__(self, source: Source) -> None:
        self._source = source

    def read(self, value: Any) -> Iterator[Document]:
        try:
            if not isinstance(value, dict):
                raise self._source.error(f"expected a JSON object, not {quoted(value)}")
            yield jsonl.document(self._source, value)
        except InputError as error:
            self._source.reject(error)
