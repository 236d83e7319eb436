import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from identifinder import Document, InputError, evaluate
from identifinder.text import batching
from tests.made_up import TEXTS, labelled_documents


def found(document):
    return [(entity.text, entity.label) for entity in document.entities]


def test_finds_the_names_of_new_documents(each_tagger):
    gold = labelled_documents(seed=1)
    assert evaluate(gold, each_tagger.tag_many(gold)).f1 > 0.9
    assert found(each_tagger.tag("Ada Lovelace left London.")) == [
        ("Ada Lovelace", "PER"),
        ("London", "LOC"),
    ]


@pytest.mark.parametrize("preset", ["classic", "informative", "full"])
@given(st.lists(st.sampled_from(TEXTS) | st.text(max_size=40), max_size=5))
def test_tags_do_not_depend_on_the_batch_and_offsets_fit_the_text(made_up_taggers, preset, texts):
    tagger = made_up_taggers[preset]
    alone = [tagger.tag(text) for text in texts]
    assert list(tagger.tag_many(texts)) == alone == list(tagger.tag_many(texts, threads=2))
    assert [document.text for document in alone] == texts
    assert all(d.text[e.start : e.end] == e.text for d in alone for e in d.entities)


def test_spans_are_the_entities_as_arrays(each_tagger):
    spans = each_tagger.spans(TEXTS, confidence=True)
    labels = [spans.labels[label] for label in spans.label]
    rows = list(zip(spans.document, spans.start, spans.end, labels, spans.confidence, strict=True))
    documents = enumerate(each_tagger.tag_many(TEXTS, confidence=True))
    assert rows == [
        (i, e.start, e.end, e.label, e.confidence) for i, d in documents for e in d.entities
    ]
    assert len(spans) > 3
    assert len(each_tagger.spans([])) == 0


def test_a_document_keeps_its_tokens_and_fields_and_is_not_changed(each_tagger):
    document = Document.from_tokens([["Suvi", "left", "Dunsk-ish", ""], ["Bye"]], id=7)
    document.fields, document.labelled = {"source": "x"}, False
    tagged = each_tagger.tag(document)
    assert (tagged.id, tagged.tokens, tagged.fields, tagged.labelled) == (
        7,
        document.tokens,
        {"source": "x"},
        True,
    )
    edges = {edge for token in document.tokens for edge in token}
    assert tagged.entities
    assert all({entity.start, entity.end} <= edges for entity in tagged.entities)
    tagged.fields.clear()
    assert (document.entities, document.fields) == ([], {"source": "x"})
    posteriors = each_tagger.posteriors(document)
    assert posteriors.sum(axis=1) == pytest.approx([1] * 5, abs=1e-4)
    assert each_tagger.labels[posteriors[0].argmax() - 1] == "PER"


def test_tag_many_is_lazy(full_tagger):
    endless = (f"Suvi left Dunsk in {year}." for year in count())
    assert len(list(islice(full_tagger.tag_many(endless), 3))) == 3


@pytest.mark.parametrize("threads", [1, 2])
def test_results_before_a_failing_source_still_come_out(full_tagger, threads):
    def failing():
        yield from ["Suvi left Dunsk."] * 30
        raise InputError("bad record")

    results = []
    with pytest.raises(InputError, match="bad record"):
        results.extend(full_tagger.tag_many(failing(), threads=threads))
    assert len(results) == 30


@pytest.mark.parametrize("joint", [". ", "\n\n", " on Monday and it rained "])
def test_a_long_text_loses_no_name_where_it_is_cut(each_tagger, joint):
    repeats = 5 * batching.LONGEST_PASSAGE // 40
    text = f"Yesterday Ada Lovelace joined BBN in Port Ambrel{joint}" * repeats
    expected = [("Ada Lovelace", "PER"), ("BBN", "ORG"), ("Port Ambrel", "LOC")] * repeats
    assert found(each_tagger.tag(text)) == expected
    spans = each_tagger.spans(["", text])
    assert (spans.document[-1], text[spans.start[-1] : spans.end[-1]]) == (1, "Port Ambrel")


def test_a_text_with_no_space_and_a_long_given_sentence(full_tagger):
    assert len(full_tagger.tag("x" * 100_000).text) == 100_000
    sentence = ["Suvi", "left", "Dunsk", "on", "Monday", ","] * 7000
    assert len(full_tagger.tag(Document.from_tokens([sentence])).entities) == 14_000


