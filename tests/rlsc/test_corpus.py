import sys

import numpy as np
import pytest
from msgspec.structs import replace

from identifinder import Document, Entity, IdentifinderWarning, InputError
from identifinder.rlsc.corpus import prepare
from identifinder.rlsc.filters import study
from identifinder.rlsc.pos import parts_of_speech
from tests.rlsc.samples import threads


def name_words(corpus):
    return [corpus.spellings[index] for index in corpus.spelling[corpus.names]]


def test_folds_are_even_and_follow_the_seed():
    one, same, other = (prepare(threads(), None, seed).folds for seed in (0, 0, 1))
    assert np.bincount(one).tolist() == [6] * 6
    assert one.tolist() == same.tolist() != other.tolist()


def test_every_fold_gets_one_of_six_documents_with_names():
    documents = [replace(d, entities=[]) if d.id >= 6 else d for d in threads()]
    assert sorted(prepare(documents, None, 0).folds[:6]) == list(range(6))


def test_classes_choose_what_counts_as_a_name():
    corpus = prepare(threads(), ["BAR"], 0)
    assert corpus.labels == ["BAR"]
    assert corpus.names.sum() == 12 * 5


@pytest.mark.parametrize(
    ("documents", "classes", "message"),
    [
        (threads(), ["PUB"], "no class 'PUB', only BAR, CAFE"),
        (threads(12), ["BAR"], "has only 4"),
        ([Document("No names.")], None, "no labelled names"),
        ([], None, "no labelled names"),
        ([*threads(), Document("Raw.", id="raw", labelled=False)], None, "raw: it is not labelled"),
    ],
)
def test_a_corpus_that_cannot_be_used_is_refused(documents, classes, message):
    with pytest.raises(InputError, match=message):
        prepare(documents, classes, 0)


def test_one_long_document_is_cut_into_passages_and_loses_nothing():
    text = "We ate at Casa. Pepe today. It was good. " * 600
    starts = range(10, len(text), 41)
    document = Document(text, [Entity(start, start + 10, "CAFE", "Casa. Pepe") for start in starts])
    with pytest.warns(IdentifinderWarning, match="fewer than 6 documents"):
        corpus = prepare([document], None, 0)
    assert "".join(part.text for part in corpus.documents) == text
    found = [part.text[e.start : e.end] for part in corpus.documents for e in part.entities]
    assert found == ["Casa. Pepe"] * 600
    assert name_words(corpus) == ["Casa", ".", "Pepe"] * 600
    assert corpus.scores(warn=False).total_documents == corpus.units.max() + 1 == 18


def test_lone_sentences_stay_with_their_neighbours():
    sentence = replace(Document.from_tokens([["a"] * 10]), entities=[Entity(0, 1, "X", "a")])
    with pytest.warns(IdentifinderWarning, match="no document boundaries"):
        folds = prepare([sentence] * 480, None, 0).folds
    assert (folds.reshape(12, 40) == folds[::40, None]).all()


def test_raw_text_is_tokenised_without_looking_at_the_names():
    corpus = prepare([Document("Villas here", [Entity(0, 5, "X", "Villa")])] * 6, None, 0)
    assert name_words(corpus) == ["Villas"] * 6


def test_what_nobody_labelled_is_not_known():
    documents = threads()
    documents[0].unlabelled_spans = [documents[0].sentences[7]]
    documents[1].classes = frozenset({"CAFE"})
    known = prepare(documents, None, 0).known.reshape(36, -1)
    assert known.sum(axis=1).tolist() == [49, 5, *[56] * 34]


def test_without_a_column_or_a_tagger_the_baseline_goes_on_and_says_so(monkeypatch):
    monkeypatch.setitem(sys.modules, "spacy", None)
    corpus = prepare([replace(document, pos=None) for document in threads()], None, 0)
    with pytest.warns(IdentifinderWarning, match="without parts of speech"):
        tags, source, _ = parts_of_speech(corpus)
    assert tags is None
    assert source.startswith("none")
    with pytest.raises(InputError, match="cannot load the tagger es_core_news_sm"):
        parts_of_speech(corpus, "es_core_news_sm")


def test_a_real_tagger_tags_the_corpuss_own_tokens():
    pytest.importorskip("en_core_web_sm")
    document = Document.from_tokens([["We", "visited", "London", "."], ["It", "rained", "."]])
    document.entities = [Entity(11, 17, "LOC", "London")]
    tags, source, _ = parts_of_speech(prepare([document] * 6, None, 0))
    assert tags == ["PRP", "VBD", "NNP", ".", "PRP", "VBD", "."] * 6
    assert "en_core_web_sm" in source


def test_the_filter_study():
    corpus = prepare(threads(), None, 0)
    found = study(corpus, corpus.scores(warn=False))
    assert (found.words, found.name_words) == (10 + 3 * 36, 36)
    # The 36 names tie for the top by RIDF, and with 72 other words by IDF.
    assert (found.ranks["RIDF"].mean, found.ranks["IDF"].median) == (18.5, 54.5)
    best = found.top_words["Mixture"][0]
    assert (best.rank, best.word, best.in_names, best.frequency) == (1, "nameaa", 5, 5)
    assert [word.rank for word in found.top_name_words["Gain"]] == list(range(1, 11))
    in_names, overall = 4, corpus.scores(warn=False)
    mean = overall.xi @ overall.frequency / overall.total_tokens
    assert found.relative_scores["xI"].mean == pytest.approx(in_names / mean)
    assert all(pair.correlation is None for pair in found.pairs)


def test_overlap_and_correlation_are_over_the_words_of_names():
    documents = []
    for number in range(8):
        words = [f"name{number}"] * (number + 1) + ["filler"] * (20 - number)
        document = Document.from_tokens([words], id=number)
        document.entities = [Entity(0, 5, "X", words[0])]
        documents.append(document)
    corpus = prepare(documents, None, 0)
    found = study(corpus, corpus.scores(warn=False))
    pair = found.pairs[2]
    assert (pair.first, pair.second) == ("RIDF", "Mixture")
    assert found.thresholds["RIDF"].words_above == found.thresholds["Mixture"].words_above == 4
    assert (pair.above_both, pair.expected_if_independent) == (4, 2)
    assert pair.correlation > 0.9
