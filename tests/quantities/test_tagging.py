"""The rules inside a tagger."""

import csv
import io
import json
import pickle
import random

import numpy as np
import pytest

import identifinder
from benchmarks.marked import document_of
from identifinder import Document, InputError
from identifinder.quantities import LABELS
from identifinder.quantities.finder import Quantities, quantities_alone
from identifinder.text.scanner import scan
from tests.quantities.test_rules import shuffled

CLASSES = ("PERSON", *LABELS)
TEXT = "Ann Lee paid $4.2 million, or 12.5%, on 03/04/2021 and again at 2021-05-03T17:30."


@pytest.fixture(scope="module")
def english():
    return identifinder.load("en")._described(quantities="en")


def shown(entities):
    return [f"{entity.text}|{entity.label}" for entity in entities]


def merged(tokens, names, language="en"):
    names = np.array(names, np.int32).reshape(-1, 4)
    spans, _ = Quantities(language, CLASSES).added([""], tokens, names, None)
    return [(start, end, CLASSES[name_class - 1]) for _, start, end, name_class in spans.tolist()]


@pytest.mark.parametrize(
    ("language", "found", "expected"),
    [
        ("en", "paid [Acme USD] 500 to [Ann]", ["Acme|PERSON", "USD 500|MONEY", "Ann|PERSON"]),
        ("en", "[15.03.2024, Ann Lee]", ["15.03.2024|DATE", "Ann Lee|PERSON"]),
        ("en", "[Theresa May] 2019 and [April]", ["Theresa May|PERSON", "April|PERSON"]),
        ("es", "el 9 de [Julio]", ["9 de Julio|DATE"]),
        ("es", "[Avenida 9 de Julio]", ["Avenida 9 de Julio|PERSON"]),
        ("en", "[Fri, 15 Mar 2024 09:41|DATE]", ["Fri, 15 Mar 2024|DATE", "09:41|TIME"]),
        ("en", "NW-[2024-88213|DATE] and [4.12.7|DATE] and [Acme 1.2.3]", ["Acme 1.2.3|PERSON"]),
    ],
)
def test_who_wins_an_overlap(language, found, expected):
    document = document_of(found)
    tokens = scan([document.text])
    names = [
        (0, *np.searchsorted(tokens.starts, [e.start, e.end]), CLASSES.index(e.label) + 1)
        for e in document.entities
    ]
    spans = merged(tokens, names, language)
    assert [f"{document.text[start:end]}|{label}" for start, end, label in spans] == expected


def merged_slowly(text, names, matches):
    spans, standing = list(names), list(names)
    for start, end, label, is_sure in matches:
        met = [(a, b, own) for a, b, own in standing if a < end and start < b]
        if not (is_sure or all(start <= a and b <= end and b - a < end - start for a, b, _ in met)):
            continue
        has_head = {b for a, b, _ in spans if any(map(str.isalpha, text[a:start]))}
        standing = [
            (a, b, own)
            for a, b, own in standing
            if a >= end or (own == "PERSON" and (label < 0 or b not in has_head))
        ]
        for a, b, own in [span for span in spans if span[0] < end and start < span[1]]:
            if own == "PERSON" and label < 0:
                continue
            spans.remove((a, b, own))
            letters = [place for place in range(a, b) if text[place].isalpha()]
            before, after = [p for p in letters if p < start], [p for p in letters if p >= end]
            if own == "PERSON" and (before or after):
                spans.append((a, before[-1] + 1, own) if before else (after[0], b, own))
        spans += [(start, end, LABELS[label])] * (label >= 0)
    return sorted(spans)


def test_merging_agrees_with_the_reference():
    generator = random.Random(0)
    for text in shuffled("en", 500):
        tokens = scan([text])
        cuts = sorted({generator.randint(0, len(tokens.starts)) for _ in range(6)})
        rows = [
            (0, a, b, generator.choice([1, 1, 2]))
            for a, b in zip(cuts[::2], cuts[1::2], strict=False)
        ]
        names = [(tokens.starts[a], tokens.ends[b - 1], CLASSES[c - 1]) for _, a, b, c in rows]
        matches = quantities_alone("en").matches(tokens).tolist()
        assert merged(tokens, rows) == merged_slowly(text, names, matches), (text, names)


