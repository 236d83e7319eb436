"""CoNLL-U, with entity tags in its MISC column or in a further one."""

import re
from collections.abc import Iterator, Sequence

from identifinder.document import Document
from identifinder.formats.columns.token_rows import Block, Row, blocks, documents
from identifinder.formats.io.content import Content
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source
from identifinder.formats.spans.tags import OUTSIDE, PREFIXED, Tag, TagReader
from identifinder.formats.spans.tokenised import Sentence, align

_ID, _FORM, _UPOS, _XPOS, _MISC, _WIDTH = 0, 1, 3, 4, 9, 10
_TAG_KEYS = ("ne", "name", "ner")
_WORD_LINE = re.compile(r"[0-9]+([-.][0-9]+)?(\t[^\t]+){9}")
_WORD_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


def recognises(source: Source, content: Content) -> bool:
    return content.has_mostly(_WORD_LINE.match)


def read(source: Source, content: Content) -> Iterator[Document]:
    return documents(source, blocks(_rows(content)), _Parser(source, content).parse)


def _rows(content: Content) -> Iterator[Row]:
    for number, line in enumerate(content.lines(), 1):
        line = line.strip(" \t\ufeff")
        yield number, line if line[:1] == "#" else _cells(line)


def _cells(line: str) -> list[str]:
    return [cell.strip(" ") for cell in line.split("\t")] if "\t" in line else line.split()


class _Parser:
    def __init__(self, source: Source, content: Content) -> None:
        self._source = source
        self._key = (source.settings.label_key or "").lower()
        # Many files tag only the names, so a word without a tag is O once any word has one.
        rows = (_cells(line) for line in content.head_lines() if line[:1] != "#")
        self._annotated = any(self._tag(row) for row in rows if len(row) >= _WIDTH)
        if not self._annotated and "Entity=(" in content.head:
            source.note("file with coreference mentions (Entity=), which are not read as names")

    def parse(self, block: Block, tag_reader: TagReader) -> Sentence:
        for line, cells in block.rows:
            if len(cells) < _WIDTH or not _WORD_ID.fullmatch(cells[_ID]):
                cause = f"{quoted(' '.join(cells))} is not a word's number and nine more columns"
                raise self._source.error(cause, line)
        self._annotated = self._annotated or any(self._tag(cells) for _, cells in block.rows)
        sentence = Sentence()
        spaced = []
        for line, written, words in _written_tokens(block):
            tags = [tag_reader.parse(self._tag_or_default(word), line) for word in words]
            if "".join(word[_FORM] for word in words) != written[_FORM]:
                # "zum" stands for "zu dem", and only it has a place in the text.
                tags, words = [self._merged(tags, written[_FORM], line)], [written]
            sentence.words += [word[_FORM] for word in words]
            sentence.pos += [word[_XPOS if word[_UPOS] == "_" else _UPOS] for word in words]
            sentence.tags += tags
            sentence.lines += [line] * len(words)
            spaced.append(written[_FORM] + ("" if "SpaceAfter=No" in written[_MISC] else " "))
        if set(sentence.pos) == {"_"}:
            sentence.pos = []
        sentence.written = block.notes.get("text")
        if sentence.written is None or align(sentence.words, sentence.written) is None:
            sentence.written = "".join(spaced).rstrip()
        return sentence

    def _tag_or_default(self, cells: Sequence[str]) -> str | None:
        return self._tag(cells) or ("O" if self._annotated else None)

    def _tag(self, cells: Sequence[str]) -> str | None:
        if re.fullmatch("[1-9][0-9]?", self._key):
            return "".join(cells[int(self._key) - 1 : int(self._key)]) or None
        for item in (*cells[_MISC].split("|"), *cells[_WIDTH:]):
            key, equals, value = item.partition("=")
            if equals and key.lower() in ((self._key,) if self._key else _TAG_KEYS):
                return value
            if not equals and (item == "O" or PREFIXED.fullmatch(item)):
                return item
        return None

    def _merged(self, tags: Sequence[Tag], form: str, line: int) -> Tag:
        named = [tag for tag in tags if tag[0] != OUTSIDE]
        if len({label for _, label in tags}) > 1:
            kind = "contraction whose words differ in tag, given the first name's"
            self._source.note(kind, quoted(form), line)
        return named[0] if named else (OUTSIDE, "")


def _written_tokens(block: Block) -> Iterator[tuple[int, Sequence[str], list[Sequence[str]]]]:
    """Each token as it is written, with the words that it stands for. Empty nodes are left out."""
    rows = [(line, cells) for line, cells in block.rows if "." not in cells[_ID]]
    index = 0
    while index < len(rows):
        line, cells = rows[index]
        first, _, last = cells[_ID].partition("-")
        count = max(0, int(last) - int(first) + 1) if last else 0
        yield line, cells, [word for _, word in rows[index + 1 : index + 1 + count]] or [cells]
        index += 1 + count
