"""The lattice of a ``full`` model, built one group of features at a time, in plain NumPy."""

from collections import defaultdict
from typing import TYPE_CHECKING

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, OPEN, Lattice
from identifinder.decoding.model import Explanation
from identifinder.informativeness.buckets import BUCKET_COUNT, describe_bucket
from identifinder.kernels.tables import MISSING, find_all
from identifinder.presets.full.features import context, vectors
from identifinder.presets.full.features import word_features as features
from identifinder.presets.full.features.extraction import AS_WRITTEN, Features, extract
from identifinder.presets.full.features.knowledge import TRAITS
from identifinder.presets.full.weights import BIGRAM_TERM, UNIT, row_counts
from identifinder.support.arrays import Array, Indices, Scores, owners_of
from identifinder.text.scanner import Tokens

if TYPE_CHECKING:
    from identifinder.presets.full.model import FullModel

_LATER_WORD = "HMM later word"
_HMM_TERMS = {
    (features.SELF, OPEN): "HMM first word",
    (features.SELF, CONTINUE): _LATER_WORD,
    (features.SELF, CLOSE): "HMM end of class",
    (features.BEFORE, OPEN): "HMM name class",
    (features.BEFORE, CONTINUE): _LATER_WORD,
}


def explain(model: "FullModel", tokens: Tokens) -> Explanation:
    """``bias`` aside, the parts are what the tagging kernel adds up."""
    weights = model.weights
    found = extract(tokens, model.knowledge, model.phrases)
    ids = found.word_ids[AS_WRITTEN]
    shape = (len(ids), *weights.context_rows.shape[1:])
    parts: dict[str, Scores] = defaultdict(lambda: np.zeros(shape, np.float32))
    keys = found.words.keys.copy()
    in_hmm = find_all(model.tables.features, keys[:, features.HMM_WORD]) != MISSING
    keys[in_hmm, features.HMM_UNKNOWN] = features.ABSENT

    for position, offset in enumerate(features.OFFSETS):
        words = _neighbours(tokens, ids, offset)
        for number, template in enumerate(features.TEMPLATES):
            rows = _feature_rows(model, keys[words, number], position)
            if template.group != "hmm":
                parts[template.group] += rows
            for (place, move), term in _HMM_TERMS.items():
                if template.group == "hmm" and place == position:
                    parts[term][:, move] += rows[:, move]
        parts["vectors"] += _vector_rows(model, found, words, position)
    pairs = _rows_or_zeros(weights.pair_rows, find_all(model.tables.pairs, found.pair_keys))
    parts["word pairs"] += pairs[:, :BIGRAM_TERM]
    parts[_LATER_WORD][:, CONTINUE] += pairs[:, BIGRAM_TERM]
    definitions = _rows_or_zeros(weights.pair_rows, find_all(model.tables.pairs, found.definitions))
    parts["document"] += definitions[:, :BIGRAM_TERM]
    for block, group in enumerate(context.GROUPS):
        parts[group] += weights.context_rows[found.context_rows[AS_WRITTEN, :, block]]

    no_switches = np.zeros_like(weights.switches[None])
    lattices = {
        name: Lattice(np.asarray(rows / UNIT, np.float32), no_switches)
        for name, rows in sorted(parts.items())
    }
    lattices["class switch"] = Lattice(np.zeros(shape, np.float32), model.tables.switches[None])
    known = in_hmm | (find_all(model.tables.features, keys[:, features.WORD]) != MISSING)
    return Explanation(lattices, known[ids], _informativeness(model, found, ids))


def _neighbours(tokens: Tokens, ids: Indices, offset: int) -> Array:
    places = np.arange(len(ids)) + offset
    sentences = owners_of(tokens.sentence_bounds)
    inside = (places >= tokens.sentence_bounds[sentences]) & (
        places < tokens.sentence_bounds[sentences + 1]
    )
    return np.where(inside, ids[places * inside], features.EDGE)


def _feature_rows(model: "FullModel", keys: Array, position: int) -> Scores:
    found = find_all(model.tables.features, keys)
    present = (keys != features.ABSENT) & (found != MISSING) & (found >> position & 1 == 1)
    earlier = row_counts((found & ((1 << position) - 1)).astype(np.uint8))
    return _rows_or_zeros(
        model.weights.feature_rows, np.where(present, (found >> 8) + earlier, MISSING)
    )


def _vector_rows(model: "FullModel", found: Features, words: Array, position: int) -> Scores:
    weights, entries = model.weights, found.words.entries[words]
    first, stop = model.tables.input_bounds[position : position + 2]
    rows = np.zeros((len(words), *weights.vector_weights.shape[2:]), np.float32)
    for casing, table in enumerate(weights.vector_weights):
        chosen = (entries != MISSING) & (found.words.casings[words] == casing)
        inputs = (
            vectors.vectors_of(model.knowledge.lexicon, entries[chosen]) - weights.vector_centre
        )
        rows[chosen] = np.rint(UNIT * np.tensordot(inputs[:, : stop - first], table[first:stop], 1))
    return rows


def _rows_or_zeros(table: Array, rows: Array) -> Scores:
    result = np.zeros((len(rows), *table.shape[1:]), np.float32)
    result[rows != MISSING] = table[rows[rows != MISSING]]
    return result


def _informativeness(model: "FullModel", found: Features, ids: Indices) -> list[str]:
    """By the lexicon, or else by the model's collection."""
    lexicon, collection = model.knowledge
    buckets = _rows_or_zeros(collection.values, find_all(collection.table, found.words.folded_keys))
    column = lexicon.trait_columns[TRAITS.index("informativeness")]
    if column != MISSING and not lexicon.has_pieces:
        general = _rows_or_zeros(lexicon.traits[:, column], found.words.entries)
        buckets = np.where((general > 0) & (general < BUCKET_COUNT), general, buckets)
    return [describe_bucket(int(bucket)) for bucket in buckets[ids]]
