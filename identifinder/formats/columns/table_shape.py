"""Working out a table's delimiter, its header, and what its columns hold.

The ``csv`` module parses, but the dialect is ours to choose. ``csv.Sniffer`` gives up on a table
with a title above its header, and loading CleverCSV would add half to a short tagging run.
"""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from statistics import median
from typing import NamedTuple

from identifinder.formats.columns.layout import looks_tagged, usual_width
from identifinder.formats.columns.token_rows import count_gaps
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
_LABELS = re.compile(r"""\[[\[{('"]|(?:O|[BI]-\S+) (?:O|[BI]-\S+) """)
_NO_DELIMITER = "\x1f"


class Dialect(NamedTuple):
    delimiter: str
    has_quotes: bool = True
    spaced: bool = False  # A space follows each delimiter.


class Shape(NamedTuple):
    dialect: Dialect
    header: list[str] | None
    header_line: int  # 0 if there is no header.
    sample: list[list[str]]  # The first rows of data that are not blank.
    gaps: int  # How often blank rows stand among them.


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
    if not _may_be_table(source, content):
        return False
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
        and names_content(source, shape.header)
        and (_is_token_table(shape.sample) or not written_by_hand)
        and fitting > (0.5 if shape.header_line == 1 else 0.9) * len(shape.sample)
        and (shape.header_line == 1 or len(shape.sample) > 1)
    )


def _may_be_table(source: Source, content: Content) -> bool:
    """A quick test, which spares prose the parsing of its lines in every dialect."""
    lines = list(islice(filter(str.strip, content.head_lines()), 100))
    cells = [cell for line in lines[: 2 * _TITLE_ROWS] for cell in re.split("[,;|\t]", line)]
    names = {plain_name(cell) for cell in cells if len(cell) < 20}
    return bool(
        source.settings.text_key or names.intersection(TEXT_NAMES + TOKEN_NAMES)
    ) or 4 * sum(bool(re.search(r"[,;|]\S", line)) for line in lines) >= len(lines)


def find_shape(source: Source, content: Content) -> Shape:
    lines = [f"{line}\n" for line in content.head_lines()[:_SAMPLE_LINES]]
    delimiters = "\t" if source.settings.format == "tsv" else ",\t;|"
    shapes = [_shape(source, lines, delimiter) for delimiter in delimiters]

    def merit(shape: Shape) -> tuple[bool, bool, float]:
        width = len(shape.header) if shape.header else usual_width(shape.sample)
        known = shape.header is not None and names_content(source, shape.header)
        fitting = sum(len(row) == width for row in shape.sample) / max(len(shape.sample), 1)
        return known, width > 1, fitting if width > 1 else 0

    best = max(shapes, key=merit)
    return _shape(source, lines, _NO_DELIMITER) if _is_one_column(source, best, lines) else best


def _is_one_column(source: Source, shape: Shape, lines: list[str]) -> bool:
    """Whether what seemed to be delimiters are only the commas of a text."""
    if len(shape.header or usual_width(shape.sample) * [""]) == 1:
        return True
    first = next(number for number, line in enumerate(lines, 1) if line.strip())
    known = shape.header is not None and names_content(source, shape.header)
    if known or shape.header_line == first or _is_token_table(shape.sample):
        return False
    if shape.dialect.delimiter not in ",;" or (source.settings.text_key or "").isdigit():
        return False
    delimiter, text = shape.dialect.delimiter, re.sub(r'"[^"]*"', "", "".join(lines))
    is_punctuation = text.count(f"{delimiter} ") >= 0.8 * text.count(delimiter)
    is_numbered = all(row[0].strip().isdigit() for row in shape.sample)
    return (is_punctuation and not is_numbered) or (
        shape.header is None and re.fullmatch(r"\s*\w+\s*", lines[first - 1]) is not None
    )


def parse_rows(
    lines: Iterable[str], dialect: Dialect, taken: list[str] | None = None
) -> Iterator[tuple[int, list[str] | csv.Error]]:
    """Each row, or what is wrong with it, and the line on which it begins.

    Without commas to protect, a file's quote marks may be just text. So a quoted cell that would
    swallow whole rows of a TSV file, or that is no cell at all, is read as it stands.
    ``taken`` holds the lines of the row in hand.
    """
    taken = [] if taken is None else taken
    returned: deque[str] = deque()
    rest = (line or "\n" for line in lines)

    def supply() -> Iterator[str]:
        while line := returned.popleft() if returned else next(rest, None):
            taken.append(line)
            yield line

    def new_reader() -> Iterator[list[str]]:
        return csv.reader(
            supply(),
            delimiter=dialect.delimiter,
            quoting=csv.QUOTE_MINIMAL if dialect.has_quotes else csv.QUOTE_NONE,
            skipinitialspace=dialect.spaced,
            strict=True,
        )

    reader, number, tabs = new_reader(), 1, 0
    while True:
        row: list[str] | csv.Error | None
        try:
            row = next(reader, None)
        except csv.Error as error:
            row = error
        if row is None:
            return
        is_doubtful = isinstance(row, csv.Error) or len(taken) > 1
        if is_doubtful and '"' in taken[0] and _is_stray(taken, row, dialect.delimiter, tabs):
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            row, reader = taken[0].rstrip("\r\n").split(dialect.delimiter), new_reader()
        if isinstance(row, list) and len(row) > 1:
            tabs = len(row) - 1
        yield number, row
        number += len(taken)
        taken.clear()


