"""Building a document from sentences of tagged tokens."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import msgspec

from identifinder.document import Document, Span
from identifinder.formats.io import limits
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.source import Source
from identifinder.formats.spans.offsets import Mark
from identifinder.formats.spans.policy import PARTLY_ANNOTATED, settle
from identifinder.formats.spans.tags import UNKNOWN, Tag, TagReader


class Sentence(msgspec.Struct):
    """Parallel lists, one item a token, and the sentence as written if the file records it.

    ``gap`` is what stands between it and the sentence before.
    """

    words: list[str] = []
    tags: list[Tag] = []
    lines: list[int] = []
    pos: list[str] = []
    written: str | None = None
    gap: str = " "


def build_document(
    source: Source,
    tag_reader: TagReader,
    sentences: Sequence[Sentence],
    id: str | int | None = None,
    fields: dict[str, Any] | None = None,
) -> Document:
    """Join the sentences, and their tokens by a space where the spacing is not recorded."""
    texts: list[str] = []
    tokens: list[Span] = []
    sentence_spans: list[Span] = []
    pos: list[str] = []
    marks: list[Mark] = []
    unknown: list[Span] = []
    source.token_lines = []
    offset = 0
    for sentence in sentences:
        gap = sentence.gap if texts else ""
        start = offset + len(gap)
        text, spans = lay_out(source, sentence.words, sentence.lines, sentence.written, start)
        new_marks, new_unknown = tag_reader.spans(sentence.tags, spans, sentence.lines)
        marks += new_marks
        unknown += [(start, end) for start, end in new_unknown if start < end]
        lines, parts = sentence.lines, sentence.pos
        if not all(written := [start < end for start, end in spans]):
            spans, lines = [*compress(spans, written)], [*compress(lines, written)]
            parts = [*compress(parts, written)]
        if spans:
            tokens += spans
            pos += parts
            source.token_lines += lines
            sentence_spans.append((spans[0][0], spans[-1][1]))
        if text:
            texts += [gap, text]
            offset = start + len(text)
    text = "".join(texts)
    roles = (role for sentence in sentences for role, _ in sentence.tags)
    labelled = not unknown or any(role != UNKNOWN for role in roles)
    if labelled and unknown:
        source.note(PARTLY_ANNOTATED)
    return Document(
        text,
        settle(source, text, marks, tokens),
        id=id,
        tokens=tokens,
        sentences=sentence_spans,
        fields=fields or {},
        labelled=labelled,
        unlabelled_spans=(unknown if labelled else ()) or (),
        pos=pos if pos and len(pos) == len(tokens) else None,
    )


def align(words: Sequence[str], text: str, offset: int = 0) -> list[Span] | None:
    """Where the words lie in ``text``, if it holds just them and whitespace."""
    spans = []
    end = 0
    for word in words:
        start = text.find(word, end)
        if start < 0 or (start > end and not text[end:start].isspace()):
            return None
        end = start + len(word)
        spans.append((offset + start, offset + end))
    return None if text[end:].strip() else spans


def is_lone_sentence(document: Document) -> bool:
    """Whether this is a sentence of a token file that marks no documents."""
    return document.id is None and document.sentences is not None and len(document.sentences) == 1


def lay_out(
    source: Source,
    words: Sequence[str],
    lines: Sequence[int],
    written: str | None = None,
    offset: int = 0,
) -> tuple[str, list[Span]]:
    """A sentence's text, and a span for each word. That of a blank word is empty."""
    words = list(map(str.strip, words))
    joined = " ".join(filter(None, words))
    if not all(words) or len(joined) > limits.TOKEN_LENGTH:
        _report_odd_tokens(source, words, lines)
    if written is not None:
        if (aligned := align(words, written, offset)) is not None:
            return written, aligned
        kind = "sentence whose tokens do not spell its text, so they were joined by spaces"
        source.note(kind, quoted(written), lines[0] if words else None)
    spans = []
    for length in map(len, words):
        spans.append((offset, offset + length))
        offset += length and length + 1
    return joined, spans


def _report_odd_tokens(source: Source, words: Sequence[str], lines: Sequence[int]) -> None:
    for word, line in zip(words, lines, strict=True):
        if not word:
            source.note("blank token dropped", line=line)
        elif len(word) > limits.TOKEN_LENGTH:
            limit = f"the limit of {limits.TOKEN_LENGTH:,} characters"
            raise source.error(f"the token {quoted(word)} is over {limit}", line)
