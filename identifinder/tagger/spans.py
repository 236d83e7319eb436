"""Names as arrays, and turning them into documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice, repeat, tee
from operator import getitem
from typing import Any

import numpy as np
from msgspec.structs import replace

from identifinder.document import Document, Entity
from identifinder.support.arrays import Counts, Doubles, Indices
from identifinder.text.batching import Passage


@dataclass(frozen=True)
class Spans:
    """The names of many texts, one array a column, in order of text and then of offset."""

    document: Counts  # the text's place in the input
    start: Counts
    end: Counts
    label: Indices  # into labels
    confidence: Doubles | None
    labels: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.start)


# A batch's names, with a passage of the batch standing for each document.
Tagged = tuple[list[Passage], Spans]


def joined(results: Iterable[Tagged], labels: tuple[str, ...], confidence: bool) -> Spans:
    places = [np.empty((3, 0), np.int64)]
    classes, confidences = [np.empty(0, np.int32)], [np.empty(0)]
    for batch, spans in results:
        indices = np.array([passage.number for passage in batch])[spans.document]
        offsets = np.array([passage.offset for passage in batch])[spans.document]
        places.append(np.stack([indices, spans.start + offsets, spans.end + offsets]))
        classes.append(spans.label)
        if spans.confidence is not None:
            confidences.append(spans.confidence)
    document, start, end = np.concatenate(places, axis=1)
    sure = np.concatenate(confidences) if confidence else None
    return Spans(document, start, end, np.concatenate(classes), sure, labels)


def only(spans: Spans, labels: Iterable[str]) -> Spans:
    kept = np.isin(spans.label, [spans.labels.index(label) for label in labels])
    columns: dict[str, Any] = {
        name: column[kept] for name, column in vars(spans).items() if isinstance(column, np.ndarray)
    }
    return Spans(**vars(spans) | columns)


def documents(results: Iterable[Tagged]) -> Iterator[Document]:
    earlier: list[Entity] = []
    spellings: dict[str, str] = {}
    for batch, spans in results:
        counts = np.bincount(spans.document, minlength=len(batch)).tolist()
        entities = _entities(batch, spans, counts, spellings)
        for passage, count in zip(batch, counts, strict=True):
            if count:
                earlier += islice(entities, count)
            if passage.last:
                yield with_entities(passage.source, earlier)
                earlier = []
                spellings.clear()


def with_entities(source: str | Document, entities: list[Entity]) -> Document:
    if isinstance(source, str):
        return Document(source, entities)
    return replace(
        source,
        entities=entities,
        fields=dict(source.fields),
        labelled=True,
        classes=None,
        unlabelled_spans=(),
    )


def _entities(
    batch: list[Passage], spans: Spans, counts: list[int], spellings: dict[str, str]
) -> Iterator[Entity]:
    """Lazy, so that one document's objects reuse the last one's memory while it is in cache."""
    offsets = np.array([passage.offset for passage in batch])[spans.document]
    starts, ends = (spans.start + offsets).tolist(), (spans.end + offsets).tolist()
    labels = np.array(spans.labels, object)[spans.label].tolist()
    whole = [text if isinstance(text := passage.source, str) else text.text for passage in batch]
    # No line of Python runs for an entity.
    owners = chain.from_iterable(map(repeat, whole, counts))
    texts: Iterator[Any] = map(getitem, owners, map(slice, starts, ends))
    if batch[0].offset and batch[0].number == batch[-1].number:
        # In a very long text, a name's mentions share one string.
        texts = map(spellings.setdefault, *tee(texts))
    confidences = repeat(None) if spans.confidence is None else spans.confidence.tolist()
    return map(Entity, starts, ends, labels, texts, confidences)
