"""CSV and TSV with a text a row."""

import pytest


@pytest.mark.parametrize(
    "content",
    [
        'id,text,year\n1,"Ada, ""the"" first",1843\n2,Bob,\n',
        'id;text;year\r\n1;"Ada, ""the"" first";1843\r\n;;\r\n2;Bob;\r\n',
        'id\ttext\tyear\n1\tAda, "the" first\t1843\n2\tBob\t\n',
        'id\ttext\tyear\n1\t"Ada, ""the"" first"\t1843\n2\tBob\t\n',
        'Our export,,\n\nID,Text,year,\n1,"Ada, ""the"" first",1843,\n2,Bob,,\n',
        'id, text, year\n1, "Ada, ""the"" first", 1843\n2, Bob, \n',
        'sep=|\nid|text|year\n1|"Ada, ""the"" first"|1843\nid|text|year\n2|Bob|\n',
    ],
)
def test_however_the_table_was_saved(read, content):
    assert [(each.id, each.text, each.fields, each.labelled) for each in read(content)] == [
        ("1", 'Ada, "the" first', {"year": "1843"}, False),
        ("2", "Bob", {"year": ""}, False),
    ]


def test_cells_keep_line_breaks_and_may_be_long(read):
    text = "Ada\r\n\r\nleft " * 30_000
    assert read(f'id,text\n1,"{text}"\n2,b\n', "input.csv").texts == [text, "b"]


def test_a_tsv_cell_may_simply_begin_with_a_quote(read):
    assert read('id\ttext\n1\t"Hi," she said\n2\t"Bye\n').texts == ['"Hi," she said', '"Bye']


def test_choosing_the_column(read, refusal):
    content = "ref,subject,note\n7,Ada went to Rome,Bob stayed at home\n"
    assert "--text-column" in refusal(content, "input.csv")
    for key in ("note", "3"):
        [document] = read(content, "input.csv", text_key=key, id_key="ref")
        assert (document.id, document.text) == ("7", "Bob stayed at home")
    assert "two things" in refusal(content, "input.csv", text_key="note", label_key="note")
    assert read(content, text_key="note").texts == ["Bob stayed at home"]
    assert "no column 'nope'" in refusal(content, "input.csv", text_key="nope")
    assert read("ref,note\n7,Bob stayed at home\n", "input.csv").texts == ["Bob stayed at home"]


def test_tables_without_a_header_lose_no_row(read):
    assert read("1,Ada\n2,Bob\n", "input.csv", text_key="2").texts == ["Ada", "Bob"]
    assert read("Ada\nBob\n", "input.csv").texts == ["Ada", "Bob"]
    assert read("text\nAda, Bob\n", "input.csv").texts == ["Ada, Bob"]


@pytest.mark.parametrize(
    "content",
    [
        'text,label\nAda left Rome,"[{""start"":0,""end"":3,""label"":""PER""},[9,13,""LOC""]]"\n',
        "text,entities\nAda left Rome,\"[(0, 3, 'PER'), (9, 13, 'LOC')]\"\n",
        "tokens,ner_tags\n\"['Ada', 'left', 'Rome']\",\"['B-PER', 'O', 'B-LOC']\"\n",
        "text,start,end,label\nAda left Rome,0,3,PER\nAda left Rome,9,13,LOC\n",
    ],
)
def test_tables_that_hold_spans(read, content):
    result = read(content)
    assert (result.texts, result.names) == (["Ada left Rome"], [("Ada", "PER"), ("Rome", "LOC")])


def test_columns_that_only_sound_like_spans_are_fields(read):
    [document] = read("text,start,end,label\nAda left,09:00,10:00,[1] news\n")
    assert document.fields == {"start": "09:00", "end": "10:00", "label": "[1] news"}


def test_our_table_of_names_is_not_mistaken_for_documents(refusal):
    assert "without their documents" in refusal("id,start,end,label,text\n1,9,13,LOC,Rome\n")
