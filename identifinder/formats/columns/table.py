"""Reading CSV and TSV: a text a row, a span a row, or a token a row."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

from msgspec.structs import replace

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.columns import token_table
from identifinder.formats.columns.layout import usual_width
from identifinder.formats.columns.table_shape import (
    TAG_NAMES,
    TOKEN_NAMES,
    Dialect,
    Shape,
    find_column,
    find_shape,
    names_content,
    names_tokens_and_tags,
    parse_rows,
    plain_name,
    prose_columns,
    recognises,
    shape_of,
)
from identifinder.formats.io import limits
from identifinder.formats.io.content import Content
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.json_values import parse_list_cell
from identifinder.formats.io.paths import suffix_of
from identifinder.formats.io.source import Source
from identifinder.formats.records import json_tools
from identifinder.formats.records.json_fields import (
    LISTS_LABELS,
    TEXT_NAMES,
    Record,
    as_offset,
    is_whole,
    span_keys,
)

__all__ = ["read", "recognises"]

_OUR_LISTS = ("entities", "tokens", "sentences", "pos", "annotated_classes", "unlabelled_spans")
_LIST_NAMES = frozenset({*TOKEN_NAMES, *TAG_NAMES, "spans", "annotations", *_OUR_LISTS})
_NO_VALUE = ("NaN", "nan", "NA", "N/A", "<NA>", "null", "NULL", "None")
_SAMPLE_ROWS = 1_000
_LONGEST_HEADER = 2**24

Rows = Iterator[tuple[int, list[str]]]  # Each with its line.


class NoTextError(InputError):
    """A table that holds no documents, which a workbook may have beside one that does."""


def read(source: Source, content: Content) -> Iterator[Document]:
    # The module's own limit is 128 KiB a cell, and can be raised only for the whole process.
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES))
    content.take_lines(2, _LONGEST_HEADER)
    shape = find_shape(source, content)
    rows = _sound_rows(source, content, shape.dialect)
    return _documents(source, shape, rows)


def read_cells(
    source: Source, rows: Rows, header: list[str] | None = None, *, may_guess: bool = True
) -> Iterator[Document]:
    """Read a table that is already in cells. Its header, if not given, is looked for."""
    runs = groupby(rows, lambda row: bool("".join(row[1]).strip()))
    rows = chain.from_iterable(run if is_filled else islice(run, 1) for is_filled, run in runs)
    sample = list(islice(rows, _SAMPLE_ROWS))
    width = max((len(row) for _, row in sample), default=0)

    def padded(rows: Iterable[tuple[int, list[str]]]) -> Rows:
        for line, row in rows:  # A sheet's row ends at its last filled cell.
            yield line, row + [""] * (width - len(row))

    shape = shape_of(source, Dialect(""), list(padded(sample)), header)
    if not shape.sample:
        return iter(())
    if not (may_guess or names_content(source, shape.header or [])):
        raise NoTextError("no column is named as text")
    return _documents(source, shape, padded(chain(sample, rows)))


def needs_columns(records: Sequence[Record]) -> bool:
    """Whether these make sense only as a table: a span or a token a row, or lists in strings."""
    names = list(records[0])
    values = [value for record in records for value in record.values()]
    if any(isinstance(value, dict | list) for value in values):
        return False
    lists = [name for name in names if plain_name(name) in _LIST_NAMES]
    return (
        None not in _span_columns(names)
        or names_tokens_and_tags(names)
        or any(str(record.get(name))[:1] == "[" for record in records for name in lists)
    )


def as_cell(value: object) -> str:
    """A value as a CSV file would have it."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _documents(source: Source, shape: Shape, rows: Rows) -> Iterator[Document]:
    names, settings = _column_names(shape), source.settings
    chosen = [
        _chosen_column(source, names, key)
        for key in (settings.text_key, settings.label_key, settings.id_key)
    ]
    rows = _below_header(source, shape, rows)
    if layout := token_table.find_layout(source, shape, *chosen):
        return token_table.read(source, shape, rows, layout)
    text, spans, id = chosen
    text = _text_column(source, shape, names) if text is None else text
    id = find_column(names, ["id"]) if id is None else id
    start, end, label = _span_columns(names)
    span_columns = []
    if start is not None and end is not None:
        label, spans = label if spans is None else spans, None
        _refuse_names_alone(source, shape, text, start, end)
        if not _are_offsets(shape.sample, start, end):
            # They are dates or times, say.
            if label is not None and not any(
                re.search(r"\d[-/:]\d", "".join(row[start:][:1])) for row in shape.sample
            ):
                source.note("table whose start and end are not whole numbers, read as unlabelled")
        elif label is None:
            source.note("table with offsets but no column of labels; see --label-column")
        else:
            span_columns = [start, end, label]
    used = [index for index in (text, spans, id, *span_columns) if index is not None]
    if twice := [index for index in used if used.count(index) > 1]:
        raise source.error(f"the column {quoted(names[twice[0]])} cannot hold two things")
    keys = _record_keys(names, {text: "text", spans: "entities", id: "id"})
    records = _records(source, shape, rows, keys)
    if span_columns:
        records = _joined_spans(source, records, [keys[index] for index in span_columns])
    text_key = settings.text_key and "text"
    source.settings = replace(settings, text_key=text_key, label_key=None, id_key=None)
    return json_tools.documents_of_rows(source, records)


