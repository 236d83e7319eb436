from collections import Counter
from itertools import islice

import pytest

from benchmarks import corpora as benchmark
from identifinder import InputError

NAMES = {"PERSON": 449, "ORGANIZATION": 322, "LOCATION": 317}


@pytest.mark.parametrize(
    ("name", "split", "documents", "tokens", "labels"),
    [
        ("conll2002-es", "test", 1517, 51533, {"ORG": 1400, "LOC": 1084, "PER": 735, "MISC": 340}),
        ("uner-en-ewt", "test", 316, 25097, NAMES),
        ("uner-en-ewt-raw", "test", 316, 0, NAMES),
        ("uner-en-ewt-lines", "test", 2077, 0, NAMES),
        ("wnut17", "dev", 1009, 15733, 836),
        ("ncbi-disease", "all", 793, 0, {"Disease": 6892}),
        ("mit-restaurant", "dev", 766, 6060, 1655),
        ("stackoverflow-ner", "dev", 247, 48660, {"NAME": 1124}),
        ("sgd-restaurants", "all", 487, 0, {"RESTAURANT": 1397}),
        ("tweebank-ner", "test", 1201, 19095, {"PER": 273, "ORG": 182, "LOC": 111, "MISC": 184}),
        ("germeval2014", "all", 7300, 138152, 7431),
        ("winer-fr", "all", 1191, 0, 23031),
        ("uner-pt-bosque", "test", 1167, 27604, 1215),
        ("lener-br", "test", 10, 47630, 1536),
        ("bc5cdr", "test", 500, 0, {"Chemical": 5385, "Disease": 4424}),
        ("ieer", "all", 94, 0, 4131),
        ("masc-ne", "test", 70, 0, 5995),
    ],
)
def test_a_split_has_its_published_size(corpora, name, split, documents, tokens, labels):
    loaded = benchmark.load(name, split, corpora)
    counts = Counter(entity.label for document in loaded for entity in document.entities)
    assert len(loaded) == documents
    assert sum(len(document.tokens or ()) for document in loaded) == tokens
    assert (counts.total() if isinstance(labels, int) else counts) == labels
    for document in loaded:
        assert all(document.text[e.start : e.end] == e.text for e in document.entities)


def test_the_raw_form_of_ewt_is_its_text_lines(corpora):
    lines = (corpora / "uner-en-ewt/en_ewt-ud-dev.iob2").read_text(encoding="utf-8").split("\n")
    written = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    raw = benchmark.load("uner-en-ewt-raw", "dev", corpora)
    assert " ".join(document.text for document in raw) == " ".join(written)


def test_the_speed_text_is_not_text_to_learn_from(corpora):
    reserved = {text for text in benchmark.speed_texts(corpora) if len(text) > 1000}
    assert len(reserved) > 4000
    assert reserved.isdisjoint(benchmark.raw_texts("raw-wikinews", corpora))
    with pytest.raises(InputError, match="not text to learn from"):
        next(benchmark.raw_texts("raw-oanc", corpora))


def test_wikipedia_pages_come_without_their_markup(corpora):
    first, *others = islice(benchmark.raw_texts("raw-wikipedia", corpora), 50)
    assert first.startswith("Jarred Shaw (born")
    assert all(page and "<doc" not in page for page in others)


def test_a_missing_corpus_or_split_is_named(tmp_path):
    with pytest.raises(InputError, match="wnut17: no such corpus; set IDENTIFINDER_CORPORA"):
        benchmark.load("wnut17", "dev", tmp_path)
    with pytest.raises(InputError, match="ieer has no 'train' split"):
        benchmark.load("ieer", "train", tmp_path)
