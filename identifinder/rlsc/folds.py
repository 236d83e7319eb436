"""Sharing a corpus out between the six folds."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from identifinder.document import Document, Span
from identifinder.errors import InputError, warn
from identifinder.informativeness.collection import PASSAGE_LENGTH, SHORTEST_RUN
from identifinder.support.arrays import Counts

FOLDS = 6


def into_units(documents: list[Document]) -> tuple[list[Document], Counts]:
    """Tokenised documents, and the unit of each: what is kept in one fold and scored as one.

    A unit is a document. Where there are too few, or each is a sentence, it is a passage.
    """
    lone = all(len(document.sentences or ()) == 1 for document in documents)
    if len(documents) < FOLDS:
        cause = f"there are fewer than {FOLDS} documents"
        documents = [sentence for document in documents for sentence in _sentences(document)]
    elif lone and len(documents) >= SHORTEST_RUN:
        cause = "the sentences have no document boundaries"
    else:
        return documents, np.arange(len(documents))
    sizes = np.array([len(document.tokens or ()) for document in documents])
    length = max(1, min(PASSAGE_LENGTH, sizes.sum() // (2 * FOLDS)))
    warn(f"{cause}, so passages of about {length} tokens stand in for documents")
    return documents, np.unique((np.cumsum(sizes) - sizes) // length, return_inverse=True)[1]


def deal(has_names: Sequence[bool], seed: int) -> Counts:
    """A fold for each unit, at random, but with those that have names spread evenly."""
    if sum(has_names) < FOLDS:
        raise InputError(
            f"too little data: each of the {FOLDS} folds needs a document with a name in it, "
            f"and the corpus has only {sum(has_names)}"
        )
    shuffled = np.random.default_rng(seed).permutation(len(has_names))
    order = shuffled[np.argsort(np.array(has_names)[shuffled], kind="stable")]
    folds = np.empty(len(order), np.int64)
    folds[order] = np.arange(len(order)) % FOLDS
    return folds


def _sentences(document: Document) -> Iterator[Document]:
    """A document for each sentence, or for several if a name joins them."""
    tokens, sentences, entities = document.tokens or [], document.sentences or [], document.entities
    token_starts, sentence_starts = ([start for start, _ in spans] for spans in (tokens, sentences))
    entity_starts = [entity.start for entity in entities]
    cuts = [
        start
        for start in sentence_starts[1:]
        if not (earlier := bisect_left(entity_starts, start)) or entities[earlier - 1].end <= start
    ]
    for start, end in pairwise([0, *cuts, len(document.text)]):
        inside = _within(token_starts, start, end)
        yield replace(
            document,
            text=document.text[start:end],
            entities=[
                replace(entity, start=entity.start - start, end=entity.end - start)
                for entity in entities[_within(entity_starts, start, end)]
            ],
            tokens=_clipped(tokens[inside], start, end),
            sentences=_clipped(sentences[_within(sentence_starts, start, end)], start, end),
            unlabelled_spans=_clipped(document.unlabelled_spans, start, end),
            pos=document.pos and document.pos[inside],
        )


def _within(starts: list[int], start: int, end: int) -> slice:
    return slice(bisect_left(starts, start), bisect_left(starts, end))


def _clipped(spans: Sequence[Span], start: int, end: int) -> list[Span]:
    return [
        (max(first, start) - start, min(last, end) - start)
        for first, last in spans
        if first < end and (last > start or first == start)
    ]
