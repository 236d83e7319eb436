"""The features that depend on more than one word. Each is crossed with the kind of the token.

A model's context table has four blocks of rows, and each token takes one row from each:

    WINDOW     the kinds of the tokens before and after it
    COMPOUND   which of those three tokens links two words, as the hyphen in "node-js" does
    DOCUMENT   the case of its sentence, and how its word is written elsewhere in the document
    PHRASE     the name list that covers it, and its place in the name
"""

from typing import NamedTuple

import numpy as np

from identifinder.kernels.jit import inlined, with_rows
from identifinder.kernels.tables import key_of, prefetch_slot, sift
from identifinder.presets.full.features import recurrence
from identifinder.presets.full.features.word_facts import (
    WordFacts,
    empty_facts,
    folded_id_of,
    folded_key_of,
    is_listed,
    kind_of,
)
from identifinder.presets.full.features.word_features import EDGE, KINDS, PUNCTUATION
from identifinder.support.arrays import Indices, Keys, signed
from identifinder.text import characters as ch
from identifinder.text.phrases import Phrases, longest_match, pair_key
from identifinder.text.scanner import Tokens

BLOCKS = 4
WINDOW, COMPOUND, DOCUMENT, PHRASE = range(BLOCKS)
GROUPS = ("window shape", "window shape", "document", "name lists")

# The case of a sentence: mixed; none, like its document; or alone in lower or in upper case.
_MIXED, _LIKE_DOCUMENT, _ALONE_LOWER, _ALONE_UPPER = _CASES = range(4)
_LINK_PATTERNS = 2**3
# A token's place in a listed name: whether it is the first, and whether the last.
_PLACES = 2 * 2
_VALUES = (KINDS * KINDS, _LINK_PATTERNS, len(_CASES) * recurrence.PATTERNS)
FIRST_ROWS = tuple(KINDS * sum(_VALUES[:block]) for block in range(BLOCKS))


class Words(NamedTuple):
    """The words met so far, each in one setting."""

    facts: WordFacts
    recurrences: recurrence.Recurrences


class Context(NamedTuple):
    """What ``fill_context`` finds for the tokens of a document."""

    rows: Indices  # [token, block]
    folded_keys: Keys  # [token]
    pair_keys: Keys  # [token] with the word before, or the EDGE
    definitions: Keys  # [token] what the word abbreviates in this document, or zero
    phrase_keys: Keys  # [token] the word if it is a phrase, or else the pair that it starts
    candidates: Indices  # tokens at which a phrase may start


def empty_words(count: int) -> Words:
    return Words(empty_facts(count), recurrence.empty_recurrences(count))


def empty_context(length: int) -> Context:
    folded, pairs, definitions, phrases = np.zeros((4, length), np.uint64)
    rows, candidates = np.zeros((length, BLOCKS), np.int32), np.zeros(length, np.int32)
    return Context(rows, folded, pairs, definitions, phrases, candidates)


def table_size(list_count: int) -> int:
    return FIRST_ROWS[PHRASE] + (list_count + 1) * _PLACES * KINDS


@inlined
def fill_context(
    tokens: Tokens, document: int, words: Words, ids: Indices, phrases: Phrases, found: Context
) -> None:
    """``ids`` are the words of the document."""
    opening, closing = tokens.document_bounds[document], tokens.document_bounds[document + 1]
    bounds = tokens.sentence_bounds[opening : closing + 1]
    base = signed(bounds[0])
    has_case = recurrence.count_document(words.recurrences, words.facts, ids, tokens, base)
    for sentence in range(closing - opening):
        start, stop = bounds[sentence] - base, bounds[sentence + 1] - base
        case = _case(tokens.sentence_case[opening + sentence], has_case)
        _fill_sentence(tokens, base, start, stop, case, words, ids, found)
    recurrence.forget_document(words.recurrences, words.facts, ids)
    _mark_phrases(phrases, bounds, found)


@inlined
def _row(block: int, value: int, kind: int) -> int:
    return FIRST_ROWS[block] + value * KINDS + kind


@inlined
def _case(sentence_case: int, document_has_case: bool) -> int:
    if sentence_case == ch.CASED:
        return _MIXED
    if not document_has_case:
        return _LIKE_DOCUMENT
    return _ALONE_UPPER if sentence_case == ch.UPPER else _ALONE_LOWER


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
    """All but the name lists. This runs for every token, so it avoids branches."""
    rows, facts = with_rows(found.rows, (BLOCKS,)), words.facts
    word, kind_before, links = signed(ids[start]), EDGE, 0
    pair = pair_key(folded_key_of(facts, EDGE), folded_key_of(facts, word))
    for place in range(np.uint64(start), np.uint64(stop)):
        token = signed(place)
        # The EDGE is word zero.
        following = ids[np.uint64(min(token + 1, stop - 1))] * (token + 1 < stop)
        kind, kind_after = kind_of(facts, word), kind_of(facts, following)
        key, folded = folded_key_of(facts, word), folded_id_of(facts, word)
        next_pair = pair_key(key, folded_key_of(facts, following))
        next_links = token + 2 < stop and _is_link(tokens, base + token + 1, kind, kind_after)
        links = (links << 1 | next_links) & (_LINK_PATTERNS - 1)
        elsewhere = recurrence.elsewhere(words.recurrences, folded, kind)

        found.definitions[place] = recurrence.definition(words.recurrences, folded, kind)
        found.phrase_keys[place] = key_of(key) if is_listed(facts, word) else next_pair
        found.folded_keys[place], found.pair_keys[place] = key, pair
        rows[place, WINDOW] = _row(WINDOW, kind_before * KINDS + kind_after, kind)
        rows[place, COMPOUND] = _row(COMPOUND, links, kind)
        rows[place, DOCUMENT] = _row(DOCUMENT, case * recurrence.PATTERNS + elsewhere, kind)
        rows[place, PHRASE] = _row(PHRASE, 0, kind)
        word, kind_before, pair = following, kind, next_pair


@inlined
def _is_link(tokens: Tokens, token: int, kind_before: int, kind: int) -> bool:
    """A mark that touches a word on each side. A tokenised corpus has lost all other spacing."""
    gap_before = tokens.starts[np.uint64(token)] - tokens.ends[np.uint64(token - 1)]
    following = tokens.starts[np.uint64(token + 1)]
    if gap_before + following != tokens.ends[np.uint64(token)]:
        return False
    word_follows = tokens.characters[tokens.codes[following], ch.KIND] & ch.ALPHANUMERIC != 0
    return bool(kind == PUNCTUATION and kind_before != PUNCTUATION and word_follows)


@inlined
def _mark_phrases(phrases: Phrases, bounds: Indices, found: Context) -> None:
    """Move the tokens of each leftmost, longest listed name to their list's rows."""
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
            sentence_end = bounds[sentence] - base
            free, name_list = longest_match(phrases, found.folded_keys, first, sentence_end)
            for token in range(first, free):
                place = 2 * (token == first) + (token == free - 1)
                found.rows[token, PHRASE] += (name_list * _PLACES + place) * KINDS
