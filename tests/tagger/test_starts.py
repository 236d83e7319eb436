"""Training that starts from a shipped model or a chosen one."""

import pickle

import numpy as np
import pytest
from msgspec.structs import replace

import identifinder
from identifinder import Document, InputError, ModelError, load, train
from identifinder.labelled import held_out
from identifinder.labelled.corpus import build_corpus
from identifinder.lexicon import load_lexicon
from identifinder.support.container import shipped
from tests.made_up import labelled_documents

ENGLISH = {
    "PER": ["Maria Sandoval", "John Carter", "Alice Brown", "David Cohen", "Peter Novak"],
    "LOC": ["Chicago", "France", "Berlin", "Ohio"],
    "ORG": ["Microsoft", "General Motors", "Acme Corp.", "Harvard University"],
    "DRUG": ["aspirin", "insulin", "warfarin"],
}
PATTERNS = [
    "The nurse said that PER had been given DRUG in the morning .",
    "Last year PER moved to LOC , and now works for ORG .",
    "A spokesman for ORG said that the price of DRUG would not rise .",
]
UNSEEN = "Susan Whitfield of Morgan Stanley flew to Japan, where she was given insulin."


def notes(**spellings):
    """Sentences of English, with only these kinds labelled, as spelled."""
    return [
        replace(
            document,
            entities=[
                replace(entity, label=spellings[entity.label])
                for entity in document.entities
                if entity.label in spellings
            ],
        )
        for document in labelled_documents(15, names=ENGLISH, patterns=PATTERNS)
    ]


def found(tagger, text=UNSEEN):
    return [(entity.text, entity.label) for entity in tagger.tag(text).entities]


@pytest.fixture(scope="module")
def clinic():
    return train(notes(PER="Patient", DRUG="Drug"))


def test_only_the_users_labels_are_written(clinic):
    assert clinic.labels == ("Drug", "Patient")
    assert found(clinic) == [("Susan Whitfield", "Patient"), ("insulin", "Drug")]
    weighed = clinic.tag(UNSEEN, confidence=True).entities
    assert [entity.confidence > 0.5 for entity in weighed] == [True, True]
    posteriors = clinic.posteriors(UNSEEN)
    assert posteriors.argmax(1).tolist()[:8] == [2, 2, 0, 0, 0, 0, 0, 0]
    np.testing.assert_allclose(posteriors.sum(1), 1, atol=1e-4)
    assert not clinic.has_seen("London")


def test_labels_are_matched_by_the_data_and_not_by_their_spelling(run, tmp_path):
    identifinder.write(notes(PER="LOCATION", LOC="PERSON", DRUG="ORG"), tmp_path / "notes.jsonl")
    _, _, said = run("train", tmp_path / "notes.jsonl", "-o", tmp_path / "m.idf")
    assert "model en, with LOCATION as PERSON, ORG as new, PERSON as LOCATION." in said
    assert found(load(tmp_path / "m.idf"))[:2] == [
        ("Susan Whitfield", "LOCATION"),
        ("Japan", "PERSON"),
    ]


@pytest.mark.parametrize("option", ["--base", "--lexicon"])
def test_none_keeps_the_shipped_model_out(run, tmp_path, option):
    identifinder.write(notes(PER="Patient"), tmp_path / "notes.jsonl")
    _, _, said = run("train", tmp_path / "notes.jsonl", option, "none", "-o", tmp_path / "m.idf")
    assert "shipped model" not in said
    assert load(tmp_path / "m.idf")._contents.description.licence == ""
    assert (tmp_path / "m.idf").stat().st_size < 1 << 20


def test_the_licence_of_the_shipped_model_is_carried(clinic):
    assert clinic._contents.description.licence == load("en")._contents.description.licence


def test_a_chosen_base_keeps_its_classes_under_the_names_that_are_matched():
    tagger = train(notes(PER="Patient", DRUG="Drug"), base="en", match={"Patient": "PERSON"})
    assert set(tagger.labels) == {*load("en").labels, "Patient", "Drug"} - {"PERSON"}
    assert [label for _, label in found(tagger)] == ["Patient", "ORGANIZATION", "LOCATION", "Drug"]


def test_a_model_that_started_from_a_shipped_one_can_be_a_base(clinic):
    tagger = train(notes(PER="Patient", LOC="Town"), base=clinic)
    assert tagger.labels == ("Drug", "Patient", "Town")
    assert [label for _, label in found(tagger, "Alice Brown moved to Ohio.")] == [
        "Patient",
        "Town",
    ]
    assert "Morgan Stanley" not in dict(found(tagger))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"match": {"Nurse": "PERSON"}}, "no label 'Nurse'"),
        ({"match": {"Patient": "HUMAN"}}, "no class 'HUMAN'"),
        ({"match": {"Patient": "PERSON"}, "base": None}, "there is none"),
        ({"match": {"Patient": "DATE"}, "base": "de"}, "DATE by rule alone"),
    ],
)
def test_a_match_that_cannot_hold_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        train(notes(PER="Patient"), **options)


