from collections import Counter
from dataclasses import replace as replace_fields
from itertools import product

import numpy as np
import pytest
from msgspec.structs import replace

from identifinder import Document, Entity
from identifinder.decoding.lattice import CLOSE, CONTINUE, OPEN
from identifinder.decoding.model import search_batch
from identifinder.kernels.tables import distinct, mix_all
from identifinder.labelled.corpus import build_corpus
from identifinder.presets.full.features import separable
from identifinder.presets.full.fitting import storing
from identifinder.presets.full.fitting.base import added
from identifinder.presets.full.fitting.examples import problem_of
from identifinder.presets.full.fitting.likelihood import Settings, fit_sentences, new_scratch
from identifinder.presets.full.fitting.optimiser import Rates, new_optimiser
from identifinder.presets.full.model import FullModel
from tests.made_up import labelled_documents

SHORT = Document(
    "Suvi left Dunsk now", [Entity(0, 4, "PER", "Suvi"), Entity(10, 15, "LOC", "Dunsk")]
)
PLAIN = Settings(dropout=0, wrong_margin=0.0, missed_margin=0.0, rest=0)
STILL = Rates(*[0.0] * 6, damping=1.0)


class Problem:
    """Random weights for a corpus whose sentence 0 is the first document."""

    def __init__(self, model, document, on_a_base=True):
        self.model = model
        self.corpus = build_corpus(
            [document, *labelled_documents(20), document], ["LOC", "PER", "ORG"]
        )
        self.base = replace_fields(model, second_pass=0.0) if on_a_base else None
        self.problem = problem_of(self.corpus, model.background, self.base)
        self.examples = self.problem.examples
        sizes = self.examples.input_bounds[-1], self.examples.opinions.shape[2]
        self.optimiser = new_optimiser(self.problem.rows.size, *sizes, 4)
        self.weights, random = self.optimiser.weights, np.random.default_rng(0)
        for table in self.weights:
            table[..., :4] += np.round(random.normal(0, 0.05, table[..., :4].shape) * 256) / 256
        self.scratch = new_scratch(self.examples, self.weights)

    def step(self, rates):
        visit = np.zeros((1, 2), np.int32)
        fit_sentences(self.examples, visit, 0, PLAIN, rates, self.optimiser, self.scratch)
        return self.scratch.lattice.emissions[:4].astype(float)

    def loss(self, is_gold):
        """Minus the log probability of the labels, by listing every path."""
        emissions, everything, gold = self.step(STILL), 0.0, 0.0
        for classes, cuts in product(product(range(4), repeat=4), product([True, False], repeat=3)):
            opens, score = (True, *cuts, True), 0.0
            for token, name_class in enumerate(classes):
                score += emissions[token, OPEN if opens[token] else CONTINUE, name_class]
                score += emissions[token, CLOSE, name_class] * opens[token + 1]
                if token and opens[token]:
                    score += self.weights.switches[classes[token - 1], name_class]
                elif token and name_class != classes[token - 1]:
                    score = -np.inf
            everything += np.exp(score)
            gold += np.exp(score) * is_gold(classes, cuts)
        return np.log(everything / gold)


@pytest.mark.parametrize(
    ("document", "is_gold"),
    [
        (SHORT, lambda classes, cuts: classes == (2, 0, 1, 0)),
        (
            replace(SHORT, classes=frozenset({"PER", "LOC"})),
            lambda classes, cuts: classes[::2] == (2, 1) and {*classes[1::2]} <= {0, 3},
        ),
        (
            replace(SHORT, unlabelled_spans=[(16, 19)]),
            lambda classes, cuts: classes[:3] == (2, 0, 1) and cuts[2],
        ),
    ],
)
def test_a_step_follows_the_gradient_of_the_likelihood(full_tagger, document, is_gold):
    problem = Problem(full_tagger._contents.model, document)
    before = [table.copy() for table in problem.weights]
    # With so much damping, AdaGrad is gradient descent at a rate of 0.01.
    problem.step(Rates(*[100.0] * 6, damping=1e8))
    with np.errstate(invalid="ignore"):
        changes = [
            np.nan_to_num(new - old) for new, old in zip(problem.weights, before, strict=True)
        ]
    for table, old in zip(problem.weights, before, strict=True):
        table[:] = old
    # Vector weights also take a step shared by all casings, which is all that the caseless got.
    changes[1] -= changes[1][2].copy()
    for table, change in zip(problem.weights, changes, strict=True):
        closing = change.ndim > 2
        sizes = np.abs(change[..., CLOSE, :] if closing else change)
        *place, lane = np.unravel_index(sizes.argmax(), sizes.shape)
        index = (*place, CLOSE, lane) if closing else (*place, lane)
        losses = []
        for shift in 0.01, -0.02:
            table[index] += shift
            losses.append(problem.loss(is_gold))
        table[index] += 0.01
        assert abs(change[index]) > 1e-3
        assert change[index] == pytest.approx(-0.01 * (losses[0] - losses[1]) / 0.02, rel=0.02)


@pytest.mark.parametrize("on_a_base", [False, True])
def test_the_stored_model_scores_as_the_fitted_weights_did(full_tagger, monkeypatch, on_a_base):
    monkeypatch.setattr(storing, "_WEAKEST", 0)
    monkeypatch.setattr("identifinder.presets.full.weights._GRAIN", 1)
    model = full_tagger._contents.model
    problem = Problem(model, SHORT, on_a_base)
    corpus = problem.corpus
    other_folds = corpus.folds[corpus.sentence_ids] != corpus.folds[0]
    weights = storing.stored(problem.problem, problem.weights, other_folds)
    if on_a_base:
        weights = added(weights, model.weights, problem.weights.opinions)
    stored = FullModel(weights, model.background)
    emissions = search_batch(stored, corpus.tokens, record=True).record[:4]
    np.testing.assert_allclose(emissions, problem.step(STILL), atol=0.05)


def test_separable_terms_add_up_to_the_interpolated_bigram():
    corpus = build_corpus(labelled_documents(30), ["LOC", "PER", "ORG"])
    words = corpus.word_ids
    bigrams, _ = distinct(mix_all(mix_all(corpus.tokens.keys, 0), np.roll(words, 1)))
    terms = separable.SeparableHmm(corpus, words, bigrams).terms(np.ones(len(words), bool))
    for name_class in range(4):
        inside = np.flatnonzero(corpus.classes == name_class)
        unigrams = Counter(words[inside])
        pairs = Counter((words[t], None if corpus.closes[t] else words[t + 1]) for t in inside)
        for token in np.flatnonzero(~corpus.opens)[:150]:
            before, word = words[token - 1], words[token]
            background = ((words == word).sum() + 0.5) / len(words)
            unigram = (unigrams[word] + len(unigrams) * background) / (len(inside) + len(unigrams))
            outcomes = [after for first, after in pairs if first == before]
            expected = unigram
            if set(outcomes) - {None}:
                weight = unigrams[before] / (unigrams[before] + len(outcomes))
                expected = weight * pairs[before, word] / unigrams[before] + (1 - weight) * unigram
            found = (
                terms.words[terms.word_rows[word], separable.LATER_WORD]
                + terms.words[terms.word_rows[before], separable.BACK_OFF]
                + terms.bigrams[terms.bigram_rows[bigrams[token]]]
            )
            assert found[name_class] == pytest.approx(np.log(expected / background), abs=1e-4)
