"""CSV and TSV. A cell that does not change keeps its quoting, and a row its line ending."""

import csv
from collections.abc import Iterator, Sequence

from identifinder.formats.columns import token_table
from identifinder.formats.columns.layout import usual_width
from identifinder.formats.columns.table_shape import (
    Dialect,
    Shape,
    find_shape,
    parse_rows,
    prose_columns,
)
from identifinder.formats.io import limits
from identifinder.formats.io.content import Content
from identifinder.formats.io.source import Source
from identifinder.formats.records.json_fields import is_whole, span_keys
from identifinder.redaction.files.job import FormatError, Job, Pieces
from identifinder.redaction.finding.finder import COPIES_ONLY, SEARCHED
from identifinder.redaction.records import Record


def rewrite(job: Job, source: Source, content: Content) -> Pieces:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    content.take_lines(2, limits.RECORD_BYTES)
    shape = find_shape(source, content)
    ways = column_ways(job, source, shape)
    job.fields.check_met(shape.header or ())
    for redacted in job.redacted(_records(source, content, shape, ways)):
        cells, raw = redacted.record.texts, redacted.record.payload
        yield raw if redacted.texts == cells else _row(raw, cells, redacted.texts, shape.dialect)


def column_ways(job: Job, source: Source, shape: Shape) -> list[int]:
    names = [name.strip() for name in shape.header or [""] * usual_width(shape.sample)]
    keys = span_keys(tuple(names))[:3]
    has_spans = None not in keys and any(
        is_whole(cell) for row in shape.sample for cell in row[names.index(str(keys[0])) :][:1]
    )
    if has_spans or token_table.find_layout(source, shape, None, None, None):
        raise FormatError(
            "a table with a token or a span in each row cannot be redacted in place: "
            "use --to jsonl or --to conll"
        )
    return job.fields.ways(names, prose_columns(shape.sample, len(names)))


def row_ways(ways: list[int], cells: Sequence[str], line: int, shape: Shape) -> list[int]:
    """Titles above the header are searched, and so is a ragged row, whose cells may have slid."""
    if line == shape.header_line:
        return [COPIES_ONLY] * len(cells)
    return ways if len(cells) == len(ways) and line > shape.header_line else [SEARCHED] * len(cells)


def _records(source: Source, content: Content, shape: Shape, ways: list[int]) -> Iterator[Record]:
    held: list[str] = []
    for line, row in parse_rows(content.lines(keep_ends=True), shape.dialect, held):
        raw = "".join(held)
        if isinstance(row, csv.Error):
            cause = f"a quote mark or line break in this row is out of place ({row})"
            source.reject(source.error(cause, line))
            continue
        yield Record(row, row_ways(ways, row, line, shape), (source.name, line), raw)


def _row(raw: str, old: Sequence[str], new: Sequence[str], dialect: Dialect) -> str:
    pieces, position = [], 0
    for before, cell in zip(old, new, strict=True):
        start = position
        while dialect.spaced and raw[position : position + 1] == " ":
            position += 1
        in_quotes = '"' + before.replace('"', '""') + '"'
        was_quoted = dialect.has_quotes and raw.startswith(in_quotes, position)
        if not dialect.has_quotes:
            written = cell
        elif was_quoted or (dialect.delimiter in cell and dialect.delimiter not in before):
            written = '"' + cell.replace('"', '""') + '"'
        else:
            written = cell
        indent = raw[start:position]
        position += len(before) + (2 + before.count('"')) * was_quoted + 1
        pieces.append(indent + written)
    return dialect.delimiter.join(pieces) + raw[len(raw.rstrip("\r\n")) :]