def _span_columns(names: list[str]) -> list[int | None]:
    # A column called "entity" is as likely to hold the name as its label.
    keys = span_keys(tuple(name for name in names if plain_name(name) != "entity"))
    return [None if key is None else names.index(key) for key in keys[:3]]


def _are_offsets(sample: list[list[str]], *columns: int) -> bool:
    cells = [_filled(row[index]) for row in sample for index in columns if index < len(row)]
    # A slip such as 3x still shows a column of offsets, and 9h or 5pm does not.
    whole = [is_whole(re.sub(r"(?<=\d)[a-gi-z]$", "", cell)) for cell in cells if cell]
    return 2 * sum(whole) >= len(whole)


def _filled(cell: str) -> str:
    return "" if (cell := cell.strip()) in _NO_VALUE else cell


def _column_names(shape: Shape) -> list[str]:
    header = shape.header or [""] * usual_width(shape.sample)
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = cell.strip()
        while not name or name in names:
            name = f"{name or 'column'} {number}"
        names[name] = None
    return list(names)


def _chosen_column(source: Source, names: list[str], key: str | None) -> int | None:
    if key is None:
        return None
    if key in names:
        return names.index(key)
    if re.fullmatch("[0-9]{1,6}", key) and 1 <= int(key) <= len(names):
        return int(key) - 1
    if (index := find_column(names, [plain_name(key)])) is None:
        raise NoTextError(f"there is no column {key!r}; there are {_listed(names)}", source.name, 1)
    return index


def _text_column(source: Source, shape: Shape, names: list[str]) -> int:
    if (index := find_column(names, (*TEXT_NAMES, *TOKEN_NAMES))) is not None:
        return index
    candidates = [0] if len(names) == 1 else prose_columns(shape.sample, len(names))
    if len(candidates) != 1:
        cause = f"cannot tell which of {_listed(names)} holds the text: say so with --text-column"
        raise NoTextError(cause, source.name, shape.header_line or 1)
    source.note("table with no column called text", f"read {quoted(names[candidates[0]])}")
    return candidates[0]


def _refuse_names_alone(source: Source, shape: Shape, text: int, start: int, end: int) -> None:
    """The table that we write has each name in its text column, and not the name's document."""
    for row in shape.sample:
        if len(row) <= max(text, start, end) or not (is_whole(row[start]) and is_whole(row[end])):
            continue
        first, last = (as_offset(source, row[index], row) for index in (start, end))
        if first and len(row[text]) == last - first:
            cause = "the table lists names without their documents, so it cannot be read back"
            raise NoTextError(
                f"{cause}: write it with --row-per document", source.name, shape.header_line or 1
            )


def _record_keys(names: list[str], roles: dict[int | None, str]) -> list[str]:
    taken = {key for index, key in roles.items() if index is not None}
    return [
        roles.get(index) or (f"input_{name}" if name in taken else name)
        for index, name in enumerate(names)
    ]


