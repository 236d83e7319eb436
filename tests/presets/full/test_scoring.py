from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from identifinder.decoding.model import search_batch
from identifinder.presets.full.tagging import word_cache
from identifinder.presets.full.tagging.kernel import FullDecoder
from identifinder.tagger.explanation import explain
from identifinder.text.scanner import scan
from tests.made_up import TEXTS, labelled_documents
from tests.presets.full.reference import Reference

WORDS = sorted(
    {word for text in TEXTS for word in text.split()}
    | {"a-b", "bank (BBN)", "BBN", "Ostrel Bank", "\n\n"}
)


texts = st.lists(st.sampled_from(WORDS), max_size=14).map(" ".join)


@given(st.lists(texts.filter(str.isascii), max_size=3))
def test_the_kernel_equals_the_plain_sum_of_the_features(full_tagger, texts):
    model, tokens = replace(full_tagger._contents.model, second_pass=0.0), scan(texts)
    joined, reference = "\0".join(texts), Reference(model)
    words = [(joined[a:b], a) for a, b in zip(tokens.starts, tokens.ends, strict=True)]
    sentences = [words[first:stop] for first, stop in pairwise(tokens.sentence_bounds)]
    documents = [sentences[first:stop] for first, stop in pairwise(tokens.document_bounds)]
    expected = [row for document in documents for row in reference.emissions(document)]
    found = search_batch(model, tokens, record=True).record
    # The vectors' share is rounded once a position, and may round the other way.
    np.testing.assert_allclose(found, np.reshape(expected, found.shape), atol=0.01)


@settings(max_examples=20)
@given(st.lists(texts, max_size=3))
def test_the_groups_of_features_add_up_to_the_lattice(full_tagger, texts):
    model, tokens = full_tagger._contents.model, scan(texts)
    expected = sum(part.emissions for part in model.explain(tokens).parts.values())
    np.testing.assert_allclose(search_batch(model, tokens, record=True).record, expected, atol=1e-4)


def test_emptying_the_cache_changes_nothing(full_tagger, monkeypatch):
    model = full_tagger._contents.model
    tokens = scan([document.text for document in labelled_documents(100, seed=5)])
    expected = search_batch(model, tokens, record=True).record
    monkeypatch.setattr(word_cache, "_MOST_CACHED_WORDS", 60)
    decoder = FullDecoder(word_cache.SharedWords(model.tables), 50)
    assert len(set(tokens.keys)) > 60
    assert (search_batch(model, tokens, decoder, record=True).record == expected).all()


@pytest.mark.parametrize("text", [TEXTS[0], TEXTS[3], TEXTS[5]])
def test_explained_parts_sum_to_the_decoders_score(each_tagger, text):
    tokens = list(explain(each_tagger._contents, text))
    for sentence in {token.sentence for token in tokens}:
        choices = [token.chosen for token in tokens if token.sentence == sentence]
        parts = sum(sum(choice.parts.values()) for choice in choices)
        assert parts == pytest.approx(choices[0].sentence_score, abs=0.02)
    starts = [
        (token.start, token.chosen.label)
        for token in tokens
        if token.chosen.opens and token.chosen.label
    ]
    assert starts == [(entity.start, entity.label) for entity in each_tagger.tag(text).entities]
    for token in tokens:
        assert token.runner_up.label != token.chosen.label
        assert token.runner_up.sentence_score <= token.chosen.sentence_score + 1e-3
