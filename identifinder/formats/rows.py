"""Rows that are already values: from a program, a data frame or a Parquet file."""

import json
import math
from collections.abc import Iterator, Mapping
from itertools import chain, islice
from typing import Any

from identifinder.document import Document
from identifinder.formats.columns import table
from identifinder.formats.io.json_values import too_deep
from identifinder.formats.io.source import Source
from identifinder.formats.records import json_tools

_SAMPLE_ROWS = 1_000
_SCALARS = frozenset({str, int, bool, type(None)})
# A table has every column in every row. In these, a null means that the row lacks it.
_OPTIONAL = ("tokens", "sentences", "pos", "annotated_classes", "unlabelled_spans")


def read(
    source: Source, rows: Any, metadata: Mapping[bytes, bytes] | None = None
) -> Iterator[Document]:
    """``source.line`` counts the rows from 1. ``metadata`` is that of an Arrow schema."""
    names = _tag_names(source, rows, metadata)
    if hasattr(type(rows), "columns"):
        from identifinder.support.frames import rows_in

        rows = rows_in(rows)
    records = (_record(source, number, row, names) for number, row in enumerate(rows, 1))
    sample = list(islice(records, _SAMPLE_ROWS))
    numbered = enumerate(chain(sample, records), 1)
    if sample and all(isinstance(row, dict) for row in sample) and table.needs_columns(sample):
        header = list(dict.fromkeys(chain.from_iterable(sample)))
        cells = ((line, [table.as_cell(row.get(key)) for key in header]) for line, row in numbered)
        return table.read_cells(source, cells, header)
    cells_of_rows = (cell for row in sample if isinstance(row, dict) for cell in row.items())
    lists = ((key, [*map(str, value)]) for key, value in cells_of_rows if isinstance(value, list))
    json_tools.learn_outside_tag(source, lists)

    def placed() -> Iterator[Any]:
        for source.line, record in numbered:
            yield record

    return json_tools.documents_of_rows(source, placed())


def _record(source: Source, number: int, row: Any, names: Mapping[str, list[str]]) -> Any:
    """A copy of the row in JSON's types, since readers take a record apart."""
    try:
        record = _plain(row)
    except RecursionError:
        raise too_deep(source, number) from None
    if isinstance(record, dict):
        for key in record.keys() & {*_OPTIONAL, "text", source.settings.text_key}:
            if record[key] is None and key in _OPTIONAL:
                del record[key]
            elif record[key] is None:
                record[key] = ""
        for key in names.keys() & record.keys():
            record[key] = _named(record[key], names[key])
    return record


def _plain(value: Any) -> Any:
    if type(value) in _SCALARS or isinstance(value, Document):
        return value
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if hasattr(value, "tolist"):
        return _plain(value.tolist())
    if type(value).__name__ in ("NAType", "NaTType") or (
        type(value) is float and math.isnan(value)
    ):
        return None
    return value.isoformat() if hasattr(value, "isoformat") else value


def _named(tags: Any, names: list[str]) -> Any:
    if isinstance(tags, list):
        return [_named(tag, names) for tag in tags]
    return names[tags] if type(tags) is int and 0 <= tags < len(names) else tags


def _tag_names(source: Source, rows: Any, metadata: Any) -> dict[str, list[str]]:
    """What the integers in each column of lists stand for, where Hugging Face has said so."""
    if hasattr(type(rows), "features"):  # It is a Dataset.
        features = rows.features.to_dict() if rows.features else {}
    else:
        if hasattr(type(rows), "schema"):
            metadata = getattr(rows.schema, "metadata", None)
        try:
            features = dict(json.loads(metadata[b"huggingface"])["info"]["features"])
        except (TypeError, KeyError, ValueError, RecursionError):
            return {}
    found = {}
    for column, feature in features.items():
        inner = feature
        while inner and (
            isinstance(inner, list) or (isinstance(inner, dict) and "feature" in inner)
        ):
            inner = inner[0] if isinstance(inner, list) else inner["feature"]
        if (
            inner is not feature
            and isinstance(inner, dict)
            and isinstance(inner.get("names"), list)
        ):
            found[column] = list(map(str, inner["names"]))
    return {} if source.settings.id_labels else found
