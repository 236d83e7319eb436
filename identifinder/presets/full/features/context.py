"""The features that depend on more than one word: of the window, the document and name lists.

Each token takes one row from each block of a model's context table.
"""

from typing import NamedTuple

import numpy as np

from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, with_rows
from identifinder.kernels.tables import key_of, mix, prefetch_slot, sift
from identifinder.presets.full.features.word_features import (
    ALL_CAPITALS,
    CAPITALISED,
    EDGE,
    KINDS,
    NUMBER,
    PUNCTUATION,
    SMALL,
)
from identifinder.support.arrays import Counts, Indices, Keys, aligned_zeros, signed
from identifinder.text import characters as ch
from identifinder.text.phrases import Phrases, is_phrase, longest_match, pair_key
from identifinder.text.scanner import Tokens

BLOCKS = 4
WINDOW, COMPOUND, DOCUMENT, PHRASE = range(BLOCKS)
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

_TWO_COLUMNS = (2,)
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
    """What ``fill_context`` finds for the tokens of a document."""

    rows: Indices  # [token, block]
    folded_keys: Keys  # [token]
    pair_keys: Keys  # [token] with the word before, or the EDGE
    definitions: Keys  # [token] what the word abbreviates in this document, or zero
    phrase_keys: Keys  # [token] the word if it is a phrase, or else the pair that it starts
    candidates: Indices  # tokens at which a phrase may start


def empty_words(count: int) -> Words:
    shape = (count, *_TWO_COLUMNS)
    return Words(aligned_zeros(shape, np.uint64), np.zeros(shape, np.int64))


def empty_context(length: int) -> Context:
    folded, pairs, definitions, phrases = np.zeros((4, length), np.uint64)
    rows, candidates = np.zeros((length, BLOCKS), np.int32), np.zeros(length, np.int32)
    return Context(rows, folded, pairs, definitions, phrases, candidates)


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
def prefetch_facts(words: Words, word: int) -> None:
    lanes.prefetch(with_rows(words.facts, _TWO_COLUMNS), (word, 0))


@inlined
def fill_context(
    tokens: Tokens, document: int, words: Words, ids: Indices, phrases: Phrases, found: Context
) -> None:
    """``ids`` are the words of the document."""
    opening, closing = tokens.document_bounds[document], tokens.document_bounds[document + 1]
    bounds, cases = (
        tokens.sentence_bounds[opening : closing + 1],
        tokens.sentence_case[opening:closing],
    )
    base = signed(bounds[0])
    has_case = _count_mentions(tokens, base, words, ids)
    for sentence in range(len(cases)):
        start, stop = bounds[sentence] - base, bounds[sentence + 1] - base
        _fill_sentence(
            tokens, base, start, stop, _case(cases[sentence], has_case), words, ids, found
        )
    _forget_mentions(words, ids)
    _mark_phrases(phrases, bounds, found)


@inlined
def _count_mentions(tokens: Tokens, first: int, words: Words, ids: Indices) -> bool:
    """Count the words of the document that starts at token ``first``. Returns if it uses case."""
    mentions = with_rows(words.mentions, _TWO_COLUMNS)
    for token in range(len(ids)):
        lanes.prefetch(mentions, (_packed(words, ids, token) >> _FOLDED_SHIFT, 0))
    has_case, before = False, EDGE
    for token in range(len(ids)):
        packed = _packed(words, ids, token)
        kind, folded = packed & (KINDS - 1), np.uint64(packed >> _FOLDED_SHIFT)
        mentions[folded, _COUNTS] += _MENTION[kind]
        has_case |= kind == SMALL
        pattern = before * KINDS + kind
        if (
            _MAY_DEFINE >> pattern & 1
            and 1 < token < len(ids) - 1
            and not mentions[folded, _DEFINITION]
        ):
            mentions[folded, _DEFINITION] = _definition(tokens, first + token)
        before = kind
    return has_case


