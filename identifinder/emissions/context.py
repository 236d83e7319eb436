"""The features that depend on more than one word: of the window, the document and name lists.

Each token takes one row from each block of a model's context table.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from identifinder.arrays import Bytes, Indices, Keys
from identifinder.emissions.word_features import (
    ALL_CAPITALS,
    CAPITALISED,
    EDGE,
    KINDS,
    SMALL,
)
from identifinder.jit import inlined
from identifinder.text import characters as ch
from identifinder.text.phrases import PREFIX, Phrases, longest_match

WINDOW, DOCUMENT, PHRASE, AGREEMENT = range(4)
GROUPS = ("window shape", "document", "name lists", "agreement")

# Columns of ``Words.facts``.
KIND, FOLDED_ID, BEGINS_PHRASE = range(3)
# Columns of ``Words.mentions``: counts in the document, and the class last given, plus one.
MENTIONS, WITH_CAPITAL, WITHOUT_CAPITAL, LAST_CLASS = range(4)

_SENTENCE_CASES = 4
_PLACES = 4
DOCUMENT_BLOCK = KINDS**3
AGREEMENT_BLOCK = DOCUMENT_BLOCK + KINDS * _SENTENCE_CASES * 3 * 2 * 2


class Words(NamedTuple):
    """The words met so far, each in one setting."""

    facts: Indices  # [word, column]
    folded_keys: Keys  # [word]
    mentions: Indices  # [folded id, column] zero between documents


@register_jitable
def phrase_block(class_count: int) -> int:
    return AGREEMENT_BLOCK + (class_count + 1) * KINDS


def table_size(class_count: int, list_count: int) -> int:
    return phrase_block(class_count) + (list_count + 1) * _PLACES * KINDS


@inlined
def count_mentions(words: Words, ids: Indices, length: int) -> bool:
    """Count a document's words, ``ids[:length]``. Returns whether any has a telling capital."""
    has_case = False
    for token in range(np.uint64(length)):
        word = np.uint64(ids[token])
        kind, folded = words.facts[word, KIND], np.uint64(words.facts[word, FOLDED_ID])
        capital = (kind == CAPITALISED) | (kind == ALL_CAPITALS)
        words.mentions[folded, MENTIONS] += 1
        words.mentions[folded, WITH_CAPITAL] += capital
        words.mentions[folded, WITHOUT_CAPITAL] += kind == SMALL
        has_case |= kind == SMALL
    return has_case


@inlined
def note_classes(words: Words, ids: Indices, first: int, length: int, classes: Indices) -> None:
    for token in range(np.uint64(length)):
        folded = words.facts[np.uint64(ids[np.uint64(first) + token]), FOLDED_ID]
        words.mentions[np.uint64(folded), LAST_CLASS] = classes[token] + 1


@inlined
def forget_mentions(words: Words, ids: Indices, length: int) -> None:
    for token in range(np.uint64(length)):
        folded = np.uint64(words.facts[np.uint64(ids[token]), FOLDED_ID])
        for column in range(4):
            words.mentions[folded, column] = 0


@inlined
def sentence_case(case: Bytes, document_has_case: bool) -> int:
    """Mixed; or else without case like its document, or alone in lower or in upper case."""
    if case == ch.CASED:
        return 0
    return 2 + (case == ch.UPPER) if document_has_case else 1


@inlined
def fill_context(
    words: Words,
    ids: Indices,
    first: int,
    length: int,
    case: int,
    phrases: Phrases,
    phrase_rows: int,
    folded_keys: Keys,
    rows: Indices,
) -> None:
    """Fill ``rows[token, block]`` and ``folded_keys[token]`` for the sentence at ``ids[first]``."""
    before, kind = EDGE, np.int64(words.facts[ids[first], KIND])
    for token in range(np.uint64(length)):
        place = np.uint64(first) + token
        word = np.uint64(ids[place])
        last = token == length - 1
        after = EDGE if last else words.facts[np.uint64(ids[place + np.uint64(1)]), KIND]
        mentions = words.mentions[np.uint64(words.facts[word, FOLDED_ID])]
        capital = (kind == CAPITALISED) | (kind == ALL_CAPITALS)
        seen = (case * 3 + min(mentions[MENTIONS], 3) - 1) * 2 + (mentions[WITH_CAPITAL] > capital)
        seen = seen * 2 + (mentions[WITHOUT_CAPITAL] > (kind == SMALL))
        rows[token, WINDOW] = (before * KINDS + after) * KINDS + kind
        rows[token, DOCUMENT] = DOCUMENT_BLOCK + seen * KINDS + kind
        rows[token, PHRASE] = phrase_rows + kind
        rows[token, AGREEMENT] = AGREEMENT_BLOCK + mentions[LAST_CLASS] * KINDS + kind
        folded_keys[token] = words.folded_keys[word]
        before, kind = kind, after  # type: ignore[assignment]
    token = 0
    while token < length:
        stop, name_list = token, PREFIX
        if words.facts[np.uint64(ids[np.uint64(first + token)]), BEGINS_PHRASE]:
            stop, name_list = longest_match(phrases, folded_keys, token, length)
        for inside in range(token, stop):
            place_in_phrase = 2 * (inside == token) + (inside == stop - 1)
            rows[inside, PHRASE] += (name_list * _PLACES + place_in_phrase) * KINDS
        token = max(stop, token + 1)