def test_every_way_to_tag_agrees(english):
    texts = [TEXT, "", *shuffled("en", 200)]
    alone = [english.tag(text).entities for text in texts]
    assert [document.entities for document in english.tag_many(texts, threads=2)] == alone
    spans = english.spans(texts, confidence=True)
    labels = [spans.labels[label] for label in spans.label]
    places = [(n, e.start, e.end, e.label) for n, found in enumerate(alone) for e in found]
    assert list(zip(spans.document, spans.start, spans.end, labels, strict=True)) == places
    sure = english.spans(texts, min_confidence=0.98)
    assert sure.start.tolist() == spans.start[spans.confidence >= 0.98].tolist() != []


def test_only_a_model_that_asks_for_the_rules_has_them(full_tagger, tmp_path):
    text = "am 15. März 2024 um 17.30 Uhr"
    assert not {entity.label for entity in full_tagger.tag(text).entities} & {*LABELS}
    full_tagger._described(quantities="de").save(tmp_path / "de.idf")
    german = pickle.loads(pickle.dumps(identifinder.load(tmp_path / "de.idf")))
    assert german.labels == (*full_tagger.labels, *LABELS)
    assert "17.30 Uhr|TIME" in shown(german.tag(text).entities)


def test_given_tokens_and_sentences_are_kept_whole(english):
    document = Document.from_tokens(
        [["at", "2021-05-03T17:30", "for", "$", "5"], ["million", "fans"]]
    )
    entities = english.tag(document).entities
    assert "$ 5 million|MONEY" not in shown(entities)
    starts, ends = zip(*document.tokens, strict=True)
    assert all(entity.start in starts and entity.end in ends for entity in entities)
    whole = Document.from_tokens([["for", "DKK", "5", "bn"]])
    assert shown(english.tag(whole).entities) == ["DKK 5 bn|MONEY"]


@pytest.mark.parametrize(
    ("values", "date"), [(True, None), ("dmy", "2021-04-03"), ("mdy", "2021-03-04")]
)
def test_values(english, values, date):
    expected = [None, "4200000 USD", "12.5", date, "2021-05-03", "17:30"]
    for document in english.tag(TEXT, values=values), *english.tag_many([TEXT], values=values):
        assert [entity.value for entity in document.entities] == expected
    assert not any(entity.value for entity in english.tag(TEXT).entities)


def test_values_in_a_frame(english):
    frame = pytest.importorskip("polars").DataFrame(
        {"text": ["Ann Lee", "by 25/04/2021 or 03/04/2021"]}
    )
    values = english.tag_frame(frame, values=True)["value"].to_list()
    assert values == [None, "2021-04-25", "2021-04-03"]


def test_an_unknown_order_is_refused_at_once(english):
    with pytest.raises(InputError, match="dmy"):
        english.tag_many([], values="ymd")


def test_the_command_writes_values(run, english, tmp_path):
    english.save(model := tmp_path / "en.idf")
    (path := tmp_path / "in.jsonl").write_text(json.dumps({"text": TEXT, "value": "mine"}))
    entities = json.loads(run("tag", path, "-m", model, "--values")[1])["entities"]
    assert ["value" in entity for entity in entities] == [False, True, True, False, True, True]
    for options, own, date in (
        ([], "value", "mine"),
        (["--date-order", "dmy"], "input_value", "2021-04-03"),
    ):
        rows = list(
            csv.DictReader(io.StringIO(run("tag", path, "-m", model, "--to", "csv", *options)[1]))
        )
        assert (rows[3][own], rows[3]["value"]) == ("mine", date)


def test_explain_shows_the_tags_that_tag_gives(run, english, tmp_path):
    english.save(model := tmp_path / "en.idf")
    text = "Ann Lee paid DKK 1.9bn for NW-2024-88213 on 15-Mar-2024."
    tokens = list(map(json.loads, run("explain", text, "-m", model, "--json")[1].splitlines()))
    entities = english.tag(text).entities
    for token in tokens:
        around = [e.label for e in entities if e.start <= token["start"] < e.end]
        assert [token["chosen"]["label"]] == (around or [None])
    assert not tokens[0]["by_rule"]
    assert "by rule" in run("explain", text, "-m", model)[1]
