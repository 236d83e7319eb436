"""Which words and forms a shipped lexicon holds, and what the sources say of each."""

import math
import zlib
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from identifinder.lexicon.counting import TOTAL, WordCounts
from identifinder.support.arrays import Array, Indices, Scores
from models.recipes.lexicons.sources import NameLists, Vectors, WebWords, is_entry, unaccented

LOWER_CASE, CAPITALISED, ALL_CAPS = range(3)

# A little under the rarest forms of the web tables.
RAREST = math.exp(-20.5)
_TEXT_WEIGHT = 0.2
_WITHOUT_VECTOR = 0.15
_SPELLING_BUCKETS = 128
_BROWN_BITS = 16


class Vocabulary(NamedTuple):
    """Lower-case words, most frequent first. Tables are ``[word, casing]``."""

    words: list[str]
    forms: list[list[str]]  # the commonest form of each casing
    web_rates: Array
    rows: Indices  # in the vectors, or -1
    brown_clusters: Indices  # a path of bits from the lowest, or 0
    text_numbers: Indices  # [word] in the counts of the text, or -1
    rates: Array  # [word] in web and text together


def chosen_vocabulary(vectors: Vectors, web: WebWords, text: WordCounts, size: int) -> Vocabulary:
    web_rate = {form: math.exp(log) for form, log in web.log_probabilities.items()}
    rates: dict[str, float] = defaultdict(float)
    for form in vectors.rows | web_rate:
        rates[form.lower()] += web_rate.get(form, RAREST)
    # One sighting in a small text says little about a word's rate.
    shares = (text.counts[:, TOTAL] - 0.9) * (_TEXT_WEIGHT / max(text.counts[:, TOTAL].sum(), 1e7))
    for word, share in zip(text.numbers, shares.tolist(), strict=True):
        rates[word] += share
    with_vector = {form.lower() for form in vectors.rows}
    worth = {w: rate * (1 if w in with_vector else _WITHOUT_VECTOR) for w, rate in rates.items()}
    ranked = sorted(filter(is_entry, worth), key=lambda word: -worth[word])
    words = sorted(ranked[:size], key=lambda word: -rates[word])

    number_of = {word: number for number, word in enumerate(words)}
    forms = [[word, word.capitalize(), word.upper()] for word in words]
    web_rates = np.zeros((len(words), 3))
    for form in sorted(web_rate, key=web_rate.__getitem__):
        if (number := number_of.get(form.lower())) is not None:
            forms[number][_casing(form)] = form
            web_rates[number, _casing(form)] += web_rate[form]
    rows = np.array([[vectors.rows.get(form, -1) for form in three] for three in forms], np.int32)
    for form, row in vectors.rows.items():
        if (number := number_of.get(form.lower())) is not None and rows[number, _casing(form)] < 0:
            rows[number, _casing(form)] = row
    return Vocabulary(
        words,
        forms,
        web_rates,
        rows,
        np.array([[web.brown_clusters.get(f, 0) for f in three] for three in forms], np.int32),
        np.array([text.numbers.get(word, -1) for word in words], np.int32),
        np.array([rates[word] for word in words]),
    )


def from_text(vocabulary: Vocabulary, table: Array) -> Array:
    """Each word's row of a table about the words of the text; zeros if it is not there."""
    return np.concatenate([table, np.zeros_like(table[:1])])[vocabulary.text_numbers]


def with_fallback(vocabulary: Vocabulary, table: Indices, missing: int) -> Indices:
    """Fill the gaps of a ``[word, casing]`` table from the commonest casing that has a value."""
    preference = np.where(table == missing, -1, vocabulary.web_rates).argmax(axis=1)
    return np.where(table == missing, np.take_along_axis(table, preference[:, None], 1), table)


def list_sizes(vocabulary: Vocabulary, lists: NameLists) -> Array:
    """``[word, list]``: its share or population there, or 0."""
    keys = map(unaccented, vocabulary.words)
    return np.array([[names.get(key, 0) for names in lists] for key in keys], np.float64)


def casing_features(vocabulary: Vocabulary) -> Scores:
    """How common the word is on the web, and each casing of it."""
    rates = vocabulary.web_rates + RAREST
    total = rates.sum(axis=1, keepdims=True)
    shares = rates / total
    return np.hstack([4 * shares - 1, np.log(shares) / 2, np.log(total) / 2 + 8], dtype=np.float32)


def brown_features(vocabulary: Vocabulary) -> Scores:
    """The paths of the lower-case and capitalised forms in the tree of Brown clusters."""
    paths = vocabulary.brown_clusters[:, :ALL_CAPS, None] >> np.arange(_BROWN_BITS)
    turns = np.where(paths > 0, 2 * (paths & 1) - 1, 0)
    return turns.reshape(len(paths), -1).astype(np.float32)


def spelling_features(vocabulary: Vocabulary) -> Scores:
    """Hashed beginnings and endings, and the length."""
    features = np.zeros((len(vocabulary.words), _SPELLING_BUCKETS + 2), np.float32)
    for row, word in zip(features, vocabulary.words, strict=True):
        for affix in (word[-1:], word[-2:], word[-3:], word[-4:], f"^{word[:3]}"):
            key = zlib.crc32(affix.encode())
            row[key % _SPELLING_BUCKETS] += 1 if key >> 31 else -1
        row[-2:] = len(word) / 3 - 2, 2 * (not word.isalpha())
    return features


def _casing(form: str) -> int:
    if form == form.lower():
        return LOWER_CASE
    return ALL_CAPS if form.isupper() and len(form) > 1 else CAPITALISED
