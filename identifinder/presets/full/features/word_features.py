"""The features that depend on one word. Each speaks for the word's token or for a neighbour.

Model files store the keys made here, so a template's number and meaning must never change.
"""

from typing import NamedTuple

import numpy as np

from identifinder.kernels.jit import inlined
from identifinder.kernels.tables import EMPTY_KEY, MISSING, key_of, mix
from identifinder.presets.full.features.knowledge import (
    TRAITS,
    Buckets,
    LexiconIndex,
    bucket_of,
    commonest_entry,
    entry_of_form,
)
from identifinder.presets.full.features.pieces import cut_word
from identifinder.support.arrays import Codes, Keys
from identifinder.text import characters as ch
from identifinder.text import words
from identifinder.text.words import FOLDED, FORM, spell, word_feature, word_key

# Where a word stands, as far as its capitals go. A word in each setting has its own features.
INSIDE, SENTENCE_INITIAL, CASELESS = range(3)

# Where a word stands from the token that it speaks for.
OFFSETS = (0, -1, 1, -2, 2)
SELF, BEFORE, AFTER, TWO_BEFORE, TWO_AFTER = range(len(OFFSETS))

# A rough word feature, for crossing with others. EDGE is the pseudo-word beyond a sentence.
EDGE, SMALL, PUNCTUATION, NUMBER, CAPITALISED, ALL_CAPITALS, INITIAL_CAPITAL, UNCASED = range(8)
KINDS = 8

ABSENT = np.uint64(0)


class Template(NamedTuple):
    name: str
    group: str
    positions: int  # it has weights for this many of OFFSETS


TEMPLATES = (
    Template("word feature", "shape", 5),
    Template("shape", "shape", 5),
    Template("opening shape", "shape", 1),
    Template("word", "word", 5),
    Template("form", "word", 3),
    Template("bucket", "informativeness", 1),
    Template("hmm word", "hmm", 2),
    Template("hmm unknown", "hmm", 2),
    Template("in lexicon", "lexicon traits", 1),
    Template("cluster by case", "clusters", 1),
    Template("cluster_coarse", "clusters", 5),
    Template("cluster_middle", "clusters", 3),
    Template("cluster_fine", "clusters", 3),
    Template("capitalisation", "lexicon traits", 3),
    Template("informativeness", "informativeness", 1),
    Template("lists", "lexicon traits", 3),
    Template("name_profile", "lexicon traits", 3),
    Template("suffix 1", "affixes", 1),
    Template("suffix 2", "affixes", 1),
    Template("suffix 3", "affixes", 3),
    Template("suffix 4", "affixes", 1),
    Template("suffix 5", "affixes", 1),
    Template("prefix 2", "affixes", 1),
    Template("prefix 3", "affixes", 1),
    Template("prefix 4", "affixes", 1),
)
(
    WORD_FEATURE,
    SHAPE,
    OPENING_SHAPE,
    WORD,
    WORD_FORM,
    BUCKET,
    HMM_WORD,
    HMM_UNKNOWN,
    IN_LEXICON,
    CLUSTER_BY_CASE,
    FIRST_TRAIT,
) = range(11)
_TRAITS = len(TRAITS)
_CLUSTER_TRAITS = 3
_FIRST_SUFFIX = FIRST_TRAIT + _TRAITS
_SUFFIXES, _PREFIXES = 5, 3
_OPENING_LENGTH = 6
_FEATURES = len(words.WORD_FEATURES)


class Knowledge(NamedTuple):
    lexicon: LexiconIndex
    buckets: Buckets


