"""A table with one token a row, whose sentences end at a blank row or a change of number."""

from collections.abc import Iterator
from itertools import pairwise

import msgspec

from identifinder.document import Document
from identifinder.formats.columns.layout import Layout, infer_layout, looks_tagged
from identifinder.formats.columns.table_shape import TAG_NAMES, TOKEN_NAMES, Shape, find_column
from identifinder.formats.columns.token_rows import Row, read_columns
from identifinder.formats.io.source import Source
from identifinder.formats.spans.tags import outside_tag

_SENTENCE_NAMES = ("sentence", "sentence_id", "sent_id", "sentence_idx", "sentence_no", "sent")
_DOCUMENT_NAMES = ("doc_id", "document_id", "doc", "document")


def find_layout(
    source: Source, shape: Shape, token: int | None, tag: int | None, id: int | None
) -> Layout | None:
    """The columns of a table of tokens, or None if this is another kind of table."""
    header, sample = shape.header, shape.sample
    tagged = bool(sample) and looks_tagged(sample, tabbed=True)
    if header is None:
        return infer_layout(source, sample) if tagged else None
    named_token = find_column(header, TOKEN_NAMES)
    token = next(
        (i for i in (token, named_token, find_column(header, ["text"])) if i is not None), None
    )
    tag = find_column(header, TAG_NAMES) if tag is None else tag
    if tag is None and tagged and token is not None:
        tag = infer_layout(source, sample).tag
    if token is None or tag is None or not (tagged or token == named_token):
        return None
    full = [row for row in sample if len(row) > max(token, tag)]
    if any(row[tag][:1] == "[" for row in full) or 2 * sum(
        " " in r[token].strip() for r in full
    ) > len(full):
        return None
    sentence = find_column(header, _SENTENCE_NAMES)
    if sentence is None and id is None and (column := find_column(header, ["id"])) is not None:
        ids = [row[column] for row in sample if column < len(row)]
        sentence = column if 2 * sum(a == b for a, b in pairwise(ids)) > len(ids) else None
    document = find_column(header, _DOCUMENT_NAMES) if id is None else id
    pos = find_column(header, ("pos", "pos_tag", "upos"))
    return Layout(len(header), token, tag, pos, sentence_id=sentence, document_id=document)


def read(
    source: Source, shape: Shape, rows: Iterator[tuple[int, list[str]]], layout: Layout
) -> Iterator[Document]:
    layout = msgspec.structs.replace(layout, numbered=False)
    if (tag := layout.tag) is not None:
        source.outside_tag = outside_tag(
            [row[tag].strip() for row in shape.sample if tag < len(row) and row[tag]]
        )
    bounded = _with_boundaries(rows, layout, shape.dialect.delimiter)
    return read_columns(source, bounded, layout, shape.sample, shape.gaps)


def _with_boundaries(
    rows: Iterator[tuple[int, list[str]]], layout: Layout, delimiter: str
) -> Iterator[Row]:
    """An empty cell in the sentence's or the document's column means "as above"."""
    sentence = document = ""
    for line, row in rows:
        if not row and layout.sentence_id is not None:
            continue
        if (extra := len(row) - layout.width) > 0 and row[-1].strip():
            end = layout.token + extra + 1  # A comma as a token was left without quotes.
            row[layout.token : end] = [delimiter.join(row[layout.token : end])]
        cells = [cell.strip(" ") for cell in row]
        if (name := _cell(cells, layout.document_id)) and name != document:
            document = name
            yield line, f"# newdoc id = {name}"
        if (name := _cell(cells, layout.sentence_id)) and name != sentence:
            sentence = name
            yield line, []
        yield line, cells


def _cell(cells: list[str], index: int | None) -> str:
    return cells[index] if index is not None and index < len(cells) else ""
