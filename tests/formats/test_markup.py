"""Formats with markup in or beside the text."""

import pytest

from identifinder import Document, Entity, evaluate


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


def test_muc_s_optional_names_and_alternative_extents_in_scoring(read, run, save):
    content = (
        '<ENAMEX TYPE="ORG" ALT="Roe &amp; Co">Roe &amp; Co Ltd</ENAMEX> shut on '
        '<TIMEX TYPE="DATE" STATUS="OPT">May Day</TIMEX>'
    )
    full, short, day = Entity(0, 12, "ORG", ""), Entity(0, 8, "ORG", ""), Entity(21, 28, "DATE", "")
    for gold in (read(content), read(run("convert", save(content))[1])):

        def scores(*found, gold=gold):
            result = evaluate(gold, Document(gold[0].text, list(found)))
            return result.gold, result.precision, result.recall

        assert scores(full) == scores(short) == (1, 1, 1)
        assert scores(short, day) == (2, 1, 1)
        assert scores(day) == (2, 1, 0.5)
        assert scores(Entity(0, 3, "ORG", "")) == (1, 0, 0)


def bioc(offset, location):
    return (
        "<collection><document><id>1</id>\n<passage><offset>0</offset><text>Café</text></passage>\n"
        f"<passage><offset>{offset}</offset><sentence><offset>{offset}</offset><text>é Ada</text>"
        '</sentence></passage>\n<annotation><infon key="type">PER</infon><text>Ada</text>'
        f'<location offset="{location}" length="3"/></annotation></document></collection>'
    )


def test_bioc_counts_code_points_or_bytes(read, refusal):
    assert read(bioc(5, 7)).names == read(bioc(6, 9)).names == [("Ada", "PER")]
    assert read(bioc(5, 7)).texts == ["Café\né Ada"]
    assert refusal(bioc(5, 5)).startswith("4: the span")
    assert refusal(bioc(5, "7x")).endswith("needs whole numbers as its start and end")
    assert refusal(bioc(5, 7)[:-20]).startswith("4: invalid XML")


def test_xml_limits(refusal, monkeypatch):
    entities = '<!DOCTYPE collection [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>'
    assert "declares entities" in refusal(entities + bioc(5, 7).replace("Café", "&b;"))
    undefined = '<!DOCTYPE collection SYSTEM "BioC.dtd">' + bioc(5, 7).replace("Café", "&b;")
    assert refusal(undefined) == "2: &b; is not defined"
    assert "100 levels" in refusal(bioc(5, 7).replace("Café", "<a>" * 200))
    monkeypatch.setattr("identifinder.formats.io.limits.XML_ELEMENTS", 100)
    assert "100 elements" in refusal(bioc(5, 7).replace("Café", "<a/>" * 200))


def test_i2b2_and_mae(read, refusal):
    content = (
        '<Task><TEXT><![CDATA[\nAda\nKing]]></TEXT>\n<TAGS><PER {} text="Ada\nKing"/></TAGS></Task>'
    )
    for offsets in ('start="1" end="9"', 'spans="1~9"'):
        assert read(content.format(offsets)).names == [("Ada\nKing", "PER")]
    assert refusal(content.format('start="1x" end="9"')).startswith("4: the PER needs whole")


def test_rasa(read, refusal):
    examples = [
        '[Ada]{"entity": "PER", "role": "to"} [a] [Rome](LOC:roma)',
        '[Bob][{"entity": "PER"}]',
    ]
    names = [("Ada", "PER"), ("Rome", "LOC"), ("Bob", "PER")]
    content = (
        "nlu:\n- synonym: roma\n  examples: |\n    - Rome\n"
        f"- intent: go\n  examples: |\n    - {examples[0]}\n"
        f"- intent: call\n  examples:\n  - text: |\n      {examples[1]}\n"
    )
    result = read(content)
    assert (result.texts, result.names) == (["Ada [a] Rome", "Bob"], names)
    assert read("## intent:go\n- {}\n- {}\n## synonym:a\n- b\n".format(*examples)).names == names
    assert refusal(content.replace("roma)", "roma")).startswith("7: a name in")
    assert "invalid YAML" in refusal(content + " : - [")


def test_opennlp(read, refusal):
    result = read("<START:PER> Ada <END> <START:PER>Bob<END> left\nHi .\n\n<START> Rome <END>\n")
    assert result.texts == ["Ada Bob left Hi .", "Rome"]
    assert result.names == [("Ada", "PER"), ("Bob", "PER"), ("Rome", "ENTITY")]
    assert refusal("Hi .\n<START:PER> Ada left\n").startswith("2: a <START> has no <END>")


@pytest.mark.parametrize("token", ["{}/{}", "{}|{}", "{}_{}", "{}/NN/{}", "{}|NN|{}"])
@pytest.mark.parametrize("tags", ["PER PER O O", "B-PER I-PER O O"])
def test_slash_tags(read, refusal, token, tags):
    line = " ".join(map(token.format, ["Ada", "King", "and/or", "/"], tags.split()))
    result = read(f"{line}\n")
    assert (result.texts, result.names) == (["Ada King and/or /"], [("Ada King", "PER")])
    assert refusal(f"{line}\n{line} oops\n") == "2: the token 'oops' has no tag"