@inlined
def describe_word(
    codes: Codes,
    table: Codes,
    start: int,
    end: int,
    setting: int,
    knowledge: Knowledge,
    spelling: Codes,
    keys: Keys,
) -> tuple[int, int, np.uint64]:
    """Fill ``keys[template]``; return the word's kind, lexicon entry (or cut) and folded key.

    An empty span is the EDGE.
    """
    for template in range(len(keys)):
        keys[template] = ABSENT
    if start == end:
        keys[WORD_FEATURE] = keys[SHAPE] = keys[HMM_UNKNOWN] = EMPTY_KEY
        _mark_templates(keys)
        return EDGE, MISSING, EMPTY_KEY
    length = spell(codes, table, start, end, spelling)
    row = FOLDED if setting == CASELESS else FORM
    folded, form = word_key(spelling, FOLDED, 0, length), word_key(spelling, row, 0, length)
    feature = word_feature(codes, table, start, end)
    if setting == CASELESS and words.ALL_CAPS <= feature <= words.LOWER_CASE:
        initial = length == 2 and spelling[FORM, 1] == ord(".")
        feature = words.CAP_PERIOD if initial else words.LOWER_CASE
    kind = _kind(feature, setting)

    keys[WORD_FEATURE] = keys[HMM_UNKNOWN] = key_of(feature + _FEATURES * setting)
    keys[SHAPE], keys[OPENING_SHAPE] = _shapes(
        spelling, length, table, setting, kind != PUNCTUATION
    )
    keys[WORD] = keys[HMM_WORD] = folded
    keys[WORD_FORM] = mix(form, kind)
    for size in range(1, min(_SUFFIXES, length - 1) + 1):
        keys[_FIRST_SUFFIX + size - 1] = word_key(spelling, FOLDED, length - size, length)
    for size in range(2, min(_PREFIXES + 1, length - 1) + 1):
        keys[_FIRST_SUFFIX + _SUFFIXES + size - 2] = word_key(spelling, FOLDED, 0, size)
    bucket = bucket_of(knowledge.buckets, folded)
    if bucket != MISSING:
        keys[BUCKET] = mix(key_of(kind), bucket)
    # Without case, the word's usual form says more than its lower-case one.
    commonest = commonest_entry(knowledge.lexicon, folded)
    entry = entry_of_form(knowledge.lexicon, commonest, ABSENT if setting == CASELESS else form)
    _add_traits(knowledge.lexicon, entry, form, kind, keys)
    _mark_templates(keys)
    if entry == MISSING and knowledge.lexicon.has_pieces:
        entry = cut_word(knowledge.lexicon, spelling, length, setting != CASELESS)
    return kind, entry, folded


@inlined
def _kind(feature: int, setting: int) -> int:
    if feature <= words.OTHER_NUM:
        return NUMBER
    if feature == words.OTHER:
        return PUNCTUATION
    if setting == CASELESS:
        return UNCASED
    if feature == words.LOWER_CASE:
        return SMALL
    if feature == words.ALL_CAPS:
        return ALL_CAPITALS
    return INITIAL_CAPITAL if setting == SENTENCE_INITIAL else CAPITALISED


@inlined
def _shapes(
    spelling: Codes, length: int, table: Codes, setting: int, lettered: bool
) -> tuple[np.uint64, np.uint64]:
    """The collapsed shape and the opening shape: XxXxd and XxXxxx for McDonald2."""
    collapsed = opening = key_of(setting == CASELESS)
    previous = 0
    for position in range(length):
        symbol = spelling[FOLDED, position] + 0
        if spelling[FORM, position] != symbol and setting != CASELESS:
            symbol = ord("X")
        elif symbol >= 0x80:
            # Not by the table, which may not be filled in for a composed or folded letter.
            symbol = ord("x") if lettered else ord("*")
        elif table[symbol, ch.KIND] & ch.ALPHANUMERIC:
            symbol = ord("x") if table[symbol, ch.KIND] & ch.LETTER else ord("d")
        if symbol != previous:
            collapsed = mix(collapsed, symbol)
        if position < _OPENING_LENGTH:
            opening = mix(opening, symbol)
        previous = symbol
    return collapsed, opening


@inlined
def _add_traits(lexicon: LexiconIndex, entry: int, form: np.uint64, kind: int, keys: Keys) -> None:
    if len(lexicon.form_keys):
        match = 0 if entry == MISSING else 1 + (lexicon.form_keys[entry] == form)
        keys[IN_LEXICON] = mix(key_of(kind), match)
    for trait in range(0 if entry == MISSING else _TRAITS):
        column = lexicon.trait_columns[trait]
        if column != MISSING and lexicon.traits[entry, column]:
            value = key_of(lexicon.traits[entry, column])
            keys[FIRST_TRAIT + trait] = value if trait < _CLUSTER_TRAITS else mix(value, kind)
    if keys[FIRST_TRAIT] != ABSENT:
        keys[CLUSTER_BY_CASE] = mix(keys[FIRST_TRAIT], kind)


@inlined
def _mark_templates(keys: Keys) -> None:
    for template in range(len(keys)):
        if keys[template] != ABSENT:
            keys[template] = mix(mix(keys[template], 0), template + 1)
