import re

import pytest

from benchmarks.convention import ancora
from benchmarks.convention.names import names
from benchmarks.convention.quantities import quantities
from identifinder import Entity
from models.recipes.documents import document_of, swapped
from models.recipes.english import labels


def parsed(marked):
    """Text and mentions from "see [Paris|LOC]"."""
    text, mentions = "", []
    for plain, words, label in re.findall(r"([^[]*)(?:\[(.*?)\|(\w+)\])?", marked):
        text += plain
        if label:
            mentions.append((len(text), len(text) + len(words), label))
        text += words
    return text, mentions


def shown(text, mentions):
    return [f"{text[start:end]}|{label}" for start, end, label in mentions]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("in [the United States'|GPE] view", ["United States|LOCATION"]),
        ("[The Hague|GPE]", ["The Hague|LOCATION"]),
        ("[Lt. Gen. Ann Lee's|PERSON] order", ["Ann Lee|PERSON"]),
        ("[Acme Inc|ORG]. said", ["Acme Inc.|ORGANIZATION"]),
        ("a [French|NORP] fan, @[jo_99|PER]", []),
    ],
)
def test_names_lose_articles_titles_and_possessives(marked, expected):
    text, mentions = parsed(marked)
    assert shown(text, names(text, mentions)) == expected


def test_an_annotator_s_possessive_is_part_of_the_name():
    text, mentions = parsed("lunch at [Wendy's|ORG]")
    assert shown(text, names(text, mentions, by_hand=True)) == ["Wendy's|ORGANIZATION"]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[last year|DATE], for [three weeks|DATE]", []),
        ("[late last Tuesday|DATE]", ["Tuesday|DATE"]),
        ("in [the early 1990s|DATE]", ["1990s|DATE"]),
        ("from [1994 to 1997|DATE]", ["1994|DATE", "1997|DATE"]),
        (
            "on Friday, Sept. 17, 2004 at 5 p.m. ET",
            ["Friday, Sept. 17, 2004|DATE", "5 p.m. ET|TIME"],
        ),
        ("[the 2004 Olympics|EVENT]", ["2004|DATE"]),
        ("[more than $5.4 million|MONEY]", ["$5.4 million|MONEY"]),
        ("costs [20 pounds|MONEY], weighs [9 pounds|QUANTITY]", ["20 pounds|MONEY"]),
        ("[about five per cent|PERCENT] or 2.5%", ["five per cent|PERCENT", "2.5%|PERCENT"]),
        ("won in [1:58.69|TIME]; all 12 may go", []),
    ],
)
def test_quantities_are_cut_to_the_absolute_expression(marked, expected):
    text, mentions = parsed(marked)
    assert shown(text, quantities(text, mentions)) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("unos 6.800 millones de [pesetas|MONEY]", ["6.800 millones de pesetas|MONEY"]),
        ("pagan en [euros|MONEY]", []),
        ("el [pasado lunes|DATE] y el [año|DATE] pasado", ["lunes|DATE"]),
        ("a las [20.00|DATE] horas", ["20.00 horas|TIME"]),
        ("un 4,5% más", ["4,5%|PERCENT"]),
        ("la ministra de [Sanidad|ORGANIZATION] y la [Liga|OTHER]", []),
        ("el secretario de [UGT|ORGANIZATION]", ["UGT|ORGANIZATION"]),
    ],
)
def test_ancora_s_marks_are_mapped(marked, expected):
    text, marks = parsed(marked)
    assert shown(text, ancora.conventional(ancora.Sentence(text, marks))) == expected


def test_a_taught_surname_is_a_person_throughout_its_document():
    document = labels.taught(*parsed("[Ann Wells|PERSON] left [Ulm|GPE]. [Wells|ORG] is back."))
    assert [(entity.text, entity.label) for entity in document.entities] == [
        ("Ann Wells", "PERSON"),
        ("Ulm", "LOCATION"),
        ("Wells", "PERSON"),
    ]


def test_swapping_a_name_moves_what_follows():
    document = document_of("Al saw Zorp in Rome", [(0, 2, "P"), (15, 19, "L")], [(7, 11)])
    copy = swapped(document, lambda entity: {"Al": "Alberta", "Rome": "Ur"}[entity.text])
    assert copy.text == "Alberta saw Zorp in Ur"
    assert copy.entities == [Entity(0, 7, "P", "Alberta"), Entity(20, 22, "L", "Ur")]
    assert copy.unlabelled_spans == [(12, 16)]
