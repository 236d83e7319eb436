"""The ``informative`` preset: counting it, and choosing its weights on held-out text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from identifinder.decoding.model import longest_document
from identifinder.document import Document
from identifinder.informativeness import collect
from identifinder.labelled.corpus import FOLDS, Corpus
from identifinder.labelled.held_out import Assessment, assess
from identifinder.lexicon import Lexicon
from identifinder.presets.classic.model import train_classic, without_hidden_names
from identifinder.presets.informative.counts import count_ratios
from identifinder.presets.informative.model import InformativeModel
from identifinder.presets.informative.sources import (
    ADAPTED,
    LEXICON,
    NO_BUCKETS,
    SOURCES,
    TRAINING,
    UNLABELLED,
    WordBuckets,
    corpus_buckets,
    lexicon_buckets,
    scored_buckets,
)
from identifinder.presets.task import Task, Trained
from identifinder.support.arrays import Scores
from identifinder.support.progress import announce, track

WEIGHTS = (0.0, 0.25, 0.5, 0.75, 1.0, 1.5)
# For data too small to hold any out.
USUAL_WEIGHT = 0.5
# [source] the points of F1 that a weight of 1 must earn; the cost grows with its square. Held-out
# text is like the training text, so it overrates weights, and most of all the tagged text's.
_COSTS = (0.1, 0.1, 0.1, 1.0)
# Until the held-out text has this much of either, more folds are held out in turn.
_ENOUGH_NAMES = 3000
_ENOUGH_TOKENS = 100_000


class Trial(NamedTuple):
    """An adapted model, and text that it was not trained on."""

    model: InformativeModel
    corpus: Corpus

    def assess(self, weights: Scores) -> Assessment:
        decoder = self.model.decoder(longest_document(self.corpus.tokens), weights)
        return assess(self.model, self.corpus, decoder=decoder)


def train(task: Task) -> Trained:
    return Trained(
        *train_informative(task.corpus, task.kept(), task.held_out, task.unlabelled, task.lexicon)
    )


def train_informative(
    corpus: Corpus,
    training: Corpus,
    held_out: Corpus | None,
    unlabelled: Iterable[str | Document],
    lexicon: Lexicon | None,
) -> tuple[InformativeModel, Assessment | None]:
    """Count ``corpus``, with the weights that suit ``held_out`` when ``training`` is counted.

    The assessment is of those weights there, without adapting.
    """
    outside = {LEXICON: lexicon_buckets(lexicon), UNLABELLED: _unlabelled_buckets(unlabelled)}
    model = count_informative(corpus, outside)
    if held_out is None:
        return model, None
    trials = list(_trials(model, training is corpus, training, held_out, outside))
    weights = choose_weights(trials, [s for s, words in model.sources.items() if len(words.keys)])
    model = replace(model, weights=weights)
    chosen = (f"{name} {value}" for name, value in model.summary().items() if "weight" in name)
    announce(f"Informativeness: {', '.join(chosen)}.")
    return model, trials[0].assess(weights * (np.arange(len(SOURCES)) != ADAPTED))


def count_informative(corpus: Corpus, outside: Mapping[int, WordBuckets]) -> InformativeModel:
    corpus = without_hidden_names(corpus)
    sources = {TRAINING: corpus_buckets(corpus, TRAINING), **outside, ADAPTED: NO_BUCKETS}
    weights = np.full(len(SOURCES), USUAL_WEIGHT, np.float32)
    return InformativeModel(train_classic(corpus), sources, count_ratios(corpus, outside), weights)


def _unlabelled_buckets(texts: Iterable[str | Document]) -> WordBuckets:
    rest = iter(texts)
    if head := list(islice(rest, 1)):
        return scored_buckets(collect(chain(head, rest), split_tokens=True).scores(), UNLABELLED)
    return NO_BUCKETS


def _trials(
    whole: InformativeModel,
    is_dev: bool,
    training: Corpus,
    held_out: Corpus,
    outside: Mapping[int, WordBuckets],
) -> Iterator[Trial]:
    def trial(model: InformativeModel, corpus: Corpus, collection: WordBuckets) -> Trial:
        return Trial(replace(model, sources={**model.sources, ADAPTED: collection}), corpus)

    if is_dev:
        yield trial(whole, held_out, corpus_buckets(held_out, ADAPTED))
        return
    # A fold is too small to be a collection, so the text that it was cut from is.
    collection = whole.sources[TRAINING]
    yield trial(count_informative(training, outside), held_out, collection)
    names, size = len(held_out.names), len(held_out.classes)
    for fold in track(range(FOLDS), "Holding out", "folds"):
        held = training.folds == fold
        if names < _ENOUGH_NAMES and size < _ENOUGH_TOKENS and held.any() and not held.all():
            part = training.select(held)
            names, size = names + len(part.names), size + len(part.classes)
            yield trial(count_informative(training.select(~held), outside), part, collection)


def choose_weights(trials: Sequence[Trial], stored: Sequence[int]) -> Scores:
    """Set each stored source's weight in turn, and then, beside them, the tagged text's."""

    @cache
    def merit(weights: tuple[float, ...]) -> float:
        results = [trial.assess(np.array(weights, np.float32)) for trial in trials]
        correct = sum(int(result.correct.sum()) for result in results)
        names = sum(len(result.correct) + result.gold_count for result in results)
        return 200 * correct / max(names, 1) - float(np.dot(_COSTS, np.square(weights)))

    best = (0.0,) * len(SOURCES)
    for source in (*stored, *stored, ADAPTED):
        best = max(((*best[:source], weight, *best[source + 1 :]) for weight in WEIGHTS), key=merit)
    return np.array(best, np.float32)
