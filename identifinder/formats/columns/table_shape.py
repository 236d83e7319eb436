"""Working out a table's delimiter, its header, and what its columns hold."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from statistics import median
from typing import NamedTuple

from identifinder.formats.columns.layout import looks_tagged, usual_width
from identifinder.formats.io.content import Content
from identifinder.formats.io.source import Source
from identifinder.formats.records.json_fields import TEXT_NAMES

TOKEN_NAMES = ("token", "word", "tokens", "words", "form")
TAG_NAMES = (
    *("ner_tags", "ner_tag", "ner", "ne", "tag", "label", "tags", "labels", "entity"),
    *("bio", "iob", "bio_tag", "iob_tag"),
)
_SAMPLE_LINES = 1_000
_TITLE_ROWS = 10


class Dialect(NamedTuple):
    delimiter: str
    has_quotes: bool
    spaced: bool = False  # A space follows each delimiter.


class Shape(NamedTuple):
    dialect: Dialect
    header: list[str] | None
    header_line: int  # 0 if there is no header.
    sample: list[list[str]]  # The first rows of data that are not blank.


def plain_name(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name.lower()).strip("_")


def find_column(header: Sequence[str], names: Iterable[str]) -> int | None:
    plain = [plain_name(name) for name in header]
    return next((plain.index(name) for name in names if name in plain), None)


def names_tokens_and_tags(row: Sequence[str]) -> bool:
    found = find_column(row, TOKEN_NAMES), find_column(row, TAG_NAMES)
    return None not in found and not _has_tag(row)


def recognises(source: Source, content: Content) -> bool:
    """Whether content alone shows a table: a header we know, and rows that fit it."""
    shape = find_shape(source, content)
    if shape.header is None:
        return (
            shape.dialect.delimiter != "\t"
            and not shape.dialect.spaced
            and _is_token_table(shape.sample)
        )
    width = len(shape.header)
    fitting = sum(len(row) == width for row in shape.sample)
    # People put a space after a comma, and programs seldom do.
    written_by_hand = any(len(name.split()) > 4 for name in shape.header) or (
        shape.dialect.spaced and not all(re.fullmatch("[a-z_0-9]+", n) for n in shape.header)
    )
    return (
        width > 1
        and _names_content(source, shape.header)
        and (_is_token_table(shape.sample) or not written_by_hand)
        and fitting > (0.5 if shape.header_line == 1 else 0.9) * len(shape.sample)
        and (shape.header_line == 1 or len(shape.sample) > 1)
    )


def find_shape(source: Source, content: Content) -> Shape:
    lines = [f"{line}\n" for line in content.head_lines()[:_SAMPLE_LINES]]
    delimiters = "\t" if source.settings.format == "tsv" else ",\t;|"
    shapes = [_shape(source, lines, delimiter) for delimiter in delimiters]

    def merit(shape: Shape) -> tuple[bool, bool, float]:
        width = len(shape.header) if shape.header else usual_width(shape.sample)
        known = shape.header is not None and _names_content(source, shape.header)
        fitting = sum(len(row) == width for row in shape.sample) / max(len(shape.sample), 1)
        return known, width > 1, fitting if width > 1 else 0

    return max(shapes, key=merit)


def parse_rows(
    lines: Iterable[str], dialect: Dialect
) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Each row, or what is wrong with it, and the line on which it begins."""
    reader = csv.reader(
        lines,
        delimiter=dialect.delimiter,
        quoting=csv.QUOTE_MINIMAL if dialect.has_quotes else csv.QUOTE_NONE,
        skipinitialspace=dialect.spaced,
        strict=True,
    )
    while True:
        line = reader.line_num + 1
        try:
            yield line, next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            yield line, error


def prose_columns(rows: Sequence[Sequence[str]], width: int) -> list[int]:
    return [
        index
        for index in range(width)
        if median([len(row[index].split()) for row in rows if index < len(row)] or [0]) >= 4
    ]


def _shape(source: Source, lines: list[str], delimiter: str) -> Shape:
    opening = next((line for line in lines if delimiter in line), "")
    spaced = opening.count(f"{delimiter} ") == opening.count(delimiter) > 0
    dialect = Dialect(delimiter, delimiter != "\t" or _tabs_have_quotes(lines), spaced)
    rows = [
        (line, row)
        for line, row in parse_rows(lines, dialect)
        if isinstance(row, list) and "".join(row).strip()
    ]
    cells = [row for _, row in rows]
    width = usual_width(cells)
    first = list(islice(enumerate(cells), _TITLE_ROWS))
    named = (i for i, row in first if _names_content(source, row) and (len(row) > 1 or not i))
    index = next(named, None)
    if index is None and not _is_token_table(cells):
        full = (i for i, row in first if len(row) == width and 2 * sum(map(bool, row)) > width)
        index = next(full, None)
        if index is not None and not _may_be_header(source, cells[index], cells[index + 1 :]):
            index = None
    if index is None:
        return Shape(dialect, None, 0, cells)
    return Shape(dialect, cells[index], rows[index][0], cells[index + 1 :])


def _may_be_header(source: Source, row: list[str], below: list[list[str]]) -> bool:
    """Whether a row of names that we do not know is a header. If in doubt it is data."""
    if any(cell.isdigit() or len(cell.split()) > (3 if len(row) > 1 else 1) for cell in row):
        return False
    by_number = len(row) == 1 or (source.settings.text_key or "").isdigit()
    return not by_number or bool(prose_columns(below, len(row)))


def _tabs_have_quotes(lines: list[str]) -> bool:
    """Most TSV is written with no quoting, so that a cell may simply begin with a quote mark."""
    if any(re.match(r'(?:[^\t]*\t)*"\t(?:.*\t)?(?:O|[BI]-\S+)\s*$', line) for line in lines):
        return False
    rows = [row for _, row in parse_rows(lines, Dialect("\t", has_quotes=True))]
    sound = not any(isinstance(row, csv.Error) for row in rows[:-1])
    sound &= len(lines) > 20 or not any(isinstance(row, csv.Error) for row in rows)
    return sound and any(line[:1] == '"' or '\t"' in line for line in lines)


def _names_content(source: Source, row: Sequence[str]) -> bool:
    if (key := source.settings.text_key) and not key.isdigit():
        return key in map(str.strip, row) or find_column(row, [plain_name(key)]) is not None
    return names_tokens_and_tags(row) or (
        find_column(row, TEXT_NAMES) is not None and not _has_tag(row)
    )


def _has_tag(row: Sequence[str]) -> bool:
    return any(cell == "O" or cell[:2] in ("B-", "I-") for cell in row)


def _is_token_table(rows: Sequence[Sequence[str]]) -> bool:
    return usual_width(rows) > 1 and looks_tagged(rows, tabbed=True)
