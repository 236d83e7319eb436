from collections import Counter

import numpy as np
import pytest

from identifinder.lexicon import contexts
from identifinder.lexicon.clusters import cluster_traits, frequency_sample
from identifinder.lexicon.counting import Numbered
from identifinder.lexicon.factoring import SparseMatrix, left_singular_vectors, weighted
from identifinder.lexicon.traits import capitalisation_trait
from identifinder.lexicon.vectors import coarsened, exact_unit_rows, packed, principal_components


def sparse(dense):
    rows, columns = np.nonzero(dense)
    bounds = np.searchsorted(rows, np.arange(len(dense) + 1))
    cells = dense[rows, columns].astype(np.float32)
    return SparseMatrix(bounds, columns.astype(np.int32), cells, dense.shape[1])


def dense(matrix):
    table = np.zeros((len(matrix.bounds) - 1, matrix.width))
    table[np.repeat(np.arange(len(table)), np.diff(matrix.bounds)), matrix.columns] = matrix.values
    return table


def test_packing_puts_the_second_half_in_the_high_bits():
    assert packed(np.array([[-1, 1, 0.2, 7.0]], np.float32)).tolist() == [[0x90, 0xFF]]


def test_coarse_levels_span_the_range():
    levels = np.unique(coarsened(np.linspace(-2, 2, 100, dtype=np.float32), 6))
    assert levels == pytest.approx([-1, -0.6, -0.2, 0.2, 0.6, 1], abs=1e-6)


def test_rows_on_the_grid_multiply_without_rounding():
    rows = exact_unit_rows(np.random.default_rng(0).standard_normal((200, 128), np.float32))
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1, abs=1e-3)
    assert (rows @ rows.T == rows.astype(np.float64) @ rows.T.astype(np.float64)).all()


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
    found = left_singular_vectors(sparse(table), 5)
    assert np.abs(exact.T @ found) == pytest.approx(np.eye(5), abs=0.01)


def test_vectors_beyond_the_rank_are_zero():
    found = left_singular_vectors(sparse(np.array([[1.0, 2], [3, 1], [2, 2]])), 16)
    assert np.linalg.norm(found, axis=0) == pytest.approx([1, 1] + [0] * 14, abs=1e-3)


def test_weighting_follows_its_formula():
    counts = np.array([[4.0, 0, 1], [9, 2, 0]])
    scale = np.outer(counts.sum(axis=1), counts.sum(axis=0) ** 0.75) ** 0.25
    assert dense(weighted(sparse(counts))) == pytest.approx(counts**0.5 / scale)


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
    found = dense(contexts.context_counts(batches, ranks, words)).T
    assert sorted(found[found.any(axis=1)].tolist()) == sorted(columns)


def test_clusters_do_not_mix_distant_groups():
    random = np.random.default_rng(0)
    groups = np.arange(900) % 3
    points = (np.eye(8)[groups] + random.normal(0, 0.05, (900, 8))).astype(np.float32)
    for clusters in cluster_traits(points).values():
        assert clusters.min() >= 1
        assert len(set(zip(clusters, groups, strict=True))) == len(set(clusters)) > 100


def test_a_frequency_sample_has_the_head_and_reaches_the_tail():
    sample = frequency_sample(10_000, 100)
    assert sample[:50].tolist() == list(range(50))
    assert len(sample) <= 100
    assert 9_000 < sample[-1] < 10_000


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
