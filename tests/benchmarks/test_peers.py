import pytest

from benchmarks import cache, peers
from identifinder import evaluate
from tests.evaluation.documents import marked

GOLD = [marked("[Ada Lovelace](PER) [Bo](PER) left [New York](LOC). It rained.")]


def test_neighbouring_names_get_their_own_tags():
    assert [tags for _, tags in peers.tagged_sentences(GOLD)] == [
        ["B-PER", "I-PER", "B-PER", "O", "B-LOC", "I-LOC", "O"],
        ["O", "O", "O"],
    ]


def test_features_hold_the_word_its_affixes_its_shape_and_the_window():
    assert {"w=f-16s", "s=X-dx", "suffix4=-16s", "prefix2=f-", "w-1=two", "s-1=Xx", "s+1=x"} < set(
        peers.features(["Two", "F-16s", "flew"])[1]
    )


def test_crfsuite_learns_its_training_data():
    pytest.importorskip("pycrfsuite")
    assert evaluate(GOLD, peers.Crfsuite(GOLD * 20).tag_many(GOLD)).f1 == 1


def test_a_cached_score_is_reused_only_for_the_same_data(tmp_path):
    assert cache.cached(tmp_path, "score", GOLD, lambda: 1) == 1
    assert cache.cached(tmp_path, "score", GOLD, lambda: 2) == 1
    assert cache.cached(tmp_path, "score", GOLD * 2, lambda: 3) == 3
    assert cache.cached(None, "score", GOLD, lambda: 4) == 4
