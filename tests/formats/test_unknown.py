"""A labelled or marked-up file is read, or refused. It never passes quietly for plain text."""

import io
import json
import sys

import pytest

import identifinder

TEXT = "Ada left Rome"
NAMES = [("Ada", "PER"), ("Rome", "LOC")]
SPAN = {"start": 0, "end": 3, "label": "PER"}


@pytest.mark.parametrize(
    "content",
    [
        '<?xml version="1.0"?>\n<corpus><s>Ada left</s></corpus>\n',
        "<TEI><text><p><persName>Ada</persName> left</p></text></TEI>",
        '<GateDocument>\n<TextWithNodes><Node id="0"/>Ada</TextWithNodes>\n</GateDocument>',
        "Then <PERSON>Ada</PERSON> left.\n",
        'Seen by <PHI TYPE="DOCTOR">Ada</PHI> today.\n',
        'Then <span class="PER">Ada</span> left.\n',
        "So <Gene>p53</Gene> binds <Gene>MDM2</Gene>.\n",
        "[PER Ada ] left [LOC Rome ] .\n",
        "[Ada](PER) left [Rome](LOC).\n",
        "fly [Ada](person) to [Rome](city)\n",
        "fly [person Ada] to [city Rome]\n",
        "fly <who>Ada</who> to <town>Rome</town>\n",
        'c="ada" 1:0 1:0||t="person"\nc="rome" 1:2 1:2||t="place"\n',
        "[Ada|PER] left [Rome|LOC].\n",
        "[Ada]PER left [Rome]LOC.\n",
        "{{PER:Ada}} left {{LOC:Rome}}.\n",
        "[@Ada#PER*] left [@Rome#LOC*].\n",
        "wake [person : ada] at [time : five]\n",
        "Ada <B-PER> left Rome <B-LOC> .\n",
        "Ada/PERSON left for Rome/LOCATION today.\n",
        "(S (PERSON Ada/NNP) left/VBD (GPE Rome/NNP))\n",
        "The/DT old/JJ man/NN left/VBD Rome/NNP at/IN noon/NN ./.\n",
        "Ada left Rome\tB-PER O B-LOC\n",
        "[[('Ada', 'B-PER'), ('left', 'O'), ('Rome', 'B-LOC')]]\n",
        "Ada left Rome\t[(0, 3, 'PER'), (9, 13, 'LOC')]\n",
        "Ada left Rome\nPER 0 3\nLOC 9 13\n",
        "- text: Ada left\n  spans:\n  - start: 0\n    end: 3\n  - start: 4\n    end: 8\n",
        "a 0 0 Ada NNP (TOP* - - - - (PERSON) -\na 0 1 New NNP * - - - - (GPE* -\n"
        "a 0 2 York NNP * - - - - *) -\n",
        "a 0 0 Ada NNP * - - - - (PERSON* -\na 0 1 Byron NNP * - - - - *) -\n",
        "Ada\tPER\nleft\t\nfor\t\nRome\tLOC\n",
        "- text: Ada left Rome\n  names:\n  - [0, 3, PER]\n  - [9, 13, LOC]\n",
        "fly:O me:O to:O rome:B-city now:O\nI:O want:O to:O see:O it:O\n",
        "so we flew to rome\no o o o city\n\nand then Ada left for good\no o person o o o\n",
        "we flew to rome ||| NONE NONE NONE CITY\n" + "so it rained ||| NONE NONE NONE\n" * 2,
        "@prefix nif: <http://example.org/nif#> .\n<a> nif:beginIndex 0 .\n",
        "Ada\tperson\nleft\tx\nfor\tx\nold\tx\nRome\tplace\n.\tx\n\n" * 3,
    ],
)
def test_unknown_markup_is_refused_on_standard_input_too(read, refusal, monkeypatch, content):
    refusal(content, "input.txt")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(content.encode())))
    with pytest.raises(identifinder.InputError, match="<stdin>:"):
        identifinder.read("-", split="line")
    assert read(content, format="text").texts == [content]


