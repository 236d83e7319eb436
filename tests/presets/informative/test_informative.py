from collections import Counter

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import identifinder
from identifinder import IdentifinderWarning, ModelError
from identifinder.decoding.lattice import CLOSE, CONTINUE, OPEN
from identifinder.decoding.model import search_batch
from identifinder.informativeness import Statistics, score
from identifinder.informativeness.buckets import BUCKET_COUNT, buckets, describe_bucket
from identifinder.labelled.corpus import build_corpus
from identifinder.lexicon import Lexicon
from identifinder.presets.informative.counts import log_ratios
from identifinder.presets.informative.model import InformativeModel
from identifinder.presets.informative.sources import ADAPTED, LEXICON
from identifinder.presets.informative.training import train_informative
from identifinder.text.scanner import scan
from identifinder.text.words import LOWER_CASE
from tests.presets.classic.reference import words_of
from tests.presets.classic.samples import corpus_of, document, random_sentences, threads

TRAIN, TEST = threads(0, 60), threads(1, 30)


def f1(tagger):
    return identifinder.evaluate(TEST, tagger.tag_many(TEST)).f1


def train(**options):
    return identifinder.train(TRAIN, preset="informative", **{"lexicon": None, **options})


def lexicon_of(values):
    vectors, traits = np.zeros((len(values), 8), np.uint8), np.uint16([[*values.values()]]).T
    return Lexicon("test", "", "\n".join(values), vectors, traits, ("informativeness",))


@pytest.fixture(scope="module")
def tagger():
    return train()


@pytest.fixture(scope="module")
def model():
    corpus = build_corpus(TRAIN, ["NAME"])
    return train_informative(corpus, corpus, None, TRAIN + TEST, None)[0].adapt(Statistics(TEST))


def test_adapting_finds_the_names_that_only_repetition_shows(tagger):
    before = f1(tagger)
    assert f1(tagger.adapt(TEST)) > 0.95
    assert f1(tagger) == before == f1(identifinder.train(TRAIN, preset="classic")) < 0.6


def test_an_adapted_tagger_is_saved_whole_and_can_adapt_afresh(tagger, tmp_path):
    tagger.adapt(TEST).save(tmp_path / "model.idf")
    loaded = identifinder.load(tmp_path / "model.idf")
    assert f1(loaded) > 0.95
    assert f1(loaded.adapt(TRAIN)) == f1(tagger.adapt(TRAIN))


@pytest.mark.parametrize("size", [0, 3])
def test_a_tiny_collection_is_not_adapted_to(tagger, size):
    with pytest.warns(IdentifinderWarning, match="too small"):
        assert f1(tagger.adapt(TEST[:size])) == f1(tagger)


def test_unlabelled_text_is_read_once_and_stored():
    assert f1(train(unlabelled=iter(TRAIN + TEST), dev=threads(1, 5))) > 0.95


def test_a_model_does_not_need_its_lexicon_file(tmp_path):
    scores, path = score(TRAIN + TEST), tmp_path / "test.lex"
    lexicon_of(dict(zip(scores.words, buckets(scores), strict=True))).save(path)
    train(lexicon=path).save(tmp_path / "model.idf")
    path.unlink()
    assert f1(identifinder.load(tmp_path / "model.idf")) > 0.95


def test_statistics_that_mislead_on_held_out_text_get_no_weight():
    corpus, dev = build_corpus(TRAIN, ["NAME"]), threads(2, 30)
    values = {word: 2 for item in TRAIN for word in item.text.split()}
    values |= {word: 3 for item in dev for word in item.text.split()}
    values |= {e.text: b for part, b in ((TRAIN, 3), (dev, 2)) for d in part for e in d.entities}
    model, _ = train_informative(
        corpus, corpus, build_corpus(dev, ["NAME"]), (), lexicon_of(values)
    )
    assert model.weights[LEXICON] == 0 < model.weights[ADAPTED]


def test_one_sentence_is_enough_to_train_on():
    tagger = identifinder.train([document(["we saw Ann/B-A"])], preset="informative", lexicon=None)
    assert [entity.text for entity in tagger.tag("we saw Ann").entities] == ["Ann"]


