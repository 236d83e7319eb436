"""CoNLL, CoNLL-U, and tables of tokens."""

import pytest

from identifinder.formats.spans.tokenised import is_lone_sentence

WORDS = ["Ada", "King", "Bob", "left", "#", "Rome"]
NAMES = [("Ada King", "PER"), ("Bob", "PER"), ("Rome", "LOC")]
IOB2 = ["B-PER", "I-PER", "B-PER", "O", "O", "B-LOC"]
POS = ["NNP", "NNP", "NNP", "VBD", "SYM", "NNP"]
CHUNKS = ["B-NP", "I-NP", "B-NP", "B-VP", "O", "B-NP"]
NUMBERS = list("123456")


def columns(*lists, separator=" "):
    return "".join(separator.join(row) + "\n" for row in zip(*lists, strict=True))


@pytest.mark.parametrize("separator", [" ", "\t", "   ", " \t", ",", ";"])
@pytest.mark.parametrize(
    "layout",
    [
        (WORDS, IOB2),
        (IOB2, WORDS),
        (WORDS, POS, IOB2),
        (POS, WORDS, IOB2),
        (WORDS, POS, CHUNKS, IOB2),
        (WORDS, IOB2, POS, CHUNKS),
        (NUMBERS, WORDS, IOB2, ["-"] * 6),
        (WORDS, ["-X-"] * 6, ["_"] * 6, IOB2),
        (["doc1"] * 6, NUMBERS, WORDS, IOB2),
    ],
)
def test_columns_in_any_order(read, layout, separator):
    result = read(columns(*layout, separator=separator))
    assert (result.texts, result.names) == ([" ".join(WORDS)], NAMES)
    assert result[0].pos == (POS if POS in layout else None)
    assert not result.warning


@pytest.mark.parametrize(
    "tags",
    [
        "I-PER I-PER B-PER O O I-LOC",
        "B-PER E-PER S-PER O O S-LOC",
        "B-PER L-PER U-PER O O U-LOC",
        "B_PER I_PER B_PER O B-O B_LOC",
        "b-PER i-PER b-PER o o b-LOC",
        "PER-B PER-I PER-B O O LOC-B",
    ],
)
def test_schemes(read, tags):
    result = read(columns(WORDS, tags.split(), separator="\t"))
    assert (result.names, result.warning) == (NAMES, "")


def test_tags_without_prefixes_or_without_labels(read):
    words = ["Ada", "King", "went", "off", "to", "Rome"]
    bare = columns(words, ["PERSON", "PERSON", "O", "O", "O", "PLACE"], separator="\t")
    assert read(bare).names == [("Ada King", "PERSON"), ("Rome", "PLACE")]
    unnamed = columns(words, "BIOOOB", separator="\t")
    assert read(unnamed).names == [("Ada King", "ENTITY"), ("Rome", "ENTITY")]


def test_integer_tags_with_their_names(read):
    content = columns(WORDS, "121003", separator="\t")
    assert read(content, id_labels=["O", "B-PER", "I-PER", "B-LOC"]).names == NAMES


def test_a_second_column_of_tags_is_reported_and_can_be_chosen(read):
    content = columns(WORDS, IOB2, ["O"] * 5 + ["B-CITY"])
    assert read(content).names == NAMES
    assert "several columns" in read(content).warning
    assert read(content, label_key="3").names == [("Rome", "CITY")]


def test_a_stray_inside_tag_opens_a_name_and_is_reported(read):
    result = read("Ada B-PER\nleft O\nRome I-LOC\n")
    assert result.names == [("Ada", "PER"), ("Rome", "LOC")]
    assert "continues nothing" in result.warning


def test_awkward_tokens(read):
    result = read("# a comment\n#\tO\n#rome\tB-LOC\n10\xa0km\tO\n\tB-PER\nAda\tI-PER\nO\tO\n")
    assert result.texts == ["# #rome 10\xa0km Ada O"]
    assert result.names == [("#rome", "LOC"), ("Ada", "PER")]
    assert "blank token" in result.warning
    assert read("New York B-LOC\nis O\nbig O\n").names == [("New York", "LOC")]


