"""Tokens and sentences as character spans, for code that can do without the compiled scanner."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise

from identifinder.document import Document, Span
from identifinder.text import rules
from identifinder.text.sentences import sentence_starts


def tokenize(document: Document | str) -> tuple[list[Span], list[Span]]:
    """The tokens and the sentences of a text.

    Those that a document was given are kept. Ours are cut at the edges of its entities, and no
    sentence of ours ends inside one.
    """
    return tokenize_as(document, rules.VERSION)


def tokenize_as(document: Document | str, version: int) -> tuple[list[Span], list[Span]]:
    if isinstance(document, str):
        document = Document(document)
    text, tokens, sentences = document.text, document.tokens, document.sentences
    if tokens is None:
        edges = {edge for entity in document.entities for edge in (entity.start, entity.end)}
        edges.update(edge for sentence in sentences or () for edge in sentence)
        tokens = _cut(
            [match.span() for match in rules.token_pattern(version).finditer(text)], edges
        )
    if sentences is None:
        written = [(start, end) for start, end in tokens if start < end]
        firsts = [
            index
            for index in sentence_starts(text, written, version)
            if not index or not _inside_entity(document, written[index][0])
        ]
        bounds = pairwise([*firsts, len(written)])
        sentences = [(written[first][0], written[stop - 1][1]) for first, stop in bounds]
    return tokens, sentences


def _cut(tokens: Sequence[Span], edges: set[int]) -> list[Span]:
    ordered = sorted(edges)
    pieces: list[Span] = []
    for start, end in tokens:
        inner = ordered[bisect_right(ordered, start) : bisect_left(ordered, end)]
        pieces.extend(pairwise([start, *inner, end]))
    return pieces


def _inside_entity(document: Document, offset: int) -> bool:
    earlier = bisect_left(document.entities, offset, key=lambda entity: entity.start)
    return earlier > 0 and document.entities[earlier - 1].end > offset
