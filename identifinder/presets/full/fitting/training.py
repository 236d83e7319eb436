"""Training the preset ``full``: passes over the data, and the choices made on held-out text."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from identifinder.decoding.model import longest_document
from identifinder.labelled.corpus import Corpus
from identifinder.labelled.held_out import Assessment, assess
from identifinder.lexicon.contents import MAX_PHRASE_LIST
from identifinder.presets.full.features import collection
from identifinder.presets.full.features.knowledge import index_lexicon
from identifinder.presets.full.features.word_features import Knowledge
from identifinder.presets.full.fitting import base as improving
from identifinder.presets.full.fitting.examples import Layout
from identifinder.presets.full.fitting.likelihood import Settings, fit_sentences, new_scratch
from identifinder.presets.full.fitting.optimiser import Rates, new_optimiser
from identifinder.presets.full.model import FullModel
from identifinder.presets.task import Task, Trained
from identifinder.support.arrays import Array, Mask
from identifinder.support.progress import track

# The rates fall in at least so many steps a pass. Ctrl-C is heard between them.
_LEAST_STEPS = 4
_TOKENS_A_STEP = 100_000
_BIASES = (-3.0, -1.5, 0.0, 1.5, 3.0)


class Recipe(NamedTuple):
    """Chosen on the dev splits of six corpora, and the same for all data."""

    settings: Settings = Settings()
    rates: Rates = Rates()
    # Before the held-out part has been measured, and after it has joined the rest.
    passes: tuple[int, int] = (2, 3)
    # The rates, as shares of ``rates``, when each of those stages starts, and when either ends.
    schedule: tuple[float, float, float] = (1.0, 0.8, 0.02)
    # A smaller corpus gets more passes.
    usual_tokens: int = 220_000
    most_repeats: float = 6.0
    caseless_share: float = 0.2
    first_term_weight: float = 0.1
    # The held-out F1 that a bias must gain, for each unit squared: less is usually chance.
    bias_cost: float = 0.005
    without: Collection[str] = ()


RECIPE = Recipe()
# A new class must first undo the base's strong view that no name starts or ends where it does.
_ON_A_BASE = Recipe(rates=Rates(vectors=0.025, switches=1.2), bias_cost=0.03)
_FOR_NEW_CLASSES = _ON_A_BASE._replace(
    settings=Settings(dropout=7, wrong_margin=6.0, missed_margin=10.0),
    rates=_ON_A_BASE.rates._replace(rows=0.1, terms=0.05),
)
# AdaGrad starts a base's own classes with these sums, as if it had seen their data. From zero,
# the chance mix of names in a few documents would undo much of what the base knows.
_EARLIER_SQUARES = {"rows": 3e2, "vectors": 3e4, "terms": 1e7, "switches": 1e6}


class _Fit:
    """Weights on their way to fitting some examples."""

    def __init__(self, layout: Layout, class_count: int, recipe: Recipe, seed: int) -> None:
        self._examples, self._recipe = layout.examples, recipe
        self._random = np.random.default_rng(seed)
        inputs = int(self._examples.input_bounds[-1])
        self._optimiser = new_optimiser(layout.row_count, inputs, class_count)
        self.weights = self._optimiser.weights
        self._scratch = new_scratch(self._examples, self.weights)

    def restrain(self, classes: Array, earlier: Mapping[str, float]) -> None:
        """Shorten the steps of these classes by sums of squares. Infinite ones hold them still."""
        squares = self._optimiser.squares
        squares.rows[..., classes] = earlier["rows"]
        squares.vectors[..., classes] = earlier["vectors"]
        squares.terms[:, classes], self.weights.terms[:, classes] = earlier["terms"], 0
        squares.switches[np.ix_(classes, classes)] = earlier["switches"]

    def run(self, sentences: Array, stage: int, description: str) -> None:
        recipe, tokens = self._recipe, len(self._examples.classes)
        repeats = np.clip(np.sqrt(recipe.usual_tokens / tokens), 1, recipe.most_repeats)
        passes = round(recipe.passes[stage] * repeats)
        order = np.concatenate([self._random.permutation(sentences) for _ in range(passes)])
        views = self._random.random(len(order)) < recipe.caseless_share
        visits = np.column_stack([views, order]).astype(np.int32)
        steps = np.array_split(visits, passes * max(_LEAST_STEPS, tokens // _TOKENS_A_STEP))
        shares = np.linspace(recipe.schedule[stage], recipe.schedule[-1], len(steps)).tolist()
        for step, share in track(zip(steps, shares, strict=True), description, "steps", len(steps)):
            rates = Rates(*(rate * share for rate in recipe.rates))._replace(
                damping=recipe.rates.damping
            )
            seed = int(self._random.integers(1 << 62))
            fit_sentences(
                self._examples, step, seed, recipe.settings, rates, self._optimiser, self._scratch
            )


def train(task: Task) -> Trained:
    corpus, held, held_out, seed, lexicon, unlabelled, gazetteers, base = task
    recipe, old_classes = RECIPE, base.class_count if base else 0
    statistics = collection.training_statistics(corpus.tokens, unlabelled)
    buckets = collection.collection_buckets(statistics)
    if base:
        recipe = _FOR_NEW_CLASSES if improving.mostly_new(corpus, old_classes) else _ON_A_BASE
        larger, smaller = sorted(
            (base.knowledge.buckets, buckets), key=lambda each: -len(each.keys)
        )
        buckets = collection.merged_buckets(larger, smaller)
        lexicon, index, lists = (
            base.lexicon,
            base.knowledge.lexicon,
            (base.phrases, base.list_count),
        )
    else:
        index, lists = (
            index_lexicon(lexicon),
            (collection.lexicon_phrases(lexicon), MAX_PHRASE_LIST),
        )
    knowledge = Knowledge(index, buckets)
    phrases, list_count = collection.with_gazetteers(*lists, gazetteers)
    names = (*(base.gazetteers if base else ()), *gazetteers)
    known = (lexicon, knowledge, phrases, list_count, names)

    if base:
        base = improving.widened(FullModel(base.weights, *known), corpus.class_count)
        layout = Layout(corpus, knowledge, phrases, list_count, base.weights)
        layout.examples = layout.examples._replace(base=improving.base_scores(base, corpus.tokens))
    else:
        layout = Layout(corpus, knowledge, phrases, list_count, without=recipe.without)
    fit = _Fit(layout, corpus.class_count, recipe, seed)
    fit.weights.terms[:, : corpus.class_count] = recipe.first_term_weight * (
        "hmm" not in recipe.without
    )
    if base:
        fit.weights.switches[:] += base.weights.switches
        fit.restrain(np.arange(old_classes), _EARLIER_SQUARES)
        fit.restrain(improving.untaught_classes(corpus), dict.fromkeys(_EARLIER_SQUARES, np.inf))

    def model(sentences: Mask) -> FullModel:
        weights = layout.stored(fit.weights, sentences[corpus.sentence_ids])
        return FullModel(improving.added(base.weights, weights) if base else weights, *known)

    fit.run(np.flatnonzero(~held), 0, "Fitting")
    bias, assessment = 0.0, None
    if held_out and held.any():
        bias, assessment = _choose_bias(model(~held), held_out, recipe.bias_cost)
    fit.run(np.append(np.arange(len(held)), np.flatnonzero(held)), 1, "Fitting everything")
    result = model(np.ones_like(held))
    if held_out and not held.any():
        bias, assessment = _choose_bias(result, held_out, recipe.bias_cost)
    return Trained(result, assessment, bias)


def _choose_bias(model: FullModel, held_out: Corpus, cost: float) -> tuple[float, Assessment]:
    """F1 is jagged in the bias, so the peak is that of a parabola through a few trials."""
    decoder = model.decoder(longest_document(held_out.tokens))
    scores = [assess(model, held_out, bias=bias, decoder=decoder).f1 for bias in _BIASES]
    candidates = np.linspace(_BIASES[0], _BIASES[-1], 61)
    smooth = np.polyval(np.polyfit(_BIASES, scores, 2), candidates)
    bias = round(float(candidates[np.argmax(smooth - cost * candidates**2)]), 2)
    return bias, assess(model, held_out, bias=bias, decoder=decoder)
