"""How often each word has each neighbour, at each place beside it."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from identifinder.lexicon.counting import Numbered
from identifinder.support.arrays import Counts, Indices, Mask
from identifinder.text.words import WORD_FEATURES

OFFSETS = (-2, -1, 1, 2)
# A rarer neighbour is known by its word feature alone.
CONTEXT_WORDS = 5000

_SENTENCE_EDGE = CONTEXT_WORDS + len(WORD_FEATURES)
_PER_OFFSET = _SENTENCE_EDGE + 1
_OWN_FEATURE = len(OFFSETS) * _PER_OFFSET
_AFFIXES = _OWN_FEATURE + len(WORD_FEATURES)
_COLUMN_BITS = 32
_SMALLEST_BACKLOG = 1 << 22

_Cells = tuple[Counts, Counts]


def context_counts(text: Iterable[Numbered], ranks: Indices, words: Sequence[str]) -> csr_array:
    """``[word, context]``. ``ranks`` maps the text's numbers to places in ``words`` or beyond.

    A word's own shape and affixes are contexts too: they place a word that was seldom seen.
    """
    parts = [_tallied(_affix_keys(words))]
    for batch in text:
        parts += map(_tallied, _context_keys(batch, ranks[batch.words], len(words)))
        # Merging only when the backlog rivals the table keeps the work in step with the input.
        if sum(len(keys) for keys, _ in parts[1:]) > max(len(parts[0][0]), _SMALLEST_BACKLOG):
            parts = [_merged(parts)]
    keys, counts = _merged(parts)
    bounds = np.searchsorted(keys, np.arange(len(words) + 1) << _COLUMN_BITS)
    columns = (keys & ((1 << _COLUMN_BITS) - 1)).astype(np.int32)
    return csr_array((counts.astype(np.float32), columns, bounds))


def _context_keys(batch: Numbered, ranks: Indices, size: int) -> Iterator[Counts]:
    kept: Mask = ranks < size
    places = np.flatnonzero(kept)
    rows = ranks[kept].astype(np.int64) << _COLUMN_BITS
    features = batch.features.astype(np.int32)
    contexts = np.where(ranks < min(size, CONTEXT_WORDS), ranks, CONTEXT_WORDS + features)
    reach = max(OFFSETS)
    contexts = np.pad(contexts, reach)
    sentences = np.pad(np.cumsum(batch.opens_sentence), reach, constant_values=-1)
    own_sentences = sentences[places + reach]
    for number, offset in enumerate(OFFSETS):
        beside = places + (reach + offset)
        seen = np.where(sentences[beside] == own_sentences, contexts[beside], _SENTENCE_EDGE)
        yield rows + seen + number * _PER_OFFSET
    yield (rows + features[kept] + _OWN_FEATURE)[~batch.opens_sentence[kept]]


def _affix_keys(words: Sequence[str]) -> Counts:
    numbers: dict[str, int] = {}
    keys = [
        (row << _COLUMN_BITS) + _AFFIXES + numbers.setdefault(affix, len(numbers))
        for row, word in enumerate(words)
        for affix in (f"{word[-2:]} ", f"{word[-3:]} ", f" {word[:4]}")
    ]
    return np.array(keys, np.int64)


def _tallied(keys: Counts) -> _Cells:
    distinct, counts = np.unique(keys, return_counts=True)
    return distinct, counts


def _merged(parts: list[_Cells]) -> _Cells:
    keys, counts = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    firsts = np.flatnonzero(np.diff(keys, prepend=-1))
    return keys[firsts], np.add.reduceat(counts[order], firsts)
