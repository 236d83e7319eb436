from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from identifinder.rlsc.metrics import breakeven, signed_rank


def test_table_12():
    tails = dict(
        signed_rank(np.multiply(signs, range(1, 7)), [0] * 6)
        for signs in product((1, -1), repeat=6)
    )
    assert [round(tails[t], 3) for t in range(17, 22)] == [0.109, 0.078, 0.047, 0.031, 0.016]


def test_t_plus_sums_ranks_and_not_differences():
    assert signed_rank([90, 1, 0, 20, 30, 0], [0, 0, 2, 0, 0, 3]) == (16, 10 / 64)


def test_equal_pairs_are_no_evidence_and_ties_share_ranks():
    assert signed_rank([0.5] * 6, [0.5] * 6) == (0, 1)
    assert signed_rank([0.3, 0.1, 0.5, 0.9], [0.2, 0.2, 0.5, 0.1]) == (4.5, 3 / 8)


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1))
def test_breakeven_is_the_best_f1_of_any_threshold(pairs):
    scores, names = map(np.array, zip(*pairs, strict=True))

    def f1(threshold):
        found = scores >= threshold
        return 2 * (found & names).sum() / max(found.sum() + names.sum(), 1)

    best = breakeven(scores, names)
    assert best.f1 == pytest.approx(max(map(f1, range(7))))
    assert f1(best.threshold) == pytest.approx(best.f1)
