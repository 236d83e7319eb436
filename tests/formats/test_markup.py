"""SGML, brat and PubTator."""

import pytest


def test_sgml_zones_metadata_and_references(read):
    [document] = read(
        "<DOC>\n<DOCNO> A1 </DOCNO>\n<DOCTYPE> NEWS </DOCTYPE>\n"
        "<HL>\n<enamex type=PERSON>Ada</enamex> leaves\n</HL>\n"
        "<TEXT><p>1 < 2 &AMP; AT&T &UR; <ada@x.org></p><p>Caf&eacute;&#33;</p></TEXT>\n</DOC>\n"
    )
    assert document.text == "Ada leaves\n\n1 < 2 & AT&T &UR; <ada@x.org>\nCafé!"
    assert (document.id, document.fields) == ("A1", {"DOCTYPE": "NEWS"})


def test_sgml_nesting_and_alternative_types(read):
    result = read(
        '<TIMEX TYPE="TIME">noon <ENAMEX TYPE="LOCATION">Rome</ENAMEX> time</TIMEX> at '
        '<b_enamex type="ORGANIZATION|LOCATION">Kew<e_enamex>'
    )
    assert result.names == [("noon Rome time", "TIME"), ("Kew", "ORGANIZATION")]
    assert "nested" in result.warning
    assert "alternative" in result.warning


def test_sgml_without_any_name_is_unlabelled(read):
    [document] = read('<doc id="12" title="Rome">\nRome is old.\n</doc>\n')
    assert (document.id, document.fields, document.labelled) == ("12", {"title": "Rome"}, False)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("a\r\nb\r\nAda", 6),
        ("a\r\nb\r\nAda", 4),
        ("a\nb\nAda", 6),
        ("\ufeffa Ada", 3),
        ("\ufeffa Ada", 2),
    ],
)
def test_brat_offsets_however_line_ends_were_counted(save, read, text, start):
    save(text, "a.txt")
    assert read(f"T1\tPER {start} {start + 3}\tAda\r\n", "a.ann").names == [("Ada", "PER")]


def test_brat_triggers_and_discontinuous_spans(save, read):
    save("Ada met North and South Korea", "a.txt")
    result = read(
        "T1\tPER 0 3\tAda\nT2\tMeet 4 7\tmet\nE1\tMeet:T2 Who:T1\n"
        "T3\tLOC 8 13;24 29\tNorth Korea\nT4\tLOC 18 29\tSouth Korea\n",
        "a.ann",
    )
    assert result.names == [("Ada", "PER"), ("South Korea", "LOC")]
    assert result[0].unlabelled_spans == [(8, 13)]
    assert "trigger" in result.warning
    assert "discontinuous" in result.warning


def test_a_brat_pair_is_one_document_however_it_is_named(save, read_path, tmp_path):
    text, annotations = save("Ada", "a.txt"), save("T1\tPER 0 3\tAda\n", "a.ann")
    for paths in (text, annotations, [annotations, text], tmp_path):
        result = read_path(paths)
        assert ([each.id for each in result], result.names) == (["a"], [("Ada", "PER")])
    save("Bob", "b.txt")
    assert [each.labelled for each in read_path(tmp_path)] == [True, False]
    assert read_path(tmp_path, format="text").texts == ["Ada", "Bob"]


def test_pubtator_needs_no_blank_lines_and_knows_unannotated_text(read, refusal):
    result = read("1|t|Ada \n1|a|left\n1\t4\t8\tleft\tX\t-\n2|t|Bob\n2|a|\n")
    assert result.names == [("left", "X")]
    assert [(each.id, each.labelled) for each in result] == [("1", True), ("2", False)]
    assert refusal("1|t|Ada\n1|a|left\n2\t0\t3\tAda\tX\n").startswith("3: ")
