"""PubTator: a title, an abstract and their mentions."""

import re
from collections.abc import Iterator

from identifinder.document import Document
from identifinder.errors import InputError
from identifinder.formats.io.content import Content
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source
from identifinder.formats.spans.offsets import Mark, in_code_points
from identifinder.formats.spans.policy import PERHAPS_UNANNOTATED, settle

_OPENING = re.compile(r"(?m)^([^|\s]+)\|t\|[^\r\n]*+\s++\1(?:\|a\||\t)|\A\s*\d+\|[ta]\|")
_PASSAGE = re.compile(r"\ufeff?([^|\t]+)\|([ta])\|(.*)", re.DOTALL)
_MENTION = re.compile(r"([^\t]+)\t *(\d{1,12}) *\t *(\d{1,12}) *\t([^\t]*)\t([^\t]*)")
_RELATION = re.compile(r"[^\t]+\t[^\t\d][^\t]*\t[^\t]+\t[^\t]+(\t[^\t]*)?\s*")


def recognises(source: Source, content: Content) -> bool:
    return _OPENING.search(content.head) is not None


def read(source: Source, content: Content) -> Iterator[Document]:
    for lines in _records(content):
        source.line = lines[0][0]
        try:
            yield _document(source, lines)
        except InputError as error:
            source.reject(error)


def _records(content: Content) -> Iterator[list[tuple[int, str]]]:
    """A title opens a record. Blank lines are too easily lost or added to be relied on."""
    held: list[tuple[int, str]] = []
    for number, line in enumerate(content.lines(), 1):
        passage = _PASSAGE.match(line)
        if held and passage and passage[2] == "t":
            yield held
            held = []
        if line.strip():
            held.append((number, line))
    if held:
        yield held


def _document(source: Source, lines: list[tuple[int, str]]) -> Document:
    title = _PASSAGE.match(lines[0][1])
    if not title or title[2] != "t":
        raise source.error(f"expected a title such as '123|t|Title', not {quoted(lines[0][1])}")
    id, text = title[1], title[3]
    marks = []
    for number, line in lines[1:]:
        match = _PASSAGE.match(line) or _MENTION.match(line)
        if not match:
            if _RELATION.fullmatch(line):
                continue
            cause = f"{quoted(line)} is not a mention (id, start, end, text and type, with tabs)"
            raise source.error(cause, number)
        if match[1] != id:
            raise source.error(f"a line of {quoted(match[1])} stands in document {id}", number)
        if match.re is _PASSAGE:
            text = f"{text} {match[3]}"
        else:
            marks.append(Mark(int(match[2]), int(match[3]), match[5], match[4], number))
    if any(text[mark.start : mark.end] != mark.quote for mark in marks):
        # An editor may have left spaces after the title, which the offsets do not count.
        trimmed = title[3].rstrip() + text[len(title[3]) :]
        if all(trimmed[mark.start : mark.end] == mark.quote for mark in marks):
            text = trimmed
    if not marks and not source.settings.keep_empty:
        source.note(PERHAPS_UNANNOTATED)
        return Document(text, id=id, labelled=False)
    return Document(text, settle(source, text, in_code_points(source, text, marks)), id=id)
