"""Scores written out, a row for each word."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

import msgspec

from identifinder.informativeness.scores import COLUMNS, Scores
from identifinder.support.arrays import Counts
from identifinder.support.terminal import printable, table

HEADER = ("word", *COLUMNS)

_CHUNK = 10_000
# What a spreadsheet would run as a formula. A lone sign or a signed number is harmless.
_FORMULA = re.compile(r"[=@].|[+-](?![\d.]*\Z)")


def as_jsonl(scores: Scores, places: Counts) -> Iterator[bytes]:
    encoder = msgspec.json.Encoder()
    for rows in _rows(scores, places):
        yield encoder.encode_lines([dict(zip(HEADER, row, strict=True)) for row in rows])


def as_tsv(scores: Scores, places: Counts) -> Iterator[bytes]:
    for rows in chain([[HEADER]], _rows(scores, places)):
        text = io.StringIO()
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(
            (f"'{word}" if _FORMULA.match(word) else word, *values) for word, *values in rows
        )
        yield text.getvalue().encode()


def as_table(scores: Scores, places: Counts) -> bytes:
    def cell(name: str, value: float) -> str:
        return f"{value:,}" if isinstance(value, int) else f"{value:.{4 if name == 'gain' else 2}f}"

    cells = [
        [shortened(word, 24), *map(cell, COLUMNS, values)]
        for rows in _rows(scores, places)
        for word, *values in rows
    ]
    return f"{table(HEADER, cells)}\n".encode()


def shortened(word: str, width: int) -> str:
    return word if len(word) <= width else f"{word[: width - 3]}..."


def _rows(scores: Scores, places: Counts) -> Iterator[list[tuple[Any, ...]]]:
    for start in range(0, len(places), _CHUNK):
        chunk = places[start : start + _CHUNK]
        words = [printable(scores.words[place]) for place in chunk.tolist()]
        columns = [scores.column(name)[chunk].tolist() for name in COLUMNS]
        yield list(zip(words, *columns, strict=True))
