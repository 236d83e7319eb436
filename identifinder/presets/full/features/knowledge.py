"""What a model knows of words beside its labelled data, in a form that kernels can look up."""

from typing import NamedTuple

import numpy as np

from identifinder.kernels import lanes
from identifinder.kernels.jit import inlined, kernel
from identifinder.kernels.sharing import empty_shared_table, find_shared, prefetch_shared, share
from identifinder.kernels.tables import MISSING
from identifinder.lexicon import Lexicon
from identifinder.support.arrays import Array, Bytes, Indices, Keys, signed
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
BUCKET_VALUES = 32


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

    table: Keys  # from a key to one more than its value; see kernels.sharing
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
    table = empty_shared_table(len(keys) + BUCKET_VALUES)
    _share_values(table, keys, values)
    return Buckets(table, keys, values)


@inlined
def prefetch_word(lexicon: LexiconIndex, buckets: Buckets, folded_key: np.uint64) -> None:
    prefetch_shared(lexicon.table, folded_key)
    prefetch_shared(buckets.table, folded_key)


@inlined
def prefetch_entry(lexicon: LexiconIndex, folded_key: np.uint64) -> None:
    entry = commonest_entry(lexicon, folded_key)
    if entry != MISSING:
        prefetch_forms(lexicon, entry)
        lanes.prefetch(lexicon.traits, (entry, 0))


@inlined
def prefetch_forms(lexicon: LexiconIndex, entry: int) -> None:
    lanes.prefetch(lexicon.form_keys, entry)
    lanes.prefetch(lexicon.other_forms, entry)


@inlined
def commonest_entry(lexicon: LexiconIndex, folded_key: np.uint64) -> int:
    """The entry of the word's most frequent form, or MISSING."""
    return find_shared(lexicon.table, folded_key) - 1


@inlined
def entry_of_form(lexicon: LexiconIndex, commonest: int, form_key: np.uint64) -> int:
    """The entry of this form of a word, or else ``commonest``."""
    entry = commonest
    while entry != MISSING and lexicon.form_keys[entry] != form_key:
        entry = lexicon.other_forms[entry]
    return commonest if entry == MISSING else entry


@inlined
def bucket_of(buckets: Buckets, folded_key: np.uint64) -> int:
    return find_shared(buckets.table, folded_key) - 1


@kernel
def _share_values(table: Keys, keys: Keys, values: Bytes) -> None:
    for word in range(len(keys)):
        prefetch_shared(table, keys[min(word + 16, len(keys) - 1)])
        share(table, keys[word], signed(values[word]) + 1)


@kernel
def _link_forms(table: Keys, folded_keys: Keys, other_forms: Indices) -> None:
    for entry in range(len(folded_keys)):
        prefetch_shared(table, folded_keys[min(entry + 16, len(folded_keys) - 1)])
        first = share(table, folded_keys[entry], entry + 1) - 1
        if first != entry:
            other_forms[entry], other_forms[first] = other_forms[first], entry
