from itertools import product

import numpy as np
import pytest

from identifinder import evaluate
from identifinder.evaluation.alignment import align
from identifinder.evaluation.significance import compare, intervals, unit_name
from tests.evaluation.documents import marked

GOLD = "[Ada](PER) left [Rome](LOC)."
OUTPUTS = [GOLD, "[Ada](PER) left Rome.", "Ada [left](PER) Rome.", "[Ada](PER) left [Rome](PER)."]


def system(choices):
    return align([marked(GOLD)] * len(choices), [marked(OUTPUTS[choice]) for choice in choices])


def f1(choices):
    return evaluate([marked(GOLD)] * len(choices), [marked(OUTPUTS[c]) for c in choices]).f1


def test_intervals_match_a_plain_bootstrap():
    generator = np.random.default_rng(1)
    choices = generator.integers(4, size=60)
    correct, predicted = np.array([2, 1, 0, 1])[choices], np.array([2, 1, 1, 2])[choices]
    drawn = generator.integers(60, size=(5000, 60))
    right, found = correct[drawn].sum(1), predicted[drawn].sum(1)
    ours = intervals(system(choices))[None]
    for interval, values in (
        (ours.precision, right / found),
        (ours.recall, right / 120),
        (ours.f1, 2 * right / (found + 120)),
    ):
        assert interval == pytest.approx(np.percentile(values, [2.5, 97.5]), abs=0.012)


def test_each_class_has_its_own_interval():
    by_class = intervals(system([0, 1] * 15))
    assert by_class["PER"].f1 == (1, 1)
    assert by_class["LOC"].recall[0] < 0.5 < by_class["LOC"].recall[1]


def test_the_p_value_matches_listing_every_swap():
    same, first, second = [0] * 14, [0, 0, 0, 1, 0, 3], [1, 2, 3, 0, 2, 2]
    observed = f1(same + first) - f1(same + second)
    pairs = [(pair, pair[::-1]) for pair in zip(first, second, strict=True)]
    by_chance = [
        f1(same + [a for a, _ in swapped]) - f1(same + [b for _, b in swapped])
        for swapped in product(*pairs)
    ]
    comparison = compare(system(same + first), system(same + second))
    assert comparison.difference == pytest.approx(observed)
    exact = np.mean(np.abs(by_chance) >= abs(observed) - 1e-12)
    assert comparison.p_value == pytest.approx(exact, abs=0.015)
    assert comparison.interval[0] < observed < comparison.interval[1]


def test_a_system_does_not_differ_from_itself():
    comparison = compare(system([0, 1, 2] * 9), system([0, 1, 2] * 9))
    assert (comparison.difference, comparison.interval, comparison.p_value) == (0, (0, 0), 1)


def test_one_long_document_is_resampled_by_sentence():
    aligned = align([marked(" ".join([GOLD] * 40))], [marked(" ".join(OUTPUTS * 10))])
    assert unit_name(aligned) == "sentences"
    assert intervals(aligned) == intervals(system([0, 1, 2, 3] * 10))