@pytest.mark.parametrize(
    "text",
    [
        "[PERSON_1] left [LOCATION_1] with [PERSON 2], <PERSON> and [DATE].\n",
        "Dear FIRST_NAME LAST_NAME, your START_DATE and END_DATE are set.\n",
        "See [the notes](notes.md) and [the map](https://example.org).\n",
        "<ada> hello\n<bob> hi, <ada@example.org>\n",
        "45 y/o c/o pain w/o fever, h/o gout, r/o flu, f/o later\n",
        "Pack:\n" + "o Tea\n  o Jam\n" * 6,
        "Known allergies: NONE\nPrior surgery NONE\nBlood type: O\nDrugs: other\nNONE\n" * 4,
        "O gato e o cão viram o rato, o pato e o boi. O dono chamou o filho para ver a cena.\n" * 3,
        "TCP/IP and I/O are not UNIX/GNU.\n",
        "NAME/DATE OF BIRTH: Ada\nCITY/LOCATION: Rome\nTIME/DATE: noon\n",
        "A tagger writes B-PER and I-PER. " + "It has much else to say about that. " * 40,
        "[DATE: Monday] We met.\n" + "It rained all day and all night.\n" * 3,
    ],
)
def test_text_with_brackets_and_capitals_stays_text(read, text):
    result = read(text)
    assert (result.texts, result.warning) == ([text], "")


def test_html_is_read_as_it_is_but_not_quietly(read):
    page = "<!DOCTYPE html>\n<html><body><p>Ada left.</p></body></html>"
    assert read(page).texts == [page]
    assert "HTML" in read(page).warning


def test_a_token_file_whose_tags_are_not_found_says_so(read):
    assert "no column of name tags" in read("Ada\tperson\nleft\tx\n", "a.conll").warning


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "found": [SPAN]},
        {"text": TEXT, "result": {"items": [{"value": SPAN}]}},
        {"text": TEXT, "Found": [{"offset": 0, "length": 3, "category": "PER"}]},
        {"text": TEXT, "things": [{"span": [0, 3], "type": "PER"}]},
        {"text": TEXT, "label": {"PER": {"Ada": [[0, 2]]}}},
        {"text": TEXT, "tags": ["B-PER", "O"]},
        {"text": TEXT, "pii_spans": json.dumps([SPAN])},
        {"text": TEXT, "entities": {"Person": [{"indices": [0, 3]}]}},
        {"text": TEXT, "pairs": [["Ada", "B-PER"], ["left", "O"]]},
        {"text": TEXT, "items": [{"form": "Ada", "ne": "B-PER"}, {"form": "left", "ne": "O"}]},
        {"tokens": TEXT.split(), "ner": [[0, 0, "PER"]]},
        {"tokens": TEXT.split(), "entities": [{"type": "PER", "start": 0, "end": 1}]},
    ],
)
@pytest.mark.parametrize("before", [0, 1500])
def test_labels_of_an_unknown_shape_in_a_record(read, refusal, record, before):
    content = [{"text": "a"}] * before + [record]
    assert refusal(content).startswith(f"{before + 1}: ")
    assert "seems to hold labels" in read(content, format="jsonl").warning


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "named_entities": [[0, 3, "PER"], [9, 13, "LOC"]]},
        {"text": TEXT, "annotation": {"entities": [[0, 3, "PER"], [9, 13, "LOC"]]}},
        {
            "Text": TEXT,
            "Entities": [
                {"BeginOffset": 0, "EndOffset": 3, "Type": "PER"},
                {"BeginOffset": 9, "EndOffset": 13, "Type": "LOC"},
            ],
        },
        {"text": TEXT, "tags": ["B-PER", "O", "B-LOC"]},
        {"text": TEXT, "entities": "[(0, 3, 'PER'), (9, 13, 'LOC')]"},
        {"sentence": TEXT, "word_labels": "B-PER,O,B-LOC"},
        {"text": TEXT, "label": "B-PER O B-LOC"},
        {"text": TEXT, "classes": ["PER", "O", "LOC"]},
        {"text": TEXT, "tokens": TEXT.split(), "annotation": [[0, 3, "PER"], [9, 13, "LOC"]]},
        {"full_text": TEXT, "tokens": [], "tags": [], "spans": [[0, 3, "PER"], [9, 13, "LOC"]]},
    ],
)
def test_labels_that_leave_no_doubt_are_read(read, record):
    assert read([record]).names == read(json.dumps([record])).names == NAMES
    assert identifinder.read([{"text": "a b", "tags": "O O"}])[0].labelled


