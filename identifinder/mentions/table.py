"""Who and what a collection mentions: a row for each person, organisation or place."""

from collections.abc import Iterable
from typing import Any

import msgspec

from identifinder.document import Document, several
from identifinder.mentions.linking import fullest_names
from identifinder.mentions.spelling import Words, kind_of, plainness, tidied, words_of
from identifinder.quantities import LABELS
from identifinder.support.files import StrPath
from identifinder.tagger import Tagger, load


class Name(msgspec.Struct, frozen=True):
    """A row of the table of names. ``aliases`` are the other spellings, commonest first."""

    name: str
    label: str
    mentions: int
    documents: int
    aliases: list[str]


class _Tally(msgspec.Struct, gc=False):
    fullest: str
    spellings: dict[str, int] = {}
    documents: int = 0
    last_document: int = -1


def names(
    texts: Iterable[str | Document], model: Tagger | StrPath | None = "en", **how: Any
) -> list[Name]:
    """The names in the texts, each with its aliases and counts, the most mentioned first.

    The texts are read once and not kept. Dates, times, sums and percentages are left out.

    Args:
        model: A tagger, or what ``load`` takes. With None, the documents' own entities count.
        how: Keywords for ``Tagger.tag_many``.
    """
    documents = several(texts)
    if model is not None:
        documents = (model if isinstance(model, Tagger) else load(model)).tag_many(texts, **how)
    tallies: dict[tuple[str, Words], _Tally] = {}
    for number, document in enumerate(documents):
        if isinstance(document, str):
            raise TypeError("with no model, the texts must be documents that have their entities")
        entities = [entity for entity in document.entities if entity.label.upper() not in LABELS]
        for entity, fullest in zip(entities, fullest_names(document.text, entities), strict=True):
            key = entity.label, words_of(fullest, kind_of(entity.label))
            tally = tallies.get(key) or tallies.setdefault(key, _Tally(fullest))
            spelling = tidied(entity.text)
            tally.spellings[spelling] = tally.spellings.get(spelling, 0) + 1
            tally.documents += tally.last_document != number
            tally.last_document = number
    rows = [_row(*key, tally) for key, tally in tallies.items()]
    return sorted(rows, key=lambda row: (-row.mentions, -row.documents, row.name, row.label))


def _row(label: str, words: Words, tally: _Tally) -> Name:
    counts = tally.spellings
    spellings = sorted(counts, key=lambda spelling: (-counts[spelling], -len(spelling), spelling))
    whole = [spelling for spelling in spellings if words_of(spelling, kind_of(label)) == words]
    name = max(whole, key=plainness, default=tally.fullest)
    aliases = [spelling for spelling in spellings if spelling != name]
    return Name(name, label, sum(counts.values()), tally.documents, aliases)
