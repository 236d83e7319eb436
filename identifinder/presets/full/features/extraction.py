"""The features of every token of a batch, as arrays: for fitting weights, and for explaining."""

from typing import NamedTuple

import numpy as np

from identifinder.kernels.jit import kernel
from identifinder.kernels.packing import pack
from identifinder.kernels.tables import distinct, mix_all
from identifinder.presets.full.features import context, recurrence, word_facts
from identifinder.presets.full.features.vectors import casing
from identifinder.presets.full.features.word_facts import WordFacts
from identifinder.presets.full.features.word_features import (
    CASELESS,
    EDGE,
    INSIDE,
    SENTENCE_INITIAL,
    TEMPLATES,
    Knowledge,
    describe_word,
)
from identifinder.support.arrays import (
    Bytes,
    Codes,
    Counts,
    Indices,
    Keys,
    Mask,
    bounds_of,
    owners_of,
    signed,
)
from identifinder.text import characters as ch
from identifinder.text.phrases import Phrases
from identifinder.text.scanner import Tokens
from identifinder.text.words import spelling_buffer

# The text as it is, and as it would be without case.
AS_WRITTEN, WITHOUT_CASE = range(2)


class WordFeatures(NamedTuple):
    """Word 0 is the EDGE."""

    keys: Keys  # [word, template]
    kinds: Indices
    entries: Counts  # in the lexicon, or a cut into pieces, or MISSING
    folded_keys: Keys
    casings: Bytes  # see vectors.casing


class Features(NamedTuple):
    words: WordFeatures
    settings: Bytes  # [word]
    word_ids: Indices  # [view, token]
    context_rows: Indices  # [view, token, block]
    pair_keys: Keys  # [token]
    definitions: Keys  # [token] or zero; only as written


def extract(tokens: Tokens, knowledge: Knowledge, phrases: Phrases) -> Features:
    count = len(tokens.starts)
    settings = np.append(_settings(tokens), np.full(count, CASELESS, np.uint8))
    ids, firsts = distinct(mix_all(np.tile(tokens.keys, 2), settings))
    word_ids = (ids + 1).reshape(2, count)
    starts, ends = (
        np.insert(edge[firsts % max(count, 1)], EDGE, 0) for edge in (tokens.starts, tokens.ends)
    )
    settings = np.insert(settings[firsts], EDGE, INSIDE)
    size = len(settings)
    words = WordFeatures(
        np.empty((size, len(TEMPLATES)), np.uint64),
        np.empty(size, np.int32),
        np.empty(size, np.int64),
        np.empty(size, np.uint64),
        np.empty(size, np.uint8),
    )
    _describe_words(
        tokens.codes, tokens.characters, starts, ends, settings, knowledge, spelling_buffer(), words
    )

    met, counts = word_facts.empty_facts(size), recurrence.empty_recurrences(size)
    _note_words(words, distinct(words.folded_keys)[0], phrases, met)
    views = [context.empty_context(count), context.empty_context(count)]
    for view, viewed in enumerate((tokens, without_case(tokens))):
        _fill_contexts(pack(viewed), met, counts, word_ids[view], phrases, views[view])
    rows = np.stack([view.rows for view in views])
    return Features(
        words, settings, word_ids, rows, views[AS_WRITTEN].pair_keys, views[AS_WRITTEN].definitions
    )


def without_case(tokens: Tokens) -> Tokens:
    """Tokens that a model takes as it would their text in lower case."""
    return tokens._replace(sentence_case=np.full_like(tokens.sentence_case, ch.LOWER))


def _settings(tokens: Tokens) -> Bytes:
    """A token is sentence-initial if only punctuation stands before it."""
    sentences = owners_of(tokens.sentence_bounds)
    kinds = tokens.characters[tokens.codes[tokens.starts], ch.KIND]
    words_before = bounds_of(kinds & ch.ALPHANUMERIC != 0)
    initial: Mask = words_before[:-1] == words_before[tokens.sentence_bounds[sentences]]
    settings = np.where(initial, SENTENCE_INITIAL, INSIDE)
    return np.where(tokens.sentence_case[sentences] == ch.CASED, settings, CASELESS).astype(
        np.uint8
    )


@kernel
def _describe_words(
    codes: Codes,
    table: Codes,
    starts: Indices,
    ends: Indices,
    settings: Bytes,
    knowledge: Knowledge,
    spelling: Codes,
    words: WordFeatures,
) -> None:
    for word in range(len(starts)):
        setting = signed(settings[word])
        words.kinds[word], words.entries[word], words.folded_keys[word] = describe_word(
            codes, table, starts[word], ends[word], setting, knowledge, spelling, words.keys[word]
        )
        words.casings[word] = casing(words.kinds[word], setting)


@kernel
def _note_words(words: WordFeatures, folded_ids: Indices, phrases: Phrases, met: WordFacts) -> None:
    for word in range(len(folded_ids)):
        word_facts.note_word(
            met, word, words.kinds[word], words.folded_keys[word], folded_ids[word], phrases
        )


@kernel
def _fill_contexts(
    tokens: Tokens,
    facts: WordFacts,
    counts: recurrence.Recurrences,
    word_ids: Indices,
    phrases: Phrases,
    found: context.Context,
) -> None:
    bounds = tokens.sentence_bounds
    for document in range(len(tokens.document_bounds) - 1):
        opening = signed(tokens.document_bounds[document])
        closing = signed(tokens.document_bounds[document + 1])
        base, stop = signed(bounds[opening]), bounds[closing]
        part = context.Context(
            found.folded_keys,
            found.traits,
            found.places,
            found.sentences,
            found.rows[base:],
            found.pair_keys[base:],
            found.definitions[base:],
            found.phrase_keys,
            found.candidates,
        )
        has_case = context.read_document(tokens, base, facts, word_ids[base:stop], counts, part)
        chosen = context.choose_sentences(part, bounds, opening, closing, base)
        context.fill_context(tokens, base, has_case, counts, phrases, part, chosen)
        recurrence.forget_document(counts, part.traits[:chosen])
