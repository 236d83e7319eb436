import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from identifinder import InputError
from identifinder.informativeness import Statistics
from identifinder.informativeness.measures import residual_idf, z_measure
from identifinder.informativeness.scores import COLUMNS
from tests.informativeness.reference import optimised_mixture, topical_documents


def scores_of(documents):
    return Statistics(" ".join(words) for words in documents).scores(warn=False)


def test_the_papers_coins_score_eight_bits():
    scores = scores_of(["HHH", "TTT", "HHH", "TTT"])
    assert scores["h"]["mixture"] == pytest.approx(8 * math.log(2), abs=1e-9)
    assert scores["t"]["mixture"] == pytest.approx(8 * math.log(2), abs=1e-9)


@pytest.mark.parametrize(
    ("frequency", "threads", "printed"), [(52, 3, 2.67), (13, 1, 2.52), (11, 1, 2.36), (7, 1, 1.92)]
)
def test_residual_idf_is_as_printed_in_table_1(frequency, threads, printed):
    assert round(residual_idf(np.array([frequency]), np.array([threads]), 132)[0], 2) == printed


def test_closed_forms_follow_the_equations():
    documents = topical_documents(seed=1)
    scores = scores_of(documents)
    frequencies = Counter(word for words in documents for word in words)
    holders = Counter(word for words in documents for word in set(words))
    assert scores.words == sorted(frequencies)
    assert (scores.total_documents, scores.total_tokens) == (len(documents), frequencies.total())
    for word, frequency in frequencies.items():
        share = holders[word] / len(documents)
        idf = -math.log(share)
        ridf = idf + math.log(1 - (1 - 1 / len(documents)) ** frequency)
        row = scores[word]
        expected = {
            "frequency": frequency,
            "documents": holders[word],
            "idf": idf,
            "ridf": ridf,
            "xi": frequency - holders[word],
            "gain": share * (share - 1 - math.log(share)),
            "idf_mixture": idf * row["mixture"],
            "idf_ridf": idf * ridf,
        }
        assert {name: row[name] for name in expected} == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(("high", "low"), [(5.0, 0.5), (3.0, 0.0), (40.0, 25.0)])
def test_z_recovers_two_poissons_from_their_moments(high, low):
    moments = [np.array([0.2 * high**power + 0.8 * low**power]) for power in (1, 2, 3)]
    assert z_measure(*moments)[0] == pytest.approx((high - low) / math.sqrt(high + low))


def test_z_is_taken_from_the_counts():
    scores = scores_of([["a"] * 3 + ["b"], ["b"], ["a"] * 3 + ["b"], ["b"]])
    assert scores["a"]["z"] == pytest.approx(math.sqrt(2))
    assert scores["b"]["z"] == 0


def test_em_matches_a_general_optimiser_on_true_lengths():
    documents = topical_documents(seed=2)
    scores = scores_of(documents)
    random = np.random.default_rng(0)
    lengths = [len(words) for words in documents]
    chances = np.sqrt(scores.frequency) / np.sqrt(scores.frequency).sum()
    places = random.choice(len(scores), 40, replace=False, p=chances)
    best = np.array(
        [
            optimised_mixture([words.count(word) for words in documents], lengths, random, 6)
            for word in np.array(scores.words)[places]
        ]
    )
    assert best.max() > 10
    assert np.mean(abs(best - scores.mixture[places]) <= np.maximum(0.01, 0.005 * best)) >= 0.95


def test_a_word_spread_evenly_scores_nothing():
    assert scores_of([["a", "b"] * length for length in range(1, 40)])["a"]["mixture"] < 1e-9


@settings(max_examples=150)
@given(st.lists(st.lists(st.sampled_from("aaaabbcd"), max_size=40), max_size=12))
def test_scores_are_finite_and_the_mixture_is_never_negative(documents):
    scores = scores_of(documents)
    assert all(np.isfinite(scores.column(name)).all() for name in COLUMNS)
    assert (scores.mixture >= 0).all()


def test_a_very_long_burst_does_not_overflow():
    scores = scores_of([["a"] * 50_000, ["b"] * 50_000])
    assert scores["a"]["mixture"] == pytest.approx(99_998 * math.log(2))


def test_words_are_found_however_they_are_typed():
    scores = Statistics(["Café CAFÉ cafe\u0301 O’Neil", "ΟΔΟΣ οδος"]).scores(warn=False)
    assert scores["CAFE\u0301"]["frequency"] == 3
    assert scores["Οδος"]["frequency"] == 2
    assert "o’neil" in scores
    assert "tea" not in scores
    assert scores.find(["tea", "", "a\nb", "Café"]).tolist() == [-1, -1, -1, 0]
    assert scores.find([]).tolist() == []


def test_ranking():
    scores = scores_of([["sichuan"] * 5 + ["the"], ["the", "b"], ["the", "a"], ["the"]])
    assert scores.top(1, by="ridf")[0]["word"] == "sichuan"
    assert [row["word"] for row in scores.top(by="idf")] == ["sichuan", "a", "b", "the"]
    with pytest.raises(InputError, match="no score is called 'words'"):
        scores.ranking("words")
