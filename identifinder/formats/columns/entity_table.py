"""Writing CSV or TSV with one entity a row."""

import csv
import io
import pickle
import re
from collections.abc import Iterable, Iterator
from tempfile import SpooledTemporaryFile
from typing import Any

from identifinder.document import Document
from identifinder.formats.io.json_values import dump_json
from identifinder.formats.io.output import Output, with_fields

_COLUMNS = ("id", "start", "end", "label", "text", "confidence")
# What a spreadsheet would run. A signed number is safe, and should stay a number.
_FORMULA = re.compile(r"(?![-+][0-9]+(\.[0-9]+)?\Z)(\s*[-=+@＝＋－＠]|[\t\r])")


def render(documents: Iterable[Document], output: Output) -> Iterator[str]:
    """The header must name every field, so the rows wait in a scratch file until all are known."""
    delimiter = "\t" if output.format == "tsv" else ","
    columns = dict.fromkeys(_COLUMNS)
    count, any_confidence = 0, False
    with SpooledTemporaryFile(2**24) as spool:
        for number, document in enumerate(documents, 1):
            shared = with_fields(dict.fromkeys(_COLUMNS, ""), document.fields)
            shared["id"] = number if document.id is None else document.id
            columns |= dict.fromkeys(shared)
            if rows := [(e.start, e.end, e.label, e.text, e.confidence) for e in document.entities]:
                any_confidence |= any(row[-1] is not None for row in rows)
                pickle.dump(({key: _cell(value) for key, value in shared.items()}, rows), spool)
                count += 1
        if not any_confidence:
            del columns["confidence"]
        yield _lines([map(_cell, columns)], delimiter)
        spool.seek(0)
        for _ in range(count):
            shared, rows = pickle.load(spool)
            filled = (
                shared | dict(zip(_COLUMNS[1:], map(_cell, row), strict=True)) for row in rows
            )
            yield _lines((map(row.get, columns) for row in filled), delimiter)


def _cell(value: Any) -> object:
    if isinstance(value, str):
        return f"'{value}" if _FORMULA.match(value) else value
    return dump_json(value).decode() if isinstance(value, dict | list) else value


def _lines(rows: Iterable[Iterable[object]], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()
