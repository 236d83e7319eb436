"""Excel. The workbook is made anew from the values of its visible sheets.

Comments, formulas, pivot caches and the file's properties could each hold a copy, so all go.
"""

import io
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from identifinder.errors import require, warn
from identifinder.formats.binary import workbook
from identifinder.formats.columns.table_shape import Dialect, shape_of
from identifinder.formats.io.content import Content
from identifinder.formats.io.output import Output
from identifinder.formats.io.settings import WriteSettings
from identifinder.formats.io.source import Source
from identifinder.redaction.fields import listed
from identifinder.redaction.files.job import Job, Pieces
from identifinder.redaction.files.table import column_ways, row_ways
from identifinder.redaction.finding.finder import COPIES_ONLY
from identifinder.redaction.records import Record

_SAMPLE_ROWS = 1_000


def rewrite(job: Job, source: Source, content: Content) -> Pieces:
    given, allowance = workbook.opened(source, content)
    book = require("openpyxl", "excel", "Excel").Workbook(write_only=True)
    output = Output("xlsx", WriteSettings(), job.notes)
    shown = [sheet for sheet in given.worksheets if sheet.sheet_state == "visible"]
    if hidden := [sheet.title for sheet in given.worksheets if sheet not in shown]:
        warn(f"hidden sheets not looked at, and left out: {listed(hidden)}")
    source.note("workbook written with its values alone: no formats, formulas or comments")
    for number, old in enumerate(shown, 1):
        sheet = book.create_sheet(old.title)
        rows = workbook.rows(source, old, allowance)
        for redacted in job.redacted(_records(job, source, old.title, rows)):
            *cells, title = redacted.texts
            if title != old.title:
                sheet.title = f"Sheet {number}"
            values = zip(redacted.record.payload, redacted.record.texts, cells, strict=False)
            sheet.append(
                [
                    value
                    if cell == before and not isinstance(value, str)
                    else workbook.text_cell(sheet, cell, output)
                    for value, before, cell in values
                ]
            )
    job.fields.check_met()
    book.save(written := io.BytesIO())
    yield written.getvalue()


def _records(job: Job, source: Source, title: str, rows: Iterator[Any]) -> Iterator[Record]:
    """The sheet's title goes with each row, since it may be the name of the person in it."""
    sample = list(islice(rows, _SAMPLE_ROWS))
    width = max((len(cells) for _, cells, _ in sample), default=0)

    def padded(cells: list[str]) -> list[str]:
        return cells + [""] * (width - len(cells))

    shape = shape_of(source, Dialect(""), [(line, padded(cells)) for line, cells, _ in sample])
    ways = column_ways(job, source, shape)
    for line, cells, values in chain(sample, rows):
        these = [*row_ways(ways, padded(cells), line, shape), COPIES_ONLY]
        yield Record([*padded(cells), title], these, (source.name, title, line), values)
