"""A stretch of the collection, scanned, and the names that someone sees in it."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from identifinder.document import Document, Entity, with_fields
from identifinder.informativeness.statistics import text_of
from identifinder.support.arrays import Array, Doubles, Keys
from identifinder.text import batching
from identifinder.text.batching import Passage
from identifinder.text.scanner import scan
from identifinder.text.vocabulary import vocabulary

_CHARACTERS = 400_000


class Names(NamedTuple):
    """In order, and with offsets into the batch as a whole."""

    starts: Array
    ends: Array
    labels: Array  # None for what is too unlikely to pre-annotate
    confidences: Array  # None where there is no model to ask
    doubts: Doubles  # how much a label here would teach, from 0 to 1

    def where(self, chosen: Array | slice) -> "Names":
        return Names(*(column[chosen] for column in self))

    def filled_from(self, other: "Names") -> "Names":
        """These, and those of the others that overlap none of them."""
        before = np.searchsorted(self.ends, other.starts, "right")
        free = other.where(before == np.searchsorted(self.starts, other.ends))
        merged = Names(*map(np.concatenate, zip(self, free, strict=True)))
        return merged.where(np.argsort(merged.starts))


NO_NAMES = Names(*(np.empty(0, kind) for kind in (int, int, object, object, float)))


class Batch:
    def __init__(self, passages: list[Passage]) -> None:
        self.passages = passages
        self.texts = [passage.content for passage in passages]
        self.tokens = scan(self.texts)
        self.word_ids, self.word_firsts, words = vocabulary(self.tokens)
        self._sums = np.append(np.uint64(0), np.cumsum(words.folded_keys[self.word_ids]))

    def covered(self, names: Names) -> tuple[Array, Array]:
        """The first token of each name, and the token after its last."""
        firsts = np.searchsorted(self.tokens.ends, names.starts, "right")
        return firsts, np.searchsorted(self.tokens.starts, names.ends)

    def keys(self, firsts: Array, stops: Array) -> Keys:
        """The same for runs of the same words, whatever their case."""
        keys: Keys = self._sums[stops] - self._sums[firsts]
        return keys

    def sentence_bounds(self, names: Names) -> Array:
        """In tokens. No sentence ends inside a name, as one from a list might have it."""
        bounds, (firsts, stops) = self.tokens.sentence_bounds, self.covered(names)
        between = np.searchsorted(firsts, bounds) == np.searchsorted(stops, bounds, "right")
        return np.extract(between, bounds)

    def document(self, first: int, stop: int, names: Names, *, whole: bool = False) -> Document:
        """Some tokens as a document, or the ``whole`` one that they are in, with its names."""
        start, end = int(self.tokens.starts[first]), int(self.tokens.ends[stop - 1])
        place = self.tokens.offsets.searchsorted(start, "right") - 1
        passage = self.passages[place]
        source = Document(passage.source) if isinstance(passage.source, str) else passage.source
        origin = int(self.tokens.offsets[place]) - passage.offset
        if not whole:
            source, origin = _excerpt(source, start - origin, end - origin), start
        inside = names.where(slice(*names.starts.searchsorted([start, end])))
        entities = [
            Entity(a - origin, b - origin, label, source.text[a - origin : b - origin], confidence)
            for a, b, label, confidence, _ in zip(*(each.tolist() for each in inside), strict=True)
            if label is not None
        ]
        id = passage.number + 1 if source.id is None else source.id
        return replace(source, entities=entities, id=id, classes=None, unlabelled_spans=())


def batches(sources: Iterable[str | Document], *, whole: bool) -> Iterator[list[Passage]]:
    """Cut by size alone, so that the same input gives the same batches however it arrives."""
    passages = (
        (Passage(source, number, source, 0, True) for number, source in enumerate(sources))
        if whole
        else chain.from_iterable(batching.batches(sources))
    )
    batch, size = [], 0
    for passage in passages:
        batch.append(passage)
        if (size := size + len(text_of(passage.content)) + 20) >= _CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _excerpt(source: Document, start: int, end: int) -> Document:
    fields = with_fields({"offset": start}, source.fields)
    excerpt = Document(source.text[start:end], id=source.id, fields=fields)
    if source.tokens is not None:
        inside = slice(bisect_left(source.tokens, (start,)), bisect_left(source.tokens, (end,)))
        excerpt.tokens = [(a - start, min(b, end) - start) for a, b in source.tokens[inside]]
        excerpt.sentences, excerpt.pos = [(0, end - start)], source.pos and source.pos[inside]
    return excerpt
