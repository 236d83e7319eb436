"""Reading CSV and TSV: a text a row, a span a row, or a token a row."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, groupby

from msgspec.structs import replace

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.columns import token_table
from identifinder.formats.columns.layout import usual_width
from identifinder.formats.columns.table_shape import (
    TAG_NAMES,
    TOKEN_NAMES,
    Shape,
    find_column,
    find_shape,
    parse_rows,
    plain_name,
    prose_columns,
    recognises,
)
from identifinder.formats.io import limits
from identifinder.formats.io.content import Content
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.json_values import parse_list_cell
from identifinder.formats.io.source import Source
from identifinder.formats.records import json_tools
from identifinder.formats.records.json_fields import TEXT_NAMES, Record

__all__ = ["read", "recognises"]

_LIST_NAMES = frozenset({*TOKEN_NAMES, *TAG_NAMES, "entities", "spans", "annotations"})
_SPAN_NAMES = (("start", "start_offset"), ("end", "end_offset"), ("label", "type", "tag"))


def read(source: Source, content: Content) -> Iterator[Document]:
    # The module's own limit is 128 KiB a cell, and can be raised only for the whole process.
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    shape = find_shape(source, content)
    names = _column_names(shape)
    chosen = [
        _chosen_column(source, names, key)
        for key in (source.settings.text_key, source.settings.label_key, source.settings.id_key)
    ]
    rows = _rows(source, content, shape)
    if layout := token_table.find_layout(source, shape, *chosen):
        return token_table.read(source, rows, layout, shape.dialect.delimiter)
    text, spans, id = chosen
    text = _text_column(source, shape, names) if text is None else text
    id = find_column(names, ["id"]) if id is None else id
    start, end, label = (find_column(names, choices) for choices in _SPAN_NAMES)
    span_columns = []
    if start is not None and end is not None:
        label, spans = label if spans is None else spans, None
        span_columns = [] if label is None else [start, end, label]
        _refuse_names_alone(source, shape, text, start, end)
    used = [index for index in (text, spans, id, *span_columns) if index is not None]
    if twice := [index for index in used if used.count(index) > 1]:
        raise source.error(f"the column {quoted(names[twice[0]])} cannot hold two things")
    keys = _record_keys(names, {text: "text", spans: "entities", id: "id"})
    records = _records(source, shape, rows, keys)
    if span_columns:
        records = _joined_spans(source, records, [keys[index] for index in span_columns])
    source.settings = replace(source.settings, text_key=None, label_key=None, id_key=None)
    return chain.from_iterable(json_tools.documents(source, record) for record in records)


def _column_names(shape: Shape) -> list[str]:
    header = shape.header or [""] * usual_width(shape.sample)
    names: list[str] = []
    for number, cell in enumerate(header, 1):
        name = cell.strip()
        names.append(name if name and name not in names else f"{name or 'column'} {number}")
    return names


def _chosen_column(source: Source, names: list[str], key: str | None) -> int | None:
    if key is None:
        return None
    if key in names:
        return names.index(key)
    if re.fullmatch("[0-9]{1,6}", key) and 1 <= int(key) <= len(names):
        return int(key) - 1
    if (index := find_column(names, [plain_name(key)])) is None:
        raise source.error(f"there is no column {key!r}; there are {_listed(names)}")
    return index


def _text_column(source: Source, shape: Shape, names: list[str]) -> int:
    if (index := find_column(names, (*TEXT_NAMES, *TOKEN_NAMES))) is not None:
        return index
    candidates = [0] if len(names) == 1 else prose_columns(shape.sample, len(names))
    if len(candidates) != 1:
        cause = f"cannot tell which of {_listed(names)} holds the text: say so with --text-column"
        raise source.error(cause, shape.header_line)
    source.note("table with no column called text", f"read {quoted(names[candidates[0]])}")
    return candidates[0]


def _refuse_names_alone(source: Source, shape: Shape, text: int, start: int, end: int) -> None:
    """The table that we write has each name in its text column, and not the name's document."""
    for row in shape.sample:
        offsets = f"{row[start]} {row[end]}" if len(row) > max(text, start, end) else ""
        if re.fullmatch(r"[1-9][0-9]{0,11} [0-9]{1,12}", offsets) and (
            len(row[text]) == int(row[end]) - int(row[start])
        ):
            cause = "the table lists names without their documents, so it cannot be read back"
            raise source.error(f"{cause}: use JSONL for that", shape.header_line)


