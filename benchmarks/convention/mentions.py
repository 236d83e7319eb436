"""Labelled spans of running text, and documents made of them."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from identifinder import Document, Entity
from identifinder.document import Span

Mention = tuple[int, int, str]

_ENDS_SENTENCE = re.compile(r"[.!?][\"”’')]*$")


class Piece(NamedTuple):
    """A paragraph or sentence, or several that were joined."""

    text: str
    mentions: Sequence[Mention] = ()


def mentions_of(tags: Iterable[str], tokens: Iterable[tuple[int, int]]) -> list[Mention]:
    """Turn IOB2 tags into character spans. An I- tag that continues nothing opens a span."""
    mentions: list[Mention] = []
    previous = ""
    for tag, (start, end) in zip(tags, tokens, strict=True):
        label = tag[2:]
        if label and label == previous and tag[0] == "I":
            mentions[-1] = (mentions[-1][0], end, label)
        elif label:
            mentions.append((start, end, label))
        previous = label
    return mentions


def document_of(text: str, mentions: Iterable[Mention], unknown: Iterable[Span] = ()) -> Document:
    """Of two mentions that overlap, the one given first is kept. Unknown spans give way to both."""
    marks = bytearray(len(text))
    for start, end in unknown:
        marks[start:end] = b"?" * (end - start)
    entities = []
    for start, end, label in mentions:
        if b"!" not in marks[start:end]:
            marks[start:end] = b"!" * (end - start)
            entities.append(Entity(start, end, label, text[start:end]))
    entities.sort(key=lambda entity: entity.start)
    unlabelled = [run.span() for run in re.finditer(rb"\?+", marks)]
    return Document(text, entities, unlabelled_spans=unlabelled)


def joined(pieces: Iterable[Piece], *, paragraphs: bool = False) -> Piece:
    """One document. A sentence with no final stop, such as a heading, ends its paragraph."""
    text, mentions = "", []
    for piece in pieces:
        if text:
            text += " " if not paragraphs and _ENDS_SENTENCE.search(text[-5:]) else "\n\n"
        mentions += [(len(text) + a, len(text) + b, label) for a, b, label in piece.mentions]
        text += piece.text
    return Piece(text, mentions)
