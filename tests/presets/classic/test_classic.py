import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import identifinder
from benchmarks.corpora import load
from identifinder import ModelError
from identifinder.decoding.lattice import CLOSE, CONTINUE, OPEN
from identifinder.decoding.model import search_batch
from identifinder.labelled.corpus import UNKNOWN, build_corpus
from identifinder.presets.classic.backoff import Chains
from identifinder.presets.classic.counts import KNOWN_MODEL, MODELS
from identifinder.presets.classic.filling import whole_lattice
from identifinder.presets.classic.model import ClassicModel, train_classic, without_hidden_names
from identifinder.text.scanner import scan
from tests.presets.classic.reference import END, Reference, pairs_of
from tests.presets.classic.samples import corpus_of, document, random_sentences

LABELS = ["A", "B"]


def trained(sentences, labels):
    corpus = corpus_of(sentences, labels)
    halves = [
        [s for s, f in zip(sentences, corpus.folds, strict=True) if f % 2 == h] for h in (0, 1)
    ]
    return train_classic(corpus), Reference(halves, labels)


@pytest.fixture(scope="module")
def model():
    return train_classic(corpus_of(random_sentences(0, 60, LABELS), LABELS))


@pytest.mark.parametrize(
    ("size", "labels"), [(1, "AB"), (8, "AB"), (150, "AB"), (80, "ABCDEFGHIJ")]
)
def test_every_step_has_the_probability_of_the_formulas(size, labels):
    training = random_sentences(size, size, labels)
    model, reference = trained(training, [*labels, "NEVER_SEEN"])
    classes, count = reference.classes, len(reference.classes)
    for sentence in [*training[:5], *random_sentences(999, 10, labels), "Zzz", "zzz ZZZ Zzz"]:
        emissions, switches = whole_lattice(model.tables, scan([document([sentence])]))
        factors, pairs = (
            np.exp(emissions[..., :count].astype(float)),
            pairs_of(sentence, reference.words),
        )
        found = [factors[0, OPEN], factors[-1, CLOSE]]
        wanted = [[reference.start(pairs[0], c) for c in classes]]
        wanted += [[reference.stop(pairs[-1], c) for c in classes]]
        for token in range(1, len(pairs)):
            step = pairs[token - 1 : token + 1]
            around = np.outer(factors[token - 1, CLOSE], factors[token, OPEN])
            found += [factors[token, CONTINUE], *(around * np.exp(switches[token, :, :count]))]
            wanted += [[reference.stay(*step, c) for c in classes]]
            wanted += [[reference.switch(*step, a, b) for b in classes] for a in classes]
        assert_allclose(found, wanted, rtol=2e-5)


def test_a_back_off_worked_by_hand():
    sentences = ["come here", "come here", "come here", "come hither"]
    model, reference = trained(sentences, ["A"])
    # 12 events of 4 kinds, +end+ among them; 8 are lowerCase; 5 words with _UNK_ and +end+.
    factored_weight = (1 - 12 / 120) / (1 + 4 / 120)
    factored = factored_weight * (1 / 12) * (8 / 12) + (1 - factored_weight) / 5 / 14
    # "come" was seen 4 times, with 2 outcomes: weights 2/3, and (1 - 4/12) / (1 + 4/12) = 1/2.
    by_hand = 2 / 3 * (1 / 4) + 1 / 3 * (1 / 2 * (1 / 12) + 1 / 2 * factored)
    assert reference.stay(*pairs_of("come hither", reference.words), "O") == pytest.approx(by_hand)
    emissions, _ = whole_lattice(model.tables, scan(["come hither"]))
    assert np.exp(emissions[1, CONTINUE, 0]) == pytest.approx(by_hand, rel=1e-5)


def test_no_distribution_has_more_mass_than_one(model):
    chains, vocabulary, count = Chains(model.counts), model.counts.vocabulary, model.class_count
    words, pairs = range(vocabulary.word_count), range(vocabulary.pair_count)
    masses = chains.name_class(*np.ix_(MODELS, range(count + 1), words, range(count + 1))).sum(-1)
    assert_allclose(masses, 1)

    which, name_class, previous, pair = np.ix_(MODELS, range(count), pairs, pairs)
    unigram = chains.unigram(which, name_class, pair)
    parts = vocabulary.pair_words[pair], vocabulary.pair_features[pair]
    factored = chains.factored(which, name_class, *parts)
    shares = chains.later_word_shares(which, name_class, previous)
    later = chains.bigram_term(which, name_class, previous, pair)
    later += shares[0] * unigram + shares[1] * factored
    base = chains.first_word_base(which, name_class, unigram, factored)
    first = chains.first_word(which, name_class, previous[:, :, : count + 1], pair, base)
    for masses in (later.sum(-1), first.sum(-1)):
        assert 0.5 < masses.min() <= masses.max() <= 1 + 1e-12


def test_what_is_missing_from_one_lies_on_pairs_that_cannot_occur():
    _, reference = trained(random_sentences(0, 20, LABELS), LABELS)
    features = {f for c in reference.classes for f in reference.known.counts["feature", c]}
    features |= set(range(14 - len(features)))
    pairs = [(w, f) for w in [*reference.words, "_UNK_", END[0]] for f in features]
    for model in (reference.known, reference.unknown):
        assert sum(model.first_word(pair, "A", "O") for pair in pairs) == pytest.approx(1)
        for earlier in [("the", "lowerCase"), ("never", "seen")]:
            assert sum(model.later_word(p, earlier, "B") for p in pairs) == pytest.approx(1)


