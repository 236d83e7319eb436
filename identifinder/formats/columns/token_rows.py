"""Grouping rows of one token each into sentences and documents, for CoNLL, CoNLL-U and CSV."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

import msgspec

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.columns.layout import Layout
from identifinder.formats.io.content import Content
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source
from identifinder.formats.spans.tags import TagReader
from identifinder.formats.spans.tokenised import Sentence, build_document

DOCSTART = "-DOCSTART-"

_MARKED_DOCSTART = f"\ufeff{DOCSTART}"  # Where files with byte-order marks were joined.
_NEW_DOCUMENT = re.compile(r"#\s*(?:newdoc(?:[ _]id)?|doc_id|begin document)\b\s*=?(.*)")
_NOT_A_WORD = re.compile(r"\d+[-.]\d+")  # A contraction or an empty node, as in CoNLL-U.
_SENTENCE_NOTE = re.compile(r"#\s*(text|sent_id|id)\s*=(.*)")

# A line's number, and its cells or, for a comment, its text. A blank line has no cells.
Row = tuple[int, Sequence[str] | str]
TaggedWords = list[tuple[str, str]]


class Block(msgspec.Struct):
    """The rows of a sentence, and what the lines before it say."""

    rows: list[tuple[int, Sequence[str]]] = []
    notes: dict[str, str] = {}
    opens_document: bool = False
    document_id: str | None = None


def blocks(rows: Iterable[Row]) -> Iterator[Block]:
    block = Block()
    for line, cells in rows:
        if isinstance(cells, str):
            opening = _NEW_DOCUMENT.match(cells)
            note = _SENTENCE_NOTE.match(cells)
            paragraph = re.match(r"#\s*newpar\b", cells)
            if block.rows and (opening or note):
                yield block
                block = Block()
            if opening:
                block.opens_document, block.document_id = True, opening[1].strip() or None
            elif paragraph and not block.rows:
                block.notes["newpar"] = ""
            elif note:
                block.notes[note[1]] = note[2].strip()
        elif cells and DOCSTART not in cells and cells[0] != _MARKED_DOCSTART:
            block.rows.append((line, cells))
        else:
            if block.rows or (cells and block.opens_document):
                yield block
                block = Block()
            block.opens_document |= bool(cells)
    if block.rows or block.opens_document:
        yield block


def is_docstart(cells: Sequence[str]) -> bool:
    return DOCSTART in cells or cells[0] == _MARKED_DOCSTART


def documents(
    source: Source, sentences: Iterable[Block], parse: Callable[[Block, TagReader], Sentence]
) -> Iterator[Document]:
    """Until a file marks the start of a document, each sentence is one, with no id."""
    tag_reader = TagReader(source)
    held: list[Sentence] = []
    count = 0
    id: str | int | None = None

    def finished(fields: dict[str, str] | None = None) -> Iterator[Document]:
        source.line = held[0].lines[0] if held and held[0].lines else source.line
        try:
            yield build_document(source, tag_reader, held, id, fields)
        except InputError as error:
            source.reject(error)
        held.clear()

    for block in sentences:
        if block.opens_document:
            if count:
                yield from finished()
            count += 1
            id = block.document_id or count
        try:
            if block.rows:
                held.append(parse(block, tag_reader))
        except InputError as error:
            source.reject(error)
        if held and not count:
            name = block.notes.get("sent_id") or block.notes.get("id")
            yield from finished({"sent_id": name} if name else None)
    if count:
        yield from finished()


def count_gaps(lines: Iterable[str]) -> int:
    """How often blank lines stand between two that are not blank."""
    return max(0, len("".join("x" if line.strip() else " " for line in lines).split()) - 1)


def read_columns(
    source: Source, rows: Iterable[Row], layout: Layout, sample: Iterable[Sequence[str]], gaps: int
) -> Iterator[Document]:
    """Rows with no word and no name end sentences, if the sample has more of them than gaps."""

    def is_break(cells: Sequence[str] | str) -> bool:
        if isinstance(cells, str) or len(cells) <= max(layout.token, layout.tag or 0):
            return False
        tag = "" if layout.tag is None else cells[layout.tag]
        return not cells[layout.token].strip() and tag.strip() in ("", "O", source.outside_tag)

    def parse(block: Block, tag_reader: TagReader) -> Sentence:
        rows = block.rows
        if layout.numbered:
            rows = [
                row for row in rows if row[1][0].isdigit() or not _NOT_A_WORD.fullmatch(row[1][0])
            ]
        lines = [line for line, _ in rows]
        words = column(rows, layout.token, "token")
        tags = [None] * len(rows) if layout.tag is None else column(rows, layout.tag, "tag")
        pos = [] if layout.pos is None else [c[layout.pos] for _, c in rows if layout.pos < len(c)]
        return Sentence(
            words, tag_reader.parse_all(tags, lines), lines, pos, block.notes.get("text")
        )

    def column(rows: list[tuple[int, Sequence[str]]], index: int, content: str) -> list[str]:
        try:
            return [cells[index] for _, cells in rows]
        except IndexError:
            line, cells = next(row for row in rows if len(row[1]) <= index)
            cause = f"the line {quoted(' '.join(cells).strip())} has no {content}"
            raise source.error(cause, line) from None

    if layout.sentence_id is None and sum(map(is_break, sample)) > gaps:
        rows = ((line, [] if is_break(cells) else cells) for line, cells in rows)
    return documents(source, blocks(rows), parse)


def read_sentence_lines(
    source: Source, content: Content, tagged: Callable[[Source, str, int], TaggedWords]
) -> Iterator[Document]:
    """For formats with a sentence a line, in which blank lines may set documents apart."""
    head = content.head_lines()
    has_documents = 0 < count_gaps(head) < sum(bool(line.strip()) for line in head) - 1

    def sentences() -> Iterator[Block]:
        opens = has_documents
        for number, line in enumerate(content.lines(), 1):
            if not line.strip():
                opens = has_documents
                continue
            try:
                yield Block([(number, cells) for cells in tagged(source, line, number)], {}, opens)
                opens = False
            except InputError as error:
                source.reject(error)

    def parse(block: Block, tag_reader: TagReader) -> Sentence:
        lines = [line for line, _ in block.rows]
        words, tags = zip(*(cells for _, cells in block.rows), strict=True)
        return Sentence(list(words), tag_reader.parse_all(tags, lines), lines)

    return documents(source, sentences(), parse)
