"""Put a shipped lexicon together from its vocabulary, vectors, labelled text and lists."""

from functools import partial
from typing import NamedTuple

import numpy as np

from identifinder.lexicon import Lexicon
from identifinder.lexicon.counting import TOTAL
from identifinder.lexicon.traits import capitalisation_trait, informativeness_trait
from identifinder.lexicon.vectors import (
    coarsened,
    packed,
    principal_components,
    standardised,
    unit_rows,
)
from identifinder.support.arrays import Array, Indices, Scores
from models.recipes.lexicons import mentions
from models.recipes.lexicons import vocabulary as words
from models.recipes.lexicons.mentions import LabelledText
from models.recipes.lexicons.network import predicted
from models.recipes.lexicons.sources import NameLists
from models.recipes.lexicons.vocabulary import Vocabulary

PROFILE_DIMENSIONS = 16
# Gives the 300 dimensions of a unit vector the variance of the network's other inputs.
VECTOR_SCALE = 300**0.5

_AXES_SAMPLE = 60_000
# How many sightings in the text the web's casings are worth.
_WEB_WEIGHT = 6
_NAME_STRENGTHS = (0.2, 0.5, 0.8)


class Profiles(NamedTuple):
    """``[word, class]`` for each casing, and ``[word, position]`` within a name."""

    lower_case: Scores
    capitalised: Scores
    any_case: Scores
    name_class: Scores
    position: Scores


class Plan(NamedTuple):
    """How a language spends its bytes."""

    dimensions: int
    levels: int
    second_form_rate: float  # a rarer casing gets no entry of its own


