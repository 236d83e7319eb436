import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import identifinder
from identifinder.decoding.model import search_batch
from identifinder.lexicon import Lexicon
from identifinder.presets.full.features.extraction import AS_WRITTEN, extract
from identifinder.presets.full.features.vectors import vectors_of
from identifinder.text.scanner import scan
from tests.lexicon.samples import values
from tests.made_up import labelled_documents

PIECES = ["a", "ab", "Ab", "abc", "b", " a", " b", " bb", " c", " ca", " é", "Ost", " rel"]
LEXICON = Lexicon(
    "pieces",
    "",
    "\n".join(PIECES),
    np.random.default_rng(0).integers(256, size=(len(PIECES), 8), dtype=np.uint8),
    np.zeros((len(PIECES), 0), np.uint16),
    (),
    has_pieces=True,
)
WORDS = st.from_regex("[Aabcéz][abcéz]{0,9}", fullmatch=True)


@pytest.fixture(scope="module")
def tagger():
    return identifinder.train(labelled_documents(60, seed=1), lexicon=LEXICON, base=None)


def plain_cut(word):
    cut, prefix = [], ""
    while word:
        for end in range(len(word), 0, -1):
            piece = prefix + word[:end]
            if alike := [other for other in PIECES if other.lower() == piece.lower()]:
                cut.append(PIECES.index(piece if piece in alike else alike[0]))
                break
        else:
            end = len(prefix)
        word, prefix = word[end:], " "
    return cut[:2] + cut[2:][-1:]


@given(WORDS)
def test_a_word_has_the_mean_vector_of_its_longest_pieces(tagger, word):
    model = tagger._contents.model
    found = extract(scan([f"We saw {word}"]), model.background.knowledge, model.background.phrases)
    entry = found.words.entries[found.word_ids[AS_WRITTEN, 2:]]
    if cut := plain_cut(word):
        expected = values(LEXICON, cut).mean(axis=0)
        assert vectors_of(model.background.knowledge.lexicon, entry)[0] == pytest.approx(
            expected, abs=1e-5
        )
    else:
        assert entry == -1


@given(st.lists(WORDS, min_size=1, max_size=6).map(" ".join))
def test_tagging_uses_the_vectors_that_training_did(tagger, text):
    model, tokens = tagger._contents.model, scan([text])
    expected = sum(part.emissions for part in model.explain(tokens).parts.values())
    np.testing.assert_allclose(search_batch(model, tokens, record=True).record, expected, atol=0.01)


def test_a_saved_model_still_cuts_words(tagger, tmp_path):
    tagger.save(tmp_path / "pieces.idf")
    assert identifinder.load(tmp_path / "pieces.idf")._contents.model.background.lexicon.has_pieces
