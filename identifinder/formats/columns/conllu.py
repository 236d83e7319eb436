"""CoNLL-U, with entity tags in its MISC column or in a further one."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from identifinder.document import Document
from identifinder.formats.columns.token_rows import Block, Row, blocks, documents
from identifinder.formats.io.content import Content
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source
from identifinder.formats.spans.tags import (
    BEGIN,
    END,
    INSIDE,
    OUTSIDE,
    PREFIXED,
    SINGLE,
    Tag,
    TagReader,
)
from identifinder.formats.spans.tokenised import Sentence, align

_ID, _FORM, _UPOS, _XPOS, _FEATS, _DEPS, _MISC, _WIDTH = 0, 1, 3, 4, 5, 8, 9, 10
_TAG_KEYS = ("ne", "name", "ner", "ner_tag", "ent_type", "entity_type")
_NAME_KEY = re.compile(r"(?i)[\t|](\w*(?:entit|ner|label|tag)\w*)=")
_ESCAPES = {"s": " ", "t": "\t", "r": "\r", "n": "\n", "p": "|"}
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
        self._space_after = " "
        rows = [_cells(line) for line in content.head_lines() if line[:1] != "#"]
        # Many files tag only the names, so a word without a tag is O once any word has one.
        self._annotated = self._finds_tags([row for row in rows if len(row) >= _WIDTH])
        if not self._annotated and "Entity=(" in content.head:
            source.note("file with coreference mentions (Entity=), which are not read as names")
        elif not self._annotated and (key := _NAME_KEY.search(content.head)):
            source.note(
                "file that seems to hold labels, read as unlabelled; see --label-key", key[1]
            )

    def parse(self, block: Block, tag_reader: TagReader) -> Sentence:
        for line, cells in block.rows:
            if len(cells) < _WIDTH or not _WORD_ID.fullmatch(cells[_ID]):
                cause = f"{quoted(' '.join(cells))} is not a word's number and nine more columns"
                raise self._source.error(cause, line)
        self._annotated = self._annotated or self._finds_tags([cells for _, cells in block.rows])
        sentence = Sentence()
        spaced: list[str] = []
        for line, written, words in _written_tokens(block):
            tags = self._tags(written, words, tag_reader, line)
            if "".join(word[_FORM] for word in words) != written[_FORM]:
                # "zum" stands for "zu dem", and only it has a place in the text.
                tags, words = [self._merged(tags, written[_FORM], line)], [written]
            sentence.words += [word[_FORM] for word in words]
            sentence.pos += [word[_XPOS if word[_UPOS] == "_" else _UPOS] for word in words]
            sentence.tags += tags
            sentence.lines += [line] * len(words)
            if spaced and spaced[-1] in ("", " ") and "NewPar=Yes" in written[_MISC]:
                spaced[-1] = "\n\n"
            after = "" if "SpaceAfter=No" in written[_MISC] else " "
            spaced += [written[_FORM], _spaces("After", written[_MISC]) or after]
        if set(sentence.pos) == {"_"}:
            sentence.pos = []
        self._space(sentence, block, spaced or [""])
        return sentence

    def _space(self, sentence: Sentence, block: Block, spaced: list[str]) -> None:
        """A comment cannot hold a line break, so the words' own spacing outweighs it."""
        text = block.notes.get("text")
        is_exact = not set(spaced[1:-1:2]) <= {"", " "}
        if is_exact or text is None or align(sentence.words, text) is None:
            text = "".join(spaced[:-1])
        before = _spaces("Before", block.rows[0][1][_MISC])
        sentence.written = before + text
        if self._space_after != " ":
            sentence.gap = self._space_after
        elif "newpar" in block.notes or before:
            sentence.gap = "\n\n" if "newpar" in block.notes else ""
        self._space_after = spaced[-1] or " "

    def _finds_tags(self, rows: Sequence[Sequence[str]]) -> bool:
        """Whether any word has a tag. Under another key or column, all values must be tags."""
        if (found := any(map(self._tag, rows))) or self._key:
            return found
        values = defaultdict(set)
        for cells in rows:
            for key, _, value in (item.partition("=") for item in cells[_MISC].split("|")):
                values[key.lower()].add(value)
            for column in (_UPOS, _XPOS, _FEATS, _DEPS):
                values[str(column + 1)].update({cells[column]} - {"_"})
        for key, tags in values.items():
            are_tags = all(tag == "O" or re.match("[BIESLU][-_][A-Za-z]", tag) for tag in tags)
            if are_tags and tags - {"O"} and not re.search("chunk|gloss|translit|lemma|form", key):
                self._key = key
                return True
        return False

    def _tags(
        self, written: Sequence[str], words: Sequence[Sequence[str]], reader: TagReader, line: int
    ) -> list[Tag]:
        """The words' tags, or if they have none that of the contraction, across them all."""
        tags = list(map(self._tag, words))
        if not any(tags) and (shared := self._tag(written)):
            role, label = first = reader.parse(shared, line)
            if role in (BEGIN, SINGLE, END):
                first, role = (INSIDE if role == END else BEGIN, label), INSIDE
            return [first, *[(role, label)] * (len(words) - 1)]
        return [reader.parse(tag or ("O" if self._annotated else None), line) for tag in tags]

    def _tag(self, cells: Sequence[str]) -> str | None:
        if re.fullmatch("[1-9][0-9]?", self._key):
            return "".join(cells[int(self._key) - 1 : int(self._key)]).strip("_") or None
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


def _spaces(side: str, misc: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, code)

    given = re.search(rf"(?:^|\|)Spaces{side}=([^|]+)", misc) if "Spaces" in misc else None
    spaces = re.sub(r"\\(u[0-9A-Fa-f]{4}|.)", character, given[1]) if given else ""
    return spaces if spaces.isspace() else ""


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