def test_explanation_sums_to_what_is_decoded(model):
    tokens = scan([document(random_sentences(5, 10, LABELS)), "", "Zzz the"])
    explanation = model.explain(tokens)
    emissions = sum(part.emissions for part in explanation.parts.values())
    decoded = search_batch(model, tokens, record=True).record
    assert_allclose(emissions[..., :3], decoded[..., :3], atol=1e-4)
    switches = sum(part.switches for part in explanation.parts.values())
    assert_allclose(switches, whole_lattice(model.tables, tokens).switches, atol=1e-4)
    assert explanation.known[-2:].tolist() == [False, True]
    assert not len(model.explain(scan([""])).known)


def test_a_word_is_known_however_it_was_typed():
    model = train_classic(corpus_of(["we saw José/B-A", "we saw Ana/B-A"], ["A"]))
    composed, decomposed = (scan([f"we saw {name}"]) for name in ("José", "Jose\u0301"))
    assert_array_equal(*(whole_lattice(model.tables, t).emissions for t in (composed, decomposed)))


def test_unlabelled_stretches_are_not_counted():
    gap = document(["Ann/B-A met Secret Person today"], unlabelled_spans=[(4, 21)])
    counts = train_classic(build_corpus([gap], ["A"])).counts
    assert len(counts.vocabulary.keys) == 2
    later, classes = (
        rows[rows[:, 0] == KNOWN_MODEL] for rows in (counts.later_words, counts.classes)
    )
    assert later[:, 3].tolist() == [counts.vocabulary.end_pair] * 2
    assert classes[:, [1, 3]].tolist() == [[0, 2], [2, 1]]


def test_a_class_that_nobody_looked_for_is_not_learnt_as_no_name():
    complete = [document([f"{name}/B-A flew to Rome/B-B ."]) for name in ("Ann", "Bob", "Eve")]
    partial = [document(["Tom/B-A flew to Rome ."], classes=frozenset("A"))] * 40
    corpus = build_corpus(complete + partial, LABELS)
    assert without_hidden_names(corpus).classes[-5:].tolist() == [1, 0, 0, UNKNOWN, 0]
    names = search_batch(train_classic(corpus), scan(["Tom flew to Rome ."])).names
    assert names[:, 1:].tolist() == [[0, 1, 1], [3, 4, 2]]


def test_a_very_long_sentence_of_new_words(model):
    tokens = scan([document([" ".join(f"w{number}x" for number in range(20_000))])])
    assert_allclose(search_batch(model, tokens, posteriors=True).posteriors.sum(1), 1, atol=1e-4)


def test_arrays_give_the_same_model_back(model):
    tokens = scan([document(random_sentences(6, 10, LABELS))])
    copy = ClassicModel.from_arrays(*model.arrays())
    for ours, theirs in zip(*(whole_lattice(m.tables, tokens) for m in (model, copy)), strict=True):
        assert_array_equal(ours, theirs)


@pytest.mark.parametrize("name", ["classes", "first_words", "later_words"])
@pytest.mark.parametrize(("column", "value"), [*enumerate([2, 9, 10**6, 10**6, 0]), (2, -1)])
def test_an_event_out_of_range_is_refused(model, name, column, value):
    metadata, arrays = model.arrays()
    arrays[name] = arrays[name].copy()
    arrays[name][-1, column] = value
    with pytest.raises(ModelError, match=name):
        ClassicModel.from_arrays(metadata, arrays)


def test_missing_or_misshapen_parts_are_refused(model):
    metadata, arrays = model.arrays()
    for name, array in arrays.items():
        for damaged in (None, array.astype(np.float32), array[..., 1:]):
            with pytest.raises(ModelError):
                ClassicModel.from_arrays(metadata, {**arrays, name: damaged})
    with pytest.raises(ModelError, match="features"):
        ClassicModel.from_arrays(metadata, {**arrays, "features": arrays["features"] + 14})
    for count in (None, 0, 2, "3", 10**9):
        with pytest.raises(ModelError):
            ClassicModel.from_arrays({"class_count": count}, arrays)


@pytest.mark.parametrize("size", [0, 1, 300])
def test_any_counts_that_load_can_be_decoded(model, size):
    generator, (metadata, arrays) = np.random.default_rng(size), model.arrays()
    for name in ("classes", "first_words", "later_words"):
        arrays[name] = generator.integers(0, arrays[name].max(0) + 1, (size, 5), np.int32)
        arrays[name][:, -1] = generator.choice([1, 5, 2**31 - 1], size)
    tokens = scan([document(random_sentences(7, 20, LABELS))])
    search = search_batch(ClassicModel.from_arrays(metadata, arrays), tokens, posteriors=True)
    assert_allclose(search.posteriors.sum(1), 1, atol=1e-3)


@pytest.mark.parametrize(
    ("name", "floor"), [("conll2002-es", 0.75), ("uner-en-ewt", 0.59), ("uner-en-ewt-lines", 0.59)]
)
def test_accuracy(corpora, name, floor):
    training = load(name.removesuffix("-lines"), "train", corpora)
    tagger, test = identifinder.train(training, preset="classic"), load(name, "test", corpora)
    assert identifinder.evaluate(test, tagger.tag_many(test)).f1 >= floor
