from itertools import product

import numpy as np
import pytest

from identifinder import Document
from identifinder.decoding.lattice import CLOSE, CONTINUE, OPEN, legal_switches
from identifinder.decoding.search import decode_sentence, new_search
from identifinder.kernels.jit import kernel
from identifinder.text.scanner import scan


@kernel
def decode(search, tokens):
    return decode_sentence(search, tokens, 0, 0, 0)


def random_search(seed, length, class_count, per_token, bias=0.0):
    random = np.random.default_rng(seed)
    search = new_search(
        class_count,
        per_token=per_token,
        longest_sentence=length,
        token_count=length,
        bias=bias,
        confidence=True,
        posteriors=True,
    )
    emissions, switches = search.lattice
    emissions[:] = random.normal(0, 2, emissions.shape)
    switches[:] = random.normal(0, 2, switches.shape) + legal_switches(class_count)
    return search


def every_path(lattice, length):
    """Each way to cut the sentence into runs (first, stop, class), with its score."""
    emissions, switches = (array.astype(float) for array in lattice)
    for cuts in product([False, True], repeat=length - 1):
        bounds = [0, *(token for token, cut in enumerate(cuts, 1) if cut), length]
        for classes in product(range(switches.shape[1]), repeat=len(bounds) - 1):
            runs = list(zip(bounds, bounds[1:], classes, strict=False))
            score = 0.0
            for index, (first, stop, name_class) in enumerate(runs):
                score += emissions[first, OPEN, name_class] + emissions[stop - 1, CLOSE, name_class]
                score += emissions[first + 1 : stop, CONTINUE, name_class].sum()
                if index:
                    score += switches[first % len(switches), classes[index - 1], name_class]
            yield [run for run in runs if run[2]], score


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("per_token", [False, True])
@pytest.mark.parametrize(("length", "class_count"), [(1, 2), (2, 8), (5, 3), (3, 11)])
def test_search_equals_listing_every_path(seed, per_token, length, class_count):
    bias = seed / 2
    search = random_search(seed, length, class_count, per_token, bias)
    paths = list(every_path(search.lattice, length))
    count = decode(search, scan([Document.from_tokens([["w"] * length])]))

    best, _ = max(paths, key=lambda path: path[1] + bias * len(path[0]))
    assert [tuple(row[1:]) for row in search.names[:count].tolist()] == best
    everything = sum(np.exp(score) for _, score in paths)
    expected = [sum(np.exp(s) for names, s in paths if name in names) / everything for name in best]
    assert search.probabilities[:count] == pytest.approx(expected, rel=1e-5)
    posteriors = np.zeros((length, class_count))
    for names, score in paths:
        classes = np.zeros(length, int)
        for first, stop, name_class in names:
            classes[first:stop] = name_class
        posteriors[range(length), classes] += np.exp(score) / everything
    assert search.posteriors == pytest.approx(posteriors, abs=1e-6)


def test_no_name_starts_or_ends_inside_a_given_token():
    tokens = scan([Document.from_tokens([["a-b", "c-d"]])])
    edges = set()
    for seed in range(20):
        search = random_search(seed, 6, 3, per_token=False)
        edges.update(search.names[: decode(search, tokens), 1:3].ravel().tolist())
    assert edges == {0, 3, 6}


def test_a_very_long_sentence_keeps_its_precision():
    length = 50_000
    search = random_search(0, length, 2, per_token=False)
    search.lattice.switches[0] = legal_switches(2)
    emissions = search.lattice.emissions
    emissions[:] = -40
    emissions[:, :, 1] = -60
    emissions[:, CLOSE] = 0
    emissions[-1, OPEN, 1] = -39.99
    count = decode(search, scan([Document.from_tokens([["w"] * length])]))
    assert search.names[:count].tolist() == [[0, length - 1, length, 1]]
    assert search.probabilities[0] == pytest.approx(0.5025, abs=1e-3)