def test_ratios_follow_the_formulas():
    sentences = random_sentences(3, 80, "AB")
    corpus = corpus_of(sentences, ["A", "B"])
    values = {word.lower(): 1 + ord(word.lower()[0]) % 3 for word in words_of(sentences)}
    model, _ = train_informative(corpus, corpus, None, (), lexicon_of(values))

    halves = [
        [s for s, f in zip(sentences, corpus.folds, strict=True) if f % 2 == h] for h in (0, 1)
    ]
    seen = Counter()
    for half, known in zip(halves, map(words_of, halves[::-1]), strict=True):
        for word, _, tag in (item.partition("/") for item in " ".join(half).split()):
            if word not in known and word.isalpha() and word.islower():
                seen.update([(values[word], tag), (values[word], "all"), tag, "all"])
    names = seen["all"] - seen[""]

    def given(tag, bucket):
        named = seen[bucket, "all"] - seen[bucket, ""]
        share = (named + 5 * (names + 0.5) / (seen["all"] + 1)) / (seen[bucket, "all"] + 5)
        state = (seen[bucket, tag] + 10 * (seen[tag] + 0.5) / (names + 2)) / (named + 10)
        return share * state if tag else 1 - share

    for tag, move, name_class in [("", CONTINUE, 0), ("B-A", OPEN, 1), ("I-B", CONTINUE, 2)]:
        prior = sum(given(tag, b) * (seen[b, "all"] + 1 / 32) for b in range(32)) / (
            seen["all"] + 1
        )
        wanted = [np.log(given(tag, bucket) / prior) for bucket in range(32)]
        assert_allclose(model.ratios[LEXICON, LOWER_CASE, :, move, name_class], wanted, atol=1e-5)


def test_each_state_emits_a_distribution_over_buckets():
    counts = np.random.default_rng(0).poisson(0.7, (2, BUCKET_COUNT, 2, 4))
    sizes = counts.sum((2, 3), keepdims=True) + 1 / BUCKET_COUNT
    assert_allclose((np.exp(log_ratios(counts)) * sizes / sizes.sum(1, keepdims=True)).sum(1), 1)


def test_the_kernel_adds_what_is_explained_and_only_for_unknown_words(model):
    name = TEST[0].entities[0].text
    tokens = scan([f"Zzz we saw {name} and {name.upper()} there"])
    parts, known, words = model.explain(tokens)
    added = parts["informativeness"].emissions[..., :2]
    ours, plain = (search_batch(m, tokens, record=True).record[..., :2] for m in (model, model.hmm))
    assert_allclose(ours - plain, added, atol=1e-4)
    assert added[3, OPEN, 1] > added[3, OPEN, 0]
    assert not added[known].any()
    assert not added[:, CLOSE].any()
    assert words[0] == "no statistics"
    assert words[3] == words[5]
    assert "tagged text: very bursty" in words[3]
    assert not len(model.explain(scan([""])).known)


def test_damaged_arrays_are_refused(model):
    metadata, arrays = model.arrays()
    assert_array_equal(InformativeModel.from_arrays(metadata, arrays).ratios, model.ratios)
    damages = [(name, None) for name in arrays] + [
        ("buckets_0", arrays["buckets_0"] + 4),
        ("buckets_2", arrays["buckets_2"] + 31),
        ("buckets_3", arrays["buckets_3"][1:]),
        ("ratios", arrays["ratios"][..., :1]),
        ("ratios", arrays["ratios"] * np.nan),
        ("weights", arrays["weights"] * 1e30),
    ]
    for name, damaged in damages:
        with pytest.raises(ModelError):
            InformativeModel.from_arrays(metadata, {**arrays, name: damaged})


def test_buckets_tell_rare_from_common_and_bursty_from_even():
    scores = score(TRAIN)
    places = scores.find(["saw", TRAIN[0].entities[0].text])
    assert [describe_bucket(bucket) for bucket in buckets(scores)[places]] == [
        "very common, evenly spread",
        "in one document, extremely bursty",
    ]
    assert len({describe_bucket(bucket) for bucket in range(BUCKET_COUNT)}) == BUCKET_COUNT == 32
