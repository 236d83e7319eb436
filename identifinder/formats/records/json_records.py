"""Reading any JSON file, record by record."""

import re
from collections.abc import Iterator

import msgspec

from identifinder.document import Document, Entity
from identifinder.errors import InputError
from identifinder.formats.io import json_values, limits
from identifinder.formats.io.content import Content
from identifinder.formats.io.source import Source
from identifinder.formats.records import json_tools
from identifinder.formats.records.json_fields import Record
from identifinder.formats.records.leftovers import Screen, watched
from identifinder.formats.spans import policy as spans

_STRING = r'"(?:[^"\\\n]|\\.)*+"'
_JSON = re.compile(
    rf"""[\s\[]*+\{{\s*(?:{_STRING}|'\w+')\s*:"""  # An object, perhaps inside arrays.
    rf"|\s*(?:\[\s*){{1,2}}{_STRING}\s*,\s*(?:\{{|\[\s*[\[\]])"  # spaCy's pairs.
    rf"|\s*\[\s*(?:{_STRING}\s*,\s*)*+{_STRING}\s*\]\s*$"  # An array of texts.
    r"|\s*(?:\[\s*\]|\{\s*\})\s*$|\s*\[{50}"
)
_JSON_LINE = re.compile(rf"\{{\s*{_STRING}\s*:.*\}}\s*")
_PYTHON_PAIRS = re.compile(
    r"""\s*(?:#.*\s+)*+(?:\w+\s*=\s*)?\[\s*\(\s*["'].*["']\s*,\s*\{\s*["']"""
)
_SCRIPT_COMMENTS = re.compile(r"\A(?:\s*(?://.*|/\*.*\*/))+")
_LIST, _ITEM = re.compile(r'(?:"(\w++)"\s*+:\s*+)?\[([^\[\]{]*+)\]'), re.compile(r'"([^",]*)"')

_ENTITIES = list[Entity]
_CONTAINERS = frozenset({dict, list})


def recognises(source: Source, content: Content) -> bool:
    head = content.head
    if _JSON.match(_SCRIPT_COMMENTS.sub("", head, count=1)) or _PYTHON_PAIRS.match(head):
        return True
    return content.has_mostly(_JSON_LINE.fullmatch) and not head.lstrip().startswith(("```", "<"))


def read(source: Source, content: Content) -> Iterator[Document]:
    return watched(source, _read(source, content))


def _read(source: Source, content: Content) -> Iterator[Document]:
    lists = ((key, _ITEM.findall(items)) for key, items in _LIST.findall(content.head))
    json_tools.learn_outside_tag(source, lists)
    if _PYTHON_PAIRS.match(content.head):
        from identifinder.formats.records import spacy_pairs

        values = spacy_pairs.python_values(source, content)
    elif json_values.is_json_lines(content):
        return _read_lines(source, content)
    else:
        values = json_values.spread_values(source, content)
    return (document for value in values for document in json_tools.documents(source, value))


def _read_lines(source: Source, content: Content) -> Iterator[Document]:
    """Tagging a large file spends its time in this loop, so plain records never leave it."""
    settings = source.settings
    text_key, id_key = settings.text_key or "text", settings.id_key or "id"
    id_types = (str, int) if settings.id_key else (str, int, type(None))
    screen = Screen(source)
    telling = screen.telling
    is_plain = screen.plain.issuperset
    decode = msgspec.json.Decoder().decode
    depth = limits.NESTING
    source.line = 0
    for line in content.utf8_lines():
        source.line += 1
        try:
            try:
                record = decode(line)
            except (ValueError, RecursionError):
                line = content.as_text(line)
                if not line.strip("\ufeff\x1a").strip():
                    continue
                record = json_values.parse_json(source, line)
            if len(line) > 2 * depth and not _is_flat(record) and _brackets(line) > depth:
                json_values.check_depth(source, record)
        except InputError as error:
            source.reject(error)
            continue
        del line  # It may be huge.
        if (
            type(record) is dict
            and type(text := record.get(text_key)) is str
            and type(id := record.get(id_key)) in id_types
        ):
            unlabelled = is_plain(record) or screen.passes(record, text)
            entities = [] if unlabelled else _sound_entities(source, record, text, telling)
            if entities is not None:
                del record[text_key]
                record.pop(id_key, None)
                yield Document(text, entities, id, None, None, record, not unlabelled)
                continue
        yield from json_tools.documents(source, record)


def _is_flat(record: object) -> bool:
    return type(record) is dict and _CONTAINERS.isdisjoint(map(type, record.values()))


def _brackets(line: str | bytes) -> int:
    if isinstance(line, str):
        return line.count("[") + line.count("{")
    return line.count(b"[") + line.count(b"{")


def _sound_entities(
    source: Source, record: Record, text: str, telling: frozenset[str]
) -> list[Entity] | None:
    """Take out the record's entities, if they are as we write them and need no repair."""
    settings = source.settings
    if settings.label_key or settings.only_labels or settings.offsets:
        return None
    if len(telling.intersection(record)) > 1 or settings.format not in (None, "jsonl"):
        return None
    try:
        entities = msgspec.convert(record.get("entities"), _ENTITIES)
    except (msgspec.ValidationError, UnicodeError):
        return None
    if not spans.are_sound(text, entities):
        return None
    del record["entities"]
    source.entity_lines = [source.line] * len(entities)
    return entities
