"""A ``Document`` as a record to redact, and back again with its annotations in their new places."""

import re
from copy import deepcopy

from msgspec.structs import replace

from identifinder.document import Document, Entity, Span
from identifinder.redaction.fields import Fields
from identifinder.redaction.finding.finder import COPIES_ONLY, SEARCHED
from identifinder.redaction.records import Moves, Record, Redacted
from identifinder.redaction.values import Nested

_TEXT, _TEXT_AND_ID = (SEARCHED,), (SEARCHED, COPIES_ONLY)


def as_record(item: str | Document, fields: Fields) -> Record:
    if isinstance(item, str):
        return Record((item,), _TEXT)
    if not isinstance(item, Document):
        raise TypeError(f"expected a string or a Document, not {type(item).__name__}")
    texts = (item.text, "" if item.id is None else str(item.id))
    if not item.fields:
        return Record(texts, _TEXT_AND_ID, item.id, (item, None))
    nested = Nested(deepcopy(item.fields), fields, needs_text=False)
    return Record([*texts, *nested.texts], [*_TEXT_AND_ID, *nested.ways], item.id, (item, nested))


def as_document(redacted: Redacted) -> Document:
    """A labelled document keeps its own entities. Those of any other are the stand-ins."""
    text = redacted.texts[0]
    if redacted.record.payload is None:
        return Document(text, _stand_ins(redacted))
    document: Document = redacted.record.payload[0]
    nested: Nested | None = redacted.record.payload[1]
    id = document.id if redacted.texts[1] == redacted.record.texts[1] else redacted.texts[1]
    fields = nested.restored(redacted, 2) if nested else {}
    if document.entities or document.tokens or document.sentences or document.unlabelled_spans:
        moved = _moved(document, text, Moves(redacted.edits(0)))
        if document.labelled or document.entities:
            return replace(moved, id=id, fields=fields)
        document = moved
    entities = _stand_ins(redacted)
    return replace(document, text=text, entities=entities, id=id, fields=fields, labelled=True)


def _stand_ins(redacted: Redacted) -> list[Entity]:
    entities, shift = [], 0
    for start, end, label, stand_in in redacted.edits(0):
        entities.append(Entity(start + shift, start + shift + len(stand_in), label, stand_in))
        shift += len(stand_in) - (end - start)
    return entities


def _moved(document: Document, text: str, moves: Moves) -> Document:
    spans = _apart([(entity.start, entity.end) for entity in document.entities], moves)
    entities = [
        Entity(start, end, document.entities[first].label, text[start:end])
        for first, (start, end) in spans.items()
    ]
    tokens, pos = None, None
    if document.tokens is not None:
        owned = [
            (first, (start + word.start(), start + word.end()))
            for first, (start, end) in _apart(document.tokens, moves).items()
            for word in re.finditer(
                _word_pattern(document, first, text[start:end]), text[start:end]
            )
        ]
        tokens = [span for _, span in owned]
        pos = document.pos and [document.pos[first] for first, _ in owned]
    return replace(
        document,
        text=text,
        entities=entities,
        tokens=tokens,
        pos=pos,
        sentences=document.sentences and list(_apart(document.sentences, moves).values()),
        unlabelled_spans=list(_apart(list(document.unlabelled_spans), moves).values()),
    )


def _word_pattern(document: Document, token: int, new: str) -> str:
    """A stand-in of several words is several tokens. A token that stays is one, whatever it is."""
    start, end = (document.tokens or [])[token]
    return r"(?s)\A.*" if document.text[start:end] == new else r"\S+"


def _apart(spans: list[Span], moves: Moves) -> dict[int, Span]:
    """The moved spans by their old numbers. Those that one stand-in joins become the first."""
    moved: dict[int, Span] = {}
    last = None
    for number, span in enumerate(spans):
        start, end = moves.span(*span)
        if last is not None and start < moved[last][1]:
            moved[last] = moved[last][0], max(end, moved[last][1])
        else:
            moved[last := number] = start, end
    return moved
