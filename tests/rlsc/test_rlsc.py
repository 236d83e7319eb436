from dataclasses import replace

import numpy as np
import pytest

from identifinder import Document, Entity
from identifinder.rlsc.corpus import prepare
from identifinder.rlsc.features import SETTINGS, base_features, orthography, score_features
from identifinder.rlsc.pos import parts_of_speech
from identifinder.rlsc.rlsc import Equations, Solver
from identifinder.rlsc.settings import cross_validate, decode
from tests.rlsc.samples import threads


@pytest.fixture(scope="module")
def corpus():
    return prepare(threads(), None, seed=0)


@pytest.fixture(scope="module")
def results(corpus):
    return cross_validate(corpus, parts_of_speech(corpus))


@pytest.mark.parametrize("pos", ["auto", "none"])
@pytest.mark.parametrize("columns", [[], [2], [0, 1, 3, 4, 7]])
def test_the_solver_is_plain_ridge_regression(corpus, pos, columns):
    base = base_features(corpus, parts_of_speech(corpus, pos).tags)
    extra = score_features(corpus, corpus.scores(warn=False))
    targets = np.eye(3)[corpus.classes]
    first, second = (
        Equations.of(base[rows], extra[rows], targets[rows])
        for rows in (corpus.in_fold(0), ~corpus.in_fold(0))
    )
    outputs = Solver(first + second, 3.0).weights(columns).predict(base, extra)
    features = np.hstack([base.toarray(), extra[:, columns]])
    gram = features.T @ features + 3 * np.eye(features.shape[1])
    expected = features @ np.linalg.solve(gram, features.T @ targets)
    np.testing.assert_allclose(outputs, expected, atol=1e-8)


def test_orthography():
    names = ("initCap", "allCaps", "capPeriod", "lowerCase", "noAlpha", "alphaNumeric")
    expected = {
        "Émile": {"initCap"},
        "BBN": {"initCap", "allCaps"},
        "M.": {"initCap", "allCaps", "capPeriod"},
        "can": {"lowerCase"},
        "1,000": {"noAlpha"},
        "mp3": {"lowerCase", "alphaNumeric"},
    }
    for word, flags in expected.items():
        assert {name for name, on in zip(names, orthography(word), strict=True) if on} == flags


def test_features_see_neighbours_only_within_the_sentence(corpus):
    tags = parts_of_speech(corpus).tags
    before = base_features(corpus, tags).toarray()
    assert (before[:, 25:].sum(axis=1) == 5).all()
    for token, reached in ((3, [2, 3, 4]), (6, [5, 6]), (7, [7, 8])):
        changed = [*tags[:token], "V" if tags[token] == "N" else "N", *tags[token + 1 :]]
        differs = (base_features(corpus, changed).toarray() != before).any(axis=1)
        assert np.flatnonzero(differs).tolist() == reached


def test_burstiness_finds_names_that_rarity_and_spelling_cannot(results):
    f1 = {name: np.mean([fold.f1_breakeven for fold in folds]) for name, folds in results.items()}
    assert list(f1) == list(SETTINGS)
    assert f1["Baseline"] < 0.4 < f1["IDF"] < 0.9
    assert f1["RIDF"] == f1["IDF*Mixture"] == 1


def test_a_folds_own_labels_do_not_choose_its_regulariser(corpus, results):
    scrambled = corpus.classes.copy()
    rows = corpus.in_fold(0)
    scrambled[rows] = np.random.default_rng(0).permutation(scrambled[rows])
    other = cross_validate(replace(corpus, classes=scrambled), parts_of_speech(corpus))
    for name in SETTINGS:
        assert other[name][0].regulariser == results[name][0].regulariser
        # The entities of the documents are untouched, so the same predictions score the same.
        assert other[name][0].entity_f1 == results[name][0].entity_f1
    assert other["RIDF"][0].f1_breakeven < 0.5


def test_runs_of_name_tokens_become_entities_within_sentences():
    document = Document.from_tokens([["a", "b", "c", "d"], ["e", "f"]])
    document.entities = [Entity(0, 1, "X", "a"), Entity(2, 3, "Y", "b")]
    outputs = np.array([[0.6, 0.1], [0.0, 0.9], [0.1, 0.1], [0.3, 0.2], [0.5, 0], [0, 0]])
    (decoded,) = decode(prepare([document] * 6, None, seed=0), 0, outputs, 0.5)
    assert [(e.text, e.label) for e in decoded.entities] == [("a b", "Y"), ("d", "X"), ("e", "X")]
