import random
import unicodedata
from pathlib import Path

import numpy as np
import pytest

from benchmarks.marked import document_of
from identifinder import Document
from identifinder.quantities import DATA, LABELS, LANGUAGES, atoms
from identifinder.quantities.finder import find, quantities_alone
from identifinder.quantities.grammar.tables import source_digest
from identifinder.quantities.values import with_values
from identifinder.text.scanner import scan
from tests.quantities import reference


def examples(language):
    """Each line is a document, since one quantity can settle the value of another."""
    lines = (Path(__file__).parent / "examples" / f"{language}.txt").read_text("utf-8").splitlines()
    return [document_of(line.replace("\\n", "\n").replace("\\t", "\t")) for line in lines]


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_tables_are_those_of_the_rules(language):
    with np.load(DATA / f"{language}.npz") as stored:
        current = stored["digest"] == source_digest(language)
    assert current, "run python -m identifinder.quantities.grammar"


@pytest.mark.parametrize("language", LANGUAGES)
def test_examples_have_their_spans_and_values(language):
    for example in examples(language):
        found = with_values(Document(example.text, find(example.text, language)), language)
        assert found.entities == example.entities, example.text


def shuffled(language, count):
    """Stretches of the examples, cut anywhere and joined by any gap."""
    generator = random.Random(0)
    pieces = [piece for example in examples(language) for piece in atoms.split(f"{example.text} ")]
    for _ in range(count):
        text = generator.choice(["", "", "x" * atoms.LONG_LINE + " "])
        for _ in range(3):
            start = generator.randrange(len(pieces))
            stretch = "".join(pieces[start : start + generator.randint(1, 9)])
            text += generator.choice([str, str, str, str.upper, str.lower])(stretch)
            text += generator.choice(
                [" ", " ", " ", ", ", "-", ",", "\n", "\r\n ", "\t", "\xa0", "   "]
            )
        yield text


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_kernel_agrees_with_the_reference(language):
    texts = list(shuffled(language, 40))
    tokens = scan(texts)
    expected = [
        [start + offset, end + offset, LABELS.index(label) if label in LABELS else -1, is_sure]
        for text, offset in zip(texts, tokens.offsets.tolist(), strict=False)
        for start, end, label, is_sure in reference.matches(text, language)
    ]
    assert len(expected) > len(texts) / 2
    assert quantities_alone(language).matches(tokens).tolist() == expected


@pytest.mark.parametrize("language", LANGUAGES)
def test_any_span_has_a_value_or_none(language):
    for text in shuffled(language, 300):
        marked = "".join(f"[{text.strip()}|{label}]" for label in LABELS)
        for entity in with_values(document_of(marked), language).entities:
            assert entity.value is None or entity.value.lstrip("-")[0].isdigit()


def test_accents_may_be_apart_or_missing():
    for text in unicodedata.normalize("NFD", "février 2020"), "fevrier 2020", "FÉVRIER 2020":
        (entity,) = with_values(Document(text, find(text, "fr")), "fr").entities
        assert (entity.text, entity.value) == (text, "2020-02")


@pytest.mark.parametrize(
    "text", ["", "1." * 20_000, "9" * 50_000, "$" * 9_000, "\0 5\0%", "\ud800 1"]
)
def test_odd_texts_hold_nothing(text):
    assert find(text) == []


def test_a_text_of_nothing_but_quantities_loses_none():
    assert len(find("2024-03-15," * 500)) == 500
