"""Names as a table of the caller's own kind."""

from collections.abc import Callable, Sequence
from typing import Any

from identifinder.document import Document, Entity
from identifinder.support import frames
from identifinder.tagger.spans import Spans


def entity_frame(
    find: Callable[[list[str]], Spans],
    table: Any,
    column: str,
    keep: Sequence[str] | None,
    valuer: Callable[[Document], Document] | None,
) -> Any:
    if keep is None:
        keep = [name for name in frames.column_names(table) if name != column]
    texts = frames.texts_in(table, column)
    spans = find(texts)
    found = columns(spans, texts)
    if valuer:
        documents = [Document(text) for text in texts]
        fields = (spans.start.data, spans.end.data, found["label"], found["text"])
        for row, entity in zip(spans.document.data, map(Entity, *fields), strict=True):
            documents[row].entities.append(entity)
        found["value"] = [e.value for document in documents for e in valuer(document).entities]
    return frames.expanded(table, [keep] if isinstance(keep, str) else keep, spans.document, found)


def columns(spans: Spans, texts: Sequence[str]) -> dict[str, Any]:
    """The fields of the entities, a column each."""
    places = zip(spans.document.data, spans.start.data, spans.end.data, strict=True)
    found = {
        "start": spans.start,
        "end": spans.end,
        "label": list(map(spans.labels.__getitem__, spans.label.data)),
        "text": [texts[row][start:end] for row, start, end in places],
        "confidence": spans.confidence,
    }
    return {name: values for name, values in found.items() if values is not None}
