"""What labelled text says of words and phrases: how often each is a name, and of which class."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from benchmarks.convention.mentions import Mention
from identifinder.informativeness import Scores, Statistics
from identifinder.kernels.tables import mix_all
from identifinder.lexicon.counting import WordCounts
from identifinder.support.arrays import Array, Counts, Indices, Mask
from identifinder.text import characters as ch
from identifinder.text.scanner import scan

# Class 0 is no name. The first four of the rest are the ones that every language has.
CLASSES = (
    "none",
    "person",
    "organisation",
    "place",
    "work",
    "facility",
    "product",
    "group",
    "date",
)
PERSON, ORGANISATION, PLACE, WORK, FACILITY, PRODUCT, GROUP, DATE = range(1, len(CLASSES))
ALONE, FIRST, MIDDLE, LAST = POSITIONS = range(4)

_LONGEST_PHRASE = 6
_PHRASE_KIND = {PERSON: 0, ORGANISATION: 1, PLACE: 2, FACILITY: 2, WORK: 3, PRODUCT: 3}
_STRENGTHS = 3
CITY_LIST, TOWN_LIST = range(4 * _STRENGTHS + 1, 4 * _STRENGTHS + 3)


class LabelledText(NamedTuple):
    """Statistics of a collection, and its labels token by token."""

    counts: WordCounts
    scores: Scores
    words: Indices
    documents: Indices
    has_capital: Mask
    classes: Indices
    positions: Indices
    spellings: dict[int, str]  # of the names of several tokens, by their first token


def labelled_text(
    texts: Sequence[str], mentions: Sequence[Sequence[Mention]], class_of: dict[str, int]
) -> LabelledText:
    tokens, counts = scan(texts), WordCounts()
    bounds = tokens.sentence_bounds[tokens.document_bounds]
    words = counts.add(tokens).words
    classes, positions = np.zeros((2, len(words)), np.int32)
    spellings = {}
    for text, found, offset in zip(texts, mentions, tokens.offsets, strict=False):
        known = [mention for mention in found if mention[2] in class_of]
        edges = np.array([mention[:2] for mention in known], np.int32).reshape(-1, 2) + offset
        places = np.searchsorted(tokens.starts, edges).tolist()
        for (start, end, label), (first, stop) in zip(known, places, strict=True):
            classes[first:stop] = class_of[label]
            if stop - first > 1:
                positions[first:stop] = [FIRST, *[MIDDLE] * (stop - first - 2), LAST]
                spellings[first] = " ".join(text[start:end].split())
    initials = tokens.codes[tokens.starts[: len(words)]]
    return LabelledText(
        counts,
        Statistics().add_tokens(tokens).scores(warn=False),
        words,
        np.repeat(np.arange(len(mentions)), np.diff(bounds)),
        tokens.characters[initials, ch.KIND] & ch.UPPER != 0,
        classes,
        positions,
        spellings,
    )


def tally(text: LabelledText, outcomes: Indices, size: int, chosen: Mask) -> Array:
    """``[word, outcome]`` over the chosen tokens. Repeats within a document count for less."""
    cells = len(text.counts.numbers) * size
    keys = text.documents[chosen] * cells + text.words[chosen].astype(np.int64) * size
    keys, repeats = np.unique(keys + outcomes[chosen], return_counts=True)
    return np.bincount(keys % cells, 1 + np.log(repeats) / 2, cells).reshape(-1, size)


def name_phrases(text: LabelledText) -> dict[str, int]:
    """The list of each phrase that is a name in two documents or more: its kind and strength.

    A phrase from one document would seldom recur, and a model trained on this very text would
    find every name listed.
    """
    lasts = np.flatnonzero(text.positions == LAST)
    firsts = np.flatnonzero(text.positions == FIRST)
    lengths = lasts[np.searchsorted(lasts, firsts)] - firsts + 1
    phrases = {}
    keys = mix_all(np.uint64(1), text.words)
    for length in range(2, _LONGEST_PHRASE + 1):
        keys = mix_all(keys[:-1], text.words[length - 1 :])
        mentions = defaultdict(list)
        for first in firsts[lengths == length].tolist():
            if text.classes[first] in _PHRASE_KIND:
                mentions[keys[first]].append(first)
        occurrences = _occurrences(keys, np.array(list(mentions), np.uint64))
        for places, total in zip(mentions.values(), occurrences, strict=True):
            documents = len(set(text.documents[places].tolist()))
            if documents > 1 and 4 * len(places) > total:
                kinds = Counter(_PHRASE_KIND[name] for name in text.classes[places].tolist())
                ((kind, votes),) = kinds.most_common(1)
                strength = (votes >= 0.7 * total) * (1 + (documents >= 5))
                phrases[text.spellings[places[0]].lower()] = 1 + kind * _STRENGTHS + int(strength)
    return phrases


def _occurrences(keys: Array, wanted: Array) -> Counts:
    ordered = np.sort(keys)
    return np.searchsorted(ordered, wanted, "right") - np.searchsorted(ordered, wanted)