def test_unknown_tags_are_not_taken_as_o(read):
    [partly, not_at_all] = read("Ada\tB-PER\nmet\tO\nBob\t-\nKing\t-\n.\tO\n\nCy\t-\n")
    assert (partly.labelled, partly.unlabelled_spans) == (True, [(8, 16)])
    assert not not_at_all.labelled
    [untagged] = read("Ada\nleft\n", "input.conll")
    assert (untagged.tokens, untagged.labelled) == ([(0, 3), (4, 8)], False)


def test_document_boundaries(read):
    assert all(map(is_lone_sentence, read("A B-X\nb O\n\nc O\n")))
    marked = read("-DOCSTART- O\n\nA B-X\n\nb O\n-DOCSTART- O\nc O\n")
    assert marked.texts == ["A b", "c"]
    assert marked[0].sentences == [(0, 1), (2, 3)]
    assert not any(map(is_lone_sentence, marked))


def test_comments_give_documents_and_spacing(read):
    [document] = read(
        "# newdoc id = d1\n# text = Ada's here.\n1\tAda\tB-PER\t-\tx\n2\t's\tO\n3\there\tO\n"
        "4\t.\tO\n\n# text = Hi!\n1\tHi\tO\n2\t!\tO\n"
    )
    assert (document.id, document.text) == ("d1", "Ada's here. Hi!")
    assert document.tokens == [(0, 3), (3, 5), (6, 10), (10, 11), (12, 14), (14, 15)]


def conllu(*rows):
    return "".join(f"{id}\t{form}\t_\tX\t_\t_\t_\t_\t_\t{misc}\n" for id, form, misc in rows)


def test_conllu_contractions_and_spacing(read):
    result = read(
        conllu(
            ("1-2", "Ada's", "_"),
            (1, "Ada", "name=B-PER"),
            (2, "'s", "_"),
            ("3-4", "del", "_"),
            (3, "de", "_"),
            (4, "el", "B-LOC"),
            (5, "Prado", "SpaceAfter=No|NER=I-LOC"),
            (6, ".", "_"),
        )
    )
    assert result.texts == ["Ada's del Prado."]
    assert result.names == [("Ada", "PER"), ("del Prado", "LOC")]
    assert result[0].pos == ["X"] * 5
    assert "contraction" in result.warning


def test_conllu_without_tags_is_unlabelled(read):
    assert not read(conllu((1, "Ada", "_"), (2, "left", "_")))[0].labelled


@pytest.mark.parametrize(
    "content",
    [
        'Sentence #,Word,POS,Tag\nS1,Ada,NNP,B-PER\n,",",",",O\n,"""",NN,O\nS2,Rome,NNP,B-LOC\n',
        'sentence_id;words;labels\n0;Ada;B-PER\n0;,;O\n0;"""";O\n1;Rome;B-LOC\n',
        'My labels\n\ntoken\ttag\nAda\tB-PER\n,\tO\n"\tO\n\t\nRome\tB-LOC\n',
        'sent, word, tag\n1, Ada, B-PER\n,,\n1, ",", O\n1, """", O\n2, Rome, B-LOC\n',
        'token tag\nAda B-PER\n, O\n" O\n\nRome B-LOC\n',
        'text,label\nAda,B-PER\n,,O\n"""",O\n\nRome,B-LOC\n',
        'Ada\tB-PER\n","\tO\n""""\tO\n\t\nRome\tB-LOC\n',
    ],
)
def test_token_tables(read, content):
    result = read(content)
    assert result.texts == ['Ada , "', "Rome"]
    assert result.names == [("Ada", "PER"), ("Rome", "LOC")]


def test_a_token_table_with_documents(read):
    result = read("doc_id,sent_id,token,ner\na,1,Ada,B-PER\na,2,Hi,O\nb,1,Rome,B-LOC\n")
    assert [(each.id, len(each.sentences)) for each in result] == [("a", 2), ("b", 1)]


