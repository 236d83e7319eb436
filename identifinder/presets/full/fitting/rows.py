"""Which row of weights each sparse feature of a corpus takes. Rare features take none.

The rows are those of the context table, then the word features, the definitions and the pairs.
"""

from typing import NamedTuple

import numpy as np

from identifinder.kernels.tables import MISSING, distinct
from identifinder.presets.full.features.extraction import Features
from identifinder.presets.full.features.word_features import ABSENT, EDGE, TEMPLATES
from identifinder.support.arrays import Array, Indices, Keys

# A feature gets weights if it occurs once in so many tokens: for its own token, for a neighbour.
_RAREST_OWN, _RAREST_NEIGHBOUR = 2_000_000, 100_000


class Block(NamedTuple):
    """Consecutive rows, one for each of some keys."""

    first: int
    keys: Keys  # [row of the block]
    rows: Indices  # [word or token] the row that it takes, or MISSING

    @property
    def stop(self) -> int:
        return self.first + len(self.keys)


class Column(NamedTuple):
    """A template, for the word at one position of the window."""

    position: int
    template: int


class Rows(NamedTuple):
    words: dict[Column, Block]  # by position
    definitions: Block
    pairs: Block

    @property
    def size(self) -> int:
        return self.pairs.stop


def number_rows(found: Features, first: int) -> Rows:
    tokens, size = len(found.pair_keys), len(found.settings)
    word_counts = np.max([np.bincount(ids, minlength=size) for ids in found.word_ids], axis=0)
    word_counts[EDGE] = tokens
    words = {}
    for number, template in enumerate(TEMPLATES):
        keys = np.ascontiguousarray(found.words.keys[:, number])
        if template.group == "hmm" or not keys.any():
            continue
        tally = _Tally.of(keys, word_counts)
        for position in range(template.positions):
            too_few = tokens // (_RAREST_NEIGHBOUR if position else _RAREST_OWN)
            block = words[Column(position, number)] = tally.block(first, too_few)
            first = block.stop
    too_few = 1 + tokens // _RAREST_OWN
    definitions = _Tally.of(found.definitions).block(first, too_few)
    pairs = _Tally.of(found.pair_keys).block(definitions.stop, too_few)
    return Rows(dict(sorted(words.items())), definitions, pairs)


class _Tally(NamedTuple):
    keys: Keys  # distinct
    counts: Array  # [key]
    places: Indices  # [item] of its key

    @classmethod
    def of(cls, keys: Keys, occurrences: Array | None = None) -> "_Tally":
        places, firsts = distinct(keys)
        counts = np.bincount(places, occurrences) * (keys[firsts] != ABSENT)
        return cls(keys[firsts], counts, places)

    def block(self, first: int, too_few: int) -> Block:
        kept = self.counts > too_few
        rows = np.where(kept, first + np.cumsum(kept) - 1, MISSING).astype(np.int32)
        return Block(first, self.keys[kept], rows[self.places])