@pytest.mark.parametrize("also", [{}, {"Patient": "PERSON"}])
def test_a_label_that_is_a_class_of_the_base_cannot_be_another_too(also):
    with pytest.raises(InputError, match="cannot be matched to another"):
        train(notes(PER="Patient", LOC="LOCATION"), base="en", match=also | {"LOCATION": "PERSON"})


def test_text_of_no_plain_language_is_said_to_start_from_nothing(run, tmp_path):
    titles = labelled_documents(15, names=ENGLISH, patterns=["DRUG tablets , ORG"])
    identifinder.write(titles, tmp_path / "titles.jsonl")
    _, _, said = run("train", tmp_path / "titles.jsonl", "-o", tmp_path / "m.idf")
    assert "starts from nothing" in said


def test_a_label_cannot_be_given_two_classes(run, tmp_path):
    identifinder.write(notes(PER="Patient"), tmp_path / "notes.jsonl")
    both = "--match", "Patient=PERSON", "--match", "Patient=LOCATION"
    status, _, said = run("train", tmp_path / "notes.jsonl", *both, "-o", tmp_path / "m.idf")
    assert status == 1
    assert "Patient two classes" in said


def test_renaming_a_class_that_rules_also_find_gets_a_warning():
    with pytest.warns(identifinder.IdentifinderWarning, match="writing DATE beside When"):
        train(notes(PER="When"), base="en", match={"When": "DATE"})


def test_values_from_a_model_with_no_quantities_get_a_warning(run, clinic, tmp_path):
    clinic.save(tmp_path / "m.idf")
    (tmp_path / "note.txt").write_text(UNSEEN)
    assert (
        "no such label"
        in run("tag", tmp_path / "note.txt", "-m", tmp_path / "m.idf", "--values")[2]
    )
    assert not run("tag", tmp_path / "note.txt", "--values")[2]


def test_a_shipped_lexicon_is_a_checksum_unless_the_file_is_self_contained(tmp_path, monkeypatch):
    tagger = train(notes(PER="Patient"), lexicon=load_lexicon("en"))
    tagger.save(tmp_path / "small.idf")
    tagger.save(tmp_path / "whole.idf", self_contained=True)
    assert (tmp_path / "small.idf").stat().st_size < 1 << 20 > len(pickle.dumps(tagger))
    expected = tagger.posteriors(UNSEEN)

    # A later release, in which "en" is another lexicon.
    (tmp_path / "later").mkdir()
    (tmp_path / "later" / "en.lex").symlink_to(shipped("multilingual.lex"))
    monkeypatch.setenv("IDENTIFINDER_MODELS", str(tmp_path / "later"))
    assert (load(tmp_path / "small.idf").posteriors(UNSEEN) == expected).all()

    monkeypatch.setattr("identifinder.lexicon.shipped.shipped_files", lambda _: [])
    assert (load(tmp_path / "whole.idf").posteriors(UNSEEN) == expected).all()
    with pytest.raises(ModelError, match=r"small\.idf: .*upgrade"):
        load(tmp_path / "small.idf")


def one_long_sentence(documents):
    """As a token file with no blank line is read."""
    words, entities, offset = [], [], 0
    for document in documents:
        entities += [
            replace(e, start=e.start + offset, end=e.end + offset) for e in document.entities
        ]
        words += document.text.split()
        offset += len(document.text)
    return replace(Document.from_tokens([words]), entities=entities)


@pytest.mark.parametrize("preset", ["classic", "full"])
def test_a_corpus_with_no_sentence_breaks_trains_and_is_measured(preset, tmp_path):
    train([one_long_sentence(labelled_documents(80))], preset=preset, lexicon=None).save(
        tmp_path / "m.idf"
    )
    tagger, gold = load(tmp_path / "m.idf"), labelled_documents(20, seed=9)
    assert tagger._contents.description.held_out_f1 > 0.7
    assert identifinder.evaluate(gold, tagger.tag_many(gold)).f1 > 0.7


def test_a_part_of_one_huge_document_is_held_out(monkeypatch):
    monkeypatch.setattr(held_out, "_MOST_HELD_OUT_TOKENS", 300)
    monkeypatch.setattr(held_out, "_STRETCH", 50)
    corpus = build_corpus([one_long_sentence(labelled_documents(300))], ["LOC", "ORG", "PER"])
    held = held_out.held_out_sentences(corpus)
    assert 100 < len(corpus.select(held).classes) < 450


def test_weights_that_are_not_finite_make_no_model(monkeypatch):
    from identifinder.presets.full.fitting import recipes

    monkeypatch.setattr(recipes, "FROM_NOTHING", recipes.Recipe(first_term_weight=np.nan))
    with pytest.raises(InputError, match="cannot be fitted"):
        train(labelled_documents(5), lexicon=None)