def _sound_rows(source: Source, content: Content, dialect: Dialect) -> Rows:
    lines: list[str] = []
    as_row = re.compile(rf"[^\s{dialect.delimiter}]*+[{dialect.delimiter}]\S")
    is_tsv = source.format == "tsv" or suffix_of(source.name) == ".tsv"
    for line, row in parse_rows(content.lines(keep_ends=True), dialect, lines):
        if isinstance(row, csv.Error):
            cause = f"a quote mark or line break in this row is out of place ({row})"
            source.reject(source.error(cause, line))
            continue
        if len(lines) > 1 and (is_tsv if len(row) == 1 else all(map(as_row.match, lines[1:]))):
            source.note("quoted cell whose lines look like rows: is a quote mark stray?", line=line)
        yield line, row


def _below_header(source: Source, shape: Shape, rows: Rows) -> Rows:
    """A blank row comes out with no cells."""
    for line, row in rows:
        if not "".join(row).strip():
            yield line, []
        elif line < shape.header_line:
            source.note("line above the header passed over", quoted(" ".join(row).strip()), line)
        elif row != shape.header:
            yield line, row
        elif line > shape.header_line:
            source.note("repeated header passed over", line=line)


def _records(source: Source, shape: Shape, rows: Rows, keys: list[str]) -> Iterator[Record]:
    width, text = len(keys), keys.index("text")
    ours = _OUR_LISTS if "entities" in keys else ()
    optional = [key for key in keys if key in ours or re.fullmatch(r"column \d+", key)]
    full = [row for row in shape.sample if len(row) == width]
    labels = {i for row in full[:100] for i, cell in enumerate(row) if LISTS_LABELS.match(cell)}
    labels.discard(text)
    lists = [k for i, k in enumerate(keys) if plain_name(k) in _LIST_NAMES or i in labels]
    holds_tokens = bool(full) and re.match(r"""\[["']""", full[0][text]) is not None
    has_spare_cell = usual_width(shape.sample) > width
    for source.line, row in rows:
        if not row:
            continue
        try:
            if len(row) != width:
                row = _refitted(source, row, width, text, has_spare_cell)
            record: Record = dict(zip(keys, row, strict=True))
            for key in (*lists, "text") if holds_tokens else lists:
                record[key] = parse_list_cell(source, record[key])
        except InputError as error:
            source.reject(error)
            continue
        for key in optional:
            if record[key] == "":
                del record[key]
        yield record


def _refitted(
    source: Source, row: list[str], width: int, text: int, has_spare_cell: bool
) -> list[str]:
    counts = f"the row has {len(row)} cells and the header {width}"
    # Even an empty extra cell may have been pushed out by a piece of the text.
    is_shifted = len(row) > width > text + 1 and row[text + 1].strip() and not has_spare_cell
    if "".join(row[width:]).strip() or is_shifted:
        raise source.error(f"{counts}: a cell that holds the delimiter must be in quotes")
    if len(row) <= text:
        raise source.error(f"{counts}, so its text is missing")
    if len(row) < width:
        source.note("row with too few cells, filled with empty ones")
    return (row + [""] * width)[:width]


def _joined_spans(source: Source, records: Iterator[Record], keys: list[str]) -> Iterator[Record]:
    """Join neighbouring rows about one text, each of which gives a span's start, end and label."""
    numbered = ((source.line, record) for record in records)
    for _, group in groupby(numbered, lambda row: (row[1].get("id"), row[1]["text"])):
        lines, rows = zip(*group, strict=True)
        spans = [[str(row.get(key, "")).strip() for key in keys] for row in rows]
        spans = [span if any(map(_filled, span)) else [] for span in spans]
        faulty = [
            source.error(f"the span {quoted(span)} needs whole numbers as its start and end", line)
            for line, span in zip(lines, spans, strict=True)
            if any(span) and not (is_whole(span[0]) and is_whole(span[1]))
        ]
        for error in faulty:
            source.reject(error)
        if not faulty:
            following, source.line = source.line, lines[0]
            record = {key: value for key, value in rows[0].items() if key not in keys}
            yield record | {"entities": list(filter(any, spans))}
            source.line = following


def _listed(names: Sequence[str]) -> str:
    return ", ".join(quoted(name, 30) for name in names[:12])
