from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import benchmarks.corpora
from identifinder import load, train
from identifinder.decoding.model import search_batch
from identifinder.presets.full.tagging import word_cache
from identifinder.presets.full.tagging.kernel import FullDecoder
from identifinder.text.scanner import scan
from tests.made_up import labelled_documents


@pytest.fixture(scope="module")
def texts():
    return [document.text for document in labelled_documents(200, seed=7)]


@pytest.mark.parametrize("recall", [0, 3])
def test_skipping_finds_what_the_exact_mode_does(full_tagger, texts, recall):
    quick = full_tagger._described(skipping=True)
    found, expected = (
        {
            (number, entity.start, entity.end, entity.label): entity.confidence
            for number, document in enumerate(
                tagger.tag_many(texts, recall=recall, confidence=True)
            )
            for entity in document.entities
        }
        for tagger in (quick, quick.exact())
    )
    assert len(found.keys() ^ expected.keys()) <= 0.005 * len(expected)
    assert np.mean([abs(found[name] - expected[name]) for name in found.keys() & expected]) < 0.02


def test_most_of_running_text_is_skipped_and_a_name_may_outgrow_its_window():
    text = (
        "It is hard to say what the people who run it would think of the Church of the Holy Cross."
    )
    model, tokens = load()._contents.model, scan([text])
    decoder = model.decoder(0)
    quick = search_batch(model, tokens, decoder, skips=True).names.tolist()
    assert not decoder._state.fields.scored[:6].any()
    assert quick == search_batch(model, tokens, decoder).names.tolist() != []
    assert decoder._state.fields.scored[: len(tokens.starts)].all()


def test_training_allows_skipping_only_with_enough_names_to_judge_by():
    documents = labelled_documents(900)
    assert sum(len(document.entities) for document in documents) > 2000
    assert train(documents, lexicon=None)._description.skipping
    assert not train(documents[:40], lexicon=None)._description.skipping


def test_training_forbids_skipping_for_long_names_in_lower_case(corpora):
    documents = benchmarks.corpora.load("ncbi-disease", "train")[:300]
    assert sum(len(document.entities) for document in documents) > 2000
    assert not train(documents, lexicon=None)._description.skipping


def test_a_window_does_not_end_at_a_hyphen_beside_a_name():
    quick, text = (
        load()._described(skipping=True),
        "It was said by president Moon Jae-in that we go.",
    )
    assert quick.tag(text) == quick.exact().tag(text)


def test_threads_that_share_and_fill_a_cache_of_words_agree(full_tagger, texts, monkeypatch):
    model, tokens = full_tagger._contents.model, scan(texts)
    expected = search_batch(model, tokens, record=True).record
    monkeypatch.setattr(word_cache, "_MOST_CACHED_WORDS", 150)
    words = word_cache.SharedWords(model.tables)

    def agrees(_):
        found = search_batch(model, tokens, FullDecoder(words, 100), record=True).record
        return (found == expected).all()

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(agrees, range(16)))
