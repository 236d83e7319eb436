"""Writing CSV or TSV with one entity a row, or one document."""

import csv
import io
import pickle
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import Any

from msgspec.structs import astuple

from identifinder.document import Document
from identifinder.formats.io.json_values import dump_json
from identifinder.formats.io.output import Output, with_fields

_BATCH_ROWS = 1_000
_COLUMNS = ("id", "start", "end", "label", "text", "confidence")
# The key of the column "value", since without values a field of the input may have that name.
_VALUE = None
# What a spreadsheet would run. A signed number is safe, and should stay a number.
_FORMULA = re.compile(r"(?![-+][0-9]+(\.[0-9]+)?\Z)(\s*[-=+@＝＋－＠]|[\t\r])")


def render(documents: Iterable[Document], output: Output) -> Iterator[str]:
    table = rows(documents) if output.settings.row_per == "name" else _document_rows(documents)
    while batch := list(islice(table, _BATCH_ROWS)):
        yield table_rows(batch, output.format)


def rows(documents: Iterable[Document]) -> Iterator[list[Any]]:
    """The header must name every field, so the rows wait in a scratch file until all are known."""
    columns: dict[str | None, None] = dict.fromkeys([*_COLUMNS, _VALUE])
    count, any_confidence, any_value = 0, False, False
    with SpooledTemporaryFile(2**24) as spool:
        for number, document in enumerate(documents, 1):
            shared = with_fields(dict.fromkeys(_COLUMNS, ""), document.fields)
            shared["id"] = number if document.id is None else document.id
            columns.update(dict.fromkeys(shared))
            if names := list(map(astuple, document.entities)):
                any_confidence |= any(row[-2] is not None for row in names)
                any_value |= any(row[-1] is not None for row in names)
                pickle.dump((shared, names), spool)
                count += 1
        if not any_confidence:
            del columns["confidence"]
        if not any_value:
            del columns[_VALUE]
        header: dict[str, Any] = {}
        for name in columns:
            with_fields(header, {"value" if name is _VALUE else name: ""})
        yield list(header)
        spool.seek(0)
        for _ in range(count):
            shared, names = pickle.load(spool)
            for name in names:
                shared.update(zip((*_COLUMNS[1:], _VALUE), name, strict=True))
                yield list(map(shared.get, columns))


def _document_rows(documents: Iterable[Document]) -> Iterator[list[Any]]:
    """With JSONL's keys as columns."""
    columns, count = dict.fromkeys(["id", "text"]), 0
    with SpooledTemporaryFile(2**24) as spool:
        for document in documents:
            record = document.to_dict()
            if _FORMULA.match(document.text):  # Its cell will begin with an apostrophe.
                for entity in record.get("entities", ()):
                    entity.update(start=entity["start"] + 1, end=entity["end"] + 1)
                for key in ("tokens", "sentences", "unlabelled_spans"):
                    if spans := getattr(document, key):
                        record[key] = [[start + 1, end + 1] for start, end in spans]
            columns.update(dict.fromkeys(record))
            pickle.dump(record, spool)
            count += 1
        yield list(columns)
        spool.seek(0)
        for _ in range(count):
            yield list(map(pickle.load(spool).get, columns))


def table_rows(rows: Iterable[Iterable[object]], format: str) -> str:
    """As CSV or TSV, in which a spreadsheet finds nothing to run."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if format == "tsv" else ",")
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: Any) -> object:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return dump_json(value).decode() if isinstance(value, dict | list) else value
