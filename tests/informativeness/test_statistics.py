import pickle
import subprocess
import sys
from functools import reduce
from pathlib import Path

import numpy as np
import pytest

from identifinder import Document, IdentifinderWarning, InputError
from identifinder.informativeness import Statistics, collect, histogram, score, statistics
from identifinder.informativeness.collection import inferred_bounds
from identifinder.informativeness.scores import COLUMNS
from identifinder.text.scanner import scan
from tests.informativeness.reference import topical_documents

pytestmark = pytest.mark.filterwarnings("error::identifinder.IdentifinderWarning")

TEXTS = [" ".join(words) for words in topical_documents(seed=3)]


def lone_sentences(count):
    return [Document.from_tokens([[f"w{index}"] * 10]) for index in range(count)]


def assert_identical(one, other):
    assert one.words == other.words
    for name in COLUMNS:
        np.testing.assert_array_equal(one.column(name), other.column(name))


@pytest.mark.parametrize("parts", [1, 3, 100])
def test_order_sharing_and_pickling_change_no_bit(parts):
    shuffled = np.random.default_rng(parts).permutation(TEXTS).tolist()
    shares = [pickle.dumps(Statistics(shuffled[part::parts])) for part in range(parts)]
    merged = reduce(Statistics.merge, map(pickle.loads, shares))
    assert_identical(merged.scores(), score(TEXTS))


def test_batch_sizes_change_no_bit(monkeypatch):
    whole = score(TEXTS)
    monkeypatch.setattr(statistics, "_BATCH_CHARACTERS", 500)
    monkeypatch.setattr(histogram, "_SMALLEST_BACKLOG", 10)
    assert_identical(score(iter(TEXTS)), whole)


def test_counting_goes_on_after_scoring_and_merging_leaves_the_other_alone():
    first, second = Statistics(TEXTS[:30]), Statistics(TEXTS[30:60])
    first.scores()
    assert_identical(first.merge(second).add(TEXTS[60:]).scores(), score(TEXTS))
    assert_identical(second.scores(), score(TEXTS[30:60]))


def test_documents_and_scanned_tokens_count_as_strings_do():
    assert_identical(score(map(Document, TEXTS)), score(TEXTS))
    assert_identical(Statistics().add_tokens(scan(TEXTS)).scores(), score(TEXTS))
    with pytest.raises(ValueError, match="bounds"):
        Statistics().add_tokens(scan(["a b"]), np.array([0, 5]))


def test_empty_documents_are_not_counted():
    assert_identical(Statistics(["", *TEXTS, " \n"]).scores(), score(TEXTS))


def test_a_single_document_is_cut_into_passages():
    with pytest.warns(IdentifinderWarning, match="only one document.*400 tokens.*25 of them"):
        scores = score(["", "first " * 400 + "rest " * 9600])
    assert scores.total_documents == 25
    assert scores["first"]["documents"] == 1


def test_lone_sentences_are_joined_and_real_documents_beside_them_are_not():
    with pytest.warns(IdentifinderWarning, match="no document boundaries"):
        counted = collect([*TEXTS[:5], *lone_sentences(200), *TEXTS[:5], *lone_sentences(3)])
    assert counted.total_documents == 5 + 5 + 5 + 3


def test_passages_can_be_asked_for_or_refused():
    assert collect(lone_sentences(200), passages=100).total_documents == 20
    assert collect(lone_sentences(200), passages=0).total_documents == 200
    with pytest.raises(InputError):
        collect(TEXTS, passages=-1)


def test_bounds_are_inferred_for_a_scanned_collection():
    assert inferred_bounds(scan(lone_sentences(80))).tolist() == [0, 400, 800]
    assert inferred_bounds(scan(["a " * 800])).tolist() == [0, 400, 800]
    assert inferred_bounds(scan(["a b", "c"])).tolist() == [0, 2, 3]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ([], "no words"),
        (["One short text."], "too small"),
        (TEXTS[:5], "too small"),
        (["Just a sentence."] * 100, "average 4 tokens"),
    ],
)
def test_weak_collections_are_pointed_out_unless_that_is_turned_off(texts, message):
    with pytest.warns(IdentifinderWarning, match=message):
        warned = score(texts)
    assert_identical(warned, score(texts, warn=False))


@pytest.mark.parametrize("texts", ["one string", Document("one"), [["a", "list"]], [None]])
def test_what_is_not_a_collection_of_texts_is_refused(texts):
    with pytest.raises(TypeError):
        score(texts)


def test_importing_needs_neither_the_tagger_nor_scipy_modules():
    program = "import sys, identifinder.informativeness; print(*sys.modules)"
    root = Path(__file__).parents[2]
    modules = subprocess.check_output([sys.executable, "-c", program], cwd=root, text=True).split()
    assert "identifinder.informativeness.mixture" in modules
    unwanted = ("identifinder.tagger", "identifinder.presets", "scipy.optimize", "scipy.sparse")
    assert not set(unwanted) & set(modules)


def test_given_tokens_stay_whole_unless_a_tagger_wants_them_split():
    documents = [
        Document.from_tokens([["E-mail", "a-b"], ["b-a", "", "New\nYork"]]),
        Document.from_tokens([["e-mail", "mail"]]),
    ]
    whole = score(documents, warn=False)
    assert whole.words == ["a-b", "b-a", "e-mail", "mail", "new", "york"]
    assert whole.documents.tolist() == [1, 1, 2, 1, 1, 1]
    assert collect(documents, split_tokens=True).scores(warn=False)["mail"]["frequency"] == 3
