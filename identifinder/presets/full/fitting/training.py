"""Training the preset ``full``: passes over the data, and the choices made on held-out text."""

import numpy as np

from identifinder.decoding.lattice import NOT_A_NAME
from identifinder.decoding.model import longest_document
from identifinder.errors import InputError
from identifinder.labelled.corpus import Corpus
from identifinder.labelled.held_out import Assessment, assess
from identifinder.lexicon.contents import MAX_PHRASE_LIST
from identifinder.presets.full.features import collection, context
from identifinder.presets.full.features.knowledge import index_lexicon
from identifinder.presets.full.features.word_features import Knowledge
from identifinder.presets.full.fitting.base import Base, added
from identifinder.presets.full.fitting.examples import Problem, problem_of
from identifinder.presets.full.fitting.likelihood import fit_sentences, new_scratch
from identifinder.presets.full.fitting.optimiser import new_optimiser
from identifinder.presets.full.fitting.recipes import Recipe, Squares, recipe_for
from identifinder.presets.full.fitting.storing import stored
from identifinder.presets.full.model import Background, FullModel
from identifinder.presets.full.tagging import second_pass
from identifinder.presets.task import Task, Trained
from identifinder.support.arrays import Array, Mask
from identifinder.support.progress import track

# The rates fall in at least so many steps a pass. Ctrl-C is heard between them.
_LEAST_STEPS = 4
_TOKENS_A_STEP = 100_000
_BIASES = (-3.0, -1.5, 0.0, 1.5, 3.0)


def train(task: Task) -> Trained:
    background, base, held = _background(task), task.base, task.held
    hidden = base.hidden if base else 0
    corpus, held_out = task.corpus.with_unlabelled_classes(hidden), task.held_out
    recipe = recipe_for(corpus, base)
    start = _against(base.model, background) if base else None
    problem = problem_of(corpus, background, start)
    fit = _Fit(problem, corpus.class_count, recipe, task.seed)
    if base:
        fit.start_from(base, untaught=np.asarray(corpus.unannotated.all(axis=0)))

    def model(sentences: Mask) -> FullModel:
        weights = stored(problem, fit.weights, sentences[corpus.sentence_ids])
        if start:
            weights = added(weights, start.weights, fit.weights.opinions)
        return FullModel(weights, background, hidden, second_pass.STRENGTH)

    fit.run(np.flatnonzero(~held), 0, "Fitting")
    bias, assessment = 0.0, None
    if held_out and held.any():
        bias, assessment = _choose_bias(model(~held), held_out, recipe.bias_cost)
    fit.run(np.append(np.arange(len(held)), np.flatnonzero(held)), 1, "Fitting everything")
    result = model(np.ones_like(held))
    if held_out and not held.any():
        bias, assessment = _choose_bias(result, held_out, recipe.bias_cost)
    return Trained(result, assessment, bias)


def _background(task: Task) -> Background:
    statistics = collection.training_statistics(task.corpus.tokens, task.unlabelled)
    buckets = collection.collection_buckets(statistics)
    if task.base:
        lexicon, (index, earlier), phrases, list_count, lists = task.base.model.background
        # A few labelled documents say little about words. Raw text was given to say more.
        has_raw_text = statistics.total_tokens > len(task.corpus.classes)
        own_first = has_raw_text or len(buckets.keys) > len(earlier.keys)
        buckets = collection.merged_buckets(
            *((buckets, earlier) if own_first else (earlier, buckets))
        )
    else:
        lexicon, index = task.lexicon, index_lexicon(task.lexicon)
        phrases, list_count, lists = collection.lexicon_phrases(lexicon), MAX_PHRASE_LIST, ()
    phrases, list_count = collection.with_gazetteers(phrases, list_count, task.gazetteers)
    lists = (*lists, *task.gazetteers)
    return Background(lexicon, Knowledge(index, buckets), phrases, list_count, lists)


def _against(model: FullModel, background: Background) -> FullModel:
    """The base as it will be inside the new model: with no view on the new name lists."""
    rows = model.weights.context_rows
    rows = np.pad(rows, ((0, context.table_size(background.list_count) - len(rows)), *[(0, 0)] * 2))
    return FullModel(model.weights._replace(context_rows=rows), background)


class _Fit:
    """Weights on their way to fitting some examples."""

    def __init__(self, problem: Problem, class_count: int, recipe: Recipe, seed: int) -> None:
        examples = self._examples = problem.examples
        self._recipe, self._random = recipe, np.random.default_rng(seed)
        inputs, opinions = int(examples.input_bounds[-1]), examples.opinions.shape[2]
        self._optimiser = new_optimiser(problem.rows.size, inputs, opinions, class_count)
        self.weights = self._optimiser.weights
        self.weights.terms[:, :class_count] = recipe.first_term_weight
        self._scratch = new_scratch(examples, self.weights)

    def start_from(self, base: Base, untaught: Mask) -> None:
        """The data never labels the ``untaught`` classes.

        Nothing in it holds them against each other or NOT_A_NAME. So where they are still
        reported, their weights stay as they are.
        """
        self.weights.opinions[:] = base.first_opinion_weights() * self._recipe.trust
        self.weights.switches[:, : len(untaught)] += base.first_switches() * self._recipe.trust
        self._restrain(np.flatnonzero(~base.is_new), self._recipe.earlier)
        if base.chosen and untaught.any():
            still = Squares(*[np.inf] * len(Squares._fields))
            self._restrain(np.append(NOT_A_NAME, np.flatnonzero(untaught)), still)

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
            rates, seed = recipe.rates.scaled(share), int(self._random.integers(1 << 62))
            fit_sentences(
                self._examples, step, seed, recipe.settings, rates, self._optimiser, self._scratch
            )
        # Every token has a part in these, so they show a failure anywhere.
        if not np.isfinite(self.weights.terms).all():
            raise InputError("the weights cannot be fitted to this data: they grow without bound")

    def _restrain(self, classes: Array, earlier: Squares) -> None:
        squares = self._optimiser.squares
        squares.rows[..., classes] = earlier.rows
        squares.vectors[..., classes] = earlier.vectors
        squares.opinions[..., classes] = earlier.opinions
        squares.terms[:, classes], self.weights.terms[:, classes] = earlier.terms, 0
        squares.switches[np.ix_(classes, classes)] = earlier.switches


def _choose_bias(model: FullModel, held_out: Corpus, cost: float) -> tuple[float, Assessment]:
    """F1 is jagged in the bias, so the peak is that of a parabola through a few trials."""
    decoder = model.decoder(longest_document(held_out.tokens))
    scores = [assess(model, held_out, bias=bias, decoder=decoder).f1 for bias in _BIASES]
    candidates = np.linspace(_BIASES[0], _BIASES[-1], 61)
    smooth = np.polyval(np.polyfit(_BIASES, scores, 2), candidates)
    bias = round(float(candidates[np.argmax(smooth - cost * candidates**2)]), 2)
    return bias, assess(model, held_out, bias=bias, decoder=decoder)
