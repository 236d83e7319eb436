import pytest


@pytest.mark.parametrize(
    "text",
    [
        "Jackie O",
        "Blood type O\nBlood type A\nBlood type B\n",
        "Take I-95\nTake I-80\n",
        "Send E-mail\nRent U-Haul\nBuy B-movies\n",
        "Vitamin B-12\nVitamin C\n",
        "Ada Lovelace\nCharles Babbage\nKaren O\nMary Somerville\n",
        "I came\nI saw\nI conquered\n",
        "O Romeo\nO Juliet\nO Verona\n",
        "Plan A\nPlan B\n",
        "Ada\tLondon\nBob\tParis\n",
        "London,Paris,Rome\nOslo,Bern,Riga\n",
        "Call, text, or write\nAda, Bob, or Cy\n",
        "Message, please\nThanks, Ada\n",
        "text\nAda left London.\n",
        "Subject\tContent of the note\nAda\tleft\n",
        "[1] Ada Lovelace, Notes.\n",
        '["Hello," said Ada.]\n',
        "{name} left London.\n",
        '{"Quoted" she said}\n',
        'Send this:\n\n{"text": "Ada"}\n\nto the server in London,\nand wait.\n',
        "<p>Ada left <b>London</b>.</p>\n",
        "a|t|b is not an abstract\n",
        "# Notes\n\n1 Ada\n2 Bob\n",
        "```json\n[\n 1\n]\n```\nis what Ada sent.\n",
        "2020\n",
    ],
)
def test_text_that_resembles_data_stays_text(read, text):
    result = read(text)
    assert result.texts == [text]
    assert not result[0].labelled


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ("Ada B-PER\nleft\nfor\nLondon B-LOC\nnow O\n", 2),
        ("My corpus\nAda\tB-PER\nleft\tO\n", 1),
        ("Ada NNP B-NP B-PER\nleft VBD B-VP\nLondon NNP B-NP B-LOC\n. . O O\n", 2),
        ("Ada B-PER\nleft O\nLondon LOC\n. O\n", 3),
        ("Ada B-PER\nleft 0\nfor O\nit O\n", 2),
        ("Ada B-PER Byron I-PER\nleft O\nfor O\nit O\n", 1),
        ("Ada\tB-PER\nleft\tO\n#london\n", 3),
        ("Ada\tB-\nleft\tO\nRome\tB-LOC\n", 1),
        ("Ada\t1\nLovelace\t2\nleft\t0\nfor\t0\nLondon\t5\n.\t0\n", 1),
        ('{"text": "Ada", "entities": [\n{"text": "Bob"}\n', 1),
        ('{"text": "Ada"}\n{"text": "Bo', 2),
        ('"text": "Ada"}\n{"text": "Bob"}\n', 1),
        ("{'text': 'Ada'}\n", 1),
        ('[\n {"text": "Ada"},\n {"text": "Bob"}\n', 4),
        ('<ENAMEX TYPE="PERSON">Ada left.\n', 1),
        ('One\n<ENAMEX TYPE="PERSON>Ada</ENAMEX>\n', 2),
        ("<DOC>\n<TEXT>Ada</TEXT></DOC>\n<DOC>\n<TEXT>Bo", 3),
        ("1|t|Ada\n1|a|left\n1 0 3 Ada PER\n", 3),
        ("id,text\n1,Ada\n2,Bob, left\n3,Cy\n", 3),
        ('id,text\n1,Ada\n2,"Bob\n3,Cy\n', 3),
        ('```json\n[\n {"text": "Ada"}\n]\n```\n', 1),
        ('// exported\n[\n {\n  "text": "Ada"\n }\n]\n', 1),
        ("T1\tPER 0 3\tAda\n", None),
    ],
)
def test_a_broken_file_is_refused_and_not_read_as_text(refusal, content, line):
    assert refusal(content).startswith(f"{line}: ")


def test_format_overrides_detection(read):
    assert read("Ada B-PER\nleft O\n", format="text").texts == ["Ada B-PER\nleft O\n"]
    assert read("Jackie O\n", format="conll").texts == ["Jackie"]


def test_content_outweighs_the_suffix(read):
    assert read('{"text": "Ada"}', "data.txt").texts == ["Ada"]
    assert read("Ada\tB-PER\nleft\tO\n", "data.csv").names == [("Ada", "PER")]
