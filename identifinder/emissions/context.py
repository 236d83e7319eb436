"""The features that depend on more than one word: of the window, the document and name lists.

Each token takes one row from each block of a model's context table.
"""

from typing import NamedTuple

import numpy as np

from identifinder.arrays import Counts, Indices, Keys
from identifinder.emissions.word_features import (
    ALL_CAPITALS,
    CAPITALISED,
    EDGE,
    KINDS,
    PUNCTUATION,
    SMALL,
)
from identifinder.jit import inlined
from identifinder.text import characters as ch
from identifinder.text.phrases import PREFIX, Phrases, longest_match
from identifinder.text.scanner import Tokens

WINDOW, COMPOUND, DOCUMENT, PHRASE = range(4)
GROUPS = ("window shape", "window shape", "document", "name lists")

# Columns of ``Words.facts``.
KIND, FOLDED_ID, BEGINS_PHRASE = range(3)
# A word's mentions in a document are counted in three fields of one integer.
_FIELD_BITS = 21
_FIELD = (1 << _FIELD_BITS) - 1
_WITH_CAPITAL, _WITHOUT_CAPITAL = _FIELD_BITS, 2 * _FIELD_BITS
_MENTION = np.ones(KINDS, np.int64)
_MENTION[[CAPITALISED, ALL_CAPITALS]] += 1 << _WITH_CAPITAL
_MENTION[SMALL] += 1 << _WITHOUT_CAPITAL

_SENTENCE_CASES = 4
_PLACES = 4
_COMPOUND_BLOCK = KINDS**3
_DOCUMENT_BLOCK = _COMPOUND_BLOCK + KINDS * 8
_PHRASE_BLOCK = _DOCUMENT_BLOCK + KINDS * _SENTENCE_CASES * 3 * 2 * 2


class Words(NamedTuple):
    """The words met so far, each in one setting."""

    facts: Indices  # [word, column]
    folded_keys: Keys  # [word]
    mentions: Counts  # [folded id] zero between documents


def table_size(list_count: int) -> int:
    return _PHRASE_BLOCK + (list_count + 1) * _PLACES * KINDS


@inlined
def count_mentions(words: Words, ids: Indices, length: int) -> bool:
    """Count a document's words, ``ids[:length]``. Returns whether it uses case."""
    has_case = False
    for token in range(np.uint64(length)):
        word = np.uint64(ids[token])
        kind = np.uint64(words.facts[word, KIND])
        words.mentions[np.uint64(words.facts[word, FOLDED_ID])] += _MENTION[kind]
        has_case |= kind == SMALL
    return has_case


@inlined
def forget_mentions(words: Words, ids: Indices, length: int) -> None:
    for token in range(np.uint64(length)):
        words.mentions[np.uint64(words.facts[np.uint64(ids[token]), FOLDED_ID])] = 0


@inlined
def fill_context(
    tokens: Tokens,
    sentence: int,
    has_case: bool,
    words: Words,
    ids: Indices,
    phrases: Phrases,
    folded_keys: Keys,
    rows: Indices,
) -> None:
    """Fill ``rows[token, block]`` and ``folded_keys[token]``. All start at the sentence."""
    first = np.uint64(tokens.sentence_bounds[sentence])
    length = np.int64(tokens.sentence_bounds[sentence + 1] - tokens.sentence_bounds[sentence])
    case = _case(tokens.sentence_case[sentence], has_case)
    before, kind, links = EDGE, np.int64(words.facts[ids[0], KIND]), 0
    for token in range(np.uint64(length)):
        word, following = np.uint64(ids[token]), token + np.uint64(1)
        after = (
            np.int64(words.facts[np.uint64(ids[following]), KIND]) if following < length else EDGE
        )
        # Which of the token before, this one and the next links two words, as in "node-js".
        links = (links & 3) << 1
        if after == PUNCTUATION and kind != PUNCTUATION and following + np.uint64(1) < length:
            links |= _links(tokens, np.int64(first + following))
        others = words.mentions[np.uint64(words.facts[word, FOLDED_ID])] - _MENTION[np.uint64(kind)]
        seen = (case * 3 + min(others & _FIELD, 2)) * 2 + (others >> _WITH_CAPITAL & _FIELD != 0)
        seen = seen * 2 + (others >> _WITHOUT_CAPITAL != 0)
        rows[token, WINDOW] = (before * KINDS + after) * KINDS + kind
        rows[token, COMPOUND] = _COMPOUND_BLOCK + links * KINDS + kind
        rows[token, DOCUMENT] = _DOCUMENT_BLOCK + seen * KINDS + kind
        rows[token, PHRASE] = _PHRASE_BLOCK + kind
        folded_keys[token] = words.folded_keys[word]
        before, kind = kind, after  # type: ignore[assignment]
    token = 0
    while token < length:
        stop, name_list = token, PREFIX
        if words.facts[np.uint64(ids[np.uint64(token)]), BEGINS_PHRASE]:
            stop, name_list = longest_match(phrases, folded_keys, token, length)
        for inside in range(token, stop):
            place = 2 * (inside == token) + (inside == stop - 1)
            rows[inside, PHRASE] += (name_list * _PLACES + place) * KINDS
        token = max(stop, token + 1)


@inlined
def _case(sentence_case: int, document_has_case: bool) -> int:
    """Mixed; or else without case like its document, or alone in lower or in upper case."""
    if sentence_case == ch.CASED:
        return 0
    return 2 + (sentence_case == ch.UPPER) if document_has_case else 1


@inlined
def _links(tokens: Tokens, token: int) -> bool:
    # Other spacing is not evidence: a tokenised corpus has lost it.
    following = tokens.starts[token + 1]
    return bool(
        tokens.ends[token - 1] == tokens.starts[token]
        and tokens.ends[token] == following
        and tokens.characters[tokens.codes[following], ch.KIND] & ch.ALPHANUMERIC
    )
