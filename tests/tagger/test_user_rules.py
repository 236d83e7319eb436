import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

import identifinder
from identifinder import Document, InputError
from tests.made_up import labelled_documents

TEXT = "Yesterday we met Will Featherstone in New York."


@pytest.fixture(scope="module")
def en():
    return identifinder.load("en")


def found(tagger, text, **options):
    return [(entity.text, entity.label) for entity in tagger.tag(text, **options).entities]


def test_a_listed_name_joins_the_longer_name_that_the_model_found(en):
    assert ("Will Featherstone", "PERSON") in found(en, TEXT)
    assert found(en.always_tag({"PERSON": ["Will"]}), TEXT) == found(en, TEXT)
    assert ("met Will Featherstone", "PERSON") in found(
        en.always_tag({"PERSON": ["met Will"]}), TEXT
    )


def test_a_name_of_another_label_keeps_what_is_left_of_it(en):
    entities = en.always_tag({"STAFF": ["Will"]}).tag(TEXT, confidence=True).entities
    will, rest = entities[-3:-1]
    assert (will.text, will.label, will.confidence) == ("Will", "STAFF", 1)
    assert (rest.text, rest.label) == ("Featherstone", "PERSON")


@given(st.lists(st.tuples(st.integers(0, 46), st.integers(1, 20), st.booleans()), max_size=4))
def test_no_rule_uncovers_a_letter(en, spans):
    tagger = en
    for start, length, same in spans:
        tagger = tagger.with_pattern("PERSON" if same else "X", rf"^.{{{start}}}\K.{{1,{length}}}")
    before, after = (
        [place for e in each.tag(TEXT).entities for place in range(e.start, e.end)]
        for each in (en, tagger)
    )
    wanted = {*before, *(place for start, n, _ in spans for place in range(start, start + n))}
    assert after == sorted(set(after))
    assert set(after) <= wanted
    assert all(place in after for place in wanted if TEXT[place : place + 1].isalpha())


@pytest.mark.parametrize(
    ("gap", "expected"), [("\n", 1), ("\r\n", 1), ("\n\n", 0), ("\r\n \r\n", 0), ("\r\r", 0)]
)
def test_a_listed_name_does_not_cross_a_blank_line(full_tagger, gap, expected):
    listed = full_tagger.always_tag({"X": ["zolva prine"]})
    assert [label for _, label in found(listed, f"take zolva{gap}prine")].count("X") == expected


def test_a_speech_model_finds_names_listed_with_punctuation():
    speech = identifinder.train(labelled_documents(60), preset="classic", case="speech")
    listed = speech.always_tag({"X": ["Jean-Luc", "Zorp, Inc."]})
    assert ("Jean-Luc", "X") in found(listed, "we saw Jean-Luc there")
    assert ("zorp inc", "X") in found(listed, "we saw zorp inc there")


@pytest.mark.parametrize("label", ["O", " ", "A\nB"])
def test_unfit_labels_are_refused(full_tagger, label):
    with pytest.raises(InputError, match="label"):
        full_tagger.always_tag({label: ["Zorp"]})
    with pytest.raises(InputError, match="label"):
        full_tagger.with_pattern(label, "Zorp")


def test_never_tag_drops_only_what_lies_within_a_listed_name(en):
    assert found(en.never_tag(["Will", "NEW YORK"]), TEXT) == found(en, TEXT)[:-1]
    assert found(en.never_tag(["in new york"]), TEXT) == found(en, TEXT)[:-1]
    both = en.never_tag(["New York"]).always_tag({"CITY": ["New York"]})
    assert found(both, TEXT)[-1] == ("New York", "CITY")
    with pytest.raises(InputError, match="list of strings"):
        en.never_tag("New York")


def test_rules_survive_pickling(full_tagger):
    tagger = full_tagger.with_pattern("TICKET", r"see \KINC\d+ ?").never_tag(["INC2", "Suvi"])
    copy = pickle.loads(pickle.dumps(tagger))
    assert found(copy, "Suvi said see INC1 and see INC2") == [("INC1", "TICKET")]


def test_a_match_never_splits_a_given_token(full_tagger):
    document = Document.from_tokens([["see", "ab-12x", "now"]])
    assert ("ab-12x", "N") in found(full_tagger.with_pattern("N", r"\d*"), document)


def test_bad_patterns_are_refused(full_tagger, monkeypatch):
    with pytest.raises(InputError, match=r"the pattern '\(a' is not valid"):
        full_tagger.with_pattern("X", "(a")
    monkeypatch.setattr("identifinder.tagger.user_rules._SECONDS", 0.05)
    with pytest.raises(InputError, match="ran away"):
        full_tagger.with_pattern("X", "(a|aa)+$").tag("a" * 60 + "b")


def test_the_options_of_tag(run, tmp_path):
    (tmp_path / "a.txt").write_text("Ada Lovelace left London with k=7.")
    (tmp_path / "never.txt").write_text("london\n")
    options = ["--never-tag", tmp_path / "never.txt", "--pattern", r"KEY=k=\d"]
    _, output, _ = run("tag", tmp_path / "a.txt", *options)
    assert [each["text"] for each in json.loads(output)["entities"]] == ["Ada Lovelace", "k=7"]
