"""spaCy's training pairs, ``(text, {"entities": [...]})``, as JSON or as a Python literal."""

import ast
import warnings
from collections.abc import Iterator
from typing import Any

from identifinder.document import Document
from identifinder.formats.io.content import Content
from identifinder.formats.io.json_values import from_literal
from identifinder.formats.io.source import Source
from identifinder.formats.records import hugging_face, jsonl
from identifinder.formats.records.json_fields import Record, shown


def claims(source: Source, record: Record) -> bool:
    return False  # A pair is the one record that is a list, and is sent here as such.


def document(source: Source, pair: Any) -> Document:
    if not isinstance(pair, list) or len(pair) != 2 or not isinstance(pair[1], dict | list):
        raise source.error(f'expected a record or a [text, {{"entities": ...}}], not {shown(pair)}')
    text, notes = pair
    record = (
        {**notes, "text": text} if isinstance(notes, dict) else {"text": text, "entities": notes}
    )
    entities = record.get("entities")
    if isinstance(entities, list) and entities and isinstance(entities[0], str | None):
        if "words" not in record:
            raise source.error('"entities" holds a tag for each token, which needs "words" too')
        return hugging_face.document(source, record)
    return jsonl.document(source, record)


def python_values(source: Source, content: Content) -> Iterator[Any]:
    """The items of ``TRAIN_DATA = [...]``. The file is parsed, and never run."""
    text = content.text()
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(text.lstrip(" \t")).body
    except SyntaxError as error:
        raise source.error(f"invalid Python literal: {error.msg}", error.lineno) from None
    except (ValueError, RecursionError, MemoryError):
        raise source.error("invalid Python literal") from None
    for statement in statements:
        value = statement.value if isinstance(statement, ast.Assign | ast.Expr) else None
        if not isinstance(value, ast.List):
            raise source.error("expected only lists of (text, annotations)", statement.lineno)
        for item in value.elts:
            source.line = item.lineno
            yield from_literal(source, item)
