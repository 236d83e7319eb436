"""Hugging Face rows: parallel lists of tokens and tags."""

import re
from itertools import chain
from typing import Any

from identifinder.document import Document
from identifinder.formats.io.source import Source
from identifinder.formats.records.json_fields import (
    NOT_GOLD,
    OF_NAMES,
    TAG_KEYS,
    TEXT_NAMES,
    Record,
    as_list,
    is_span_list,
    shown,
    take_id,
)
from identifinder.formats.spans.tags import PREFIXED, TagReader
from identifinder.formats.spans.tokenised import Sentence, align, build_document

_TOKEN_KEYS = ("tokens", "words", "text", "sentence", "tokenized_text", "token", "word")


def claims(source: Source, record: Record) -> bool:
    key = _token_key(source, record)
    if key is None:
        return _spelled_out(source, record) is not None
    words, text = record[key], record.get("text")
    if key == "text":
        return True
    has_spans = any(name != key and is_span_list(value) for name, value in record.items())
    if not isinstance(text, str):
        has_text = any(isinstance(record.get(name), str) for name in TEXT_NAMES)
        return not (has_text and (not words or (has_spans and "spans" in record)))
    # Beside a text, words without tags are a tokenisation only if they spell it.
    if tag_key(source, record, key):
        return bool(words)
    spelled = set(map(type, words)) == {str} and align(words, text) is not None
    return spelled and not has_spans and record.keys().isdisjoint(("entities", "spans", "label"))


def document(source: Source, record: Record) -> Document:
    if _token_key(source, record) is None and (lists := _spelled_out(source, record)):
        record.update(lists)
    token_key = _token_key(source, record)
    if token_key is None:
        raise source.error('the record has no list of "tokens": name its key with --text-key')
    key = tag_key(source, record, token_key)
    words = record.pop(token_key)
    tags = as_list(source, key, record.pop(key)) if key else None
    if words and isinstance(words[0], list):
        tags = [None] * len(words) if tags is None else tags
        _check_lengths(source, words, tags, "sentences")
        sentences = [sentence(source, *pair) for pair in zip(words, tags, strict=True)]
    else:
        sentences = [sentence(source, words, tags)]
        if isinstance(record.get("text"), str) and align(words, record["text"]) is not None:
            sentences[0].written = record.pop("text")
        pos = record.get("pos_tags")
        if isinstance(pos, list) and [type(tag) for tag in pos] == [str] * len(words):
            sentences[0].pos = pos
    id = take_id(source, record)
    result = build_document(source, source.shared(TagReader), sentences, id, record)
    result.labelled &= tags is not None
    return result


def _spelled_out(source: Source, record: Record) -> Record | None:
    """As lists, a text and the tags of its words: ``"Ada left"`` and ``"B-PER,O"``."""
    if record.get("entities") == [] or is_span_list(record.get("entities") or record.get("spans")):
        return None
    names = [source.settings.text_key] if source.settings.text_key else (*TEXT_NAMES, *_TOKEN_KEYS)
    text_key = next((key for key in names if isinstance(record.get(key), str)), None)
    if text_key is None:
        return None
    for key in [source.settings.label_key] if source.settings.label_key else record:
        tags = record.get(key)
        if isinstance(tags, str) and re.match(r"O[ ,]|[BISU][-_]|[A-Z_]{3,}[ ,]+[A-Z]", tags):
            tags = re.findall(r"[^\s,]+", tags)
        may_be_tags = isinstance(tags, list) and len(tags) > 1 and not NOT_GOLD.match(key)
        if may_be_tags and _is_tagged(tags, len(words := record[text_key].split())):
            listed = source.settings.text_key or text_key in _TOKEN_KEYS[:2]
            return {text_key if listed else "tokens": words, key: tags}
    return None


def _token_key(source: Source, record: Record) -> str | None:
    for key in [source.settings.text_key] if source.settings.text_key else _TOKEN_KEYS:
        value = record.get(key)
        if isinstance(value, list) and (not value or isinstance(_first_leaf(value), str)):
            return key
    return None


def tag_key(source: Source, record: Record, token_key: str) -> str | None:
    if chosen := source.settings.label_key:
        return chosen if _may_be_tags(record.get(chosen)) else None
    has_text = isinstance(record.get("text"), str)
    for key in TAG_KEYS:
        value = record.get(key)
        # Beside a text, a list called "tags" or "labels" may just be its topics.
        if _may_be_tags(value) and (
            not has_text or key[:3] == "ner" or len(record[key]) == len(record[token_key])
        ):
            return key
    length = len(record[token_key])
    others = [key for key in record if key != token_key and not NOT_GOLD.match(key)]
    tagged = (key for key in others if _is_tagged(record[key], length))
    numbered = (key for key in others if OF_NAMES.search(key) and _is_numbered(record[key], length))
    return next(chain(tagged, numbered), None)


def _is_tagged(value: Any, length: int) -> bool:
    if not (isinstance(value, list) and len(value) == length > 0):
        return False
    names = [str(tag) for tag in value if tag != "O"]
    are_bare = len(names) < length and all(re.fullmatch("[A-Z][A-Z_]{2,}", tag) for tag in names)
    return are_bare or all(map(PREFIXED.fullmatch, names))


def _is_numbered(value: Any, length: int) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [int] * length


def _may_be_tags(value: Any) -> bool:
    if not isinstance(value, list):
        return False
    first = value[0] if value else None
    if isinstance(first, list):  # A sentence's tags, unless it is [start, end, label].
        return [type(item) for item in first] != [int, int, str]
    return not isinstance(first, dict)


def _first_leaf(items: list[Any]) -> object:
    return items[0][0] if isinstance(items[0], list) and items[0] else items[0]


def as_words(source: Source, words: object) -> list[str]:
    for word in (listed := as_list(source, "tokens", words)):
        if not isinstance(word, str):
            raise source.error(f"a token must be a string, not {shown(word)}")
    return listed


def sentence(source: Source, words: Any, tags: Any) -> Sentence:
    words = as_words(source, words)
    tags = [None] * len(words) if tags is None else as_list(source, "tags", tags)
    _check_lengths(source, words, tags, "tokens")
    for tag in tags:
        if isinstance(tag, bool | list | dict):
            raise source.error(f"a tag must be a string or an integer, not {shown(tag)}")
    lines = [source.line] * len(words)
    return Sentence(words, source.shared(TagReader).parse_all(tags, lines), lines)


def _check_lengths(source: Source, items: list[Any], tags: list[Any], name: str) -> None:
    if len(items) != len(tags):
        raise source.error(f"the record has {len(items)} {name} but tags for {len(tags)}")
