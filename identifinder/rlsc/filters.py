"""The paper's section 6: how well each score, by itself, picks out the words of names."""

import numpy as np
from scipy.stats import rankdata

from identifinder.informativeness import Scores
from identifinder.rlsc.corpus import Corpus
from identifinder.rlsc.features import word_scores
from identifinder.rlsc.results import Averages, FilterStudy, Pair, RankedWord, Threshold
from identifinder.support.arrays import Array, Counts

PAIRS = (("IDF", "Mixture"), ("IDF", "RIDF"), ("RIDF", "Mixture"))
_LISTED = 10


def study(corpus: Corpus, scores: Scores) -> FilterStudy:
    tokens, name_tokens = _places(corpus, scores)
    frequency = np.bincount(tokens, minlength=len(scores))
    in_names = np.bincount(name_tokens, minlength=len(scores))
    all_scores = word_scores(scores)
    # The squares rank words as the scores themselves do, or nearly so.
    ranked = {name: values for name, values in all_scores.items() if "^" not in name}

    def top(values: Array, least_share: float) -> list[RankedWord]:
        order = np.lexsort((-frequency, -values))
        ranks = np.flatnonzero(in_names[order] >= least_share * np.maximum(frequency[order], 1))
        return [
            RankedWord(
                int(rank) + 1,
                scores.words[word],
                float(values[word]),
                int(in_names[word]),
                int(frequency[word]),
            )
            for rank, word in zip(ranks[:_LISTED], order[ranks], strict=False)
        ]

    of_names = name_word_scores(corpus, scores)
    thresholds = {name: _halving(values) for name, values in of_names.items()}
    return FilterStudy(
        words=len(scores),
        name_words=int(np.count_nonzero(in_names)),
        top_words={name: top(values, 0) for name, values in ranked.items()},
        top_name_words={name: top(values, 0.5) for name, values in ranked.items()},
        ranks={name: _averages(rankdata(-values)[name_tokens]) for name, values in ranked.items()},
        relative_scores={
            name: _relative(values[name_tokens], values[tokens])
            for name, values in all_scores.items()
        },
        thresholds=thresholds,
        pairs=[_pair(first, second, of_names, thresholds) for first, second in PAIRS],
    )


def name_word_scores(corpus: Corpus, scores: Scores) -> dict[str, Array]:
    """The three scores of Figure 1, for each word that occurs in a name."""
    words = np.unique(_places(corpus, scores)[1])
    return {"IDF": scores.idf[words], "RIDF": scores.ridf[words], "Mixture": scores.mixture[words]}


def _places(corpus: Corpus, scores: Scores) -> tuple[Counts, Counts]:
    """The word of each labelled token, and of each token in a name."""
    places = corpus.places(scores)
    usable = corpus.known & (places >= 0)
    return places[usable], places[usable & corpus.names]


def _averages(values: Array) -> Averages:
    return Averages(float(np.mean(values)), float(np.median(values)))


def _relative(names: Array, everything: Array) -> Averages:
    def ratio(part: np.floating, whole: np.floating) -> float | None:
        return float(part / whole) if whole > 1e-9 else None

    return Averages(
        ratio(np.mean(names), np.mean(everything)), ratio(np.median(names), np.median(everything))
    )


def _halving(values: Array) -> Threshold:
    """The threshold that comes nearest to leaving half of the values above it."""
    candidates, counts = np.unique(values, return_counts=True)
    above = len(values) - np.cumsum(counts)
    best = np.abs(above - len(values) / 2).argmin()
    return Threshold(float(candidates[best]), int(above[best]))


def _pair(
    first: str, second: str, values: dict[str, Array], thresholds: dict[str, Threshold]
) -> Pair:
    one, other = (values[name] > thresholds[name].value for name in (first, second))
    varied = np.ptp(values[first]) > 1e-9 and np.ptp(values[second]) > 1e-9
    return Pair(
        first,
        second,
        above_both=int(np.count_nonzero(one & other)),
        expected_if_independent=float(one.sum() * other.mean()),
        correlation=float(np.corrcoef(values[first], values[second])[0, 1]) if varied else None,
    )
