"""Names as arrays, and turning them into documents."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from identifinder.arrays import Counts, Doubles, Indices
from identifinder.batching import Passage
from identifinder.document import Document, Entity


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


def documents(results: Iterable[Tagged]) -> Iterator[Document]:
    earlier: list[Entity] = []
    for batch, spans in results:
        entities = _entities(batch, spans)
        bounds = np.searchsorted(spans.document, np.arange(len(batch) + 1)).tolist()
        for passage, first, stop in zip(batch, bounds, bounds[1:], strict=False):
            earlier += entities[first:stop]
            if passage.last:
                yield with_entities(passage.source, earlier)
                earlier = []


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


def _entities(batch: list[Passage], spans: Spans) -> list[Entity]:
    sources = [item if isinstance(item := p.source, str) else item.text for p in batch]
    offsets = np.array([passage.offset for passage in batch])[spans.document]
    starts, ends = (spans.start + offsets).tolist(), (spans.end + offsets).tolist()
    places = zip(spans.document.tolist(), starts, ends, strict=True)
    columns = [
        starts,
        ends,
        np.array(spans.labels, object)[spans.label].tolist(),
        [sources[passage][start:end] for passage, start, end in places],
    ]
    if spans.confidence is not None:
        columns.append(spans.confidence.tolist())
    return list(map(Entity, *columns))
