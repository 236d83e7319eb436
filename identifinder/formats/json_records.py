"""Reading any JSON file, record by record."""

from collections.abc import Iterator
from typing import Any

import msgspec

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats import json_tools, json_values, limits, spacy_pairs
from identifinder.formats.detection import PYTHON_PAIRS
from identifinder.formats.jsonl import SPAN_KEYS
from identifinder.formats.source import Source

# A record with none of these keys, and a "text", is simply text to tag.
_TELLING_KEYS = frozenset({*SPAN_KEYS, "tokens", "words", "sentences", "answer", "annotation_id"})


def read(source: Source) -> Iterator[Document]:
    if PYTHON_PAIRS.match(source.head):
        values = spacy_pairs.python_values(source)
    elif json_values.is_json_lines(source):
        return _read_lines(source)
    else:
        values = json_values.spread_values(source)
    return (document for value in values for document in json_tools.documents(source, value))


def _read_lines(source: Source) -> Iterator[Document]:
    settings = source.settings
    text_key, id_key = settings.text_key or "text", settings.id_key or "id"
    telling = _TELLING_KEYS.union(filter(None, [settings.label_key]))
    is_plain = telling.isdisjoint
    decode = msgspec.json.Decoder().decode
    shallow = 2 * limits.JSON_DEPTH
    for number, line in enumerate(source.lines(), 1):
        source.line = number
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
            if (
                type(record) is dict
                and type(record.get(text_key)) is str
                and (is_plain(record) or _has_only_classes(record, telling))
            ):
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
            yield from json_tools.documents(source, record)


def _has_only_classes(record: dict[str, Any], telling: frozenset[str]) -> bool:
    """Whether the telling keys are only the label or the counts of a whole text."""
    for key in telling.intersection(record):
        if type(record[key]) is list or key not in ("label", "tokens", "words", "sentences"):
            return False
    return True
