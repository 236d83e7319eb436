import numpy as np
import pytest

from identifinder.kernels.jit import kernel
from identifinder.kernels.tables import keys_of, may_hold, sieve_of, sift


@kernel
def sift_both_ways(sieve, keys, places, passed):
    for index in range(len(keys)):
        passed[index] = may_hold(sieve, keys[index])
    return sift(sieve, keys, places)


@pytest.mark.parametrize("size", [0, 1, 61, 62, 63, 124, 1000])
@pytest.mark.parametrize("every", [1, 3])
def test_sifting_equals_testing_each_key(size, every):
    keys = keys_of(np.arange(size))
    places, passed = np.empty(size, np.int32), np.empty(size, np.bool_)
    count = sift_both_ways(sieve_of(keys[::every]), keys, places, passed)
    assert passed[::every].all()
    assert places[:count].tolist() == np.flatnonzero(passed).tolist()


def test_a_sieve_stops_nearly_all_other_keys():
    keys, places = keys_of(np.arange(20_000)), np.empty(19_000, np.int32)
    passed = np.empty(len(places), np.bool_)
    assert sift_both_ways(sieve_of(keys[:1000]), keys[1000:], places, passed) < 0.05 * len(places)