@pytest.mark.parametrize(
    "record",
    [
        {"text": TEXT, "entities": {"PER": ["Ada"]}},
        {"text": TEXT, "denotations": [{"span": {"begin": 0, "end": 3}, "obj": "PER"}]},
        {"text": TEXT, "highlights": [{"from": 0, "to": 3, "kind": "PER"}]},
        {"text": TEXT, "data": [{"text": "Ada", "entity": "PER"}]},
        {"text": "<PER>Ada</PER> left"},
        {"text": TEXT, **SPAN},
        {"text": TEXT, "begin": 0, "length": 3, "kind": "PER"},
        {"text": TEXT, "starts": [0], "ends": [3], "types": ["PER"]},
        {"text": TEXT, "entity": "Ada", "label": "PER"},
        {"text": TEXT, "PER": [[0, 3]]},
        {"text": TEXT, "PER": ["Ada"]},
    ],
)
def test_what_may_be_labels_is_reported(read, record):
    assert "seems to hold labels" in read([record]).warning


@pytest.mark.parametrize(
    "mark", ["<town>Rome</town>", "@{city:Rome}", "[SL:CITY Rome]", "@@Rome##"]
)
def test_marks_that_may_be_a_templates_are_reported(read, mark):
    assert (
        "text with markup"
        in read(f"Ada left {mark}.\n" + f"So did {mark}" * (mark[0] != "<")).warning
    )


@pytest.mark.parametrize("others", [{"label": [[0, 3, "PER"]]}, {"spans": {"sc": [SPAN]}}])
def test_an_empty_list_does_not_hide_the_labels_beside_it(read, others):
    assert "labels under another key" in read([{"text": TEXT, "entities": [], **others}]).warning


def test_a_table_of_spans_with_strange_columns_is_reported(read):
    assert "'kind'" in read(f"text,from,to,kind\n{TEXT},0,3,PER\n").warning


def test_labels_on_tokens_are_not_dropped(read, refusal):
    token = {"start": 0, "end": 3, "tag": "NNP"}
    assert read([{"text": "Ada", "tokens": [token]}])[0].tokens == [(0, 3)]
    assert "'ner'" in refusal([{"text": "Ada", "tokens": [{**token, "ner": "PER"}]}])


@pytest.mark.parametrize("outside", ["NONE", "other"])
def test_another_spelling_of_o_among_bare_labels_is_no_class(read, outside):
    rows = [{"tokens": ["Ada", "left", "at", "noon"], "tags": ["person", *[outside] * 3]}]
    with pytest.warns(identifinder.IdentifinderWarning, match=outside):
        assert identifinder.read(rows) == read(rows)
    assert read(rows).names == [("Ada", "person")]


def test_tags_in_lower_case(read):
    assert read("Ada b-per\nByron i-per\nleft o\n").names == [("Ada Byron", "per")]


def test_fields_that_are_not_labels_pass_quietly(read):
    fields = {
        "segments": [{"start": 0.5, "end": 2.0, "type": "speech"}],
        "entities": {"mentions": [{"start": 0, "end": 3, "tag": "Ada"}]},
        "input_entities": [SPAN],
        "tags": ["B-movie", "Rome"],
        "grade": "B-plus",
    }
    result = read([{"text": TEXT, **fields}])
    assert (result[0].fields, result.warning) == (fields, "")