def test_min_confidence_filters_and_recall_finds_more(full_tagger):
    text = "Zorblat saw Quex. Perhaps Vell met Suvi near Dunsk with Orm and Tak Ili."
    entities = full_tagger.tag(text, confidence=True, recall=8).entities
    assert len(entities) > len(full_tagger.tag(text, recall=-8).entities)
    middle = sorted(entity.confidence for entity in entities)[len(entities) // 2]
    kept = full_tagger.tag(text, confidence=True, recall=8, min_confidence=middle).entities
    assert kept == [entity for entity in entities if entity.confidence >= middle] != entities
    assert full_tagger.tag(text, min_confidence=0.01).entities[0].confidence is None


@pytest.mark.parametrize(
    "option", [{"threads": 0}, {"min_confidence": 2}, {"recall": float("nan")}]
)
def test_bad_options_are_refused_at_once(full_tagger, option):
    with pytest.raises(InputError):
        full_tagger.tag_many([], **option)


def test_one_string_is_not_taken_for_many(full_tagger):
    with pytest.raises(TypeError, match="put this one in a list"):
        full_tagger.tag_many("Suvi left.")
    with pytest.raises(TypeError, match="not NoneType"):
        full_tagger.tag(None)


def test_always_tag(full_tagger):
    listed = full_tagger.always_tag({"DRUG": ["zolvaprine", "", "Rained"], "ORG": ["London Zoo"]})
    text = "Suvi left London Zoo, and it rained ZOLVAPRINE.\n\nit rained"
    expected = [("Suvi", "PER"), ("London Zoo", "ORG"), ("ZOLVAPRINE", "DRUG"), ("rained", "DRUG")]
    assert found(listed.tag(text)) == expected
    assert (
        found(pickle.loads(pickle.dumps(listed)).tag(text, min_confidence=1))[-3:] == expected[1:]
    )
    assert listed.labels == (*full_tagger.labels, "DRUG")
    assert "DRUG" not in dict(map(reversed, found(full_tagger.tag(text))))


@pytest.mark.parametrize(
    ("names", "text", "expected"),
    [
        (["hepatitis B"], "She has hepatitis B.", "hepatitis B."),
        (["Acme Corp."], "She left Acme Corp today", "Acme Corp"),
        (["zolvaprine"], "Take zolvaprine.", "zolvaprine"),
        (["New Zed", "zed"], "A new zed here", "zed"),
        (["New Zed", "zed"], "A New Zed here", "New Zed"),
    ],
)
def test_listed_names_are_found_beside_full_stops_and_longer_entries(
    full_tagger, names, text, expected
):
    assert (expected, "X") in found(full_tagger.always_tag({"X": names}).tag(text))


def test_adapt_gives_a_new_tagger(full_tagger):
    text = "Zorblat left Quex. Zorblat met Zorblat."
    before = full_tagger.posteriors(text)
    adapted = full_tagger.adapt([text, *["Nothing happened."] * 80])
    assert (adapted.posteriors(text) != before).any()
    assert (full_tagger.posteriors(text) == before).all()


def test_threads_share_a_tagger(each_tagger):
    texts = [document.text for document in labelled_documents(200, seed=2)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(each_tagger.tag, texts)) == list(each_tagger.tag_many(texts))


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="no fork here")
def test_a_forked_child_tags_after_its_parent_used_threads(full_tagger):
    expected = list(full_tagger.tag_many(TEXTS[:4], threads=2))
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(
        target=lambda: results.put(list(full_tagger.tag_many(TEXTS[:4], threads=2)))
    )
    child.start()
    assert results.get(timeout=60) == expected
    child.join()


def test_a_batch_leaves_nothing_behind_in_the_memory_that_the_next_one_uses(full_tagger):
    sentences = [document.text for document in labelled_documents(240, seed=3)]
    long = [" &eacute; ".join(sentences[first : first + 60]) for first in range(0, 240, 60)]
    texts = [*long, *sentences, "", *long]
    expected = [full_tagger._described().tag(text).entities for text in long]
    found = [document.entities for document in full_tagger.tag_many(texts)]
    assert found[:4] == found[-4:] == expected
    assert found[4:-5] == [full_tagger.tag(text).entities for text in sentences]
    assert all(expected)


def test_the_mentions_of_a_name_in_a_very_long_text_share_a_string(full_tagger):
    text = "\n\n".join(document.text for document in labelled_documents(20, seed=3))
    entities = full_tagger.tag(text := text * (300_000 // len(text))).entities
    assert all(text[entity.start : entity.end] == entity.text for entity in entities)
    assert len({id(entity.text) for entity in entities}) < len(entities) / 2
