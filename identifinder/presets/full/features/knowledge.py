"""What a model knows of words beside its labelled data, in a form that kernels can look up."""

from typing import NamedTuple

import numpy as np

from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, kernel
from identifinder.kernels.sharing import empty_shared_table, find_shared, prefetch_shared, share
from identifinder.kernels.tables import MISSING, prefetch_slot, table_of
from identifinder.lexicon import Lexicon
from identifinder.support.arrays import Array, Bytes, Indices, Keys
from identifinder.text.vocabulary import describe

TRAITS = (
    "cluster_coarse",
    "cluster_middle",
    "cluster_fine",
    "capitalisation",
    "informativeness",
    "lists",
    "name_profile",
)


class LexiconIndex(NamedTuple):
    table: Keys  # from a folded word to one more than its most frequent form
    form_keys: Keys  # [entry]
    other_forms: Indices  # [entry] the next entry of the same folded word, or MISSING
    vectors: Bytes
    traits: Array  # [entry, column]
    trait_columns: Indices  # [trait of TRAITS] or MISSING
    has_pieces: bool


class Buckets(NamedTuple):
    """The informativeness of the words of one collection."""

    table: Keys
    keys: Keys  # [word] folded
    values: Bytes  # [word]


def index_lexicon(lexicon: Lexicon | None) -> LexiconIndex:
    words = describe(lexicon.words if lexicon else "")
    names = lexicon.trait_names if lexicon else ()
    index = LexiconIndex(
        empty_shared_table(len(words.form_keys) + 1),
        words.form_keys,
        np.full(len(words.form_keys), MISSING, np.int32),
        np.require(lexicon.vectors, requirements=["C", "W"])
        if lexicon
        else np.zeros((0, 0), np.uint8),
        np.require(lexicon.traits, requirements=["C", "W"])
        if lexicon
        else np.zeros((0, 0), np.uint16),
        np.array([names.index(name) if name in names else MISSING for name in TRAITS], np.int32),
        bool(lexicon and lexicon.has_pieces),
    )
    _link_forms(index.table, words.folded_keys, index.other_forms)
    return index


def index_buckets(keys: Keys, values: Bytes) -> Buckets:
    return Buckets(table_of(keys), keys, values)


@inlined
def prefetch_word(lexicon: LexiconIndex, buckets: Buckets, folded_key: np.uint64) -> None:
    prefetch_shared(lexicon.table, folded_key)
    prefetch_slot(buckets.table, folded_key)


@inlined
def prefetch_entry(lexicon: LexiconIndex, folded_key: np.uint64) -> None:
    entry = find_shared(lexicon.table, folded_key) - 1
    if entry != MISSING:
        lanes.prefetch(lexicon.form_keys, entry)
        lanes.prefetch(lexicon.other_forms, entry)
        lanes.prefetch(lexicon.traits, (entry, 0))


@inlined
def find_entry(lexicon: LexiconIndex, folded_key: np.uint64, form_key: np.uint64) -> int:
    """The entry of this form, or else the word's most frequent one, or else MISSING."""
    first = entry = find_shared(lexicon.table, folded_key) - 1
    while entry != MISSING and lexicon.form_keys[entry] != form_key:
        entry = lexicon.other_forms[entry]
    return first if entry == MISSING else entry


@kernel
def _link_forms(table: Keys, folded_keys: Keys, other_forms: Indices) -> None:
    for entry in range(len(folded_keys)):
        prefetch_shared(table, folded_keys[min(entry + 16, len(folded_keys) - 1)])
        first = share(table, folded_keys[entry], entry + 1) - 1
        if first != entry:
            other_forms[entry], other_forms[first] = other_forms[first], entry
