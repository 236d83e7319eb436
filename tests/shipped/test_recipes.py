import lzma
from random import Random

import pytest

from benchmarks.convention.contractions import rejoined
from benchmarks.convention.mentions import Piece, document_of
from benchmarks.convention.passages import passages
from models.recipes import records, wikipedia
from models.recipes.english import labels
from models.recipes.everyday.grammar import Grammar
from models.recipes.reserved import Overlap

HELD_OUT = "We don't know why the mayor's office closed the old bridge on a Monday in spring."


def test_overlap_sees_through_case_and_tokenising():
    overlap = Overlap([HELD_OUT])
    assert overlap.overlaps("So WE DO N'T know why the mayor 's office closed the old bridge , no")
    assert not overlap.overlaps("Nobody knew why the mayor's office closed the old bridge at all.")
    assert not overlap.overlaps("")


def test_passages_are_short_and_lose_no_word():
    text = "A heading\n\n" + "The cat\nsat there. " * 200
    cut = [passage.text for passage in passages(text)]
    assert " ".join(cut).split() == text.split()
    assert cut[0] == "A heading"
    assert max(map(len, cut)) < 1500


def test_portuguese_contractions_are_rejoined_and_names_move_with_them():
    text, mentions = rejoined(Piece("Falou em o Banco de o Brasil", [(11, 28, "ORG")]))
    assert text == "Falou no Banco do Brasil"
    assert [text[start:end] for start, end, _ in mentions] == ["Banco do Brasil"]


def test_stored_labels_hold_no_text_and_fit_only_their_own(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "LABELS", tmp_path)
    found = {"Ann left Rome.": [(0, 3, "PERSON"), (9, 13, "GPE")], "Nobody did.": []}
    records.save_labels("news", found.items())
    assert records.with_labels("news", [*found, "Bob left Rome."]) == found
    assert b"Rome" not in lzma.decompress((tmp_path / "news.xz").read_bytes())


def test_the_teacher_replaces_the_draft_only_where_it_has_read(tmp_path):
    draft = {"text": "Ann sang. Arm grew.", "draft": [[0, 3, "PERSON"], [10, 13, "PERSON"]]}
    records.save(tmp_path / "draft/news.jsonl", [draft | {"doubted": [[10, 19]]}] * 2)
    records.save(tmp_path / "teacher/news.0000.jsonl", [[[10, 13, "ORG"]]])
    read, unread = (found for _, found in labels.merged(tmp_path, "news"))
    assert read == [(0, 3, "PERSON"), (10, 13, "ORG")]
    assert unread == [(0, 3, "PERSON"), (10, 13, "PERSON")]


def test_an_organisation_that_only_the_draft_sees_is_unknown():
    drafted = document_of("Bosch in Ulm", [(0, 5, "ORGANIZATION")])
    document = wikipedia.reconciled(drafted, [(0, 5, "LOC"), (9, 12, "LOC")])
    assert [(e.text, e.label) for e in document.entities] == [("Ulm", "LOCATION")]
    assert list(document.unlabelled_spans) == [(0, 5)]


@pytest.mark.parametrize("language", ["en", "es", "de", "fr", "pt"])
def test_generated_text_is_free_of_notation_and_its_spans_are_trim(language):
    lists = "first last coined city country known_person known_first known_last known_place"
    grammar = Grammar(language, {name: ["Xyz"] for name in [*lists.split(), "known_organisation"]})
    chance = Random(0)
    for _ in range(500):
        text, mentions = grammar.written("text", chance)
        assert not {"{", "}"} & set(text)
        assert all(text[a:b] == text[a:b].strip() != "" for a, b, _ in mentions)
