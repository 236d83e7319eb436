"""The features that depend on more than one word: of the window, the document and name lists.

Each token takes one row from each block of a model's context table.
"""

from typing import NamedTuple

import numpy as np

from identifinder import lanes
from identifinder.arrays import Counts, Indices, Keys, signed
from identifinder.emissions.word_features import (
    ALL_CAPITALS,
    CAPITALISED,
    EDGE,
    KINDS,
    NUMBER,
    PUNCTUATION,
    SMALL,
)
from identifinder.jit import inlined, subroutine
from identifinder.tables import key_of, may_hold, mix, prefetch_slot
from identifinder.text import characters as ch
from identifinder.text.phrases import Phrases, is_phrase, longest_match, pair_key
from identifinder.text.scanner import Tokens

WINDOW, COMPOUND, DOCUMENT, PHRASE = range(4)
GROUPS = ("window shape", "window shape", "document", "name lists")

# Columns of ``Words.facts``. The second holds the folded word's number, IS_PHRASE and the kind.
FOLDED_KEY, PACKED = range(2)
_IS_PHRASE = KINDS
_FOLDED_SHIFT = 8
# A word's mentions in a document are counted in three fields of one integer.
_FIELD_BITS = 21
_FIELD = (1 << _FIELD_BITS) - 1
_WITH_CAPITAL, _WITHOUT_CAPITAL = _FIELD_BITS, 2 * _FIELD_BITS
_MENTION = np.ones(KINDS, np.int64)
_MENTION[[CAPITALISED, ALL_CAPITALS]] += 1 << _WITH_CAPITAL
_MENTION[SMALL] += 1 << _WITHOUT_CAPITAL

_COUNTS, _DEFINITION = range(2)
_DEFINING_SUFFIX = 4
# A bit for each pair of kinds like that of "(TS".
_MAY_DEFINE = sum(1 << (PUNCTUATION * KINDS + kind) for kind in (ALL_CAPITALS, NUMBER))

_SENTENCE_CASES = 4
_PLACES = 4
_COMPOUND_BLOCK = KINDS**3
_DOCUMENT_BLOCK = _COMPOUND_BLOCK + KINDS * 8
_PHRASE_BLOCK = _DOCUMENT_BLOCK + KINDS * _SENTENCE_CASES * 3 * 2 * 2


class Words(NamedTuple):
    """The words met so far, each in one setting."""

    facts: Keys  # [word, column]
    mentions: Counts  # [folded id, (counts, definition)] zero between documents


class Context(NamedTuple):
    """What ``fill_context`` finds for the tokens of a sentence."""

    rows: Indices  # [token, block]
    folded_keys: Keys  # [token]
    pair_keys: Keys  # [token] with the word before, or the EDGE
    definitions: Keys  # [token] what the word abbreviates in this document, or zero
    candidates: Indices  # tokens at which a phrase may start


def empty_context(length: int) -> Context:
    folded, pairs, definitions = np.zeros((3, length), np.uint64)
    rows, candidates = np.zeros((length, len(GROUPS)), np.int32), np.zeros(length + 1, np.int32)
    return Context(rows, folded, pairs, definitions, candidates)


def table_size(list_count: int) -> int:
    return _PHRASE_BLOCK + (list_count + 1) * _PLACES * KINDS


@inlined
def note_word(
    words: Words, word: int, kind: int, folded_key: np.uint64, folded_id: int, phrases: Phrases
) -> None:
    words.facts[word, FOLDED_KEY] = folded_key
    packed = folded_id << _FOLDED_SHIFT | is_phrase(phrases, folded_key) * _IS_PHRASE | kind
    words.facts[word, PACKED] = packed


@inlined
def count_mentions(tokens: Tokens, first: int, words: Words, ids: Indices) -> bool:
    """Count the words of the document that starts at token ``first``. Returns if it uses case."""
    for token in range(len(ids)):
        lanes.prefetch(words.mentions, (_packed(words, ids, token) >> _FOLDED_SHIFT, 0))
    has_case, before = False, EDGE
    for token in range(len(ids)):
        packed = _packed(words, ids, token)
        kind, folded = packed & (KINDS - 1), np.uint64(packed >> _FOLDED_SHIFT)
        words.mentions[folded, _COUNTS] += _MENTION[kind]
        has_case |= kind == SMALL
        pattern = before * KINDS + kind
        if (
            _MAY_DEFINE >> pattern & 1
            and 1 < token < len(ids) - 1
            and not words.mentions[folded, _DEFINITION]
        ):
            words.mentions[folded, _DEFINITION] = _definition(tokens, first + token)
        before = kind
    return has_case


@inlined
def forget_mentions(words: Words, ids: Indices) -> None:
    for token in range(np.uint64(len(ids))):
        folded = np.uint64(_packed(words, ids, token) >> _FOLDED_SHIFT)
        words.mentions[folded, _COUNTS] = words.mentions[folded, _DEFINITION] = 0


@inlined
def _may_abbreviate(kind: int) -> bool:
    return (kind == ALL_CAPITALS) | (kind == NUMBER)


