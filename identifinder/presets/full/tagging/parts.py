"""The lattice of a ``full`` model taken apart: the tagging kernel, run on one group at a time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from identifinder.decoding.lattice import CLOSE, CONTINUE, MOVES, OPEN, Lattice
from identifinder.decoding.model import Explanation, search_batch
from identifinder.informativeness.buckets import BUCKET_COUNT, describe_bucket
from identifinder.kernels.tables import MISSING, find_all, table_of
from identifinder.presets.full.features import context
from identifinder.presets.full.features import word_features as features
from identifinder.presets.full.features.extraction import AS_WRITTEN, Features, extract
from identifinder.presets.full.features.knowledge import TRAITS
from identifinder.presets.full.weights import (
    BIGRAM_TERM,
    StoredWeights,
    row_counts,
    unpack_features,
)
from identifinder.support.arrays import Array, Indices
from identifinder.text.scanner import Tokens

if TYPE_CHECKING:
    from identifinder.presets.full.model import FullModel

_LATER_WORD = "HMM later word"
# By whether a row is of the token's own word, and by its move.
_HMM_TERMS = {
    "HMM first word": [(True, OPEN)],
    _LATER_WORD: [(True, CONTINUE), (False, CONTINUE)],
    "HMM end of class": [(True, CLOSE), (False, CLOSE)],
    "HMM name class": [(False, OPEN)],
}
_TABLES = ("feature_rows", "pair_rows", "context_rows", "vector_weights")


def explain(model: "FullModel", tokens: Tokens, bias: float) -> Explanation:
    found = extract(tokens, model.background.knowledge, model.background.phrases)
    weights, templates, positions = _weights_in_use(model.weights, found)
    masks: dict[str, dict[str, Array]] = defaultdict(dict)
    for group, table, mask in _groups(weights, found, templates, positions):
        masks[group][table] = masks[group].get(table, False) | mask
    emissions = {}
    for group, kept in sorted(masks.items()):
        tables = {name: getattr(weights, name) * kept.get(name, False) for name in _TABLES}
        part = replace(model, weights=weights._replace(**tables), second_pass=0.0)
        emissions[group] = search_batch(part, tokens, record=True).record
    first = search_batch(replace(model, weights=weights, second_pass=0.0), tokens, record=True)
    both = search_batch(replace(model, weights=weights), tokens, bias=bias, record=True)
    emissions["second pass"] = both.record - first.record

    no_switches = np.zeros_like(weights.switches[None])
    parts = {group: Lattice(scores, no_switches) for group, scores in emissions.items()}
    parts["class switch"] = Lattice(np.zeros_like(both.record), model.tables.switches[None])
    ids = found.word_ids[AS_WRITTEN]
    keys = found.words.keys[:, [features.WORD, features.HMM_WORD]]
    known = np.asarray(np.isin(keys, weights.feature_keys).any(axis=1))
    return Explanation(parts, known[ids], _informativeness(model, found, ids))


def _weights_in_use(weights: StoredWeights, found: Features) -> tuple[StoredWeights, Array, Array]:
    """Only the rows that these words can take, with the template and position of each."""
    keys, firsts = np.unique(found.words.keys, return_index=True)
    used = np.isin(weights.feature_keys, keys)
    pairs = np.isin(weights.pair_keys, np.append(found.pair_keys, found.definitions))
    few = weights._replace(
        feature_keys=weights.feature_keys[used],
        feature_positions=weights.feature_positions[used],
        feature_rows=weights.feature_rows[np.repeat(used, row_counts(weights.feature_positions))],
        pair_keys=weights.pair_keys[pairs],
        pair_rows=weights.pair_rows[pairs],
    )
    rows = unpack_features(few)
    return few, firsts[np.searchsorted(keys, rows.keys)] % len(features.TEMPLATES), rows.positions


def _groups(
    weights: StoredWeights, found: Features, templates: Array, positions: Array
) -> Iterator[tuple[str, str, Array]]:
    """A group, a table of weights, and a mask of some of the group's cells in it."""

    def cells(rows: Array, moves: Array) -> Array:
        return np.asarray(rows[:, None, None] & moves[:, None])

    moves, pair_moves = np.array(MOVES), np.arange(BIGRAM_TERM + 1)
    groups = np.array([template.group for template in features.TEMPLATES])[templates]
    for group in {template.group for template in features.TEMPLATES} - {"hmm"}:
        if group in groups:
            yield group, "feature_rows", (groups == group)[:, None, None]
    for term, places in _HMM_TERMS.items():
        for own, move in places:
            rows = (groups == "hmm") & ((positions == features.SELF) == own)
            yield term, "feature_rows", cells(rows, moves == move)
    defines = np.isin(weights.pair_keys, found.definitions)
    yield "document", "pair_rows", defines[:, None, None]
    yield "word pairs", "pair_rows", cells(~defines, pair_moves != BIGRAM_TERM)
    yield _LATER_WORD, "pair_rows", cells(~defines, pair_moves == BIGRAM_TERM)
    blocks = np.digitize(np.arange(len(weights.context_rows)), context.FIRST_ROWS) - 1
    for block, group in enumerate(context.GROUPS):
        yield group, "context_rows", (blocks == block)[:, None, None]
    yield "vectors", "vector_weights", np.array(True)


def _informativeness(model: "FullModel", found: Features, ids: Indices) -> list[str]:
    """By the lexicon, or else by the model's collection."""
    lexicon, collection = model.background.knowledge
    rows = find_all(table_of(collection.keys), found.words.folded_keys)
    buckets = _values_or_zeros(collection.values, rows)
    column = lexicon.trait_columns[TRAITS.index("informativeness")]
    if column != MISSING and not lexicon.has_pieces:
        general = _values_or_zeros(lexicon.traits[:, column], found.words.entries)
        buckets = np.where((general > 0) & (general < BUCKET_COUNT), general, buckets)
    return [describe_bucket(int(bucket)) for bucket in buckets[ids]]


def _values_or_zeros(values: Array, rows: Array) -> Array:
    """MISSING is the last place."""
    return np.asarray(np.append(values, 0)[rows])
