"""The features of the paper's section 7.3, and the scores that each setting adds to them."""

from typing import Any

import numpy as np
from scipy import sparse

from identifinder.informativeness import Scores
from identifinder.rlsc.corpus import Corpus
from identifinder.support.arrays import Array, Counts, Doubles, Mask

SCORE_FEATURES = (
    "IDF",
    "Mixture",
    "RIDF",
    "IDF^2",
    "Mixture^2",
    "RIDF^2",
    "IDF*RIDF",
    "IDF*Mixture",
)
SETTINGS: dict[str, tuple[str, ...]] = {
    "Baseline": (),
    "IDF": ("IDF",),
    "Mixture": ("Mixture",),
    "RIDF": ("RIDF",),
    "IDF*RIDF": ("IDF", "RIDF", "IDF^2", "RIDF^2", "IDF*RIDF"),
    "IDF*Mixture": ("IDF", "Mixture", "IDF^2", "Mixture^2", "IDF*Mixture"),
}


def word_scores(scores: Scores) -> dict[str, Array]:
    """Each score of each word, under the paper's name for it."""
    return {
        "IDF": scores.idf,
        "RIDF": scores.ridf,
        "xI": scores.xi,
        "z": scores.z,
        "Gain": scores.gain,
        "Mixture": scores.mixture,
        "IDF*Mixture": scores.idf_mixture,
        "IDF*RIDF": scores.idf_ridf,
        "IDF^2": scores.idf**2,
        "Mixture^2": scores.mixture**2,
        "RIDF^2": scores.ridf**2,
    }


def score_features(corpus: Corpus, scores: Scores) -> Doubles:
    """[token, SCORE_FEATURES], standardised so that one regulariser suits them all."""
    by_name = word_scores(scores)
    by_word = np.column_stack([np.append(by_name[name], 0.0) for name in SCORE_FEATURES])
    values = by_word[corpus.places(scores)]
    spread = values.std(axis=0)
    return np.asarray((values - values.mean(axis=0)) / np.where(spread > 1e-9, spread, 1))


def base_features(corpus: Corpus, tags: list[str] | None) -> Any:
    """A sparse [token, feature] matrix of indicators. Nothing is seen across a sentence's edge."""
    first = corpus.opens_sentence
    last = np.roll(first, -1)
    shapes = np.array([orthography(spelling) for spelling in corpus.spellings])[corpus.spelling]
    flags = np.column_stack([first, last, shapes])
    indicators = [np.ones((len(first), 1), np.bool_), flags, *_neighbours(flags, first, last)]
    blocks = [sparse.csr_array(np.hstack(indicators), dtype=np.float64)]
    if tags is not None:
        current = np.unique(tags, return_inverse=True)[1] + 1
        previous, following = _neighbours(current, first, last)
        size = current.max() + 1
        pairs = (current * size + following, previous * size + following)
        blocks += map(_one_hot, (current, previous, following, *pairs))
    return sparse.hstack(blocks, format="csr")


def orthography(word: str) -> tuple[bool, ...]:
    """initCap, allCaps, capPeriod, lowerCase, noAlpha and alphaNumeric. Several may hold."""
    letters = any(character.isalpha() for character in word)
    return (
        word[:1].istitle(),
        word.isupper(),
        len(word) == 2 and word[0].isupper() and word[1] == ".",
        word.islower(),
        not letters,
        letters and any(character.isdigit() for character in word),
    )


def _neighbours(values: Array, first: Mask, last: Mask) -> tuple[Array, Array]:
    """The values of the previous and of the next token; zero where the sentence has none."""
    previous, following = np.roll(values, 1, axis=0), np.roll(values, -1, axis=0)
    previous[first] = following[last] = 0
    return previous, following


def _one_hot(values: Counts) -> Any:
    columns = np.unique(values, return_inverse=True)[1]
    return sparse.csr_array((np.ones(len(values)), columns, np.arange(len(values) + 1)))
