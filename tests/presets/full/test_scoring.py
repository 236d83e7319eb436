import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from identifinder.decoding.model import search_batch
from identifinder.presets.full.tagging import scoring, word_cache
from identifinder.tagger.explanation import explain
from identifinder.text.scanner import scan
from tests.made_up import TEXTS, labelled_documents

WORDS = sorted(
    {word for text in TEXTS for word in text.split()}
    | {"a-b", "bank (BBN)", "BBN", "Ostrel Bank", "\n\n"}
)


@given(st.lists(st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join), max_size=3))
def test_the_kernel_equals_the_plain_sum_of_the_features(made_up_taggers, texts):
    model, tokens = made_up_taggers["full"]._contents.model, scan(texts)
    expected = sum(part.emissions for part in model.explain(tokens).parts.values())
    # The vectors' share is rounded once a position, and may round the other way.
    np.testing.assert_allclose(search_batch(model, tokens, record=True).record, expected, atol=0.01)


def test_emptying_the_cache_changes_nothing(full_tagger, monkeypatch):
    model = full_tagger._contents.model
    tokens = scan([document.text for document in labelled_documents(100, seed=5)])
    expected = search_batch(model, tokens, record=True).record
    monkeypatch.setattr(word_cache, "_MOST_CACHED_WORDS", 60)
    scorer = scoring.new_scorer(model.tables, 50)
    decoder = model.decoder(0)._replace(state=scorer)
    assert len(set(tokens.keys)) > len(scorer.cache.rows)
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
