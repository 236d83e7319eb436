"""Our own JSONL, and records like it: a text with a list of character spans."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, cast

import msgspec
from msgspec.structs import replace

from identifinder.document import Document, Entity, Span, as_record
from identifinder.formats.io.findings import quoted
from identifinder.formats.io.json_values import dump_json, parse_list_cell
from identifinder.formats.io.output import Output
from identifinder.formats.io.source import Source
from identifinder.formats.plain import Part
from identifinder.formats.records.json_fields import (
    NOT_GOLD,
    OF_NAMES,
    OF_SPANS,
    Record,
    as_list,
    find_text_key,
    is_span_list,
    parse_marks,
    parse_offsets,
    span_keys,
    take_id,
    take_string,
)
from identifinder.formats.spans.offsets import CODE_POINTS, in_code_points
from identifinder.formats.spans.policy import settle
from identifinder.formats.spans.tokenised import align

SPAN_KEYS = ("entities", "spans", "ents", "label", "labels", "annotations", "ner", "mentions")
_LONG_TEXT, _MANY_ENTITIES = 1_000_000, 10_000


def document(source: Source, record: Record) -> Document:
    return document_from(source, record, _span_key(source, record))


def _span_key(source: Source, record: Record) -> str | None:
    if chosen := source.settings.label_key:
        return None if record.get(chosen) is None else chosen
    # Twitter's records have an object called "entities", which is just another field.
    if not isinstance(record.get("entities"), dict | None):
        return "entities"
    if key := next((key for key in SPAN_KEYS if is_span_list(record.get(key))), None):
        return key
    for key, value in record.items():
        if isinstance(value, dict) and value.keys() == {"entities"} and OF_SPANS.search(key):
            record[key] = value["entities"]  # The second half of a pair of spaCy's.
            return key
        if _are_named_spans(key, value):
            source.note("record with spans under an unusual key, read as its names", quoted(key))
            return key
    return next(
        (key for key in ("spans", "ents", "ner", "mentions") if record.get(key) == []), None
    )


def _are_named_spans(key: str, value: Any) -> bool:
    if not is_span_list(value) or not OF_SPANS.search(key) or NOT_GOLD.match(key):
        return False
    first = value[0]
    parts = [*map(first.get, span_keys(tuple(first))[:3])] if isinstance(first, dict) else first
    return [type(part) for part in parts[:3]] == [int, int, str]


def document_from(
    source: Source, record: Record, span_key: str | None, usual_unit: str = CODE_POINTS
) -> Document:
    """Make a document of a record. The keys that are not taken out become its fields."""
    marks = None
    if span_key is not None and span_key in record:
        spans = record.pop(span_key)
        spans = parse_list_cell(source, spans) if isinstance(spans, str) else spans
        marks = parse_marks(source, as_list(source, span_key, spans))
    elif key := _key_of_token_tags(source, record.get("tokens")):
        cause = f"the tokens have labels under {quoted(key)}, in a shape that is not known"
        raise source.error(f"{cause}: --format jsonl reads the text alone")
    text = take_string(source, record, find_text_key(source, record, marks or ()))
    result = Document(text, id=take_id(source, record), fields=record, labelled=False)
    _take_tokenisation(source, record, result)
    if marks is not None:
        converted = in_code_points(source, text, marks, usual_unit)
        result.entities = settle(source, text, converted, result.tokens)
        result.labelled = True
        if (classes := record.pop("annotated_classes", None)) is not None:
            result.classes = frozenset(map(str, as_list(source, "annotated_classes", classes)))
        if unknown := record.pop("unlabelled_spans", None):
            result.unlabelled_spans = parse_offsets(source, "unlabelled_spans", unknown, len(text))
    elif record.get("entities", ...) is None:
        del record["entities"]
    return result


def _key_of_token_tags(source: Source, tokens: Any) -> str | None:
    if source.settings.format or not is_span_list(tokens):
        return None
    for token in (token for token in tokens if isinstance(token, dict)):
        for key, value in token.items():
            is_tag = isinstance(value, str) and value.startswith("B-") and key != "text"
            if is_tag or (value and (OF_NAMES.search(key) or key.lower() == "label")):
                return str(key)
    return None


def _take_tokenisation(source: Source, record: Record, result: Document) -> None:
    length = len(result.text)
    if is_span_list(record.get("tokens")) and _are_word_pieces(record["tokens"]):
        del record["tokens"]
    if (record.get("tokens") == [] and not result.text.strip()) or is_span_list(
        record.get("tokens")
    ):
        tokens = record.pop("tokens")
        result.tokens = _spelled_tokens(tokens, result.text) or parse_offsets(
            source, "tokens", tokens, length
        )
        pos = record.get("pos")
        if isinstance(pos, list) and [type(tag) for tag in pos] == [str] * len(result.tokens):
            result.pos = record.pop("pos")
    if (record.get("sentences") == [] == result.tokens) or is_span_list(record.get("sentences")):
        result.sentences = parse_offsets(source, "sentences", record.pop("sentences"), length)


def _are_word_pieces(tokens: list[Any]) -> bool:
    """Prodigy can show a transformer's pieces, which are no words to train or tag on."""
    pieces = [token for token in tokens if isinstance(token, dict)]
    return any("tokenizer_id" in piece or piece.get("text") == "[CLS]" for piece in pieces)


