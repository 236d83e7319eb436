"""WebAnno's and INCEpTION's TSV 3: a token a row, with its offsets in UTF-16 units."""

import re
from collections.abc import Iterator

from identifinder.document import Document, Span
from identifinder.formats.io.content import Content
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source
from identifinder.formats.spans.offsets import Mark, converter
from identifinder.formats.spans.policy import settle, uncovered

_ROW = re.compile(r"\d+-\d+(\.\d+)?\t(\d{1,12})-(\d{1,12})\t([^\t]*)(.*)")
_VALUE = re.compile(r"((?:\\.|[^\\|\[])++)(?:\[(\d+)\])?")
_NOT_NAMES = re.compile(r"\.(?:POS|Lemma|Stem|MorphologicalFeatures|Chunk|SurfaceForm|Sem\w+)$")
_LABEL_FEATURES = ("value", "label", "type", "tag")
_ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}
_WIDEST_GAP = 100


def recognises(source: Source, content: Content) -> bool:
    return re.match(r'\s*"?#FORMAT=WebAnno TSV 3', content.head) is not None


def read(source: Source, content: Content) -> Iterator[Document]:
    lines = list(content.lines())
    reader = _Reader(source, *_label_column(source, lines))
    for number, line in enumerate(lines, 1):
        source.line = number
        if line.startswith("#Text="):
            reader.coming.append(_unescaped(line[6:].rstrip("\t")))
        elif row := _ROW.fullmatch(line.lstrip(" ")):
            reader.add(row)
        elif line.strip() and not line.lstrip(' "').startswith("#"):
            raise source.error(f"{quoted(line)} is not a token's number, offsets and text")
    source.line = 1
    yield reader.document()


def _label_column(source: Source, lines: list[str]) -> tuple[int | None, str]:
    """Counted from the first after the token. A layer with no feature is itself the label."""
    layers = [line.strip()[6:].split("|") for line in lines if line.startswith("#T_SP=")]
    columns = [(layer, name) for layer, *features in layers for name in features or [""]]
    if key := source.settings.label_key:
        found = [c for c in columns if key in (c[1], c[0], c[0].rpartition(".")[2])]
    else:
        found = [c for c in columns if c[0].endswith(".NamedEntity")]
        found = found or [c for c in columns if not _NOT_NAMES.search(c[0])]
        if not found:
            source.note("file without a layer of names, read as unlabelled text")
            return None, ""
    found = [c for c in found if c[1].lower() in _LABEL_FEATURES] or found
    if len(found) != 1:
        listed = ", ".join(f"{layer.rpartition('.')[2]} ({name})" for layer, name in columns)
        raise source.error(f"name the labels' layer or feature with --label-key, from {listed}")
    layer, feature = found[0]
    return columns.index(found[0]), "" if feature else layer.rpartition(".")[2]


class _Reader:
    def __init__(self, source: Source, column: int | None, label: str) -> None:
        self.coming: list[str] = []  # The lines of the next sentence's text.
        self._source, self._column, self._label = source, column, label
        self._pieces: list[str] = []
        self._tokens: list[Span] = []
        self._sentences: list[Span] = []
        self._marks: dict[object, Mark] = {}
        self._text, self._offset, self._start = "", 0, 0  # Of the sentence in hand.
        self._convert = converter("", "utf-16")

    def add(self, row: re.Match[str]) -> None:
        if self.coming:
            self._open_sentence(int(row[2]))
        start, end = (self._convert(int(offset) - self._offset) for offset in row.group(2, 3))
        covered = self._text[start:end]
        if start < 0 or covered.strip() not in (row[4].strip(), _unescaped(row[4]).strip()):
            cause = f"the token {quoted(row[4])} is not at {row[2]}-{row[3]} in its #Text"
            raise self._source.error(cause)
        start, end = start + self._start, end + self._start
        if not row[1] and start < end:
            if self._tokens and start < self._tokens[-1][1]:
                raise self._source.error(f"the token {quoted(row[4])} is out of order")
            self._tokens.append((start, end))
        if self._column is None:
            return
        cells = row[5].split("\t")[1:]
        if len(cells) <= self._column or not cells[self._column].strip():
            raise self._source.error(f"the token {quoted(row[4])} has no tag")
        for label, number in _VALUE.findall(cells[self._column].strip()):
            if label != "_":
                name = self._label if label == "*" else _unescaped(label)
                new = Mark(start, end, name, None, self._source.line)
                # A value without a number is a span of its row alone.
                mark = self._marks.setdefault((number or self._source.line, label), new)
                if row[1] and (mark.start, mark.end) == self._tokens[-1] and mark is not new:
                    mark.start = start
                mark.end = end if row[1] else max(mark.end, end)

    def document(self) -> Document:
        text, marks = "".join(self._pieces), self._marks.values()
        unknown = [mark for mark in marks if not mark.label]
        for mark in unknown:
            self._source.note("span without a label; its text counts as unknown", line=mark.line)
        entities = settle(self._source, text, [mark for mark in marks if mark.label], self._tokens)
        return Document(
            text,
            entities,
            self._source.name,
            self._tokens,
            self._sentences,
            labelled=self._column is not None,
            unlabelled_spans=uncovered(text, [(m.start, m.end) for m in unknown], entities) or (),
        )

    def _open_sentence(self, offset: int) -> None:
        """What lay between two sentences is not stored, so spaces stand for it."""
        gap = offset - self._offset - len(self._text.encode("utf-16-le")) // 2
        gap = gap if 0 <= gap <= _WIDEST_GAP else 1
        self._start += len(self._text) + gap
        self._text, self._offset = "\n".join(self.coming), offset
        self._convert = converter(self._text, "utf-16")
        self._pieces += [" " * gap, self._text]
        self._sentences.append((self._start, self._start + len(self._text)))
        self.coming.clear()


def _unescaped(text: str) -> str:
    def character(escape: re.Match[str]) -> str:
        code = escape[1]
        return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPES.get(code, code)

    spelled = re.sub(r"\\(u[0-9A-Fa-f]{4}|.)", character, text)
    return spelled.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