def _is_stray(lines: list[str], row: object, delimiter: str, tabs: int) -> bool:
    if delimiter == _NO_DELIMITER:
        return isinstance(row, csv.Error)
    filled = [line for line in lines if line.strip()]
    return delimiter == "\t" and all(line.count("\t") >= max(tabs, 1) for line in filled)


def prose_columns(rows: Sequence[Sequence[str]], width: int) -> list[int]:
    def words(cell: str) -> int:
        return 0 if _LABELS.match(cell) else len(cell.split())

    return [
        index
        for index in range(width)
        if median([words(row[index]) for row in rows if index < len(row)] or [0]) >= 4
    ]


def _shape(source: Source, lines: list[str], delimiter: str) -> Shape:
    opening = next((line for line in lines if delimiter in line), "")
    spaced = opening.count(f"{delimiter} ") == opening.count(delimiter) > 0
    dialect = Dialect(delimiter, delimiter != "\t" or _tabs_have_quotes(lines), spaced)
    rows = [(line, row) for line, row in parse_rows(lines, dialect) if isinstance(row, list)]
    return shape_of(source, dialect, rows)


def shape_of(
    source: Source,
    dialect: Dialect,
    rows: list[tuple[int, list[str]]],
    header: list[str] | None = None,
) -> Shape:
    """The shape that a table's first rows show, each with its line."""
    given, rows = rows, [(line, row) for line, row in rows if "".join(row).strip()]
    cells = [row for _, row in rows]

    def with_header(header: list[str] | None, line: int) -> Shape:
        gaps = count_gaps("".join(row) for number, row in given if number > line)
        return Shape(dialect, header, line, [row for number, row in rows if number > line], gaps)

    if header is not None:
        return with_header(header, 0)
    width = usual_width(cells)
    first = list(islice(enumerate(cells), _TITLE_ROWS))
    named = (i for i, row in first if names_content(source, row) and (len(row) > 1 or not i))
    index = next(named, None)
    if index is None and not _is_token_table(cells):
        full = (i for i, row in first if len(row) == width and 2 * sum(map(bool, row)) > width)
        index = next(full, None)
        if index is not None and not _may_be_header(source, cells[index], cells[index + 1 :]):
            index = None
        if index is None and cells and 1 < len(cells[0]) < width and not dialect.spaced:
            # Every row may have a delimiter too many.
            index = 0 if all(re.fullmatch(r"[^\W\d]\w*", cell) for cell in cells[0]) else None
    return with_header(None, 0) if index is None else with_header(cells[index], rows[index][0])


def _may_be_header(source: Source, row: list[str], below: list[list[str]]) -> bool:
    """Whether a row of names that we do not know is a header. If in doubt it is data."""
    if any(cell.isdigit() or len(cell.split()) > (3 if len(row) > 1 else 1) for cell in row):
        return False
    by_number = len(row) == 1 or (source.settings.text_key or "").isdigit()
    return not by_number or bool(prose_columns(below, len(row)))


def _tabs_have_quotes(lines: list[str]) -> bool:
    """Most TSV is written with no quoting, so that a cell may begin with a quotation."""
    if any(re.match(r'(?:[^\t]*\t)*"\t(?:.*\t)?(?:O|[BI]-\S+)\s*$', line) for line in lines):
        return False
    cells = [cell for line in lines for cell in line.rstrip("\n").split("\t") if '"' in cell]
    if cells and not any(cell[0] == '"' for cell in cells):
        return False
    return not any(re.match(r'"(?:[^"]|"")*+".', cell) for cell in cells)


def names_content(source: Source, row: Sequence[str]) -> bool:
    if (key := source.settings.text_key) and not key.isdigit():
        return key in map(str.strip, row) or find_column(row, [plain_name(key)]) is not None
    return names_tokens_and_tags(row) or (
        find_column(row, TEXT_NAMES) is not None and not _has_tag(row)
    )


def _has_tag(row: Sequence[str]) -> bool:
    return any(cell == "O" or cell[:2] in ("B-", "I-") for cell in row)


def _is_token_table(rows: Sequence[Sequence[str]]) -> bool:
    return usual_width(rows) > 1 and looks_tagged(rows, tabbed=True)
