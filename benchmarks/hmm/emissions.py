"""Where informativeness separates names from other words, and the ways to emit it, on dev data.

Every way is tried at weight 1, by adding its scores to the lattice of ``classic``.
"""

import argparse
from functools import partial
from statistics import mean

import numpy as np
from scipy.stats import mannwhitneyu

from benchmarks import corpora
from benchmarks.hmm.samples import SAMPLES, SMALL, as_corpora, sample
from benchmarks.markdown import print_table
from identifinder.decoding.lattice import Lattice
from identifinder.decoding.model import Decoder
from identifinder.decoding.search import Search, decode_sentence
from identifinder.informativeness import Scores, Statistics
from identifinder.informativeness.buckets import BUCKET_COUNT
from identifinder.informativeness.collection import inferred_bounds
from identifinder.kernels.jit import kernel
from identifinder.kernels.tables import find_all, table_of
from identifinder.labelled.corpus import Corpus
from identifinder.labelled.held_out import assess
from identifinder.lexicon import load_lexicon
from identifinder.presets.classic.counts import FEATURE_COUNT, features_in_place, new_to_other_half
from identifinder.presets.classic.model import train_classic
from identifinder.presets.informative.counts import log_ratios, token_buckets
from identifinder.presets.informative.sources import (
    ADAPTED,
    LEXICON,
    TRAINING,
    corpus_buckets,
    lexicon_buckets,
)
from identifinder.support.arrays import Array
from identifinder.text.scanner import Tokens
from identifinder.text.vocabulary import describe
from identifinder.text.words import FIRST_WORD, INIT_CAP, LOWER_CASE

CORPORA = ("uner-en-ewt", "wnut17", "ncbi-disease", "mit-restaurant", "stackoverflow-ner")
MEASURES = ("idf", "ridf", "mixture", "idf_mixture")
WAYS = {
    "Lexicon, every word, given the class alone": ([LEXICON], {"every": True, "feature": False}),
    "Lexicon, every word": ([LEXICON], {"every": True}),
    "Lexicon, given the class alone": ([LEXICON], {"feature": False}),
    "Lexicon, given only name or not": ([LEXICON], {"states": False}),
    "Lexicon": ([LEXICON], {}),
    "Training text": ([TRAINING], {}),
    "Tagged text": ([ADAPTED], {}),
    "Lexicon and training text": ([LEXICON, TRAINING], {}),
    "All three": ([LEXICON, TRAINING, ADAPTED], {}),
}


@kernel
def _decode(lattice: Lattice, tokens: Tokens, search: Search) -> int:
    count = 0
    for sentence in range(len(tokens.sentence_bounds) - 1):
        first = tokens.sentence_bounds[sentence]
        for token in range(tokens.sentence_bounds[sentence + 1] - first):
            for place in np.ndindex(lattice.emissions.shape[1:]):
                search.lattice.emissions[token][place] = lattice.emissions[first + token][place]
            for place in np.ndindex(lattice.switches.shape[1:]):
                search.lattice.switches[token][place] = lattice.switches[first + token][place]
        count = decode_sentence(search, tokens, 0, sentence, count)
    return count


class Study:
    def __init__(self, train: Corpus, dev: Corpus, lexicon: str) -> None:
        self.train, self.dev, self.model = train, dev, train_classic(train)
        parts, self.known, _ = self.model.explain(dev.tokens)
        self.lattice = Lattice(*map(sum, zip(*parts.values(), strict=True)))
        outside = {LEXICON: lexicon_buckets(load_lexicon(lexicon))}
        self.counted = token_buckets(train, outside)
        own = {TRAINING: corpus_buckets(train, TRAINING), ADAPTED: corpus_buckets(dev, ADAPTED)}
        self.met = {source: words.of_tokens(dev) for source, words in (outside | own).items()}
        self.classic = assess(self.model, dev).f1

    def gain(self, sources: list[int], **way: bool) -> float:
        emissions = self.lattice.emissions.copy()
        emissions[:, :2, : self.dev.class_count] += sum(map(partial(self._emit, **way), sources))
        decoder = Decoder(_decode, self.lattice._replace(emissions=emissions), len(emissions))
        return 100 * (assess(self.model, self.dev, decoder=decoder).f1 - self.classic)

    def _emit(
        self, source: int, every: bool = False, feature: bool = True, states: bool = True
    ) -> Array:
        train = self.train
        classes = train.classes if states else np.minimum(train.classes, 1)
        moves = (~train.opens & (classes > 0) & states).astype(int)
        events = np.stack([features(train) * feature, self.counted[source], moves, classes])
        counts = np.zeros((FEATURE_COUNT, BUCKET_COUNT, 1 + states, classes.max() + 1))
        np.add.at(counts, tuple(events[:, every | new_to_other_half(train)]), 1)
        scores = log_ratios(counts)[features(self.dev) * feature, self.met[source]]
        scores = scores[..., np.minimum(range(train.class_count), classes.max())]
        return scores * (every | ~self.known)[:, None, None]

    def separation(self) -> list[list[str]]:
        """The area under the ROC curve of each score of the dev text, in each group of tokens."""
        dev, placed = self.dev, features(self.dev)
        scores = scores_of(dev)
        keys = describe(scores.words).folded_keys
        rows = find_all(table_of(keys), dev.words.folded_keys)[dev.word_ids]
        groups = {
            "all": np.ones(len(rows), bool),
            "unknown": ~self.known,
            "unknown, capitalised": ~self.known & np.isin(placed, (INIT_CAP, FIRST_WORD)),
            "unknown, lower case": ~self.known & (placed == LOWER_CASE),
        }
        return [
            [name, f"{group.sum():,}", f"{100 * np.mean(dev.classes[group] > 0):.0f}%"]
            + [area(scores.column(m)[rows[group]], dev.classes[group] > 0) for m in MEASURES]
            for name, group in groups.items()
        ]


def features(corpus: Corpus) -> Array:
    return features_in_place(corpus.words.features[corpus.word_ids], corpus.tokens)


def scores_of(corpus: Corpus) -> Scores:
    return Statistics().add_tokens(corpus.tokens, inferred_bounds(corpus.tokens)).scores(warn=False)


def area(values: Array, named: Array) -> str:
    wins = mannwhitneyu(values[named], values[~named]).statistic
    return f"{wins / named.sum() / (~named).sum():.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lexicon", default="en")
    lexicon = parser.parse_args().lexicon
    columns, separations = {}, []
    for name in CORPORA:
        train, dev = corpora.load(name, "train"), corpora.load(name, "dev")
        studies = {name: [Study(*as_corpora(train, dev), lexicon)]}
        if name in ("uner-en-ewt", "stackoverflow-ner"):
            separations += [
                [f"{name}: {row[0]}", *row[1:]] for row in studies[name][0].separation()
            ]
        if name == "uner-en-ewt":
            samples = (sample(train, SMALL, seed) for seed in range(SAMPLES))
            studies[f"{SMALL:,} of it"] = [Study(*as_corpora(s, dev), lexicon) for s in samples]
        for title, group in studies.items():
            gains = ([s.gain(sources, **way) for s in group] for sources, way in WAYS.values())
            columns[title] = [f"{mean(values):+.1f}" for values in gains]
    print_table(
        "Area under the ROC curve:", ["Dev tokens", "Count", "Names", *MEASURES], separations
    )
    print_table("Gain in dev F1:", ["Emitted", *columns], zip(WAYS, *columns.values(), strict=True))


if __name__ == "__main__":
    main()
