"""GLiNER's training data: words, and spans from a first word to a last."""

from identifinder.document import Document
from identifinder.formats.io.source import Source
from identifinder.formats.records import hugging_face
from identifinder.formats.records.json_fields import (
    Record,
    as_list,
    is_span_list,
    parse_marks,
    take_id,
)
from identifinder.formats.spans.policy import settle
from identifinder.formats.spans.tokenised import lay_out


def claims(source: Source, record: Record) -> bool:
    spans = record.get(source.settings.label_key or "ner")
    has_spans = spans == [] or is_span_list(spans)
    return has_spans and isinstance(record.get("tokenized_text"), list)


def document(source: Source, record: Record) -> Document:
    words = hugging_face.as_words(source, record.pop("tokenized_text", None))
    text, spans = lay_out(source, words, [source.line] * len(words))
    tokens = [(start, end) for start, end in spans if start < end]
    sentences = [(0, len(text))] if text else []
    result = Document(text, [], take_id(source, record), tokens, sentences, record, False)
    if (given := record.pop(source.settings.label_key or "ner", None)) is not None:
        marks = parse_marks(source, as_list(source, "ner", given))
        for mark in marks:
            if not 0 <= mark.start <= mark.end < len(spans):
                span = f"a span cannot run from token {mark.start} to token {mark.end}"
                raise source.error(f"{span}: the record has {len(spans)}, from 0")
            mark.start, mark.end = spans[mark.start][0], spans[mark.end][1]
        result.entities, result.labelled = settle(source, text, marks, tokens), True
    return result
