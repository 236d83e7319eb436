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


@pytest.mark.parametrize("span", ["3x,5", "0,3.5", ",3", "x,y"])
def test_a_span_with_a_bad_offset_is_refused_at_its_line(read, refusal, span):
    content = f"text,start,end,label\nAda left,0,3,PER\nAda left,{span},X\nBob,0,3,PER\n"
    assert refusal(content).startswith("3: the span")
    assert read(content, skip_bad=True).names == [("Bob", "PER")]


def test_span_columns_under_other_names(read):
    content = "sentence,Start Char,End Char,entity_type\nAda left,0,3,PER\n"
    assert read(content).names == [("Ada", "PER")]
    assert "no column of labels" in read("text,start,end,kind\nAda left,0,3,PER\n").warning


@pytest.mark.parametrize("before", [0, 2_000])
@pytest.mark.parametrize("closing", ['6 feet 2"', "none", 'a "b" c'])
def test_a_stray_quote_in_a_tsv_swallows_no_row(read, before, closing):
    texts = ["Plain"] * before + ['"Hi', "Ada", closing, "Bob"]
    content = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert read(content).texts == texts


def test_a_quoted_tsv_cell_may_still_span_lines(read):
    content = "id\ttext\n" + "1\ta\n" * 2_000 + '2\t"Ada\n\nsaid ""hi"""\n3\tBob\n'
    assert read(content).texts[-2:] == ['Ada\n\nsaid "hi"', "Bob"]


def test_a_ragged_row_loses_no_text(read, refusal):
    assert refusal("id,text,note\n1,Ada,\n2,Hello, Bob,\n3,Cy,\n").startswith("3: the row has 4")
    assert read("id,text,note\n1,Ada,x,\n2,Bob,y,\n", "input.csv").texts == ["Ada", "Bob"]


@pytest.mark.parametrize("header", ["text\n", "feedback\n", ""])
@pytest.mark.parametrize(
    "texts",
    [
        ["Dear Ada, we left Rome at noon", "Hello Bob, we are in Paris now"],
        ["Ada, Bob,Cy and Di went home", "One, two, three went to Rome, too", "Nobody else did"],
        ["We went to Rome; Ada did not", '"Hi," she said to him', "We paid 1,000 for it"],
    ],
)
def test_one_column_keeps_its_commas(read, header, texts):
    assert read(header + "\n".join(texts), "input.csv").texts == texts


def test_a_very_wide_table(read):
    names = [f"column_{number}" for number in range(40_000)]
    [document] = read(f"{','.join(names)},text\n{'1,' * len(names)}Ada\n", "input.csv")
    assert (document.text, list(document.fields)) == ("Ada", names)


def test_tags_in_one_cell(read):
    assert read('sentence,word_labels\nAda left,"B-PER,O"\n').names == [("Ada", "PER")]


def test_offsets_with_a_decimal_comma(read):
    assert read("text;start;end;label\nAda left;0,0;3,0;PER\n").names == [("Ada", "PER")]
    assert "not whole numbers" in read("text;start;end;label\nAda left;0,5;3,5;PER\n").warning


def test_rows_without_a_span_as_r_and_pandas_spell_them(read):
    result = read("text,start,end,label\nAda,0.0,3.0,PER\nNo,NA,NA,NA\nNone,NaN,NaN,NaN\n")
    assert (len(result), result.names) == (3, [("Ada", "PER")])


def test_every_row_may_be_ragged(refusal):
    content = "ref,note\n1,Ada went to Rome today, early\n2,Bob went to Rome today, late\n"
    assert refusal(content, "input.csv").startswith("2: the row has 3 cells")


def test_a_csv_cell_that_seems_to_swallow_rows_is_reported(read):
    assert "stray" in read('id,text\n1,"Ada\n2,Bob\n3,Cy is 6"\n').warning
    assert not read('id,text\n1,"Dear Ada,\nHi, there"\n').warning
