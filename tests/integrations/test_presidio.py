import pytest

import identifinder

pytest.importorskip("presidio_analyzer")
integration = pytest.importorskip("identifinder.integrations.presidio")

TEXT = "On Monday Ada Lovelace paid $5. Her phone is 212-555-0143."


@pytest.fixture(scope="module")
def en():
    return identifinder.load("en")


def test_presidio_needs_no_spacy_model_and_keeps_its_context_words(en):
    engine = integration.analyzer(en)
    engine.registry.remove_recognizer("EmailRecognizer")  # It would fetch a list.
    found = {TEXT[each.start : each.end]: each for each in engine.analyze(TEXT, "en")}
    assert {text: each.entity_type for text, each in found.items()} == {
        "Monday": "DATE_TIME",
        "Ada Lovelace": "PERSON",
        "212-555-0143": "PHONE_NUMBER",
    }
    assert found["212-555-0143"].score == 0.75


def test_labels_can_be_renamed_and_asked_for(en):
    recogniser = integration.IdentifinderRecognizer(en, entity_types={"MONEY": "SUM"})
    (result,) = recogniser.analyze(TEXT, ["SUM"])
    assert TEXT[result.start : result.end] == "$5"
