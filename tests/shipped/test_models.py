import pytest

import identifinder
from benchmarks import shipped
from benchmarks.corpora import MUC_CLASSES
from models.recipes.documents import document_of
from models.recipes.reserved import SLIDE_SENTENCES

EVERY_CLASS = {
    "en": (
        "Jane Okafor told Siemens in Lisbon on March 4, 2025 at 3:30 p.m. that the "
        "$2.5 million fee would rise 12%.",
        ["Jane Okafor", "Siemens", "Lisbon", "March 4, 2025", "3:30 p.m.", "$2.5 million", "12%"],
    ),
    "es": (
        "Ana García dijo a Iberdrola en Lisboa el 4 de marzo de 2025 a las 16:30 que la tasa de "
        "12,50 € subirá un 15 %.",
        ["Ana García", "Iberdrola", "Lisboa", "4 de marzo de 2025", "16:30", "12,50 €", "15 %"],
    ),
}


@pytest.fixture(scope="module")
def taggers():
    return {language: identifinder.load(language) for language in EVERY_CLASS}


def found(tagger, text):
    return {entity.text: entity.label for entity in tagger.tag(text).entities}


@pytest.mark.parametrize("language", list(EVERY_CLASS))
def test_all_seven_classes_are_found(taggers, language):
    text, expected = EVERY_CLASS[language]
    assert found(taggers[language], text) == dict(zip(expected, MUC_CLASSES, strict=True))
    assert set(taggers[language].labels) == set(MUC_CLASSES)


@pytest.mark.parametrize("language", list(EVERY_CLASS))
def test_the_sentence_from_the_slides(taggers, language):
    assert found(taggers[language], SLIDE_SENTENCES[language]) == shipped.SLIDE_NAMES[language]


def test_names_are_found_without_capitals(taggers):
    assert found(taggers["en"], "hey john, i land in seattle at 5pm") == {
        "john": "PERSON",
        "seattle": "LOCATION",
        "5pm": "TIME",
    }


@pytest.mark.parametrize("language", list(EVERY_CLASS))
def test_the_model_carries_its_licence(run, language):
    status, output, _ = run("info", language)
    assert status == 0
    assert "CC BY-SA 4.0. Trained on" in output


def test_english_keeps_its_accuracy_on_the_dev_splits(corpora):
    figures = shipped.english_figures(shipped.ours("en"), "dev")
    assert figures["**EWT, names**"] > 0.73
    assert figures["**IE-ER, seven classes, MUC F**"] > 0.88


def test_overlap_counts_a_touching_span_of_the_same_group():
    text = "a b c d e f"
    gold = document_of(text, [(0, 3, "DATE"), (8, 9, "DATE")])
    predicted = document_of(text, [(2, 5, "TIME"), (8, 9, "MONEY")])
    assert shipped.overlap_f1([gold], [predicted], {"DATE", "TIME"}) == pytest.approx(2 / 3)
