"""spaCy 2's training JSON: paragraphs of sentences of tokens."""

from typing import Any

from identifinder.document import Document
from identifinder.formats.io.source import Source
from identifinder.formats.records import hugging_face
from identifinder.formats.records.json_fields import Record, as_records, take_id
from identifinder.formats.spans.tags import TagReader
from identifinder.formats.spans.tokenised import Sentence, align, build_document


def claims(source: Source, record: Record) -> bool:
    paragraphs = record.get("paragraphs")
    first = paragraphs[0] if isinstance(paragraphs, list) and paragraphs else None
    return isinstance(first, dict) and "sentences" in first and "text" not in record


def document(source: Source, record: Record) -> Document:
    sentences: list[Sentence] = []
    for paragraph in as_records(source, "paragraphs", record.pop("paragraphs", None)):
        given = as_records(source, "sentences", paragraph.get("sentences"))
        if found := [_sentence(source, each.get("tokens")) for each in given]:
            _take_spacing(found, paragraph.get("raw"))
            found[0].gap = "\n\n"
            sentences += found
    id = take_id(source, record)
    return build_document(source, source.shared(TagReader), sentences, id, record)


def _sentence(source: Source, tokens: Any) -> Sentence:
    tokens = as_records(source, "tokens", tokens)
    tokens = [token for token in tokens if not str(token.get("orth")).isspace()]
    words, tags, pos = ([token.get(key) for token in tokens] for key in ("orth", "ner", "tag"))
    sentence = hugging_face.sentence(source, words, [tag or None for tag in tags])
    if all(isinstance(tag, str) for tag in pos) and set(pos) - {"-", ""}:
        sentence.pos = pos
    return sentence


def _take_spacing(sentences: list[Sentence], raw: object) -> None:
    words = [word for sentence in sentences for word in sentence.words]
    if isinstance(raw, str) and (spans := align(words, raw)):
        first = reached = 0
        for sentence in sentences:
            if sentence.words:
                start, first = spans[first][0], first + len(sentence.words)
                sentence.gap, reached = raw[reached:start], spans[first - 1][1]
                sentence.written = raw[start:reached]