def _record_keys(names: list[str], roles: dict[int | None, str]) -> list[str]:
    taken = {key for index, key in roles.items() if index is not None}
    return [
        roles.get(index) or (f"input_{name}" if name in taken else name)
        for index, name in enumerate(names)
    ]


def _rows(source: Source, content: Content, shape: Shape) -> Iterator[tuple[int, list[str]]]:
    """The rows below the header. A blank one has no cells."""
    for line, row in parse_rows(content.lines(keep_ends=True), shape.dialect):
        if isinstance(row, csv.Error):
            cause = f"a quote mark or line break in this row is out of place ({row})"
            source.reject(source.error(cause, line))
        elif not "".join(row).strip():
            yield line, []
        elif line < shape.header_line:
            source.note("line above the header passed over", quoted(" ".join(row).strip()), line)
        elif row != shape.header:
            yield line, row
        elif line > shape.header_line:
            source.note("repeated header passed over", line=line)


def _records(
    source: Source, shape: Shape, rows: Iterator[tuple[int, list[str]]], keys: list[str]
) -> Iterator[Record]:
    width = len(keys)
    unnamed = [key for key in keys if re.fullmatch(r"column \d+", key)]
    lists = [key for key in keys if plain_name(key) in _LIST_NAMES]
    holds_tokens = any(
        re.match(r"""\[["']""", row[keys.index("text")])
        for row in shape.sample[:1]
        if len(row) == width
    )
    for source.line, row in rows:
        if not row:
            continue
        if width == 1:  # With one column there is no delimiter, only commas in the text.
            row = [(shape.dialect.delimiter + " " * shape.dialect.spaced).join(row)]
        try:
            if len(row) != width:
                row = _refitted(source, row, keys)
            record: Record = dict(zip(keys, row, strict=True))
            for key in (*lists, "text") if holds_tokens else lists:
                record[key] = parse_list_cell(source, record[key])
        except InputError as error:
            source.reject(error)
            continue
        for key in (*unnamed, "entities"):
            if record.get(key) == "":
                del record[key]
        yield record


def _refitted(source: Source, row: list[str], keys: list[str]) -> list[str]:
    counts = f"the row has {len(row)} cells and the header {len(keys)}"
    if "".join(row[len(keys) :]).strip():
        raise source.error(f"{counts}: a cell that holds the delimiter must be in quotes")
    if len(row) <= keys.index("text"):
        raise source.error(f"{counts}, so its text is missing")
    if len(row) < len(keys):
        source.note("row with too few cells, filled with empty ones")
    return (row + [""] * len(keys))[: len(keys)]


def _joined_spans(source: Source, records: Iterator[Record], keys: list[str]) -> Iterator[Record]:
    """Join neighbouring rows about one text, each of which gives a span's start, end and label."""
    numbered = ((source.line, record) for record in records)
    for _, group in groupby(numbered, lambda row: (row[1].get("id"), row[1]["text"])):
        lines, rows = zip(*group, strict=True)
        spans = [[str(row.get(key, "")).strip() for key in keys] for row in rows]
        spans = [span for span in spans if any(span)]
        following, source.line = source.line, lines[0]
        if not all((start + end).isdigit() for start, end, _ in spans):
            yield from rows  # These are dates or times, say.
        else:
            yield {key: rows[0][key] for key in rows[0] if key not in keys} | {"entities": spans}
        source.line = following


def _listed(names: Sequence[str]) -> str:
    return ", ".join(quoted(name, 30) for name in names[:12])
