"""Hugging Face rows: parallel lists of tokens and tags."""

from typing import Any

from identifinder.document import Document
from identifinder.formats.io.source import Source
from identifinder.formats.records.json_fields import Record, as_list, shown, take_id
from identifinder.formats.spans.tags import PREFIXED, TagReader
from identifinder.formats.spans.tokenised import Sentence, align, build_document

_TOKEN_KEYS = ("tokens", "words", "text", "sentence")
_TAG_KEYS = ("ner_tags", "ner", "ner_labels", "entities", "tags", "labels", "label", "bio_tags")


def claims(source: Source, record: Record) -> bool:
    key = _token_key(source, record)
    if key is None:
        return False
    if key == "text" or not isinstance(record.get("text"), str):
        return True
    # Beside a text, words without tags are a tokenisation only if they spell it.
    words = record[key]
    if _tag_key(source, record, key):
        return bool(words)
    spelled = set(map(type, words)) == {str} and align(words, record["text"]) is not None
    return spelled and not any(name in record for name in ("entities", "spans", "label"))


def document(source: Source, record: Record) -> Document:
    token_key = _token_key(source, record)
    if token_key is None:
        raise source.error('the record has no list of "tokens": name its key with --text-key')
    tag_key = _tag_key(source, record, token_key)
    words = record.pop(token_key)
    tags = as_list(source, tag_key, record.pop(tag_key)) if tag_key else None
    tag_reader = source.shared(TagReader)
    if words and isinstance(words[0], list):
        tags = [None] * len(words) if tags is None else tags
        _check_lengths(source, words, tags, "sentences")
        sentences = [_sentence(source, tag_reader, *pair) for pair in zip(words, tags, strict=True)]
    else:
        sentences = [_sentence(source, tag_reader, words, tags)]
        if isinstance(record.get("text"), str) and align(words, record["text"]) is not None:
            sentences[0].written = record.pop("text")
        pos = record.get("pos_tags")
        if isinstance(pos, list) and [type(tag) for tag in pos] == [str] * len(words):
            sentences[0].pos = pos
    result = build_document(source, tag_reader, sentences, take_id(source, record), record)
    result.labelled &= tags is not None
    return result


def _token_key(source: Source, record: Record) -> str | None:
    for key in [source.settings.text_key] if source.settings.text_key else _TOKEN_KEYS:
        value = record.get(key)
        if isinstance(value, list) and (not value or isinstance(_first_leaf(value), str)):
            return key
    return None


def _tag_key(source: Source, record: Record, token_key: str) -> str | None:
    if chosen := source.settings.label_key:
        return chosen if _may_be_tags(record.get(chosen)) else None
    has_text = isinstance(record.get("text"), str)
    for key in _TAG_KEYS:
        value = record.get(key)
        # Beside a text, a list called "tags" or "labels" may just be its topics.
        if _may_be_tags(value) and (
            not has_text or key[:3] == "ner" or len(record[key]) == len(record[token_key])
        ):
            return key
    others = (key for key in record if key != token_key and not key.startswith(("chunk", "pos")))
    return next((key for key in others if _is_tagged(record[key], len(record[token_key]))), None)


def _is_tagged(value: Any, length: int) -> bool:
    fits = isinstance(value, list) and len(value) == length > 0
    return fits and all(tag == "O" or PREFIXED.fullmatch(str(tag)) for tag in value)


def _may_be_tags(value: Any) -> bool:
    if not isinstance(value, list):
        return False
    first = value[0] if value else None
    if isinstance(first, list):  # A sentence's tags, unless it is [start, end, label].
        return [type(item) for item in first] != [int, int, str]
    return not isinstance(first, dict)


def _first_leaf(items: list[Any]) -> object:
    return items[0][0] if isinstance(items[0], list) and items[0] else items[0]


def _sentence(source: Source, tag_reader: TagReader, words: Any, tags: Any) -> Sentence:
    for word in as_list(source, "tokens", words):
        if not isinstance(word, str):
            raise source.error(f"a token must be a string, not {shown(word)}")
    tags = [None] * len(words) if tags is None else as_list(source, "tags", tags)
    _check_lengths(source, words, tags, "tokens")
    for tag in tags:
        if isinstance(tag, bool | list | dict):
            raise source.error(f"a tag must be a string or an integer, not {shown(tag)}")
    lines = [source.line] * len(words)
    return Sentence(words, tag_reader.parse_all(tags, lines), lines)


def _check_lengths(source: Source, items: list[Any], tags: list[Any], name: str) -> None:
    if len(items) != len(tags):
        raise source.error(f"the record has {len(items)} {name} but tags for {len(tags)}")
