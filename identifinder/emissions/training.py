"""Training the preset ``full``: passes over the data, and the choices made on held-out text."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from identifinder.arrays import Mask, aligned_zeros
from identifinder.corpus import Corpus
from identifinder.decoding.lattice import MOVES, Lattice, empty_lattice, legal_switches
from identifinder.decoding.model import longest_document
from identifinder.decoding.posteriors import empty_sums
from identifinder.document import Document
from identifinder.emissions import collection, fitting
from identifinder.emissions.examples import Layout
from identifinder.emissions.fitting import Examples, Optimiser, Scratch, Settings, Weights
from identifinder.emissions.full import FullModel
from identifinder.emissions.knowledge import index_lexicon
from identifinder.emissions.vectors import CASINGS
from identifinder.emissions.word_features import Knowledge
from identifinder.held_out import Assessment, assess
from identifinder.hmm.separable import TERMS
from identifinder.lanes import padded
from identifinder.lexicon import Lexicon
from identifinder.progress import track

# Between calls of the kernel, so that Ctrl-C is heard.
_SENTENCES_A_CALL = 5000


@dataclass(frozen=True)
class Recipe:
    settings: Settings = field(default_factory=Settings)
    passes: int = 6
    final_passes: int = 2
    caseless_share: float = 0.15
    first_term_weight: float = 0.1
    decay: float = 0.0
    biases: tuple[float, ...] = (0.0,)
    without: Collection[str] = ()


class Fit:
    """Weights on their way to fitting some examples."""

    def __init__(self, layout: Layout, class_count: int, recipe: Recipe, seed: int) -> None:
        self._examples, self._recipe = layout.examples, recipe
        self._random = np.random.default_rng(seed)
        self.weights = _first_weights(layout, class_count, recipe)
        self._optimiser = _optimiser(self._examples, self.weights)
        self._scratch = _scratch(self._examples, self.weights)

    def run(self, sentences, passes: int, description: str, start=1.0) -> None:
        recipe = self._recipe
        for number in track(range(passes), description, "passes"):
            order = self._random.permutation(sentences)
            views = self._random.random(len(order)) < recipe.caseless_share
            steps = np.column_stack([views, order]).astype(np.int32)
            parts = np.array_split(steps, max(4, len(steps) // _SENTENCES_A_CALL))
            for index, part in enumerate(parts):
                seed = int(self._random.integers(1 << 62))
                scale = start * (1 - recipe.decay * (number + index / len(parts)) / passes)
                s = recipe.settings
                settings = s._replace(
                    rate=s.rate * scale,
                    vector_rate=s.vector_rate * scale,
                    term_rate=s.term_rate * scale,
                )
                fitting.fit_sentences(
                    self._examples,
                    part,
                    seed,
                    settings,
                    self.weights,
                    self._optimiser,
                    self._scratch,
                )


def train_full(
    corpus: Corpus,
    held: Mask,
    held_out: Corpus | None,
    *,
    lexicon: Lexicon | None,
    unlabelled: Iterable[str | Document],
    gazetteers: Mapping[str, Sequence[str]],
    base: object,
    seed: int,
    recipe: Recipe = Recipe(),
) -> tuple[FullModel, float, Assessment | None]:
    buckets = collection.collection_buckets(
        collection.training_statistics(corpus.tokens, unlabelled)
    )
    knowledge = Knowledge(index_lexicon(lexicon), buckets)
    phrases, list_count = collection.with_gazetteers(
        *collection.lexicon_phrases(lexicon), gazetteers
    )
    layout = Layout(corpus, knowledge, phrases, list_count, without=recipe.without)
    fit = Fit(layout, corpus.class_count, recipe, seed)

    def model(sentences: Mask) -> FullModel:
        weights = layout.stored(fit.weights, sentences[corpus.sentence_ids])
        return FullModel(weights, lexicon, knowledge, phrases, list_count, tuple(gazetteers))

    fit.run(np.flatnonzero(~held), recipe.passes, "Fitting")
    result, bias, assessment = model(~held), 0.0, None
    if held_out:
        decoder = result.decoder(longest_document(held_out.tokens))
        tried = {
            bias: assess(result, held_out, bias=bias, decoder=decoder) for bias in recipe.biases
        }
        bias = max(tried, key=lambda bias: tried[bias].f1)
        assessment = tried[bias]
    if held.any():
        sentences = np.append(np.arange(len(held)), np.flatnonzero(held))
        fit.run(sentences, recipe.final_passes, "Fitting the held-out part too")
        result = model(np.ones_like(held))
    return result, bias, assessment


def _first_weights(layout: Layout, class_count: int, recipe: Recipe) -> Weights:
    row = (len(MOVES), padded(class_count))
    terms = np.zeros((len(TERMS), row[1]), np.float32)
    terms[:, :class_count] = 0 if "hmm" in recipe.without else recipe.first_term_weight
    return Weights(
        aligned_zeros((layout.row_count, *row), np.float32),
        aligned_zeros((CASINGS, int(layout.examples.input_bounds[-1]), *row), np.float32),
        terms,
        legal_switches(class_count),
    )


def _optimiser(examples: Examples, weights: Weights) -> Optimiser:
    steps = (fitting.STEPS, weights.rows.shape[2])
    return Optimiser(
        aligned_zeros((len(weights.rows), *steps), np.float32),
        aligned_zeros((CASINGS + 1, weights.vectors.shape[1], *steps), np.float32),
        np.zeros_like(weights.terms),
        np.zeros_like(weights.switches),
        aligned_zeros(weights.vectors.shape, np.float32),
        np.zeros_like(weights.terms),
        np.zeros_like(weights.switches),
        np.zeros(len(examples.classes), np.int32),
        np.ones((2, len(examples.unannotated)), np.float32),
    )


def _scratch(examples: Examples, weights: Weights) -> Scratch:
    longest = int(np.diff(examples.sentence_bounds).max())
    emissions = empty_lattice(longest, len(weights.switches), per_token=False).emissions
    lattice = Lattice(emissions, weights.switches[None])
    most_rows = 2 + examples.word_rows.shape[1] + examples.context_rows.shape[2]
    return Scratch(
        lattice,
        lattice._replace(emissions=np.zeros_like(emissions)),
        empty_sums(lattice),
        np.zeros_like(emissions),
        np.zeros((longest, most_rows + 1), np.int32),
        np.zeros((longest, examples.vectors.shape[1]), np.float32),
    )
