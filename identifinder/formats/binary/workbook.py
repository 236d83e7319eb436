"""Excel workbooks. Each sheet is read as a CSV file would be."""

import io
import math
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from typing import IO, Any

from identifinder.document import Document, as_record, document_error
from identifinder.errors import InputError, require
from identifinder.formats.columns import entity_table, table
from identifinder.formats.io import limits
from identifinder.formats.io.content import Content, NotTextError
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.json_values import dump_json
from identifinder.formats.io.output import Output
from identifinder.formats.io.source import Source

# Excel's own limits.
_ROWS, _COLUMNS, _CELL_LENGTH, _EXACT_INTEGER = 2**20, 2**14, 32_767, 10**15
# Excel spells a character that XML cannot hold as _x000D_, and so must escape that too.
_ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_UNSAVED_FORMULA = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")


def recognises(source: Source, content: Content) -> bool:
    named = source.name.lower().endswith((".xlsx", ".xlsm"))
    return content.start.startswith(b"PK\x03\x04") and (named or b"xl/" in content.start)


def opened(source: Source, content: Content) -> tuple[Any, limits.Allowance]:
    """The workbook, and how much its cells may unpack to."""
    openpyxl = require("openpyxl", "excel", "Excel")
    stream = content.binary()
    allowance = limits.Allowance(stream)
    try:
        _inspect(source, stream, allowance)
        with warnings.catch_warnings(action="ignore"):  # They are of styles and extensions.
            book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    except InputError:
        raise
    except Exception as error:  # The zip and XML libraries each have errors of their own.
        raise _damaged(error) from None
    return book, allowance


def read(source: Source, content: Content) -> Iterator[Document]:
    book, allowance = opened(source, content)
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if len(shown) < len(book.worksheets):
        source.note("workbook whose hidden sheets were passed over")
    if [sheet.title for sheet in shown[:2]] == ["names", "documents"]:
        del shown[0]  # We wrote it, from the other.
    settings = source.settings
    # A sheet of notes may stand beside the data, so a column is guessed only if none is named.
    for may_guess in (False, True):
        faults = {}
        any_read = False
        for sheet in shown:
            source.settings = settings
            try:
                cells = (row[:2] for row in rows(source, sheet, allowance))
                for document in table.read_cells(source, cells, may_guess=may_guess):
                    any_read = True
                    yield document
            except InputError as error:
                place = f" (sheet {quoted(sheet.title)})" if len(shown) > 1 else ""
                faults[sheet.title] = InputError(error.cause + place, error.file, error.line)
                if not isinstance(error, table.NoTextError):
                    raise faults[sheet.title] from None
        if any_read:
            break
    for title, fault in faults.items():
        if not any_read:
            raise fault
        source.note("sheet with no column of text passed over", quoted(title))


def _inspect(source: Source, stream: IO[bytes], allowance: limits.Allowance) -> None:
    with zipfile.ZipFile(stream) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise NotTextError("not an .xlsx workbook but another zip archive: unpack it first")
        allowance.check(sum(member.file_size for member in archive.infolist()))
        for name in (name for name in archive.namelist() if name.endswith((".xml", ".rels"))):
            with archive.open(name) as member:
                while chunk := member.read(2**22):
                    if b"<!ENTITY" in chunk.replace(b"\0", b""):
                        raise InputError("the workbook declares XML entities, as Excel never does")
                    if _UNSAVED_FORMULA.search(chunk):
                        source.note("sheet with formulas that have no saved value, read as empty")


def rows(
    source: Source, sheet: Any, allowance: limits.Allowance
) -> Iterator[tuple[int, list[str], tuple[Any, ...]]]:
    """Each row's number, its cells as text, and their values."""
    sheet.reset_dimensions()  # The file's own statement of them may be wrong, or vast.
    try:
        for line, row in enumerate(sheet.iter_rows(values_only=True), 1):
            if line > _ROWS:
                raise source.error(f"the sheet is over the limit of {_ROWS:,} rows", line)
            cells = ["" if value is None else table.as_cell(value) for value in row]
            allowance.spend(sum(map(len, cells)) + 64 * len(cells))
            yield line, [_unescaped(cell) if "_x" in cell else cell for cell in cells], row
    except InputError:
        raise
    except Exception as error:
        raise _damaged(error) from None


def _unescaped(cell: str) -> str:
    return _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), cell)


def _damaged(error: Exception) -> InputError:
    return InputError(f"the workbook is damaged, cut short or not one ({error})")


def render(documents: Iterable[Document], output: Output) -> Iterator[bytes]:
    """A sheet of names as in CSV, and a sheet of documents, which can be read back."""
    openpyxl = require("openpyxl", "excel", "Excel")
    records: list[dict[str, Any]] = []

    def kept() -> Iterator[Document]:
        for document in documents:
            if len(records) == _ROWS - 1:
                raise document_error(document, f"a sheet holds only {_ROWS:,} rows: write Parquet")
            records.append(as_record(document))
            yield document

    names = list(entity_table.rows(kept()))
    columns = list(dict.fromkeys(["id", "text", *(key for record in records for key in record)]))
    texts: list[list[Any]] = [
        columns,
        *([record.get(key) for key in columns] for record in records),
    ]
    sheets = {"names": names, "documents": texts} if "entities" in columns else {"documents": texts}
    if len(names) > _ROWS or len(names[0]) > _COLUMNS or len(columns) > _COLUMNS:
        raise InputError(f"a sheet holds only {_ROWS:,} rows of {_COLUMNS:,} cells: write Parquet")
    book = openpyxl.Workbook(write_only=True)
    for title, rows in sheets.items():
        values = [[_value(value, output) for value in row] for row in rows]
        fitting = [row for row in values if all(map(_fits, row))]
        if len(fitting) < len(values):
            cause = f"a cell holds only {_CELL_LENGTH:,} characters"
            if title == "names" or len(names) == 1:
                raise InputError(f"{cause}: use --split paragraph, or write Parquet")
            output.findings.add(f"sheet of documents that lacks the longer ones, as {cause}")
        sheets[title] = fitting
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.freeze_panes = "A2"
        for row in rows:
            sheet.append([_cell(openpyxl, sheet, value) for value in row])
    book.save(written := io.BytesIO())
    yield written.getvalue()


def text_cell(sheet: Any, text: str, output: Output) -> object:
    """A cell of a sheet that is being written, which stays text whatever it holds."""
    return _cell(require("openpyxl", "excel", "Excel"), sheet, _value(text, output))


def _value(value: Any, output: Output) -> object:
    if value is None or (isinstance(value, int | float) and abs(value) < _EXACT_INTEGER):
        return value
    if isinstance(value, float) and math.isnan(value):
        return None
    text = value if isinstance(value, str) else dump_json(value).decode()
    return _NEEDS_ESCAPE.sub(lambda m: f"_x{ord(m[0]):04X}_", output.encode(text).decode())


def _fits(value: object) -> bool:
    return not isinstance(value, str) or len(value.encode("utf-16-le")) <= 2 * _CELL_LENGTH


def _cell(openpyxl: Any, sheet: Any, value: object) -> object:
    """Left to itself, openpyxl would take ``=1+1`` for a formula and ``#N/A`` for an error."""
    if not (isinstance(value, str) and value.startswith(("=", "#", "+", "-", "@"))):
        return value
    cell = openpyxl.cell.WriteOnlyCell(sheet, value)
    cell.data_type = "s"
    cell.quotePrefix = True  # It stays text when someone edits it, too.
    return cell