def frequency_sample(words: int, size: int) -> Indices:
    """At most ``size`` ranks below ``words``: all the first, then ever fewer."""
    if words <= size:
        return np.arange(words, dtype=np.int32)
    tail = np.geomspace(size // 2, words - 1, size // 2).astype(np.int32)
    return np.union1d(np.arange(size // 2, dtype=np.int32), tail)


def components(vocabulary: Vocabulary, table: Scores) -> Scores:
    """The source vectors on their principal axes. The last row, of zeros, stands for none."""
    rows = vocabulary.rows[vocabulary.rows >= 0]
    used = rows[np.sort(np.unique(rows, return_index=True)[1])]
    points = unit_rows(table[used])
    sample = points[frequency_sample(len(points), _AXES_SAMPLE)]
    vectors = np.zeros((len(table) + 1, table.shape[1]), np.float32)
    vectors[used] = principal_components(points, table.shape[1], sample)
    return vectors


def name_profiles(
    vocabulary: Vocabulary,
    meanings: list[Scores],
    text: LabelledText,
    lists: NameLists,
    steps: int,
    network_weight: float,
) -> Profiles:
    """Spread what the text's labels say of its words to all words, by way of their ``meanings``.

    The network's guess is worth ``network_weight`` sightings in the text.
    """
    sizes = words.list_sizes(vocabulary, lists)
    listed = np.log1p(sizes / np.where(sizes > 0, sizes, np.inf).min(axis=0)) / 2 + (sizes > 0)
    inputs = [
        *meanings,
        listed,
        words.casing_features(vocabulary),
        words.brown_features(vocabulary),
        words.spelling_features(vocabulary),
    ]
    classes = len(mentions.CLASSES)
    named = (text.classes > 0) & (text.classes < mentions.GROUP)
    tallies = [
        mentions.tally(text, text.classes, classes, ~text.has_capital),
        mentions.tally(text, text.classes, classes, text.has_capital),
        mentions.tally(text, text.positions, len(mentions.POSITIONS), named),
    ]
    lower, capital, position = (words.from_text(vocabulary, tally) for tally in tallies)
    counts = [lower, capital, lower + capital, capital[:, 1:], position]
    guesses = predicted(np.hstack(inputs, dtype=np.float32), counts, steps)
    return Profiles(*map(partial(_blended, weight=network_weight), counts, guesses))


def assembled(
    name: str,
    licence: str,
    plan: Plan,
    vocabulary: Vocabulary,
    source: Scores,
    profiles: Profiles,
    text: LabelledText,
    lists: NameLists,
) -> Lexicon:
    casings = _casing_counts(vocabulary, text)
    word, casing = _entries(vocabulary, casings, plan.second_form_rate)
    rows = words.with_fallback(vocabulary, vocabulary.rows, -1)[word, casing]
    own = np.where(casing[:, None] > 0, profiles.capitalised[word], profiles.lower_case[word])
    meaning = np.zeros((len(word), plan.dimensions - PROFILE_DIMENSIONS), np.float32)
    known = source[rows[rows >= 0], : meaning.shape[1]]
    meaning[rows >= 0] = coarsened(standardised(known, spread_of(plan.levels)), plan.levels)
    vectors = np.hstack([_profile_dimensions(vocabulary, profiles, word, own), meaning])
    traits = {
        "capitalisation": capitalisation_trait(*casings.T)[word],
        "informativeness": informativeness_trait(text.scores, vocabulary.words)[word],
        "lists": _list_trait(words.list_sizes(vocabulary, lists))[word],
        "name_profile": _profile_trait(profiles)[word],
    }
    phrases = dict(sorted((_place_phrases(lists) | mentions.name_phrases(text)).items()))
    return Lexicon(
        name,
        licence,
        "\n".join(
            vocabulary.forms[w][c] for w, c in zip(word.tolist(), casing.tolist(), strict=True)
        ),
        packed(vectors),
        np.column_stack(list(traits.values())).astype(np.uint16),
        tuple(traits),
        "\n".join(phrases),
        np.array(list(phrases.values()), np.uint8),
    )


def _blended(counts: Array, guess: Scores, weight: float) -> Scores:
    """Let the counts of a frequent word overrule the network.

    Those of a rare one must not: a model trained on this text would be handed its answers.
    """
    total = counts.sum(axis=1, keepdims=True)
    trust = total**2 / (total**2 + weight**2)
    return (trust * counts / np.maximum(total, 1) + (1 - trust) * guess).astype(np.float32)


def _casing_counts(vocabulary: Vocabulary, text: LabelledText) -> Array:
    """``[word, casing]`` inside the text's sentences, with the web as a prior."""
    web = vocabulary.web_rates.sum(axis=1, keepdims=True)
    prior = vocabulary.web_rates / np.maximum(web, words.RAREST) * _WEB_WEIGHT
    return words.from_text(vocabulary, text.counts.counts[:, TOTAL + 1 :]) + prior


def _entries(vocabulary: Vocabulary, casings: Array, least_rate: float) -> tuple[Array, Array]:
    """The word and casing of each entry: a word's usual form, then its other if that is common."""
    usual = casings.argmax(axis=1)
    other = np.where(usual == words.LOWER_CASE, words.CAPITALISED, words.LOWER_CASE)
    numbers = np.arange(len(usual))
    # Names typed in lower case are better served by the name's own entry.
    distinct = (usual == words.LOWER_CASE) | (casings[:, words.LOWER_CASE] > 0.1 * casings.sum(1))
    common = vocabulary.web_rates[numbers, other] >= least_rate
    word, second = np.nonzero(np.column_stack([np.ones_like(common), common & distinct]))
    return word, np.where(second, other[word], usual[word])


def spread_of(levels: int) -> float:
    """The standard deviations to the outermost level that lose least of a normal variable."""
    return float(np.interp(levels, (4, 6, 8, 16), (1.5, 1.83, 2.05, 2.5)))


def _profile_dimensions(
    vocabulary: Vocabulary, profiles: Profiles, word: Array, own: Scores
) -> Scores:
    """Whether this form is a name, and of what; whether any form is; how common the word is."""
    web = vocabulary.web_rates + words.RAREST
    of_word = np.column_stack(
        [
            profiles.any_case[:, mentions.PERSON : mentions.GROUP].sum(axis=1),
            1 - web[:, words.LOWER_CASE] / web.sum(axis=1),
            profiles.name_class[:, : mentions.GROUP] ** 0.5,
            profiles.position[:, [mentions.FIRST, mentions.LAST]],
            np.log(vocabulary.rates / words.RAREST) / 14,
        ]
    )
    of_form = np.column_stack(
        [
            own[:, mentions.PERSON],
            own[:, mentions.ORGANISATION],
            own[:, [mentions.PLACE, mentions.FACILITY]].sum(axis=1),
            own[:, [mentions.WORK, mentions.PRODUCT]].sum(axis=1),
        ]
    )
    return 2 * np.hstack([of_form**0.5, of_word[word]], dtype=np.float32) - 1


def _profile_trait(profiles: Profiles) -> Array:
    """The likeliest class of the word as a name, crossed with how often it is one."""
    likeliest = profiles.name_class.argmax(axis=1)
    strength = np.digitize(1 - profiles.any_case[:, 0], _NAME_STRENGTHS)
    seldom = profiles.capitalised[:, 0] > 0.7
    return np.where(seldom, 1, 2 + likeliest * (len(_NAME_STRENGTHS) + 1) + strength)


def _list_trait(sizes: Array) -> Array:
    """Bits: first name, surname, common surname, town, city or region."""
    first_names, surnames, cities, regions = sizes.T
    bits = [first_names > 0, surnames > 0, surnames > 0.003, cities > 0]
    bits.append((cities >= 100_000) | (regions > 0))
    return np.column_stack(bits) @ (1 << np.arange(len(bits)))


def _place_phrases(lists: NameLists) -> dict[str, int]:
    sizes = lists.cities | dict.fromkeys(lists.regions, np.inf)
    return {
        name: mentions.CITY_LIST if size >= 50_000 else mentions.TOWN_LIST
        for name, size in sizes.items()
        if size >= 5000 and 1 <= name.count(" ") <= 3 and name.replace(" ", "").isalpha()
    }
