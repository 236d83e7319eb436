import json
import warnings

import pytest

import identifinder
from benchmarks import shipped
from benchmarks.corpora import MUC_CLASSES, load
from identifinder import IdentifinderWarning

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
    "de": (
        "Anna Becker sagte Siemens in Lissabon am 4. März 2025 um 16:30 Uhr, dass die "
        "Gebühr von 12,50 € um 15 % steigt.",
        [
            "Anna Becker",
            "Siemens",
            "Lissabon",
            "4. März 2025",
            "16:30 Uhr",
            "12,50 €",
            "15 %",
        ],
    ),
    "fr": (
        "Anne Moreau a dit à la SNCF à Lisbonne le 4 mars 2025 à 16h30 que la taxe de 12,50 € "
        "augmentera de 15 % pour les voyageurs.",
        ["Anne Moreau", "SNCF", "Lisbonne", "4 mars 2025", "16h30", "12,50 €", "15 %"],
    ),
    "pt": (
        "Ana Ferreira disse à Petrobras em Lisboa no dia 4 de março de 2025 às 16h30 que a taxa de "
        "R$ 12,50 não vai subir mais do que 15%.",
        ["Ana Ferreira", "Petrobras", "Lisboa", "4 de março de 2025", "16h30", "R$ 12,50", "15%"],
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


@pytest.mark.parametrize("language", ["en", "es"])
def test_the_sentence_from_the_slides(taggers, language):
    sentence = shipped.SLIDE_SENTENCES[language]
    assert found(taggers[language], sentence) == shipped.SLIDE_NAMES[language]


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


def test_info_lists_the_labels_of_rules_too(run, tmp_path):
    tagger = identifinder.load("de").with_pattern("TICKET", r"INC-\d+").never_tag(["Mai"])
    tagger.save(tmp_path / "m.idf")
    facts = json.loads(run("info", tmp_path / "m.idf", "--json")[1])
    assert set(facts["labels"]) == {*MUC_CLASSES, "TICKET"}
    assert (facts["patterns"], facts["never_tagged"]) == ({"TICKET": 1}, 1)


def test_recent_companies_are_names_and_eponyms_are_not(taggers):
    text = "OpenAI sued ByteDance. Her Parkinson's disease is mild, and the Foley catheter is out."
    assert found(taggers["en"], text) == {"OpenAI": "ORGANIZATION", "ByteDance": "ORGANIZATION"}


@pytest.mark.parametrize(
    ("language", "corpus", "least"),
    [
        ("en", "uner-en-ewt-raw", 0.74),
        ("en", "ieer", 0.84),
        ("es", "conll2002-es", 0.78),
        ("de", "germeval2014", 0.70),
        ("fr", "winer-fr", 0.83),
        ("pt", "uner-pt-bosque", 0.76),
    ],
)
def test_accuracy_on_the_dev_splits(corpora, taggers, language, corpus, least):
    gold = shipped.running_text.load(corpus, "dev")
    assert shipped.scored(taggers[language].tag_many, gold).f1 > least


def test_english_keeps_its_accuracy_on_all_seven_classes(corpora, taggers):
    gold = load("ieer", "dev")
    assert shipped.scored(taggers["en"].tag_many, gold, MUC_CLASSES).muc.f1 > 0.88


@pytest.mark.parametrize("command", ["tag", "names", "redact"])
def test_text_of_another_language_is_pointed_to_its_model_once(run, tmp_path, command):
    path = tmp_path / "brief.txt"
    path.write_text(f"{EVERY_CLASS['de'][0]}\n" * 3000, encoding="utf-8")
    status, _, errors = run(command, path, "--split", "line")
    assert status == 0
    assert errors.count("seems to be German") == errors.count("-m de") == 1


def test_one_text_in_a_language_with_no_model_gets_a_warning():
    text = "De veerboot vertrok om twaalf uur, en toen we in de haven waren, was het al nacht."
    with pytest.warns(IdentifinderWarning, match="seems to be Dutch.*no shipped model fits"):
        identifinder.load("de").tag(text)


def test_the_library_warns_too_and_a_derived_tagger_does_not_repeat_it():
    tagger, text = identifinder.load("es"), EVERY_CLASS["fr"][0]
    with pytest.warns(IdentifinderWarning, match="French, and the model es is for Spanish") as said:
        tagger.spans([text])
        tagger.only_labels(["PERSON"]).spans([text])
    assert len(said) == 1


@pytest.mark.parametrize("language", list(EVERY_CLASS))
def test_a_model_s_own_language_and_unclear_text_get_no_warning(language):
    with warnings.catch_warnings(action="error"):
        assert len(identifinder.load(language).spans([EVERY_CLASS[language][0]]).start) == 7
        identifinder.load(language).spans(["Los Angeles", "Rio de Janeiro", "12 + 30", ""])
