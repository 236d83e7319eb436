"""The features that depend on more than one word. Each is crossed with the kind of the token.

A model's context table has four blocks of rows, and each token takes one row from each:

    WINDOW     the kinds of the tokens before and after it
    COMPOUND   which of those three tokens links two words, as the hyphen in "node-js" does
    DOCUMENT   the case of its sentence, and how its word is written elsewhere in the document
    PHRASE     the name list that covers it, and its place in the name
"""

from typing import NamedTuple

import numpy as np

from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, trailing_zeros, with_rows
from identifinder.kernels.tables import EMPTY_KEY, key_of, prefetch_sieve, prefetch_slot, sift
from identifinder.presets.full.features import recurrence
from identifinder.presets.full.features.recurrence import Recurrences
from identifinder.presets.full.features.word_facts import (
    WordFacts,
    facts_of,
    folded_id_of,
    is_listed,
    kind_of,
    prefetch_facts,
)
from identifinder.presets.full.features.word_features import KINDS, PUNCTUATION
from identifinder.support.arrays import Counts, Indices, Keys, signed
from identifinder.text import characters as ch
from identifinder.text.phrases import Phrases, longest_match, pair_key
from identifinder.text.scanner import Tokens

_AHEAD = 24  # tokens

BLOCKS = 4
WINDOW, COMPOUND, DOCUMENT, PHRASE = range(BLOCKS)
GROUPS = ("window shape", "window shape", "document", "name lists")

# The case of a sentence: mixed; none, like its document; or alone in lower or in upper case.
_MIXED, _LIKE_DOCUMENT, _ALONE_LOWER, _ALONE_UPPER = _CASES = range(4)
# By whether the document uses case, and then by ``Tokens.sentence_case``.
_CASE = np.repeat([[_LIKE_DOCUMENT], [_ALONE_LOWER]], ch.CASED + 1, axis=1)
_CASE[:, ch.CASED], _CASE[1, ch.UPPER] = _MIXED, _ALONE_UPPER
_LINK_PATTERNS = 2**3
# A token's place in a listed name: whether it is the first, and whether the last.
_PLACES = 2 * 2
_VALUES = (KINDS * KINDS, _LINK_PATTERNS, len(_CASES) * recurrence.PATTERNS)
FIRST_ROWS = tuple(KINDS * sum(_VALUES[:block]) for block in range(BLOCKS))


class Context(NamedTuple):
    """Room for one document. Features are found only for the tokens that are chosen."""

    # From ``read_document``:
    folded_keys: Keys  # [token]
    traits: Counts  # [token] see word_facts
    # The choice, in order:
    places: Indices  # [chosen] the token
    sentences: Indices  # [chosen] in the batch
    # From ``fill_context``:
    rows: Indices  # [chosen, block]
    pair_keys: Keys  # [chosen] with the word before, or the EDGE
    definitions: Keys  # [chosen] what the word abbreviates in this document, or zero
    phrase_keys: Keys  # [chosen] the word if it is a phrase, or else the pair that it starts
    candidates: Indices  # those of the chosen at which a phrase may start


def empty_context(length: int) -> Context:
    folded, pairs, definitions, phrases = np.zeros((4, length), np.uint64)
    places, sentences, candidates = np.zeros((3, length), np.int32)
    rows, traits = np.zeros((length, BLOCKS), np.int32), np.zeros(length, np.int64)
    return Context(folded, traits, places, sentences, rows, pairs, definitions, phrases, candidates)


def table_size(list_count: int) -> int:
    return FIRST_ROWS[PHRASE] + (list_count + 1) * _PLACES * KINDS


@inlined
def read_document(
    tokens: Tokens, base: int, facts: WordFacts, ids: Indices, counts: Recurrences, found: Context
) -> bool:
    """Take in the words ``ids``, which start at token ``base``. Is any in lower case?

    The caller has ``counts`` forget them when it is done.
    """
    for token in range(np.uint64(len(ids))):
        prefetch_facts(facts, ids[np.uint64(min(signed(token) + _AHEAD, len(ids) - 1))])
        # Later steps read these here and there, and they have left the processor's cache.
        lanes.prefetch(tokens.codes, tokens.starts[np.uint64(base) + token])
        lanes.prefetch(tokens.ends, np.uint64(base) + token)
        lanes.prefetch(tokens.keys, np.uint64(base) + token)
        found.folded_keys[token], found.traits[token] = facts_of(facts, ids[token])
        recurrence.prefetch_counts(counts, found.traits[token])
    return recurrence.count_document(counts, found.traits[: len(ids)], tokens, base)


