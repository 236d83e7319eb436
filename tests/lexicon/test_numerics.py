from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array

from identifinder.lexicon import contexts
from identifinder.lexicon.counting import Numbered
from identifinder.lexicon.factoring import left_singular_vectors, weighted
from identifinder.lexicon.traits import capitalisation_trait
from identifinder.lexicon.vectors import coarsened, packed, principal_components


def test_packing_puts_the_second_half_in_the_high_bits():
    assert packed(np.array([[-1, 1, 0.2, 7.0]], np.float32)).tolist() == [[0x90, 0xFF]]


def test_coarse_levels_span_the_range():
    levels = np.unique(coarsened(np.linspace(-2, 2, 100, dtype=np.float32), 6))
    assert levels == pytest.approx([-1, -0.6, -0.2, 0.2, 0.6, 1], abs=1e-6)


def test_principal_components_come_widest_first():
    points = (np.random.default_rng(0).normal(size=(4000, 3)) * [1, 9, 3]).astype(np.float32)
    found = principal_components(points + 5, 2, points + 5)
    assert np.abs(found - points[:, 1:]).mean() < 0.2


def test_singular_vectors_match_an_exact_svd():
    random = np.random.default_rng(0)
    table = random.normal(size=(90, 8)) * np.arange(8, 0, -1) @ random.normal(size=(8, 70))
    table += random.normal(size=table.shape)
    table[random.random(table.shape) < 0.05] = 0
    exact = np.linalg.svd(table)[0][:, :5]
    found = left_singular_vectors(csr_array(table), 5)
    assert np.abs(exact.T @ found) == pytest.approx(np.eye(5), abs=0.01)


def test_vectors_beyond_the_rank_are_zero():
    found = left_singular_vectors(csr_array(np.array([[1.0, 2], [3, 1], [2, 2]])), 16)
    assert np.linalg.norm(found, axis=0) == pytest.approx([1, 1] + [0] * 14, abs=1e-3)


def test_weighting_follows_its_formula():
    counts = np.array([[4.0, 0, 1], [9, 2, 0]])
    scale = np.outer(counts.sum(axis=1), counts.sum(axis=0) ** 0.75) ** 0.25
    assert weighted(csr_array(counts)).toarray() == pytest.approx(counts**0.5 / scale)


def test_context_counts_match_a_plain_count(monkeypatch):
    monkeypatch.setattr(contexts, "_SMALLEST_BACKLOG", 50)
    random = np.random.default_rng(0)
    words, ranks = [letter * 4 for letter in "abcde"], np.array([3, 5, 0, 1, 5, 2, 4], np.int32)
    batches = [
        Numbered(
            random.integers(7, size=size, dtype=np.int32),
            random.integers(3, size=size, dtype=np.uint8),
            random.random(size) < 0.2,
        )
        for size in (200, 1, 0, 300)
    ]
    expected = Counter((row, affix, row) for row in range(5) for affix in ("-2", "-3", "+4"))
    for batch in batches:
        rows, sentences = ranks[batch.words], np.cumsum(batch.opens_sentence)
        for place in np.flatnonzero(rows < 5):
            if not batch.opens_sentence[place]:
                expected[rows[place], "shape", batch.features[place]] += 1
            for other in place + np.array(contexts.OFFSETS):
                seen = "edge"
                if 0 <= other < len(rows) and sentences[other] == sentences[place]:
                    seen = words[rows[other]] if rows[other] < 5 else batch.features[other]
                expected[rows[place], other - place, seen] += 1
    kinds = {key[1:] for key in expected}
    columns = [[expected[row, *kind] for row in range(5)] for kind in kinds]
    found = contexts.context_counts(batches, ranks, words).toarray().T
    assert sorted(found[found.any(axis=1)].tolist()) == sorted(columns)


@pytest.mark.parametrize(
    ("casings", "grade"),
    [
        ((0, 0, 0), 0),
        ((99, 0, 0), 1),
        ((5, 5, 0), 4),
        ((0, 1, 0), 6),
        ((0, 99, 0), 7),
        ((1, 1, 9), 8),
    ],
)
def test_capitalisation_grades(casings, grade):
    assert capitalisation_trait(*np.array([casings]).T).tolist() == [grade]