@subroutine
def _definition(tokens: Tokens, token: int) -> np.uint64:
    """For "TS" in "Turner syndrome (TS)", a key of "rome", which tells its class. Else zero."""
    codes, table = tokens.codes, tokens.characters
    closing = codes[tokens.starts[token + 1]]
    if codes[tokens.starts[token - 1]] != ord("(") or closing not in (ord(")"), ord(";"), ord(",")):
        return np.uint64(0)
    if not table[codes[tokens.starts[token]], ch.KIND] & ch.UPPER:
        return np.uint64(0)
    key, end = key_of(ord("(")), tokens.ends[token - 2]
    for position in range(max(tokens.starts[token - 2], end - _DEFINING_SUFFIX), end):
        key = mix(key, table[codes[position], ch.FOLDED])
    return key


@inlined
def fill_context(
    tokens: Tokens,
    sentence: int,
    has_case: bool,
    words: Words,
    ids: Indices,
    phrases: Phrases,
    found: Context,
) -> None:
    """``ids`` are the words of the sentence. This runs for every token, so it avoids branches."""
    first, length, rows = signed(tokens.sentence_bounds[sentence]), len(ids), found.rows
    case = _case(tokens.sentence_case[sentence], has_case)
    before, packed, links, candidates = EDGE, _packed(words, ids, 0), 0, 0
    previous_key, was_phrase = words.facts[EDGE, FOLDED_KEY], 0
    for token in range(length):
        place, kind = np.uint64(token), packed & (KINDS - 1)
        following = _packed(words, ids, min(token + 1, length - 1))
        after = (following & (KINDS - 1)) * (token + 1 < length)
        # Which of the token before, this one and the next links two words, as in "node-js".
        links = (links & 3) << 1
        if token + 2 < length and _touches_both(tokens, first + token + 1):
            links |= (
                after == PUNCTUATION and kind != PUNCTUATION and _is_word(tokens, first + token + 2)
            )
        folded = np.uint64(packed >> _FOLDED_SHIFT)
        others = words.mentions[folded, _COUNTS] - _MENTION[kind]
        found.definitions[place] = words.mentions[folded, _DEFINITION] * _may_abbreviate(kind)
        seen = (case * 3 + min(others & _FIELD, 2)) * 2 + (others >> _WITH_CAPITAL & _FIELD != 0)
        seen = seen * 2 + (others >> _WITHOUT_CAPITAL != 0)
        rows[place, WINDOW] = (before * KINDS + after) * KINDS + kind
        rows[place, COMPOUND] = _COMPOUND_BLOCK + links * KINDS + kind
        rows[place, DOCUMENT] = _DOCUMENT_BLOCK + seen * KINDS + kind
        rows[place, PHRASE] = _PHRASE_BLOCK + kind
        key = found.folded_keys[place] = words.facts[np.uint64(ids[place]), FOLDED_KEY]
        pair = found.pair_keys[place] = pair_key(previous_key, key)
        found.candidates[np.uint64(candidates)] = token - 1
        candidates += (may_hold(phrases.sieve, pair) | was_phrase) & (token > 0)
        before, previous_key, was_phrase = kind, key, int(packed & _IS_PHRASE != 0)
        packed = following
    found.candidates[candidates] = length - 1
    _mark_phrases(phrases, length, candidates + was_phrase, found)


@inlined
def _mark_phrases(phrases: Phrases, length: int, candidates: int, found: Context) -> None:
    for candidate in range(candidates):
        first = signed(found.candidates[candidate])
        prefetch_slot(phrases.table, key_of(found.folded_keys[first]))
        prefetch_slot(phrases.table, found.pair_keys[min(first + 1, length - 1)])
    free = 0
    for candidate in range(candidates):
        first = signed(found.candidates[candidate])
        if first >= free:
            free, name_list = longest_match(phrases, found.folded_keys, first, length)
            for token in range(first, free):
                place = 2 * (token == first) + (token == free - 1)
                found.rows[token, PHRASE] += (name_list * _PLACES + place) * KINDS


@inlined
def _packed(words: Words, ids: Indices, token: int) -> int:
    return signed(words.facts[np.uint64(ids[np.uint64(token)]), PACKED])


@inlined
def _case(sentence_case: int, document_has_case: bool) -> int:
    """Mixed; or else without case like its document, or alone in lower or in upper case."""
    if sentence_case == ch.CASED:
        return 0
    return 2 + (sentence_case == ch.UPPER) if document_has_case else 1


@inlined
def _touches_both(tokens: Tokens, token: int) -> bool:
    # Other spacing is not evidence: a tokenised corpus has lost it.
    before = tokens.starts[np.uint64(token)] - tokens.ends[np.uint64(token - 1)]
    return bool(before + tokens.starts[np.uint64(token + 1)] == tokens.ends[np.uint64(token)])


@inlined
def _is_word(tokens: Tokens, token: int) -> bool:
    return bool(tokens.characters[tokens.codes[tokens.starts[token]], ch.KIND] & ch.ALPHANUMERIC)