@pytest.mark.parametrize("separator", [" ", "\t", ","])
@pytest.mark.parametrize("outside", ["0", "-", "_", "OTHER", "None", "X"])
def test_other_spellings_of_outside(read, outside, separator):
    tags = [outside if tag == "O" else tag for tag in [*IOB2, "O", "O", "O"]]
    result = read(columns([*WORDS, "at", "noon", "today"], tags, separator=separator))
    assert (result.names, result[0].unlabelled_spans) == (NAMES, ())
    assert "no tag O" in result.warning


def test_other_spellings_of_outside_among_bare_labels_and_in_json(read):
    tags = ["PERSON", "OTHER", "OTHER", "OTHER"]
    assert read(columns(["Ada", "went", "off", "again"], tags)).names == [("Ada", "PERSON")]
    rows = [{"tokens": ["a"], "tags": ["0"]}, {"tokens": ["Ada", "b"], "tags": ["B-PER", "0"]}]
    assert read(rows).names == [("Ada", "PER")]


def test_label_studio_s_filler_columns_are_not_tokens(read):
    result = read("-DOCSTART- -X- O\n12 -X- _ B-N\n  -X- _ O\n13 -X- _ O\n14 -X- _ O\n")
    assert (result.texts, result.names) == (["12 13 14"], [("12", "N")])


def test_conllu_exact_spacing_and_paragraphs(read):
    first = conllu((1, "Ada", r"NE=B-PER|SpacesBefore=\s|SpacesAfter=\s\n"), (2, "left", "_"))
    second = conllu((1, "Hi", r"SpacesAfter=\r\n"))
    third = conllu((1, "Rome", "NE=B-LOC"))
    result = read(f"# newdoc\n# text = Ada left\n{first}\n# newpar\n{second}\n{third}\n{third}")
    assert result.texts == [" Ada \nleft\n\nHi\r\nRome Rome"]
    assert [entity.start for entity in result[0].entities] == [1, 16, 21]


def test_a_conllu_range_s_tag_covers_the_words_that_spell_it(read):
    rows = ("1-2", "Ada's", "ner=S-PER"), (1, "Ada", "_"), (2, "'s", "_"), (3, "cat", "ner=O")
    assert read(conllu(*rows)).names == [("Ada's", "PER")]


WEBANNO = """\
#FORMAT=WebAnno TSV 3.3
#T_SP=de.x.POS|PosValue
#T_SP=de.x.NamedEntity|identifier|value

#Text=😀 Ada Bob
#Text=Rome-based
1-1\t0-2\t😀\tX\t_\t_
1-2\t3-6\tAda\tX\t*\tPER
1-3\t7-10\tBob\tX\t*\tPER
1-4\t11-21\tRome-based\tX\t_\t_
1-4.1\t11-15\tRome\t_\t*\tA\\_B

#Text=Bank of Oz
2-1\t23-27\tBank\tX\t*[1]\tORG[1]
2-2\t28-30\tof\tX\t*[1]\tORG[1]
2-3\t31-33\tOz\tX\t*[1]|*[2]\tORG[1]|LOC[2]
"""


def test_webanno(read, refusal):
    result = read(WEBANNO)
    assert result.texts == ["😀 Ada Bob\nRome-based  Bank of Oz"]
    assert result.names == [("Ada", "PER"), ("Bob", "PER"), ("Rome", "A_B"), ("Bank of Oz", "ORG")]
    assert read(WEBANNO, only_labels=["LOC"]).names == [("Oz", "LOC")]
    assert refusal(WEBANNO.replace("28-30", "27-29")).startswith("15: the token 'of' is not at")
    assert "--label-key" in refusal(WEBANNO.replace("|value", "|kind"))


def test_the_o_of_chunk_tags_does_not_hide_another_outside_tag(read):
    content = "Ada NNP B-NP B-PER\nleft VBD B-VP 0\n, , O 0\n. . O 0\n"
    assert read(content).names == [("Ada", "PER")]
