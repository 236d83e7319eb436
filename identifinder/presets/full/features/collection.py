"""What a ``full`` model takes from the user's own collection: word statistics and name lists."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from identifinder.document import Document
from identifinder.informativeness import Statistics, collect
from identifinder.informativeness.buckets import buckets
from identifinder.informativeness.collection import inferred_bounds
from identifinder.lexicon import Lexicon
from identifinder.presets.full.features.knowledge import Buckets, index_buckets
from identifinder.support.arrays import Bytes, Keys
from identifinder.text.phrases import (
    PREFIX,
    Phrases,
    phrase_keys,
    phrase_table,
    phrases_of,
    with_and_without_stop,
)
from identifinder.text.scanner import Tokens
from identifinder.text.vocabulary import describe


def training_statistics(tokens: Tokens, unlabelled: Iterable[str | Document]) -> Statistics:
    return collect(unlabelled, split_tokens=True).add_tokens(tokens, inferred_bounds(tokens))


def collection_buckets(statistics: Statistics) -> Buckets:
    scores = statistics.scores(warn=False)
    return _first_of_each(describe(scores.words).folded_keys, buckets(scores))


def merged_buckets(first: Buckets, fallback: Buckets) -> Buckets:
    """A word that ``first`` lacks keeps its bucket in ``fallback``."""
    keys, values = np.append(first.keys, fallback.keys), np.append(first.values, fallback.values)
    return _first_of_each(keys, values)


def _first_of_each(keys: Keys, values: Bytes) -> Buckets:
    keys, firsts = np.unique(keys, return_index=True)
    return index_buckets(keys, values[firsts])


def lexicon_phrases(lexicon: Lexicon | None) -> Phrases:
    if lexicon is None or not lexicon.phrases:
        return phrases_of([], np.zeros(0, np.int32))
    return phrases_of(lexicon.phrases.split("\n"), lexicon.phrase_lists)


def with_gazetteers(
    phrases: Phrases, list_count: int, gazetteers: Mapping[str, Sequence[str]]
) -> tuple[Phrases, int]:
    """Each set of gazetteers that some name is on becomes a list, which outranks the others."""
    if not gazetteers:
        return phrases, list_count
    memberships: dict[int, frozenset[str]] = {}
    prefixes = []
    for label, names in gazetteers.items():
        whole, beginnings = phrase_keys(with_and_without_stop(names)[0])
        prefixes.append(beginnings)
        for key in whole.tolist():
            memberships[key] = memberships.get(key, frozenset()) | {label}
    numbers = {on: list_count + 1 + n for n, on in enumerate(dict.fromkeys(memberships.values()))}
    keys = np.concatenate([np.array(list(memberships), np.uint64), phrases.keys, *prefixes])
    values = np.full(len(keys), PREFIX)
    values[: len(memberships)] = [numbers[on] for on in memberships.values()]
    values[len(memberships) : len(memberships) + len(phrases.keys)] = phrases.values
    return phrase_table(keys, values), list_count + len(numbers)