@inlined
def _forget_mentions(words: Words, ids: Indices) -> None:
    mentions = with_rows(words.mentions, _TWO_COLUMNS)
    for token in range(np.uint64(len(ids))):
        folded = np.uint64(_packed(words, ids, token) >> _FOLDED_SHIFT)
        mentions[folded, _COUNTS] = mentions[folded, _DEFINITION] = 0


@inlined
def _may_abbreviate(kind: int) -> bool:
    return (kind == ALL_CAPITALS) | (kind == NUMBER)


@inlined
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
def _fill_sentence(
    tokens: Tokens,
    base: int,
    start: int,
    stop: int,
    case: int,
    words: Words,
    ids: Indices,
    found: Context,
) -> None:
    """This runs for every token, so it avoids branches."""
    rows, facts = with_rows(found.rows, (BLOCKS,)), with_rows(words.facts, _TWO_COLUMNS)
    mentions = with_rows(words.mentions, _TWO_COLUMNS)
    before, packed, links = EDGE, _packed(words, ids, start), 0
    key = facts[np.uint64(ids[start]), FOLDED_KEY]
    pair = pair_key(facts[EDGE, FOLDED_KEY], key)
    for place in range(np.uint64(start), np.uint64(stop)):
        token, kind = signed(place), packed & (KINDS - 1)
        next_word = np.uint64(ids[np.uint64(min(token + 1, stop - 1))] * (token + 1 < stop))
        following, next_key = signed(facts[next_word, PACKED]), facts[next_word, FOLDED_KEY]
        after = following & (KINDS - 1)
        # Which of the token before, this one and the next links two words, as in "node-js".
        links = (links & 3) << 1
        if token + 2 < stop and _touches_both(tokens, base + token + 1):
            links |= (
                after == PUNCTUATION and kind != PUNCTUATION and _is_word(tokens, base + token + 2)
            )
        folded = np.uint64(packed >> _FOLDED_SHIFT)
        others = mentions[folded, _COUNTS] - _MENTION[kind]
        found.definitions[place] = mentions[folded, _DEFINITION] * _may_abbreviate(kind)
        seen = (case * 3 + min(others & _FIELD, 2)) * 2 + (others >> _WITH_CAPITAL & _FIELD != 0)
        seen = seen * 2 + (others >> _WITHOUT_CAPITAL != 0)
        rows[place, WINDOW] = (before * KINDS + after) * KINDS + kind
        rows[place, COMPOUND] = _COMPOUND_BLOCK + links * KINDS + kind
        rows[place, DOCUMENT] = _DOCUMENT_BLOCK + seen * KINDS + kind
        rows[place, PHRASE] = _PHRASE_BLOCK + kind
        found.folded_keys[place], found.pair_keys[place] = key, pair
        pair = pair_key(key, next_key)
        found.phrase_keys[place] = key_of(key) if packed & _IS_PHRASE else pair
        before, packed, key = kind, following, next_key


@inlined
def _mark_phrases(phrases: Phrases, bounds: Indices, found: Context) -> None:
    base, free, sentence = signed(bounds[0]), 0, 0
    count = sift(phrases.sieve, found.phrase_keys[: bounds[-1] - base], found.candidates)
    for candidate in range(count):
        first = signed(found.candidates[candidate])
        prefetch_slot(phrases.table, key_of(found.folded_keys[first]))
        prefetch_slot(phrases.table, found.phrase_keys[first])
    for candidate in range(count):
        first = signed(found.candidates[candidate])
        while bounds[sentence] - base <= first:
            sentence += 1
        if first >= free:
            free, name_list = longest_match(
                phrases, found.folded_keys, first, bounds[sentence] - base
            )
            for token in range(first, free):
                place = 2 * (token == first) + (token == free - 1)
                found.rows[token, PHRASE] += (name_list * _PLACES + place) * KINDS


@inlined
def _packed(words: Words, ids: Indices, token: int) -> int:
    return signed(with_rows(words.facts, _TWO_COLUMNS)[np.uint64(ids[np.uint64(token)]), PACKED])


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