@inlined
def choose_sentences(found: Context, bounds: Indices, opening: int, closing: int, base: int) -> int:
    """Choose all their tokens, and count them."""
    for sentence in range(opening, closing):
        for token in range(bounds[sentence], bounds[sentence + 1]):
            index = np.uint64(token - bounds[opening])
            found.places[index], found.sentences[index] = token - base, sentence
    return signed(bounds[closing] - bounds[opening])


@inlined
def fill_context(
    tokens: Tokens,
    base: int,
    has_case: bool,
    counts: Recurrences,
    phrases: Phrases,
    found: Context,
    chosen: int,
) -> None:
    """This runs for most tokens, so it avoids branches."""
    rows, bounds = with_rows(found.rows, (BLOCKS,)), tokens.sentence_bounds
    for index in range(np.uint64(chosen)):
        token, sentence = signed(found.places[index]), np.uint64(found.sentences[index])
        first, last = bounds[sentence] - base, bounds[sentence + np.uint64(1)] - base - 1
        key_before, kind_before = _word(found, token - 1, first, last)
        key_after, kind_after = _word(found, token + 1, first, last)
        key, traits = found.folded_keys[np.uint64(token)], found.traits[np.uint64(token)]
        kind, folded = kind_of(traits), folded_id_of(traits)
        links = _links(tokens, base, found.traits, token, first, last)
        case = _CASE[np.uint64(has_case), tokens.sentence_case[sentence]]
        elsewhere = recurrence.elsewhere(counts, folded, kind)

        found.definitions[index] = recurrence.definition(counts, folded, kind)
        found.phrase_keys[index] = key_of(key) if is_listed(traits) else pair_key(key, key_after)
        prefetch_sieve(phrases.sieve, found.phrase_keys[index])
        found.pair_keys[index] = pair_key(key_before, key)
        rows[index, WINDOW] = _row(WINDOW, kind_before * KINDS + kind_after, kind)
        rows[index, COMPOUND] = _row(COMPOUND, links, kind)
        rows[index, DOCUMENT] = _row(DOCUMENT, case * recurrence.PATTERNS + elsewhere, kind)
        rows[index, PHRASE] = _row(PHRASE, 0, kind)
    _mark_phrases(phrases, bounds, base, found, chosen)


@inlined
def _row(block: int, value: int, kind: int) -> int:
    return FIRST_ROWS[block] + value * KINDS + kind


@inlined
def _word(found: Context, token: int, first: int, last: int) -> tuple[np.uint64, int]:
    """The folded key and the kind. Beyond the sentence they are the EDGE's, whose kind is zero."""
    nearest = np.uint64(min(max(token, first), last))
    inside = signed(nearest) == token
    key = (found.folded_keys[nearest] ^ EMPTY_KEY) * np.uint64(inside) ^ EMPTY_KEY
    return key, kind_of(found.traits[nearest]) * inside


@inlined
def _links(tokens: Tokens, base: int, traits: Counts, token: int, first: int, last: int) -> int:
    """A bit for the token before, for this one and for the next, if it links two words.

    That is a mark that touches a word on each side. A tokenised corpus has lost all other spacing.
    """
    touching = links = 0
    for offset in range(-2, 2):
        left = np.uint64(base + min(max(token + offset, first), last))
        right = np.uint64(base + min(max(token + offset + 1, first), last))
        touching = touching << 1 | (tokens.ends[left] == tokens.starts[right])
    while touching & touching >> 1:
        bit = trailing_zeros(touching & touching >> 1)
        mark, touching = token + 1 - bit, touching & ~(1 << bit)
        initial = tokens.characters[tokens.codes[tokens.starts[base + mark + 1]], ch.KIND]
        if kind_of(traits[mark]) == PUNCTUATION and kind_of(traits[mark - 1]) != PUNCTUATION:
            links |= (initial & ch.ALPHANUMERIC != 0) << bit
    return links


@inlined
def _mark_phrases(
    phrases: Phrases, bounds: Indices, base: int, found: Context, chosen: int
) -> None:
    """Move the tokens of each leftmost, longest listed name to their list's rows."""
    free, count = 0, np.uint64(sift(phrases.sieve, found.phrase_keys[:chosen], found.candidates))
    for candidate in range(count):
        index = np.uint64(found.candidates[candidate])
        prefetch_slot(phrases.table, key_of(found.folded_keys[np.uint64(found.places[index])]))
        prefetch_slot(phrases.table, found.phrase_keys[index])
    for candidate in range(count):
        opening = signed(found.candidates[candidate])
        first = signed(found.places[opening])
        if first >= free:
            sentence_end = bounds[found.sentences[opening] + 1] - base
            free, name_list = longest_match(phrases, found.folded_keys, first, sentence_end)
            for inner in range(opening, min(opening + free - first, chosen)):
                token = found.places[inner]
                place = 2 * (token == first) + (token == free - 1)
                found.rows[inner, PHRASE] += (name_list * _PLACES + place) * KINDS * (token < free)