def _spelled_tokens(tokens: list[Any], text: str) -> list[Span] | None:
    """Place tokens by their own text, if they have it, whatever unit their offsets count."""
    words = [token.get("text") if isinstance(token, dict) else None for token in tokens]
    if not all(isinstance(word, str) for word in words):
        return None
    return align([word.strip() for word in words if word and word.strip()], text)


class _Tagged(msgspec.Struct, gc=False):
    """The commonest record, which encodes faster than a dictionary."""

    id: str | int | None
    text: str
    entities: list[Entity]


def render(documents: Iterable[Document], output: Output) -> Iterator[bytes]:
    encode = msgspec.json.Encoder().encode
    for each in (documents := iter(documents)):
        if isinstance(each, Part):
            yield from _joined(chain([each], cast(Iterator[Part], documents)))
            continue
        is_simple = (
            each.labelled
            and each.tokens is None
            and each.sentences is None
            and each.classes is None
            and not (each.fields or each.unlabelled_spans)
        )
        if is_simple and len(each.text) > _LONG_TEXT:
            yield from _in_pieces(each)
            continue
        record = _Tagged(each.id, each.text, each.entities) if is_simple else as_record(each)
        try:
            line = encode(record)
        except (UnicodeEncodeError, TypeError):
            line = dump_json(record)
        yield line + b"\n"


def _joined(parts: Iterator[Part]) -> Iterator[bytes]:
    """One record, from the parts up to a last one."""
    entities: list[bytes] = []
    for part in parts:
        if not part.offset:
            yield b'{"id":%b,"text":"' % dump_json(part.id)
        yield dump_json(part.text)[1:-1]
        if moved := [
            replace(entity, start=entity.start + part.offset, end=entity.end + part.offset)
            for entity in part.entities
        ]:
            entities.append(b"," * bool(entities) + dump_json(moved)[1:-1])
        if part.last:
            break
    yield from (b'","entities":[', *entities, b"]}\n")


def _in_pieces(document: Document) -> Iterator[bytes]:
    """Encoded at once, a long document would be in memory three more times."""
    text, entities = document.text, document.entities
    yield b'{"id":%b,"text":"' % dump_json(document.id)
    for start in range(0, len(text), _LONG_TEXT):
        yield dump_json(text[start : start + _LONG_TEXT])[1:-1]
    yield b'","entities":['
    for start in range(0, len(entities), _MANY_ENTITIES):
        yield b"," * (start > 0) + dump_json(entities[start : start + _MANY_ENTITIES])[1:-1]
    yield b"]}\n"
